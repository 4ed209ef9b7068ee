//! How the portfolio shares out its effort. A unit is one action of one robot in one scenario, which planners convert
//! their own work to. No clock is asked, so the same level always gets the same answer.

pub(super) struct Schedule {
    /// Small levels are settled in so many rounds of the exact searches, before the planners are even set up.
    pub head_start: u64,
    /// The planners' effort in a round is this times the round's number while they are the likelier to succeed: the
    /// longer there is no program, the less likely the searches are to find one. Otherwise it is just this.
    pub planners_share: u64,
    pub planners_most_share: u64,
    /// Until there is a program, it grows so many times as fast.
    pub haste_for_a_program: u64,
    /// Each patience is divided by this once the best program is known to be the cheapest that never rewinds. All that
    /// is left then is the costly search with rewinds, which the level has not needed so far.
    pub haste_with_spare_rewinds: u64,
    /// The memory for the search without rewinds. It is there for levels that are easy, so this ends it soon in others.
    pub simpler_bytes: usize,
    /// The effort of all, without a better program or a proof, after which the searches leave it at the best so far.
    pub searches_patience: u64,
    /// If the best cost is at most this far above the lower bound, only the searches' own effort counts toward that.
    pub provable_gap: u32,
    /// The planners' own effort after which they do, if one of them found that program in a level that suits them.
    pub leading_planners_patience: u64,
    /// The same, if not.
    pub trailing_planners_patience: u64,
    /// The effort that each try at a lower bound gets.
    pub lower_bound_effort: u64,
    /// The effort in a round, and the most rounds, of the search for a proof that not even one timeline is won.
    pub solitaire_share: u64,
    pub solitaire_rounds: u64,
}

pub(super) const SCHEDULE: Schedule = Schedule {
    head_start: 4,
    planners_share: 500,
    planners_most_share: 80_000,
    haste_for_a_program: 2,
    haste_with_spare_rewinds: 16,
    simpler_bytes: 32 << 20,
    searches_patience: 850_000,
    provable_gap: 16,
    leading_planners_patience: 400_000,
    trailing_planners_patience: 50_000,
    lower_bound_effort: 1000,
    solitaire_share: 4000,
    solitaire_rounds: 100,
};

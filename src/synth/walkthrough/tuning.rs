//! How much effort a hint gets, in the units of the portfolio. A player is waiting.

/// When an attempt ends.
pub(super) struct Patience {
    /// The effort after which each search of single actions gives up.
    pub of_searches: u64,
    /// The effort after which each annealer does, unless it has by itself.
    pub of_annealers: u64,
    /// The effort of all, without better keys, after which it gives its best.
    pub for_better: u64,
}

pub(super) struct Tuning {
    /// The effort of one turn.
    pub turn: u64,
    /// For the game as it stands, at first.
    pub at_a_glance: Patience,
    /// For the same with some actions undone, where any keys will do.
    pub from_earlier: Patience,
    /// For the game as it stands, before the player is told to undo with no proof that it is too late.
    pub on_second_thought: Patience,
    /// Where there is no other advice to give.
    pub at_last: Patience,
    /// The most sleeps at the end that are listed as keys.
    pub longest_listed_wait: u32,
    /// The most runs of like keys that a hint's text names.
    pub runs_told: usize,
}

pub(super) const TUNING: Tuning = Tuning {
    turn: 2000,
    at_a_glance: Patience { of_searches: 6000, of_annealers: 16_000, for_better: 100_000 },
    from_earlier: Patience { of_searches: 6000, of_annealers: 16_000, for_better: 0 },
    on_second_thought: Patience { of_searches: 20_000, of_annealers: 80_000, for_better: 100_000 },
    at_last: Patience { of_searches: 200_000, of_annealers: u64::MAX, for_better: 100_000 },
    longest_listed_wait: 1000,
    runs_told: 4,
};

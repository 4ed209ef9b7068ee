//! Which reductions an unrolling takes, and when.

/// Every strategy gives the same timelines. What each reduction assumes is argued in
/// [`analysis`](crate::maze::analysis), or in the module that the field names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Strategy {
    /// A fact that nothing can change is not forked on.
    pub constants: bool,
    /// A way back in time that no robot can reach is ignored.
    pub reachability: bool,
    /// A way remembers what it has read. See `path_facts`.
    pub path_facts: bool,
    /// What can't matter any more, such as a look that nothing will test, doesn't keep two moves from merging.
    pub liveness: bool,
    /// An idle robot's identical sleeps are one move. See `idlers`.
    pub loop_acceleration: bool,
    /// Where no robot can go back, each tick's facts are worked out before they are read. See `tick_order`.
    pub tick_order: bool,
    /// With this many forks, a pass is made again with what the last one could not change taken as constant. See
    /// `known_facts`.
    pub narrow_from: Option<usize>,
    /// A fact is read at the latest tick at which it may have changed. See `knowledge`.
    pub one_read_per_stretch: bool,
    /// With boxes and rewinds, a first pass finds where boxes can be. See `over_approximation`.
    pub over_approximation: bool,
    /// After an over-approximation, each self reads what the earlier ones really cause, if the ledger for that costs no
    /// more than this many times the moves since the last.
    pub ledger_per_move: usize,
    /// Energy that can't be used up before the deadline doesn't keep two moves from merging.
    pub spare_energy: bool,
    /// An over-approximation stops once it has made this many moves past the last tick from which anyone can rewind.
    /// Then the few consistent pasts are listed, and each goes on by itself. See `pasts`.
    pub split_after: Option<usize>,
    /// With more pasts than this, they go on together after all.
    pub most_pasts: usize,
    /// Once a round has this many moves, searches that follow single runs take turns with the unrolling. For a verdict,
    /// one of them looks for a lost timeline. See `check::counterexample`.
    pub searches_from: Option<usize>,
    /// The steps for each move that a search for all timelines of a robot with boxes gets. See `check::debts`.
    pub debt_steps_per_move: usize,
    /// A target to which every branch leads is left out of the formula.
    pub inevitable_targets: bool,
}

impl Strategy {
    /// What every call uses.
    pub const TUNED: Strategy = Strategy {
        constants: true,
        reachability: true,
        path_facts: true,
        liveness: true,
        loop_acceleration: true,
        tick_order: true,
        // With fewer, the solver settles the facts faster than another pass would.
        narrow_from: Some(32),
        one_read_per_stretch: true,
        over_approximation: true,
        ledger_per_move: 8,
        spare_energy: true,
        split_after: Some(2000),
        most_pasts: 64,
        searches_from: Some(64),
        debt_steps_per_move: 16,
        inevitable_targets: true,
    };
}

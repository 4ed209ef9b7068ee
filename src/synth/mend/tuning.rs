//! The order in which `mend` tries things, and the effort that it gives to those of which it can't try all.
//!
//! Effort is in a meter's units of work, so that no answer depends on the clock.

pub(super) struct Tuning {
    /// A count that is off by no more than this is a slip, and is tried early.
    pub near_count: u32,
    /// The memory that a check gets at first. It stands for effort too.
    pub first_bytes: usize,
    /// What the checks that were put off get, in turn, before more edits are tried.
    pub later_bytes: [usize; 2],
    /// For trying ever longer waits.
    pub wait_effort: u64,
    /// For pairs of edits, before a branch is handed to `solve`.
    pub patience: u64,
    /// For all that is handed to `solve`, for each call at first, and the factor by which that grows.
    pub handover_effort: u64,
    pub first_solve_effort: u64,
    pub effort_growth: u64,
    /// An explanation spends these on edits and on `solve`, to check its advice by.
    pub advice_effort: u64,
    pub advice_handover_effort: u64,
    pub advice_bytes: usize,
}

pub(super) const TUNING: Tuning = Tuning {
    near_count: 4,
    first_bytes: 1 << 20,
    later_bytes: [8 << 20, 64 << 20],
    wait_effort: 10_000_000,
    patience: 20_000_000,
    handover_effort: 20_000_000,
    first_solve_effort: 100_000,
    effort_growth: 8,
    advice_effort: 2_000_000,
    advice_handover_effort: 500_000,
    advice_bytes: 64 << 20,
};

//! The order in which `mend` tries things. No value changes whether an edit is found, or how few edits are.

pub(super) struct Tuning {
    /// A count that is off by no more than this is a slip, and is tried early.
    pub near_count: u32,
    /// The memory that a check gets at first. It stands for effort, so that the answer doesn't depend on the clock.
    pub first_bytes: usize,
    /// What the checks that were put off get, in turn, before more edits are tried.
    pub later_bytes: [usize; 2],
}

pub(super) const TUNING: Tuning = Tuning { near_count: 4, first_bytes: 1 << 20, later_bytes: [8 << 20, 64 << 20] };

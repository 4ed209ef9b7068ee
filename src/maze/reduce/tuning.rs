//! The sizes by which the reductions trade time for precision. None can change an answer.
//!
//! The thresholds at which a reduction starts are in [`Strategy`](super::Strategy), since tests must move those.

pub(super) struct Tuning {
    /// Narrowing makes another pass only if that would settle at least one fork in this many. From 1.
    pub forks_per_settled: usize,
    /// How often the moves of one tick are tried, each time under what the last try allowed. From 1.
    pub tries_per_tick: usize,
    /// The program states that the guesses at rewinds may explore. Past this there is no over-approximation.
    pub guessed_states: usize,
    /// The cubes in a path condition. One more is joined with the nearest, which weakens both. From 1.
    pub cubes: usize,
    /// How many of its latest reads a path condition keeps beside its cubes. From 1.
    pub recent_reads: usize,
    /// How many path conditions are made, beyond those in use, before the dead ones are collected.
    pub paths_per_sweep: usize,
}

pub(super) const TUNING: Tuning = Tuning {
    forks_per_settled: 4,
    tries_per_tick: 4,
    guessed_states: 200_000,
    cubes: 4,
    recent_reads: 2,
    paths_per_sweep: 256,
};

//! How much work the bounds get. Any values keep them sound; higher ones make them tighter and slower.

pub(super) struct Tuning {
    /// The most signals that get a landmark. Each costs a table of distances.
    pub signal_landmarks: usize,
    /// With more landmarks than this there is no bound on tours: the table of pairs would cost more than it saves.
    pub tour_landmarks: usize,
    /// The steps of subgradient ascent on the prices of the Held-Karp bound.
    pub pricing_rounds: i64,
    /// The spanning trees that are cached, after which the cache is emptied.
    pub cached_trees: usize,
    /// The rounds in which arrival times are tightened. Those behind a door that waits for itself would rise for ever.
    pub arrival_rounds: usize,
    /// How deep gates are followed from a door to its causes.
    pub gate_depth: u32,
    /// How often a copy may be copied again for the copies to be counted, and how many starts there may be.
    pub copy_depth: u32,
    pub starts_with_copies: usize,
    /// The cells that may be flooded in all, in the search for a timeline that every program loses.
    pub witness_effort: usize,
    /// With more hidden bits than this, that search fixes only one at a time.
    pub bits_in_combination: usize,
}

pub(super) const TUNING: Tuning = Tuning {
    signal_landmarks: 64,
    tour_landmarks: 256,
    pricing_rounds: 200,
    cached_trees: 1 << 16,
    arrival_rounds: 16,
    gate_depth: 8,
    copy_depth: 3,
    starts_with_copies: 8,
    witness_effort: 60_000,
    bits_in_combination: 6,
};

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
}

pub(super) const TUNING: Tuning = Tuning {
    signal_landmarks: 64,
    tour_landmarks: 256,
    pricing_rounds: 200,
    cached_trees: 1 << 16,
    arrival_rounds: 16,
    gate_depth: 8,
};

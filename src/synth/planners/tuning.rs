//! How the planners share their effort, and how far they and the search for a distinguishing sequence go.

pub(super) struct Tuning {
    /// The most hidden bits that a policy keeps in mind. Each more multiplies the positions by twice the level's bits.
    pub remembered_bits: usize,
    /// The memory for one policy. It is found in one go, so this bounds its time too.
    pub policy_bytes: usize,
    /// The weight of the planner that found the best program, and of the plain annealer. Any other has 1.
    pub leading_weight: u64,
    pub plain_weight: u64,
    /// The effort after which the annealer that has no rewinds gives up, unless it found the best program.
    pub effort_without_rewinds: u64,
    /// The moves of single robots after which a group is taken to be indistinguishable.
    pub distinguishing_moves: u64,
    /// The most robots that are told apart.
    pub distinguished_robots: usize,
}

pub(super) const TUNING: Tuning = Tuning {
    remembered_bits: 3,
    policy_bytes: 256 << 20,
    leading_weight: 8,
    plain_weight: 2,
    effort_without_rewinds: 30_000,
    distinguishing_moves: 200_000,
    distinguished_robots: 64,
};

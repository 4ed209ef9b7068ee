//! How far the planners for hidden bits, and the search for a distinguishing sequence, go before they give up.

pub(super) struct Tuning {
    /// The most hidden bits that a policy keeps in mind. Each more multiplies the positions by twice the level's bits.
    pub remembered_bits: usize,
    /// The memory for one policy. It is found in one go, so this bounds its time too.
    pub policy_bytes: usize,
    /// The ways to match lamps with bits that are tried, for each number of lamps.
    pub codes: usize,
    /// Each next plan has its runner wait for this percentage of the wait before, which must be under 100.
    pub wait_percent: u32,
    /// The moves of single robots after which a group is taken to be indistinguishable.
    pub distinguishing_moves: usize,
    /// The most robots that are told apart.
    pub distinguished_robots: usize,
}

pub(super) const TUNING: Tuning = Tuning {
    remembered_bits: 3,
    policy_bytes: 256 << 20,
    codes: 64,
    wait_percent: 75,
    distinguishing_moves: 200_000,
    distinguished_robots: 24,
};

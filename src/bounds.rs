//! The largest inputs that are read at all. They keep every tick and count far from overflow.

pub(crate) const FILE_BYTES: usize = 20 << 20;
pub(crate) const CELLS: usize = 4_000_000;
pub(crate) const ENERGY: u32 = 1_000_000_000;
/// The largest tick, time shift or duration that a level may name, either side of zero.
pub(crate) const TICK: i64 = 1_000_000_000;
pub(crate) const NESTING: usize = 256;
/// The newest version of the stored formats: levels, recordings and timelines.
pub(crate) const FORMAT: u32 = 1;

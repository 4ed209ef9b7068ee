//! The largest inputs that are read at all. They keep every tick and count far from overflow.

pub(crate) const FILE_BYTES: usize = 20 << 20;
/// A parsed TOML key can take 500 times the bytes of its text. A whole string, such as the map, is one token.
pub(crate) const TOML_TOKENS: usize = 500_000;
/// A level needs 3.
pub(crate) const TOML_NESTING: usize = 64;
/// Low enough that a level can be read again, as TOML or inside other JSON.
pub(crate) const META_NESTING: usize = 24;
/// The length of a signal's name.
pub(crate) const NAME_CHARS: usize = 60;
pub(crate) const CELLS: usize = 4_000_000;
pub(crate) const ENERGY: u32 = 1_000_000_000;
/// The largest tick, time shift or duration that a level may name, either side of zero.
pub(crate) const TICK: i64 = 1_000_000_000;
pub(crate) const NESTING: usize = 256;
/// The most warnings of one kind of check that an input gets.
pub(crate) const WARNINGS: usize = 20;
/// The newest version of the stored formats: levels, recordings and timelines.
pub(crate) const FORMAT: u32 = 2;

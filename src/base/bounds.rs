//! The largest inputs that are read at all. They keep every tick and count far from overflow.

pub(crate) const FILE_BYTES: usize = 20 << 20;
/// A gate of two inputs is 16 tokens. A whole string, such as the map, is one.
pub(crate) const TOML_TOKENS: usize = 5_000_000;
/// A parsed table takes a kilobyte, and a dotted key makes one from two bytes of text.
pub(crate) const TOML_TABLES: usize = 500_000;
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
/// The atoms and connectives that `each` may add to a query.
pub(crate) const SPELLED_OUT: usize = 200_000;
/// The most warnings of one kind of check that an input gets.
pub(crate) const WARNINGS: usize = 20;
/// The newest version of the stored formats: levels, recordings and timelines.
pub(crate) const FORMAT: u32 = 2;

//! Levels: their cells, their settings and their file formats.

mod builder;
mod csv;
mod document;
mod files;
mod gate;
pub(crate) mod index;
mod labels;
#[allow(clippy::module_inception, reason = "it holds the type, which the others read and write")]
mod level;
mod lint;
mod literal;
mod meta;
pub(crate) mod names;
mod notation;
mod source;
mod tile;
mod toml_text;

pub use builder::LevelBuilder;
pub use gate::Gate;
pub use level::Level;
pub use tile::{Face, Tile};

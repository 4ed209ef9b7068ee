//! Levels: their cells, their settings and their file formats.

mod builder;
mod csv;
mod document;
mod files;
mod gate;
pub(crate) mod index;
mod labels;
mod lint;
mod literal;
mod maze;
mod meta;
pub(crate) mod names;
mod notation;
mod source;
mod tile;
mod toml_text;

pub use builder::LevelBuilder;
pub use gate::Gate;
pub use maze::Level;
pub use tile::{Face, Tile};

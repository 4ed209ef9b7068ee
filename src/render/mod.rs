//! Words and pictures for results. The results themselves are plain data.

mod map;
mod words;

pub use map::{path_map, path_map_ansi};
pub use words::{reason, summary};

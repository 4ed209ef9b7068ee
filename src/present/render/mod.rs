//! Words and pictures for results. The results themselves are plain data.
//!
//! The wording and layout are for people, and may change between versions.
//!
//! ```
//! use novikov::{Level, Limits, Program, render};
//!
//! let level = Level::parse("$R:2,1,@")?;
//! let report = novikov::check(&level, &Program::parse("fd; fd;")?, &Limits::default())?;
//! assert!(render::reason(&report).contains("lava"));
//! assert!(render::path_map(&level, report.witness.as_ref()).to_string().contains('✗'));
//! # Ok::<(), novikov::Error>(())
//! ```

mod map;

pub use crate::base::text::printable;
pub use crate::maze::check::wording::{reason, summary};
pub use map::path_map;

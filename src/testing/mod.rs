//! Strategies and assertions for property tests. It needs the `proptest` feature.
//!
//! ```
//! use novikov::testing::{Generator, assert_always};
//! use novikov::Tile;
//! use proptest::prelude::*;
//!
//! let mazes = Generator::default().width(2..=5).height(1..=3).tiles([Tile::Wall, Tile::Lava, Tile::Target]);
//! proptest!(|((level, program) in mazes.cases())| {
//!     assert_always(&level, &program, "crash -> !win");
//! });
//! ```
//!
//! [`Level`](crate::Level) and [`Program`](crate::Program) also implement `Arbitrary`, with a [`Generator`] as their
//! parameter. Which values a seed gives may change between versions.

mod assertions;

mod draft;
mod ranges;

mod draw;
mod shrink;

mod generator;

pub use assertions::{assert_always, assert_sometimes, assert_verdict, assert_wins};
pub use generator::Generator;

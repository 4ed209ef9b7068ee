//! Every question about the timelines of a world, written once.
//!
//! [`novikov::Study`](crate::Study) is a [`Study`] of a level and a program, and [`StudyOf`](super::StudyOf) is one of
//! your own rules. A new question is a method of `Study` here: it turns its queries into literals, and hands those to an
//! algorithm on the conditioned formula.

// A module imports only those above it.
mod solver_output;
mod world;

#[allow(clippy::module_inception, reason = "it holds the type, which the others extend")]
mod study;

mod models;

mod timelines;

mod best;
mod proof;
mod tables;
mod verdict;

mod audit;

pub use audit::Objection;
pub(crate) use audit::audit;
pub use best::{Aim, Best};
pub use proof::{Proof, Thesis};
pub use study::Study;
pub use tables::{Bin, Measure, Tally};
pub use timelines::Timelines;
pub use verdict::{Consequence, Finding, Holds, Report};
pub use world::World;

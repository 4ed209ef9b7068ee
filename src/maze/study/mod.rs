//! The maze as one world of the engine's [`Study`](crate::engine::study::Study), with its own names for the answers.

mod consequences;
mod evidence;

mod world;

#[cfg(test)]
mod reduction_tests;

pub use consequences::Subject;
pub use evidence::{Proof, Setting, Thesis};
pub use world::Study;

use crate::engine::study;
use crate::maze::timeline::Timeline;

/// The answer to "always?" or "sometimes?".
pub type Finding = study::Finding<Timeline>;
/// The best timeline that was found.
pub type Best = study::Best<Timeline>;
/// A subject, and in how many timelines it happens.
pub type Consequence = study::Consequence<Subject>;

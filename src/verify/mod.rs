//! The questions that the solver answers about a level and a program: the verdict, and the timelines.

mod discrepancy;
pub(crate) mod listing;
pub(crate) mod problem;
pub(crate) mod supposed;
mod verdict;

pub use discrepancy::{Culprit, Discrepancy, Influence};
pub use listing::{Timelines, timelines};
pub use verdict::{Report, Verdict, check};

//! The questions that the solver answers about a level and a program: the verdict, and the timelines.

mod blame;
mod debts;
mod discrepancy;
pub(crate) mod findings;
mod listing;
pub(crate) mod problem;
pub(crate) mod relaxed;
pub(crate) mod scout;
#[cfg(test)]
pub(crate) mod strategy_tests;
mod verdict;
pub(crate) mod wires;
pub(crate) mod wording;

pub use crate::engine::study::conditioned::Verdict;
pub(crate) use blame::leading_crash;
pub use discrepancy::{Culprit, Discrepancy, Influence};
pub use listing::{Timelines, timelines};
pub use verdict::{Report, check};
pub(crate) use verdict::{check_by, report};

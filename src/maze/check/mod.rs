//! The verdict and the timelines of a level and a program. [`scheduler`] says which methods run, and in what turns.

// A module imports only those above it.
mod blame;
pub(crate) mod counterexample;
mod debts;
pub(crate) mod whereabouts;
pub(crate) mod wires;

pub(crate) mod relaxed;

mod discrepancy;

pub(crate) mod problem;

pub(crate) mod scheduler;

mod api;

pub(crate) mod findings;
pub(crate) mod wording;

#[cfg(test)]
pub(crate) mod strategy_tests;

pub use crate::engine::inference::decide::Verdict;
pub use api::{Report, Timelines, check, timelines};
pub(crate) use api::{check_by, timelines_by};
pub(crate) use blame::{failing_robot, leading_crash};
pub use discrepancy::{Culprit, Discrepancy, Influence};
pub use problem::Maze;

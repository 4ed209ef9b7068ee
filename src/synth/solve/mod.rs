//! Finds the cheapest program that wins a level, or proves that there is none.
//!
//! ```
//! use novikov::solve::{self, Options};
//! use novikov::{Level, Limits};
//!
//! // One of two hidden doors is open, so the program must look.
//! let level = Level::parse("#,@,#\n.,.,.\n|:0:--:++,#,|:0:++:--\n.,$R:20,.")?;
//! let outcome = solve::solve(&level, &Options::default(), &Limits::default())?;
//! let solution = outcome.solution().expect("the level can be won");
//! assert!(solution.is_minimal && solution.program.source().contains("look"));
//! # Ok::<(), novikov::Error>(())
//! ```
//!
//! Every program acts like a tree that forks on what `look` sees. The search goes through those trees, so "minimal"
//! and "impossible" hold against all programs, with their self-causing loops and their branches that never run.
//! Beside it run planners that find programs for large levels, and prove nothing.

// From the map to the answer: a module imports only those above it.
mod goals;
mod outcome;

mod distances;

mod past;
mod scenario;
mod tour;

mod context;

mod step;

mod belief;

mod opening;
mod style;

mod search;

mod plan;

mod script;

mod obstacles;
mod rehearsal;

mod errands;
mod mission;
mod parting;

mod policy;

mod messages;

mod lanes;

mod mechanism;
mod planners;

mod options;
mod referee;
mod walkthrough;

mod portfolio;

mod programs;

mod shortcuts;

pub use mechanism::Mechanism;
pub use options::Options;
pub use outcome::{Outcome, Solution};
pub use programs::{obstacle, solve, solve_reporting};
pub use shortcuts::{Need, Shortcuts, shortcuts};
pub use walkthrough::{Key, Walkthrough, walkthrough};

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

pub use super::necessity::{CheaperWin, Need, OwnSolution, Shortcuts, shortcuts, shortcuts_from};
use super::portfolio;
pub use super::problem::mechanism::Mechanism;
pub use super::problem::options::Options;
pub use super::problem::outcome::{Outcome, Solution};
pub use super::walkthrough::{Key, Outlook, Walkthrough, walkthrough};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::maze::level::Level;

/// Looks for the cheapest program that has a timeline and wins in every one. See the [module](self) for an example.
///
/// A limit is an error only if it is reached before any program is found, and that error's advice says what was ruled
/// out. On a hard level nothing but a limit ends the search, so give it a time-out. Each better program's cost goes to
/// [`Limits::with_progress`] at once.
pub fn solve(level: &Level, options: &Options, limits: &Limits) -> Result<Outcome, Error> {
    solve_reporting(level, options, limits, |_| {})
}

/// Does as [`solve`], and shows each better program to `on_better` as soon as it has passed its check.
pub fn solve_reporting(
    level: &Level,
    options: &Options,
    limits: &Limits,
    mut on_better: impl FnMut(&Solution),
) -> Result<Outcome, Error> {
    portfolio::solve(level, options, &Meter::start(limits), &mut on_better)
}

/// Why no program wins, if that can be shown from where robots can get to and what they can learn: a sentence in lower case with no full stop, whose
/// wording may change between versions. It takes no search, and `None` proves nothing.
pub fn obstacle(level: &Level, options: &Options, limits: &Limits) -> Result<Option<String>, Error> {
    portfolio::obstacle(level, options, &Meter::start(limits))
}

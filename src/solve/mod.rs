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

mod portfolio;

pub use outcome::{Outcome, Solution};

use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Limits, Meter};
use context::SearchContext;
use portfolio::Portfolio;

/// What to look for. The default is a whole program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    start: Option<Program>,
    is_thorough: bool,
}

impl Options {
    /// Asks for a hint: a program whose text begins with `start`. The answer then speaks only of such programs.
    ///
    /// A recording counts as its actions, without their logged outcomes.
    ///
    /// ```
    /// use novikov::solve::{self, Options, Outcome};
    /// use novikov::{Level, Limits, Program};
    ///
    /// let (level, limits) = (Level::parse("$R:3,.,@")?, Limits::default());
    /// let hint = solve::solve(&level, &Options::default().starting_with(Program::parse("fd;")?), &limits)?;
    /// assert_eq!(hint.solution().map(|solution| solution.program.source()), Some("fd;\nfd;\n"));
    /// let too_late = solve::solve(&level, &Options::default().starting_with(Program::parse("lt;")?), &limits)?;
    /// assert_eq!(too_late, Outcome::Impossible);
    /// # Ok::<(), novikov::Error>(())
    /// ```
    #[must_use]
    pub fn starting_with(self, start: Program) -> Options {
        Options { start: Some(start), ..self }
    }

    /// Goes on until there is a proof or a limit is reached. Otherwise the search returns its best program once a
    /// fixed amount of work has brought neither a better one nor a proof.
    #[must_use]
    pub fn thorough(self) -> Options {
        Options { is_thorough: true, ..self }
    }
}

/// Looks for the cheapest program that has a timeline and wins in every one. See the [module](self) for an example.
///
/// A limit is an error only if it is reached before any program is found. On a hard level nothing but a limit ends the
/// search, so give it a time-out.
pub fn solve(level: &Level, options: &Options, limits: &Limits) -> Result<Outcome, Error> {
    let meter = Meter::start(limits);
    options.start.iter().try_for_each(|start| level.check_program(start))?;
    let start = Program::parse(options.start.as_ref().map_or("", Program::source))?;
    Portfolio::solve(&SearchContext::new(level, &meter)?, &start, options.is_thorough)
}

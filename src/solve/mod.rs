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
mod parting;
mod policy;

mod lanes;
mod mechanism;

mod referee;
mod walkthrough;

mod portfolio;

pub use mechanism::Mechanism;
pub use outcome::{Outcome, Solution};
pub use walkthrough::{Key, Walkthrough, walkthrough};

use crate::analysis::Analysis;
use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Limits, Meter};
use context::SearchContext;
use mechanism::Reduced;
use obstacles::Obstacles;
use portfolio::{Ambition, Portfolio};
use referee::Referee;

/// What to look for. The default is a whole program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    start: Option<Program>,
    without: Vec<Mechanism>,
    ambition: Ambition,
}

impl Options {
    /// Asks for a hint: a program whose text begins with `start`. The answer then speaks only of such programs.
    ///
    /// A recording counts as its actions, without their logged outcomes. To keep those, use [`walkthrough`].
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
        Options { ambition: Ambition::Proof, ..self }
    }

    /// Returns the first program that is found, whatever it costs.
    #[must_use]
    pub fn hasty(self) -> Options {
        Options { ambition: Ambition::AnyProgram, ..self }
    }

    /// Asks for a shortcut: a program that wins without `mechanism`, and without those of earlier calls. If that is
    /// impossible, one of them is needed.
    ///
    /// ```
    /// use novikov::solve::{self, Mechanism, Options, Outcome};
    /// use novikov::{Level, Limits};
    ///
    /// let level = Level::parse("$R:9,+:0,[:0,@")?;
    /// let options = Options::default().without(Mechanism::Signal { signal: 0 });
    /// assert_eq!(solve::solve(&level, &options, &Limits::default())?, Outcome::Impossible);
    /// let why = solve::obstacle(&level, &options, &Limits::default())?.expect("it is plain why");
    /// assert!(why.ends_with("no robot can get to what opens door 0 at (2, 0)"));
    /// # Ok::<(), novikov::Error>(())
    /// ```
    #[must_use]
    pub fn without(mut self, mechanism: Mechanism) -> Options {
        self.without.push(mechanism);
        self
    }
}

/// Looks for the cheapest program that has a timeline and wins in every one. See the [module](self) for an example.
///
/// A limit is an error only if it is reached before any program is found. On a hard level nothing but a limit ends the
/// search, so give it a time-out. Each better program's cost goes to [`Limits::with_progress`] at once. With no program,
/// [`Limits::with_advice`] hears what was ruled out.
pub fn solve(level: &Level, options: &Options, limits: &Limits) -> Result<Outcome, Error> {
    let meter = Meter::start(limits);
    options.start.iter().try_for_each(|start| level.check_program(start))?;
    let start = Program::parse(options.start.as_ref().map_or("", Program::source))?;
    let search = |level: &Level, reduced: Option<&Reduced>| {
        meter.scoped(|| {
            let context = SearchContext::new(level, &meter)?;
            let obstacles = Obstacles::new(level, &context.analysis, true, &meter)?;
            if obstacles.proof(&meter)?.is_some() {
                return Ok(Outcome::Impossible);
            }
            Portfolio::solve(&Referee { context: &context, start: &start, reduced }, &obstacles, options.ambition)
        })
    };
    if options.without.is_empty() {
        return search(level, None);
    }
    let strict = Reduced::new(level, &options.without, false)?;
    match search(&strict.level, Some(&strict))? {
        outcome if !strict.is_too_strict => Ok(outcome),
        Outcome::Solved(found) => Ok(Outcome::Solved(Solution { is_minimal: false, lower_bound: 0, ..found })),
        _ => {
            Reduced::new(level, &options.without, true).map_err(Error::from).and_then(|it| search(&it.level, Some(&it)))
        }
    }
}

/// Why no program wins, if counting ticks, selves or boxes shows it: a sentence in lower case with no full stop, whose
/// wording may change between versions. It takes no search, and `None` proves nothing.
pub fn obstacle(level: &Level, options: &Options, limits: &Limits) -> Result<Option<String>, Error> {
    let (meter, level) = (Meter::start(limits), Reduced::new(level, &options.without, true)?.level);
    Ok(Obstacles::new(&level, &Analysis::new(&level, None, &meter)?, true, &meter)?.proof(&meter)?)
}

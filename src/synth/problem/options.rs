//! What a search for a program is asked for.

use super::mechanism::Mechanism;
use crate::maze::lang::Program;

/// When to stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ambition {
    AnyProgram,
    #[default]
    WhileItPays,
    Proof,
}

/// What to look for. The default is a whole program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(crate) start: Option<Program>,
    pub(crate) without: Vec<Mechanism>,
    pub(crate) ambition: Ambition,
}

impl Options {
    /// Asks for a hint: a program whose text begins with `start`. The answer then speaks only of such programs.
    ///
    /// A recording counts as its actions, without their logged outcomes. To keep those, use
    /// [`walkthrough`](crate::solve::walkthrough()).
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
    /// The program must win with no timeline using them. It must also win where they fail: where a robot that would use
    /// one ends instead, and the signals never come on. So it can't lean on them in a branch that never runs. Its cost
    /// is the higher of the two.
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

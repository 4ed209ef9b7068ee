//! What holds in every timeline, in some, or in none.

use serde::{Deserialize, Serialize};

use super::Study;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::encode::circuit::Lit;
use crate::engine::sat::solver::Solver;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::level::Tile;
use crate::maze::query::Query;

/// Something that happens in a timeline, at any tick, or does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text says what its field is")]
pub enum Subject {
    /// The `signal` comes on.
    SignalOn { signal: u32 },
    /// The opening door or hidden door in `cell` is safe to stand in.
    DoorOpens { cell: Cell },
    /// The closing door in `cell` closes.
    DoorCloses { cell: Cell },
    /// A robot stands in the door in `cell`, of any kind.
    DoorPassed { cell: Cell },
    /// A robot stands on the target in `cell`.
    TargetReached { cell: Cell },
    /// A statement that starts on the program's `line` runs.
    LineRuns { line: u32 },
}

impl Subject {
    /// The same as a query, for finding a timeline in which it happens or does not.
    pub fn query(self) -> Query {
        let ever = |body: &dyn Fn(_) -> Query| Query::exists(-Tick::MAX / 2, Tick::MAX / 2, body);
        match self {
            Subject::SignalOn { signal } => ever(&|tick| Query::signal(signal, tick)),
            Subject::DoorOpens { cell } => ever(&|tick| Query::open(cell, tick)),
            Subject::DoorCloses { cell } => ever(&|tick| !Query::open(cell, tick)),
            Subject::DoorPassed { cell } | Subject::TargetReached { cell } => Query::visits(cell),
            Subject::LineRuns { line } => Query::runs(line),
        }
    }
}

/// In how many of the timelines something happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Holds {
    /// In every one.
    Always,
    /// In some but not all.
    Sometimes,
    /// In none.
    Never,
}

/// A subject, and in how many timelines it happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Consequence {
    /// What happens.
    pub subject: Subject,
    /// In how many timelines.
    pub holds: Holds,
}

impl Study {
    /// Sorts every signal, door, target and program line by whether it comes into play always, sometimes or never.
    /// It is `None` if there is no timeline.
    pub fn consequences(&self, limits: &Limits) -> Result<Option<Vec<Consequence>>, Error> {
        let meter = Meter::start(limits);
        let subjects = self.subjects();
        let queries: Vec<_> = subjects.iter().map(|subject| subject.query()).collect();
        let (question, answers) = self.ask(&queries, &meter)?;
        let cnf = question.cnf(Lit::TRUE, &answers, &meter)?;
        let mut solver = Solver::new(question.circuit(), &cnf, &meter)?;
        let Some(first) = solver.solve(&[])? else { return Ok(None) };

        // Each model shows at least one more value that the first did not have, and usually many.
        let mut unseen: Vec<Lit> =
            answers.iter().filter(|lit| lit.wire() != 0).map(|&lit| lit.is(!first.get(lit))).collect();
        unseen.sort_unstable();
        unseen.dedup();
        while let Some(model) = solver.solve_with_any(&[], &unseen)? {
            unseen.retain(|&lit| !model.get(lit));
        }
        let holds = |lit: Lit| match first.get(lit) {
            value if lit.wire() != 0 && unseen.binary_search(&lit.is(!value)).is_err() => Holds::Sometimes,
            true => Holds::Always,
            false => Holds::Never,
        };
        Ok(Some(
            subjects
                .into_iter()
                .zip(answers)
                .map(|(subject, lit)| Consequence { subject, holds: holds(lit) })
                .collect(),
        ))
    }

    fn subjects(&self) -> Vec<Subject> {
        let (level, index) = (&self.problem.level, self.problem.level.index());
        let mut signals: Vec<_> = index.signals.keys().copied().collect();
        signals.sort_unstable();
        let mut subjects: Vec<_> = signals.into_iter().map(|signal| Subject::SignalOn { signal }).collect();
        for &cell in &index.doors {
            match level.tile(cell) {
                Tile::OpeningDoor { .. } | Tile::HiddenDoor { .. } => subjects.push(Subject::DoorOpens { cell }),
                Tile::ClosingDoor { .. } => subjects.push(Subject::DoorCloses { cell }),
                _ => {}
            }
            subjects.push(Subject::DoorPassed { cell });
        }
        subjects.extend(index.targets.iter().map(|&cell| Subject::TargetReached { cell }));
        subjects
            .extend(self.problem.program.code().statement_lines().into_iter().map(|line| Subject::LineRuns { line }));
        subjects
    }
}

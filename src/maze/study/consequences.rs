//! The things in a level and a program that come into play, or do not.

use serde::{Deserialize, Serialize};

use crate::base::sort::CompactSort;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Program;
use crate::maze::level::{Level, Tile};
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

pub(super) fn subjects(level: &Level, program: &Program) -> Vec<Subject> {
    let index = level.index();
    let mut signals: Vec<_> = index.signals.keys().copied().collect();
    signals.order();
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
    subjects.extend(program.code().statement_lines().into_iter().map(|line| Subject::LineRuns { line }));
    subjects
}

//! The mechanisms that a level has, and their names.

use std::collections::BTreeMap;

use crate::base::sort::CompactSort;
use crate::maze::geometry::Cell;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{self, Ride};
use crate::synth::problem::mechanism::Mechanism;

impl Mechanism {
    /// What `level` has: going back, its last rewind, each signal that can come on, each box, and each sort of portal,
    /// time tile and timed door.
    pub(super) fn all_of(level: &Level) -> Vec<Mechanism> {
        let goes_back = level.rewinds() > 0 || level.cells().any(|(_, tile)| may_go_back(tile));
        let mut all: Vec<_> = goes_back.then_some(Mechanism::GoingBack).into_iter().collect();
        all.extend((level.rewinds() > 1).then(|| Mechanism::Rewinds { beyond: level.rewinds() - 1 }));
        let mut signals: Vec<_> =
            level.index().signals.iter().filter(|(_, wiring)| wiring.can_be_on()).map(|it| *it.0).collect();
        signals.order();
        all.extend(signals.into_iter().map(|signal| Mechanism::Signal { signal }));
        all.extend(level.index().boxes.iter().map(|&cell| Mechanism::Cells { cells: vec![cell] }));
        let mut alike = BTreeMap::<String, Vec<Cell>>::new();
        for (cell, tile) in
            level.cells().filter(|&(_, tile)| action::ride(tile).is_some() || tile.changes_at().is_some())
        {
            alike.entry(tile.to_string()).or_default().push(cell);
        }
        all.into_iter().chain(alike.into_values().map(|cells| Mechanism::Cells { cells })).collect()
    }

    /// What it is called in `level`, such as "more than 2 rewinds".
    pub(super) fn describe(&self, level: &Level) -> String {
        match self {
            Mechanism::Cells { cells } => match cells[..] {
                [] => "no cell".into(),
                [only] => format!("{} at {only}", level.tile(only)),
                [first, ..] => format!("{} at {first}, and {} more", level.tile(first), cells.len() - 1),
            },
            Mechanism::Signal { signal } => level.called("signal", *signal),
            Mechanism::Rewinds { beyond: 0 } => "rewinds".into(),
            Mechanism::Rewinds { beyond: 1 } => "more than 1 rewind".into(),
            Mechanism::Rewinds { beyond } => format!("more than {beyond} rewinds"),
            Mechanism::GoingBack => "going back in time".into(),
        }
    }
}

fn may_go_back(tile: Tile) -> bool {
    matches!(action::ride(tile), Some(Ride::TimeGate { .. } | Ride::TimePortal { shift: ..0 }))
}

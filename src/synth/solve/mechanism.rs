//! The parts of a puzzle that a designer may ask to do without, and the level that is left.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::context::SearchContext;
use super::opening::{Opening, Then};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::Cell;
use crate::maze::lang::{Action, Program};
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{self, Ride};

/// Something that a level offers. See [`Options::without`](super::Options::without).
///
/// It parses from `X,Y`, `signal:N`, `rewinds:N` or `going-back`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text says what its fields are")]
pub enum Mechanism {
    /// The tiles on these `cells`. No robot stands on one or moves a box there, even in a branch that never runs.
    Cells { cells: Vec<Cell> },
    /// A `signal`. The program must win although it never comes on.
    Signal { signal: u32 },
    /// All rewinds `beyond` this many.
    Rewinds { beyond: u32 },
    /// Every way to an earlier tick: rewinds, time portals and time gates.
    GoingBack,
}

impl Mechanism {
    /// What `level` has: going back, its last rewind, each signal that can come on, each box, and each sort of portal,
    /// time tile and timed door.
    pub(super) fn all_of(level: &Level) -> Vec<Mechanism> {
        let goes_back = level.rewinds() > 0 || level.cells().any(|(_, tile)| may_go_back(tile));
        let mut all: Vec<_> = goes_back.then_some(Mechanism::GoingBack).into_iter().collect();
        all.extend((level.rewinds() > 1).then(|| Mechanism::Rewinds { beyond: level.rewinds() - 1 }));
        let mut signals: Vec<_> =
            level.index().signals.iter().filter(|(_, wiring)| wiring.can_be_on()).map(|it| *it.0).collect();
        signals.sort_unstable();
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

impl FromStr for Mechanism {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Mechanism, Diagnostic> {
        let parsed = || match (text.split_once(':'), text.split_once(',')) {
            (Some(("signal", number)), _) => Some(Mechanism::Signal { signal: number.parse().ok()? }),
            (Some(("rewinds", number)), _) => Some(Mechanism::Rewinds { beyond: number.parse().ok()? }),
            (_, Some((x, y))) => {
                Some(Mechanism::Cells { cells: vec![Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?)] })
            }
            _ => (text == "going-back").then_some(Mechanism::GoingBack),
        };
        let help = "write a cell as `3,1`, or `signal:N`, `rewinds:N` for all beyond N, or `going-back`";
        parsed().ok_or_else(|| Diagnostic::error(format!("{} is nothing to do without", quoted(text))).with_help(help))
    }
}

fn may_go_back(tile: Tile) -> bool {
    matches!(action::ride(tile), Some(Ride::TimeGate { .. } | Ride::TimePortal { shift: ..0 }))
}

/// Whether it is a gate that leads to the future of a robot which comes early enough.
fn may_also_go_on(tile: Tile) -> bool {
    matches!(action::ride(tile), Some(Ride::TimeGate { tick: 1.. }))
}

/// A level without some mechanisms. A program that never touches those does in it what it does in the original.
pub(super) struct Reduced<'l> {
    pub original: &'l Level,
    pub level: Level,
    removed: Vec<Cell>,
    forbids_going_back: bool,
    /// Whether a gate that may lead to the future is gone, so that it holds less than is allowed.
    pub is_too_strict: bool,
}

impl<'l> Reduced<'l> {
    /// With `keeps_gates`, a program that goes back by one of those that may lead either way is for [`Self::allows`] to refuse.
    pub fn new(original: &'l Level, without: &[Mechanism], keeps_gates: bool) -> Result<Reduced<'l>, Diagnostic> {
        let (mut removed, mut silenced, mut rewinds) = (Vec::new(), Vec::new(), original.rewinds());
        for mechanism in without {
            match *mechanism {
                Mechanism::Cells { ref cells } => removed.extend(cells),
                Mechanism::Signal { signal } if original.index().signals.contains_key(&signal) => silenced.push(signal),
                Mechanism::Signal { signal } => {
                    return Err(Diagnostic::error(format!("the level has no signal {signal}")));
                }
                Mechanism::Rewinds { beyond } => rewinds = rewinds.min(beyond),
                Mechanism::GoingBack => rewinds = 0,
            }
        }
        for &cell in &removed {
            match original.tile(cell) {
                _ if !original.contains(cell) => return Err(Diagnostic::error(format!("{cell} is not on the map"))),
                Tile::Start { .. } | Tile::Target => {
                    return Err(Diagnostic::error(format!(
                        "{cell} is a start or a target, so no program can do without it"
                    )));
                }
                _ => {}
            }
        }
        let forbids_going_back = without.contains(&Mechanism::GoingBack);
        let ways_back = original.cells().filter(|&(_, tile)| forbids_going_back && may_go_back(tile));
        let ways_back: Vec<_> = ways_back.filter(|&(_, tile)| !(keeps_gates && may_also_go_on(tile))).collect();
        removed.extend(ways_back.iter().map(|&(cell, _)| cell));
        removed.sort_unstable();
        let retile = |cell, tile: Tile| match action::trigger(tile, Action::Forward, true) {
            _ if removed.binary_search(&cell).is_ok() => deadly_likeness(tile),
            Some((signal, ..)) if silenced.contains(&signal) => Tile::Floor,
            _ => tile,
        };
        let builder = original.to_builder().rewinds(rewinds).retiled(retile);
        let level = builder.keeping_gates(|gate| !silenced.contains(&gate.signal)).build()?;
        let is_too_strict = ways_back.iter().any(|&(_, tile)| may_also_go_on(tile));
        Ok(Reduced { original, level, removed, forbids_going_back, is_too_strict })
    }

    /// Whether a program that has this `run` does without what was taken out.
    pub fn allows(&self, run: &Opening) -> bool {
        let goes_back = self.forbids_going_back && run.takes_gate_back;
        !goes_back && !self.removed.iter().any(|cell| run.stood_on.contains(cell))
    }

    pub fn allows_in_original(&self, program: &Program, meter: &Meter) -> Result<bool, Stop> {
        if self.removed.is_empty() && !self.forbids_going_back {
            return Ok(true);
        }
        meter
            .scoped(|| Ok(self.allows(&Opening::run(&SearchContext::new(self.original, meter)?, program, Then::Idle)?)))
    }
}

/// What can't be stood on, and looks as `tile` mostly does.
fn deadly_likeness(tile: Tile) -> Tile {
    if tile.is_door() || matches!(tile, Tile::Wall | Tile::Hologram | Tile::Box) { Tile::Wall } else { Tile::Lava }
}

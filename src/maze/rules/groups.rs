//! Parts a level's facts, by union-find, into groups that can't influence each other, so that each can have a ledger of
//! its own.
//!
//! Signals that gates connect are one group, together with the boxes on their plates. Any other cell is a group by
//! itself. An event changes only facts of its own group.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::facts::{Effect, Fact};
use crate::maze::geometry::Cell;
use crate::maze::level::{Level, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Group {
    /// Named by one of its signals.
    Wired(u32),
    Floor(Cell),
}

pub(crate) struct Groups {
    pub level: Level,
    /// For each signal, the one that names its group.
    leaders: FxHashMap<u32, u32>,
}

impl Groups {
    pub fn new(level: &Level) -> Groups {
        let wirings = &level.index().signals;
        let signals: Vec<u32> = wirings.keys().copied().collect();
        let numbers: FxHashMap<u32, usize> = signals.iter().copied().zip(0..).collect();
        let mut connected = UnionFind::new(signals.len());
        for (signal, wiring) in wirings {
            wiring.feeds.iter().for_each(|fed| _ = connected.union(numbers[signal], numbers[fed]));
        }
        let leaders = signals.iter().zip(connected.into_labeling()).map(|(&signal, leader)| (signal, signals[leader]));
        Groups { level: level.clone(), leaders: leaders.collect() }
    }

    /// A hidden bit is in none.
    pub fn of_fact(&self, fact: Fact) -> Option<Group> {
        match fact {
            Fact::Signal { signal, .. } => Some(self.of_signal(signal)),
            Fact::Box { cell, .. } | Fact::Clash { cell, .. } => Some(self.of_cell(cell)),
            Fact::Bit { .. } => None,
        }
    }

    pub fn of_effect(&self, effect: Effect) -> Group {
        match effect {
            Effect::Signal { signal, .. } => self.of_signal(signal),
            Effect::Box { cell, .. } => self.of_cell(cell),
        }
    }

    fn of_signal(&self, signal: u32) -> Group {
        Group::Wired(self.leaders.get(&signal).copied().unwrap_or(signal))
    }

    fn of_cell(&self, cell: Cell) -> Group {
        match self.level.tile(cell) {
            Tile::Plate { signal } => self.of_signal(signal),
            _ => Group::Floor(cell),
        }
    }
}

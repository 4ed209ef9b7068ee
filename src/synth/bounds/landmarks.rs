//! Disjunctive landmarks: sets of tiles, one of which a won timeline may have to visit.
//!
//! They are numbered with the targets first. Each later one is the tiles that can turn one signal on. It falls due when
//! the signal has to come on, and is met when a robot causes an event there. It changes no outcome, but lets distances
//! prune much sooner.

use rustc_hash::FxHashMap;

use super::tuning::TUNING;
use crate::base::sort::CompactSort;
use crate::maze::analysis;
use crate::maze::geometry::Cell;
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action;
use crate::maze::rules::facts::Trigger;

pub(crate) struct Landmarks<'l> {
    level: &'l Level,
    of_signals: FxHashMap<u32, u32>,
}

impl<'l> Landmarks<'l> {
    pub fn new(level: &'l Level) -> Landmarks<'l> {
        let index = level.index();
        let by_hand = index.signals.iter().filter(|(_, wiring)| wiring.gates.is_empty() && wiring.plates.is_empty());
        let mut signals: Vec<_> = by_hand.map(|(&signal, _)| signal).collect();
        signals.order();
        Landmarks {
            level,
            of_signals: signals.into_iter().take(TUNING.signal_landmarks).zip(index.targets.len() as u32..).collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.level.index().targets.len() + self.of_signals.len()
    }

    pub fn is_target(&self, landmark: u32) -> bool {
        (landmark as usize) < self.level.index().targets.len()
    }

    pub fn of_signal(&self, signal: u32) -> Option<u32> {
        self.of_signals.get(&signal).copied()
    }

    /// The landmark that `cell` belongs to.
    pub fn at(&self, cell: Cell) -> Option<u32> {
        match self.level.tile(cell) {
            Tile::Target => {
                let targets = &self.level.index().targets;
                targets.binary_search_by_key(&(cell.y, cell.x), |target| (target.y, target.x)).ok().map(|at| at as u32)
            }
            _ => self.of_signal(self.signal_at(cell)?),
        }
    }

    /// The signal that a robot with a box turns on, or flips, by walking onto `cell`.
    pub fn signal_at(&self, cell: Cell) -> Option<u32> {
        let (signal, trigger, _) = action::trigger(self.level.tile(cell), Action::Forward, true)?;
        (trigger != Trigger::Clear && self.level.index().signals[&signal].can_be_on()).then_some(signal)
    }

    /// The landmarks without which `signal` is never on: its own, or those behind the one gate that drives it.
    pub fn behind(&self, signal: u32, has_tiles: impl Fn(u32) -> bool) -> Vec<u32> {
        let (mut signals, mut landmarks) = (vec![signal], Vec::new());
        let mut next = 0;
        while let Some(&signal) = signals.get(next).filter(|_| next < TUNING.signal_landmarks) {
            landmarks.extend(self.of_signal(signal));
            if let [gate] = self.level.index().signals[&signal].gates[..]
                && self.level.index().signals[&signal].plates.is_empty()
                && !has_tiles(signal)
            {
                signals.extend(analysis::must_have_been_on(&self.level.gates()[gate]));
            }
            next += 1;
        }
        landmarks
    }
}

//! The places that a won timeline may have to visit: the targets, and after them the *errands*.
//!
//! An errand is the tiles that can turn one signal on. It falls due when the signal has to come on, and is done when
//! a robot causes an event there. It changes no outcome, but lets distances prune much sooner.

use rustc_hash::FxHashMap;

use crate::maze::analysis;
use crate::maze::geometry::Cell;
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action;
use crate::maze::rules::facts::Trigger;

/// Each errand costs a table of distances, so there are no more than this.
const MOST_ERRANDS: usize = 64;

pub(super) struct Goals<'l> {
    level: &'l Level,
    errands: FxHashMap<u32, u32>,
}

impl<'l> Goals<'l> {
    pub fn new(level: &'l Level) -> Goals<'l> {
        let index = level.index();
        let by_hand = index.signals.iter().filter(|(_, wiring)| wiring.gates.is_empty() && wiring.plates.is_empty());
        let mut signals: Vec<_> = by_hand.map(|(&signal, _)| signal).collect();
        signals.sort_unstable();
        Goals { level, errands: signals.into_iter().take(MOST_ERRANDS).zip(index.targets.len() as u32..).collect() }
    }

    pub fn count(&self) -> usize {
        self.level.index().targets.len() + self.errands.len()
    }

    pub fn is_target(&self, goal: u32) -> bool {
        (goal as usize) < self.level.index().targets.len()
    }

    pub fn errand(&self, signal: u32) -> Option<u32> {
        self.errands.get(&signal).copied()
    }

    /// The goal that `cell` belongs to.
    pub fn at(&self, cell: Cell) -> Option<u32> {
        match self.level.tile(cell) {
            Tile::Target => {
                let targets = &self.level.index().targets;
                targets.binary_search_by_key(&(cell.y, cell.x), |target| (target.y, target.x)).ok().map(|at| at as u32)
            }
            _ => self.errand(self.signal_at(cell)?),
        }
    }

    /// The signal that a robot with a box turns on, or flips, by walking onto `cell`.
    pub fn signal_at(&self, cell: Cell) -> Option<u32> {
        let (signal, trigger, _) = action::trigger(self.level.tile(cell), Action::Forward, true)?;
        (trigger != Trigger::Clear).then_some(signal)
    }

    /// The errands without which `signal` is never on: its own, or those behind the one gate that drives it.
    pub fn errands_behind(&self, signal: u32, has_tiles: impl Fn(u32) -> bool) -> Vec<u32> {
        let (mut signals, mut errands) = (vec![signal], Vec::new());
        let mut next = 0;
        while let Some(&signal) = signals.get(next).filter(|_| next < MOST_ERRANDS) {
            errands.extend(self.errand(signal));
            if let [gate] = self.level.index().signals[&signal].gates[..]
                && self.level.index().signals[&signal].plates.is_empty()
                && !has_tiles(signal)
            {
                signals.extend(analysis::must_have_been_on(&self.level.gates()[gate]));
            }
            next += 1;
        }
        errands
    }
}

//! Guesses every self that might rewind to a record, by reachability over the program's states alone.
//!
//! The guesses must cover the real arrivals. So the map is ignored, every look goes both ways, hands may be full or
//! empty, and each guess has the most energy that it could have.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tuning::TUNING;
use crate::base::limits::{Meter, Stop};
use crate::maze::analysis::Purpose;
use crate::maze::geometry::{Cell, Sight};
use crate::maze::lang::machine::Machine;
use crate::maze::level::Level;
use crate::maze::rules::action::{self, State};

#[derive(Default)]
pub(super) struct RewindGuesses {
    /// For a placeless state at a record: the most energy explored with, and each return with the energy it used.
    found: FxHashMap<State, (u32, Vec<(State, u32)>)>,
    explored: usize,
}

/// Only what steers the program and the heading.
fn placeless(state: State) -> State {
    State { cell: Cell::default(), tick: -1, energy: 0, holding: false, record: Default::default(), origin: 0, ..state }
}

impl RewindGuesses {
    /// Whether the guesses so far cover every real arrival.
    pub fn are_complete(&self) -> bool {
        self.explored <= TUNING.guessed_states
    }

    /// The selves that may arrive at the place and tick of `recorded`, a robot that has just set its record.
    pub fn to(
        &mut self,
        level: &Level,
        machine: &mut Machine,
        recorded: State,
        meter: &Meter,
    ) -> Result<Vec<State>, Stop> {
        let key = placeless(recorded);
        if self.found.get(&key).is_none_or(|&(energy, _)| energy < recorded.energy) {
            let returns = self.explore(level, machine, key, recorded.energy, meter)?;
            self.found.insert(key, (recorded.energy, returns));
        }
        let State { cell, tick, origin, .. } = recorded;
        let arrivals = self.found[&key].1.iter().filter_map(|&(state, used)| {
            let record = if state.rewinds > 0 { (cell, tick) } else { Default::default() };
            Some(State { cell, tick, origin, record, energy: recorded.energy.checked_sub(used)?, ..state })
        });
        Ok(arrivals.flat_map(|state| [false, true].map(|holding| State { holding, ..state })).collect())
    }

    /// Breadth first, so that each state is first met with the least energy used.
    fn explore(
        &mut self,
        level: &Level,
        machine: &mut Machine,
        start: State,
        energy: u32,
        meter: &Meter,
    ) -> Result<Vec<(State, u32)>, Stop> {
        let (mut seen, mut returns) = (FxHashSet::default(), Vec::new());
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((state, used)) = queue.pop_front() {
            if state.rewinds == 0 || used == energy || !seen.insert(state) {
                continue;
            }
            self.explored += 1;
            if !self.are_complete() {
                break;
            }
            let Ok(moved) = action::begin(level, machine, State { energy: 1, ..state }, meter)? else { continue };
            let mut next = placeless(moved.state);
            if !machine.needs_sight(next.control) {
                next.sight = Sight::Open;
            }
            match Purpose::of(moved.action) {
                // A rewind after this leads to the new record, which gets guesses of its own.
                Purpose::Records => {}
                Purpose::Senses => {
                    queue.extend([Sight::Open, Sight::Closed].map(|sight| (State { sight, ..next }, used + 1)))
                }
                Purpose::GoesBack => {
                    returns.push((placeless(action::rewound(next)), used + 1));
                    queue.extend(returns.last());
                }
                Purpose::Motion | Purpose::TakesBox | Purpose::PutsBox => queue.push_back((next, used + 1)),
            }
        }
        Ok(returns)
    }
}

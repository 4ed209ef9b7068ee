//! Where and when robots can be, under a premise: floods that alternate with bounds on when each door can open.
//!
//! The invariant is that in no timeline of a world as the premise has it does a robot stand on a cell before its bound.
//! At first every door that isn't dark is taken to be open at all times, so that loops which cause themselves are
//! allowed for, and the invariant holds. Given that, `supply` bounds when a door is open. So the next round, which keeps
//! each door shut until then, has the invariant too, and it is sound to stop after any round.
//!
//! The argument only ever counts what robots can cause at most. So it also holds in a world where robots may vanish.

use super::flood::{Bound, Flood, Hindrance, Openings, Premise, opened_by};
use super::supply::Supply;
use crate::base::limits::Stop;
use crate::maze::geometry::Cell;
use crate::synth::bounds::tuning::TUNING;
use crate::synth::problem::Problem;

pub(super) struct Arrivals<'l> {
    pub problem: &'l Problem<'l>,
    pub premise: Premise,
    pub openings: Openings,
    pub flood: Flood,
    /// The cells of all its rounds.
    pub effort: usize,
}

impl<'l> Arrivals<'l> {
    pub fn new(problem: &'l Problem<'l>, premise: Premise) -> Result<Arrivals<'l>, Stop> {
        let level = problem.level;
        let mut openings: Openings =
            premise.dark.iter().map(|&door| (door, Bound::never(Hindrance::Dark { door }))).collect();
        let mut flood = Flood::of_starts(problem, &premise, &openings)?;
        let mut effort = flood.landed.len();
        for _ in 1..TUNING.arrival_rounds {
            let (supply, mut next) = (Supply::new(problem, &premise, &flood)?, Openings::default());
            for door in level.index().doors.iter().filter_map(|&cell| opened_by(level, cell)) {
                if next.contains_key(&door) {
                    continue;
                }
                let (bound, dark) = (supply.opening(door)?, Bound::never(Hindrance::Dark { door }));
                // A shortage says more than that the signal is dark.
                let is_telling = bound.tick == dark.tick && bound.why.is_some();
                next.insert(door, if premise.dark.contains(&door) && !is_telling { dark } else { bound });
            }
            if next.iter().all(|(door, bound)| openings.get(door) == Some(bound)) {
                break;
            }
            (flood, openings) = (Flood::of_starts(problem, &premise, &next)?, next);
            effort += flood.landed.len();
        }
        Ok(Arrivals { problem, premise, openings, flood, effort })
    }

    pub fn supply(&self) -> Result<Supply<'_>, Stop> {
        Supply::new(self.problem, &self.premise, &self.flood)
    }

    /// A target that no robot stands on.
    pub fn missed_target(&self) -> Option<Cell> {
        self.problem.level.index().targets.iter().copied().find(|cell| !self.flood.stood.contains_key(cell))
    }
}

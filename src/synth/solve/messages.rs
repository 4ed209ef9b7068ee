//! Plans in which one robot sees hidden bits and tells another, by signals whose doors serve as lamps.

use itertools::Itertools;

use super::mission::{Era, Lamp, MOST_REMEMBERED, Mission, Role, era_begins, plain_latches};
use super::parting::Parting;
use super::plan::{Piece, Plan};
use super::policy::Policy;
use crate::base::limits::{Meter, Stop};
use crate::maze::lang::Action;
use crate::maze::level::Level;
use crate::maze::rules::action::{self, State};

/// Of the ways to match lamps with bits.
const MOST_CODES: usize = 64;

/// One way to share out the work. The robots are numbered as the branches of the parting are.
struct Casting {
    runner: usize,
    scout: usize,
    lamps: Vec<Lamp>,
}

pub(super) struct Messages {
    parting: Parting,
    robots: Vec<State>,
    /// The last is tried next.
    castings: Vec<Casting>,
    untried: Vec<Plan>,
}

impl Messages {
    /// There are none without two robots, a hidden bit and a lamp.
    pub fn new(level: &Level, parting: Parting, robots: Vec<State>) -> Option<Messages> {
        let index = level.index();
        let can_be_lamp = |signal: &u32| index.signals[signal].doors > 0 && index.signals[signal].can_be_latched;
        let signals: Vec<_> = plain_latches(level).into_iter().filter(can_be_lamp).collect();
        let bits: Vec<_> = index.bits.keys().copied().sorted().collect();
        let codes = (1..=MOST_REMEMBERED.min(bits.len())).rev().flat_map(|size| {
            let pairs = signals.iter().copied().permutations(size).cartesian_product(bits.iter().combinations(size));
            pairs.take(MOST_CODES).map(|(signals, bits)| {
                signals.into_iter().zip(bits).map(|(signal, &bit)| Lamp { signal, bit }).collect::<Vec<_>>()
            })
        });
        let mut castings = Vec::new();
        for lamps in codes {
            let pairs = (0..robots.len()).permutations(2);
            castings.extend(pairs.map(|pair| Casting { runner: pair[0], scout: pair[1], lamps: lamps.clone() }));
        }
        castings.reverse();
        (!castings.is_empty()).then_some(Messages { parting, robots, castings, untried: Vec::new() })
    }

    pub fn is_exhausted(&self) -> bool {
        self.castings.is_empty() && self.untried.is_empty()
    }

    /// Tries one more casting, unless a plan is left from the last.
    pub fn next_plan(&mut self, level: &Level, meter: &Meter) -> Result<Option<Plan>, Stop> {
        if self.untried.is_empty()
            && let Some(casting) = self.castings.pop()
        {
            self.untried = self.plans_of(&casting, level, meter)?;
        }
        Ok(self.untried.pop())
    }

    /// The same plan with ever shorter waits for the runner, since no policy knows when the lamps are lit.
    fn plans_of(&self, casting: &Casting, level: &Level, meter: &Meter) -> Result<Vec<Plan>, Stop> {
        let Casting { runner, scout, ref lamps } = *casting;
        let policy = |robot: usize, role, remembered| {
            let mission = Mission::new(level, self.robots[robot], role, remembered, lamps);
            mission.map_or(Ok(None), |mission| meter.scoped(|| Policy::find(&mission, meter)))
        };
        let first = |found: &mut dyn Iterator<Item = Result<Option<Policy>, Stop>>| {
            found.filter_map(Result::transpose).next().transpose()
        };
        let mut runs = (1..=lamps.len()).map(|remembered| policy(runner, Role::Runner, remembered));
        let Some(run) = first(&mut runs)? else { return Ok(Vec::new()) };
        let time_tiles = level.cells().filter(|&(_, tile)| action::ride(tile).is_some()).map(|(cell, _)| Some(cell));
        let begins = |&era: &Era| era_begins(level, era, self.robots[scout].tick);
        let eras = time_tiles.chain([None]).sorted_by_key(begins);
        let Some(errand) = first(&mut eras.map(|era| policy(scout, Role::Scout(era), lamps.len())))? else {
            return Ok(Vec::new());
        };
        let slack = self.robots[runner].energy.saturating_sub(run.most_actions()).min(errand.most_actions());
        let waits = std::iter::successors(Some(slack), |&wait| (wait > 0).then_some(wait * 3 / 4));
        let plan = |wait| {
            let (mut routines, mut ends) = (Vec::new(), vec![Vec::new(); self.robots.len()]);
            ends[runner] = [vec![Piece::Act(Action::Sleep); wait as usize], run.pieces(&mut routines)].concat();
            ends[scout] = errand.pieces(&mut routines);
            Plan { main: self.parting.followed_by(&mut ends.into_iter()), routines }
        };
        Ok(waits.map(plan).collect())
    }
}

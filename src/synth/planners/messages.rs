//! Plans in which one robot sees hidden bits and tells another, by signals whose doors serve as lamps.
//!
//! It enumerates who scouts, who runs and which lamp stands for which bit, and solves a belief game for each robot.

use itertools::Itertools;

use super::belief_game::{BeliefGame, Era, Lamp, Role, era_begins, plain_latches};
use super::distinguishing::DistinguishingSequence;
use super::policy::Policy;
use super::tuning::TUNING;
use crate::base::limits::Stop;
use crate::base::sort::CompactSort;
use crate::maze::lang::Action;
use crate::maze::rules::action::{self, State};
use crate::synth::plan::{Piece, Plan};
use crate::synth::problem::Problem;

/// One way to share out the work. The robots are numbered as the branches of the sequence are.
struct Casting {
    runner: usize,
    scout: usize,
    lamps: Vec<Lamp>,
}

pub(super) struct Messages {
    sequence: DistinguishingSequence,
    robots: Vec<State>,
    /// The last is tried next.
    castings: Vec<Casting>,
    untried: Vec<Plan>,
}

impl Messages {
    /// There are none without two robots, a hidden bit and a lamp.
    pub fn new(problem: &Problem, sequence: DistinguishingSequence, robots: Vec<State>) -> Option<Messages> {
        let index = problem.level.index();
        let can_be_lamp = |signal: &u32| index.signals[signal].doors > 0 && index.signals[signal].can_be_latched;
        let signals: Vec<_> = plain_latches(problem).into_iter().filter(can_be_lamp).collect();
        let bits: Vec<_> = index.bits.keys().copied().sorted_unstable().collect();
        let codes = (1..=TUNING.remembered_bits.min(bits.len())).rev().flat_map(|size| {
            let pairs = signals.iter().copied().permutations(size).cartesian_product(bits.iter().combinations(size));
            pairs.take(TUNING.codes).map(|(signals, bits)| {
                signals.into_iter().zip(bits).map(|(signal, &bit)| Lamp { signal, bit }).collect::<Vec<_>>()
            })
        });
        let mut castings = Vec::new();
        for lamps in codes {
            let pairs = (0..robots.len()).permutations(2);
            castings.extend(pairs.map(|pair| Casting { runner: pair[0], scout: pair[1], lamps: lamps.clone() }));
        }
        castings.reverse();
        (!castings.is_empty()).then_some(Messages { sequence, robots, castings, untried: Vec::new() })
    }

    pub fn is_exhausted(&self) -> bool {
        self.castings.is_empty() && self.untried.is_empty()
    }

    /// Tries one more casting, unless a plan is left from the last.
    pub fn next_plan(&mut self, problem: &Problem) -> Result<Option<Plan>, Stop> {
        if self.untried.is_empty()
            && let Some(casting) = self.castings.pop()
        {
            self.untried = self.plans_of(&casting, problem)?;
        }
        Ok(self.untried.pop())
    }

    /// The same plan with ever shorter waits for the runner, since no policy knows when the lamps are lit.
    fn plans_of(&self, casting: &Casting, problem: &Problem) -> Result<Vec<Plan>, Stop> {
        let Problem { level, meter, .. } = *problem;
        let Casting { runner, scout, ref lamps } = *casting;
        let policy = |robot: usize, role, remembered| {
            let game = BeliefGame::new(problem, self.robots[robot], role, remembered, lamps);
            game.map_or(Ok(None), |game| meter.scoped(|| Policy::find(&game, meter)))
        };
        let first = |found: &mut dyn Iterator<Item = Result<Option<Policy>, Stop>>| {
            found.filter_map(Result::transpose).next().transpose()
        };
        let mut runs = (1..=lamps.len()).map(|remembered| policy(runner, Role::Runner, remembered));
        let Some(run) = first(&mut runs)? else { return Ok(Vec::new()) };
        let time_tiles = level.cells().filter(|&(_, tile)| action::ride(tile).is_some()).map(|(cell, _)| Some(cell));
        let begins = |&era: &Era| era_begins(level, era, self.robots[scout].tick);
        let mut eras = time_tiles.chain([None]).collect_vec();
        eras.order_by_key(begins);
        let Some(scouting) = first(&mut eras.into_iter().map(|era| policy(scout, Role::Scout(era), lamps.len())))?
        else {
            return Ok(Vec::new());
        };
        let slack = self.robots[runner].energy.saturating_sub(run.most_actions()).min(scouting.most_actions());
        let waits = std::iter::successors(Some(slack), |&wait| {
            (wait > 0).then_some((u64::from(wait) * u64::from(TUNING.wait_percent) / 100) as u32)
        });
        let plan = |wait| {
            let (mut routines, mut ends) = (Vec::new(), vec![Vec::new(); self.robots.len()]);
            ends[runner] = [vec![Piece::Act(Action::Sleep); wait as usize], run.pieces(&mut routines)].concat();
            ends[scout] = scouting.pieces(&mut routines);
            Plan { main: self.sequence.followed_by(&mut ends.into_iter()), routines }
        };
        Ok(waits.map(plan).collect())
    }
}

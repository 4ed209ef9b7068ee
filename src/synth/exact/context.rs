//! A level as the search sees it: what can be said of a scenario without running it.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::scenario::{Scenario, SteeredRobot};
use crate::base::limits::{Meter, Stop};
use crate::maze::analysis::trial;
use crate::maze::analysis::{Analysis, Finality};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Action;
use crate::maze::level::Level;
use crate::maze::rules::action::{self, State};
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::history::{Answers, History};
use crate::synth::bounds::distances::{Distances, FAR};
use crate::synth::bounds::landmarks::Landmarks;
use crate::synth::bounds::tour::Tours;
use crate::synth::problem::Problem;
use crate::synth::problem::restriction::{Restriction, World};

pub(crate) struct SearchContext<'a> {
    pub problem: &'a Problem<'a>,
    // Its parts, for short.
    pub level: &'a Level,
    pub restriction: &'a Restriction,
    pub meter: &'a Meter,
    pub analysis: &'a Analysis,

    pub(super) landmarks: Landmarks<'a>,
    pub(super) distances: Distances,
    /// The targets that some run has come to with nothing owed.
    pub reached: RefCell<FxHashSet<Cell>>,
    tours: Option<Tours>,
    /// For each world.
    finality: [Finality; 2],
}

/// What is left to do in one scenario.
#[derive(Clone, Copy, Default)]
pub(super) struct Estimate {
    /// Whether the targets may still be reached in the actions allowed.
    pub is_in_reach: bool,
    /// A guess at the actions that this takes. It only orders the search.
    pub actions: u32,
}

impl<'a> SearchContext<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Result<SearchContext<'a>, Stop> {
        let Problem { level, restriction, ref analysis, meter, .. } = *problem;
        let landmarks = Landmarks::new(level);
        let distances = Distances::new(problem, &landmarks)?;
        let from_start: Vec<_> = action::starts(level)
            .take(1)
            .flat_map(|start| distances.to_landmarks(&start, &distances.required).collect::<Vec<_>>())
            .collect();
        let tours = Tours::new(&distances, landmarks.count(), &from_start, meter)?;
        let finality = World::ALL.map(|world| Finality::new(restriction.level_in(world)));
        Ok(SearchContext {
            problem,
            level,
            restriction,
            meter,
            analysis,
            landmarks,
            distances,
            reached: RefCell::default(),
            tours,
            finality,
        })
    }

    /// Whether a robot can idle where it is until it is spent, unharmed, causing nothing and using nothing.
    pub(super) fn is_at_rest(&self, state: &State) -> bool {
        let idles_into_use = || {
            let sleep = trial::unscripted(*state, Action::Sleep);
            let passage = trial::unharmed(self.level, &sleep, 1).0;
            passage.is_some_and(|passage| self.restriction.is_use(World::Real, &sleep, &passage.state))
        };
        self.analysis.is_at_rest(state) && (self.restriction.allows_going_back() || !idles_into_use())
    }

    fn way_back(&self, robot: &SteeredRobot) -> Option<Tick> {
        let can_travel = self.analysis.tile_goes_back() || robot.state.rewinds > 0;
        (can_travel && robot.is_active()).then(|| self.distances.way_back(&robot.state)).flatten()
    }

    /// The last tick that none of `robots` can change any more.
    pub(super) fn horizon(&self, robots: &[SteeredRobot]) -> Tick {
        let of =
            |robot: &SteeredRobot| self.way_back(robot).map_or(robot.state.tick, |back| back.min(robot.state.tick));
        robots.iter().map(of).min().unwrap_or(Tick::MAX)
    }

    /// The value of `fact` in `world`, if no event after `horizon` can make it other than `history` has it.
    pub(super) fn settled(&self, world: World, fact: Fact, history: &History, horizon: Tick) -> Option<bool> {
        let value = history.on(self.level).holds(fact);
        // It is given no events, so that a read takes no time in proportion to the past.
        self.finality[world as usize].is_final(Claim { fact, value }, horizon, []).then_some(value)
    }

    /// By how many ticks a scenario can be moved in time, with no other change, to meet others like it.
    pub(super) fn shift(&self, robots: &[SteeredRobot], horizon: Tick) -> Tick {
        match self.analysis.uniform_from() {
            Some(Tick::MIN) => robots.iter().map(|robot| -robot.state.tick).max().unwrap_or(0),
            Some(uniform) if horizon > uniform => uniform - horizon,
            _ => 0,
        }
    }

    /// Whether `scenario` leads to a timeline whatever the program does.
    ///
    /// With no debts and no way back, events can be worked out in tick order, unless a tick can contradict itself.
    pub(super) fn is_certain(&self, scenario: &Scenario) -> bool {
        // A ghost that has yet to reach for a cell, or to stand where a box can be put, has left an open read.
        let is_alone = self.level.index().starts.len() == 1 && !self.analysis.has_copies();
        let may_loop = if is_alone { self.analysis.loops_by_itself() } else { self.analysis.loops_within_a_tick() };
        !self.analysis.is_reactive()
            || (!may_loop
                && scenario.debts() == 0
                && scenario.robots.iter().all(|robot| self.way_back(robot).is_none()))
    }

    /// Whether more energy can't hurt in `scenarios` or after them. See the dominance rule in [`super`].
    pub(super) fn energy_only_helps(&self, scenarios: &[Scenario]) -> bool {
        let mut energies = scenarios.iter().flat_map(|scenario| &scenario.robots).map(|robot| robot.state.energy);
        let first = energies.next();
        // The start of a hint can leave robots at different ticks.
        let is_in_step = |scenario: &Scenario| scenario.robots.is_sorted_by(|a, b| a.state.tick == b.state.tick);
        match scenarios {
            // They are spent together, so they can all stop where they would have been spent.
            _ if self.analysis.is_still_once_idle()
                && energies.all(|energy| Some(energy) == first)
                && scenarios.iter().all(is_in_step) =>
            {
                true
            }
            // It can stop on its last target.
            [only] => {
                only.robots.len() == 1 && !self.analysis.has_copies() && !only.due.is_empty() && self.is_certain(only)
            }
            _ => false,
        }
    }

    /// `allowance` gives the actions that a robot may still take.
    pub(super) fn estimate(
        &self,
        scenario: &Scenario,
        allowance: impl Fn(&SteeredRobot) -> u32,
    ) -> Result<Estimate, Stop> {
        let due = &scenario.due;
        let mut nearest = vec![FAR; due.len()];
        let (mut walkers, mut last) = (0, (0, false));
        // A robot that is carried gets on at no cost, also after its program has ended.
        let rides_free = self.analysis.carries_idlers();
        for robot in scenario.robots.iter().filter(|robot| robot.is_active() || rides_free) {
            self.meter.work(1 + due.len() / 4)?;
            let deadline = self.level.deadline().filter(|_| self.way_back(robot).is_none());
            let time_left = deadline.map_or(Tick::MAX, |deadline| deadline - robot.state.tick);
            let allowed =
                time_left.clamp(0, if rides_free { robot.state.energy } else { allowance(robot) }.into()) as u32;
            for (nearest, distance) in nearest.iter_mut().zip(self.distances.to_landmarks(&robot.state, due)) {
                if distance <= allowed {
                    *nearest = distance.min(*nearest);
                }
            }
            (walkers, last) = (walkers + 1, (allowed, robot.state.rewinds == 0 && !self.analysis.has_copies()));
        }
        let farthest = nearest.iter().copied().max().unwrap_or(0);
        if farthest == FAR || due.len() < 2 {
            return Ok(Estimate { is_in_reach: farthest < FAR, actions: farthest });
        }
        let (allowed, walks_alone) = (last.0, last.1 && walkers == 1);
        let tour = match &self.tours {
            Some(tours) if walkers == 1 && !self.analysis.has_copies() => tours.bound(due, &nearest, self.meter)?,
            _ => nearest.iter().copied().min().unwrap_or(0) + due.len() as u32 - 1,
        };
        Ok(Estimate { is_in_reach: !walks_alone || tour <= allowed, actions: tour.clamp(farthest, FAR) })
    }
}

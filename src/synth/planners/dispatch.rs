//! Which planners suit a problem, and one turn of each.

use std::rc::Rc;

use super::belief_game::BeliefGame;
use super::distinguishing::Separation;
use super::errands::{Annealer, InitialState};
use super::policy::Policy;
use super::tuning::TUNING;
use crate::base::error::Error;
use crate::base::limits::Stop;
use crate::maze::game::Game;
use crate::maze::geometry::Cell;
use crate::maze::lang::Program;
use crate::maze::rules::action::{self, State};
use crate::synth::bounds::obstacles::Obstacles;
use crate::synth::plan::{Measure, Plan, Proposal};
use crate::synth::problem::Problem;
use crate::synth::problem::restriction::World;

pub(crate) struct Planner<'s> {
    problem: &'s Problem<'s>,
    method: Method<'s>,
    /// Whether it found the best program so far.
    pub leads: bool,
}

enum Method<'s> {
    /// For a lone robot, with so many bits in mind at the last try.
    Policies { robot: State, remembered: usize },
    /// There is no separation where the plan goes on from a hint.
    Errands { annealer: Box<Annealer<'s>>, freedom: Freedom, separation: Option<Rc<Separation>> },
}

/// What an annealer may use. Each has its own, so that more freedom does not make a level harder.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Freedom {
    NoRewinds,
    Plain,
    Paradoxes,
}

/// What a turn of a planner comes to. It has no way to say that there is no program.
pub(crate) enum Offer {
    NothingYet,
    Proposal(Proposal),
    GivesUp,
}

impl<'s> Planner<'s> {
    /// Those that apply to the rest of the program `start`.
    pub fn all(problem: &'s Problem<'s>, start: &Program, obstacles: &Obstacles) -> Result<Vec<Planner<'s>>, Error> {
        let Problem { level, meter, restriction, ref analysis, .. } = *problem;
        let mut methods = Vec::new();
        let beginning = if start.nodes().is_empty() {
            let robots: Vec<_> = action::starts(restriction.level_in(World::Deprived)).collect();
            if let ([robot], false) = (&robots[..], level.index().bits.is_empty()) {
                methods.push(Method::Policies { robot: *robot, remembered: 0 });
            }
            Separation::find(problem, robots, &mut 0)?.map(|separation| {
                let targets = level.index().targets.iter().copied().filter(|cell| !separation.visited.contains(cell));
                let (robots, targets) = (separation.robots.clone(), targets.collect());
                (InitialState { robots, targets, ..InitialState::default() }, Some(Rc::new(separation)))
            })
        } else {
            Game::running(level, start, meter)?.map(|game| (InitialState::of_game(&game), None))
        };
        if let Some((initial, separation)) = beginning {
            let freedoms = [
                (Freedom::NoRewinds, initial.robots.iter().any(|(robot, _)| robot.rewinds > 0)),
                (Freedom::Plain, true),
                (
                    Freedom::Paradoxes,
                    analysis.can_go_back() && analysis.is_reactive() && restriction.allows_going_back(),
                ),
            ];
            for (freedom, _) in freedoms.into_iter().filter(|&(_, applies)| applies) {
                let (keeps_tick_order, allows_paradoxes) =
                    (!restriction.allows_going_back(), freedom == Freedom::Paradoxes);
                let mut initial = InitialState { keeps_tick_order, allows_paradoxes, ..initial.clone() };
                if freedom == Freedom::NoRewinds {
                    initial.robots.iter_mut().for_each(|(robot, _)| robot.rewinds = 0);
                }
                // A branch that never runs may go where no robot of a won timeline does.
                let is_open = |cell| {
                    if allows_paradoxes { !restriction.is_off_limits(cell) } else { obstacles.can_be_reached(cell) }
                };
                let annealer = Annealer::new(problem, initial, &is_open)?.map(Box::new);
                methods.extend(annealer.map(|annealer| Method::Errands {
                    annealer,
                    freedom,
                    separation: separation.clone(),
                }));
            }
        }
        Ok(methods.into_iter().map(|method| Planner { problem, method, leads: false }).collect())
    }

    /// Its part of the planners' effort.
    pub fn weight(&self) -> u64 {
        match &self.method {
            _ if self.leads => TUNING.leading_weight,
            Method::Errands { freedom: Freedom::Plain, .. } => TUNING.plain_weight,
            _ => 1,
        }
    }

    /// Looks for a plan that costs at most `bound`, for about `effort`.
    pub fn advance(&mut self, effort: u64, bound: u32) -> Result<Offer, Stop> {
        let (problem, meter) = (self.problem, self.problem.meter);
        let proposal = match &mut self.method {
            Method::Policies { remembered, .. } if *remembered >= TUNING.remembered_bits => return Ok(Offer::GivesUp),
            Method::Policies { robot, remembered } => {
                *remembered += 1;
                let found = meter.within(TUNING.policy_bytes, || lone_policy(problem, *robot, *remembered))?;
                if found.is_some() || *remembered >= problem.level.index().bits.len() {
                    *remembered = TUNING.remembered_bits;
                }
                found
            }
            Method::Errands { annealer, freedom, separation } => {
                let is_vain =
                    *freedom == Freedom::NoRewinds && !self.leads && annealer.effort > TUNING.effort_without_rewinds;
                if is_vain || annealer.is_out_of_patience() {
                    return Ok(Offer::GivesUp);
                }
                annealer.run(effort, bound)?.map(|trees| match separation {
                    Some(separation) => Plan::from(separation.followed_by(&mut trees.into_iter())).into(),
                    None => Plan::from(trees.concat()).into(),
                })
            }
        };
        Ok(proposal.map_or(Offer::NothingYet, Offer::Proposal))
    }

    /// The targets that it has come to with nothing owed.
    pub fn reached(&self) -> impl Iterator<Item = Cell> {
        let annealer = if let Method::Errands { annealer, .. } = &self.method { Some(annealer) } else { None };
        annealer.into_iter().flat_map(|annealer| annealer.reached.iter().copied())
    }

    /// Tells it that its proposal was not valid.
    pub fn reject(&mut self) {
        if let Method::Errands { annealer, .. } = &mut self.method {
            annealer.reject();
        }
    }
}

fn lone_policy(problem: &Problem, robot: State, remembered: usize) -> Result<Option<Proposal>, Stop> {
    let Some(game) = BeliefGame::new(problem, robot, remembered) else { return Ok(None) };
    let Some(policy) = Policy::find(&game, problem.meter)? else { return Ok(None) };
    Ok(Some(Proposal {
        plan: policy.plan(),
        measure: Some(Measure { cost: policy.cost(problem.meter)?, touched: policy.touched() }),
    }))
}

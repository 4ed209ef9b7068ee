//! Which planners suit a problem, and one turn of each.

use super::belief_game::{BeliefGame, Role};
use super::distinguishing::{DistinguishingSequence, Separated};
use super::errands::{Annealer, InitialState};
use super::messages::Messages;
use super::policy::Policy;
use super::tuning::TUNING;
use crate::base::error::Error;
use crate::base::limits::Stop;
use crate::maze::game::Game;
use crate::maze::geometry::Cell;
use crate::maze::lang::Program;
use crate::maze::rules::action::{self, State};
use crate::synth::bounds::obstacles::Obstacles;
use crate::synth::plan::{Measure, Piece, Plan, Proposal};
use crate::synth::problem::Problem;
use crate::synth::problem::restriction::World;

pub(crate) struct Planner<'s> {
    problem: &'s Problem<'s>,
    method: Method<'s>,
}

enum Method<'s> {
    /// For a lone robot, with so many bits in mind at the last try.
    Policies {
        robot: State,
        remembered: usize,
    },
    Messages(Messages),
    Errands {
        annealer: Box<Annealer<'s>>,
        sequence: Option<DistinguishingSequence>,
    },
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
        let Problem { level, meter, restriction, .. } = *problem;
        let (mut methods, mut initial_states) = (Vec::new(), Vec::new());
        if start.nodes().is_empty() {
            let robots: Vec<_> = action::starts(restriction.level_in(World::Deprived)).collect();
            if let ([robot], false) = (&robots[..], level.index().bits.is_empty()) {
                methods.push(Method::Policies { robot: *robot, remembered: 0 });
            }
            let may_be_copied = robots.len() == 1 && problem.analysis.has_copies();
            for wants_copies in [false].into_iter().chain(may_be_copied.then_some(true)) {
                let mut separated = Separated::default();
                let found = DistinguishingSequence::find(problem, (robots.clone(), 0), wants_copies, &mut separated)?;
                let Some(sequence) = found else { continue };
                let apart = separated.robots.iter().map(|&(robot, _)| robot).collect();
                methods.extend(Messages::new(problem, sequence.clone(), apart).map(Method::Messages));
                let targets = level.index().targets.iter().copied().filter(|cell| !separated.visited.contains(cell));
                let (robots, targets) = (separated.robots, targets.collect());
                initial_states.push((InitialState { robots, targets, ..InitialState::default() }, Some(sequence)));
            }
        } else {
            initial_states.extend(Game::running(level, start, meter)?.map(|game| (InitialState::of_game(&game), None)));
        }
        for (initial, sequence) in initial_states {
            let initial = InitialState { keeps_tick_order: !restriction.allows_going_back(), ..initial };
            let annealer = Annealer::new(level, initial, &|cell| obstacles.can_be_reached(cell), meter)?;
            methods.extend(annealer.map(|annealer| Method::Errands { annealer: Box::new(annealer), sequence }));
        }
        Ok(methods.into_iter().map(|method| Planner { problem, method }).collect())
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
            Method::Messages(messages) => match meter.within(TUNING.policy_bytes, || messages.next_plan(problem))? {
                None if messages.is_exhausted() => return Ok(Offer::GivesUp),
                plan => plan.map(Proposal::from),
            },
            Method::Errands { annealer, .. } if annealer.is_out_of_patience() => return Ok(Offer::GivesUp),
            Method::Errands { annealer, sequence } => annealer.run(effort, bound, meter)?.map(|courses| {
                let mut ends = courses.into_iter().map(|course| course.into_iter().map(Piece::Act).collect());
                let pieces = match sequence {
                    Some(sequence) => sequence.followed_by(&mut ends),
                    None => ends.flatten().collect(),
                };
                Plan::from(pieces).into()
            }),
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
    let Some(game) = BeliefGame::new(problem, robot, Role::Loner, remembered, &[]) else { return Ok(None) };
    let Some(policy) = Policy::find(&game, problem.meter)? else { return Ok(None) };
    let mut routines = Vec::new();
    let plan = Plan { main: policy.pieces(&mut routines), routines };
    Ok(Some(Proposal { plan, measure: Some(Measure { cost: policy.cost(problem.meter)?, touched: policy.touched() }) }))
}

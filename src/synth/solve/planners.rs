//! The searches that suit large levels of some kind, and only propose.

use super::context::SearchContext;
use super::errands::{Annealer, Outset};
use super::lanes::{LaneStatus, Proposal};
use super::messages::Messages;
use super::mission::{MOST_REMEMBERED, Mission, Role};
use super::obstacles::Obstacles;
use super::parting::{Parted, Parting};
use super::plan::{Piece, Plan};
use super::policy::Policy;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::maze::game::Game;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::action::{self, State};

/// A policy is found in one go, so this bounds its time too.
const MOST_POLICY_BYTES: usize = 256 << 20;

pub(super) enum Planner<'s> {
    /// For a lone robot, with so many bits in mind at the last try.
    Policies {
        robot: State,
        remembered: usize,
    },
    Messages(Messages),
    Errands {
        annealer: Box<Annealer<'s>>,
        parting: Option<Parting>,
    },
}

impl<'s> Planner<'s> {
    /// Those that apply to the rest of the program `start`.
    pub fn all(context: &SearchContext<'s>, start: &Program, obstacles: &Obstacles) -> Result<Vec<Planner<'s>>, Error> {
        let SearchContext { level, meter, .. } = *context;
        let (mut planners, mut outsets) = (Vec::new(), Vec::new());
        if start.nodes().is_empty() {
            let robots: Vec<_> = action::starts(level).collect();
            if let ([robot], false) = (&robots[..], level.index().bits.is_empty()) {
                planners.push(Planner::Policies { robot: *robot, remembered: 0 });
            }
            let may_be_copied = robots.len() == 1 && context.analysis.has_copies();
            for wants_copies in [false].into_iter().chain(may_be_copied.then_some(true)) {
                let mut parted = Parted::default();
                let Some(parting) = Parting::find(level, (robots.clone(), 0), wants_copies, &mut parted, meter)? else {
                    continue;
                };
                let apart = parted.robots.iter().map(|&(robot, _)| robot).collect();
                planners.extend(Messages::new(level, parting.clone(), apart).map(Planner::Messages));
                let targets = level.index().targets.iter().copied().filter(|cell| !parted.visited.contains(cell));
                let outset = Outset { robots: parted.robots, targets: targets.collect(), ..Outset::default() };
                outsets.push((outset, Some(parting)));
            }
        } else {
            outsets.extend(Game::running(level, start, meter)?.map(|game| (Outset::of_game(&game), None)));
        }
        for (outset, parting) in outsets {
            let annealer = Annealer::new(level, outset, &|cell| obstacles.can_be_reached(cell), meter)?;
            planners.extend(annealer.map(|annealer| Planner::Errands { annealer: Box::new(annealer), parting }));
        }
        Ok(planners)
    }

    pub fn advance(&mut self, context: &SearchContext, share: u64, bound: u32) -> Result<LaneStatus, Stop> {
        let SearchContext { level, meter, .. } = *context;
        let (proposal, is_exhausted) = match self {
            Planner::Policies { remembered: MOST_REMEMBERED.., .. } => (None, true),
            Planner::Policies { robot, remembered } => {
                *remembered += 1;
                let found = meter.within(MOST_POLICY_BYTES, || lone_policy(level, *robot, *remembered, meter))?;
                if found.is_some() || *remembered >= level.index().bits.len() {
                    *remembered = MOST_REMEMBERED;
                }
                (found, false)
            }
            Planner::Messages(messages) => {
                let plan = meter.within(MOST_POLICY_BYTES, || messages.next_plan(level, meter))?;
                (plan.map(Proposal::from), messages.is_exhausted())
            }
            Planner::Errands { annealer, .. } if annealer.is_out_of_patience() => (None, true),
            Planner::Errands { annealer, parting } => {
                let found = annealer.run(share, bound, meter)?;
                context.reached.borrow_mut().extend(&annealer.reached);
                let pieces = found.map(|courses| {
                    let mut ends = courses.into_iter().map(|course| course.into_iter().map(Piece::Act).collect());
                    match parting {
                        Some(parting) => parting.followed_by(&mut ends),
                        None => ends.flatten().collect(),
                    }
                });
                (pieces.map(|pieces| Plan::from(pieces).into()), false)
            }
        };
        Ok(proposal
            .map_or(if is_exhausted { LaneStatus::Exhausted } else { LaneStatus::Unfinished }, LaneStatus::Proposes))
    }

    /// Tells it that its proposal failed the check.
    pub fn reject(&mut self) {
        if let Planner::Errands { annealer, .. } = self {
            annealer.reject();
        }
    }
}

fn lone_policy(level: &Level, robot: State, remembered: usize, meter: &Meter) -> Result<Option<Proposal>, Stop> {
    let Some(mission) = Mission::new(level, robot, Role::Loner, remembered, &[]) else { return Ok(None) };
    let Some(policy) = Policy::find(&mission, meter)? else { return Ok(None) };
    let mut routines = Vec::new();
    let plan = Plan { main: policy.pieces(&mut routines), routines };
    Ok(Some(Proposal { plan, measured: Some((policy.cost(meter)?, policy.touched())) }))
}

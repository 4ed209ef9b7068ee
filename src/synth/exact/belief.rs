//! Belief states: all that may be the case at some point of a program, and what each choice of orders makes of it.
//!
//! A program is a tree that forks on looks. Branches that share no scenario can't affect each other, so they make
//! separate beliefs. With one robot that happens at every fork.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::context::SearchContext;
use super::scenario::{Scenario, SteeredRobot, hash_of};
use super::step::{StepOutcome, Turn};
use crate::base::limits::Stop;
use crate::maze::analysis::{self, trial::unscripted};
use crate::maze::geometry::Sight;
use crate::maze::lang::Action;
use crate::maze::rules::action::State;
use crate::maze::rules::terrain::{self, Condition};
use crate::synth::problem::restriction::Worlds;

/// The most branches that one belief may have to steer at once.
pub(super) const MOST_BRANCHES: usize = 8;

/// What a branch of the program does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Act(Action),
    Stop,
    /// It loses, but takes the robot out of the world at once, which may be what makes a scenario contradict itself.
    Fault,
}

pub(super) type Orders = [Order; MOST_BRANCHES];

/// Its robots have the energy with which the search began, so that it can recur after more actions.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Belief {
    pub scenarios: Vec<Scenario>,
    /// The worlds in which one of the scenarios must come true, because nothing else is counted on to be a timeline.
    pub owes_timeline: Worlds,
}

/// A belief with its hash, which is too costly to work out again whenever a table grows.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct HashedBelief {
    hash: u64,
    belief: Arc<Belief>,
}

impl From<Belief> for HashedBelief {
    fn from(belief: Belief) -> HashedBelief {
        HashedBelief { hash: hash_of(&belief), belief: Arc::new(belief) }
    }
}

impl Hash for HashedBelief {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

impl Deref for HashedBelief {
    type Target = Belief;

    fn deref(&self) -> &Belief {
        &self.belief
    }
}

/// A belief that follows a step.
pub(super) struct SubBelief {
    pub belief: Belief,
    /// For each of its branches, the branch before the step and what that saw. Without a look, that is open.
    pub origins: Vec<(u32, Sight)>,
    /// A guess at the actions still needed.
    pub estimate: u32,
    /// The worlds in which some scenario of it may be won.
    pub can_win: Worlds,
}

/// All that follows a step after which nothing is lost for sure.
pub(super) struct Successors {
    pub parts: Vec<SubBelief>,
    /// The worlds in which some timeline has ended, or is sure to.
    pub has_timeline: Worlds,
}

impl Belief {
    pub fn bytes(&self) -> usize {
        size_of::<Belief>() + self.scenarios.iter().map(Scenario::bytes).sum::<usize>()
    }

    /// The most hidden bits that one scenario has met.
    pub fn bits_met(&self) -> usize {
        self.scenarios.iter().map(|scenario| scenario.assumed.len() - scenario.debts()).max().unwrap_or(0)
    }

    /// For each branch, the orders that `allows` for its robots. Any other that is left out does what `sleep` or
    /// `stop` does, or worse.
    pub fn options(&self, context: &SearchContext, mut allows: impl FnMut(Order, &[State]) -> bool) -> Vec<Vec<Order>> {
        let robots = || self.scenarios.iter().flat_map(Scenario::active);
        let branches = robots().map(|robot| robot.branch + 1).max().unwrap_or(0);
        let of_branch = |branch| {
            let states: Vec<_> = robots().filter(|robot| robot.branch == branch).map(|robot| robot.state).collect();
            let is_sure = |&State { cell, heading, tick, .. }: &State| {
                !context.analysis.carries_on_from(cell)
                    && matches!(terrain::looks_closed(context.level, cell.ahead(heading), tick), Condition::Fixed(_))
            };
            let can_rewind = states.iter().any(|state| state.rewinds > 0);
            let can_reach = context.level.has_boxes()
                && states.iter().any(|state| context.level.tile(state.cell.ahead(state.heading)).takes_boxes());
            let options = [
                (Order::Stop, true),
                (Order::Act(Action::Forward), true),
                (Order::Act(Action::Left), true),
                (Order::Act(Action::Right), true),
                (Order::Act(Action::Sleep), true),
                (Order::Act(Action::Look), states.len() > 1 || !states.iter().all(is_sure)),
                (Order::Act(Action::Grab), can_reach),
                (Order::Act(Action::Drop), can_reach),
                (Order::Act(Action::Record), can_rewind),
                (Order::Act(Action::Rewind), can_rewind),
                (Order::Fault, context.analysis.is_reactive() && !states.iter().all(|state| context.is_at_rest(state))),
            ];
            // Where all face that way already, it is `fd`.
            let turns = |action: Action| states.iter().any(|state| action.bearing() != Some(state.heading));
            let compass =
                analysis::compass_moves(context.level).iter().map(|&action| (Order::Act(action), turns(action)));
            let useful = options.into_iter().chain(compass).filter_map(|(order, is_useful)| is_useful.then_some(order));
            useful.filter(|&order| allows(order, &states)).collect()
        };
        (0..branches).map(of_branch).collect()
    }

    /// What follows if, after `depth` actions, the branches carry out `orders`. It is `None` if a timeline is then
    /// sure to be lost, or to cost more than `bound`.
    pub fn after(
        &self,
        context: &SearchContext,
        orders: &Orders,
        depth: u32,
        bound: u32,
    ) -> Result<Option<Successors>, Stop> {
        let (mut outcomes, mut turns) = (Vec::new(), Vec::new());
        for scenario in &self.scenarios {
            let mut is_over_bound = false;
            turns.clear();
            for &(mut robot) in &scenario.robots {
                robot.state.energy -= depth;
                turns.push(match orders.get(robot.branch as usize).unwrap_or(&Order::Stop) {
                    &Order::Act(action) => {
                        is_over_bound |= robot.used + depth >= bound;
                        (robot, Turn::Take(unscripted(robot.state, action)))
                    }
                    Order::Stop => Turn::stop(robot),
                    Order::Fault => (robot, Turn::Fault),
                });
            }
            let known = outcomes.len();
            if is_over_bound {
                let mut doomed = scenario.clone();
                doomed.doom();
                context.step(&doomed, &turns, &mut outcomes)?;
            } else {
                context.step(scenario, &turns, &mut outcomes)?;
            }
            if outcomes[known..].iter().any(|outcome| matches!(outcome, StepOutcome::Lost)) {
                return Ok(None);
            }
        }
        Successors::of(context, outcomes, depth + 1, bound)
    }
}

fn label(robot: &SteeredRobot) -> u32 {
    2 * robot.branch + u32::from(robot.state.sight == Sight::Closed)
}

impl Successors {
    /// Sorts `outcomes`, which lie `depth` actions into the search, into independent beliefs.
    pub fn of(
        context: &SearchContext,
        outcomes: Vec<StepOutcome>,
        depth: u32,
        bound: u32,
    ) -> Result<Option<Successors>, Stop> {
        let mut has_timeline = Worlds::NONE;
        // Each group is the set of its labels, and its scenarios with their estimates.
        let mut groups: Vec<(u32, Vec<(Scenario, u32)>)> = Vec::new();
        for outcome in outcomes {
            let mut scenario = match outcome {
                StepOutcome::GoesOn(scenario) => scenario,
                StepOutcome::Lost => return Ok(None),
                StepOutcome::Won(world) => {
                    has_timeline.insert(world);
                    continue;
                }
            };
            let allowance = |robot: &SteeredRobot| robot.state.energy.min(bound.saturating_sub(robot.used + depth));
            let estimate = context.estimate(&scenario, allowance)?;
            if !estimate.is_in_reach {
                scenario.doom();
            }
            if context.is_certain(&scenario) {
                if scenario.doomed {
                    return Ok(None);
                }
                has_timeline.insert(scenario.world);
            }
            let mut labels = scenario.active().fold(0, |labels, robot| labels | 1 << label(robot));
            let mut members = Vec::new();
            for (others, scenarios) in groups.extract_if(.., |(others, _)| *others & labels != 0).collect::<Vec<_>>() {
                labels |= others;
                members = if members.is_empty() { scenarios } else { members.into_iter().chain(scenarios).collect() };
            }
            let actions = if scenario.doomed { 0 } else { estimate.actions };
            members.push((scenario, actions));
            groups.push((labels, members));
        }
        groups.sort_unstable_by_key(|&(labels, _)| labels);
        let parts = groups.into_iter().map(|(_, members)| SubBelief::of(members, depth)).collect();
        Ok(Some(Successors { parts, has_timeline }))
    }
}

impl SubBelief {
    fn of(members: Vec<(Scenario, u32)>, depth: u32) -> SubBelief {
        let estimate = members.iter().map(|&(_, actions)| actions).max().unwrap_or(0);
        let mut scenarios: Vec<_> = members.into_iter().map(|(scenario, _)| scenario).collect();
        let mut origins = Vec::new();
        for scenario in &mut scenarios {
            for robot in &mut scenario.robots {
                robot.state.energy += depth;
                if robot.is_active() {
                    let origin = (robot.branch, std::mem::take(&mut robot.state.sight));
                    robot.branch = origins.iter().position(|&other| other == origin).unwrap_or_else(|| {
                        origins.push(origin);
                        origins.len() - 1
                    }) as u32;
                }
            }
            scenario.tidy();
        }
        if scenarios.len() > 1 {
            scenarios.sort_by_cached_key(hash_of);
            scenarios.dedup();
        }
        scenarios.shrink_to_fit();
        let can_win = scenarios.iter().filter(|scenario| !scenario.doomed).map(|scenario| scenario.world).collect();
        SubBelief { belief: Belief { scenarios, owes_timeline: Worlds::NONE }, origins, estimate, can_win }
    }
}

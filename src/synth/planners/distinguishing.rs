//! Adaptive distinguishing sequences, as in the testing of state machines: actions and looks after which each robot is
//! on a branch of its own. Each split is the shortest, by breadth-first search over the states of the whole group.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::rehearsal::{motions, rehearse};
use super::tuning::TUNING;
use crate::base::limits::Stop;
use crate::maze::geometry::{Cell, Sight};
use crate::maze::lang::Action;
use crate::maze::rules::action::State;
use crate::synth::plan::Piece;
use crate::synth::problem::Problem;

/// The start of a program, whose branches each end with one robot.
#[derive(Clone)]
pub(super) struct DistinguishingSequence {
    actions: Vec<Action>,
    /// The branches for those who then see open and closed.
    sides: Option<Box<[DistinguishingSequence; 2]>>,
}

/// The robots at the ends of the branches, in order and with their actions so far, and the cells stood on before.
#[derive(Default)]
pub(super) struct Separated {
    pub robots: Vec<(State, u32)>,
    pub visited: FxHashSet<Cell>,
}

/// The group after `action`, if all survive it and none reads or causes anything that can vary.
fn after(problem: &Problem, group: &[State], action: Action, mut visit: impl FnMut(Cell)) -> Option<Vec<State>> {
    let mut next = Vec::new();
    for &robot in group {
        let rehearsed = rehearse(problem, robot, action, &|_| None).ok()?.filter(|it| it.caused.is_none())?;
        visit(rehearsed.stood_on);
        next.extend(rehearsed.arrivals);
    }
    next.dedup();
    (next.len() <= TUNING.distinguished_robots).then_some(next)
}

/// The fewest actions after which some of `group`, or of their copies, have seen otherwise than the rest.
fn way_to_differ(problem: &Problem, group: &[State]) -> Result<Option<Vec<Action>>, Stop> {
    let (mut seen, mut queue, mut moves) = (FxHashSet::default(), VecDeque::from([(group.to_vec(), Vec::new())]), 0);
    while let Some((group, actions)) = queue.pop_front().filter(|_| moves < TUNING.distinguishing_moves) {
        for action in [Action::Look, Action::Sleep].into_iter().chain(motions(problem.level)) {
            moves += group.len();
            problem.meter.work(8 * group.len())?;
            let Some(next) = after(problem, &group, action, drop) else { continue };
            let actions = [&actions[..], &[action]].concat();
            if action == Action::Look && next.iter().any(|robot| robot.sight != next[0].sight) {
                return Ok(Some(actions));
            }
            // A lone robot has nothing to wait for.
            let clock = |robot: &State| if next.len() > 1 { robot.tick } else { 0 };
            if seen.insert(next.iter().map(|robot| (robot.cell, robot.heading, clock(robot))).collect::<Vec<_>>()) {
                problem.meter.hold(2 * size_of_val(&next[..]) + actions.len() + 128)?;
                queue.push_back((next, actions));
            }
        }
    }
    Ok(None)
}

impl DistinguishingSequence {
    /// Tells the robots of `group` apart, which have each `used` so many actions.
    /// With `wants_copies`, a lone robot first has itself copied.
    pub fn find(
        problem: &Problem,
        (mut group, used): (Vec<State>, u32),
        wants_copies: bool,
        separated: &mut Separated,
    ) -> Result<Option<DistinguishingSequence>, Stop> {
        if separated.robots.len() + group.len() > TUNING.distinguished_robots {
            return Ok(None);
        }
        if group.len() == 1 && !wants_copies {
            separated.robots.push((group[0], used));
            return Ok(Some(DistinguishingSequence { actions: Vec::new(), sides: None }));
        }
        let Some(actions) = problem.meter.scoped(|| way_to_differ(problem, &group))? else { return Ok(None) };
        for &action in &actions {
            group = after(problem, &group, action, |cell| _ = separated.visited.insert(cell)).unwrap_or_default();
        }
        let used = used + actions.len() as u32;
        let (open, closed) = group.into_iter().partition(|robot| robot.sight == Sight::Open);
        let Some(open) = DistinguishingSequence::find(problem, (open, used), false, separated)? else {
            return Ok(None);
        };
        let Some(closed) = DistinguishingSequence::find(problem, (closed, used), false, separated)? else {
            return Ok(None);
        };
        Ok(Some(DistinguishingSequence { actions, sides: Some(Box::new([open, closed])) }))
    }

    /// The whole plan, given what each robot does at the end of its branch.
    pub fn followed_by(&self, ends: &mut impl Iterator<Item = Vec<Piece>>) -> Vec<Piece> {
        let mut pieces: Vec<_> = self.actions.iter().copied().map(Piece::Act).collect();
        match self.sides.as_deref() {
            Some([open, closed]) => {
                pieces.push(Piece::Fork { open: open.followed_by(ends), closed: closed.followed_by(ends) })
            }
            None => pieces.extend(ends.next().into_iter().flatten()),
        }
        pieces
    }
}

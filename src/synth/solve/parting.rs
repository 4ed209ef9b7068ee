//! Finds looks that tell robots apart, after which each can be given errands of its own.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::plan::Piece;
use super::rehearsal::{motions, rehearse};
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::{Cell, Sight};
use crate::maze::lang::Action;
use crate::maze::level::Level;
use crate::maze::rules::action::State;

/// The moves of single robots after which a group is taken to be inseparable.
const PATIENCE: usize = 200_000;
const MOST_ROBOTS: usize = 24;

/// The start of a program, whose branches each end with one robot.
#[derive(Clone)]
pub(super) struct Parting {
    actions: Vec<Action>,
    /// The branches for those who then see open and closed.
    sides: Option<Box<[Parting; 2]>>,
}

/// The robots at the ends of the branches, in order and with their actions so far, and the cells that some robot stands on before.
#[derive(Default)]
pub(super) struct Parted {
    pub robots: Vec<(State, u32)>,
    pub visited: FxHashSet<Cell>,
}

/// The group after `action`, if all survive it and none reads or causes anything that can vary.
fn after(level: &Level, group: &[State], action: Action, mut visit: impl FnMut(Cell)) -> Option<Vec<State>> {
    let mut next = Vec::new();
    for &robot in group {
        let rehearsed = rehearse(level, robot, action, &|_| None).ok()?.filter(|it| it.caused.is_none())?;
        visit(rehearsed.stood_on);
        next.extend(rehearsed.arrivals);
    }
    next.dedup();
    (next.len() <= MOST_ROBOTS).then_some(next)
}

/// The fewest actions after which some of `group`, or of their copies, have seen otherwise than the rest.
fn way_to_differ(level: &Level, group: &[State], meter: &Meter) -> Result<Option<Vec<Action>>, Stop> {
    let (mut seen, mut queue, mut moves) = (FxHashSet::default(), VecDeque::from([(group.to_vec(), Vec::new())]), 0);
    while let Some((group, actions)) = queue.pop_front().filter(|_| moves < PATIENCE) {
        for action in [Action::Look, Action::Sleep].into_iter().chain(motions(level)) {
            moves += group.len();
            meter.work(8 * group.len())?;
            let Some(next) = after(level, &group, action, drop) else { continue };
            let actions = [&actions[..], &[action]].concat();
            if action == Action::Look && next.iter().any(|robot| robot.sight != next[0].sight) {
                return Ok(Some(actions));
            }
            // A lone robot has nothing to wait for.
            let clock = |robot: &State| if next.len() > 1 { robot.tick } else { 0 };
            if seen.insert(next.iter().map(|robot| (robot.cell, robot.heading, clock(robot))).collect::<Vec<_>>()) {
                meter.hold(2 * size_of_val(&next[..]) + actions.len() + 128)?;
                queue.push_back((next, actions));
            }
        }
    }
    Ok(None)
}

impl Parting {
    /// Tells the robots of `group` apart, which have each `used` so many actions. With `wants_copies`, a lone robot first has itself copied.
    pub fn find(
        level: &Level,
        (mut group, used): (Vec<State>, u32),
        wants_copies: bool,
        parted: &mut Parted,
        meter: &Meter,
    ) -> Result<Option<Parting>, Stop> {
        if parted.robots.len() + group.len() > MOST_ROBOTS {
            return Ok(None);
        }
        if group.len() == 1 && !wants_copies {
            parted.robots.push((group[0], used));
            return Ok(Some(Parting { actions: Vec::new(), sides: None }));
        }
        let Some(actions) = meter.scoped(|| way_to_differ(level, &group, meter))? else { return Ok(None) };
        for &action in &actions {
            group = after(level, &group, action, |cell| _ = parted.visited.insert(cell)).unwrap_or_default();
        }
        let used = used + actions.len() as u32;
        let (open, closed) = group.into_iter().partition(|robot| robot.sight == Sight::Open);
        let Some(open) = Parting::find(level, (open, used), false, parted, meter)? else { return Ok(None) };
        let Some(closed) = Parting::find(level, (closed, used), false, parted, meter)? else { return Ok(None) };
        Ok(Some(Parting { actions, sides: Some(Box::new([open, closed])) }))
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

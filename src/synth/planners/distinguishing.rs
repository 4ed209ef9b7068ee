//! Adaptive distinguishing sequences, as in the testing of state machines: actions and looks after which each robot is
//! on a branch of its own. Each split is the shortest, by breadth-first search over the states of the whole group.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::rehearsal::{motions, rehearse};
use super::tuning::TUNING;
use crate::base::limits::Stop;
use crate::maze::geometry::{Cell, Sight};
use crate::maze::lang::Action;
use crate::maze::rules::action::{self, State};
use crate::maze::rules::facts::Fact;
use crate::synth::plan::Piece;
use crate::synth::problem::Problem;

/// What the robots may do on their way to a split. Each is tried only if those before it fail.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Latitude {
    /// They read and cause nothing that can vary, and take no portal, since it may lead where there is no way back.
    OnFoot,
    Riding,
    /// They may cause events, and take each signal to be off. Only the plan's validation tells if that was harmless.
    Careless,
}

/// The start of a program, whose branches each end with one robot.
#[derive(Default)]
struct Sequence {
    actions: Vec<Action>,
    /// The branches for those who then see open and closed.
    sides: Option<Box<[Sequence; 2]>>,
}

/// How a group of robots is told apart.
#[derive(Default)]
pub(super) struct Separation {
    sequence: Sequence,
    /// The robots at the ends of the branches, in order and with their actions so far.
    pub robots: Vec<(State, u32)>,
    /// The cells that are stood on before.
    pub visited: FxHashSet<Cell>,
    /// Whether it works only if it begins at the tick for which it was found.
    pub is_timed: bool,
}

/// The group after `action`, if all survive it within `latitude`.
fn after(
    problem: &Problem,
    group: &[State],
    (action, latitude): (Action, Latitude),
    mut visit: impl FnMut(Cell),
) -> Option<Vec<State>> {
    let is_careless = latitude == Latitude::Careless;
    let answer = |fact| (is_careless && matches!(fact, Fact::Signal { .. })).then_some(false);
    let mut next = Vec::new();
    for &robot in group {
        let rehearsed = rehearse(problem, robot, action, &answer).ok()??;
        let rides = action::ride(problem.level.tile(rehearsed.stood_on)).is_some();
        if (rehearsed.caused.is_some() && !is_careless) || (rides && latitude == Latitude::OnFoot) {
            return None;
        }
        visit(rehearsed.stood_on);
        next.extend(rehearsed.arrivals);
    }
    next.dedup();
    (next.len() <= TUNING.distinguished_robots).then_some(next)
}

/// The fewest actions after which some of `group`, or of their copies, have seen otherwise than the rest.
fn way_to_differ(
    problem: &Problem,
    group: &[State],
    latitude: Latitude,
    effort: &mut u64,
) -> Result<Option<Vec<Action>>, Stop> {
    let level = problem.level;
    let minds_ticks = level.index().doors.iter().any(|&door| level.tile(door).changes_at().is_some());
    let key = |group: &[State]| -> Vec<_> {
        group.iter().map(|robot| (robot.cell, robot.heading, if minds_ticks { robot.tick } else { 0 })).collect()
    };
    let mut seen = IndexMap::<_, (Vec<State>, Option<(usize, Action)>), FxBuildHasher>::default();
    seen.insert(key(group), (group.to_vec(), None));
    let (mut at, until) = (0, *effort + TUNING.distinguishing_moves);
    while at < seen.len() && *effort < until {
        let group = std::mem::take(&mut seen[at].0);
        for action in [Action::Look, Action::Sleep].into_iter().chain(motions(level)) {
            *effort += group.len() as u64;
            problem.meter.work(8 * group.len())?;
            let Some(next) = after(problem, &group, (action, latitude), drop) else { continue };
            if action == Action::Look && next.iter().any(|robot| robot.sight != next[0].sight) {
                let way_back = std::iter::successors(Some((at, action)), |&(from, _)| seen[from].1);
                let mut actions: Vec<_> = way_back.map(|(_, action)| action).collect();
                actions.reverse();
                return Ok(Some(actions));
            }
            if let indexmap::map::Entry::Vacant(place) = seen.entry(key(&next)) {
                problem.meter.hold(2 * size_of_val(&next[..]) + 128)?;
                place.insert((next, Some((at, action))));
            }
        }
        at += 1;
    }
    Ok(None)
}

impl Separation {
    /// Tells the robots of `group` apart, and adds the moves that it has tried to `effort`.
    pub fn find(problem: &Problem, group: Vec<State>, effort: &mut u64) -> Result<Option<Separation>, Stop> {
        let mut separation = Separation::default();
        Ok(separation.split(problem, (group, 0), effort)?.map(|sequence| Separation { sequence, ..separation }))
    }

    /// The sequence for `group`, whose robots have each `used` so many actions.
    fn split(
        &mut self,
        problem: &Problem,
        (mut group, used): (Vec<State>, u32),
        effort: &mut u64,
    ) -> Result<Option<Sequence>, Stop> {
        if self.robots.len() + group.len() > TUNING.distinguished_robots {
            return Ok(None);
        }
        if let [robot] = group[..] {
            self.robots.push((robot, used));
            return Ok(Some(Sequence::default()));
        }
        let mut ways = [Latitude::OnFoot, Latitude::Riding, Latitude::Careless].into_iter().filter_map(|latitude| {
            let way = problem.meter.scoped(|| way_to_differ(problem, &group, latitude, effort));
            way.map(|actions| Some((actions?, latitude))).transpose()
        });
        let Some((actions, latitude)) = ways.next().transpose()? else { return Ok(None) };
        let is_timed = |cell| problem.level.tile(cell).changes_at().is_some();
        for &action in &actions {
            group =
                after(problem, &group, (action, latitude), |cell| _ = self.visited.insert(cell)).unwrap_or_default();
            self.is_timed |=
                group.iter().any(|robot| is_timed(robot.cell) || is_timed(robot.cell.ahead(robot.heading)));
        }
        let used = used + actions.len() as u32;
        let (open, closed) = group.into_iter().partition(|robot| robot.sight == Sight::Open);
        let Some(open) = self.split(problem, (open, used), effort)? else { return Ok(None) };
        let Some(closed) = self.split(problem, (closed, used), effort)? else { return Ok(None) };
        Ok(Some(Sequence { actions, sides: Some(Box::new([open, closed])) }))
    }

    /// The whole plan, given what each robot does at the end of its branch.
    pub fn followed_by(&self, ends: &mut dyn Iterator<Item = Vec<Piece>>) -> Vec<Piece> {
        self.sequence.followed_by(ends)
    }
}

impl Sequence {
    fn followed_by(&self, ends: &mut dyn Iterator<Item = Vec<Piece>>) -> Vec<Piece> {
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

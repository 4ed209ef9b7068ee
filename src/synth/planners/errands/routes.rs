//! Shortest ways between errands, by Dijkstra's algorithm. They keep off tiles that do something where they can.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::initial_state::InitialState;
use super::tuning::TUNING;
use crate::base::limits::{Meter, Stop};
use crate::maze::analysis::trial;
use crate::maze::geometry::{Cell, Heading};
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{self, Ride, State};
use crate::maze::rules::facts::{Fact, Trigger};
use crate::maze::rules::terrain::{self, Condition};
use crate::synth::planners::rehearsal::motions;

/// How a route ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Finish {
    Entering,
    Standing,
    Facing,
}

pub(super) type Aim = (Finish, Cell, Option<Heading>);

#[derive(Clone, Copy)]
struct Hop {
    from: u32,
    action: Action,
    stood_on: Cell,
}

/// For each pose, the next action and the pose after it, unless the route ends there.
#[derive(Clone, Copy)]
enum Signpost {
    Lost,
    Arrived,
    Take(Action, Option<u32>),
}

pub(super) struct Routes<'l> {
    level: &'l Level,
    poses: IndexSet<(Cell, Heading), FxBuildHasher>,
    ways_in: Vec<Vec<Hop>>,
    signposts: FxHashMap<Aim, Rc<[Signpost]>>,
    /// The cells that some robot can step on, in the order found.
    pub floor: IndexSet<Cell, FxBuildHasher>,
}

/// What it costs to step on `tile`, beyond the action. It is nothing exactly for plain floor and targets.
pub(super) fn toll(tile: Tile) -> u32 {
    match (tile, action::trigger(tile, Action::Forward, true), action::ride(tile)) {
        (Tile::Box, ..) | (.., Some(Ride::TimeGate { .. } | Ride::TimePortal { .. })) => TUNING.spoiler_toll,
        (Tile::OpeningDoor { .. } | Tile::ClosingDoor { .. }, ..) | (_, Some((_, Trigger::Press, _)), _) => {
            TUNING.door_toll
        }
        (_, Some(_), _) => TUNING.spoiler_toll,
        _ => tile.changes_at().map_or(0, |_| TUNING.door_toll),
    }
}

impl<'l> Routes<'l> {
    /// `is_open` is false of cells that no robot of a won timeline stands on.
    pub fn new(
        level: &'l Level,
        initial: &InitialState,
        is_open: &dyn Fn(Cell) -> bool,
        meter: &Meter,
    ) -> Result<Routes<'l>, Stop> {
        let footholds = initial
            .robots
            .iter()
            .flat_map(|(robot, _)| [robot.cell, if robot.rewinds > 0 { robot.record.0 } else { robot.cell }]);
        let poses = footholds.flat_map(|cell| Heading::ALL.map(|heading| (cell, heading))).collect();
        let mut routes =
            Routes { level, poses, ways_in: Vec::new(), signposts: FxHashMap::default(), floor: IndexSet::default() };
        let is_safe = |cell| match terrain::deadly(level, cell, 0) {
            Condition::When(Fact::Bit { bit }, deadly) => initial.bits.contains(&(bit, !deadly)),
            _ => is_open(cell),
        };
        let mut from = 0;
        while let (Some(&(cell, heading)), Some((robot, _))) =
            (routes.poses.get_index(from as usize), initial.robots.first())
        {
            meter.work(16)?;
            meter.hold_items::<[Hop; 8]>(1)?;
            for action in motions(level) {
                let Some((stood_on, passage)) = trial::at_best(level, State { cell, heading, ..*robot }, action) else {
                    continue;
                };
                let faces_box = level.bumps() && level.tile(cell.ahead(passage.state.heading)) == Tile::Box;
                let is_allowed = action.walks() || !initial.turns_only_to_boxes || faces_box;
                if is_allowed && is_safe(stood_on) && passage.arrivals().count() == 1 {
                    let to = routes.poses.insert_full((passage.state.cell, passage.state.heading)).0;
                    routes.ways_in.resize(routes.poses.len(), Vec::new());
                    routes.ways_in[to].push(Hop { from, action, stood_on });
                    routes.floor.insert(stood_on);
                }
            }
            from += 1;
        }
        routes.ways_in.resize(routes.poses.len(), Vec::new());
        let tables =
            routes.floor.len().saturating_mul(8 * routes.poses.len()).min(TUNING.signposts + routes.poses.len());
        meter.hold(tables * size_of::<Signpost>())?;
        Ok(routes)
    }

    /// The actions that take `robot` to `aim`, if any do.
    pub fn to(
        &mut self,
        aim: Aim,
        robot: &State,
        meter: &Meter,
    ) -> Result<Option<impl Iterator<Item = Action> + use<>>, Stop> {
        if !self.signposts.contains_key(&aim) {
            if self.signposts.len() * self.poses.len() > TUNING.signposts {
                self.signposts.clear();
            }
            self.signposts.insert(aim, self.signpost(aim, meter)?.into());
        }
        let (signposts, mut pose) =
            (self.signposts[&aim].clone(), self.poses.get_index_of(&(robot.cell, robot.heading)));
        let leads_there = pose.is_some_and(|pose| !matches!(signposts[pose], Signpost::Lost));
        Ok(leads_there.then_some(std::iter::from_fn(move || {
            let Signpost::Take(action, next) = signposts[pose?] else { return None };
            pose = next.map(|next| next as usize);
            Some(action)
        })))
    }

    /// Dijkstra's search, backwards from `aim`.
    fn signpost(&self, (finish, goal, wanted): Aim, meter: &Meter) -> Result<Vec<Signpost>, Stop> {
        meter.work(8 * self.poses.len())?;
        let (mut signposts, mut queue) = (vec![Signpost::Lost; self.poses.len()], BinaryHeap::new());
        let aimed = self.poses.iter().zip(0..).filter(|&(&(_, heading), _)| wanted.is_none_or(|way| way == heading));
        for (&(cell, heading), pose) in aimed {
            let last_hops = self.ways_in[pose as usize].iter().filter(|hop| hop.action.walks() && hop.stood_on == goal);
            match finish {
                Finish::Entering => queue.extend(last_hops.map(|hop| Reverse((1, hop.from, Some((hop.action, None)))))),
                Finish::Standing if cell == goal => queue.push(Reverse((0, pose, None))),
                Finish::Facing if cell.ahead(heading) == goal => queue.push(Reverse((0, pose, None))),
                _ => {}
            }
        }
        while let Some(Reverse((length, pose, next))) = queue.pop() {
            if let sign @ Signpost::Lost = &mut signposts[pose as usize] {
                *sign = next.map_or(Signpost::Arrived, |(action, next)| Signpost::Take(action, next));
                for hop in &self.ways_in[pose as usize] {
                    let toll = if hop.action.walks() { toll(self.level.tile(hop.stood_on)) } else { 0 };
                    queue.push(Reverse((length + 1 + toll, hop.from, Some((hop.action, Some(pose))))));
                }
            }
        }
        Ok(signposts)
    }
}

//! Shortest ways between errands, by Dijkstra's algorithm. They keep off tiles that do something where they can.
//!
//! Routes are optimistic, as in the Canadian traveller problem: a hidden door counts as safe until its bit is known. A
//! robot learns the bit before it steps there, and then asks for its route again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::initial_state::InitialState;
use super::knowledge::{self, Bit, BitSet, Bits, Knowledge};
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

/// What a route is wanted for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub aim: Option<Aim>,
    /// The route ends early, facing a door that shows this bit, where that makes the way to the aim shortest.
    pub lookout: Option<Bit>,
    pub knowledge: Knowledge,
    /// The bits whose doors count as deadly while they are not known.
    pub shunned: BitSet,
}

#[derive(Clone, Copy)]
struct Hop {
    from: u32,
    action: Action,
    stood_on: Cell,
    /// The value that a bit must have for it to be safe.
    needs: Option<(Bit, bool)>,
    /// Whether a portal copies the robot, which ends its errands.
    copies: bool,
}

/// One action of a route.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stride {
    pub action: Action,
    /// The pose after it, unless the route ends by it.
    next: Option<u32>,
    /// The bit that has to be learnt before it is safe.
    pub gamble: Option<Bit>,
    /// Whether it steps on a tile that does something.
    pub is_tolled: bool,
}

/// For a pose from which the aim can be reached, how far that is and how to set off, unless the route ends there.
type Signpost = Option<(u32, Option<Stride>)>;

#[derive(Clone)]
pub(super) struct Route {
    signposts: Rc<[Signpost]>,
    pose: Option<u32>,
}

impl Iterator for Route {
    type Item = Stride;

    fn next(&mut self) -> Option<Stride> {
        let stride = self.signposts[self.pose? as usize]?.1?;
        self.pose = stride.next;
        Some(stride)
    }
}

pub(super) struct Routes<'l> {
    level: &'l Level,
    pub bits: Bits,
    poses: IndexSet<(Cell, Heading), FxBuildHasher>,
    ways_in: Vec<Vec<Hop>>,
    /// The poses from which a look shows a bit.
    lookouts: Vec<(Bit, u32)>,
    signposts: FxHashMap<Request, Rc<[Signpost]>>,
    /// How many of those are kept.
    tables: usize,
    /// The cells that some robot can step on, in the order found.
    pub floor: IndexSet<Cell, FxBuildHasher>,
    /// The poses that its searches have been through.
    pub effort: u64,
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

/// The fact that a look at `cell` shows, and the value for which it looks closed.
pub(super) fn shown_by(level: &Level, cell: Cell) -> Option<(Fact, bool)> {
    if let Condition::When(fact, closes) = terrain::looks_closed(level, cell, 0) { Some((fact, closes)) } else { None }
}

impl<'l> Routes<'l> {
    /// `is_open` is false of cells that no plan can use.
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
        let mut routes = Routes {
            level,
            bits: Bits::new(level, &initial.bits),
            poses: footholds.flat_map(|cell| Heading::ALL.map(|heading| (cell, heading))).collect(),
            ways_in: Vec::new(),
            lookouts: Vec::new(),
            signposts: FxHashMap::default(),
            tables: 0,
            floor: IndexSet::default(),
            effort: 0,
        };
        let mut from = 0;
        while let (Some(&(cell, heading)), Some(&(robot, _))) =
            (routes.poses.get_index(from as usize), initial.robots.first())
        {
            meter.work(16)?;
            meter.hold_items::<[Hop; 8]>(1)?;
            for action in motions(level) {
                routes.add_hop(initial, is_open, (from, State { cell, heading, ..robot }), action);
            }
            let shown = shown_by(level, cell.ahead(heading)).filter(|_| action::ride(level.tile(cell)).is_none());
            routes.lookouts.extend(shown.and_then(|(fact, _)| routes.bits.behind(fact)).map(|bit| (bit, from)));
            from += 1;
        }
        routes.ways_in.resize(routes.poses.len(), Vec::new());
        // The cache takes only a small part of the memory that is left.
        routes.tables =
            (8 * routes.floor.len() * (1 + routes.bits.count())).min(TUNING.signposts / routes.poses.len().max(1));
        let bytes = |tables: usize| (tables + 2) * routes.poses.len() * size_of::<Signpost>();
        while routes.tables > 1 && meter.afford(TUNING.spare_room * bytes(routes.tables)).is_err() {
            routes.tables /= 2;
        }
        meter.hold(bytes(routes.tables))?;
        Ok(routes)
    }

    fn add_hop(
        &mut self,
        initial: &InitialState,
        is_open: &dyn Fn(Cell) -> bool,
        (from, robot): (u32, State),
        action: Action,
    ) -> Option<()> {
        let level = self.level;
        let (stood_on, passage) = trial::at_best(level, robot, action)?;
        let needs = match terrain::deadly(level, stood_on, 0) {
            Condition::When(Fact::Bit { bit }, deadly) if initial.bits.contains(&(bit, !deadly)) => None,
            Condition::When(fact @ Fact::Bit { .. }, deadly) => Some((self.bits.behind(fact)?, !deadly)),
            _ => None,
        };
        let faces_box = level.bumps() && level.tile(robot.cell.ahead(passage.state.heading)) == Tile::Box;
        let is_allowed = action.walks() || !initial.turns_only_to_boxes || faces_box;
        (is_allowed && is_open(stood_on)).then_some(())?;
        let arrivals = passage.arrivals().map(|robot| self.poses.insert_full((robot.cell, robot.heading)).0);
        let arrivals: Vec<_> = arrivals.collect();
        self.ways_in.resize(self.poses.len(), Vec::new());
        self.ways_in[arrivals[0]].push(Hop { from, action, stood_on, needs, copies: arrivals.len() > 1 });
        self.floor.insert(stood_on);
        Some(())
    }

    /// The cells that some robot can look at. A cell is given once for each side from which it is seen.
    pub fn sights(&self) -> impl Iterator<Item = Cell> {
        self.poses.iter().map(|&(cell, heading)| cell.ahead(heading))
    }

    /// The route from a pose, if there is one.
    pub fn find(&mut self, request: Request, pose: (Cell, Heading), meter: &Meter) -> Result<Option<Route>, Stop> {
        let signposts = self.signposts(request, meter)?;
        let pose = self.poses.get_index_of(&pose).filter(|&pose| signposts[pose].is_some());
        Ok(pose.map(|pose| Route { signposts, pose: Some(pose as u32) }))
    }

    fn signposts(&mut self, request: Request, meter: &Meter) -> Result<Rc<[Signpost]>, Stop> {
        if let Some(signposts) = self.signposts.get(&request) {
            return Ok(signposts.clone());
        }
        let ends = self.ends(request, meter)?;
        let signposts: Rc<[Signpost]> = self.search_back(request, ends).into();
        meter.work(8 * self.poses.len())?;
        self.effort += self.poses.len() as u64;
        if self.signposts.len() > self.tables {
            self.signposts.clear();
        }
        self.signposts.insert(request, signposts.clone());
        Ok(signposts)
    }

    /// The poses in which a route can end, or from which it can by one stride, each with what is then left to go.
    fn ends(&mut self, request: Request, meter: &Meter) -> Result<Vec<(u32, u32, Option<Stride>)>, Stop> {
        if let Some(wanted) = request.lookout {
            let onward = Request { lookout: None, shunned: 0, ..request };
            let onward = request.aim.map(|_| self.signposts(onward, meter)).transpose()?;
            let left = |pose: u32| onward.as_ref().map_or(Some(0), |onward| Some(onward[pose as usize]?.0));
            let lookouts = self.lookouts.iter().filter(|&&(bit, _)| bit == wanted);
            return Ok(lookouts.filter_map(|&(_, pose)| Some((left(pose)?, pose, None))).collect());
        }
        let Some((finish, goal, wanted)) = request.aim else { return Ok(Vec::new()) };
        let mut ends = Vec::new();
        let aimed = self.poses.iter().zip(0..).filter(|&(&(_, heading), _)| wanted.is_none_or(|way| way == heading));
        for (&(cell, heading), pose) in aimed {
            let last_hops = self.ways_in[pose as usize].iter().filter(|hop| hop.action.walks() && hop.stood_on == goal);
            let last_stride = |hop: &Hop| Some((1, hop.from, Some(self.stride(hop, None, request)?.1)));
            match finish {
                Finish::Entering => ends.extend(last_hops.filter_map(last_stride)),
                Finish::Standing if cell == goal => ends.push((0, pose, None)),
                Finish::Facing if cell.ahead(heading) == goal => ends.push((0, pose, None)),
                _ => {}
            }
        }
        Ok(ends)
    }

    /// The price of `hop` and its stride, if `request` lets it be taken.
    fn stride(&self, hop: &Hop, next: Option<u32>, request: Request) -> Option<(u32, Stride)> {
        let gamble = match hop.needs.map(|(bit, safe)| (bit, safe, request.knowledge.of(bit))) {
            Some((bit, _, None)) => Some((!knowledge::contains(request.shunned, bit)).then_some(bit)?),
            Some((_, safe, Some(value))) if value != safe => return None,
            _ => None,
        };
        let toll = if hop.action.walks() { toll(self.level.tile(hop.stood_on)) } else { 0 };
        let price = 1 + toll + gamble.map_or(0, |_| TUNING.gamble_toll);
        Some((price, Stride { action: hop.action, next, gamble, is_tolled: toll > 0 }))
    }

    /// Dijkstra's search, backwards from `ends`.
    fn search_back(&self, request: Request, ends: Vec<(u32, u32, Option<Stride>)>) -> Vec<Signpost> {
        let (mut signposts, mut queue) =
            (vec![None; self.poses.len()], BinaryHeap::from_iter(ends.into_iter().map(Reverse)));
        while let Some(Reverse((length, pose, stride))) = queue.pop() {
            if signposts[pose as usize].is_none() {
                signposts[pose as usize] = Some((length, stride));
                for hop in &self.ways_in[pose as usize] {
                    if !hop.copies
                        && signposts[hop.from as usize].is_none()
                        && let Some((price, stride)) = self.stride(hop, Some(pose), request)
                    {
                        queue.push(Reverse((length + price, hop.from, Some(stride))));
                    }
                }
            }
        }
        signposts
    }
}

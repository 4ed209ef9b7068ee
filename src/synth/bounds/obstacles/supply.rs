//! When a signal can first be on, given where robots can be: not before one of its causes can be reached, nor ever if
//! it takes more selves or boxes at one tick than there can be.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flood::{Bound, Flood, Hindrance, NEVER, Premise, around, opened_by};
use super::rooms::{Room, Rooms, exits};
use crate::base::limits::Stop;
use crate::base::sort::CompactSort;
use crate::maze::analysis::trial::DAWN;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Action;
use crate::maze::level::Tile;
use crate::maze::rules::action;
use crate::maze::rules::facts::Trigger;
use crate::synth::bounds::tuning::TUNING;
use crate::synth::problem::Problem;

pub(super) struct Supply<'s> {
    problem: &'s Problem<'s>,
    flood: &'s Flood,
    pub rooms: Rooms,
    /// The tiles in reach that can turn each signal on.
    sources: FxHashMap<u32, Vec<Cell>>,
}

impl<'s> Supply<'s> {
    pub fn new(problem: &'s Problem<'s>, premise: &Premise, flood: &'s Flood) -> Result<Supply<'s>, Stop> {
        let Problem { level, meter, .. } = *problem;
        let mut supply = Supply { problem, flood, rooms: Rooms::new(problem, flood)?, sources: FxHashMap::default() };
        let may_hold_box = level.has_boxes() && !premise.boxes_stay;
        for (cell, tile) in level.cells() {
            meter.work(1)?;
            if let Some((signal, trigger, _)) = action::trigger(tile, Action::Forward, may_hold_box)
                && trigger != Trigger::Clear
                && level.index().signals[&signal].can_be_on()
                && supply.first_use(cell) != NEVER
            {
                supply.sources.entry(signal).or_default().push(cell);
            }
        }
        Ok(supply)
    }

    /// A tick before which no robot stands on `cell`, or moves a box there.
    pub fn first_use(&self, cell: Cell) -> Tick {
        let stood = |cell| self.flood.stood.get(&cell).copied().unwrap_or(NEVER);
        match self.problem.level.tile(cell).takes_boxes() && !self.problem.restriction.is_off_limits(cell) {
            true => around(cell).into_iter().map(stood).fold(NEVER, Tick::min),
            false => stood(cell),
        }
    }

    /// When a robot can first stand in a door that `door` opens.
    pub fn opening(&self, door: u32) -> Result<Bound, Stop> {
        let on = self.first_on(door, door, TUNING.gate_depth)?;
        if on == Bound::at(NEVER) {
            return Ok(on);
        }
        let at_once = self.needed_at_once(&[door])?;
        for &timed in at_once.iter().filter(|_| self.rooms.whole().most_selves == Some(1)) {
            if self.runs_out_on_the_way(timed, door)? {
                return Ok(Bound::never(Hindrance::Timer { signal: timed }));
            }
        }
        let enough = self.enough_for(&at_once, door, true)?;
        Ok(if enough.tick == NEVER { enough } else { on.and(enough) })
    }

    /// Whether `signal` is ever on.
    pub fn may_come_on(&self, signal: u32) -> Result<bool, Stop> {
        Ok(self.first_on(signal, signal, TUNING.gate_depth)?.tick != NEVER)
    }

    /// When `signal` can first be on. The reason speaks of `door`.
    fn first_on(&self, signal: u32, door: u32, depth: u32) -> Result<Bound, Stop> {
        let (level, tiles) = (self.problem.level, self.sources.get(&signal).map_or(&[][..], Vec::as_slice));
        self.problem.meter.work(1 + tiles.len())?;
        let mut first = Bound::at(tiles.iter().map(|&cell| self.first_use(cell)).fold(NEVER, Tick::min));
        first = first.and(self.enough_for(&[signal], door, false)?);
        for gate in level.index().signals[&signal].gates.iter().map(|&gate| &level.gates()[gate]) {
            let mut holds = Bound::at(DAWN);
            if let Some(depth) = depth.checked_sub(1) {
                for &input in &gate.all {
                    holds = holds.and(self.first_on(input, door, depth)?);
                }
                holds = holds.and(self.enough_for(&self.needed_at_once(&gate.all)?, door, false)?);
            }
            if holds.tick < first.tick || first == Bound::at(NEVER) {
                first = holds;
            }
        }
        Ok(first)
    }

    /// Signals that are on at every tick at which all of `signals` are, each once.
    fn needed_at_once(&self, signals: &[u32]) -> Result<Vec<u32>, Stop> {
        let (mut seen, mut open, mut needed) = (FxHashSet::default(), signals.to_vec(), Vec::new());
        while let Some(signal) = open.pop() {
            self.problem.meter.work(1)?;
            match self.problem.level.sole_gate(signal).filter(|gate| !gate.latch) {
                _ if !seen.insert(signal) => {}
                Some(gate) => open.extend(&gate.all),
                None => needed.push(signal),
            }
        }
        Ok(needed)
    }

    /// When there are first enough selves and boxes to keep all `signals` on, and if it `passes`, one self in the door.
    /// They are counted over the whole map, and in each room by itself.
    fn enough_for(&self, signals: &[u32], door: u32, passes: bool) -> Result<Bound, Stop> {
        let mut bound = self.enough_in(None, signals, door, passes)?;
        let first_sources = signals.iter().filter_map(|signal| self.sources.get(signal)?.first());
        for room in first_sources.filter_map(|&cell| self.rooms.of(cell)).filter(|_| self.rooms.all.len() > 1) {
            let doors = &self.problem.level.index().doors;
            self.problem.meter.work(doors.len())?;
            let mut beside_doors = doors
                .iter()
                .filter(|&&cell| opened_by(self.problem.level, cell) == Some(door))
                .flat_map(|&cell| around(cell));
            let is_inside = beside_doors.all(|cell| self.rooms.of(cell).is_none_or(|other| other == room));
            bound = bound.and(self.enough_in(Some(room), signals, door, passes && is_inside)?);
        }
        Ok(bound)
    }

    fn enough_in(&self, room: Option<usize>, signals: &[u32], door: u32, passes: bool) -> Result<Bound, Stop> {
        let Problem { level, meter, .. } = *self.problem;
        meter.work(self.rooms.all.len() + signals.len())?;
        let Room { starts, most_selves: Some(most) } =
            room.map_or_else(|| self.rooms.whole(), |room| self.rooms.all[room])
        else {
            return Ok(Bound::at(DAWN));
        };
        let is_inside = |cell| room.is_none() || self.rooms.of(cell) == room;
        let held_by = |is_it: fn(Tile) -> bool| {
            let has_only_those = |signal: &&u32| {
                let are_those =
                    |cells: &Vec<Cell>| cells.iter().all(|&cell| is_it(level.tile(cell)) && is_inside(cell));
                level.index().signals[signal].gates.is_empty() && self.sources.get(signal).is_some_and(are_those)
            };
            signals.iter().filter(has_only_those).count()
        };
        let needed = held_by(|tile| matches!(tile, Tile::Button { .. })) + usize::from(passes);
        if needed > most {
            return Ok(Bound::never(Hindrance::Selves { door, needed, most, passes }));
        }
        // The boxes in play at a tick are those that have left their places by then, and one for each rewind. A level
        // with boxes has no copies.
        let needed = held_by(|tile| matches!(tile, Tile::Plate { .. }));
        let Some(last) = needed.checked_sub(most - starts + 1) else { return Ok(Bound::at(DAWN)) };
        meter.work(4 * level.index().boxes.len())?;
        let mut freed: Vec<_> =
            level.index().boxes.iter().filter(|&&cell| is_inside(cell)).map(|&cell| self.first_use(cell)).collect();
        freed.order();
        let from = freed.get(last).copied().unwrap_or(NEVER);
        Ok(Bound { tick: from, why: Some(Hindrance::Boxes { door, needed, from }) })
    }

    /// Whether only timed buttons turn `timed` on, and none for long enough to walk from it into a door of `door`.
    fn runs_out_on_the_way(&self, timed: u32, door: u32) -> Result<bool, Stop> {
        let (level, mut queue) = (self.problem.level, BinaryHeap::new());
        for &cell in self.sources.get(&timed).into_iter().flatten() {
            let Tile::TimedButton { ticks, .. } = level.tile(cell) else { return Ok(false) };
            queue.push((ticks, cell));
        }
        let mut seen = FxHashSet::default();
        while let Some((ticks_left, cell)) = queue.pop() {
            self.problem.meter.work(4)?;
            if ticks_left == 0 || !seen.insert(cell) {
                continue;
            }
            if opened_by(level, cell) == Some(door) {
                return Ok(false);
            }
            queue.extend(exits(self.problem, self.flood, cell).into_iter().map(|exit| (ticks_left, exit)));
            let steps = around(cell)
                .into_iter()
                .filter(|&next| self.flood.stood.contains_key(&next) || opened_by(level, next) == Some(door));
            queue.extend(steps.map(|next| (ticks_left - 1, next)));
        }
        Ok(level.index().signals[&timed].gates.is_empty())
    }
}

//! What shows in the steps themselves: each action on each tile, and each reading of a cell, with its boundary values.

use std::mem::{Discriminant, discriminant};

use super::catalogue::Feature;
use super::notes::{Notes, Worth};
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{Hazard, Vehicle, ride};
use crate::maze::rules::facts::Fact;
use crate::maze::rules::terrain::{self, Condition};
use crate::maze::timeline::{Ending, Timeline};
use crate::testing::trace::{Act, Manner, Trace};

/// [`terrain::deadly`] or [`terrain::looks_closed`].
pub(super) type Sign = fn(&Level, Cell, Tick) -> Condition;

/// Whether `cell` has `sign` at `tick`. A bit that no robot meets counts as 0.
pub(super) fn shows(timeline: &Timeline, sign: Sign, (cell, tick): (Cell, Tick)) -> bool {
    match sign(timeline.level(), cell, tick) {
        Condition::Fixed(holds) => holds,
        Condition::When(fact, value) => timeline.fact(fact).unwrap_or(false) == value,
    }
}

pub(super) fn note(timeline: &Timeline, trace: &Trace, notes: &mut Notes) {
    let mut observer = Observer { timeline, level: timeline.level(), trace, notes };
    for (number, act) in trace.acts.iter().enumerate() {
        observer.standing(number, act);
        observer.jump(number, act);
        observer.facing(number, act);
        observer.handling(number, act);
        observer.ending(number, act);
        trace.acts[..number].iter().rev().take(NEIGHBOURS).for_each(|other| observer.pair(other, act));
    }
    observer.bits();
}

/// How many of the acts before it each act is compared with. It is all of them in a case of the default size.
const NEIGHBOURS: usize = 128;

struct Observer<'o> {
    timeline: &'o Timeline,
    level: &'o Level,
    trace: &'o Trace,
    notes: &'o mut Notes,
}

impl Observer<'_> {
    /// The kind of tile on `cell`, or none beyond the edge.
    fn kind(&self, cell: Cell) -> Option<Discriminant<Tile>> {
        self.level.contains(cell).then(|| discriminant(&self.level.tile(cell)))
    }

    fn standing(&mut self, number: usize, act: &Act) {
        let (kind, manner) = (self.kind(act.cell), act.manner());
        let action = if act.action.bearing().is_some() { Action::North } else { act.action };
        self.notes.key(Worth::Pairing, (action, kind));
        self.notes.key(Worth::Detail, (manner, kind, act.held));
        self.notes.key(Worth::Detail, (act.action, act.heading));
        self.reading(number, manner, terrain::deadly, (act.cell, act.tick));
        let turns = act.previous.is_some_and(|previous| self.trace.acts[previous].heading != act.heading);
        if act.action.bearing().is_some() && turns {
            // The new heading shows in the next action that depends on it.
            let next = self.trace.acts.get(number + 1).filter(|next| next.previous == Some(number));
            let shows = next.is_some_and(|next| next.action == Action::Forward && next.manner() == Manner::Enters);
            self.notes.clause(Feature::Compass, (act.bumped, shows));
            self.notes.pairing(Feature::Compass, (act.bumped, next.map(Act::manner)));
        }
        if act.is_idle {
            self.notes.clause(Feature::Idling, act.vehicle);
        }
        if act.tick < 0 {
            self.notes.key(Worth::Pairing, ("before the start", manner, act.crashes()));
        }
        if self.level.bumps() && manner == Manner::Enters {
            let looks_closed = shows(self.timeline, terrain::looks_closed, (act.cell, act.tick));
            if looks_closed != act.crashes() {
                self.notes.key(Worth::Clause, ("no bump", kind, looks_closed));
            }
        }
    }

    /// Notes that an act reads `sign` of a cell, and whether a tick's difference would have shown.
    fn reading(&mut self, number: usize, manner: Manner, sign: Sign, (cell, tick): (Cell, Tick)) {
        let (tile, at) = (self.level.tile(cell), |tick| shows(self.timeline, sign, (cell, tick)));
        let manner = if matches!(manner, Manner::Looks | Manner::Bumps) && cell != self.trace.acts[number].cell {
            manner
        } else if manner == Manner::Enters {
            Manner::Enters
        } else {
            Manner::Stays
        };
        let (kind, value) = (discriminant(&tile), at(tick));
        let feature = match tile {
            Tile::OpeningTimedDoor { .. } | Tile::ClosingTimedDoor { .. } => Feature::TimedDoor,
            Tile::OpeningDoor { .. } | Tile::ClosingDoor { .. } => Feature::DoorChange,
            Tile::HiddenDoor { when_0, when_1, .. } => {
                let is_met = matches!(sign(self.level, cell, tick), Condition::When(..));
                let feature = if is_met { Feature::HiddenBit } else { Feature::UnmetBit };
                let deceives = [when_0, when_1].map(|face| face.deadly != (face.looks == Sight::Closed));
                self.notes.clause(feature, (manner, deceives.contains(&true), when_0 == when_1));
                return self.notes.key(Worth::Detail, (manner, when_0, when_1));
            }
            _ if tile.takes_boxes() && self.level.has_boxes() => Feature::MovedBox,
            _ => return,
        };
        for side in [-1, 1].into_iter().filter(|side| at(tick + side) != value) {
            self.notes.clause(feature, (manner, side));
            self.notes.pairing(feature, (manner, side, kind, value));
            if feature == Feature::TimedDoor {
                self.notes.clause(feature, (kind, side));
            }
        }
        // The robot's own time is the tick that it would be at if it had never jumped.
        let own_time = self.trace.before(number).count() as Tick + 1;
        if at(own_time) != value {
            self.notes.key(Worth::Clause, ("by the clock", feature, manner == Manner::Looks, own_time > tick));
        }
        if tick <= 0 {
            self.notes.key(Worth::Clause, ("read before the start", feature, value));
        }
    }

    fn jump(&mut self, number: usize, act: &Act) {
        let Some(vehicle) = act.vehicle.filter(|_| act.ending.is_none()) else { return };
        let feature = match vehicle {
            Vehicle::Portal => Feature::Portal,
            Vehicle::TimePortal => Feature::TimePortal,
            Vehicle::TimeGate => Feature::TimeGate,
            Vehicle::Rewind => Feature::Rewind,
        };
        let (direction, next) = (act.landing.1.cmp(&act.tick), &self.trace.acts[number + 1]);
        self.notes.clause(feature, (direction, act.landing.1 < 0));
        self.notes.clause(feature, ("by", act.manner()));
        self.notes.pairing(feature, ("then", next.manner()));
        for earlier in self.trace.past(number).filter_map(|act| act.vehicle) {
            self.notes.pairing(feature, ("after", earlier));
        }
        if shows(self.timeline, terrain::deadly, act.landing) {
            self.notes.clause(feature, "onto a deadly cell");
        }
        if act.holding {
            let feature = if vehicle == Vehicle::Portal { feature } else { Feature::BoxThroughTime };
            self.notes.clause(feature, ("with a box", vehicle, direction));
        }
        if let (Vehicle::Portal, Tile::Portal { letter }) = (vehicle, self.level.tile(act.cell)) {
            let is_stranger = |tile| matches!(tile, Tile::Destination { letter: other } if other != letter);
            self.notes.clause(feature, ("beside another", self.level.cells().any(|(_, tile)| is_stranger(tile))));
            if act.makes_copy {
                self.notes.clause(Feature::Copy, self.level.index().destinations(letter).len().min(3));
                self.notes.clause(Feature::Copy, ("again", self.trace.past(number).any(|act| act.makes_copy)));
                self.notes.pairing(Feature::Copy, ("then", next.manner(), next.crashes()));
            }
        }
    }

    fn facing(&mut self, number: usize, act: &Act) {
        let Some((cell, tick)) = act.faces() else { return };
        self.reading(number, act.manner(), terrain::looks_closed, (cell, tick));
        if act.bumped {
            self.notes.clause(Feature::Bump, ("into", self.kind(cell)));
            self.notes.pairing(Feature::Bump, ("on", self.kind(act.cell)));
            return self.notes.pairing(Feature::Bump, (act.action == Action::Forward, act.held));
        }
        let closed = shows(self.timeline, terrain::looks_closed, (cell, tick));
        let is_plain = !closed && !self.level.tile(cell).is_door() && self.level.tile(cell) != Tile::Lava;
        let note = if is_plain { Notes::pairing } else { Notes::clause };
        note(self.notes, Feature::Look, (self.kind(cell), closed));
        let before = (act.cell.ahead(act.heading), act.tick);
        if shows(self.timeline, terrain::looks_closed, before) != closed {
            self.notes.clause(Feature::LookAfterJump, (act.vehicle, act.makes_copy));
            self.notes.pairing(Feature::LookAfterJump, (act.vehicle, self.kind(cell)));
        }
    }

    fn handling(&mut self, number: usize, act: &Act) {
        let Some(cell) = act.reach().filter(|_| !act.crashes()) else { return };
        let (kind, grabs) = (self.kind(cell), act.action == Action::Grab);
        if act.held != act.holding {
            let feature = if grabs { Feature::Grab } else { Feature::Drop };
            self.notes.clause(feature, kind);
            self.notes.clause(feature, ("and", act.vehicle.is_some(), act.tick <= 0));
            self.notes.pairing(feature, ("from", self.kind(act.cell)));
            let times = self.trace.past(number).filter(|act| act.held != act.holding).count();
            return self.notes.pairing(feature, ("times", times.min(3)));
        }
        if !self.level.tile(cell).takes_boxes() {
            let is_safe = !shows(self.timeline, terrain::deadly, (cell, act.tick));
            self.notes.pairing(Feature::FailedReach, (grabs, act.held, is_safe));
            if act.held && !grabs {
                self.notes.clause(Feature::FailedReach, ("no place for it", is_safe, self.level.tile(cell).is_door()));
                self.notes.pairing(Feature::FailedReach, ("no place for it", kind));
            }
        } else if self.level.has_boxes() {
            let has_box = |tick| self.timeline.fact(Fact::Box { cell, tick }) == Some(true);
            self.notes.clause(Feature::FailedReach, (grabs, act.held, has_box(act.tick - 1)));
            if has_box(act.tick - 2) != has_box(act.tick - 1) {
                self.notes.clause(Feature::FailedReach, ("by a tick", grabs, act.held));
            }
        }
    }

    fn ending(&mut self, number: usize, act: &Act) {
        let (kind, manner, deadline) = (self.kind(act.cell), act.manner(), self.level.deadline());
        if act.vehicle.is_some() && Some(act.landing.1) == deadline {
            self.notes.clause(Feature::LateLanding, ("just in time", act.saw.is_some()));
        }
        if act.goes_back() && act.ending.is_none() && Some(act.tick) == deadline {
            self.notes.clause(Feature::Deadline, ("saved", act.vehicle));
        }
        let Some(ending) = act.ending else { return };
        if act.holding {
            self.notes.pairing(Feature::LostBox, discriminant(&ending));
        }
        match ending {
            Ending::Crashed { hazard: Hazard::Clash } | Ending::Spent => {}
            Ending::Crashed { .. } if manner == Manner::Enters => self.notes.clause(Feature::Crash, kind),
            Ending::Crashed { hazard } => {
                self.notes.clause(Feature::Crush, kind);
                self.notes.clause(Feature::Crush, (manner, act.action == Action::Rewind));
                self.notes.pairing(Feature::Crush, (manner, hazard, act.energy == 0));
            }
            Ending::Faulted { fault, .. } => self.notes.clause(Feature::Fault, fault),
            Ending::Left => self.notes.clause(Feature::NoDestination, (act.energy > 0, self.timeline.is_won())),
            Ending::Merged { .. } => self.notes.feature(Feature::Merge),
            Ending::Deadline if act.vehicle.is_none() && ride(self.level.tile(act.cell)).is_some() => {
                self.notes.clause(Feature::LateLanding, (kind, act.action == Action::Look, act.energy > 0));
            }
            Ending::Deadline => {
                let own_time = self.trace.before(number).count() as Tick + 1;
                self.notes.clause(Feature::Deadline, (own_time.cmp(&act.landing.1), act.is_idle));
                self.notes.clause(Feature::Deadline, ("won", self.timeline.is_won()));
            }
        }
    }

    /// Two acts, of which `other` is earlier in the list.
    fn pair(&mut self, other: &Act, act: &Act) {
        let is_stranger = other.start != act.start;
        for (a, b) in [(other, act), (act, other)] {
            if a.ending.is_some_and(Ending::loses) && b.tick > a.tick && (is_stranger || b.ending.is_some()) {
                self.notes.clause(Feature::Survivor, (is_stranger, a.crashes()));
            }
            if a.faces() == Some((b.cell, b.tick)) || a.reach().is_some_and(|cell| (cell, a.tick) == (b.cell, b.tick)) {
                self.notes.clause(Feature::Meeting, (a.manner(), a.held != a.holding));
            }
        }
        if (other.cell, other.tick) == (act.cell, act.tick) && !act.makes_copy && !act.crashes() {
            self.notes.clause(Feature::Meeting, is_stranger);
            // Copies that differ in nothing else must not be taken for one.
            let is_alike = (other.heading, other.energy) == (act.heading, act.energy);
            self.notes.key(Worth::Clause, ("alike", is_alike, other.energy == act.energy, is_stranger));
        }
        let Some(cell) = act.reach().filter(|&cell| other.reach() == Some(cell)) else { return };
        let clashes = |act: &Act| act.ending == Some(Ending::Crashed { hazard: Hazard::Clash });
        if other.tick == act.tick && clashes(act) && clashes(other) {
            let mut hands = [other, act].map(|act| (act.action, act.held));
            hands.sort_unstable();
            let has_box = self.timeline.fact(Fact::Box { cell, tick: act.tick - 1 });
            self.notes.clause(Feature::Clash, hands.map(|(action, _)| action));
            self.notes.clause(Feature::Clash, (is_stranger, has_box, other.cell == act.cell));
            self.notes.clause(Feature::Clash, ("of one start", self.level.index().starts.len() == 1));
            self.notes.pairing(Feature::Clash, (hands, has_box, is_stranger));
        } else if other.tick == act.tick && !act.crashes() {
            self.notes.clause(Feature::NearClash, (self.level.has_boxes(), self.level.tile(cell).takes_boxes()));
        } else if other.tick.abs_diff(act.tick) == 1 && is_stranger && self.level.has_boxes() {
            self.notes.clause(Feature::NearClash, "a tick apart");
        }
    }

    fn bits(&mut self) {
        let meetings = self.trace.reads.iter().filter(|read| matches!(read.fact, Fact::Bit { .. })).take(NEIGHBOURS);
        let meetings: Vec<_> = meetings.map(|read| (read.fact, &self.trace.acts[read.act], read.act)).collect();
        let is_door = |cell: &Cell| matches!(self.level.tile(*cell), Tile::HiddenDoor { .. });
        let door = |act: &Act| act.faces().map(|(cell, _)| cell).filter(is_door).unwrap_or(act.cell);
        for (count, &(fact, act, number)) in meetings.iter().enumerate() {
            for &(earlier_fact, earlier, earlier_number) in &meetings[..count] {
                if fact != earlier_fact {
                    self.notes.clause(Feature::HiddenBit, "and another");
                    continue;
                }
                let between = self.trace.before(number).take_while(|&at| at >= earlier_number);
                let goes_back = between.map(|at| &self.trace.acts[at]).any(Act::goes_back);
                let is_one_door = door(act) == door(earlier);
                self.notes.clause(Feature::SharedBit, (is_one_door, act.start == earlier.start, goes_back));
                self.notes.pairing(Feature::SharedBit, (is_one_door, earlier.manner(), act.manner()));
            }
            let Fact::Bit { bit } = fact else { continue };
            if self.trace.reads.iter().any(|read| matches!(read.fact, Fact::Signal { signal, .. } if signal == bit)) {
                self.notes.clause(Feature::HiddenBit, "with a signal's number");
            }
        }
    }
}

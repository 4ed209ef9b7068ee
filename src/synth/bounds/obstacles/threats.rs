//! Whether robots that keep to the cells of a flood could make a paradox. It errs toward yes.
//!
//! Cut each life in three: up to its first read of a fact that events can change, from there until it next goes back
//! in time, and the rest. The first parts depend on the program and the hidden bits alone, so their events are given.
//! The second parts run forwards, so they can be worked out together in tick order, if no event depends on a fact of its
//! own tick that it can change in turn. If the third parts cause nothing that is ever read, they can be worked out
//! last. Then every program has exactly one run, for each choice of bits, and it is a timeline.
//!
//! So a *threat* is a loop within a tick, or a third part that causes something. An event depends on a fact of its own
//! tick only in these ways, since a cell that causes something is never a door:
//!
//! - A robot on a trigger bumps into a door, and so stays on the trigger.
//! - A robot in a door must survive it to reach for a cell. Others' doors depend on that only if it is a plate.
//! - A robot must survive a box on its cell, or a clash. That takes another self in the same room.

use rustc_hash::FxHashSet;

use super::arrivals::Arrivals;
use super::flood::around;
use super::rooms::{Rooms, exits};
use crate::base::limits::Stop;
use crate::maze::geometry::Cell;
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action;
use crate::maze::rules::facts::Fact;
use crate::maze::rules::terrain::{self, Condition};

/// The signal that moves the door on `cell`.
pub(super) fn moved_by(level: &Level, cell: Cell) -> Option<u32> {
    match terrain::deadly(level, cell, 0) {
        Condition::When(Fact::Signal { signal, .. }, _) => Some(signal),
        _ => None,
    }
}

/// The signal that a robot can act on, in any way, by the tile on `cell`.
pub(super) fn acted_on(level: &Level, cell: Cell) -> Option<u32> {
    action::trigger(level.tile(cell), Action::Forward, true).map(|(signal, ..)| signal)
}

pub(super) fn has_threat(arrivals: &Arrivals, rooms: &Rooms) -> Result<bool, Stop> {
    let Arrivals { problem, ref premise, ref flood, .. } = *arrivals;
    let (level, is_live) = (problem.level, |signal: &u32| !premise.dark.contains(signal));
    let is_read = |&door: &Cell| moved_by(level, door).filter(is_live).is_some() && flood.comes_near(door);
    let doors: Vec<_> = level.index().doors.iter().copied().filter(is_read).collect();

    // The signals on which some read depends.
    let (mut heard, mut open) =
        (FxHashSet::default(), doors.iter().filter_map(|&door| moved_by(level, door)).collect::<Vec<_>>());
    while let Some(signal) = open.pop() {
        problem.meter.work(1)?;
        if is_live(&signal) && heard.insert(signal) {
            let gates = level.index().signals[&signal].gates.iter();
            open.extend(gates.flat_map(|&gate| level.gates()[gate].inputs()).map(|(input, _)| input));
        }
    }
    let is_heard = |cell| acted_on(level, cell).is_some_and(|signal| heard.contains(&signal));

    let loops_at = |&door: &Cell| {
        around(door).into_iter().filter(|&cell| is_heard(cell)).any(|cell| {
            (level.bumps() && flood.visits(cell))
                || (matches!(level.tile(cell), Tile::Plate { .. }) && flood.visits(door))
        })
    };
    if doors.iter().any(loops_at) || (level.has_boxes() && rooms.all.iter().any(|room| room.starts > 1)) {
        return Ok(true);
    }

    // In a level with boxes any reach reads whether there is a clash, even where no box can be had.
    let readers = match level.has_boxes() {
        true => level.index().starts.clone(),
        false => doors.iter().flat_map(|&door| around(door)).filter(|&cell| flood.visits(cell)).collect(),
    };
    let second = onward(arrivals, readers)?;
    let ways_back = match level.rewinds() {
        0 => second.into_iter().filter(|&cell| problem.analysis.earliest_landing(cell).is_some()).collect(),
        // A record may be anywhere that the robot has been.
        _ => {
            let with_reader: FxHashSet<_> =
                second.into_iter().filter_map(|cell| rooms.of(cell)).map(|room| room as u32).collect();
            let has_reader = |&cell: &Cell| rooms.of(cell).is_some_and(|room| with_reader.contains(&(room as u32)));
            level.index().starts.iter().copied().filter(has_reader).collect()
        }
    };
    let can_reach = |cell| level.has_boxes() && around(cell)[..4].iter().any(|&next| level.tile(next).takes_boxes());
    Ok(onward(arrivals, ways_back)?.into_iter().any(|cell| is_heard(cell) || can_reach(cell)))
}

/// The cells that a robot on one of `from` can be on, then or later, with no rewind.
fn onward(Arrivals { problem, flood, .. }: &Arrivals, mut from: Vec<Cell>) -> Result<FxHashSet<Cell>, Stop> {
    let (mut visited, mut landed) = (FxHashSet::default(), FxHashSet::default());
    while let Some(cell) = from.pop() {
        problem.meter.work(8)?;
        if landed.insert(cell) {
            visited.insert(cell);
            for next in around(cell).into_iter().filter(|next| flood.stood.contains_key(next)) {
                visited.insert(next);
                from.extend(exits(problem, flood, next));
            }
        }
    }
    Ok(visited)
}

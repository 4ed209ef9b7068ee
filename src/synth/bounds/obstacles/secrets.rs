//! A hidden bit that can't be learnt in time, by following where word of it can spread.
//!
//! With no threat, a program has one timeline for each value of the bit, and both can be worked out side by side. Call a
//! robot *informed* from the first read that has different answers in the two. Until then it lives the same life in
//! both, so if both are won it never steps on a cell that one value makes deadly. It becomes informed only
//!
//! - by looking at a cell whose looks depend on the bit, or by bumping into one that only one value makes solid,
//! - beside a door whose signal an informed robot has acted on, at that tick or before, or
//! - from the boxes or the reaches of an informed self in its room.
//!
//! An informed robot may step anywhere, and so may its copies. If it rewinds, it may be wherever and whenever it was
//! before. A target that neither kind of robot can get to is missed in both timelines, unless one has a crash.

use rustc_hash::{FxHashMap, FxHashSet};

use super::arrivals::Arrivals;
use super::flood::{Flood, around};
use super::rooms::Rooms;
use super::threats::{acted_on, moved_by};
use crate::base::limits::Stop;
use crate::maze::analysis::trial::DAWN;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::level::Level;
use crate::maze::rules::action;
use crate::maze::rules::facts::Fact;
use crate::maze::rules::terrain::{self, Condition};

/// The hidden bit that a robot beside `cell` can learn from it, and live.
pub(super) fn shown_by(level: &Level, cell: Cell) -> Option<u32> {
    match (terrain::looks_closed(level, cell, 0), terrain::deadly(level, cell, 0)) {
        (Condition::When(Fact::Bit { bit }, _), _) => Some(bit),
        (Condition::Fixed(true), Condition::When(Fact::Bit { bit }, _)) if level.bumps() => Some(bit),
        _ => None,
    }
}

/// A target that no robot gets to unless it gambles on `bit`. There must be no threat among `arrivals`.
pub(super) fn cut_off_by(arrivals: &Arrivals, rooms: &Rooms, bit: u32) -> Result<Option<Cell>, Stop> {
    let Arrivals { problem, ref premise, ref openings, .. } = *arrivals;
    let (level, mut blind) = (problem.level, premise.clone());
    blind.unseen.insert(bit);
    let (uninformed, mut informed) = (Flood::of_starts(problem, &blind, openings)?, Flood::default());
    let beside =
        |door: Cell| around(door).into_iter().filter_map(|cell| Some((cell, uninformed.landed.get(&cell)?.tick)));

    // A look takes a tick, unless a tile gives it back. A bump is a step that might have been made.
    let looks_take_time = |cell| !level.bumps() && action::ride(level.tile(cell)).is_none();
    let signs = level.index().doors.iter().filter(|&&door| shown_by(level, door) == Some(bit));
    let after_look = |(cell, tick)| (cell, tick + Tick::from(tick > DAWN && looks_take_time(cell)));
    let mut seeds: Vec<_> = signs.flat_map(|&door| beside(door)).map(after_look).collect();
    while informed.spread(problem, premise, openings, std::mem::take(&mut seeds))? {
        let told = signals_told(arrivals, &informed)?;
        for &door in &level.index().doors {
            if let Some(&from) = moved_by(level, door).and_then(|signal| told.get(&signal)) {
                seeds.extend(beside(door).map(|(cell, tick)| (cell, tick.max(from - 1))));
            }
        }
        let is_shared =
            |&room: &usize| level.rewinds() > 0 || (level.has_boxes() && rooms.all[room].most_selves != Some(1));
        let shared: FxHashSet<_> = informed
            .landed
            .keys()
            .filter_map(|&cell| rooms.of(cell))
            .filter(is_shared)
            .map(|room| room as u32)
            .collect();
        let hears = |&(&cell, _): &(&Cell, _)| rooms.of(cell).is_some_and(|room| shared.contains(&(room as u32)));
        seeds.extend(uninformed.landed.iter().filter(hears).map(|(&cell, bound)| (cell, bound.tick)));
    }
    let is_missed = |cell: &Cell| !uninformed.stood.contains_key(cell) && !informed.stood.contains_key(cell);
    Ok(level.index().targets.iter().copied().find(is_missed))
}

/// For each signal that may differ between the two timelines, a tick before which it doesn't.
fn signals_told(Arrivals { problem, premise, .. }: &Arrivals, informed: &Flood) -> Result<FxHashMap<u32, Tick>, Stop> {
    // A plate that a robot can reach for at some tick, it can stand on at that tick.
    let triggers = informed.stood.iter().filter_map(|(&cell, &tick)| Some((acted_on(problem.level, cell)?, tick)));
    let (mut open, mut told) = (triggers.collect::<Vec<_>>(), FxHashMap::default());
    while let Some((signal, tick)) = open.pop() {
        problem.meter.work(1)?;
        if !premise.dark.contains(&signal) && told.get(&signal).is_none_or(|&known| tick < known) {
            told.insert(signal, tick);
            open.extend(problem.level.index().signals[&signal].feeds.iter().map(|&fed| (fed, tick)));
        }
    }
    Ok(told)
}

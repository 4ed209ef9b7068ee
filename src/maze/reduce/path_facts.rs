//! Path conditions, as bounded disjunctions of cubes: what the ways into a state have already read, so that a path
//! never contradicts itself.
//!
//! Invariant: in every timeline in which a robot is in the state, all of the `recent` facts hold, and so does at
//! least one of the cubes. Forgetting a fact keeps that true; dropping a cube would not.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::task::Task;
use super::tuning::TUNING;
use crate::base::limits::room_of;
use crate::base::sort::CompactSort;
use crate::maze::rules::facts::{Fact, Trigger};

type Bits = u128;

/// Which hidden bits and latches get a place in a cube: those with the most doors.
#[derive(Default)]
struct Slots {
    bits: FxHashMap<u32, Bits>,
    latches: FxHashMap<u32, Bits>,
    all_latches: Bits,
    /// Only one robot exists and it never goes back, so its own path is the whole past.
    alone: bool,
}

impl Slots {
    fn new(task: &Task, with_latches: bool) -> Slots {
        let index = task.level.index();
        let bits = index.bits.iter().map(|(&bit, &doors)| (Reverse(doors), false, bit));
        let latches = index
            .signals
            .iter()
            .filter(|&(&signal, wiring)| with_latches && wiring.doors > 0 && task.analysis.robot_can_track(signal));
        let mut subjects: Vec<_> =
            bits.chain(latches.map(|(&signal, wiring)| (Reverse(wiring.doors), true, signal))).collect();
        subjects.order();
        let mut slots = Slots { alone: task.analysis.has_lone_robot(), ..Slots::default() };
        for ((_, is_latch, number), slot) in subjects.into_iter().zip((0..Bits::BITS).map(|place| 1 << place)) {
            if is_latch { &mut slots.latches } else { &mut slots.bits }.insert(number, slot);
            slots.all_latches |= if is_latch { slot } else { 0 };
        }
        slots
    }

    /// The slot that answers for `fact`. A latch's slot is about the robot's present, and holds for its future.
    fn of(&self, fact: Fact) -> Option<Bits> {
        match fact {
            Fact::Bit { bit } => self.bits.get(&bit).copied(),
            Fact::Signal { signal, .. } => self.latches.get(&signal).copied(),
            _ => None,
        }
    }

    fn at_start(&self) -> PathFacts {
        let mut memory = PathFacts::default();
        memory.cubes[0].known = if self.alone { self.all_latches } else { 0 };
        memory
    }
}

/// Values for some slots. `value` has no bit outside `known`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Cube {
    known: Bits,
    value: Bits,
}

impl Cube {
    fn allows(self, slot: Bits, value: bool) -> bool {
        self.known & slot == 0 || (self.value & slot != 0) == value
    }

    fn set(&mut self, slot: Bits, value: bool) {
        self.known |= slot;
        self.value = if value { self.value | slot } else { self.value & !slot };
    }

    /// What both agree on.
    fn common(self, other: Cube) -> Cube {
        let known = self.known & other.known & !(self.value ^ other.value);
        Cube { known, value: self.value & known }
    }

    /// How much is forgotten by putting their common part in place of both: nothing if one implies the other, or
    /// if they differ in a single value.
    fn cost_of_merging(self, other: Cube) -> u32 {
        let common = self.common(other);
        let differ_once = self.known == other.known && (self.value ^ other.value).is_power_of_two();
        if differ_once || common == self || common == other {
            0
        } else {
            ((self.known | other.known) ^ common.known).count_ones()
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct PathFacts {
    cubes: [Cube; TUNING.cubes],
    /// The number of cubes in use, less one.
    last_cube: usize,
    /// The latest facts read that have no slot, newest first.
    recent: [Option<(Fact, bool)>; TUNING.recent_reads],
}

impl PathFacts {
    fn cubes(&mut self) -> &mut [Cube] {
        &mut self.cubes[..=self.last_cube]
    }

    fn recall(&self, fact: Fact, slots: &Slots) -> Option<bool> {
        let by_slot = slots.of(fact).and_then(|slot| {
            let ruled_out = |value| !self.cubes[..=self.last_cube].iter().any(|cube| cube.allows(slot, value));
            [false, true].into_iter().find(|&value| ruled_out(!value))
        });
        by_slot.or_else(|| self.recent.iter().flatten().find(|(known, _)| *known == fact).map(|&(_, value)| value))
    }

    /// Notes a read that [`recall`](PathFacts::recall) could not answer.
    fn learn(&mut self, fact: Fact, value: bool, slots: &Slots) {
        // Another robot, or another self, may set a latch that is clear now.
        let lasts = |slot: &Bits| value || slots.alone || slot & slots.all_latches == 0;
        let Some(slot) = slots.of(fact).filter(lasts) else {
            self.recent.rotate_right(1);
            self.recent[0] = Some((fact, value));
            return;
        };
        let mut kept = 0;
        for at in 0..=self.last_cube {
            if self.cubes[at].allows(slot, value) {
                self.cubes[kept] = self.cubes[at];
                self.cubes[kept].set(slot, value);
                kept += 1;
            }
        }
        self.last_cube = kept.saturating_sub(1);
    }

    /// Notes what the robot itself has just done to the latch in `slot`.
    fn note(&mut self, slot: Bits, trigger: Trigger) {
        for cube in self.cubes() {
            let before = (cube.known & slot != 0).then_some(cube.value & slot != 0);
            let after = |latch| trigger.latch_after(latch);
            if let Some(after) = before.map(after).or((after(false) == after(true)).then(|| after(true))) {
                cube.set(slot, after);
            }
        }
    }

    /// For a robot that has gone back in time.
    fn forget_latches(&mut self, slots: &Slots) {
        for cube in self.cubes() {
            *cube = Cube { known: cube.known & !slots.all_latches, value: cube.value & !slots.all_latches };
        }
    }

    /// Adds the ways of `other`.
    fn absorb(&mut self, other: &PathFacts) {
        for known in &mut self.recent {
            *known = known.filter(|_| other.recent.contains(known));
        }
        for &cube in &other.cubes[..=other.last_cube] {
            let costs = self.cubes().iter().map(|own| own.cost_of_merging(cube));
            match costs.zip(0..).min() {
                Some((cost, nearest)) if cost == 0 || self.last_cube + 1 == TUNING.cubes => {
                    self.cubes[nearest] = self.cubes[nearest].common(cube);
                }
                _ => {
                    self.last_cube += 1;
                    self.cubes[self.last_cube] = cube;
                }
            }
        }
    }
}

/// A place in a [`PathTable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PathId(u32);

impl PathId {
    /// What a robot knows at its start.
    pub const START: PathId = PathId(0);
    /// Nothing.
    pub const BLANK: PathId = PathId(1);
}

/// The facts of every way of one pass. An entry never changes, since ways share it.
pub(super) struct PathTable {
    /// `None` if nothing is to be remembered.
    slots: Option<Slots>,
    entries: Vec<PathFacts>,
    /// The length at which the entries that no way uses are next dropped.
    sweep_at: usize,
}

impl PathTable {
    /// Latches are tracked only `with_latches`, since that relies on facts having causes.
    pub fn new(task: &Task, with_latches: bool) -> PathTable {
        let slots = task.strategy.path_facts.then(|| Slots::new(task, with_latches));
        let start = slots.as_ref().map(Slots::at_start).unwrap_or_default();
        PathTable { slots, entries: vec![start, PathFacts::default()], sweep_at: TUNING.paths_per_sweep }
    }

    pub fn recall(&self, path: PathId, fact: Fact) -> Option<bool> {
        self.entries[path.0 as usize].recall(fact, self.slots.as_ref()?)
    }

    pub fn after_reading(&mut self, path: PathId, fact: Fact, value: bool) -> PathId {
        self.changed(path, |facts, slots| facts.learn(fact, value, slots))
    }

    pub fn after_trigger(&mut self, path: PathId, signal: u32, trigger: Trigger) -> PathId {
        match self.slots.as_ref().and_then(|slots| slots.latches.get(&signal)) {
            Some(&slot) => self.changed(path, |facts, _| facts.note(slot, trigger)),
            None => path,
        }
    }

    pub fn after_going_back(&mut self, path: PathId) -> PathId {
        self.changed(path, PathFacts::forget_latches)
    }

    pub fn either(&mut self, first: PathId, others: impl Iterator<Item = PathId>) -> PathId {
        let mut merged = self.entries[first.0 as usize];
        others.for_each(|other| merged.absorb(&self.entries[other.0 as usize]));
        self.entries.push(merged);
        PathId(self.entries.len() as u32 - 1)
    }

    fn changed(&mut self, path: PathId, change: impl FnOnce(&mut PathFacts, &Slots)) -> PathId {
        let Some(slots) = &self.slots else { return path };
        let at = self.entries.len();
        self.entries.extend_from_within(path.0 as usize..=path.0 as usize);
        change(&mut self.entries[at], slots);
        PathId(at as u32)
    }

    pub fn needs_sweep(&self) -> bool {
        self.entries.len() > self.sweep_at
    }

    /// Drops every entry but those that are `in_use`, which are renumbered.
    pub fn sweep<'i>(&mut self, in_use: impl Iterator<Item = &'i mut PathId>) {
        let in_use: Vec<_> = in_use.collect();
        let mut is_used = vec![false; self.entries.len()];
        [PathId::START, PathId::BLANK]
            .iter()
            .chain(in_use.iter().map(|path| &**path))
            .for_each(|path| is_used[path.0 as usize] = true);
        let (mut moved_to, mut kept) = (vec![PathId::BLANK; is_used.len()], 0);
        for at in (0..is_used.len()).filter(|&at| is_used[at]) {
            (self.entries[kept], moved_to[at]) = (self.entries[at], PathId(kept as u32));
            kept += 1;
        }
        self.entries.truncate(kept);
        self.sweep_at = TUNING.paths_per_sweep + kept + in_use.len();
        in_use.into_iter().for_each(|path| *path = moved_to[path.0 as usize]);
    }

    pub fn bytes(&self) -> usize {
        room_of(&self.entries)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slots() -> Slots {
        Slots { bits: (0..3).map(|bit| (bit, 1 << bit)).collect(), ..Slots::default() }
    }

    fn having_read(bits: [bool; 3]) -> PathFacts {
        let mut facts = PathFacts::default();
        (0..3).for_each(|bit| facts.learn(Fact::Bit { bit }, bits[bit as usize], &slots()));
        facts
    }

    /// The invariant: however many ways are merged, each of them is still allowed.
    #[test]
    fn merging_forgets_but_never_rules_a_way_out() {
        let ways: Vec<_> = (0..8).map(|number| [1, 2, 4].map(|bit| number & bit != 0)).collect();
        for chosen in 1..=u8::MAX {
            let merged_ways: Vec<_> = (0..8).filter(|at| chosen >> at & 1 == 1).map(|at| ways[at]).collect();
            let mut merged = having_read(merged_ways[0]);
            merged_ways[1..].iter().for_each(|&way| merged.absorb(&having_read(way)));
            for way in merged_ways {
                let allows = |cube: &Cube| (0..3).all(|bit| cube.allows(1 << bit, way[bit]));
                assert!(merged.cubes().iter().any(allows), "{way:?} is lost from {merged:?}");
            }
        }
    }

    #[test]
    fn two_merged_ways_are_told_apart_by_one_read() {
        let mut merged = having_read([true, true, false]);
        merged.absorb(&having_read([false, false, false]));
        assert_eq!(merged.recall(Fact::Bit { bit: 1 }, &slots()), None);
        merged.learn(Fact::Bit { bit: 0 }, true, &slots());
        assert_eq!(merged.recall(Fact::Bit { bit: 1 }, &slots()), Some(true));
    }
}

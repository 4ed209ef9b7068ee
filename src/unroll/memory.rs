//! What the ways into a state have already read, so that a path never contradicts itself.
//!
//! Invariant: in every timeline in which a robot is in the state, all of the `recent` facts hold, and so does at
//! least one of the cubes. Forgetting a fact keeps that true; dropping a cube would not.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::level::Level;
use crate::rules::facts::{Fact, Trigger};

type Bits = u128;
const MOST_CUBES: usize = 4;
const RECENT: usize = 2;

/// Which hidden bits and latches get a place in a cube: those with the most doors.
#[derive(Default)]
pub(super) struct Slots {
    bits: FxHashMap<u32, Bits>,
    latches: FxHashMap<u32, Bits>,
    all_latches: Bits,
    /// Only one robot exists and it never goes back, so its own path is the whole past.
    alone: bool,
}

impl Slots {
    /// Latches are tracked only `with_latches`, since that relies on facts having causes.
    pub fn new(level: &Level, with_latches: bool, alone: bool) -> Slots {
        let index = level.index();
        let bits = index.bits.iter().map(|(&bit, &doors)| (Reverse(doors), false, bit));
        let latches = index.signals.iter().filter(|(_, wiring)| {
            let predictable = if alone { wiring.gates.is_empty() } else { !wiring.can_be_unlatched };
            with_latches && wiring.doors > 0 && wiring.can_be_latched && !wiring.can_be_pressed && predictable
        });
        let mut subjects: Vec<_> =
            bits.chain(latches.map(|(&signal, wiring)| (Reverse(wiring.doors), true, signal))).collect();
        subjects.sort_unstable();
        let mut slots = Slots { alone, ..Slots::default() };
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

    pub fn at_start(&self) -> Memory {
        let mut memory = Memory::default();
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
pub(super) struct Memory {
    cubes: [Cube; MOST_CUBES],
    /// The number of cubes in use, less one.
    last_cube: usize,
    /// The latest facts read that have no slot, newest first.
    recent: [Option<(Fact, bool)>; RECENT],
}

impl Memory {
    fn cubes(&mut self) -> &mut [Cube] {
        &mut self.cubes[..=self.last_cube]
    }

    pub fn recall(&self, fact: Fact, slots: &Slots) -> Option<bool> {
        let by_slot = slots.of(fact).and_then(|slot| {
            let ruled_out = |value| !self.cubes[..=self.last_cube].iter().any(|cube| cube.allows(slot, value));
            [false, true].into_iter().find(|&value| ruled_out(!value))
        });
        by_slot.or_else(|| self.recent.iter().flatten().find(|(known, _)| *known == fact).map(|&(_, value)| value))
    }

    /// Notes a read that [`recall`](Memory::recall) could not answer.
    pub fn learn(&mut self, fact: Fact, value: bool, slots: &Slots) {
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

    /// Notes what the robot itself has just done to a signal.
    pub fn note(&mut self, signal: u32, trigger: Trigger, slots: &Slots) {
        let Some(&slot) = slots.latches.get(&signal) else { return };
        for cube in self.cubes() {
            match trigger {
                Trigger::Set | Trigger::Clear => cube.set(slot, trigger == Trigger::Set),
                Trigger::Flip => cube.value ^= slot & cube.known,
                Trigger::Press => {}
            }
        }
    }

    /// For a robot that has gone back in time.
    pub fn forget_latches(&mut self, slots: &Slots) {
        for cube in self.cubes() {
            *cube = Cube { known: cube.known & !slots.all_latches, value: cube.value & !slots.all_latches };
        }
    }

    /// Adds the ways of `other`.
    pub fn absorb(&mut self, other: &Memory) {
        for known in &mut self.recent {
            *known = known.filter(|_| other.recent.contains(known));
        }
        for &cube in &other.cubes[..=other.last_cube] {
            let costs = self.cubes().iter().map(|own| own.cost_of_merging(cube));
            match costs.zip(0..).min() {
                Some((cost, nearest)) if cost == 0 || self.last_cube + 1 == MOST_CUBES => {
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

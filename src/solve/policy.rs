//! Plans for a lone robot among hidden doors, in which branches meet again.
//!
//! The robot is taken to remember only the last few bits that it saw. Runs that differ in older ones are then in one
//! state, so the work grows with the map and not with the number of runs. A forgotten bit may have either value, which
//! loses plans but makes none wrong. Timed doors, time tiles and all but plain toggles are kept away from.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::plan::{Piece, Plan};
use super::rehearsal::{motions, rehearse};
use crate::geometry::{Cell, Heading, Sight};
use crate::lang::Action;
use crate::level::Level;
use crate::level::index::Wiring;
use crate::limits::{Meter, Stop};
use crate::rules::action::{self, State};
use crate::rules::facts::{Effect, Fact, Trigger, WorldEvent};

pub(super) const MOST_REMEMBERED: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Situation {
    cell: Cell,
    heading: Heading,
    /// A flag for each target that has been reached, and then for each latch that has been set for good.
    done: u64,
    /// The latest first.
    bits: [Option<(u32, bool)>; MOST_REMEMBERED],
}

/// An action with the situation after it, if it sees open and if it sees closed. They differ only for a look.
#[derive(Clone, Copy)]
struct Choice {
    action: Action,
    next: [u32; 2],
}

/// What to do in each situation from which the robot is sure to win, with the most actions that it then takes.
pub(super) struct Policy {
    situations: IndexSet<Situation, FxBuildHasher>,
    best: Vec<Option<(u32, Option<Choice>)>>,
}

struct Explorer<'l> {
    level: &'l Level,
    start: State,
    remembered: usize,
    latches: Vec<u32>,
}

impl Explorer<'_> {
    fn flag_of(&self, signal: u32) -> Option<u64> {
        Some(1 << (self.level.index().targets.len() + self.latches.iter().position(|&own| own == signal)?))
    }

    /// The situation after `action` and what is seen, or the fact on which that hangs.
    fn after(&self, from: Situation, action: Action) -> Result<Option<(Situation, Sight)>, Fact> {
        let answer = |fact| match fact {
            Fact::Bit { bit } => from.bits.iter().flatten().find(|known| known.0 == bit).map(|known| known.1),
            Fact::Signal { signal, .. } => self.flag_of(signal).map(|flag| from.done & flag != 0),
            _ => None,
        };
        let state = State { cell: from.cell, heading: from.heading, ..self.start };
        let Some(rehearsed) = rehearse(self.level, state, action, &answer)? else { return Ok(None) };
        let [arrival] = rehearsed.arrivals[..] else { return Ok(None) };
        if arrival.tick != state.tick + 1 || self.level.tile(rehearsed.stood_on).changes_at().is_some() {
            return Ok(None);
        }
        let target = self.level.index().targets.iter().position(|&cell| cell == rehearsed.stood_on);
        let latch = match rehearsed.caused {
            Some(WorldEvent { effect: Effect::Signal { signal, trigger: Trigger::Set, .. }, .. }) => {
                self.flag_of(signal)
            }
            _ => None,
        };
        let done = from.done | target.map_or(0, |at| 1 << at) | latch.unwrap_or(0);
        Ok(Some((Situation { cell: arrival.cell, heading: arrival.heading, done, ..from }, arrival.sight)))
    }

    /// What may follow `action`, unless it is unsafe or is a look that teaches nothing.
    fn outcomes(&self, from: Situation, action: Action) -> Option<[Situation; 2]> {
        match (self.after(from, action), action) {
            (Ok(_), Action::Look) => None,
            (Ok(next), _) => next.map(|(next, _)| [next; 2]),
            (Err(Fact::Bit { bit }), Action::Look) => {
                let [zero, one] = [false, true].map(|value| {
                    let mut bits = from.bits;
                    bits[..self.remembered].rotate_right(1);
                    bits[0] = Some((bit, value));
                    self.after(Situation { bits, ..from }, action).ok().flatten()
                });
                let ((zero, sight), (one, _)) = zero.zip(one)?;
                Some(if sight == Sight::Open { [zero, one] } else { [one, zero] })
            }
            (Err(_), _) => None,
        }
    }
}

impl Policy {
    /// The policy that takes the fewest actions at worst, for a robot that keeps so many bits in mind.
    pub fn find(level: &Level, remembered: usize, meter: &Meter) -> Result<Option<Policy>, Stop> {
        let index = level.index();
        let is_plain = |&(_, wiring): &(&u32, &Wiring)| {
            wiring.latch_is_permanent() && !wiring.can_be_pressed && wiring.gates.is_empty()
        };
        let mut latches: Vec<_> = index.signals.iter().filter(is_plain).map(|(&signal, _)| signal).collect();
        latches.sort_unstable();
        let (Some(start), [_], ..64) =
            (action::starts(level).next(), &index.starts[..], index.targets.len() + latches.len())
        else {
            return Ok(None);
        };
        let explorer = Explorer { level, start, remembered, latches };
        let first = Situation { cell: start.cell, heading: start.heading, done: 0, bits: Default::default() };
        let all_targets = (1u64 << index.targets.len()) - 1;
        let (mut situations, mut ways_in, mut at) = (IndexSet::from_iter([first]), vec![Vec::new()], 0);
        let mut won = VecDeque::new();
        while let Some(&from) = situations.get_index(at as usize) {
            meter.work(32)?;
            meter.hold(2 * size_of::<Situation>() + 12 * size_of::<(u32, Choice)>())?;
            let is_won = from.done & all_targets == all_targets;
            won.extend(is_won.then_some(at));
            for action in motions(level).chain([Action::Look]).filter(|_| !is_won) {
                let Some(outcomes) = explorer.outcomes(from, action) else { continue };
                let next = outcomes.map(|next| situations.insert_full(next).0 as u32);
                ways_in.resize(situations.len(), Vec::new());
                for &to in &next[..1 + usize::from(action == Action::Look)] {
                    ways_in[to as usize].push((at, Choice { action, next }));
                }
            }
            at += 1;
        }
        // Backwards from the wins, a look is worth what the later of its two outcomes is.
        let mut best = vec![None; situations.len()];
        won.iter().for_each(|&at| best[at as usize] = Some((0, None)));
        while let Some(to) = won.pop_front() {
            meter.work(4)?;
            for &(from, choice) in &ways_in[to as usize] {
                let [Some((open, _)), Some((closed, _))] = choice.next.map(|next| best[next as usize]) else {
                    continue;
                };
                let offer = (u32::max(open, closed) + 1, Some(choice));
                let rank = |&(cost, choice): &(u32, Option<Choice>)| (cost, choice.map(|choice| choice.action));
                // Ties go by the action alone, so that runs which differ only in what they remember stay together.
                won.extend(best[from as usize].is_none().then_some(from));
                best[from as usize] = best[from as usize].into_iter().chain([offer]).min_by_key(rank);
            }
        }
        Ok(best[0].is_some().then_some(Policy { situations, best }))
    }

    fn choice(&self, at: u32) -> Option<Choice> {
        self.best[at as usize]?.1
    }

    /// The actions from `at` up to the end or to a look, and the situations after that look.
    fn stretch(&self, mut at: u32) -> (Vec<Piece>, Option<[u32; 2]>) {
        let mut pieces = Vec::new();
        while let Some(Choice { action, next }) = self.choice(at) {
            pieces.push(Piece::Act(action));
            if action == Action::Look {
                return (pieces, Some(next));
            }
            at = next[0];
        }
        (pieces, None)
    }

    /// Each fork is followed by the one to which both its sides lead. Where they lead to two, those are routines.
    pub fn plan(&self) -> Plan {
        let (mut routines, mut written) = (IndexSet::<[u32; 2], FxBuildHasher>::default(), Vec::new());
        let write = |mut fork: Option<[u32; 2]>, routines: &mut IndexSet<_, _>| {
            let mut pieces = Vec::new();
            while let Some(sides) = fork.take() {
                let [(mut open, after_open), (mut closed, after_closed)] = sides.map(|side| self.stretch(side));
                if after_open == after_closed {
                    fork = after_open;
                } else {
                    open.extend(after_open.map(|next| Piece::Call(routines.insert_full(next).0)));
                    closed.extend(after_closed.map(|next| Piece::Call(routines.insert_full(next).0)));
                }
                pieces.push(Piece::Fork { open, closed });
            }
            pieces
        };
        let (mut main, fork) = self.stretch(0);
        main.extend(write(fork, &mut routines));
        while let Some(&fork) = routines.get_index(written.len()) {
            written.push(write(Some(fork), &mut routines));
        }
        Plan { main, routines: written }
    }

    /// The most actions that the robot takes in a timeline, where a bit keeps its value even once it is forgotten.
    pub fn cost(&self, meter: &Meter) -> Result<u32, Stop> {
        let (mut most, mut runs) = (0, vec![(0, 0, FxHashMap::default())]);
        while let Some((mut at, mut taken, mut bits)) = runs.pop() {
            meter.work(4 + bits.len())?;
            let is_as_before = |(bit, value)| *bits.entry(bit).or_insert(value) == value;
            let left = |at: u32| self.best[at as usize].map_or(0, |(cost, _)| cost);
            if taken + left(at) <= most || !self.situations[at as usize].bits[0].is_none_or(is_as_before) {
                continue;
            }
            while let Some(choice) = self.choice(at).filter(|choice| choice.action != Action::Look) {
                (at, taken) = (choice.next[0], taken + 1);
            }
            let mut sides = self.choice(at).map_or(Vec::new(), |look| look.next.to_vec());
            most = most.max(if sides.is_empty() { taken } else { 0 });
            sides.sort_by_key(|&side| left(side));
            runs.extend(sides.into_iter().map(|side| (side, taken + 1, bits.clone())));
        }
        Ok(most)
    }

    /// The cells that the robot stands on or looks at, on any branch.
    pub fn touched(&self) -> FxHashSet<Cell> {
        let (mut cells, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![0]);
        while let Some(at) = pending.pop() {
            let Situation { cell, heading, .. } = self.situations[at as usize];
            cells.insert(cell);
            let Some(Choice { action, next }) = self.choice(at) else { continue };
            if action.walks() || action == Action::Look {
                cells.insert(cell.ahead(action.bearing().unwrap_or(heading)));
            }
            pending.extend(next.into_iter().filter(|&next| seen.insert(next)));
        }
        cells
    }
}

//! A belief game with bounded memory: one robot picks actions, with no clock, and the hidden doors pick what it sees.
//!
//! The robot is taken to remember only the last few bits that it saw. Runs that differ in older ones are then in one
//! position, so the work grows with the map and not with the number of runs. A forgotten bit may have either value,
//! which loses plans but makes none wrong. Of the triggers, only plain toggles count.

use super::rehearsal::rehearse;
use super::tuning::TUNING;
use crate::base::sort::CompactSort;
use crate::maze::geometry::{Cell, Heading, Sight};
use crate::maze::lang::Action;
use crate::maze::level::Level;
use crate::maze::level::index::Wiring;
use crate::maze::rules::action::{self, Ride, State};
use crate::maze::rules::facts::{Effect, Fact, Trigger, WorldEvent};
use crate::synth::problem::Problem;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub cell: Cell,
    pub heading: Heading,
    /// A flag for each target that has been reached, and then for each latch that has been set for good.
    done: u64,
    /// The latest first.
    pub bits: [Option<(u32, bool)>; TUNING.remembered_bits],
}

/// The robot keeps away from all that depends on the tick, so a policy that wins the game wins the level.
pub(super) struct BeliefGame<'m> {
    problem: &'m Problem<'m>,
    level: &'m Level,
    start: State,
    remembered: usize,
    latches: Vec<u32>,
}

/// The signals that only on toggles act on, in every world.
fn plain_latches(&Problem { level, restriction, .. }: &Problem) -> Vec<u32> {
    let is_plain = |&(&signal, wiring): &(&u32, &Wiring)| {
        !restriction.silences(signal)
            && wiring.latch_is_permanent()
            && !wiring.can_be_pressed
            && wiring.gates.is_empty()
    };
    let mut latches: Vec<_> = level.index().signals.iter().filter(is_plain).map(|(&signal, _)| signal).collect();
    latches.order();
    latches
}

impl<'m> BeliefGame<'m> {
    /// There is none if the targets and latches are too many to keep track of.
    pub fn new(problem: &'m Problem<'m>, start: State, remembered: usize) -> Option<BeliefGame<'m>> {
        let (level, latches) = (problem.level, plain_latches(problem));
        let fits = level.index().targets.len() + latches.len() < u64::BITS as usize;
        fits.then_some(BeliefGame { problem, level, start, remembered, latches })
    }

    pub fn level(&self) -> &'m Level {
        self.level
    }

    pub fn first_position(&self) -> Position {
        Position { cell: self.start.cell, heading: self.start.heading, done: 0, bits: Default::default() }
    }

    pub fn is_accomplished(&self, at: Position) -> bool {
        at.done.trailing_ones() as usize >= self.level.index().targets.len()
    }

    /// What follows `action` if the robot then sees open, and if closed. It is `None` if the action is unsafe, or is a
    /// look that teaches nothing.
    pub fn outcomes(&self, from: Position, action: Action) -> Option<[Position; 2]> {
        match (self.after(from, action), action) {
            (Ok(_), Action::Look) => None,
            (Ok(next), _) => next.map(|(next, _)| [next; 2]),
            (Err(Fact::Bit { bit }), Action::Look) => {
                let [zero, one] = [false, true].map(|value| {
                    let mut bits = from.bits;
                    bits[..self.remembered].rotate_right(1);
                    bits[0] = Some((bit, value));
                    self.after(Position { bits, ..from }, action).ok().flatten()
                });
                let ((zero, sight), (one, _)) = zero.zip(one)?;
                Some(if sight == Sight::Open { [zero, one] } else { [one, zero] })
            }
            (Err(_), _) => None,
        }
    }

    fn flag_of(&self, signal: u32) -> Option<u64> {
        Some(1 << (self.level.index().targets.len() + self.latches.iter().position(|&own| own == signal)?))
    }

    /// The position after `action` and what is seen, or the fact on which that hangs.
    fn after(&self, from: Position, action: Action) -> Result<Option<(Position, Sight)>, Fact> {
        let answer = |fact| match fact {
            Fact::Bit { bit } => from.knows(bit),
            Fact::Signal { signal, .. } => self.flag_of(signal).map(|flag| from.done & flag != 0),
            Fact::Box { .. } | Fact::Clash { .. } => None,
        };
        let state = State { cell: from.cell, heading: from.heading, ..self.start };
        let Some(rehearsed) = rehearse(self.problem, state, action, &answer)? else { return Ok(None) };
        let [arrival] = rehearsed.arrivals[..] else { return Ok(None) };
        let tile = self.level.tile(rehearsed.stood_on);
        let jumps = matches!(action::ride(tile), Some(Ride::TimeGate { .. } | Ride::TimePortal { .. }));
        if jumps || tile.changes_at().is_some() {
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
        Ok(Some((Position { cell: arrival.cell, heading: arrival.heading, done, ..from }, arrival.sight)))
    }
}

impl Position {
    fn knows(&self, bit: u32) -> Option<bool> {
        self.bits.iter().flatten().find(|known| known.0 == bit).map(|known| known.1)
    }
}

//! Stretches of robots' lives that were run through the rules before.
//!
//! What a lone robot does is a function of its state and of the answers that it gets. So where it comes to a known state
//! and the same questions have the same answers, its steps can be copied. That holds after the timelines have differed
//! too, once their robots are alike again.

use rustc_hash::FxHashMap;

use super::step::{Ending, Step};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::machine::{Idle, Tables};
use crate::maze::rules::action::State;
use crate::maze::rules::facts::{Fact, WorldEvent};

/// How many passages are kept from one state, which bounds the cost of looking for one.
const MOST_VARIANTS: usize = 8;

/// A question to the world, with its answer.
#[derive(Clone, Copy)]
pub(super) enum Asked {
    Holds(Fact, bool),
    NextChange(Fact, Option<Tick>),
}

/// Some steps in a row of a robot that has no copy beside it and makes none. Steps are numbered from its first.
pub(super) struct Passage {
    pub asked: Vec<Asked>,
    pub steps: Vec<Step>,
    pub events: Vec<(WorldEvent, usize)>,
    pub bits: Vec<(Fact, bool, usize)>,
    pub targets: Vec<(Cell, usize)>,
    pub idle: Option<Idle>,
    pub after: Result<State, Ending>,
}

impl Passage {
    /// A passage ends at a step that asks something, so that few answers decide it, but is long enough to pay.
    pub fn is_complete(steps: usize, asked: &[Asked]) -> bool {
        steps >= if asked.is_empty() { 256 } else { 4 }
    }

    fn bytes(&self) -> usize {
        let lists = size_of_val(&self.asked[..]) + size_of_val(&self.events[..]) + size_of_val(&self.bits[..]);
        4 * size_of::<(State, Passage)>() + 2 * (lists + size_of_val(&self.steps[..]))
    }
}

/// The passages of one level and program.
#[derive(Default)]
pub(super) struct Passages {
    from: FxHashMap<State, Vec<Passage>>,
    /// What the stacks in those states are numbers in.
    pub tables: Option<Tables>,
    /// The memory that all passages that were offered would take.
    pub bytes: usize,
    /// How many more steps were copied than run.
    pub gain: i64,
}

impl Passages {
    pub const MOST_BYTES: usize = 1 << 20;

    /// A passage from `state` all of whose answers are still right. They are tried in the order asked.
    pub fn recall(&mut self, state: &State, mut still_holds: impl FnMut(Asked) -> bool) -> Option<&Passage> {
        let known = self.from.get(state)?.iter().find(|known| known.asked.iter().all(|&asked| still_holds(asked)))?;
        self.gain += known.steps.len() as i64;
        Some(known)
    }

    pub fn has_room(&self) -> bool {
        self.bytes < Passages::MOST_BYTES
    }

    pub fn offer(&mut self, state: State, passage: Passage) {
        self.bytes += passage.bytes();
        self.gain -= passage.steps.len() as i64;
        let variants = self.from.entry(state).or_default();
        if variants.len() < MOST_VARIANTS {
            variants.push(passage);
        }
    }
}

//! Compiles a part one input at a time, in the order in which actors read them, by running a [`RegisterCode`] on every state
//! that is still possible. Equal states merge.
//!
//! This suits runs that fork and join. Their graph can be wide, and so has no good tree decomposition, while an actor
//! is at only one place in it. And a step costs only the gates that it settles, however much is still to come.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::dnnf::{Dnnf, Factor};
use super::parts::Part;
use super::registers::RegisterCode;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::Lit;

/// A fact that is read before its cause is a guess, and wrong guesses live on until the cause comes. When a layer
/// grows wider than this, the solver is asked which of its states can still lead to a model.
const FIRST_WIDTH_TO_PRUNE: usize = 16;
const WIDEST_NARROW: usize = 1024;
const STATES_PER_STEP: usize = 64;
/// Looking a state up and keeping it, in the units of [`Sweep::work`].
const OVERHEAD: usize = 24;

/// Whether some model has all of these literals of the part's inputs.
pub(crate) type Oracle<'o> = dyn FnMut(&[Lit]) -> Result<bool, Error> + 'o;

/// How the present layer bodes.
#[derive(PartialEq, Eq)]
pub(crate) enum Width {
    /// Its states are few beside the inputs, so they merge and don't double.
    Narrow,
    Wide,
    /// Each state takes a SAT call, as in listing.
    Pruning,
}

#[derive(Default)]
struct Layer {
    /// For each state before the input: the state after it, when it is false and when it is true.
    successors: Vec<[Option<u32>; 2]>,
    /// For each state after the input: one state and value that lead to it.
    origins: Vec<(u32, bool)>,
}

pub(crate) struct Sweep {
    plan: RegisterCode,
    layers: Vec<Layer>,
    /// The layer that is being made, with the states before it and after it.
    layer: Layer,
    states: IndexSet<Box<[u64]>, FxBuildHasher>,
    next: IndexSet<Box<[u64]>, FxBuildHasher>,
    is_pruning: bool,
    width_to_prune: usize,
    settled_states: usize,
    /// In operations of the plan. What the oracle does is left out.
    pub work: u64,
}

impl Sweep {
    pub fn new(part: &Part, meter: &Meter) -> Result<Sweep, Stop> {
        let plan = RegisterCode::new(part, meter)?;
        Ok(Sweep {
            states: IndexSet::from_iter([vec![0; plan.words].into()]),
            plan,
            layers: Vec::new(),
            layer: Layer::default(),
            next: IndexSet::default(),
            is_pruning: false,
            width_to_prune: FIRST_WIDTH_TO_PRUNE,
            settled_states: 0,
            work: 8 * part.circuit.size() as u64,
        })
    }

    pub fn inputs_done(&self) -> usize {
        self.layers.len()
    }

    pub fn width(&self) -> Width {
        match self.states.len() {
            _ if self.is_pruning => Width::Pruning,
            width if width <= WIDEST_NARROW.min(2 * self.plan.segments.len()) => Width::Narrow,
            _ => Width::Wide,
        }
    }

    pub fn bytes(&self) -> usize {
        let at_hand = (self.states.len() + self.next.len()) * (8 * self.plan.words + 160);
        self.plan.bytes + self.layers.len() * 4 * size_of::<Layer>() + 48 * self.settled_states + at_hand
    }

    /// Goes a little further, and at the end gives the part's models, as literals of its inputs.
    pub fn step(&mut self, oracle: &mut Oracle, meter: &Meter) -> Result<Option<Dnnf>, Error> {
        let Some(segment) = self.plan.segments.get(self.layers.len()) else { return Ok(Some(self.finish(meter)?)) };
        let (from, mut registers) = (self.layer.successors.len(), vec![0; self.plan.words]);
        for number in from..self.states.len().min(from + if self.is_pruning { 1 } else { STATES_PER_STEP }) {
            let cost = 2 * (OVERHEAD + segment.cost() + self.plan.words);
            meter.work(cost / 8)?;
            self.work += cost as u64;
            let is_alive = !self.is_pruning || oracle(&self.way_to(number))?;
            self.layer.successors.push([false, true].map(|value| {
                registers.copy_from_slice(&self.states[number]);
                (is_alive && segment.run(value, &mut registers)).then(|| {
                    self.next.get_index_of(&registers[..]).unwrap_or_else(|| {
                        self.layer.origins.push((number as u32, value));
                        self.next.insert_full(registers[..].into()).0
                    }) as u32
                })
            }));
        }
        if self.layer.successors.len() == self.states.len() {
            self.end_layer(oracle)?;
        }
        Ok(None)
    }

    fn end_layer(&mut self, oracle: &mut Oracle) -> Result<(), Error> {
        if std::mem::take(&mut self.is_pruning) {
            let alive = self.layer.successors.iter().filter(|&&successors| successors != [None; 2]).count();
            self.width_to_prune = FIRST_WIDTH_TO_PRUNE.max(2 * alive);
        }
        self.settled_states += self.states.len();
        self.layers.push(std::mem::take(&mut self.layer));
        self.states = std::mem::take(&mut self.next);
        let width = self.states.len();
        if width > self.width_to_prune {
            self.width_to_prune = 2 * width;
            // A sample that is all alive says that the width is real, and that asking about the rest would be waste.
            for state in (0..width).step_by((width / 5) | 1) {
                self.is_pruning = self.is_pruning || !oracle(&self.way_to(state))?;
            }
        }
        Ok(())
    }

    /// Values of the inputs so far that lead to one of the present states.
    fn way_to(&self, state: usize) -> Vec<Lit> {
        let mut state = state as u32;
        let step_back = |(number, layer): (usize, &Layer)| {
            let (before, value) = layer.origins[state as usize];
            state = before;
            Lit::of_wire(number + 1).is(value)
        };
        let mut way: Vec<_> = self.layers.iter().enumerate().rev().map(step_back).collect();
        way.reverse();
        way
    }

    fn finish(&self, meter: &Meter) -> Result<Dnnf, Stop> {
        let mut dnnf = Dnnf::new();
        // After the last input no register is alive, so there is one state or none.
        let mut below = vec![Some(dnnf.add(self.states.iter().map(|_| [])))];
        for (number, layer) in self.layers.iter().enumerate().rev().filter(|_| !self.states.is_empty()) {
            meter.work(layer.successors.len())?;
            meter.afford(self.bytes() + dnnf.bytes() + 128 * layer.successors.len())?;
            let node = |successors: &[Option<u32>; 2]| {
                let branches = [false, true].map(|value| {
                    let rest = below[successors[usize::from(value)]? as usize]?;
                    Some([Factor::Literal(Lit::of_wire(number + 1).is(value)), rest])
                });
                branches.iter().any(Option::is_some).then(|| dnnf.add(branches.into_iter().flatten()))
            };
            below = layer.successors.iter().map(node).collect();
        }
        Ok(dnnf)
    }
}

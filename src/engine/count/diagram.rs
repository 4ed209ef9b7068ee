//! A layered decision diagram, built from the top by running a [`Plan`] on every state that is still possible.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::engine::circuit::{Lit, Values};
use crate::engine::sat::Solver;
use crate::error::Error;
use crate::limits::Meter;

/// A fact that is read before its cause is a guess, and wrong guesses live on until the cause comes. When a layer
/// grows wider than this, the solver is asked which of its states can still lead to a model.
const FIRST_WIDTH_TO_PRUNE: usize = 16;

struct Layer {
    input: Lit,
    /// For each state before the input: the state after it, when it is false and when it is true.
    successors: Vec<[Option<u32>; 2]>,
    /// For each state after the input: one state and value that lead to it.
    origins: Vec<(u32, bool)>,
    /// For each state after the input: the number of ways to finish. It is kept only for sampling.
    ways_on: Vec<BigUint>,
}

pub(super) struct DecisionDiagram {
    layers: Vec<Layer>,
    count: BigUint,
}

impl DecisionDiagram {
    pub fn new(
        plan: &Plan,
        solver: &mut Solver,
        for_sampling: bool,
        on_input: &mut impl FnMut(&Solver) -> Result<(), Error>,
        meter: &Meter,
    ) -> Result<DecisionDiagram, Error> {
        let mut layers: Vec<Layer> = Vec::new();
        let mut states: Vec<(Box<[u64]>, u32)> = vec![(vec![0; plan.words].into(), 0)];
        let (mut width_to_prune, mut registers) = (FIRST_WIDTH_TO_PRUNE, vec![0; plan.words]);
        for segment in &plan.segments {
            on_input(solver)?;
            let width = layers.last().map_or(1, |layer| layer.origins.len());
            let mut layer = Layer {
                input: segment.input,
                successors: vec![[None; 2]; width],
                origins: Vec::new(),
                ways_on: Vec::new(),
            };
            let mut next = FxHashMap::<Box<[u64]>, u32>::default();
            meter.hold(40 * width)?;
            meter.afford(3 * width * (8 * plan.words + 96))?;
            for ((state, number), value) in states.iter().flat_map(|state| [(state, false), (state, true)]) {
                meter.work(segment.cost() + plan.words / 8)?;
                registers.copy_from_slice(state);
                if segment.run(value, &mut registers) {
                    let successor = next.get(&registers[..]).copied().unwrap_or_else(|| {
                        next.insert(registers[..].into(), layer.origins.len() as u32);
                        layer.origins.push((*number, value));
                        layer.origins.len() as u32 - 1
                    });
                    layer.successors[*number as usize][usize::from(value)] = Some(successor);
                }
            }
            layers.push(layer);
            states = next.into_iter().collect();
            // Sampling must not depend on the order of a hash table.
            states.sort_unstable_by_key(|&(_, number)| number);
            if states.len() > width_to_prune {
                width_to_prune = prune(&mut states, &layers, solver)?;
            }
        }
        let mut ways_on = vec![BigUint::from(1u8); layers.last().map_or(1, |layer| layer.origins.len())];
        for layer in layers.iter_mut().rev() {
            meter.work(layer.successors.len())?;
            let ways =
                |successors: &[Option<u32>; 2]| successors.iter().flatten().map(|&next| &ways_on[next as usize]).sum();
            let before = layer.successors.iter().map(ways).collect();
            let after = std::mem::replace(&mut ways_on, before);
            if for_sampling {
                meter.hold(after.iter().map(|ways| 48 + ways.bits() as usize / 8).sum())?;
                layer.ways_on = after;
            }
        }
        Ok(DecisionDiagram { layers, count: ways_on.pop().unwrap_or_default() })
    }

    pub fn count(&self) -> &BigUint {
        &self.count
    }

    /// Sets the part's inputs to its model number `rank`, which is under the count.
    pub fn set_model(&self, mut rank: BigUint, values: &mut Values) {
        let mut state = 0;
        for layer in &self.layers {
            let [if_false, if_true] = layer.successors[state as usize];
            let with_false = if_false.map_or(&BigUint::ZERO, |next| &layer.ways_on[next as usize]);
            let value = rank >= *with_false;
            if value {
                rank -= with_false;
            }
            values.make_true(layer.input.is(value));
            state = if value { if_true } else { if_false }.unwrap_or(0);
        }
    }
}

/// Drops the states that lead to no model, and returns the width at which to do so again.
fn prune(states: &mut Vec<(Box<[u64]>, u32)>, layers: &[Layer], solver: &mut Solver) -> Result<usize, Error> {
    // A sample that is all alive says that the width is real, and that asking about the rest would be waste.
    let mut is_alive = |mut state: u32| {
        let step_back = |layer: &Layer| {
            let (before, value) = layer.origins[state as usize];
            state = before;
            layer.input.is(value)
        };
        let mut prefix: Vec<_> = layers.iter().rev().map(step_back).collect();
        prefix.reverse();
        solver.is_satisfiable(&prefix)
    };
    let mut found_dead = false;
    for (_, state) in states.iter().step_by((states.len() / 5) | 1) {
        found_dead = found_dead || !is_alive(*state)?;
    }
    if found_dead {
        let mut alive = states.iter().map(|&(_, state)| is_alive(state)).collect::<Result<Vec<_>, _>>()?.into_iter();
        states.retain(|_| alive.next() == Some(true));
    }
    Ok(FIRST_WIDTH_TO_PRUNE.max(2 * states.len()))
}

//! Unit propagation on a circuit, forward from operands to gates and backward from gates to operands.
//!
//! Invariant: `causes` and `chances` take in exactly the first `done` literals of the trail. After a conflict the rest
//! of the trail is set but not taken in, so the caller must [`undo`](Propagator::undo) before anything else.

use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::{Circuit, Lit};

pub(super) struct Propagator<'c> {
    circuit: &'c Circuit,
    /// The gates that have literal `l` as an operand are `users[bounds[l]..bounds[l + 1]]`.
    users: Vec<u32>,
    bounds: Vec<u32>,
    is_true: Vec<bool>,
    /// For each gate, how many operands are true, and how many are not false.
    causes: Vec<u32>,
    chances: Vec<u32>,
    trail: Vec<Lit>,
    done: usize,
    /// The operands and users that have been visited.
    pub work: u64,
}

impl<'c> Propagator<'c> {
    pub const BYTES_PER_SIZE: usize = 32;

    /// Only the gates that are `needed` take part.
    pub fn new(circuit: &'c Circuit, needed: impl Fn(usize) -> bool, meter: &Meter) -> Result<Propagator<'c>, Stop> {
        meter.work(circuit.size() / 2)?;
        let wires = circuit.wires();
        let uses = || (1..wires).filter(|&gate| needed(gate)).map(|gate| (gate, circuit.operands(gate)));
        let mut bounds = vec![0; 2 * wires + 1];
        uses().flat_map(|(_, operands)| operands).for_each(|operand| bounds[operand.index()] += 1);
        (1..bounds.len()).for_each(|at| bounds[at] += bounds[at - 1]);
        let mut users = vec![0; bounds[2 * wires] as usize];
        for (gate, operands) in uses() {
            for operand in operands {
                bounds[operand.index()] -= 1;
                users[bounds[operand.index()] as usize] = gate as u32;
            }
        }
        let mut is_true = vec![false; 2 * wires];
        is_true[Lit::TRUE.index()] = true;
        let (causes, chances) = (vec![0; wires], (0..wires).map(|wire| circuit.operands(wire).len() as u32).collect());
        Ok(Propagator { circuit, users, bounds, is_true, causes, chances, trail: Vec::new(), done: 0, work: 0 })
    }

    #[inline]
    pub fn value(&self, wire: usize) -> Option<bool> {
        let (is_true, is_false) = (self.is_true[2 * wire], self.is_true[2 * wire + 1]);
        (is_true || is_false).then_some(is_true)
    }

    /// Whether `wire` is a gate that must be true, though no operand makes it so yet. It acts as a clause.
    #[inline]
    pub fn is_owed(&self, wire: usize) -> bool {
        self.is_true[2 * wire] && self.causes[wire] == 0 && self.chances[wire] > 0
    }

    /// How many operands of `gate` are not false.
    pub fn chances(&self, gate: usize) -> usize {
        self.chances[gate] as usize
    }

    pub fn trail(&self) -> &[Lit] {
        &self.trail
    }

    /// Makes `lit` true with all that follows. Returns whether that is free of conflict.
    pub fn assume(&mut self, lit: Lit) -> bool {
        let mut is_sound = self.set(lit);
        while let Some(&lit) = self.trail.get(self.done).filter(|_| is_sound) {
            self.done += 1;
            for at in self.places_of(lit) {
                let gate = self.users[at] as usize;
                self.causes[gate] += 1;
                is_sound &= self.set(Lit::of_wire(gate));
            }
            for at in self.places_of(!lit) {
                let gate = self.users[at] as usize;
                self.chances[gate] -= 1;
                is_sound &= self.revise(gate);
            }
            let operands = self.circuit.operands(lit.wire());
            if lit.is_negated() {
                operands.iter().for_each(|&operand| is_sound &= self.set(!operand));
            } else if !operands.is_empty() {
                is_sound &= self.revise(lit.wire());
            }
            self.work += (1 + operands.len() + self.places_of(lit).len() + self.places_of(!lit).len()) as u64;
        }
        is_sound
    }

    /// Takes the trail back to `length`.
    pub fn undo(&mut self, length: usize) {
        for at in (length..self.trail.len()).rev() {
            let lit = self.trail[at];
            self.is_true[lit.index()] = false;
            if at < self.done {
                self.places_of(lit).for_each(|at| self.causes[self.users[at] as usize] -= 1);
                self.places_of(!lit).for_each(|at| self.chances[self.users[at] as usize] += 1);
            }
        }
        self.trail.truncate(length);
        self.done = self.done.min(length);
    }

    #[inline]
    fn places_of(&self, lit: Lit) -> std::ops::Range<usize> {
        self.bounds[lit.index()] as usize..self.bounds[lit.index() + 1] as usize
    }

    #[inline]
    fn set(&mut self, lit: Lit) -> bool {
        if self.value(lit.wire()).is_none() {
            self.is_true[lit.index()] = true;
            self.trail.push(lit);
        }
        self.is_true[lit.index()]
    }

    #[inline]
    fn revise(&mut self, gate: usize) -> bool {
        match self.chances[gate] {
            0 => self.set(!Lit::of_wire(gate)),
            1 if self.is_owed(gate) => {
                let last = self.circuit.operands(gate).iter().find(|&&operand| !self.is_true[(!operand).index()]);
                last.is_some_and(|&last| self.set(last))
            }
            _ => true,
        }
    }
}

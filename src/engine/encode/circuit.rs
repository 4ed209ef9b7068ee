//! A Boolean circuit of OR gates over possibly negated wires, which folds constants as it is built.
//!
//! A gate's operands always have lower numbers, so one pass in order evaluates it.

use std::ops::Not;

use super::logic::Logic;
use crate::base::limits::{Meter, Stop};

/// A wire or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lit(u32);

impl Lit {
    /// Wire 0 is the OR of nothing.
    pub const FALSE: Lit = Lit(0);
    pub const TRUE: Lit = Lit(1);

    #[inline]
    pub fn of_wire(wire: usize) -> Lit {
        Lit((wire as u32) << 1)
    }

    #[inline]
    pub fn wire(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// A place in a table with two for each wire.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// The literal that is true when this one has `value`.
    #[inline]
    pub fn is(self, value: bool) -> Lit {
        Lit(self.0 ^ u32::from(!value))
    }
}

impl Not for Lit {
    type Output = Lit;

    #[inline]
    fn not(self) -> Lit {
        self.is(false)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    /// Wire `w` is the OR of `operands[bounds[w]..bounds[w + 1]]`. Apart from wire 0, one with none is an input.
    bounds: Vec<u32>,
    operands: Vec<Lit>,
    scratch: Vec<Lit>,
}

impl Circuit {
    pub fn new() -> Circuit {
        Circuit { bounds: vec![0, 0], operands: Vec::new(), scratch: Vec::new() }
    }

    #[inline]
    pub fn wires(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The number of wires and operands, as a measure of work and memory.
    pub fn size(&self) -> usize {
        self.bounds.len() + self.operands.len()
    }

    #[inline]
    pub fn operands(&self, wire: usize) -> &[Lit] {
        &self.operands[self.bounds[wire] as usize..self.bounds[wire + 1] as usize]
    }

    pub fn is_input(&self, wire: usize) -> bool {
        wire > 0 && self.operands(wire).is_empty()
    }

    pub fn input(&mut self) -> Lit {
        self.close_wire()
    }

    fn close_wire(&mut self) -> Lit {
        self.bounds.push(self.operands.len() as u32);
        Lit::of_wire(self.wires() - 1)
    }

    /// Works out every gate from the inputs in `values`.
    pub fn evaluate(&self, values: &mut Values) {
        values.0.resize(self.wires(), false);
        for wire in 1..self.wires() {
            let operands = self.operands(wire);
            if !operands.is_empty() {
                values.0[wire] = operands.iter().any(|&operand| values.get(operand));
            }
        }
    }

    /// For each number from 0 to `most`, whether at least that many of `values` are true. The list ends early where
    /// the rest would be false.
    pub fn at_least(&mut self, values: &[Lit], most: usize, meter: &Meter) -> Result<Vec<Lit>, Stop> {
        let mut at_least = vec![Lit::TRUE];
        for &value in values.iter().filter(|&&value| value != Lit::FALSE) {
            meter.work(at_least.len())?;
            meter.afford(16 * self.size())?;
            at_least.extend((at_least.len() <= most).then_some(Lit::FALSE));
            for count in (1..at_least.len()).rev() {
                let reached_now = self.and(at_least[count - 1], value);
                at_least[count] = self.or(at_least[count], reached_now);
            }
        }
        Ok(at_least)
    }

    /// Marks the wires on which `roots` depend.
    pub fn cone(&self, roots: impl IntoIterator<Item = Lit>) -> Vec<bool> {
        let mut needed = vec![false; self.wires()];
        roots.into_iter().for_each(|root| needed[root.wire()] = true);
        for wire in (0..self.wires()).rev() {
            if needed[wire] {
                self.operands(wire).iter().for_each(|operand| needed[operand.wire()] = true);
            }
        }
        needed
    }
}

impl Logic for Circuit {
    type Value = Lit;
    const BYTES_PER_OPERAND: usize = 16;

    fn constant(value: bool) -> Lit {
        Lit::TRUE.is(value)
    }

    fn not(value: Lit) -> Lit {
        !value
    }

    fn or(&mut self, a: Lit, b: Lit) -> Lit {
        match (a.min(b), a.max(b)) {
            (Lit::FALSE, other) => other,
            (low, high) if low == Lit::TRUE || low == !high => Lit::TRUE,
            (low, high) if low == high => low,
            (low, high) => {
                self.operands.extend([low, high]);
                self.close_wire()
            }
        }
    }

    fn any(&mut self, values: &[Lit]) -> Lit {
        let kept = &mut self.scratch;
        kept.clear();
        kept.extend(values.iter().filter(|&&value| value != Lit::FALSE));
        kept.sort_unstable();
        kept.dedup();
        match kept[..] {
            [] => Lit::FALSE,
            [only] | [only @ Lit::TRUE, ..] => only,
            _ if kept.windows(2).any(|pair| pair[0] == !pair[1]) => Lit::TRUE,
            _ => {
                self.operands.extend_from_slice(kept);
                self.close_wire()
            }
        }
    }
}

/// A value for every wire.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Values(Vec<bool>);

impl Values {
    pub fn all_false(circuit: &Circuit) -> Values {
        Values(vec![false; circuit.wires()])
    }

    #[inline]
    pub fn get(&self, lit: Lit) -> bool {
        self.0[lit.wire()] != lit.is_negated()
    }

    pub fn make_true(&mut self, lit: Lit) {
        self.0[lit.wire()] = !lit.is_negated();
    }
}

//! One part of a formula as straight-line code over a few one-bit registers.
//!
//! Every operation runs as soon as its inputs are chosen, and a register is cleared at its last use. So after each
//! input, the registers hold exactly what the rest depends on, and two prefixes that leave them equal can merge.

use super::parts::Part;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::engine::encode::circuit::Lit;

/// While planning, `slot` is the number of the operation that gives the value; in a plan, it is a register.
#[derive(Clone, Copy, Default)]
struct Operand {
    slot: u32,
    negated: bool,
    is_last_use: bool,
}

#[derive(Clone, Copy)]
enum Operation {
    Choose,
    Or([Operand; 2]),
    Require(Operand),
}

impl Operation {
    fn operands(&mut self) -> &mut [Operand] {
        match self {
            Operation::Choose => &mut [],
            Operation::Or(operands) => operands,
            Operation::Require(operand) => std::slice::from_mut(operand),
        }
    }
}

/// What follows from choosing one input.
pub(super) struct Segment {
    /// Each with the register that it writes.
    operations: Vec<(Operation, u32)>,
}

pub(super) struct RegisterCode {
    pub segments: Vec<Segment>,
    /// How many `u64`s the registers take.
    pub words: usize,
    pub bytes: usize,
}

impl Segment {
    pub fn cost(&self) -> usize {
        self.operations.len()
    }

    /// Runs the segment with the input set to `value`. Returns whether every demand that it settles is met.
    pub fn run(&self, value: bool, registers: &mut [u64]) -> bool {
        let read = |registers: &mut [u64], operand: Operand| {
            let (word, place) = (&mut registers[operand.slot as usize / 64], operand.slot % 64);
            let value = *word >> place & 1 == 1;
            *word &= !(u64::from(operand.is_last_use) << place);
            value != operand.negated
        };
        for &(operation, target) in &self.operations {
            let result = match operation {
                Operation::Choose => value,
                Operation::Or([a, b]) => read(registers, a) | read(registers, b),
                Operation::Require(operand) if read(registers, operand) => continue,
                Operation::Require(_) => return false,
            };
            registers[target as usize / 64] |= u64::from(result) << (target % 64);
        }
        true
    }
}

impl RegisterCode {
    pub fn new(part: &Part, meter: &Meter) -> Result<RegisterCode, Stop> {
        let circuit = &part.circuit;
        meter.afford(4 * size_of::<(u32, Operation)>() * circuit.size())?;
        let mut planner = Assembler { results: vec![0; circuit.wires()], operations: Vec::new() };
        for wire in 1..circuit.wires() {
            let operands = circuit.operands(wire);
            meter.work(1 + operands.len())?;
            let result =
                if operands.is_empty() { planner.add(wire as u32, Operation::Choose) } else { planner.any(operands) };
            planner.results[wire] = result.slot;
        }
        for &lit in &part.required {
            let holds = planner.any(&[lit]);
            planner.add(planner.segment_of(holds), Operation::Require(holds));
        }
        planner.allocate_registers(meter)
    }
}

struct Assembler {
    /// The operation that gives each wire.
    results: Vec<u32>,
    /// Each with the segment at which it can run.
    operations: Vec<(u32, Operation)>,
}

impl Assembler {
    fn add(&mut self, segment: u32, operation: Operation) -> Operand {
        self.operations.push((segment, operation));
        Operand { slot: self.operations.len() as u32 - 1, ..Operand::default() }
    }

    fn segment_of(&self, operand: Operand) -> u32 {
        self.operations[operand.slot as usize].0
    }

    /// A wide OR is gathered one operand at a time, earliest first, so that it keeps one register alive and not many.
    fn any(&mut self, literals: &[Lit]) -> Operand {
        let operand =
            |lit: &Lit| Operand { slot: self.results[lit.wire()], negated: lit.is_negated(), is_last_use: false };
        let mut operands: Vec<_> = literals.iter().map(operand).collect();
        operands.order_by_key(|&operand| self.segment_of(operand));
        operands
            .into_iter()
            .reduce(|so_far, next| self.add(self.segment_of(next), Operation::Or([so_far, next])))
            .unwrap_or_default()
    }

    fn allocate_registers(&mut self, meter: &Meter) -> Result<RegisterCode, Stop> {
        let mut order: Vec<usize> = (0..self.operations.len()).collect();
        order.order_by_key(|&number| self.operations[number].0);
        let mut used_later = vec![false; order.len()];
        for &number in order.iter().rev() {
            for operand in self.operations[number].1.operands().iter_mut().rev() {
                operand.is_last_use = !std::mem::replace(&mut used_later[operand.slot as usize], true);
            }
        }
        let (mut registers, mut spare, mut count) = (vec![0; order.len()], Vec::new(), 0);
        let mut segments = Vec::new();
        for number in order {
            meter.work(1)?;
            let mut operation = self.operations[number].1;
            for operand in operation.operands() {
                operand.slot = registers[operand.slot as usize];
                spare.extend(operand.is_last_use.then_some(operand.slot));
            }
            if used_later[number] {
                count += u32::from(spare.is_empty());
                registers[number] = spare.pop().unwrap_or(count - 1);
            }
            if let Operation::Choose = operation {
                segments.push(Segment { operations: Vec::new() });
            }
            if let Some(segment) = segments.last_mut() {
                segment.operations.push((operation, registers[number]));
            }
        }
        let bytes = 2 * size_of::<(Operation, u32)>() * (self.operations.len() + 4 * segments.len());
        Ok(RegisterCode { segments, words: count.div_ceil(64) as usize, bytes })
    }
}

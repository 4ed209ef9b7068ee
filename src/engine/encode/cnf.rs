//! Turns the part of a circuit that a question needs into clauses (Tseitin's encoding).

use super::circuit::{Circuit, Lit};
use crate::base::limits::{Meter, Stop};

/// A list of clauses over a circuit's wires.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clauses {
    literals: Vec<Lit>,
    ends: Vec<u32>,
}

impl Clauses {
    /// Adds a clause without its constants, unless it is always true.
    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        let start = self.literals.len();
        self.literals.extend(clause.into_iter().filter(|&lit| lit != Lit::FALSE));
        match self.literals[start..] {
            [a, b] if a == !b => self.literals.truncate(start),
            ref added if added.contains(&Lit::TRUE) => self.literals.truncate(start),
            _ => self.ends.push(self.literals.len() as u32),
        }
    }

    /// Requires `a` and `b` to be equal when `condition` holds.
    pub fn add_equality(&mut self, condition: Lit, a: Lit, b: Lit) {
        if a != b {
            self.add([!condition, !a, b]);
            self.add([!condition, a, !b]);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Lit]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.literals[start as usize..end as usize])
    }

    pub fn literals(&self) -> &[Lit] {
        &self.literals
    }
}

/// Clauses whose models are the values of a circuit's wires that meet some demands.
#[derive(Debug)]
pub(crate) struct Cnf {
    pub clauses: Clauses,
    /// The wires that are variables, in order. Each gate among them is defined by the clauses.
    pub wires: Vec<u32>,
}

/// What varisat takes, with its own copy of the clauses.
const BYTES_PER_VARIABLE: usize = 300;
const BYTES_PER_LITERAL: usize = 50;

impl Cnf {
    /// `watched` are further literals that must be variables. `hints` are clauses that the gates imply, which
    /// are added where all their wires are variables anyway.
    pub fn new(
        circuit: &Circuit,
        demands: Clauses,
        watched: &[Lit],
        hints: &[[Lit; 3]],
        meter: &Meter,
    ) -> Result<Cnf, Stop> {
        meter.work(circuit.size() / 8)?;
        let mut needed = circuit.cone(demands.literals().iter().chain(watched).copied());
        let mut cnf = Cnf { clauses: Clauses::default(), wires: Vec::new() };
        for wire in (1..circuit.wires()).filter(|&wire| needed[wire]) {
            let (gate, operands) = (Lit::of_wire(wire), circuit.operands(wire));
            meter.work(1 + operands.len())?;
            meter.hold(BYTES_PER_VARIABLE + 3 * operands.len() * BYTES_PER_LITERAL)?;
            cnf.wires.push(wire as u32);
            if !operands.is_empty() {
                cnf.clauses.add(operands.iter().copied().chain([!gate]));
                operands.iter().for_each(|&operand| cnf.clauses.add([gate, !operand]));
            }
        }
        needed[0] = true;
        for hint in hints.iter().filter(|hint| hint.iter().all(|lit| needed[lit.wire()])) {
            cnf.clauses.add(*hint);
        }
        demands.iter().for_each(|clause| cnf.clauses.add(clause.iter().copied()));
        Ok(cnf)
    }

    /// The memory that it takes in a solver.
    pub fn bytes(&self) -> usize {
        BYTES_PER_VARIABLE * self.wires.len() + BYTES_PER_LITERAL * self.clauses.literals.len()
    }

    /// The same formula with the constant false as its first variable, and in place of any empty clause. Some
    /// outside tools get a formula wrong that has no variable, or a clause with no literal.
    pub fn spelled_out(mut self) -> Cnf {
        let mut clauses = Clauses { literals: vec![Lit::TRUE], ends: vec![1] };
        for clause in self.clauses.iter() {
            clauses.literals.extend(if clause.is_empty() { &[Lit::FALSE] } else { clause });
            clauses.ends.push(clauses.literals.len() as u32);
        }
        self.wires.insert(0, 0);
        Cnf { clauses, ..self }
    }
}

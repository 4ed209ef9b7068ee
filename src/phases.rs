//! The pipeline one phase at a time, for the benchmarks. None of this is stable.

use crate::encode::Encoding;
use crate::encode::circuit::Lit;
use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Limits, Meter};
use crate::verify::problem::Problem;

/// A level and a program with every phase done once, so that any one can be done again.
pub struct Phases(Problem);

fn meter() -> Meter {
    Meter::start(&Limits::default())
}

impl Phases {
    pub fn new(level: &Level, program: &Program) -> Result<Phases, Error> {
        Ok(Phases(Problem::new(level, program, false, &meter())?))
    }

    /// Returns the number of nodes.
    pub fn unroll(&self) -> Result<usize, Error> {
        Ok(crate::unroll::unroll(&self.0.level, &self.0.program, false, &meter())?.nodes.len())
    }

    /// Returns the number of wires.
    pub fn encode(&self) -> Result<usize, Error> {
        Ok(Encoding::new(&self.0.level, &self.0.program, &self.0.graph, &meter())?.circuit.wires())
    }

    /// Makes the verdict's clauses and SAT calls, with no replay. Returns whether there is a timeline.
    pub fn solve(&self) -> Result<bool, Error> {
        let Problem { encoding, .. } = &self.0;
        let find = |wanted| self.0.find(&encoding.circuit, &[wanted], &meter());
        Ok(find(!encoding.won)?.is_some() || find(Lit::TRUE)?.is_some())
    }
}

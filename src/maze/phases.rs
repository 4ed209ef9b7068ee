//! The pipeline one phase at a time, for the benchmarks. None of this is stable.

use super::check::problem::{self, Problem};
use super::check::wires;
use super::lang::Program;
use super::level::Level;
use super::reduce::{Approach, Strategy, Tracing};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::encode::circuit::Lit;
use crate::engine::study::conditioned::Inquiry;

/// A level and a program with every phase done once, so that any one can be done again.
pub struct Phases(Inquiry<Problem>);

fn meter() -> Meter {
    Meter::start(&Limits::default())
}

impl Phases {
    pub fn new(level: &Level, program: &Program) -> Result<Phases, Error> {
        Ok(Phases(Inquiry::new(Problem::new(level, program, Tracing::Off, &meter())?)))
    }

    /// Returns the number of nodes.
    pub fn unroll(&self) -> Result<usize, Error> {
        let Problem { level, program, .. } = &*self.0.world;
        Ok(problem::runs(level, program, Approach::USUAL, &meter())?.0.graph.nodes().len())
    }

    /// Returns the number of wires.
    pub fn encode(&self) -> Result<usize, Error> {
        let Problem { level, program, runs, .. } = &*self.0.world;
        Ok(wires::encode(level, program, runs, Strategy::TUNED, &meter())?.0.circuit.wires())
    }

    /// Makes the verdict's clauses and SAT calls, with no replay. Returns whether there is a timeline.
    pub fn solve(&self) -> Result<bool, Error> {
        let model = |wanted| self.0.model(wanted, &meter());
        Ok(model(!self.0.encoding().won)?.is_some() || model(Lit::TRUE)?.is_some())
    }
}

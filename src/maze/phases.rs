//! The pipeline one phase at a time, for the benchmarks. None of this is stable.

use super::check::{Maze, scheduler, wires};
use super::lang::Program;
use super::level::Level;
use super::reduce::{Strategy, Tracing};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::encode::circuit::Lit;
use crate::engine::inference::decide::Conditioned;

/// A level and a program with every phase done once, so that any one can be done again.
pub struct Phases(Conditioned<Maze>);

fn meter() -> Meter {
    Meter::start(&Limits::default())
}

impl Phases {
    pub fn new(level: &Level, program: &Program) -> Result<Phases, Error> {
        Ok(Phases(Conditioned::new(scheduler::encode(level, program, (Strategy::TUNED, Tracing::Off), &meter())?)))
    }

    /// Returns the number of nodes.
    pub fn unroll(&self) -> Result<usize, Error> {
        let Maze { level, program, .. } = &*self.0.world;
        Ok(scheduler::unroll(level, program, (Strategy::TUNED, Tracing::Off), &meter())?.graph.nodes().len())
    }

    /// Returns the number of wires.
    pub fn encode(&self) -> Result<usize, Error> {
        let Maze { level, program, runs, .. } = &*self.0.world;
        Ok(wires::encode(level, program, runs, Strategy::TUNED, &meter())?.0.circuit.wires())
    }

    /// Makes the verdict's clauses and SAT calls, with no replay. Returns whether there is a timeline.
    pub fn solve(&self) -> Result<bool, Error> {
        let model = |wanted| self.0.model(wanted, &meter());
        Ok(model(!self.0.encoding().won)?.is_some() || model(Lit::TRUE)?.is_some())
    }
}

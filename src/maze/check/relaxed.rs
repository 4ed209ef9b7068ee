//! Runs that need not be timelines, because their facts are only supposed. They show what rules a run out.

use super::wires::{self, Wires};
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::Values;
use crate::engine::encode::encoding::Encoding;
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::reduce::{RelaxedGraph, Strategy};
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::history::Answers;
use crate::maze::timeline::run::Run;

/// Like a [`Maze`](super::Maze), but nothing is pruned for want of a cause.
pub(crate) struct RelaxedProblem {
    pub level: Level,
    pub program: Program,
    unrolled: RelaxedGraph,
    pub encoding: Encoding<Fact>,
    pub wires: Wires,
}

impl RelaxedProblem {
    pub fn new(level: &Level, program: &Program, meter: &Meter) -> Result<RelaxedProblem, Stop> {
        let unrolled = RelaxedGraph::unroll(level, program, meter)?;
        let (encoding, wires) = wires::encode(level, program, &unrolled.runs, Strategy::TUNED, meter)?;
        Ok(RelaxedProblem { level: level.clone(), program: program.clone(), unrolled, encoding, wires })
    }

    /// The run in which robots read the inputs of `values`, with every read noted.
    pub fn run(&self, values: &Values, meter: &Meter) -> Result<Run, Stop> {
        Run::new(&self.level, &self.program, &RelaxedAnswers { relaxed: self, values }, true, meter)
    }
}

struct RelaxedAnswers<'s> {
    relaxed: &'s RelaxedProblem,
    values: &'s Values,
}

impl Answers for RelaxedAnswers<'_> {
    fn holds(&self, fact: Fact) -> bool {
        let RelaxedProblem { unrolled, encoding, .. } = self.relaxed;
        unrolled
            .fixed(fact)
            .unwrap_or_else(|| encoding.unknown(fact).is_some_and(|unknown| self.values.get(unknown.input)))
    }

    fn next_change(&self, fact: Fact) -> Option<Tick> {
        self.relaxed.unrolled.next_change(fact)
    }
}

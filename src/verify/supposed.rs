//! Runs that need not be timelines, because their facts are only supposed. They show what rules a run out.

use crate::encode::Encoding;
use crate::encode::circuit::{Circuit, Lit, Values};
use crate::encode::cnf::Clauses;
use crate::geometry::Tick;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Meter, Stop};
use crate::rules::facts::Fact;
use crate::timeline::history::Answers;
use crate::timeline::run::Run;
use crate::unroll::Supposing;

/// Like a [`Problem`](super::problem::Problem), but nothing is pruned for want of a cause.
pub(crate) struct Suppositions {
    pub level: Level,
    pub program: Program,
    pub unrolled: Supposing,
    pub encoding: Encoding,
}

/// The encoding with a switch for each fact that needs a cause. Facts whose switch is off are free.
pub(crate) struct Switched {
    pub circuit: Circuit,
    pub demands: Clauses,
    /// In the order in which the graph first reads the facts.
    pub switches: Vec<(Fact, Lit)>,
}

impl Suppositions {
    pub fn new(level: &Level, program: &Program, traced: bool, meter: &Meter) -> Result<Suppositions, Stop> {
        let unrolled = Supposing::unroll(level, program, traced, meter)?;
        let encoding = Encoding::new(level, program, &unrolled.graph, meter)?;
        Ok(Suppositions { level: level.clone(), program: program.clone(), unrolled, encoding })
    }

    pub fn switched(&self) -> Switched {
        let mut switched =
            Switched { circuit: self.encoding.circuit.clone(), demands: Clauses::default(), switches: Vec::new() };
        for unknown in &self.encoding.unknowns {
            if let Some(definition) = unknown.definition {
                let switch = switched.circuit.input();
                switched.demands.add_equality(switch, unknown.input, definition);
                switched.switches.push((unknown.fact, switch));
            }
        }
        switched
    }

    /// The run in which robots read the inputs of `values`, with every read noted.
    pub fn run(&self, values: &Values, meter: &Meter) -> Result<Run, Stop> {
        Run::new(&self.level, &self.program, &Supposed { suppositions: self, values }, true, meter)
    }
}

struct Supposed<'s> {
    suppositions: &'s Suppositions,
    values: &'s Values,
}

impl Answers for Supposed<'_> {
    fn holds(&self, fact: Fact) -> bool {
        let Suppositions { unrolled, encoding, .. } = self.suppositions;
        unrolled
            .fixed(fact)
            .unwrap_or_else(|| encoding.unknown(fact).is_some_and(|unknown| self.values.get(unknown.input)))
    }

    fn next_change(&self, fact: Fact) -> Option<Tick> {
        self.suppositions.unrolled.next_change(fact)
    }
}

//! A level and a program, unrolled and encoded.

use crate::encode::Encoding;
use crate::encode::circuit::{Circuit, Lit, Values};
use crate::encode::cnf::Cnf;
use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Meter, Stop};
use crate::rules::facts::Fact;
use crate::sat::Solver;
use crate::timeline::Timeline;
use crate::timeline::history::{Bit, History};
use crate::unroll::{self, graph::Graph};

/// Plain data, so it can be shared between threads and asked many questions.
pub(crate) struct Problem {
    pub level: Level,
    pub program: Program,
    pub graph: Graph,
    pub encoding: Encoding,
}

impl Problem {
    pub fn new(level: &Level, program: &Program, traced: bool, meter: &Meter) -> Result<Problem, Stop> {
        let graph = unroll::unroll(level, program, traced, meter)?;
        let encoding = Encoding::new(level, program, &graph, meter)?;
        Ok(Problem { level: level.clone(), program: program.clone(), graph, encoding })
    }

    /// The formula of the timelines in which all of `wanted` hold. `circuit` is the encoding's, or an extension of it.
    ///
    /// The wishes are clauses rather than assumptions, so that the solver simplifies the formula by them for good.
    pub fn cnf(&self, circuit: &Circuit, wanted: &[Lit], watched: &[Lit], meter: &Meter) -> Result<Cnf, Stop> {
        let mut demands = self.encoding.consistency();
        wanted.iter().for_each(|&wish| demands.add([wish]));
        self.encoding.cnf(circuit, demands, watched, meter)
    }

    /// A model of [`cnf`](Problem::cnf).
    pub fn find(&self, circuit: &Circuit, wanted: &[Lit], meter: &Meter) -> Result<Option<Values>, Error> {
        if wanted.contains(&Lit::FALSE) {
            return Ok(None);
        }
        meter.scoped(|| Solver::new(circuit, &self.cnf(circuit, wanted, &[], meter)?, meter)?.solve(&[]))
    }

    /// The timeline of a model, replayed.
    pub fn timeline(&self, values: &Values, meter: &Meter) -> Result<Timeline, Error> {
        meter.poll()?;
        let encoding = &self.encoding;
        let events =
            self.graph.events.iter().filter(|&&(_, node)| values.get(encoding.reaches(node))).map(|&(event, _)| event);
        let bits = encoding.unknowns.iter().filter_map(|unknown| match unknown.fact {
            Fact::Bit { bit } if values.get(unknown.is_read) => Some(Bit { bit, value: values.get(unknown.input) }),
            _ => None,
        });
        meter.scoped(|| {
            let history = History::of(&self.level, events, bits, meter)?;
            match Timeline::replayed(&self.level, &self.program, &history, None, meter) {
                Ok(timeline) if timeline.is_won() != values.get(encoding.won) => {
                    Err(Error::Internal("the formula and the replay disagree on who won".into()))
                }
                Err(Error::NotATimeline(why)) => Err(Error::Internal(format!("a model failed its replay: {why}"))),
                replayed => replayed,
            }
        })
    }
}

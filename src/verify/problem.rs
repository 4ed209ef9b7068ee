//! A level and a program, unrolled and encoded.

use super::wires::{self, Wires};
use crate::engine::circuit::Values;
use crate::engine::encoding::Encoding;
use crate::engine::inquiry::Encoded;
use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::Meter;
use crate::rules::facts::Fact;
use crate::shortcuts::{self, RunGraph, Strategy};
use crate::timeline::Timeline;
use crate::timeline::history::{Bit, History};

/// Plain data, so it can be shared between threads and asked many questions.
pub(crate) struct Problem {
    pub level: Level,
    pub program: Program,
    pub runs: RunGraph,
    pub encoding: Encoding<Fact>,
    pub wires: Wires,
}

impl Problem {
    /// `traced` keeps what queries need.
    pub fn new(level: &Level, program: &Program, traced: bool, meter: &Meter) -> Result<Problem, Error> {
        Problem::with_strategy(level, program, Strategy::TUNED, traced, meter)
    }

    pub fn with_strategy(
        level: &Level,
        program: &Program,
        strategy: Strategy,
        traced: bool,
        meter: &Meter,
    ) -> Result<Problem, Error> {
        level.check_program(program)?;
        let runs = shortcuts::unroll(level, program, strategy, traced, meter)?;
        let (encoding, wires) = wires::encode(level, program, &runs, strategy, meter)?;
        Ok(Problem { level: level.clone(), program: program.clone(), runs, encoding, wires })
    }
}

impl Encoded for Problem {
    type Fact = Fact;
    type Timeline = Timeline;

    fn encoding(&self) -> &Encoding<Fact> {
        &self.encoding
    }

    fn replay(&self, values: &Values, meter: &Meter) -> Result<Timeline, Error> {
        meter.poll()?;
        let encoding = &self.encoding;
        let events = self
            .runs
            .graph
            .events
            .iter()
            .filter(|&&(_, node)| values.get(encoding.reaches(node)))
            .map(|&(event, _)| event);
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

//! A level and a program, unrolled and encoded.

use std::sync::Arc;

use super::debts::{self, Raced};
use super::wires::{self, Wires};
use crate::base::error::Error;
use crate::base::limits::{Advise, Meter, Phase};
use crate::engine::encode::circuit::Values;
use crate::engine::encode::encoding::Encoding;
use crate::engine::study::conditioned::{Encoded, Inquiry};
use crate::engine::study::enumerate::Walk;
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::reduce::lives::Lives;
use crate::maze::reduce::{self, Approach, RunGraph, Strategy, Tracing, Unrolled};
use crate::maze::rules::facts::{Fact, WorldEvent};
use crate::maze::timeline::Timeline;
use crate::maze::timeline::history::{Bit, History};

/// Plain data, so it can be shared between threads and asked many questions.
pub(crate) struct Problem {
    pub level: Level,
    pub program: Program,
    pub runs: RunGraph,
    pub encoding: Encoding<Fact>,
    pub wires: Wires,
    /// Whether the graph holds only the runs of the consistent pasts, which were found first.
    pub is_split: bool,
    strategy: Strategy,
}

impl Problem {
    pub fn new(level: &Level, program: &Program, tracing: Tracing, meter: &Meter) -> Result<Problem, Error> {
        Problem::by(level, program, Approach { tracing, ..Approach::USUAL }, meter)
    }

    pub fn by(level: &Level, program: &Program, approach: Approach, meter: &Meter) -> Result<Problem, Error> {
        level.check_program(program)?;
        Problem::of_runs((level, program), runs(level, program, approach, meter)?, approach, meter)
    }

    /// The problem whose only run is that of `timeline`, with what queries need.
    pub fn of_timeline(timeline: &Timeline, meter: &Meter) -> Result<Problem, Error> {
        let (level, program) = (timeline.level(), timeline.program());
        let (past, approach) = (
            std::slice::from_ref(timeline.history()),
            Approach { tracing: Tracing::VisitsAndLives, ..Approach::USUAL },
        );
        let runs = reduce::unroll_after(level, program, (Tick::MAX, past), approach, meter)?;
        Problem::of_runs((level, program), (runs, true), approach, meter)
    }

    fn of_runs(
        (level, program): (&Level, &Program),
        (runs, is_split): (RunGraph, bool),
        approach: Approach,
        meter: &Meter,
    ) -> Result<Problem, Error> {
        meter.hold(runs.bytes())?;
        let problem = wires::encode(level, program, &runs, approach.strategy, meter);
        let (encoding, wires) = problem.advised(|| advice(level, &runs))?;
        Ok(Problem {
            level: level.clone(),
            program: program.clone(),
            runs,
            encoding,
            wires,
            is_split,
            strategy: approach.strategy,
        })
    }

    /// The lives in this graph. Few queries need them, so they are not kept but come from unrolling again, which goes
    /// by counts alone and so makes the same nodes.
    pub fn lives(&self, meter: &Meter) -> Result<Lives, Error> {
        let approach = Approach { strategy: self.strategy, tracing: Tracing::VisitsAndLives, ..Approach::USUAL };
        let (again, _) = meter.scoped(|| runs(&self.level, &self.program, approach, meter))?;
        if again.graph.nodes().len() != self.runs.graph.nodes().len() {
            return Err(Error::Internal("a second unrolling gave another graph".into()));
        }
        let lives = again.marks.trace.and_then(|trace| trace.lives).unwrap_or_default();
        meter.hold(lives.bytes())?;
        Ok(lives)
    }
}

/// The graph of every run that can be a timeline, and whether it is split by pasts.
pub(crate) fn runs(
    level: &Level,
    program: &Program,
    mut approach: Approach,
    meter: &Meter,
) -> Result<(RunGraph, bool), Error> {
    // A past alone can't bear out what a recording logs of the future.
    approach.strategy.split_after.take_if(|_| program.recording().is_some());
    let (horizon, pasts) = match debts::race(level, program, approach, meter)? {
        Raced::Unrolled(Unrolled::Whole(runs)) => return Ok((*runs, false)),
        Raced::Listed(timelines) => (Tick::MAX, timelines),
        Raced::Unrolled(Unrolled::Horizon(horizon)) => {
            approach.strategy.split_after = None;
            match pasts(&level.with_deadline(horizon), program, approach, meter)? {
                Pasts::Few(pasts) => (horizon, pasts),
                Pasts::None(contradictory) => return Ok((*contradictory, true)),
                Pasts::Many => return runs(level, program, approach, meter),
            }
        }
    };
    Ok((reduce::unroll_after(level, program, (horizon, &pasts), approach, meter)?, true))
}

enum Pasts {
    /// There is no timeline, as this graph of the runs up to the horizon shows.
    None(Box<RunGraph>),
    Few(Vec<History>),
    Many,
}

/// The timelines of a level that ends at the horizon.
fn pasts(shortened: &Level, program: &Program, approach: Approach, meter: &Meter) -> Result<Pasts, Error> {
    meter.scoped(|| {
        let all = Inquiry::new(Problem::by(shortened, program, Approach { tracing: Tracing::Off, ..approach }, meter)?);
        let (mut walk, mut pasts) = (Walk::new(None), Vec::new());
        while let Some(model) = walk.next_model(&all, meter) {
            if pasts.len() == approach.strategy.most_pasts {
                return Ok(Pasts::Many);
            }
            let model = model?;
            let (events, bits) = all.world.happenings(&model);
            pasts.push(meter.scoped(|| History::of(shortened, events.into_iter(), bits, meter))?);
        }
        let contradictory = Arc::into_inner(all.world).filter(|_| pasts.is_empty());
        Ok(contradictory.map_or(Pasts::Few(pasts), |problem| Pasts::None(Box::new(problem.runs))))
    })
}

/// Says what is large about a graph that is whole, for a call that then gives up on it.
fn advice(level: &Level, runs: &RunGraph) -> String {
    let busiest = reduce::busiest_fork(level, &runs.graph);
    format!("{busiest}; lower the energy, set a deadline, or have the robot meet fewer doors and boxes")
}

impl Problem {
    /// The events of a model, and the hidden bits that it meets.
    fn happenings(&self, values: &Values) -> (Vec<WorldEvent>, impl Iterator<Item = Bit>) {
        let events = self.runs.graph.events.iter().filter(|&&(_, node)| values.get(self.encoding.reaches(node)));
        let read = self.encoding.unknowns.iter().filter(|unknown| values.get(unknown.is_read));
        (
            events.map(|&(event, _)| event).collect(),
            read.filter_map(|unknown| Bit::read(unknown.fact, values.get(unknown.input))),
        )
    }
}

impl Encoded for Problem {
    type Fact = Fact;
    type Timeline = Timeline;

    fn encoding(&self) -> &Encoding<Fact> {
        &self.encoding
    }

    fn advice(&self, phase: Phase) -> String {
        if phase != Phase::Replaying {
            return advice(&self.level, &self.runs);
        }
        match self.level.index().copying_portal() {
            Some(cell) => format!(
                "one timeline has too many steps, as the portal at {cell} copies the robot; lower its energy or set a deadline"
            ),
            None => "one timeline has too many steps; lower the energy or set a deadline".into(),
        }
    }

    fn replay(&self, values: &Values, meter: &Meter) -> Result<Timeline, Error> {
        meter.poll()?;
        meter.scoped(|| {
            let (events, bits) = self.happenings(values);
            match Timeline::of_events(&self.level, &self.program, events, bits, meter) {
                Ok(timeline) if timeline.is_won() != values.get(self.encoding.won) => {
                    Err(Error::Internal("the formula and the replay disagree on who won".into()))
                }
                Err(Error::NotATimeline(why)) => Err(Error::Internal(format!("a model failed its replay: {why}"))),
                replayed => replayed,
            }
        })
    }
}

//! A level and a program, unrolled and encoded.

use super::discrepancy::Discrepancy;
use super::whereabouts::Whereabouts;
use super::wires::{self, Wires};
use crate::base::error::Error;
use crate::base::limits::{Advise, Meter, Phase, Stop};
use crate::engine::encode::circuit::Values;
use crate::engine::encode::encoding::Encoding;
use crate::engine::inference::decide::Encoded;
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::reduce::{self, Approach, RunGraph, Strategy, Tracing};
use crate::maze::rules::facts::{Fact, WorldEvent};
use crate::maze::timeline::Timeline;
use crate::maze::timeline::history::Bit;
use crate::maze::timeline::memo::Memo;

/// A level and a program, unrolled and encoded: the world of a [`Study`](crate::Study).
pub struct Maze {
    pub(crate) level: Level,
    pub(crate) program: Program,
    pub(crate) runs: RunGraph,
    pub(crate) encoding: Encoding<Fact>,
    pub(crate) wires: Wires,
    /// It is empty unless the runs were traced.
    pub(crate) whereabouts: Whereabouts,
    /// Whether the graph holds only the runs of the consistent pasts, which were found first.
    pub(crate) is_split: bool,
    pub(super) strategy: Strategy,
}

impl Maze {
    pub(super) fn new(
        level: &Level,
        program: &Program,
        (mut runs, is_split): (RunGraph, bool),
        strategy: Strategy,
        meter: &Meter,
    ) -> Result<Maze, Stop> {
        meter.hold(runs.bytes())?;
        let (encoding, wires) =
            wires::encode(level, program, &runs, strategy, meter).advised(|| advice(level, &runs))?;
        let whereabouts =
            Whereabouts::new(runs.marks.trace.take().unwrap_or_default(), meter).advised(|| advice(level, &runs))?;
        Ok(Maze {
            level: level.clone(),
            program: program.clone(),
            runs,
            encoding,
            wires,
            whereabouts,
            is_split,
            strategy,
        })
    }

    /// The one whose only run is that of `timeline`, with what queries need.
    pub(crate) fn of_timeline(timeline: &Timeline, meter: &Meter) -> Result<Maze, Stop> {
        let (level, program, past) = (timeline.level(), timeline.program(), std::slice::from_ref(timeline.history()));
        let approach = Approach { tracing: Tracing::VisitsAndLives, ..Approach::USUAL };
        let runs = reduce::unroll_after(level, program, (Tick::MAX, past), approach, meter)?;
        Maze::new(level, program, (runs, true), approach.strategy, meter)
    }
}

/// Says what is large about a graph that is whole, for a call that then gives up on it.
fn advice(level: &Level, runs: &RunGraph) -> String {
    let busiest = reduce::busiest_fork(level, &runs.graph);
    format!("{busiest}; lower the energy, set a deadline, or have the robot meet fewer doors and boxes")
}

impl Maze {
    /// The events of a model, and the hidden bits that it meets.
    pub(super) fn happenings(&self, values: &Values) -> (Vec<WorldEvent>, impl Iterator<Item = Bit>) {
        let events = self.runs.graph.events.iter().filter(|&&(_, node)| values.get(self.encoding.reaches(node)));
        let read = self.encoding.unknowns.iter().filter(|unknown| values.get(unknown.is_read));
        (
            events.map(|&(event, _)| event).collect(),
            read.filter_map(|unknown| Bit::read(unknown.fact, values.get(unknown.input))),
        )
    }
}

#[allow(private_interfaces, reason = "as in the trait")]
impl Encoded for Maze {
    type Fact = Fact;
    type Timeline = Timeline;
    type Discrepancy = Discrepancy;
    type Memo = Memo;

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

    fn discrepancy(&self, meter: &Meter) -> Result<Option<Discrepancy>, Error> {
        Discrepancy::find(&self.level, &self.program, meter)
    }

    fn replay(&self, values: &Values, meter: &Meter) -> Result<Timeline, Error> {
        self.replay_next(values, &mut Memo::unused(), meter)
    }

    fn replay_next(&self, values: &Values, memo: &mut Memo, meter: &Meter) -> Result<Timeline, Error> {
        meter.poll()?;
        meter.scoped(|| {
            let (events, bits) = self.happenings(values);
            match Timeline::of_events(&self.level, &self.program, events, bits, memo, meter) {
                Ok(timeline) if timeline.is_won() != values.get(self.encoding.won) => {
                    Err(Error::Internal("the formula and the replay disagree on who won".into()))
                }
                Err(Error::NotATimeline(why)) => Err(Error::Internal(format!("a model failed its replay: {why}"))),
                replayed => replayed,
            }
        })
    }
}

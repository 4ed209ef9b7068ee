//! Where the robots are and what code they run, which only queries need.

use rustc_hash::FxHashMap;

use super::lives::Lives;
use super::task::Tracing;
use crate::base::limits::{Meter, Stop, room_of};
use crate::engine::unroll::NodeId;
use crate::maze::geometry::{Cell, Heading, Tick};
use crate::maze::lang::Program;
use crate::maze::lang::machine::Machine;
use crate::maze::level::Level;
use crate::maze::rules::action::{self, End, Move, Passage, State, Vehicle};

/// A robot that is in `cell` at `count` ticks, `stride` apart, with one less energy at each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    pub node: NodeId,
    pub cell: Cell,
    pub heading: Heading,
    pub energy: u32,
    pub tick: Tick,
    pub count: u32,
    pub stride: Tick,
    /// A tile moves it on, and the same self is on another cell in the same tick.
    pub in_transit: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub visits: Vec<Visit>,
    /// Each program line with a node in which it runs. Pairs may repeat.
    pub lines: Vec<(u32, NodeId)>,
    pub lives: Option<Lives>,
    /// The latest node in which each line was seen to run, which saves most repeats.
    latest: FxHashMap<u32, NodeId>,
}

fn once_at(state: &State, node: NodeId) -> Visit {
    let State { cell, heading, energy, tick, .. } = *state;
    Visit { node, cell, heading, energy, tick, count: 1, stride: 0, in_transit: false }
}

impl Trace {
    pub(super) fn new(tracing: Tracing) -> Option<Trace> {
        let lives = (tracing == Tracing::VisitsAndLives).then(Lives::default);
        (tracing != Tracing::Off).then(|| Trace { lives, ..Trace::default() })
    }

    pub(super) fn start(&mut self, state: &State) {
        self.visits.push(once_at(state, NodeId::ROOT));
        self.lives.iter_mut().for_each(|lives| lives.start(state));
    }

    /// Notes where a robot stands, and where it and its copies land. One that crashes is nowhere.
    pub(super) fn stand(
        &mut self,
        level: &Level,
        moved: &Move,
        count: u32,
        result: &Result<Passage, (End, State)>,
        node: NodeId,
    ) {
        if matches!(result, Err((End::Crash(_), _))) {
            return;
        }
        let stride = action::idle_stride(level.tile(moved.state.cell), moved.state.tick).unwrap_or(0);
        let jump = result.as_ref().ok().filter(|passage| passage.vehicle.is_some());
        let in_transit = jump
            .is_some_and(|passage| passage.vehicle != Some(Vehicle::Rewind) && passage.state.cell != moved.state.cell);
        let standing = Visit { count, stride, in_transit, ..once_at(&moved.state, node) };
        self.visits.push(standing);
        if count > 1 && action::ride(level.tile(moved.state.cell)).is_some() {
            // Each landing but the last is one tick before the next stand.
            self.visits.push(Visit { tick: standing.tick + stride - 1, count: count - 1, ..standing });
        }
        self.visits.extend(jump.into_iter().flat_map(Passage::arrivals).map(|arrival| once_at(&arrival, node)));
    }

    /// Notes the lines that a robot runs up to its next action.
    pub(super) fn code(
        &mut self,
        program: &Program,
        machine: &mut Machine,
        state: &State,
        node: NodeId,
        meter: &Meter,
    ) -> Result<(), Stop> {
        machine.trace(state.control, state.sight, meter, |pc| {
            let line = program.code().at(pc).span.line;
            if self.latest.insert(line, node) != Some(node) {
                self.lines.push((line, node));
            }
        })
    }

    pub(super) fn bytes(&self) -> usize {
        room_of(&self.visits) + room_of(&self.lines) + self.lives.as_ref().map_or(0, Lives::bytes)
    }
}

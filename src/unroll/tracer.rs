//! Fills in a graph's [`Trace`](super::graph::Trace), if it has one.

use rustc_hash::FxHashMap;

use super::graph::{Graph, NodeId, Presence};
use crate::geometry::Sight;
use crate::lang::Program;
use crate::lang::machine::{Control, Machine};
use crate::level::Level;
use crate::limits::{Meter, Stop};
use crate::rules::action::{self, End, Move, Passage, State, Vehicle};

#[derive(Default)]
pub(super) struct Tracer {
    /// The latest node in which each line was seen to run, which saves most repeats.
    latest: FxHashMap<u32, NodeId>,
}

fn once_at(state: &State, node: NodeId) -> Presence {
    let State { cell, heading, energy, tick, .. } = *state;
    Presence { node, cell, heading, energy, tick, count: 1, stride: 0, in_transit: false }
}

impl Tracer {
    pub fn start(&self, graph: &mut Graph, state: &State) {
        if let Some(trace) = &mut graph.trace {
            trace.presences.push(once_at(state, NodeId::ROOT));
        }
    }

    /// Notes where a robot stands, and where it and its copies land. One that crashes is nowhere.
    #[inline]
    pub fn stand(
        &self,
        graph: &mut Graph,
        level: &Level,
        moved: &Move,
        count: u32,
        result: &Result<Passage, (End, State)>,
        node: NodeId,
    ) {
        let Some(trace) = &mut graph.trace else { return };
        if matches!(result, Err((End::Crash(_), _))) {
            return;
        }
        let tile = level.tile(moved.state.cell);
        let stride = action::idle_stride(tile, moved.state.tick).unwrap_or(0);
        let vehicle = result.as_ref().ok().and_then(|passage| passage.vehicle);
        let standing =
            Presence { count, stride, in_transit: vehicle == Some(Vehicle::Portal), ..once_at(&moved.state, node) };
        trace.presences.push(standing);
        if count > 1 && action::moves_robots(tile) {
            // Each landing but the last is one tick before the next stand.
            trace.presences.push(Presence { tick: standing.tick + stride - 1, count: count - 1, ..standing });
        }
        if let (Ok(passage), Some(_)) = (result, vehicle) {
            trace.presences.extend(passage.arrivals().map(|arrival| once_at(&arrival, node)));
        }
    }

    /// Notes the lines that run from `control` up to the next action.
    pub fn code(
        &mut self,
        graph: &mut Graph,
        program: &Program,
        machine: &mut Machine,
        (control, sight): (Control, Sight),
        node: NodeId,
        meter: &Meter,
    ) -> Result<(), Stop> {
        let Some(trace) = &mut graph.trace else { return Ok(()) };
        machine.trace(control, sight, meter, |pc| {
            let line = program.code().at(pc).span.line;
            if self.latest.insert(line, node) != Some(node) {
                trace.lines.push((line, node));
            }
        })
    }
}

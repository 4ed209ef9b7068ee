//! The graph of a maze's runs, with what happens in each node besides events.

use super::trace::Trace;
use crate::engine::unroll::{Graph, NodeId};
use crate::geometry::Cell;
use crate::limits::room_of;
use crate::rules::facts::{Fact, WorldEvent};

#[derive(Debug)]
pub(crate) struct RunGraph {
    pub graph: Graph<Fact, WorldEvent>,
    pub marks: Marks,
}

/// What decides whether a run is won, or is asked about it, and changes no fact.
#[derive(Debug, Default)]
pub(crate) struct Marks {
    pub targets: Vec<(Cell, NodeId)>,
    pub crashes: Vec<NodeId>,
    pub faults: Vec<NodeId>,
    /// Where each logged action of a recording, by its index, turns out as logged.
    pub borne_out: Vec<(usize, NodeId)>,
    pub trace: Option<Trace>,
}

impl RunGraph {
    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.marks.bytes()
    }
}

impl Marks {
    pub fn bytes(&self) -> usize {
        let traced = self.trace.as_ref().map_or(0, Trace::bytes);
        room_of(&self.targets) + room_of(&self.crashes) + room_of(&self.faults) + room_of(&self.borne_out) + traced
    }
}

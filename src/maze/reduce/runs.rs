//! The graph of a maze's runs, with what happens in each node besides events.

use super::lives::Lives;
use super::task::Tracing;
use super::trace::{Trace, Visit};
use crate::base::limits::room_of;
use crate::engine::unroll::{Graph, NodeId};
use crate::maze::geometry::Cell;
use crate::maze::rules::facts::{Fact, WorldEvent};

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
    /// Ways that no timeline takes, though nothing in the graph contradicts them.
    pub dead_ends: Vec<NodeId>,
    pub trace: Option<Trace>,
}

impl RunGraph {
    pub(super) fn new(tracing: Tracing) -> RunGraph {
        RunGraph { graph: Graph::new(), marks: Marks::new(tracing) }
    }

    /// Adds the runs of `other`, as taken where `root` is reached.
    pub(super) fn graft(&mut self, other: RunGraph, root: NodeId) {
        let (moved, marks) = (self.graph.graft(other.graph, root), &mut self.marks);
        let Marks { targets, crashes, faults, borne_out, dead_ends, trace } = other.marks;
        marks.targets.extend(targets.into_iter().map(|(cell, node)| (cell, moved(node))));
        marks.borne_out.extend(borne_out.into_iter().map(|(index, node)| (index, moved(node))));
        for (ours, theirs) in
            [(&mut marks.crashes, crashes), (&mut marks.faults, faults), (&mut marks.dead_ends, dead_ends)]
        {
            ours.extend(theirs.into_iter().map(&moved));
        }
        if let (Some(ours), Some(theirs)) = (&mut marks.trace, trace) {
            ours.visits.extend(theirs.visits.into_iter().map(|visit| Visit { node: moved(visit.node), ..visit }));
            ours.lines.extend(theirs.lines.into_iter().map(|(line, node)| (line, moved(node))));
            ours.lives.iter_mut().zip(theirs.lives).for_each(|(ours, theirs)| ours.graft(theirs, &moved));
        }
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.marks.bytes()
    }
}

impl Marks {
    pub(super) fn new(tracing: Tracing) -> Marks {
        Marks { trace: Trace::new(tracing), ..Marks::default() }
    }

    pub(super) fn lives(&mut self) -> Option<&mut Lives> {
        self.trace.as_mut()?.lives.as_mut()
    }

    pub fn bytes(&self) -> usize {
        let of_trace = self.trace.as_ref().map_or(0, Trace::bytes);
        room_of(&self.targets) + room_of(&self.crashes) + room_of(&self.faults) + room_of(&self.borne_out) + of_trace
    }
}

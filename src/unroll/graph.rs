//! The unrolled runs, reduced to where they fork and join.
//!
//! A node stands for "some robot comes this way". A straight run, however long, stays in one node, and so do the
//! copies that a portal makes. A node's parents always have lower numbers.

use crate::geometry::{Cell, Heading, Tick};
use crate::limits::{Meter, Stop};
use crate::rules::facts::{Event, Fact};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    /// The way that is taken in every timeline.
    pub const ROOT: NodeId = NodeId(0);
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Root,
    /// The parent's way, when `fact` reads as `value`. The nodes for false and for true are added together.
    Read {
        parent: NodeId,
        fact: Fact,
        value: bool,
    },
    Join(Box<[NodeId]>),
}

/// A robot that is in `cell` at `count` ticks, `stride` apart, with one less energy at each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Presence {
    pub node: NodeId,
    pub cell: Cell,
    pub heading: Heading,
    pub energy: u32,
    pub tick: Tick,
    pub count: u32,
    pub stride: Tick,
    /// It stands on a portal, and the same self is at the destination in the same tick.
    pub in_transit: bool,
}

/// Where the robots are and what code they run, which only queries need.
#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub presences: Vec<Presence>,
    /// Each program line with a node in which it runs. Pairs may repeat.
    pub lines: Vec<(u32, NodeId)>,
}

#[derive(Debug)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    pub events: Vec<(Event, NodeId)>,
    pub targets: Vec<(Cell, NodeId)>,
    pub crashes: Vec<NodeId>,
    pub faults: Vec<NodeId>,
    /// Where each logged action of a recording, by its index, turns out as logged.
    pub borne_out: Vec<(usize, NodeId)>,
    pub trace: Option<Trace>,
}

impl Graph {
    pub fn new(traced: bool) -> Graph {
        Graph {
            nodes: vec![Node::Root],
            events: Vec::new(),
            targets: Vec::new(),
            crashes: Vec::new(),
            faults: Vec::new(),
            borne_out: Vec::new(),
            trace: traced.then(Trace::default),
        }
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// The ways on from `parent` when `fact` is false and when it is true.
    pub fn fork(&mut self, parent: NodeId, fact: Fact) -> [NodeId; 2] {
        [false, true].map(|value| self.add(Node::Read { parent, fact, value }))
    }

    /// A node of which nothing is known, for a pass that only gathers what may happen.
    pub fn unknown_node(&mut self) -> NodeId {
        self.add(Node::Join(Box::new([])))
    }

    /// The node that is reached by any of `ways`. Both sides of a fork together are just its parent.
    pub fn join(&mut self, ways: &mut Vec<NodeId>, meter: &Meter) -> Result<NodeId, Stop> {
        let mut folded = true;
        while std::mem::take(&mut folded) {
            meter.work(ways.len())?;
            ways.sort_unstable();
            ways.dedup();
            for at in 1..ways.len() {
                if let Node::Read { parent, value: true, .. } = self.nodes[ways[at].0 as usize]
                    && ways[at - 1].0 + 1 == ways[at].0
                {
                    (ways[at - 1], ways[at], folded) = (parent, parent, true);
                }
            }
        }
        Ok(match ways[..] {
            [only] | [only @ NodeId::ROOT, ..] => only,
            _ => {
                meter.hold_items::<NodeId>(ways.len())?;
                self.add(Node::Join(ways[..].into()))
            }
        })
    }

    /// The fact of each fork, with the node that reads it, in the graph's order.
    pub fn forks(&self) -> impl Iterator<Item = (NodeId, Fact)> {
        self.nodes.iter().filter_map(|node| match *node {
            Node::Read { parent, fact, value: true } => Some((parent, fact)),
            _ => None,
        })
    }

    /// The memory that the graph's lists take.
    pub fn bytes(&self) -> usize {
        fn of<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        let traced = self.trace.as_ref().map_or(0, |trace| of(&trace.presences) + of(&trace.lines));
        of(&self.nodes) + of(&self.events) + of(&self.targets) + of(&self.crashes) + of(&self.borne_out) + traced
    }
}

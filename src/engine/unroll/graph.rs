//! The unrolled runs, reduced to where they fork and join.
//!
//! A node stands for "some actor comes this way". A straight run, however long, stays in one node, and so do actors
//! that one act makes together.
//!
//! Invariant: a node's parents have lower numbers, and the two sides of a fork have adjacent ones, false first. So one
//! pass in order visits causes before effects, and a sorted list has the sides of a fork side by side.

use std::collections::BinaryHeap;

use crate::base::limits::{Meter, Stop, room_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(u32);

impl NodeId {
    /// The way that is taken in every timeline.
    pub const ROOT: NodeId = NodeId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Node<F> {
    Root,
    /// The parent's way, when `fact` reads as `value`.
    Read {
        parent: NodeId,
        fact: F,
        value: bool,
    },
    Join(Box<[NodeId]>),
}

#[derive(Debug)]
pub(crate) struct Graph<F, E> {
    nodes: Vec<Node<F>>,
    /// Each event with a node in which it happens.
    pub events: Vec<(E, NodeId)>,
    /// The memory that the lists of all joins take.
    join_bytes: usize,
}

/// The size of a graph, to which it can be cut back if it has gained only forks and events.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Extent {
    pub nodes: usize,
    pub events: usize,
}

impl<F: Copy, E> Graph<F, E> {
    pub fn new() -> Graph<F, E> {
        Graph { nodes: vec![Node::Root], events: Vec::new(), join_bytes: 0 }
    }

    /// Every node, parents first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (NodeId, &Node<F>)> {
        self.nodes.iter().enumerate().map(|(number, node)| (NodeId(number as u32), node))
    }

    /// The fact of each fork, in the graph's order.
    pub fn forked_facts(&self) -> impl Iterator<Item = F> {
        self.nodes.iter().filter_map(|node| match *node {
            Node::Read { fact, value: true, .. } => Some(fact),
            _ => None,
        })
    }

    fn add(&mut self, node: Node<F>) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// The ways on from `parent` when `fact` is false and when it is true.
    pub fn fork(&mut self, parent: NodeId, fact: F) -> [NodeId; 2] {
        debug_assert!(parent.index() < self.nodes.len());
        [false, true].map(|value| self.add(Node::Read { parent, fact, value }))
    }

    /// A node of which nothing is known, for a graph that only gathers what may happen and is never encoded.
    pub fn unknown_node(&mut self) -> NodeId {
        self.add(Node::Join(Box::new([])))
    }

    /// The node that forked, if `low` and `high` are the two sides of one fork.
    fn common_fork(&self, low: NodeId, high: NodeId) -> Option<NodeId> {
        match self.nodes[high.index()] {
            Node::Read { parent, value: true, .. } if low.0 + 1 == high.0 => Some(parent),
            _ => None,
        }
    }

    /// The node that is reached by any of `ways`. Both sides of a fork together are just its parent.
    pub fn join(&mut self, ways: &mut Vec<NodeId>, meter: &Meter) -> Result<NodeId, Stop> {
        let mut folded = true;
        while std::mem::take(&mut folded) {
            meter.work(ways.len())?;
            ways.sort_unstable();
            ways.dedup();
            for at in 1..ways.len() {
                if let Some(parent) = self.common_fork(ways[at - 1], ways[at]) {
                    (ways[at - 1], ways[at], folded) = (parent, parent, true);
                }
            }
        }
        Ok(match ways[..] {
            [only] | [only @ NodeId::ROOT, ..] => only,
            _ => {
                // The allocator rounds a small block up, and keeps a word beside it.
                self.join_bytes += size_of_val(&ways[..]) + 24;
                self.add(Node::Join(ways[..].into()))
            }
        })
    }

    /// Whether the shape of the graph shows that one of `nodes` is reached however the facts are read.
    ///
    /// It walks back from them: a way into a join leads to it, and so does a fork whose sides both do. Each node
    /// visited is taken from `allowance`, and once that is gone the answer is no.
    pub fn is_inevitable(&self, nodes: impl IntoIterator<Item = NodeId>, allowance: &mut usize) -> bool {
        let mut leading: BinaryHeap<NodeId> = nodes.into_iter().collect();
        while let Some(node) = leading.pop().filter(|_| *allowance > 0) {
            *allowance -= 1;
            match (&self.nodes[node.index()], leading.peek()) {
                (Node::Root, _) => return true,
                (_, Some(&next)) if next == node => {}
                (Node::Join(ways), _) => leading.extend(ways),
                (Node::Read { .. }, next) => leading.extend(next.and_then(|&next| self.common_fork(next, node))),
            }
        }
        false
    }

    /// Adds all of `other`, with `root` in place of its root. Returns where each of its nodes now is.
    pub fn graft(&mut self, other: Graph<F, E>, root: NodeId) -> impl Fn(NodeId) -> NodeId + use<F, E> {
        let offset = self.nodes.len() as u32 - 1;
        let moved = move |node: NodeId| if node == NodeId::ROOT { root } else { NodeId(node.0 + offset) };
        self.nodes.extend(other.nodes.into_iter().filter_map(|node| match node {
            Node::Root => None,
            Node::Read { parent, fact, value } => Some(Node::Read { parent: moved(parent), fact, value }),
            Node::Join(ways) => Some(Node::Join(ways.into_iter().map(moved).collect())),
        }));
        self.events.extend(other.events.into_iter().map(|(event, node)| (event, moved(node))));
        self.join_bytes += other.join_bytes;
        moved
    }

    pub fn extent(&self) -> Extent {
        Extent { nodes: self.nodes.len(), events: self.events.len() }
    }

    pub fn cut_back(&mut self, extent: Extent) {
        debug_assert!(self.nodes[extent.nodes..].iter().all(|node| matches!(node, Node::Read { .. })));
        self.nodes.truncate(extent.nodes);
        self.events.truncate(extent.events);
    }

    /// The memory that it takes, or soon will.
    pub fn bytes(&self) -> usize {
        room_of(&self.nodes) + room_of(&self.events) + self.join_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::limits::Limits;

    fn join(graph: &mut Graph<char, ()>, ways: &[NodeId]) -> NodeId {
        graph.join(&mut ways.to_vec(), &Meter::start(&Limits::default())).unwrap()
    }

    #[test]
    fn the_sides_of_a_fork_join_to_its_parent() {
        let mut graph = Graph::new();
        let [a, not_a] = graph.fork(NodeId::ROOT, 'a');
        let [b, not_b] = graph.fork(a, 'b');
        assert_eq!(join(&mut graph, &[not_b, b]), a);
        assert_eq!(join(&mut graph, &[b, not_a, not_b]), NodeId::ROOT);
        // These two are adjacent, but belong to different forks.
        assert_eq!(join(&mut graph, &[not_a, b]).index(), 5);
    }

    #[test]
    fn nodes_are_inevitable_only_if_every_branch_leads_to_one() {
        let mut graph = Graph::new();
        let [a, not_a] = graph.fork(NodeId::ROOT, 'a');
        let [b, not_b] = graph.fork(a, 'b');
        let met = join(&mut graph, &[not_a, b]);
        let [c, not_c] = graph.fork(met, 'c');
        assert!(graph.is_inevitable([c, not_b, not_c, c], &mut 100));
        assert!(!graph.is_inevitable([c, not_b, not_c], &mut 2));
        assert!(!graph.is_inevitable([c, not_c], &mut 100));
        assert!(!graph.is_inevitable([c, c, not_b], &mut 100));
    }
}

//! The part of a causal graph that matters most, for a picture with no room for all of it.

use crate::base::sort::CompactSort;
use std::collections::VecDeque;

use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

/// A causal graph in words.
pub(crate) type Labelled = DiGraph<Label, Link>;

/// The name of an edge. One that follows an actor's own order has none.
pub(crate) type Link = Option<String>;

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub text: String,
    /// Whether it is a state of the world, and not something that an actor does.
    pub is_state: bool,
    pub worth: Worth,
}

/// Some events of a graph, in its order, with the edges between them.
pub(super) struct Excerpt {
    pub nodes: Vec<NodeIndex>,
    pub edges: Vec<(NodeIndex, NodeIndex, Arrow)>,
}

pub(super) enum Arrow {
    Link(Link),
    /// An actor's way through so many events that are left out.
    Gap(usize),
}

impl Excerpt {
    pub fn new(graph: &Labelled, chosen: &[NodeIndex]) -> Excerpt {
        let mut is_shown = vec![false; graph.node_count()];
        chosen.iter().for_each(|node| is_shown[node.index()] = true);
        let nodes = graph.node_indices().filter(|node| is_shown[node.index()]).collect();
        let kept =
            graph.edge_references().filter(|edge| is_shown[edge.source().index()] && is_shown[edge.target().index()]);
        let mut edges: Vec<_> =
            kept.map(|edge| (edge.source(), edge.target(), Arrow::Link(edge.weight().clone()))).collect();

        // For each event, the last one shown on its actor's way to it, and how many lie between.
        let mut last_shown: Vec<Option<(NodeIndex, usize)>> = vec![None; graph.node_count()];
        for node in graph.node_indices() {
            let Some(order) = graph.edges_directed(node, Incoming).find(|edge| edge.weight().is_none()) else {
                continue;
            };
            let before = order.source();
            let further = last_shown[before.index()].map(|(from, gap)| (from, gap + 1));
            last_shown[node.index()] = if is_shown[before.index()] { Some((before, 0)) } else { further };
            if let Some((from, gap @ 1..)) = last_shown[node.index()].filter(|_| is_shown[node.index()]) {
                edges.push((from, node, Arrow::Gap(gap)));
            }
        }
        Excerpt { nodes, edges }
    }
}

/// Why an event is worth its room, the best reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Worth {
    /// It is in the story, so many events from the nearer end.
    Told(usize),
    /// It is a goal that is reached or missed, a journey back in time, or a false supposition.
    Landmark,
    /// It acts on the world or depends on it.
    Interaction,
    Routine,
}

/// Every event, the one that matters most first. Among equals, the one nearer to the story or a landmark comes first.
pub(super) fn by_importance(graph: &Labelled, story: &[NodeIndex]) -> Vec<NodeIndex> {
    let mut worth: Vec<_> = graph.node_weights().map(|label| label.worth).collect();
    for (at, node) in story.iter().enumerate() {
        if let Some(worth) = worth.get_mut(node.index()) {
            *worth = Worth::Told(at.min(story.len() - 1 - at));
        }
    }
    let distances = distances(graph, graph.node_indices().filter(|node| worth[node.index()] <= Worth::Landmark));
    let mut nodes: Vec<_> = graph.node_indices().collect();
    nodes.order_by_key(|node| (&worth[node.index()], distances[node.index()]));
    nodes
}

/// How many edges, in either direction, each event is from the nearest of `sources`.
fn distances(graph: &Labelled, sources: impl Iterator<Item = NodeIndex>) -> Vec<usize> {
    let mut distances = vec![usize::MAX; graph.node_count()];
    let mut queue: VecDeque<_> = sources.inspect(|node| distances[node.index()] = 0).collect();
    while let Some(node) = queue.pop_front() {
        for next in graph.neighbors_undirected(node) {
            if distances[next.index()] == usize::MAX {
                distances[next.index()] = distances[node.index()] + 1;
                queue.push_back(next);
            }
        }
    }
    distances
}

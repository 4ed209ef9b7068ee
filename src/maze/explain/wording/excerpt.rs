//! The part of a causal graph that matters most, for a picture with no room for all of it.

use std::collections::VecDeque;

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use crate::maze::explain::event::{CausalGraph, Kind, Link};

/// Some events of a graph, in its order, with the edges between them.
pub(super) struct Excerpt {
    pub nodes: Vec<NodeIndex>,
    pub edges: Vec<(NodeIndex, NodeIndex, Arrow)>,
}

pub(super) enum Arrow {
    Link(Link),
    /// A robot's way through so many events that are left out.
    Gap(usize),
}

impl Excerpt {
    pub fn new(graph: &CausalGraph, chosen: &[NodeIndex]) -> Excerpt {
        let mut is_shown = vec![false; graph.node_count()];
        chosen.iter().for_each(|node| is_shown[node.index()] = true);
        let nodes = graph.node_indices().filter(|node| is_shown[node.index()]).collect();
        let kept =
            graph.edge_references().filter(|edge| is_shown[edge.source().index()] && is_shown[edge.target().index()]);
        let mut edges: Vec<_> = kept.map(|edge| (edge.source(), edge.target(), Arrow::Link(*edge.weight()))).collect();

        // For each event, the last one shown on its robot's way to it, and how many lie between.
        let mut last_shown: Vec<Option<(NodeIndex, usize)>> = vec![None; graph.node_count()];
        for node in graph.node_indices() {
            let Some(order) = graph.edges_directed(node, Incoming).find(|edge| *edge.weight() == Link::Order) else {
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
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// It is in the story, so many events from the nearer end.
    Told(usize),
    /// It reaches or misses a target, or goes back in time, or is a false supposition.
    Landmark,
    /// It acts on the world or depends on it.
    Interaction,
    Routine,
}

/// Every event, the one that matters most first. Among equals, the one nearer to the story or a landmark comes first.
pub(super) fn by_importance(graph: &CausalGraph, story: &[NodeIndex]) -> Vec<NodeIndex> {
    let mut worth: Vec<_> = graph.node_indices().map(|node| own_worth(graph, node)).collect();
    for (at, node) in story.iter().enumerate() {
        if let Some(worth) = worth.get_mut(node.index()) {
            *worth = Worth::Told(at.min(story.len() - 1 - at));
        }
    }
    let distances = distances(graph, graph.node_indices().filter(|node| worth[node.index()] <= Worth::Landmark));
    let mut nodes: Vec<_> = graph.node_indices().collect();
    nodes.sort_by_key(|node| (&worth[node.index()], distances[node.index()]));
    nodes
}

fn own_worth(graph: &CausalGraph, node: NodeIndex) -> Worth {
    let mut edges = graph.edges_directed(node, Incoming).chain(graph.edges_directed(node, Outgoing));
    match graph[node].kind {
        Kind::Target | Kind::Missed | Kind::Supposed { .. } => Worth::Landmark,
        _ if graph[node].goes_back() => Worth::Landmark,
        Kind::Start { .. } => Worth::Interaction,
        _ if edges.any(|edge| !matches!(edge.weight(), Link::Order | Link::Sight)) => Worth::Interaction,
        _ => Worth::Routine,
    }
}

/// How many edges, in either direction, each event is from the nearest of `sources`.
fn distances(graph: &CausalGraph, sources: impl Iterator<Item = NodeIndex>) -> Vec<usize> {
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

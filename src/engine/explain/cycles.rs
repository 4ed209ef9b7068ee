//! Causal loops: the strongly connected components of a causal graph.

use std::collections::VecDeque;

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;

/// Events that are among their own causes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Loop {
    /// A strongly connected component of the graph, in order.
    #[cfg_attr(feature = "schemars", schemars(with = "Vec<u32>"))]
    pub members: Vec<NodeIndex>,
    /// A shortest cycle through its first fact, beginning there. Each has an edge to the next, the last to the first.
    #[cfg_attr(feature = "schemars", schemars(with = "Vec<u32>"))]
    pub cycle: Vec<NodeIndex>,
}

/// In the order of their first events.
pub(crate) fn find<N, E>(
    graph: &DiGraph<N, E>,
    is_fact: impl Fn(&N) -> bool,
    meter: &Meter,
) -> Result<Vec<Loop>, Stop> {
    meter.work(graph.node_count() + graph.edge_count())?;
    // Kosaraju's algorithm, because petgraph's Tarjan recurses as deep as a life is long.
    let mut components = petgraph::algo::kosaraju_scc(graph);
    components.retain(|members| members.len() > 1);
    components.iter_mut().for_each(|members| members.order());
    components.order();
    let tell = |members: Vec<NodeIndex>| {
        let first = members.iter().copied().find(|&node| is_fact(&graph[node])).unwrap_or(members[0]);
        Ok(Loop { cycle: shortest_cycle(graph, first, &members, meter)?, members })
    };
    components.into_iter().map(tell).collect()
}

fn shortest_cycle<N, E>(
    graph: &DiGraph<N, E>,
    first: NodeIndex,
    members: &[NodeIndex],
    meter: &Meter,
) -> Result<Vec<NodeIndex>, Stop> {
    let (mut reached_from, mut queue) = (FxHashMap::default(), VecDeque::from([first]));
    while let Some(node) = queue.pop_front().filter(|_| !reached_from.contains_key(&first)) {
        for next in graph.neighbors(node).filter(|next| members.binary_search(next).is_ok()) {
            meter.work(1)?;
            reached_from.entry(next).or_insert_with(|| {
                queue.push_back(next);
                node
            });
        }
    }
    let before = |node: &NodeIndex| reached_from.get(node).copied().filter(|&before| before != first);
    let mut cycle: Vec<_> = std::iter::successors(before(&first), before).chain([first]).collect();
    cycle.reverse();
    Ok(cycle)
}

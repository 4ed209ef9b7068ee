//! Causal loops: the strongly connected components of a causal graph.

use std::collections::VecDeque;

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::data::Loop;
use super::event::{CausalGraph, Kind};
use crate::limits::{Meter, Stop};

/// In the order of their first events.
pub(crate) fn find(graph: &CausalGraph, meter: &Meter) -> Result<Vec<Loop>, Stop> {
    meter.work(graph.node_count() + graph.edge_count())?;
    // Kosaraju's algorithm, because petgraph's Tarjan recurses as deep as a life is long.
    let mut components = petgraph::algo::kosaraju_scc(graph);
    components.retain(|members| members.len() > 1);
    components.iter_mut().for_each(|members| members.sort_unstable());
    components.sort_unstable();
    let tell = |members: Vec<NodeIndex>| Ok(Loop { cycle: shortest_cycle(graph, &members, meter)?, members });
    components.into_iter().map(tell).collect()
}

fn shortest_cycle(graph: &CausalGraph, members: &[NodeIndex], meter: &Meter) -> Result<Vec<NodeIndex>, Stop> {
    let is_fact = |node: &NodeIndex| matches!(graph[*node].kind, Kind::Fact { .. });
    let first = members.iter().copied().find(is_fact).unwrap_or(members[0]);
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

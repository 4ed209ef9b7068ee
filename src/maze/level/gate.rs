//! Gates, and the topological order in which signals can be worked out.

use petgraph::algo::toposort;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Turns a signal on while all of some other signals are on, and all of some more are off.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Gate {
    /// The signal that it drives.
    pub signal: u32,
    /// The signals that must all be on. There is at least one.
    pub all: Vec<u32>,
    /// Whether it sets the signal's latch, so that the signal stays on.
    #[serde(default)]
    pub latch: bool,
    /// The signals that must all be off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub none: Vec<u32>,
}

impl Gate {
    /// A plain gate that drives `signal` while `all` are on.
    pub fn new(signal: u32, all: impl IntoIterator<Item = u32>) -> Gate {
        Gate { signal, all: all.into_iter().collect(), latch: false, none: Vec::new() }
    }

    /// Makes it set the signal's latch.
    #[must_use]
    pub fn latching(self) -> Gate {
        Gate { latch: true, ..self }
    }

    /// Makes it hold only while `none` of these signals is on.
    #[must_use]
    pub fn unless(self, none: impl IntoIterator<Item = u32>) -> Gate {
        Gate { none: none.into_iter().collect(), ..self }
    }

    /// Each input, with whether it must be on for the gate to hold.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = (u32, bool)> {
        self.all.iter().map(|&signal| (signal, true)).chain(self.none.iter().map(|&signal| (signal, false)))
    }
}

/// Gives each signal that a gate names a rank above those that feed it, or returns a gate that is on a cycle.
pub(super) fn rank_signals(gates: &[Gate]) -> Result<FxHashMap<u32, u32>, usize> {
    let mut graph = DiGraph::<u32, ()>::new();
    let mut nodes = FxHashMap::default();
    for gate in gates {
        for (input, _) in gate.inputs() {
            let [from, to] =
                [input, gate.signal].map(|signal| *nodes.entry(signal).or_insert_with(|| graph.add_node(signal)));
            graph.add_edge(from, to, ());
        }
    }
    match toposort(&graph, None) {
        Ok(order) => Ok(order.into_iter().zip(0..).map(|(node, rank)| (graph[node], rank)).collect()),
        Err(_) => {
            // The node that `toposort` reports may only lie downstream of a cycle.
            let mut component = vec![0; graph.node_count()];
            for (number, members) in petgraph::algo::kosaraju_scc(&graph).iter().enumerate() {
                members.iter().for_each(|node| component[node.index()] = number);
            }
            let together = |a: &u32, b: &u32| component[nodes[a].index()] == component[nodes[b].index()];
            Err(gates
                .iter()
                .position(|gate| gate.inputs().any(|(input, _)| together(&input, &gate.signal)))
                .unwrap_or(0))
        }
    }
}

//! A causal graph's serialized form. It is not petgraph's own, so that it outlasts petgraph's versions.

use petgraph::graph::NodeIndex;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::event::{CausalGraph, Event, Link};

/// What led to what in one run, in the node-link form that networkx reads.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "CausalGraph"))]
pub(super) struct Graph {
    /// Always true.
    directed: bool,
    /// Always true: two events can be linked in more than one way.
    multigraph: bool,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "CausalNode"))]
struct Node {
    /// Its index in the nodes.
    id: usize,
    /// The event in one line, for people.
    label: String,
    #[serde(flatten)]
    event: Event,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "CausalEdge"))]
struct Edge {
    /// The cause.
    source: usize,
    /// Its effect.
    target: usize,
    link: Link,
}

/// The graph as an [`Explanation`](super::Explanation) serializes it: the node-link form that networkx reads.
///
/// ```
/// use novikov::{Level, Limits, Program, explain};
///
/// let explanation = explain::explain(&Level::parse("$R:1,@")?, &Program::parse("fd;")?, &Limits::default())?;
/// let json = serde_json::to_value(explain::node_link(&explanation.graph))?;
/// assert_eq!(json["nodes"][1]["kind"], "target");
/// assert_eq!(json["edges"][0], serde_json::json!({"source": 0, "target": 1, "link": "order"}));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn node_link(graph: &CausalGraph) -> impl Serialize {
    let nodes = graph.node_weights().enumerate().map(|(id, &event)| Node { id, label: event.to_string(), event });
    let edges = graph.raw_edges().iter();
    let edges =
        edges.map(|edge| Edge { source: edge.source().index(), target: edge.target().index(), link: edge.weight });
    Graph { directed: true, multigraph: true, nodes: nodes.collect(), edges: edges.collect() }
}

pub(super) fn serialize<S: Serializer>(graph: &CausalGraph, serializer: S) -> Result<S::Ok, S::Error> {
    node_link(graph).serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<CausalGraph, D::Error> {
    let Graph { nodes, edges, .. } = Graph::deserialize(deserializer)?;
    let mut graph = CausalGraph::with_capacity(nodes.len(), edges.len());
    for Node { id, event, .. } in nodes {
        let index = graph.add_node(event).index();
        if id != index {
            return Err(de::Error::custom(format!("nodes[{index}] has the id {id}, but ids must count up from 0")));
        }
    }
    for (index, Edge { source, target, link }) in edges.into_iter().enumerate() {
        if source.max(target) >= graph.node_count() {
            return Err(de::Error::custom(format!("edges[{index}] names a node that the graph doesn't have")));
        }
        graph.add_edge(NodeIndex::new(source), NodeIndex::new(target), link);
    }
    Ok(graph)
}

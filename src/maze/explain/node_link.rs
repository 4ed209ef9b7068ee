//! A causal graph's serialized form. It is not petgraph's own, so that it outlasts petgraph's versions.

use petgraph::graph::NodeIndex;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::{Map, Value};

use super::event::{CausalGraph, Event, Link};

/// What led to what in one run, in the node-link form that networkx reads.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "CausalGraph"))]
pub(super) struct NodeLinkGraph<N = Vec<NodeLinkNode>, E = Vec<NodeLinkEdge>> {
    /// Always true.
    directed: bool,
    /// Always true: two events can be linked in more than one way.
    multigraph: bool,
    nodes: N,
    edges: E,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "CausalNode"))]
pub(super) struct NodeLinkNode {
    /// Its index in the nodes.
    id: usize,
    /// The event in one line, for people.
    label: String,
    #[serde(flatten)]
    event: Event,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "CausalEdge"))]
pub(super) struct NodeLinkEdge {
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
    with_nodes(graph, |node| node)
}

/// As [`node_link`], but each value of a node is a string, a number or a Boolean, as GraphML, GEXF and GML need.
///
/// Nested keys are joined by `_`, and nulls are left out. `text` repeats `label`, which GML takes for a node's name.
///
/// ```
/// use novikov::{Level, Limits, Program, explain};
///
/// let explanation = explain::explain(&Level::parse("$R:1,@")?, &Program::parse("fd;")?, &Limits::default())?;
/// let json = serde_json::to_value(explain::flat_node_link(&explanation.graph))?;
/// assert_eq!(json["nodes"][1]["cell_x"], 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn flat_node_link(graph: &CausalGraph) -> impl Serialize {
    with_nodes(graph, Flat)
}

fn with_nodes<N: Serialize>(graph: &CausalGraph, form: fn(NodeLinkNode) -> N) -> impl Serialize {
    let nodes = graph.raw_nodes().iter().enumerate();
    let nodes =
        nodes.map(move |(id, node)| form(NodeLinkNode { id, label: node.weight.to_string(), event: node.weight }));
    let edges = graph.raw_edges().iter();
    let edges = edges.map(|edge| NodeLinkEdge {
        source: edge.source().index(),
        target: edge.target().index(),
        link: edge.weight,
    });
    NodeLinkGraph { directed: true, multigraph: true, nodes: Streamed(nodes), edges: Streamed(edges) }
}

/// A list whose items are made one at a time, as they are written.
struct Streamed<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

struct Flat(NodeLinkNode);

impl Serialize for Flat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut flat = Map::from_iter([("text".into(), self.0.label.clone().into())]);
        flatten("", serde_json::to_value(&self.0).map_err(ser::Error::custom)?, &mut flat);
        flat.serialize(serializer)
    }
}

fn flatten(path: &str, value: Value, flat: &mut Map<String, Value>) {
    let below = |key: String| if path.is_empty() { key } else { format!("{path}_{key}") };
    match value {
        Value::Null => {}
        Value::Object(fields) => fields.into_iter().for_each(|(key, value)| flatten(&below(key), value, flat)),
        Value::Array(items) => {
            items.into_iter().enumerate().for_each(|(at, item)| flatten(&below(at.to_string()), item, flat));
        }
        scalar => _ = flat.insert(path.into(), scalar),
    }
}

pub(super) fn serialize<S: Serializer>(graph: &CausalGraph, serializer: S) -> Result<S::Ok, S::Error> {
    node_link(graph).serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<CausalGraph, D::Error> {
    let NodeLinkGraph { nodes, edges, .. } = <NodeLinkGraph>::deserialize(deserializer)?;
    let mut graph = CausalGraph::with_capacity(nodes.len(), edges.len());
    for NodeLinkNode { id, event, .. } in nodes {
        let index = graph.add_node(event).index();
        if id != index {
            return Err(de::Error::custom(format!("nodes[{index}] has the id {id}, but ids must count up from 0")));
        }
    }
    for (index, NodeLinkEdge { source, target, link }) in edges.into_iter().enumerate() {
        if source.max(target) >= graph.node_count() {
            return Err(de::Error::custom(format!("edges[{index}] names a node that the graph doesn't have")));
        }
        graph.add_edge(NodeIndex::new(source), NodeIndex::new(target), link);
    }
    Ok(graph)
}

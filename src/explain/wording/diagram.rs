//! Causal graphs in the languages of Graphviz and Mermaid.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use super::prose::Narrator;
use crate::explain::data::Explanation;
use crate::explain::event::{CausalGraph, Link};
use crate::explain::question::Why;

/// One or more causal graphs, ready to be drawn, with the events of the explanation in bold.
///
/// A robot's events are boxes and states of the world are rounded. A robot's own order is a plain arrow, and every
/// other edge has its [`Link`] as its label. No text from the level or the program appears.
///
/// ```
/// use novikov::explain::{self, Diagram};
/// use novikov::{Level, Limits, Program};
///
/// let explanation = explain::explain(&Level::parse("$R:1,@")?, &Program::parse("fd;")?, &Limits::default())?;
/// assert!(Diagram::of_explanation(&explanation).to_dot().contains("tick 1: reaches the target at (1, 0)"));
/// # Ok::<(), novikov::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diagram<'d> {
    parts: Vec<Part<'d>>,
}

#[derive(Clone, Debug)]
struct Part<'d> {
    title: String,
    graph: &'d CausalGraph,
    bold: FxHashSet<NodeIndex>,
}

impl<'d> Diagram<'d> {
    /// One graph, with the events `bold` in bold.
    pub fn new(graph: &'d CausalGraph, bold: impl IntoIterator<Item = NodeIndex>) -> Diagram<'d> {
        Diagram { parts: vec![Part { title: String::new(), graph, bold: bold.into_iter().collect() }] }
    }

    /// The graph of the timeline of a win or a loss, or of each case of a paradox.
    pub fn of_explanation(explanation: &'d Explanation) -> Diagram<'d> {
        let Explanation { level, program, graph, loops, loss, refutation, .. } = explanation;
        if let Some(loss) = loss {
            return Diagram::new(graph, loss.story.iter().copied());
        } else if explanation.timeline.is_some() {
            return Diagram::new(graph, loops.iter().flat_map(|found| found.cycle.iter().copied()));
        }
        let narrator = Narrator::new(level, program);
        let parts = refutation.cases.iter().map(|case| Part {
            title: format!("Suppose {}", narrator.claims(&case.supposed)),
            graph: &case.graph,
            bold: case.consequences.iter().flat_map(|consequence| consequence.story.iter().copied()).collect(),
        });
        Diagram { parts: parts.collect() }
    }

    /// The graph of the timeline that was asked about.
    pub fn of_why(why: &'d Why) -> Diagram<'d> {
        Diagram::new(&why.graph, why.story.iter().copied())
    }

    /// For Graphviz.
    pub fn to_dot(&self) -> String {
        let mut out = String::from("digraph causes {\n  node [shape=box, fontname=\"Helvetica\"];\n");
        out += "  edge [fontname=\"Helvetica\", fontsize=10];\n  graph [fontname=\"Helvetica\"];\n";
        for (number, Part { title, graph, bold }) in self.parts.iter().enumerate() {
            out += &format!("  subgraph {}{number} {{\n", if title.is_empty() { "g" } else { "cluster" });
            out += &format!("    label=\"{title}\";\n");
            for node in graph.node_indices() {
                let style = if graph[node].actor.is_none() { ", style=rounded" } else { "" };
                let weight = if bold.contains(&node) { ", penwidth=3" } else { "" };
                out += &format!("    g{number}n{} [label=\"{}\"{style}{weight}];\n", node.index(), graph[node]);
            }
            for edge in graph.raw_edges() {
                let label =
                    name(edge.weight).map_or(String::new(), |name| format!(" [label=\"{name}\", style=dashed]"));
                out += &format!(
                    "    g{number}n{} -> g{number}n{}{label};\n",
                    edge.source().index(),
                    edge.target().index()
                );
            }
            out += "  }\n";
        }
        out + "}\n"
    }

    /// A Mermaid flowchart.
    pub fn to_mermaid(&self) -> String {
        let mut out = String::from("flowchart TD\n  classDef bold stroke-width:3px\n");
        for (number, Part { title, graph, bold }) in self.parts.iter().enumerate() {
            if !title.is_empty() {
                out += &format!("  subgraph g{number} [\"{title}\"]\n");
            }
            for node in graph.node_indices() {
                let (open, close) = if graph[node].actor.is_none() { ("([", "])") } else { ("[", "]") };
                let class = if bold.contains(&node) { ":::bold" } else { "" };
                out += &format!("  g{number}n{}{open}\"{}\"{close}{class}\n", node.index(), graph[node]);
            }
            for edge in graph.raw_edges() {
                let arrow = name(edge.weight).map_or("-->".into(), |name| format!("-.->|{name}|"));
                out += &format!("  g{number}n{} {arrow} g{number}n{}\n", edge.source().index(), edge.target().index());
            }
            if !title.is_empty() {
                out += "  end\n";
            }
        }
        out
    }
}

fn name(link: Link) -> Option<String> {
    (link != Link::Order).then(|| format!("{link:?}").to_lowercase())
}

//! Causal graphs in the languages of Graphviz and Mermaid.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use super::excerpt::{Arrow, Excerpt, Labelled, by_importance};

/// Mermaid 11 draws nothing larger, and a diagram can't raise these limits itself.
const MERMAID_EDGES: usize = 500;
const MERMAID_CHARACTERS: usize = 50_000;
/// No more can fit, since each takes a line of over ten characters.
const MERMAID_NODES: usize = MERMAID_CHARACTERS / 10;

/// One or more causal graphs in words, ready to be drawn, with the events that tell the story in bold.
///
/// What actors do is in boxes, and states of the world are rounded. An actor's own order is a plain arrow, and every
/// other edge has a label. All text is escaped.
#[derive(Clone, Debug)]
pub struct Drawing {
    pub(crate) parts: Vec<Part>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    pub title: String,
    pub graph: Labelled,
    /// In the order told.
    pub bold: Vec<NodeIndex>,
}

impl Drawing {
    /// For Graphviz.
    pub fn to_dot(&self) -> String {
        let mut out = String::from("digraph causes {\n  node [shape=box, fontname=\"Helvetica\"];\n");
        out += "  edge [fontname=\"Helvetica\", fontsize=10];\n  graph [fontname=\"Helvetica\"];\n";
        for (number, Part { title, graph, bold }) in self.parts.iter().enumerate() {
            let bold: FxHashSet<_> = bold.iter().collect();
            out += &format!("  subgraph {}{number} {{\n", if title.is_empty() { "g" } else { "cluster" });
            out += &format!("    label=\"{}\";\n", for_dot(title));
            for node in graph.node_indices() {
                let style = if graph[node].is_state { ", style=rounded" } else { "" };
                let weight = if bold.contains(&node) { ", penwidth=3" } else { "" };
                out += &format!(
                    "    g{number}n{} [label=\"{}\"{style}{weight}];\n",
                    node.index(),
                    for_dot(&graph[node].text)
                );
            }
            for edge in graph.raw_edges() {
                let label =
                    edge.weight.as_ref().map_or(String::new(), |name| format!(" [label=\"{name}\", style=dashed]"));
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

    /// A Mermaid flowchart, within Mermaid's limits of 500 edges and 50,000 characters.
    ///
    /// Of a graph that is larger it has the events that matter most, the bold ones first, and a note that says so.
    pub fn to_mermaid(&self) -> String {
        let ranked: Vec<_> = self.parts.iter().map(|part| by_importance(&part.graph, &part.bold)).collect();
        let within_limits = |most_events: usize| {
            let excerpts = self
                .parts
                .iter()
                .zip(&ranked)
                .map(|(part, nodes)| Excerpt::new(&part.graph, &nodes[..nodes.len().min(most_events)]));
            let excerpts: Vec<_> = excerpts.collect();
            let edges: usize = excerpts.iter().map(|excerpt| excerpt.edges.len()).sum();
            (edges <= MERMAID_EDGES).then(|| self.mermaid(&excerpts)).filter(|text| text.len() <= MERMAID_CHARACTERS)
        };
        within_limits(MERMAID_NODES).unwrap_or_else(|| {
            let sizes: Vec<_> = (1..MERMAID_NODES).collect();
            let largest = sizes.partition_point(|&size| within_limits(size).is_some());
            within_limits(largest).unwrap_or_else(|| self.mermaid(&[]))
        })
    }

    fn mermaid(&self, excerpts: &[Excerpt]) -> String {
        let mut out = String::from("flowchart TD\n  classDef bold stroke-width:3px\n");
        let all: usize = self.parts.iter().map(|part| part.graph.node_count()).sum();
        let shown: usize = excerpts.iter().map(|excerpt| excerpt.nodes.len()).sum();
        if shown < all {
            out += &format!(
                "  note>\"Only the {shown} of {all} events that matter most are shown, to fit Mermaid's limits. \
                 The DOT and JSON forms have them all.\"]\n"
            );
        }
        for (number, (Part { title, graph, bold }, excerpt)) in self.parts.iter().zip(excerpts).enumerate() {
            let bold: FxHashSet<_> = bold.iter().collect();
            if !title.is_empty() {
                out += &format!("  subgraph g{number} [\"{}\"]\n", for_mermaid(title));
            }
            for &node in &excerpt.nodes {
                let (open, close) = if graph[node].is_state { ("([", "])") } else { ("[", "]") };
                let class = if bold.contains(&node) { ":::bold" } else { "" };
                out += &format!(
                    "  g{number}n{}{open}\"{}\"{close}{class}\n",
                    node.index(),
                    for_mermaid(&graph[node].text)
                );
            }
            for (source, target, arrow) in &excerpt.edges {
                let arrow = match arrow {
                    Arrow::Link(link) => link.as_ref().map_or("-->".into(), |name| format!("-.->|{name}|")),
                    Arrow::Gap(events) => format!("-->|{events} left out|"),
                };
                out += &format!("  g{number}n{} {arrow} g{number}n{}\n", source.index(), target.index());
            }
            if !title.is_empty() {
                out += "  end\n";
            }
        }
        out
    }
}

/// Text that stands for itself between Graphviz's quotes.
fn for_dot(text: &str) -> String {
    text.replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// Text that stands for itself between Mermaid's quotes, where HTML, Markdown and icons such as `fa:fa-key` are live.
fn for_mermaid(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        if c.is_control() {
            out.push(' ');
        } else if !c.is_ascii_punctuation() || "(),-'".contains(c) || text[at..].starts_with(": ") {
            out.push(c);
        } else {
            out += &format!("#{};", u32::from(c));
        }
    }
    out
}

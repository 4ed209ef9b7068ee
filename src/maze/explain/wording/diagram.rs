//! The maze's causal graphs, put into words for the engine to draw.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::NodeIndex;

use super::narrator::Narrator;
use super::phrases::Names;
use crate::engine::explain::drawing::{Drawing, Part};
use crate::engine::explain::excerpt::{Label, Worth};
use crate::maze::explain::data::Explanation;
use crate::maze::explain::event::{CausalGraph, Event, Kind, Link};
use crate::maze::explain::question::Why;
use crate::maze::level::Level;

/// One or more causal graphs, ready to be drawn, with the events of the explanation in bold.
///
/// A robot's events are boxes and states of the world are rounded. A robot's own order is a plain arrow, and every
/// other edge has its [`Link`] as its label. The only text from the level is the names of its signals, escaped.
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
    parts: Vec<DiagramPart<'d>>,
    names: Names,
}

#[derive(Clone, Debug)]
struct DiagramPart<'d> {
    title: String,
    graph: &'d CausalGraph,
    /// In the order told.
    bold: Vec<NodeIndex>,
}

impl<'d> Diagram<'d> {
    /// One graph, with the events `bold` in bold.
    pub fn new(graph: &'d CausalGraph, bold: impl IntoIterator<Item = NodeIndex>) -> Diagram<'d> {
        Diagram {
            parts: vec![DiagramPart { title: String::new(), graph, bold: bold.into_iter().collect() }],
            names: Names::default(),
        }
    }

    /// Calls signals by the names that `level` gives them. [`of_explanation`](Diagram::of_explanation) does so already.
    #[must_use]
    pub fn named_by(self, level: &Level) -> Diagram<'d> {
        Diagram { names: Names::given_by(level), ..self }
    }

    /// The graph of the timeline of a win or a loss, or of each case of a paradox.
    pub fn of_explanation(explanation: &'d Explanation) -> Diagram<'d> {
        let Explanation { level, program, graph, loops, loss, refutation, .. } = explanation;
        if let Some(loss) = loss {
            return Diagram::new(graph, loss.story.iter().copied()).named_by(level);
        } else if explanation.timeline.is_some() {
            return Diagram::new(graph, loops.iter().flat_map(|found| found.cycle.iter().copied())).named_by(level);
        }
        let narrator = Narrator::new(level, program);
        let parts = refutation.cases.iter().map(|case| DiagramPart {
            title: format!("Suppose {}", narrator.claims(&case.supposed)),
            graph: &case.graph,
            bold: case.consequences.iter().flat_map(|consequence| consequence.story.iter().copied()).collect(),
        });
        Diagram { parts: parts.collect(), names: Names::given_by(level) }
    }

    /// The graph of the timeline that was asked about.
    pub fn of_why(why: &'d Why) -> Diagram<'d> {
        Diagram::new(&why.graph, why.story.iter().copied())
    }

    /// For Graphviz.
    pub fn to_dot(&self) -> String {
        self.in_words().to_dot()
    }

    /// A Mermaid flowchart, within Mermaid's limits of 500 edges and 50,000 characters.
    ///
    /// Of a graph that is larger it has the events that matter most, the bold ones first, and a note that says so.
    pub fn to_mermaid(&self) -> String {
        self.in_words().to_mermaid()
    }

    fn in_words(&self) -> Drawing {
        let part = |DiagramPart { title, graph, bold }: &DiagramPart| {
            let label = |node, event: &Event| Label {
                text: self.names.label(event),
                is_state: event.actor.is_none(),
                worth: worth(graph, node),
            };
            let name = |_, &link: &Link| (link != Link::Order).then(|| format!("{link:?}").to_lowercase());
            Part { title: title.clone(), graph: graph.map(label, name), bold: bold.clone() }
        };
        Drawing { parts: self.parts.iter().map(part).collect() }
    }
}

fn worth(graph: &CausalGraph, node: NodeIndex) -> Worth {
    let mut edges = graph.edges_directed(node, Incoming).chain(graph.edges_directed(node, Outgoing));
    match graph[node].kind {
        Kind::Target | Kind::Missed | Kind::Supposed { .. } => Worth::Landmark,
        _ if graph[node].goes_back() => Worth::Landmark,
        Kind::Start { .. } => Worth::Interaction,
        _ if edges.any(|edge| !matches!(edge.weight(), Link::Order | Link::Sight)) => Worth::Interaction,
        _ => Worth::Routine,
    }
}

//! Lays a story out in columns: the tick, what happens, and the line of the program.

use petgraph::graph::NodeIndex;

use super::phrases::{Names, subject};
use crate::diagnostic::Span;
use crate::explain::event::{CausalGraph, Event, Kind, Link};
use crate::rules::facts::Fact;
use crate::text::line_start;

/// A longer story loses its middle.
const MOST_ROWS: usize = 12;
/// A longer line is quoted by its one statement.
const LONGEST_QUOTE: usize = 32;

pub(super) struct Table<'t> {
    names: &'t Names,
    source: &'t str,
    graph: &'t CausalGraph,
    is_alone: bool,
}

/// `text` with nothing in it that a terminal would act on.
pub(super) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// The code of the line on which `span` starts, or just the span if that is long.
fn quote(source: &str, span: Span) -> String {
    let statement = source.get(span.range()).unwrap_or_default();
    let line = source.get(..span.range().start).map_or("", |before| &source[line_start(before, before.len())..]);
    let line = line.split(['\n', '\r']).next().and_then(|line| line.split("//").next()).unwrap_or_default().trim();
    let code = if line.len() <= LONGEST_QUOTE { line } else { statement };
    format!("line {} | {}", span.line, printable(code))
}

impl<'t> Table<'t> {
    pub fn new(names: &'t Names, source: &'t str, graph: &'t CausalGraph) -> Table<'t> {
        let is_alone = graph.node_weights().filter_map(|event| event.actor).all(|actor| actor.robot == 0);
        Table { names, source, graph, is_alone }
    }

    fn sentence(&self, node: NodeIndex, event: &Event, before: Option<NodeIndex>) -> String {
        let phrase = self.names.phrase(event);
        let edges = before.into_iter().flat_map(|before| self.graph.edges_connecting(before, node));
        let so = match edges.map(|edge| *edge.weight()).find(|&link| link != Link::Order) {
            Some(Link::Gate) => "so, by a gate, ",
            Some(_) => "so ",
            None => "",
        };
        let Some(actor) = event.actor else {
            let is_bit = matches!(event.kind, Kind::Fact { fact: Fact::Bit { .. }, .. });
            return format!("{so}{phrase}{}", if is_bit { ", which needs no cause" } else { "" });
        };
        if before.and_then(|before| self.graph.node_weight(before)?.actor) == Some(actor) {
            return format!("{so}it {phrase}");
        }
        format!("{so}{} {phrase}", subject(actor, self.is_alone))
    }

    /// One indented line for each event.
    pub fn rows(&self, story: &[NodeIndex]) -> Vec<String> {
        let skipped = if story.len() > MOST_ROWS { MOST_ROWS / 3..story.len() - MOST_ROWS / 2 } else { 0..0 };
        let (mut rows, mut before) = (Vec::new(), None);
        for (at, &node) in story.iter().enumerate() {
            if skipped.contains(&at) {
                let gap = [String::new(), format!("... {} more events ...", skipped.len()), String::new()];
                rows.extend((at == skipped.start).then_some(gap));
                before = None;
            } else if let Some(event) = self.graph.node_weight(node) {
                let tick = event.tick.map_or(String::new(), |tick| format!("tick {tick}"));
                let code = event.span.map_or(String::new(), |span| quote(self.source, span));
                rows.push([tick, self.sentence(node, event, before.replace(node)), code]);
            }
        }
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let (ticks, sentences) = (width(0), width(1));
        let line = |[tick, sentence, code]: &[String; 3]| format!("  {tick:ticks$}  {sentence:sentences$}  {code}");
        rows.iter().map(|row| line(row).trim_end().into()).collect()
    }
}

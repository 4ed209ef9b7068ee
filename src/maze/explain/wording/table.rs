//! Lays a story out in columns: the tick, what happens, and the line of the program.

use std::io::Write;

use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use tabwriter::TabWriter;

use super::asides::Aside;
use super::phrases::{Names, subject};
use crate::base::diagnostic::Span;
use crate::base::text::line_start;
use crate::maze::explain::event::{Actor, CausalGraph, Event, Kind, Link};
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::rules::facts::Fact;

/// A longer story loses its middle.
const MOST_ROWS: usize = 12;
/// A longer line is quoted by its one statement.
const LONGEST_QUOTE: usize = 32;

pub(super) struct Table<'t> {
    names: &'t Names,
    program: &'t Program,
    graph: &'t CausalGraph,
    is_alone: bool,
}

/// `text` with nothing in it that a terminal would act on.
pub(super) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// The code of the line on which `span` starts, or just the span if that is long.
fn quote(program: &Program, span: Span) -> String {
    let source = program.source();
    let statement = source.get(span.range()).unwrap_or_default();
    let line = source.get(..span.range().start).map_or("", |before| &source[line_start(before, before.len())..]);
    let line = line.split(['\n', '\r']).next().and_then(|line| line.split("//").next()).unwrap_or_default().trim();
    let code = if line.len() <= LONGEST_QUOTE { line } else { statement };
    match (program.recording(), program.logged_on_line(span.line)) {
        (Some(_), None) => program.cite(span),
        (Some(_), Some((_, logged))) => format!("{} | {}", program.cite(span), logged.action),
        (None, _) => format!("{} | {}", program.cite(span), printable(code)),
    }
}

impl<'t> Table<'t> {
    pub fn new(names: &'t Names, program: &'t Program, graph: &'t CausalGraph) -> Table<'t> {
        let is_alone = graph.node_weights().filter_map(|event| event.actor).all(|actor| actor.robot == 0);
        Table { names, program, graph, is_alone }
    }

    /// `before` is the event of the row above, and `last_actor` whom that row is about.
    fn sentence(&self, node: NodeIndex, event: &Event, before: Option<NodeIndex>, last_actor: Option<Actor>) -> String {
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
        let follows_a_look = || self.graph.edges_directed(node, Incoming).any(|edge| *edge.weight() == Link::Sight);
        let is_blind = matches!(event.kind, Kind::Branch { .. }) && !follows_a_look();
        let phrase = if is_blind { phrase + ", without having looked" } else { phrase };
        format!("{so}{} {phrase}", self.subject(actor, last_actor))
    }

    fn subject(&self, actor: Actor, last: Option<Actor>) -> String {
        let is_same = last.is_some_and(|last| (last.robot, last.self_number()) == (actor.robot, actor.self_number()));
        if is_same { "it".into() } else { subject(actor, self.is_alone) }
    }

    fn row(&self, tick: Option<Tick>, sentence: String, span: Option<Span>) -> [String; 3] {
        let tick = tick.map_or(String::new(), |tick| format!("tick {tick}"));
        [tick, sentence, span.map_or(String::new(), |span| quote(self.program, span))]
    }

    /// One indented line for each event.
    pub fn rows(&self, story: &[NodeIndex]) -> Vec<String> {
        self.rows_with(story, &[])
    }

    pub fn rows_with(&self, story: &[NodeIndex], asides: &[Aside]) -> Vec<String> {
        let skipped = if story.len() > MOST_ROWS { MOST_ROWS / 3..story.len() - MOST_ROWS / 2 } else { 0..0 };
        let (mut rows, mut before, mut actor) = (Vec::new(), None, None);
        for (at, &node) in story.iter().enumerate() {
            for aside in asides.iter().filter(|aside| aside.before == at) {
                let sentence = format!("{} {}", self.subject(aside.actor, actor.replace(aside.actor)), aside.phrase);
                rows.push(self.row(Some(aside.tick), sentence, aside.span));
                before = None;
            }
            if skipped.contains(&at) {
                let gap = || self.row(None, format!("... {} more events ...", skipped.len()), None);
                rows.extend((at == skipped.start).then(gap));
                (before, actor) = (None, None);
            } else if let Some(event) = self.graph.node_weight(node) {
                rows.push(self.row(event.tick, self.sentence(node, event, before, actor), event.span));
                (before, actor) = (Some(node), event.actor);
            }
        }
        let mut aligned = Vec::new();
        let mut columns = TabWriter::new(&mut aligned).minwidth(0);
        // Writing to memory can't fail.
        _ = rows.iter().try_for_each(|row| writeln!(columns, "  {}", row.join("\t"))).and_then(|()| columns.flush());
        String::from_utf8_lossy(&aligned).lines().map(|line| line.trim_end().into()).collect()
    }
}

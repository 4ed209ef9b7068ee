//! One timeline, replayed from its stored form for quick look-ups.

use novikov::engine::{self, Occurrence, TimelineOf};
use novikov_wasm_common::json::{Failure, Json, to_json};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::call::within;
use crate::formulas::Stack;
use crate::records;
use crate::rules::Host;
use crate::value::Value;

#[wasm_bindgen]
pub struct Timeline(TimelineOf<Host>);

#[derive(Serialize)]
struct Node<'a> {
    id: usize,
    kind: &'a str,
    subject: &'a Value,
    label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<bool>,
}

#[derive(Serialize)]
struct Edge {
    source: usize,
    target: usize,
}

#[derive(Serialize)]
struct Graph<'a, L> {
    nodes: Vec<Node<'a>>,
    edges: Vec<Edge>,
    loops: L,
}

#[wasm_bindgen]
impl Timeline {
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, stored: &str, bounds: &[f64]) -> Result<Timeline, Failure> {
        within(bounds, |limits| Ok(Timeline(TimelineOf::from_json(host, stored, limits)?)))
    }

    pub fn acts(&self) -> Json {
        to_json(&records::acts(self.0.acts()))
    }

    pub fn values(&self, claims: Stack, bounds: &[f64]) -> Json {
        within(bounds, |limits| to_json(&claims.readings(self.0.values(&claims.bits(), limits)?)))
    }

    pub fn causal_graph(&self, bounds: &[f64]) -> Json {
        within(bounds, |limits| {
            let graph = self.0.causal_graph(limits)?;
            let nodes = graph.node_weights().enumerate().filter_map(|(id, occurrence)| {
                let (kind, subject, value) = match occurrence {
                    Occurrence::Act(actor) => ("act", actor, None),
                    Occurrence::Event(event) => ("event", event, None),
                    Occurrence::Fact(fact, value) => ("fact", fact, Some(*value)),
                    _ => return None,
                };
                Some(Node { id, kind, subject, label: self.0.words(occurrence), value })
            });
            let edges = graph.raw_edges().iter();
            let edges = edges.map(|edge| Edge { source: edge.source().index(), target: edge.target().index() });
            to_json(&Graph { nodes: nodes.collect(), edges: edges.collect(), loops: engine::loops(&graph, limits)? })
        })
    }

    pub fn drawing(&self, is_dot: bool, bounds: &[f64]) -> Result<String, Failure> {
        let drawing = within(bounds, |limits| Ok(self.0.drawing(limits)?))?;
        Ok(if is_dot { drawing.to_dot() } else { drawing.to_mermaid() })
    }
}

//! A causal graph, tied to the moments and selves of a playback.

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::playback::Playback;
use crate::base::diagnostic::Span;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::maze::explain::{CausalGraph, Event, Kind, Link, Narrator, loops_of};
use crate::maze::geometry::{Cell, Tick};

const MOST_NODES: usize = 250;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct DrawnGraph {
    lanes: Vec<GraphLane>,
    nodes: Vec<DrawnNode>,
    edges: Vec<DrawnEdge>,
    left_out: usize,
    /// The node of the failure, or of the supposition that fails.
    failure: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
struct GraphLane {
    name: String,
    colour: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
struct DrawnNode {
    text: String,
    tone: Tone,
    looped: bool,
    lane: usize,
    at: Option<usize>,
    leg: Option<usize>,
    cell: Option<Cell>,
    span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Tone {
    Deed,
    Fact,
    Absence,
    Success,
    Failure,
}

#[derive(Clone, Debug, Serialize)]
struct DrawnEdge {
    from: usize,
    to: usize,
    kind: Link,
    looped: bool,
}

fn tone(event: &Event) -> Tone {
    match event.kind {
        Kind::Missed | Kind::Supposed { .. } => Tone::Failure,
        Kind::End { ending } if ending.loses() => Tone::Failure,
        Kind::Target => Tone::Success,
        Kind::Absence { .. } => Tone::Absence,
        _ if event.actor.is_some() => Tone::Deed,
        _ => Tone::Fact,
    }
}

/// The part of a causal graph that is shown.
pub(super) struct DrawnPart<'g> {
    graph: &'g CausalGraph,
    shown: Vec<NodeIndex>,
    failure: Option<NodeIndex>,
    loop_of: FxHashMap<NodeIndex, usize>,
}

impl<'g> DrawnPart<'g> {
    /// Of a large graph, it keeps the `story` that ends in the failure, then its nearest causes, and then each robot's
    /// first events.
    pub fn new(graph: &'g CausalGraph, story: &[NodeIndex], meter: &Meter) -> Result<DrawnPart<'g>, Stop> {
        let loops = loops_of(graph, meter)?;
        let members =
            loops.iter().enumerate().flat_map(|(at, found)| found.members.iter().map(move |&node| (node, at)));
        let mut shown = Vec::new();
        let keep = |shown: &mut Vec<NodeIndex>, node| {
            if shown.len() < MOST_NODES && !shown.contains(&node) {
                shown.push(node);
            }
        };
        story.iter().rev().take(MOST_NODES).for_each(|&node| keep(&mut shown, node));
        for at in 0..MOST_NODES {
            let Some(&node) = shown.get(at) else { break };
            graph.neighbors_directed(node, petgraph::Incoming).for_each(|cause| keep(&mut shown, cause));
        }
        meter.work(graph.node_count())?;
        let mut deeds: Vec<_> = graph.node_indices().filter(|&node| graph[node].actor.is_some()).collect();
        deeds.order_by_key(|&node| graph[node].step.map(|at| at.step));
        for node in deeds.into_iter().take(MOST_NODES).chain(graph.node_indices().take(MOST_NODES)) {
            keep(&mut shown, node);
            let facts = graph.neighbors_undirected(node).filter(|&other| graph[other].actor.is_none());
            facts.for_each(|fact| keep(&mut shown, fact));
        }
        shown.order();
        Ok(DrawnPart { graph, shown, failure: story.last().copied(), loop_of: members.collect() })
    }

    pub fn ticks(&self) -> impl Iterator<Item = Tick> {
        self.shown.iter().filter_map(|&node| self.graph[node].tick)
    }

    /// `playback` must have a moment for each of the [`ticks`](DrawnPart::ticks).
    pub fn tie_to(&self, playback: &Playback, narrator: &Narrator) -> DrawnGraph {
        let mut actors: Vec<_> = self.shown.iter().filter_map(|&node| self.graph[node].actor).map(Some).collect();
        actors.order_by_key(|actor| actor.map(|actor| (actor.robot, actor.generation)));
        actors.dedup();
        // The world goes between the first two selves, since most arrows lead to it or from it.
        actors.insert(actors.len().min(1), None);
        let lanes = actors.iter().map(|actor| match actor.map(|actor| (actor, playback.legs_of(actor).next())) {
            None => GraphLane { name: "the world".into(), colour: None },
            Some((_, Some((_, leg)))) => GraphLane { name: leg.name.clone(), colour: Some(leg.colour) },
            Some((actor, None)) => {
                GraphLane { name: format!("self {} of robot {}", actor.self_number(), actor.robot), colour: None }
            }
        });
        let node = |index: &NodeIndex| {
            let event = &self.graph[*index];
            let leg = event.actor.zip(event.tick).and_then(|(actor, tick)| {
                playback.legs_of(actor).find(|(_, leg)| (leg.first().tick..=leg.last().tick).contains(&tick))
            });
            DrawnNode {
                text: narrator.phrase(event),
                tone: tone(event),
                looped: self.loop_of.contains_key(index),
                lane: actors.iter().position(|&actor| actor == event.actor).unwrap_or(0),
                at: event.tick.map(|tick| playback.clock.moment(tick)),
                leg: leg.map(|(number, _)| number),
                cell: event.cell,
                span: event.span,
            }
        };
        let edges = self.shown.iter().enumerate().flat_map(|(from, source)| {
            self.graph.edges(*source).filter_map(move |edge| {
                let to = self.shown.binary_search(&edge.target()).ok()?;
                let looped = self.loop_of.get(source).is_some_and(|at| self.loop_of.get(&edge.target()) == Some(at));
                Some(DrawnEdge { from, to, kind: *edge.weight(), looped })
            })
        });
        DrawnGraph {
            lanes: lanes.collect(),
            nodes: self.shown.iter().map(node).collect(),
            edges: edges.collect(),
            left_out: self.graph.node_count() - self.shown.len(),
            failure: self.failure.and_then(|node| self.shown.binary_search(&node).ok()),
        }
    }
}

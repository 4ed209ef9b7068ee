//! What led to what in a timeline under a user's rules.

use derive_where::derive_where;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::interface::{Atom, Rules};
use super::terms::Term;
use super::timeline::TimelineOf;
use super::words::{clause, deed};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::engine::explain::cycles::{self, Loop};
use crate::engine::explain::drawing::{Drawing, Part};
use crate::engine::explain::excerpt::{Label, Worth};

/// Every edge points from a cause to its effect: from an act to its events and to the acts that follow it, from an
/// event or a fact to a fact whose value it accounts for, and from a fact to the acts that read it.
///
/// An event that doesn't happen has no node, so a fact that is as it is for want of one has no cause.
pub type CausalGraphOf<R> = DiGraph<Occurrence<R>, ()>;

/// A node of a [`CausalGraphOf`].
#[derive_where(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Occurrence<R: Rules> {
    /// This actor acts.
    Act(R::Actor),
    /// This event happens.
    Event(R::Event),
    /// This fact has this value.
    Fact(R::Fact, bool),
}

/// The causal loops of a graph, in the order of their first nodes.
pub fn loops<R: Rules>(graph: &CausalGraphOf<R>, limits: &Limits) -> Result<Vec<Loop>, Error> {
    Ok(loops_of(graph, &Meter::start(limits))?)
}

fn loops_of<R: Rules>(graph: &CausalGraphOf<R>, meter: &Meter) -> Result<Vec<Loop>, Stop> {
    cycles::find(graph, |node| matches!(node, Occurrence::Fact(..)), meter)
}

impl<R: Rules> TimelineOf<R> {
    /// What led to what. Its first nodes are the [`acts`](TimelineOf::acts), in order.
    pub fn causal_graph(&self, limits: &Limits) -> Result<CausalGraphOf<R>, Error> {
        Ok(self.graph(Vec::new(), &Meter::start(limits))?.0)
    }

    /// Its causal graph in the words that the rules [`describe`](Rules::describe), with its loops in bold, for Graphviz
    /// or Mermaid.
    pub fn drawing(&self, limits: &Limits) -> Result<Drawing, Error> {
        Ok(Drawing { parts: vec![self.part(Vec::new(), &Meter::start(limits))?] })
    }

    /// A node of its causal graph as a clause, in the words that the rules [`describe`](Rules::describe).
    pub fn words(&self, occurrence: &Occurrence<R>) -> String {
        match occurrence {
            Occurrence::Act(actor) => deed::<R>(actor, None),
            Occurrence::Event(event) => clause(&*self.theory.rules, Atom::Event(event), true),
            Occurrence::Fact(fact, value) => clause(&*self.theory.rules, Atom::Fact(fact), *value),
        }
    }

    /// What is `told` is in bold, or else the loops are.
    pub(super) fn part(&self, told: Vec<Occurrence<R>>, meter: &Meter) -> Result<Part, Stop> {
        let (graph, mut bold) = self.graph(told, meter)?;
        if bold.is_empty() {
            bold = loops_of(&graph, meter)?.into_iter().flat_map(|found| found.cycle).collect();
        }
        let label = |node: NodeIndex, occurrence: &Occurrence<R>| match self.acts().get(node.index()) {
            Some(act) => {
                let worth =
                    if act.reads.is_empty() && act.events.is_empty() { Worth::Routine } else { Worth::Interaction };
                Label { text: deed::<R>(&act.actor, act.choice.as_deref()), is_state: false, worth }
            }
            None => Label {
                text: self.words(occurrence),
                is_state: matches!(occurrence, Occurrence::Fact(..)),
                worth: Worth::Interaction,
            },
        };
        let name = |edge, _: &()| match graph.edge_endpoints(edge).map(|(from, to)| (&graph[from], &graph[to]))? {
            (Occurrence::Act(_), Occurrence::Act(_)) => None,
            (Occurrence::Act(_), _) => Some("causes".into()),
            (_, Occurrence::Act(_)) => Some("read".into()),
            _ => Some("makes".into()),
        };
        Ok(Part { title: String::new(), graph: graph.map(label, name), bold })
    }

    /// The graph, with a node for each of `more` too, and those nodes.
    fn graph(&self, more: Vec<Occurrence<R>>, meter: &Meter) -> Result<(CausalGraphOf<R>, Vec<NodeIndex>), Stop> {
        let (mut builder, terms) =
            (GraphBuilder { graph: DiGraph::new(), nodes: FxHashMap::default(), meter }, &self.theory.terms);
        self.acts().iter().try_for_each(|act| builder.node(Occurrence::Act(act.actor.clone())).map(drop))?;
        for (number, act) in self.acts().iter().enumerate() {
            let causes = act.reads.iter().map(|(fact, value)| Occurrence::Fact(fact.clone(), *value));
            let effects =
                act.events.iter().cloned().map(Occurrence::Event).chain(act.next.iter().cloned().map(Occurrence::Act));
            builder.link(causes, NodeIndex::new(number), effects)?;
        }
        let more = more.into_iter().map(|occurrence| builder.node(occurrence)).collect::<Result<_, _>>()?;
        // Tracing a fact may add more, which are traced in their turn. One that was only supposed has no cause.
        let mut next = self.acts().len();
        while let Some(node) = builder.graph.node_weight(NodeIndex::new(next)) {
            if let Occurrence::Fact(fact, value) = node
                && let Some(id) = terms.fact_id(fact).filter(|&id| self.value_of(id) == *value)
            {
                let cause = |reason: usize| match *terms.term(reason) {
                    Term::Event(event) => self.values[reason].then(|| Occurrence::Event(terms.event(event).clone())),
                    Term::Free(id) | Term::Defined(id, _) => {
                        Some(Occurrence::Fact(terms.fact(id).clone(), self.values[reason]))
                    }
                    _ => None,
                };
                let reasons = terms.reasons(terms.term_of(id), &self.values, false);
                meter.work(reasons.len())?;
                builder.link(reasons.into_iter().filter_map(cause), NodeIndex::new(next), std::iter::empty())?;
            }
            next += 1;
        }
        Ok((builder.graph, more))
    }
}

struct GraphBuilder<'b, R: Rules> {
    graph: CausalGraphOf<R>,
    nodes: FxHashMap<Occurrence<R>, NodeIndex>,
    meter: &'b Meter,
}

impl<R: Rules> GraphBuilder<'_, R> {
    fn node(&mut self, occurrence: Occurrence<R>) -> Result<NodeIndex, Stop> {
        self.meter.work(2)?;
        self.meter.hold_items::<(Occurrence<R>, petgraph::graph::Edge<()>)>(1)?;
        Ok(*self.nodes.entry(occurrence).or_insert_with_key(|occurrence| self.graph.add_node(occurrence.clone())))
    }

    /// Adds an edge from each of `causes` to `middle`, and from there to each of `effects`, leaving out repeats.
    fn link(
        &mut self,
        causes: impl Iterator<Item = Occurrence<R>>,
        middle: NodeIndex,
        effects: impl Iterator<Item = Occurrence<R>>,
    ) -> Result<(), Stop> {
        let mut edges = FxHashSet::default();
        for (other, is_cause) in causes.map(|cause| (cause, true)).chain(effects.map(|effect| (effect, false))) {
            let other = self.node(other)?;
            let (from, to) = if is_cause { (other, middle) } else { (middle, other) };
            if edges.insert((from, to)) {
                self.graph.add_edge(from, to, ());
            }
        }
        Ok(())
    }
}

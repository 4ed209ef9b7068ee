//! What led to what in a timeline under a user's rules.

use derive_where::derive_where;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{Definition, Formula, Rules};
use super::terms::{self, Term};
use super::timeline::TimelineOf;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::engine::explain::cycles::{self, Loop};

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
    Ok(cycles::find(graph, |node| matches!(node, Occurrence::Fact(..)), &Meter::start(limits))?)
}

impl<R: Rules> TimelineOf<R> {
    /// What led to what. Its first nodes are the [`acts`](TimelineOf::acts), in order.
    pub fn causal_graph(&self, limits: &Limits) -> Result<CausalGraphOf<R>, Error> {
        let meter = Meter::start(limits);
        let mut builder = GraphBuilder { graph: DiGraph::new(), nodes: FxHashMap::default(), meter: &meter };
        self.acts().iter().try_for_each(|act| builder.node(Occurrence::Act(act.actor.clone())).map(drop))?;
        for (number, act) in self.acts().iter().enumerate() {
            let causes = act.reads.iter().map(|(fact, value)| Occurrence::Fact(fact.clone(), *value));
            let effects =
                act.events.iter().cloned().map(Occurrence::Event).chain(act.next.iter().cloned().map(Occurrence::Act));
            builder.link(causes, NodeIndex::new(number), effects)?;
        }
        // Tracing a fact may add more, which are traced in their turn.
        let mut next = self.acts().len();
        while let Some(node) = builder.graph.node_weight(NodeIndex::new(next)) {
            if let Occurrence::Fact(fact, _) = node
                && let Some(Definition::Is(formula)) =
                    self.theory.definitions.id(fact).map(|id| self.theory.definitions.get(id).1)
            {
                meter.work(formula.0.len())?;
                builder.link(self.reasons(formula).into_iter(), NodeIndex::new(next), std::iter::empty())?;
            }
            next += 1;
        }
        Ok(builder.graph)
    }

    /// The facts and events that account for the value of `formula`. Of an OR that holds, only the parts that do.
    fn reasons(&self, formula: &Formula<R>) -> Vec<Occurrence<R>> {
        let account = |term: &_, operands: &mut [(bool, Vec<Occurrence<R>>)]| {
            let value = match term {
                Term::Fact(fact) => {
                    let value = self.theory.definitions.id(fact).is_some_and(|id| self.values[id.index()]);
                    return (value, vec![Occurrence::Fact(fact.clone(), value)]);
                }
                Term::Event(event) if self.happened(event) => return (true, vec![Occurrence::Event(event.clone())]),
                Term::Event(_) => false,
                Term::Not => !operands[0].0,
                Term::Any(_) => operands.iter().any(|operand| operand.0),
                Term::Xor => operands[0].0 != operands[1].0,
            };
            let telling = operands.iter_mut().filter(|operand| !matches!(term, Term::Any(_)) || operand.0 == value);
            (value, telling.map(|operand| std::mem::take(&mut operand.1)).fold(Vec::new(), terms::joined))
        };
        terms::fold(&formula.0, account).1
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

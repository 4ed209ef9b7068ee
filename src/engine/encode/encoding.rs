//! Encodes the graph of runs as a circuit with one input for each fact that is read.
//!
//! The inputs decide which nodes are reached, those decide the events, and the events define the facts. A timeline
//! is a setting of the inputs that equals those definitions. A *free* fact has no definition, and counts only where it
//! is met; with unmet ones held false, models and timelines are one to one.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Lit, Values};
use super::cnf::{Clauses, Cnf};
use super::logic::Logic;
use crate::base::limits::{Meter, Phase, Stop};
use crate::engine::unroll::{Graph, Node, NodeId};

/// A fact whose value the solver chooses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unknown<F> {
    pub fact: F,
    /// The value that actors read.
    pub input: Lit,
    /// Whether any actor reads it, or meets it through another fact.
    pub is_read: Lit,
    /// What the events make it. A free fact has none.
    pub definition: Option<Lit>,
}

impl<F> Unknown<F> {
    /// Whether it is read under `values`, and is not what the events make it.
    pub fn lacks_cause(&self, values: &Values) -> bool {
        values.get(self.is_read) && self.definition.is_some_and(|due| values.get(due) != values.get(self.input))
    }
}

/// A place in [`Encoding::unknowns`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct UnknownId(u32);

/// It is built in three steps: [`new`](Encoding::new), the world's own gates on the circuit, and
/// [`define`](Encoding::define).
pub(crate) struct Encoding<F> {
    pub circuit: Circuit,
    /// Whether each node of the graph is reached.
    nodes: Vec<Lit>,
    /// In the order in which the graph first reads them.
    pub unknowns: Vec<Unknown<F>>,
    ids: FxHashMap<F, UnknownId>,
    /// Whether each fork of the graph is reached, and what it reads.
    forks: Vec<(Lit, UnknownId)>,
    /// Clauses that the gates imply but a solver would have to search for, such as "a fork that is reached goes one of
    /// its ways".
    pub hints: Vec<[Lit; 3]>,
    pub won: Lit,
    /// What else must hold of a run for it to be a timeline.
    pub required: Vec<Lit>,
}

/// An encoding with a switch for each fact that needs a cause. A fact whose switch is off is free.
pub(crate) struct Switched<F> {
    pub circuit: Circuit,
    pub demands: Clauses,
    /// In the order in which the graph first reads the facts, which is also that of the switches' wires.
    pub switches: Vec<(F, Lit)>,
}

impl<F: Copy + Eq + Hash> Encoding<F> {
    /// For a world that adds its own gates and [`input`](Encoding::input)s, with no graph.
    pub fn blank() -> Encoding<F> {
        Encoding {
            circuit: Circuit::new(),
            nodes: Vec::new(),
            unknowns: Vec::new(),
            ids: FxHashMap::default(),
            forks: Vec::new(),
            hints: Vec::new(),
            won: Lit::FALSE,
            required: Vec::new(),
        }
    }

    pub fn new<E>(graph: &Graph<F, E>, meter: &Meter) -> Result<Encoding<F>, Stop> {
        meter.report(Phase::Encoding, None);
        // For each fork: two nodes, their gates, the fork and its hint.
        meter.hold_items::<[Lit; 12]>(graph.nodes().len() / 2)?;
        let mut encoding = Encoding { nodes: Vec::with_capacity(graph.nodes().len()), ..Encoding::blank() };
        for (_, node) in graph.nodes() {
            meter.work(2)?;
            let reached = match *node {
                Node::Root => Lit::TRUE,
                Node::Join(ref ways) => encoding.reaches_any(ways.iter().copied()),
                Node::Read { parent, fact, value } => encoding.add_side(parent, fact, value, meter)?,
            };
            encoding.nodes.push(reached);
        }
        Ok(encoding)
    }

    fn add_side(&mut self, parent: NodeId, fact: F, value: bool, meter: &Meter) -> Result<Lit, Stop> {
        let (id, parent) = (self.id_of(fact, meter)?, self.reaches(parent));
        let reached = self.circuit.and(parent, self.unknowns[id.0 as usize].input.is(value));
        if value {
            self.forks.push((parent, id));
            let other_side = self.nodes[self.nodes.len() - 1];
            self.hints.extend((parent != Lit::TRUE).then_some([!parent, other_side, reached]));
        }
        Ok(reached)
    }

    fn id_of(&mut self, fact: F, meter: &Meter) -> Result<UnknownId, Stop> {
        let fresh = UnknownId(self.unknowns.len() as u32);
        let id = *self.ids.entry(fact).or_insert(fresh);
        if id == fresh {
            meter.hold_items::<(Unknown<F>, F, UnknownId)>(1)?;
            self.unknowns.push(Unknown { fact, input: self.circuit.input(), is_read: Lit::FALSE, definition: None });
        }
        Ok(id)
    }

    /// The input for `fact`, which need not be read at any fork.
    pub fn input(&mut self, fact: F, meter: &Meter) -> Result<Lit, Stop> {
        self.id_of(fact, meter).map(|id| self.unknowns[id.0 as usize].input)
    }

    /// Gives each unknown what the events make it, or `None` if it is free.
    pub fn define(&mut self, definition: impl Fn(F) -> Option<Lit>) {
        for (id, is_read) in any_by_key(&mut self.circuit, self.forks.iter().map(|&(reached, id)| (id, reached))) {
            self.unknowns[id.0 as usize].is_read = is_read;
        }
        self.unknowns.iter_mut().for_each(|unknown| unknown.definition = definition(unknown.fact));
    }

    /// The same for one fact that has an [`input`](Encoding::input), with whether it is read.
    pub fn settle(&mut self, fact: F, is_read: Lit, definition: Option<Lit>) {
        let unknown = &mut self.unknowns[self.ids[&fact].0 as usize];
        (unknown.is_read, unknown.definition) = (is_read, definition);
    }

    pub fn reaches(&self, node: NodeId) -> Lit {
        self.nodes[node.index()]
    }

    pub fn reaches_any(&mut self, nodes: impl IntoIterator<Item = NodeId>) -> Lit {
        let reached: Vec<_> = nodes.into_iter().map(|node| self.reaches(node)).collect();
        self.circuit.any(&reached)
    }

    /// For each key, whether any of its nodes is reached, sorted by key.
    pub fn reaches_by_key<K: Copy + Ord>(&mut self, nodes: impl Iterator<Item = (K, NodeId)>) -> Vec<(K, Lit)> {
        any_by_key(&mut self.circuit, nodes.map(|(key, node)| (key, self.nodes[node.index()])))
    }

    pub fn unknown(&self, fact: F) -> Option<&Unknown<F>> {
        self.ids.get(&fact).map(|id| &self.unknowns[id.0 as usize])
    }

    /// What makes a run a timeline: each fact equals its definition, and all that is required holds.
    pub fn consistency(&self) -> Clauses {
        let mut clauses = Clauses::default();
        for unknown in &self.unknowns {
            if let Some(definition) = unknown.definition {
                clauses.add_equality(Lit::TRUE, unknown.input, definition);
            }
        }
        self.required.iter().for_each(|&required| clauses.add([required]));
        clauses
    }

    /// [`consistency`](Encoding::consistency) with unmet free facts held false, so that each timeline has one model.
    pub fn one_to_one(&self) -> Clauses {
        let mut clauses = self.consistency();
        for free in self.unknowns.iter().filter(|unknown| unknown.definition.is_none()) {
            clauses.add([!free.input, free.is_read]);
        }
        clauses
    }

    /// The clauses for `demands` on `circuit`, which is this encoding's or an extension of it.
    pub fn cnf(&self, circuit: &Circuit, demands: Clauses, watched: &[Lit], meter: &Meter) -> Result<Cnf, Stop> {
        Cnf::new(circuit, demands, watched, &self.hints, meter)
    }

    /// `circuit` is this encoding's, or an extension of it.
    pub fn switched(&self, circuit: &Circuit) -> Switched<F> {
        let mut switched = Switched { circuit: circuit.clone(), demands: Clauses::default(), switches: Vec::new() };
        for unknown in &self.unknowns {
            if let Some(definition) = unknown.definition {
                let switch = switched.circuit.input();
                switched.demands.add_equality(switch, unknown.input, definition);
                switched.switches.push((unknown.fact, switch));
            }
        }
        switched
    }
}

/// The OR of the literals of each key, sorted by key.
pub(crate) fn any_by_key<K: Copy + Ord>(circuit: &mut Circuit, pairs: impl Iterator<Item = (K, Lit)>) -> Vec<(K, Lit)> {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable_by_key(|&(key, _)| key);
    let mut operands = Vec::new();
    let any = |same: &[(K, Lit)]| {
        operands.clear();
        operands.extend(same.iter().map(|&(_, lit)| lit));
        (same[0].0, circuit.any(&operands))
    };
    pairs.chunk_by(|a, b| a.0 == b.0).map(any).collect()
}

/// Looks `key` up in a result of [`any_by_key`].
pub(crate) fn find<K: Copy + Ord>(sorted: &[(K, Lit)], key: K) -> Lit {
    sorted.binary_search_by_key(&key, |&(key, _)| key).map_or(Lit::FALSE, |at| sorted[at].1)
}

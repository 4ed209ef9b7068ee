//! Encodes the graph of runs, and what its events make true, as a circuit with one input for each fact read.
//!
//! The inputs decide which nodes are reached, those decide the events, and the events define the facts. A timeline
//! is a setting of the inputs that equals those definitions. A hidden bit has no definition, and counts only where a
//! robot meets it; with unmet bits held at 0, models and timelines are one to one.

pub(crate) mod circuit;
pub(crate) mod cnf;

use circuit::{Circuit, Lit, Values};
use cnf::{Clauses, Cnf};
use rustc_hash::FxHashMap;

use crate::geometry::Cell;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Meter, Phase, Stop};
use crate::rules::facts::Fact;
use crate::rules::ledger::Ledger;
use crate::rules::logic::Logic;
use crate::unroll::graph::{Graph, Node, NodeId};

/// A fact on which some run forks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unknown {
    pub fact: Fact,
    /// The value that robots read.
    pub input: Lit,
    /// Whether any robot reads it.
    pub is_read: Lit,
    /// What the events make it. A hidden bit has none.
    pub definition: Option<Lit>,
}

pub(crate) struct Encoding {
    pub circuit: Circuit,
    /// Whether each node of the graph is reached.
    nodes: Vec<Lit>,
    /// In the order in which the graph first reads them.
    pub unknowns: Vec<Unknown>,
    numbers: FxHashMap<Fact, u32>,
    /// Each fork in the graph's order: whether it is reached, and the number of its unknown.
    pub forks: Vec<(Lit, u32)>,
    /// "A fork that is reached goes one of its ways." The gates imply it, but a solver would have to search for it.
    hints: Vec<[Lit; 3]>,
    /// Any fact but a hidden bit, read or not.
    pub ledger: Ledger<Circuit>,
    /// Whether each target is stood on, in reading order.
    pub targets: Vec<(Cell, Lit)>,
    pub crashed: Lit,
    pub won: Lit,
    /// For a recording, whether each logged outcome is borne out, with its index, in the order of play.
    pub outcomes: Vec<(usize, Lit)>,
}

impl Encoding {
    pub fn new(level: &Level, program: &Program, graph: &Graph, meter: &Meter) -> Result<Encoding, Stop> {
        meter.report(Phase::Encoding, None);
        meter.hold_items::<(Unknown, [Lit; 12])>(graph.nodes.len() / 2)?;
        let mut encoding = Encoding {
            circuit: Circuit::new(),
            nodes: Vec::with_capacity(graph.nodes.len()),
            unknowns: Vec::new(),
            numbers: FxHashMap::default(),
            forks: Vec::new(),
            hints: Vec::new(),
            ledger: Ledger::new(level),
            targets: Vec::new(),
            crashed: Lit::FALSE,
            won: Lit::FALSE,
            outcomes: Vec::new(),
        };
        encoding.add_nodes(graph, meter)?;
        encoding.define_unknowns(level, graph, meter)?;
        encoding.add_results(level, program, graph);
        Ok(encoding)
    }

    pub fn reaches(&self, node: NodeId) -> Lit {
        self.nodes[node.0 as usize]
    }

    pub fn unknown(&self, fact: Fact) -> Option<&Unknown> {
        self.numbers.get(&fact).map(|&number| &self.unknowns[number as usize])
    }

    fn reaches_any(&mut self, nodes: impl IntoIterator<Item = NodeId>) -> Lit {
        let reached: Vec<_> = nodes.into_iter().map(|node| self.reaches(node)).collect();
        self.circuit.any(&reached)
    }

    fn add_nodes(&mut self, graph: &Graph, meter: &Meter) -> Result<(), Stop> {
        for node in &graph.nodes {
            meter.work(2)?;
            let reached = match *node {
                Node::Root => Lit::TRUE,
                Node::Join(ref ways) => self.reaches_any(ways.iter().copied()),
                Node::Read { parent, fact, value } => {
                    let number = *self.numbers.entry(fact).or_insert_with(|| {
                        self.unknowns.push(Unknown {
                            fact,
                            input: self.circuit.input(),
                            is_read: Lit::FALSE,
                            definition: None,
                        });
                        self.unknowns.len() as u32 - 1
                    });
                    let parent = self.reaches(parent);
                    let reached = self.circuit.and(parent, self.unknowns[number as usize].input.is(value));
                    if value {
                        self.forks.push((parent, number));
                        self.hints.extend(
                            (parent != Lit::TRUE).then(|| [!parent, self.nodes[self.nodes.len() - 1], reached]),
                        );
                    }
                    reached
                }
            };
            self.nodes.push(reached);
        }
        Ok(())
    }

    fn define_unknowns(&mut self, level: &Level, graph: &Graph, meter: &Meter) -> Result<(), Stop> {
        let events = graph.events.iter().map(|&(event, node)| (event, self.reaches(node))).collect();
        self.ledger = Ledger::of(level, &mut self.circuit, events, meter)?;
        let readers = any_by_key(&mut self.circuit, self.forks.iter().map(|&(reached, number)| (number, reached)));
        for (unknown, (_, is_read)) in self.unknowns.iter_mut().zip(readers) {
            unknown.is_read = is_read;
            unknown.definition = unknown.fact.tick().map(|_| self.ledger.value(unknown.fact));
        }
        Ok(())
    }

    fn add_results(&mut self, level: &Level, program: &Program, graph: &Graph) {
        let nodes = &self.nodes;
        let hits =
            any_by_key(&mut self.circuit, graph.targets.iter().map(|&(cell, node)| (cell, nodes[node.0 as usize])));
        self.targets = level.index().targets.iter().map(|&cell| (cell, find(&hits, cell))).collect();
        let borne =
            any_by_key(&mut self.circuit, graph.borne_out.iter().map(|&(index, node)| (index, nodes[node.0 as usize])));
        self.outcomes = program.expectations().map(|index| (index, find(&borne, index))).collect();
        self.crashed = self.reaches_any(graph.crashes.iter().copied());
        let faulted = self.reaches_any(graph.faults.iter().copied());
        self.won = self.circuit.all(self.targets.iter().map(|&(_, hit)| hit).chain([!self.crashed, !faulted]));
    }

    /// What makes a run a timeline: each fact equals its definition, and a recording is borne out.
    pub fn consistency(&self) -> Clauses {
        let mut clauses = Clauses::default();
        for unknown in &self.unknowns {
            if let Some(definition) = unknown.definition {
                clauses.add_equality(Lit::TRUE, unknown.input, definition);
            }
        }
        self.outcomes.iter().for_each(|&(_, borne_out)| clauses.add([borne_out]));
        clauses
    }

    /// [`consistency`](Encoding::consistency) with unmet bits held at 0, so that each timeline has one model.
    pub fn one_to_one(&self) -> Clauses {
        let mut clauses = self.consistency();
        for bit in self.unknowns.iter().filter(|unknown| unknown.definition.is_none()) {
            clauses.add([!bit.input, bit.is_read]);
        }
        clauses
    }

    /// The clauses for `demands` on `circuit`, which is this encoding's or an extension of it.
    pub fn cnf(&self, circuit: &Circuit, demands: Clauses, watched: &[Lit], meter: &Meter) -> Result<Cnf, Stop> {
        Cnf::new(circuit, demands, watched, &self.hints, meter)
    }

    /// Whether every fact that is read under `values` is what the events make it, and a recording is borne out.
    pub fn is_timeline(&self, values: &Values) -> bool {
        let has_cause = |unknown: &Unknown| {
            !values.get(unknown.is_read)
                || unknown.definition.is_none_or(|definition| values.get(definition) == values.get(unknown.input))
        };
        self.unknowns.iter().all(has_cause) && self.outcomes.iter().all(|&(_, borne_out)| values.get(borne_out))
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

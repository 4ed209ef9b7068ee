//! The world's half of a causal graph: the facts that robots read, each traced back to what made it so.
//!
//! Values come from the ledger alone. This file only picks out the events that account for them.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use petgraph::graph::NodeIndex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::event::{CausalGraph, Event, Kind, Link};
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::engine::encode::logic::Plain;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::level::{Gate, Level};
use crate::maze::rules::facts::{Fact, Trigger};
use crate::maze::rules::ledger::Ledger;
use crate::maze::rules::track::Track;
use crate::maze::timeline::StepId;

/// A trigger acting on a signal.
struct Act {
    trigger: Trigger,
    ticks: RangeInclusive<Tick>,
    node: NodeIndex,
    /// The last tick that this act or an earlier one covers, which ends a search backwards.
    covered_until: Tick,
}

pub(super) struct Origins<'o> {
    pub level: &'o Level,
    pub meter: &'o Meter,
    pub graph: CausalGraph,
    ledger: &'o Ledger<Plain>,
    boxes: FxHashMap<Cell, &'o Track<bool>>,
    wanted: IndexSet<Fact, FxBuildHasher>,
    reads: Vec<(Fact, bool, NodeIndex)>,
    acts: FxHashMap<u32, Vec<Act>>,
    handlings: FxHashMap<(Cell, Tick), Vec<NodeIndex>>,
    facts: FxHashMap<Fact, NodeIndex>,
    latches: FxHashMap<(u32, Tick), NodeIndex>,
    /// Facts and latches whose causes have yet to be added.
    untraced: Vec<NodeIndex>,
}

type Causes = Vec<(NodeIndex, Link)>;

fn about(kind: Kind, fact: Fact) -> Event {
    let cell = match fact {
        Fact::Box { cell, .. } | Fact::Clash { cell, .. } => Some(cell),
        Fact::Signal { .. } | Fact::Bit { .. } => None,
    };
    Event::of_world(kind, fact.tick(), cell)
}

impl<'o> Origins<'o> {
    /// The `wanted` facts get a node even if no robot reads them.
    pub fn new(level: &'o Level, ledger: &'o Ledger<Plain>, wanted: &[Fact], meter: &'o Meter) -> Origins<'o> {
        Origins {
            level,
            meter,
            graph: CausalGraph::new(),
            ledger,
            boxes: ledger.boxes().collect(),
            wanted: wanted.iter().copied().collect(),
            reads: Vec::new(),
            acts: FxHashMap::default(),
            handlings: FxHashMap::default(),
            facts: FxHashMap::default(),
            latches: FxHashMap::default(),
            untraced: Vec::new(),
        }
    }

    /// Once the lives are in the graph, adds the facts that they read and the wanted ones, with their causes.
    pub fn finish(mut self) -> Result<CausalGraph, Stop> {
        self.answer_reads()?;
        for fact in std::mem::take(&mut self.wanted).into_iter().filter(|fact| fact.tick().is_some()) {
            self.fact(fact)?;
        }
        self.trace()?;
        Ok(self.graph)
    }

    pub fn add(&mut self, event: Event) -> Result<NodeIndex, Stop> {
        self.meter.work(1)?;
        self.meter.hold_items::<(Event, Act, Fact)>(1)?;
        Ok(self.graph.add_node(event))
    }

    pub fn link(&mut self, cause: NodeIndex, effect: NodeIndex, link: Link) -> Result<(), Stop> {
        self.meter.work(1)?;
        self.meter.hold_items::<petgraph::graph::Edge<Link>>(1)?;
        self.graph.add_edge(cause, effect, link);
        Ok(())
    }

    /// Whether a read is worth an event. That a cell which never had a box has none is not.
    pub fn matters(&self, fact: Fact, value: bool) -> bool {
        let is_plain = match fact {
            Fact::Box { cell, tick } => !value && !self.ledger.value(fact) && self.box_moved(cell, tick).is_none(),
            Fact::Clash { .. } => !value && !self.ledger.value(fact),
            Fact::Signal { .. } | Fact::Bit { .. } => false,
        };
        !is_plain || self.wanted.contains(&fact)
    }

    pub fn read_by(&mut self, reader: NodeIndex, read: Option<&(Fact, bool, StepId)>) {
        self.reads.extend(read.map(|&(fact, value, _)| (fact, value, reader)));
    }

    pub fn triggered(&mut self, signal: u32, trigger: Trigger, ticks: RangeInclusive<Tick>, node: NodeIndex) {
        let acts = self.acts.entry(signal).or_default();
        match acts.last_mut().filter(|act| act.node == node) {
            Some(act) => act.ticks = *act.ticks.start()..=*ticks.end(),
            None => acts.push(Act { trigger, ticks, node, covered_until: 0 }),
        }
    }

    pub fn handled(&mut self, cell: Cell, tick: Tick, node: NodeIndex) {
        self.handlings.entry((cell, tick)).or_default().push(node);
    }

    fn box_moved(&self, cell: Cell, tick: Tick) -> Option<Tick> {
        self.boxes.get(&cell)?.last_change(tick)
    }

    fn answer_reads(&mut self) -> Result<(), Stop> {
        let mut supposed = FxHashMap::default();
        for (fact, value, reader) in std::mem::take(&mut self.reads) {
            let mut source =
                self.fact_with(fact, if fact.tick().is_some() { self.ledger.value(fact) } else { value })?;
            if self.graph[source].kind != (Kind::Fact { fact, value }) {
                if let std::collections::hash_map::Entry::Vacant(place) = supposed.entry(fact) {
                    let node = *place.insert(self.add(about(Kind::Supposed { fact, value }, fact))?);
                    self.link(source, node, Link::Contradiction)?;
                }
                source = supposed[&fact];
            }
            let is_door = matches!(fact, Fact::Signal { .. } | Fact::Bit { .. });
            self.link(source, reader, if is_door { Link::Door } else { Link::Box })?;
        }
        Ok(())
    }

    fn fact(&mut self, fact: Fact) -> Result<NodeIndex, Stop> {
        self.fact_with(fact, self.ledger.value(fact))
    }

    fn fact_with(&mut self, fact: Fact, value: bool) -> Result<NodeIndex, Stop> {
        if let Some(&node) = self.facts.get(&fact) {
            return Ok(node);
        }
        let node = self.add(about(Kind::Fact { fact, value }, fact))?;
        self.facts.insert(fact, node);
        self.untraced.push(node);
        Ok(node)
    }

    /// The latest change to the latch of `signal` by `tick`, and whether that sets it.
    fn latch(&mut self, signal: u32, tick: Tick) -> Result<Option<(NodeIndex, bool)>, Stop> {
        let Some(track) = self.ledger.latch(signal) else { return Ok(None) };
        let (Some(tick), set) = (track.last_change(tick), track.at(tick)) else { return Ok(None) };
        if !self.latches.contains_key(&(signal, tick)) {
            let node = self.add(Event::of_world(Kind::Latch { signal, set }, Some(tick), None))?;
            self.latches.insert((signal, tick), node);
            self.untraced.push(node);
        }
        Ok(Some((self.latches[&(signal, tick)], set)))
    }

    /// Adds causes from a work list, since a chain of gates or flips can be too long for the stack.
    fn trace(&mut self) -> Result<(), Stop> {
        for acts in self.acts.values_mut() {
            acts.order_by_key(|act| *act.ticks.start());
            let mut covered_until = Tick::MIN;
            for act in acts {
                covered_until = covered_until.max(*act.ticks.end());
                act.covered_until = covered_until;
            }
        }
        while let Some(node) = self.untraced.pop() {
            let Event { kind, tick: Some(tick), .. } = self.graph[node] else { continue };
            let mut causes = match kind {
                Kind::Latch { signal, .. } => self.latch_causes(signal, tick)?,
                Kind::Fact { fact: Fact::Signal { signal, .. }, value } => self.signal_causes(signal, tick, value)?,
                Kind::Fact { fact: Fact::Box { cell, .. }, .. } => {
                    self.handlers(cell, self.box_moved(cell, tick), false)
                }
                Kind::Fact { fact: Fact::Clash { cell, .. }, value: true } => self.handlers(cell, Some(tick), true),
                _ => Vec::new(),
            };
            if let (Kind::Fact { fact, value }, true) = (kind, causes.is_empty()) {
                causes.push((self.add(about(Kind::Absence { fact, value }, fact))?, Link::Absence));
            }
            causes.into_iter().try_for_each(|(cause, link)| self.link(cause, node, link))?;
        }
        Ok(())
    }

    fn handlers(&self, cell: Cell, tick: Option<Tick>, even_in_vain: bool) -> Causes {
        let nodes = tick.and_then(|tick| self.handlings.get(&(cell, tick))).into_iter().flatten();
        let counts = |&&node: &&NodeIndex| even_in_vain || !matches!(self.graph[node].kind, Kind::Reach { .. });
        nodes.filter(counts).map(|&node| (node, Link::Handling)).collect()
    }

    fn acting(&self, signal: u32, trigger: Trigger, tick: Tick) -> Result<Causes, Stop> {
        let acts = self.acts.get(&signal).map_or(&[][..], Vec::as_slice);
        let begun = &acts[..acts.partition_point(|act| *act.ticks.start() <= tick)];
        let near = &begun[begun.partition_point(|act| act.covered_until < tick)..];
        self.meter.work(near.len())?;
        let acting = near.iter().filter(|act| act.trigger == trigger && act.ticks.contains(&tick));
        Ok(acting.map(|act| (act.node, Link::Trigger)).collect())
    }

    /// The first input that keeps `gate` from holding.
    fn failing_input(&self, gate: &Gate, tick: Tick) -> Result<Option<Fact>, Stop> {
        self.meter.work(gate.all.len() + gate.none.len())?;
        let mut inputs = gate.inputs().map(|(signal, must_be_on)| (Fact::Signal { signal, tick }, must_be_on));
        Ok(inputs.find(|&(input, must_be_on)| self.ledger.value(input) != must_be_on).map(|(input, _)| input))
    }

    /// The inputs of each gate of `signal` that acts as `trigger`, and holds.
    fn holding_gates(&mut self, signal: u32, tick: Tick, trigger: Trigger) -> Result<Causes, Stop> {
        let mut causes = Vec::new();
        for gate in gates_of(self.level, signal).filter(|gate| Trigger::of_gate(gate) == trigger) {
            if self.failing_input(gate, tick)?.is_none() {
                for (signal, _) in gate.inputs() {
                    causes.push((self.fact(Fact::Signal { signal, tick })?, Link::Gate));
                }
            }
        }
        Ok(causes)
    }

    /// The triggers that decide the latch at `tick`, and its value before unless they overrule that.
    fn latch_causes(&mut self, signal: u32, tick: Tick) -> Result<Causes, Stop> {
        let mut causes = Vec::new();
        for trigger in Trigger::BY_PRECEDENCE {
            causes = self.acting(signal, trigger, tick)?;
            causes.extend(self.holding_gates(signal, tick, trigger)?);
            if !causes.is_empty() && trigger.forces_latch().is_some() {
                return Ok(causes);
            }
        }
        causes.extend(self.latch(signal, tick - 1)?.map(|(before, _)| (before, Link::Latch)));
        Ok(causes)
    }

    fn signal_causes(&mut self, signal: u32, tick: Tick, on: bool) -> Result<Causes, Stop> {
        let mut causes = self.acting(signal, Trigger::Press, tick)?;
        let is_set = self.ledger.latch(signal).is_some_and(|track| track.at(tick));
        if is_set == on {
            causes.extend(self.latch(signal, tick)?.map(|(latch, _)| (latch, Link::Latch)));
        }
        for &cell in self.level.index().signals.get(&signal).into_iter().flat_map(|wiring| &wiring.plates) {
            self.meter.work(1)?;
            let resting = Fact::Box { cell, tick };
            if self.ledger.value(resting) == on && self.box_moved(cell, tick).is_some() {
                causes.push((self.fact(resting)?, Link::Plate));
            }
        }
        if on {
            causes.extend(self.holding_gates(signal, tick, Trigger::Press)?);
            return Ok(causes);
        }
        for gate in gates_of(self.level, signal) {
            if let Some(input) = self.failing_input(gate, tick)? {
                causes.push((self.fact(input)?, Link::Gate));
            }
        }
        Ok(causes)
    }
}

fn gates_of(level: &Level, signal: u32) -> impl Iterator<Item = &Gate> {
    level.index().signals.get(&signal).into_iter().flat_map(|wiring| &wiring.gates).map(|&gate| &level.gates()[gate])
}

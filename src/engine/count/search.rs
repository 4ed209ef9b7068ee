//! Compiles a part from the top: decide a wire, propagate, split what is left into components, and do each once.
//!
//! A *component* is a connected set of *owed* gates, which must be true and have no true operand yet, with the open
//! wires that they depend on. Any other open gate is just a function of the inputs, and drops out. Every operand of a
//! member that is not a member itself is false, so the members, and which of them are owed, say all about a component.
//! That is its key in the cache. No clause is learnt, so nothing outside a component bears on what is cached for it.

use std::cmp::Reverse;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::dnnf::{Dnnf, Factor};
use super::order::Elimination;
use super::parts::Part;
use super::propagate::Propagator;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::Lit;

/// Making a branch's lists, or looking a component up, in the units of [`ComponentSearch::work`].
const OVERHEAD: u64 = 40;
/// A slot in a table that has just doubled beside its old self, and the block of the key.
const BYTES_PER_ENTRY: usize = 128;
const NO_LABEL: u32 = u32::MAX;

/// A component that is being compiled.
struct Decision {
    members: Vec<u32>,
    key: Box<[u8]>,
    /// The length of the trail before it.
    trail: usize,
    /// The literal of the branch that is still to be tried.
    untried: Option<Lit>,
    /// Whether it has no shown input, so that all that matters is whether it has a model.
    is_hidden: bool,
    finished: Option<Vec<Factor>>,
    /// The present branch so far, unless it has no model, and the components that it still needs.
    factors: Option<Vec<Factor>>,
    waiting: Vec<Vec<u32>>,
}

impl Decision {
    fn take(&mut self, component: Option<Factor>) {
        match (component, &mut self.factors) {
            (Some(node), Some(factors)) => factors.push(node),
            _ => (self.factors, self.waiting) = (None, Vec::new()),
        }
    }
}

pub(crate) struct ComponentSearch<'p> {
    part: &'p Part,
    known: Propagator<'p>,
    /// Until it has given the ranks.
    elimination: Option<Elimination>,
    ranks: Vec<u32>,
    /// For each wire, whether it is an input whose values are told apart.
    is_shown: Vec<bool>,
    is_projected: bool,
    stack: Vec<Decision>,
    cache: FxHashMap<Box<[u8]>, Option<Factor>>,
    dnnf: Dnnf,
    either_way: FxHashMap<usize, Factor>,
    /// Room for [`split`](Self::split) and [`choose`](Self::choose), which leave it blank.
    labels: Vec<u32>,
    urgencies: Vec<f32>,
    /// The memory of the stack and the cache.
    grown: usize,
    own_work: u64,
}

impl<'p> ComponentSearch<'p> {
    /// Models that agree on all variables that are `shown` count as one, and the result names no other variable.
    pub fn new(part: &'p Part, shown: impl Fn(Lit) -> bool, meter: &Meter) -> Result<ComponentSearch<'p>, Stop> {
        let (wires, inputs) = (part.circuit.wires(), 1..=part.inputs());
        meter.afford(2 * Propagator::BYTES_PER_SIZE * part.circuit.size())?;
        let is_shown: Vec<_> =
            (0..wires).map(|wire| inputs.contains(&wire) && shown(part.variable(Lit::of_wire(wire)))).collect();
        Ok(ComponentSearch {
            part,
            elimination: Some(Elimination::new(part, meter)?),
            known: Propagator::new(&part.circuit, |_| true, meter)?,
            ranks: Vec::new(),
            is_projected: is_shown[inputs].contains(&false),
            is_shown,
            stack: Vec::new(),
            cache: FxHashMap::default(),
            dnnf: Dnnf::new(),
            either_way: FxHashMap::default(),
            labels: vec![NO_LABEL; wires],
            urgencies: vec![0.0; wires],
            grown: 0,
            own_work: 0,
        })
    }

    /// In visits to a wire or an operand.
    pub fn work(&self) -> u64 {
        self.own_work + 2 * self.known.work + self.elimination.as_ref().map_or(0, |graph| graph.work)
    }

    pub fn bytes(&self) -> usize {
        let ordering = self.elimination.as_ref().map_or(0, Elimination::bytes);
        2 * Propagator::BYTES_PER_SIZE * self.part.circuit.size() + ordering + self.grown + self.dnnf.bytes()
    }

    /// Goes a little further, and at the end gives the part's models, as literals of its inputs.
    pub fn step(&mut self, meter: &Meter) -> Result<Option<Dnnf>, Stop> {
        if let Some(graph) = &mut self.elimination {
            if !graph.round(meter)? {
                (self.ranks, self.own_work) = (graph.ranks(self.part), graph.work);
                self.elimination = None;
                let is_sound = self.part.required.iter().all(|&lit| self.known.assume(lit));
                self.open((1..self.part.circuit.wires() as u32).collect(), Box::default(), None);
                self.enter(Lit::TRUE.is(is_sound));
            }
            return Ok(None);
        }
        let before = self.work();
        while self.work() < before + 100 * OVERHEAD {
            self.own_work += OVERHEAD;
            match self.stack.last_mut().map(|decision| decision.waiting.pop()) {
                Some(Some(members)) => self.begin(members),
                Some(None) => self.end_branch(),
                None => return Ok(Some(std::mem::replace(&mut self.dnnf, Dnnf::new()))),
            }
        }
        meter.work((self.work() - before) as usize / 4).map(|()| None)
    }

    fn begin(&mut self, members: Vec<u32>) {
        let key = self.key(&members);
        if let (Some(&known), Some(above)) = (self.cache.get(&key[..]), self.stack.last_mut()) {
            return above.take(known);
        }
        let chosen = self.choose(&members);
        self.open(members, key.into(), Some(!chosen));
        self.enter(chosen);
    }

    fn open(&mut self, members: Vec<u32>, key: Box<[u8]>, untried: Option<Lit>) {
        self.grown += BYTES_PER_ENTRY + key.len() + Self::bytes_while_open(&members);
        let is_hidden = self.is_projected && untried.is_some_and(|lit| !self.is_shown[lit.wire()]);
        let (trail, waiting) = (self.known.trail().len(), Vec::new());
        self.stack.push(Decision { members, key, trail, untried, is_hidden, finished: None, factors: None, waiting });
    }

    fn bytes_while_open(members: &[u32]) -> usize {
        2 * size_of::<Decision>() + 3 * size_of_val(members)
    }

    /// Begins the branch of the top decision in which `lit` holds.
    fn enter(&mut self, lit: Lit) {
        if self.known.assume(lit)
            && let Some(mut decision) = self.stack.pop()
        {
            let (factors, waiting) = self.split(&decision.members);
            (decision.factors, decision.waiting) = (Some(factors), waiting);
            self.stack.push(decision);
        }
    }

    fn end_branch(&mut self) {
        let Some(mut decision) = self.stack.pop() else { return };
        self.known.undo(decision.trail);
        let branch = decision.factors.take();
        if let Some(other) = decision.untried.take().filter(|_| !decision.is_hidden || branch.is_none()) {
            decision.finished = branch;
            self.stack.push(decision);
            return self.enter(other);
        }
        self.grown -= Self::bytes_while_open(&decision.members);
        let is_wanted = decision.finished.is_some() || branch.is_some() || self.stack.is_empty();
        let node = is_wanted.then(|| self.dnnf.add(decision.finished.into_iter().chain(branch)));
        self.cache.insert(decision.key, node);
        if let Some(above) = self.stack.last_mut() {
            above.take(node);
        }
    }

    /// What has become of a component: the factors for its inputs that are settled or free, and its components,
    /// smallest last, since one with no model spares the rest.
    fn split(&mut self, members: &[u32]) -> (Vec<Factor>, Vec<Vec<u32>>) {
        let (circuit, mut linked) = (&self.part.circuit, UnionFind::<u32>::with_capacity(members.len()));
        for gate in members.iter().rev().map(|&wire| wire as usize).take_while(|&wire| wire > self.part.inputs()) {
            let mut label = self.labels[gate];
            if label == NO_LABEL && !self.known.is_owed(gate) {
                continue;
            }
            let operands = circuit.operands(gate);
            self.own_work += 2 * operands.len() as u64;
            let open =
                || operands.iter().map(|operand| operand.wire()).filter(|&wire| self.known.value(wire).is_none());
            if label == NO_LABEL {
                let taken = open().map(|wire| self.labels[wire]).min().filter(|&label| label != NO_LABEL);
                label = taken.unwrap_or_else(|| linked.new_set());
                self.labels[gate] = label;
            }
            for wire in open() {
                let other = std::mem::replace(&mut self.labels[wire], label);
                if other != NO_LABEL && other != label {
                    linked.union(label, other);
                }
            }
        }
        self.own_work += 2 * members.len() as u64;
        let (mut factors, mut components) = (Vec::new(), Vec::<Vec<u32>>::new());
        let mut places = linked.into_labeling();
        let mut place_of_root = vec![NO_LABEL; places.len()];
        for place in &mut places {
            let own = &mut place_of_root[*place as usize];
            if *own == NO_LABEL {
                *own = components.len() as u32;
                components.push(Vec::with_capacity(members.len() >> components.len().min(20)));
            }
            *place = *own;
        }
        for &member in members {
            let (wire, input) = (member as usize, Lit::of_wire(member as usize));
            match std::mem::replace(&mut self.labels[wire], NO_LABEL) {
                NO_LABEL if self.is_shown[wire] => factors.push(match self.known.value(wire) {
                    Some(value) => Factor::Literal(input.is(value)),
                    None => *self.either_way.entry(wire).or_insert_with(|| self.dnnf.either_way(input)),
                }),
                NO_LABEL => {}
                label => components[places[label as usize] as usize].push(member),
            }
        }
        components.iter_mut().filter(|own| own.capacity() > 2 * own.len()).for_each(Vec::shrink_to_fit);
        components.sort_by_key(|members| Reverse(members.len()));
        (factors, components)
    }

    /// The steps from one member to the next, each with whether it is owed, seven bits to a byte.
    fn key(&mut self, members: &[u32]) -> Vec<u8> {
        self.own_work += members.len() as u64;
        let (mut key, mut previous) = (Vec::with_capacity(members.len() + 8), 0);
        for &member in members {
            let mut step = (member - previous) << 1 | u32::from(self.known.value(member as usize).is_some());
            while step >= 0x80 {
                key.push(step as u8 | 0x80);
                step >>= 7;
            }
            key.push(step as u8);
            previous = member;
        }
        key
    }

    /// The open member of the first rank, with shown inputs before all others.
    ///
    /// Among several it takes the most urgent. A gate that has lost operands is the nearer to a conflict the fewer it
    /// has left, and hands that urgency down to them.
    fn choose(&mut self, members: &[u32]) -> Lit {
        let wires = || members.iter().map(|&wire| wire as usize);
        let open = || wires().filter(|&wire| self.known.value(wire).is_none());
        let rank = |wire: usize| (self.is_projected && !self.is_shown[wire], self.ranks[wire]);
        let first = open().min_by_key(|&wire| rank(wire)).unwrap_or(0);
        self.own_work += members.len() as u64;
        if self.ranks[first] > 0 {
            return Lit::of_wire(first);
        }
        for gate in wires().rev().take_while(|&wire| wire > self.part.inputs()) {
            let (operands, left) = (self.part.circuit.operands(gate), self.known.chances(gate));
            let own = if left < operands.len() { 1.0 / (left as f32 * left as f32 * left as f32) } else { 1e-7 };
            let share = (self.urgencies[gate] + own) / left as f32;
            self.own_work += 2 * operands.len() as u64;
            for operand in operands.iter().filter(|operand| self.known.value(operand.wire()).is_none()) {
                self.urgencies[operand.wire()] += share;
            }
        }
        let tied = open().filter(|&wire| rank(wire) == rank(first));
        let chosen = tied.max_by(|&a, &b| self.urgencies[a].total_cmp(&self.urgencies[b])).unwrap_or(first);
        wires().for_each(|wire| self.urgencies[wire] = 0.0);
        Lit::of_wire(chosen)
    }
}

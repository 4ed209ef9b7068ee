//! All the formulas that have come up, hash-consed into one table, with each fact's definition asked for once.
//!
//! Invariant: a term comes after its operands, and a fact after its definition. So there is no cycle, and one pass in
//! order works them all out, in any logic. A [`Lit`] here names a term or its negation, and term 0 is false.

use std::sync::{Arc, Weak};

use derive_where::derive_where;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::expression::{Expression, Node, Operator};
use super::interface::{Definition, Formula, Rules};
use crate::base::error::Error;
use crate::base::limits::{Advise, Meter, Stop};
use crate::base::text::grouped;
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::logic::{Kleene, Logic, Maybe, Plain};

/// Definitions that wait for each other this deep, when a limit is reached, are taken for its cause.
const LONG_CHAIN: usize = 10_000;

/// A place in [`Terms::facts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FactId(pub(crate) u32);

/// A place in [`Terms::events`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EventId(pub u32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Event(EventId),
    Free(FactId),
    Defined(FactId, Lit),
    /// A fact of the table that this one was laid over, by its term there.
    Outer(Lit),
    Any(Box<[Lit]>),
    Xor([Lit; 2]),
    Between(usize, usize, Box<[Lit]>),
}

impl Term {
    pub fn operands(&self) -> &[Lit] {
        match self {
            Term::Event(_) | Term::Free(_) | Term::Outer(_) => &[],
            Term::Defined(_, definition) => std::slice::from_ref(definition),
            Term::Any(operands) | Term::Between(.., operands) => operands,
            Term::Xor(operands) => operands,
        }
    }

    /// Its value, given those of its operands. An event, a free fact and an outer one have none of their own.
    #[inline]
    pub fn value<L: Logic>(&self, logic: &mut L, operands: &[L::Value]) -> Option<L::Value> {
        match *self {
            Term::Event(_) | Term::Free(_) | Term::Outer(_) => None,
            Term::Defined(..) => Some(operands[0]),
            Term::Any(_) => Some(logic.any(operands)),
            Term::Xor(_) => Some(logic.xor(operands[0], operands[1])),
            Term::Between(least, most, _) => Some(logic.between(operands, least, most)),
        }
    }

    /// The operations that it takes in a circuit.
    fn cost(&self) -> usize {
        let count = self.operands().len();
        match *self {
            Term::Between(least, most, _) => 4 * count * (1 + if most < count { most } else { least.min(count) }),
            Term::Xor(_) => 6,
            _ => count,
        }
    }
}

/// The value of `lit`, given that of each term.
#[inline]
pub(crate) fn value_of<L: Logic>(values: &[L::Value], lit: Lit) -> L::Value {
    if lit.is_negated() { L::not(values[lit.wire()]) } else { values[lit.wire()] }
}

#[derive_where(Clone)]
pub(crate) struct Terms<R: Rules> {
    terms: IndexSet<Term, FxBuildHasher>,
    /// For each term, its value if the definitions alone decide that, and whether it leads to a free fact.
    constants: Vec<Maybe>,
    meets_free: Vec<bool>,
    /// Each with its term.
    pub facts: IndexMap<R::Fact, Lit, FxBuildHasher>,
    pub events: IndexSet<R::Event, FxBuildHasher>,
    /// The term of each node that has several users, by its address, which the weak pointer keeps from being reused.
    #[allow(clippy::type_complexity, reason = "it is said just above")]
    shared: FxHashMap<usize, (Lit, Weak<Node<R::Fact, R::Event>>)>,
}

/// A node whose operands, or a fact whose definition, are being added.
struct Frame<R: Rules> {
    expression: Expression<R::Fact, R::Event>,
    is_shared: bool,
    /// Where the terms of its operands begin on the stack.
    first: usize,
}

impl<R: Rules> Terms<R> {
    pub fn new() -> Terms<R> {
        let (facts, events, shared) = Default::default();
        let terms = IndexSet::from_iter([Term::Any(Box::new([]))]);
        Terms { terms, constants: vec![Maybe::No], meets_free: vec![false], facts, events, shared }
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn term(&self, index: usize) -> &Term {
        &self.terms[index]
    }

    pub fn fact_id(&self, fact: &R::Fact) -> Option<FactId> {
        self.facts.get_index_of(fact).map(|index| FactId(index as u32))
    }

    pub fn fact_ids(&self) -> impl Iterator<Item = FactId> + use<R> {
        (0..self.facts.len() as u32).map(FactId)
    }

    pub fn fact(&self, id: FactId) -> &R::Fact {
        self.facts.get_index(id.0 as usize).expect("ids come from this table").0
    }

    pub fn event(&self, id: EventId) -> &R::Event {
        &self.events[id.0 as usize]
    }

    pub fn term_of(&self, fact: FactId) -> Lit {
        self.facts[fact.0 as usize]
    }

    /// The index of its term, if any formula names it.
    pub fn term_of_event(&self, event: EventId) -> Option<usize> {
        self.terms.get_index_of(&Term::Event(event))
    }

    pub fn is_free(&self, fact: FactId) -> bool {
        matches!(self.terms[self.term_of(fact).wire()], Term::Free(_))
    }

    /// The value of `lit`, if it is the same whatever happens.
    pub fn constant(&self, lit: Lit) -> Option<bool> {
        value_of::<Kleene>(&self.constants, lit).known()
    }

    pub fn meets_free(&self, lit: Lit) -> bool {
        self.meets_free[lit.wire()]
    }

    pub fn add_event(&mut self, event: &R::Event, meter: &Meter) -> Result<EventId, Stop> {
        let index = match self.events.get_index_of(event) {
            Some(known) => known,
            None => meter.hold_items::<(R::Event, [usize; 6])>(1).map(|()| self.events.insert_full(event.clone()).0)?,
        };
        Ok(EventId(index as u32))
    }

    /// Adds `fact` and all that its definition leads to.
    pub fn add_fact(&mut self, rules: &R, fact: &R::Fact, meter: &Meter) -> Result<FactId, Error> {
        if let Some(known) = self.fact_id(fact) {
            return Ok(known);
        }
        self.add(rules, &Formula::fact(fact.clone()), None, meter)?;
        Ok(FactId(self.facts.len() as u32 - 1))
    }

    /// Adds `formula` and all that it leads to, apart from the facts of the `outer` table.
    pub fn add(
        &mut self,
        rules: &R,
        formula: &Formula<R>,
        outer: Option<&Terms<R>>,
        meter: &Meter,
    ) -> Result<Lit, Error> {
        // The facts that wait for their definitions, in order.
        let mut path = IndexSet::<R::Fact, FxBuildHasher>::default();
        let added = self.descend(rules, formula.0.clone(), &mut path, outer, meter);
        match path.first().filter(|_| path.len() >= LONG_CHAIN) {
            None => added,
            Some(first) => added.advised(|| {
                let length = grouped(path.len());
                format!("the definition of {first:?} leads through {length} facts or more; give the chain a first tick")
            }),
        }
    }

    /// Depth first, without recursion: a chain of facts can be as long as time is.
    fn descend(
        &mut self,
        rules: &R,
        root: Expression<R::Fact, R::Event>,
        path: &mut IndexSet<R::Fact, FxBuildHasher>,
        outer: Option<&Terms<R>>,
        meter: &Meter,
    ) -> Result<Lit, Error> {
        let (mut frames, mut done, mut next) = (Vec::<Frame<R>>::new(), Vec::<Lit>::new(), Some(root));
        loop {
            meter.work(2)?;
            if let Some(expression) = next.take() {
                // One owner is its parent, and one is this clone.
                let is_shared = Arc::strong_count(&expression.node) > 2 && !expression.node.operands.is_empty();
                let known = match &expression.node.operator {
                    Operator::False => Some(Lit::FALSE),
                    Operator::Event(event) => {
                        let event = self.add_event(event, meter)?;
                        Some(self.intern(Term::Event(event), meter)?)
                    }
                    Operator::Fact(fact) => match (self.facts.get(fact), outer.and_then(|outer| outer.facts.get(fact)))
                    {
                        (Some(&known), _) => Some(known),
                        (_, Some(&known)) => Some(self.intern(Term::Outer(known), meter)?),
                        _ => {
                            if let (first, false) = path.insert_full(fact.clone()) {
                                return Err(Error::CyclicDefinition(
                                    path[first..].iter().map(|fact| format!("{fact:?}")).collect(),
                                ));
                            }
                            meter.hold_items::<(R::Fact, Frame<R>, Node<R::Fact, R::Event>)>(1)?;
                            next =
                                if let Definition::Is(formula) = rules.define(fact) { Some(formula.0) } else { None };
                            // There is no telling how long a user's code takes.
                            meter.poll()?;
                            None
                        }
                    },
                    _ if is_shared => self.shared.get(&expression.address()).map(|&(known, _)| known),
                    _ => None,
                };
                match known {
                    Some(lit) => done.push(lit.is(!expression.is_negated)),
                    None => frames.push(Frame { expression, is_shared, first: done.len() }),
                }
                continue;
            }
            let Some(Frame { expression, is_shared, first }) = frames.last() else { return Ok(done[0]) };
            next = expression.node.operands.get(done.len() - first).cloned();
            if next.is_some() {
                continue;
            }
            let operands = done.split_off(*first);
            let lit = match path.pop_if(|_| matches!(expression.node.operator, Operator::Fact(_))) {
                Some(fact) => self.define(fact, operands.first().copied(), meter)?,
                None => self.combine(&expression.node.operator, operands, meter)?,
            };
            if *is_shared {
                meter.hold_items::<([usize; 3], Node<R::Fact, R::Event>)>(1)?;
                self.shared.insert(expression.address(), (lit, Arc::downgrade(&expression.node)));
            }
            done.push(lit.is(!expression.is_negated));
            frames.pop();
        }
    }

    fn define(&mut self, fact: R::Fact, definition: Option<Lit>, meter: &Meter) -> Result<Lit, Stop> {
        let id = FactId(self.facts.len() as u32);
        let lit = self.intern(definition.map_or(Term::Free(id), |definition| Term::Defined(id, definition)), meter)?;
        self.facts.insert(fact, lit);
        Ok(lit)
    }

    /// It folds away only constants, so a term leads to every fact that its formula names.
    fn combine(
        &mut self,
        operator: &Operator<R::Fact, R::Event>,
        mut operands: Vec<Lit>,
        meter: &Meter,
    ) -> Result<Lit, Stop> {
        match *operator {
            Operator::Between(least, most) => self.intern(Term::Between(least, most, operands.into()), meter),
            Operator::Xor => {
                let [a, b] = [operands[0].min(operands[1]), operands[0].max(operands[1])];
                let plain = [a, b].map(|lit| Lit::of_wire(lit.wire()));
                let xor = if a.wire() == 0 { plain[1] } else { self.intern(Term::Xor(plain), meter)? };
                Ok(xor.is(a.is_negated() == b.is_negated()))
            }
            _ => {
                operands.retain(|&operand| operand != Lit::FALSE);
                operands.sort_unstable();
                operands.dedup();
                if let [only] = operands[..] { Ok(only) } else { self.intern(Term::Any(operands.into()), meter) }
            }
        }
    }

    fn intern(&mut self, term: Term, meter: &Meter) -> Result<Lit, Stop> {
        if let Some(known) = self.terms.get_index_of(&term) {
            return Ok(Lit::of_wire(known));
        }
        meter.work(term.cost())?;
        meter.hold(2 * size_of::<(Term, [usize; 3])>() + size_of_val(term.operands()))?;
        let operands: Vec<_> = term.operands().iter().map(|&lit| value_of::<Kleene>(&self.constants, lit)).collect();
        self.constants.push(term.value(&mut Kleene, &operands).unwrap_or(Maybe::Unknown));
        self.meets_free.push(matches!(term, Term::Free(_)) || term.operands().iter().any(|&lit| self.meets_free(lit)));
        Ok(Lit::of_wire(self.terms.insert_full(term).0))
    }

    /// The value of every term, in order. `leaf` gives that of each event, free fact and outer fact.
    pub fn evaluate<L: Logic>(
        &self,
        logic: &mut L,
        leaf: impl Fn(&Term) -> L::Value,
        meter: &Meter,
    ) -> Result<Vec<L::Value>, Stop> {
        let (mut values, mut operands) = (Vec::with_capacity(self.len()), Vec::new());
        for term in &self.terms {
            meter.work(1 + term.cost())?;
            meter.hold(size_of::<L::Value>() + term.cost() * L::BYTES_PER_OPERAND)?;
            operands.clear();
            operands.extend(term.operands().iter().map(|&lit| value_of::<L>(&values, lit)));
            values.push(term.value(logic, &operands).unwrap_or_else(|| leaf(term)));
        }
        Ok(values)
    }

    /// The terms under `root` that account for its value, given the `values` of all. Of an OR that holds, those are only
    /// the operands that do. It goes into the definitions of other facts only if it `is_deep`.
    pub fn reasons(&self, root: Lit, values: &[bool], is_deep: bool) -> Vec<usize> {
        let mut reasons = IndexSet::<usize, FxBuildHasher>::from_iter([root.wire()]);
        for at in 0.. {
            let Some(&index) = reasons.get_index(at) else { break };
            let term = &self.terms[index];
            let tells = |&&operand: &&Lit| match term {
                Term::Any(_) => value_of::<Plain>(values, operand) == values[index],
                Term::Defined(..) => is_deep || at == 0,
                _ => true,
            };
            reasons.extend(term.operands().iter().filter(tells).map(|operand| operand.wire()));
        }
        reasons.into_iter().skip(1).collect()
    }

    /// For each term that leads to a free fact, whether it is met: whether one of `roots` holds that leads to it.
    pub fn met<L: Logic>(&self, logic: &mut L, roots: impl Iterator<Item = (Lit, L::Value)>) -> Vec<L::Value> {
        let mut met = vec![L::constant(false); self.len()];
        for (root, is_met) in roots.filter(|&(root, _)| self.meets_free(root)) {
            met[root.wire()] = logic.or(met[root.wire()], is_met);
        }
        for (index, term) in self.terms.iter().enumerate().rev().filter(|&(index, _)| self.meets_free[index]) {
            for operand in term.operands().iter().filter(|&&operand| self.meets_free(operand)) {
                met[operand.wire()] = logic.or(met[operand.wire()], met[index]);
            }
        }
        met
    }
}

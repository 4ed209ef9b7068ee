//! The facts that have come up, each with its definition, which is asked for once.
//!
//! Invariant: a fact comes after every fact that its definition names. So there is no cycle, and one pass in order
//! works them all out, in any logic.

use derive_where::derive_where;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::rules::{Definition, Formula, Rules};
use super::terms::{self, Term};
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::logic::Logic;

/// A place in [`Definitions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FactId(u32);

impl FactId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive_where(Default)]
pub(super) struct Definitions<R: Rules>(IndexMap<R::Fact, Definition<R>, FxBuildHasher>);

impl<R: Rules> Definitions<R> {
    pub fn id(&self, fact: &R::Fact) -> Option<FactId> {
        self.0.get_index_of(fact).map(|index| FactId(index as u32))
    }

    pub fn get(&self, id: FactId) -> (&R::Fact, &Definition<R>) {
        self.0.get_index(id.index()).expect("ids come from this table")
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = FactId> + ExactSizeIterator + use<R> {
        (0..self.0.len() as u32).map(FactId)
    }

    pub fn is_free(&self, id: FactId) -> bool {
        matches!(self.get(id).1, Definition::Free)
    }

    /// The facts of this table that `formula` names.
    pub fn named_by<'d>(&'d self, formula: &'d Formula<R>) -> impl Iterator<Item = FactId> {
        formula.facts().filter_map(|fact| self.id(fact))
    }

    /// Adds `fact` and all that its definition leads to, apart from the facts that are `elsewhere`.
    pub fn add(&mut self, rules: &R, fact: &R::Fact, elsewhere: &Definitions<R>, meter: &Meter) -> Result<(), Error> {
        // Depth first, without recursion: a chain of facts can be as long as time is. `path` are the facts that wait
        // for others, and beside each is its definition and how many of its terms have been seen to.
        let mut path = IndexSet::<R::Fact, FxBuildHasher>::default();
        let mut waiting: Vec<(Definition<R>, usize)> = Vec::new();
        let mut next = Some(fact.clone());
        loop {
            if let Some(fact) = next.take().filter(|fact| self.id(fact).or(elsewhere.id(fact)).is_none()) {
                if let Some(first) = path.get_index_of(&fact) {
                    return Err(Error::CyclicDefinition(
                        path[first..].iter().map(|fact| format!("{fact:?}")).collect(),
                    ));
                }
                let definition = rules.define(&fact);
                meter.poll()?;
                meter.hold_items::<(R::Fact, Definition<R>, [usize; 3])>(1)?;
                meter.hold_items::<Term<R::Fact, R::Event>>(terms_of(&definition).len())?;
                path.insert(fact);
                waiting.push((definition, 0));
            }
            let Some((definition, seen)) = waiting.last_mut() else { return Ok(()) };
            match terms_of(definition).get(std::mem::replace(seen, *seen + 1)) {
                Some(Term::Fact(named)) => next = Some(named.clone()),
                Some(_) => {}
                None => self.0.extend(path.pop().zip(waiting.pop().map(|(definition, _)| definition))),
            }
        }
    }

    /// The value of every fact, in order. `outside` gives that of a fact which is not in this table.
    pub fn evaluate<L: Logic>(
        &self,
        logic: &mut L,
        free: impl Fn(FactId) -> L::Value,
        outside: impl Fn(&R::Fact) -> L::Value,
        event: impl Fn(&R::Event) -> L::Value,
        meter: &Meter,
    ) -> Result<Vec<L::Value>, Stop> {
        let mut values = Vec::with_capacity(self.0.len());
        for (id, definition) in self.ids().zip(self.0.values()) {
            meter.work(1 + terms_of(definition).len())?;
            meter.hold(size_of::<L::Value>() + terms_of(definition).len() * L::BYTES_PER_OPERAND)?;
            let named = |fact: &R::Fact| self.id(fact).map_or_else(|| outside(fact), |id| values[id.index()]);
            let value = match definition {
                Definition::Is(formula) => terms::evaluate(&formula.0, logic, named, &event),
                Definition::Free => free(id),
            };
            values.push(value);
        }
        Ok(values)
    }
}

fn terms_of<R: Rules>(definition: &Definition<R>) -> &[Term<R::Fact, R::Event>] {
    match definition {
        Definition::Is(formula) => &formula.0,
        Definition::Free => &[],
    }
}

/// A user's rules, with all that has been asked of them but their acts.
pub(super) struct Theory<R: Rules> {
    pub rules: R,
    pub starts: Vec<R::Actor>,
    pub won: Formula<R>,
    /// The facts that some run reads or that `won` names, and those that they lead to.
    pub definitions: Definitions<R>,
}

impl<R: Rules> Theory<R> {
    /// The value of `formula`, given the `values` of the theory's facts. A free fact that it lacks is never met.
    pub fn evaluate<L: Logic>(
        &self,
        formula: &Formula<R>,
        logic: &mut L,
        values: &[L::Value],
        event: impl Fn(&R::Event) -> L::Value,
        meter: &Meter,
    ) -> Result<L::Value, Error> {
        let mut others = Definitions::default();
        formula.facts().try_for_each(|fact| others.add(&self.rules, fact, &self.definitions, meter))?;
        let known = |fact: &R::Fact| self.definitions.id(fact).map_or(L::constant(false), |id| values[id.index()]);
        let other_values = others.evaluate(logic, |_| L::constant(false), known, &event, meter)?;
        let named = |fact: &R::Fact| others.id(fact).map_or_else(|| known(fact), |id| other_values[id.index()]);
        meter.work(formula.0.len())?;
        Ok(terms::evaluate(&formula.0, logic, named, event))
    }

    /// For each fact, whether it is met: whether `won` or a fact that `is_read` leads to it.
    pub fn met<L: Logic>(&self, logic: &mut L, is_read: impl Fn(FactId) -> L::Value) -> Vec<L::Value> {
        let definitions = &self.definitions;
        let mut met: Vec<_> = definitions.ids().map(is_read).collect();
        definitions.named_by(&self.won).for_each(|id| met[id.index()] = L::constant(true));
        for id in definitions.ids().rev() {
            if let Definition::Is(formula) = definitions.get(id).1 {
                definitions
                    .named_by(formula)
                    .for_each(|named| met[named.index()] = logic.or(met[named.index()], met[id.index()]));
            }
        }
        met
    }
}

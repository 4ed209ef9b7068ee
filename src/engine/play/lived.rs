//! The value of every term as a game has lived it, kept up by change propagation in the order of the terms.
//!
//! A fact with a kept answer has that value, whatever its definition says, and everything else is worked out from those
//! and from the events so far. So a change stops at a kept fact, which is a debt just if its *own* definition disagrees.
//! That names the root of a trouble, and not every fact above it. It loses nothing: with no debt, by induction on the
//! order of the terms, each has the value that the events alone give it.

use std::collections::BTreeSet;

use derive_where::derive_where;
use rustc_hash::FxHashSet;

use super::accounts::{Accounts, Entry, Kept};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::logic::Plain;
use crate::engine::rules::interface::Rules;
use crate::engine::rules::terms::{EventId, FactId, Term, value_of};
use crate::engine::rules::theory::Theory;

#[derive_where(Clone)]
pub(super) struct Lived<R: Rules> {
    pub theory: Theory<R>,
    pub accounts: Accounts<FactId>,
    values: Vec<bool>,
    /// For each term, those that have it as an operand.
    users: Vec<Vec<u32>>,
    /// For each event, how often it has been caused.
    causes: Vec<u32>,
}

impl<R: Rules> Lived<R> {
    pub fn new(mut theory: Theory<R>, meter: &Meter) -> Result<Lived<R>, Error> {
        theory.add_goals(meter)?;
        let mut lived =
            Lived { theory, accounts: Accounts::new(), values: Vec::new(), users: Vec::new(), causes: Vec::new() };
        lived.extend(|_| Ok(())).map(|()| lived)
    }

    /// Adds to the theory, and works out what is new there, even if the adding fails half-way.
    pub fn extend<T>(&mut self, add: impl FnOnce(&mut Theory<R>) -> Result<T, Error>) -> Result<T, Error> {
        let added = add(&mut self.theory);
        self.causes.resize(self.theory.terms.events.len(), 0);
        for index in self.values.len()..self.theory.terms.len() {
            self.theory
                .terms
                .term(index)
                .operands()
                .iter()
                .for_each(|operand| self.users[operand.wire()].push(index as u32));
            self.values.push(self.due(index));
            self.users.push(Vec::new());
        }
        added
    }

    pub fn holds(&self, lit: Lit) -> bool {
        value_of::<Plain>(&self.values, lit)
    }

    pub fn has_happened(&self, event: EventId) -> bool {
        self.causes.get(event.0 as usize).is_some_and(|&times| times > 0)
    }

    /// What the operands of a term make it.
    fn due(&self, index: usize) -> bool {
        let term = self.theory.terms.term(index);
        let operands: Vec<_> = term.operands().iter().map(|&operand| self.holds(operand)).collect();
        term.value(&mut Plain, &operands)
            .unwrap_or_else(|| matches!(*term, Term::Event(event) if self.has_happened(event)))
    }

    /// Keeps the value that `fact` has now as its answer, unless it has one. Returns the answer.
    pub fn read(&mut self, fact: FactId, reader: usize, entry: &mut Entry<FactId>) -> bool {
        let value = self.holds(self.theory.terms.term_of(fact));
        if self.accounts.kept(fact).is_none() {
            self.accounts.keep(entry, fact, Kept { value, reader });
        }
        value
    }

    /// Keeps `value` as the answer to a fact that has none. To assume a combined fact is to assume the facts under it that
    /// it implies, as unit propagation finds them, or else the next read of one of those would disagree.
    pub fn assume(&mut self, fact: FactId, kept: Kept, entry: &mut Entry<FactId>) {
        let (terms, mut stale) = (&self.theory.terms, BTreeSet::new());
        let root = terms.term_of(fact).is(kept.value);
        let (mut implied, mut seen) = (vec![root], FxHashSet::default());
        while let Some(lit) = implied.pop() {
            match terms.term(lit.wire()) {
                _ if !seen.insert(lit.wire()) || (lit != root && self.holds(lit)) => {}
                term @ (&Term::Defined(fact, _) | &Term::Free(fact)) if self.accounts.kept(fact).is_none() => {
                    self.accounts.keep(entry, fact, Kept { value: !lit.is_negated(), ..kept });
                    stale.insert(lit.wire());
                    implied.extend(term.operands().iter().map(|definition| definition.is(!lit.is_negated())));
                }
                Term::Any(operands) if lit.is_negated() => implied.extend(operands.iter().map(|&operand| !operand)),
                Term::Any(operands) => {
                    let mut possible = operands.iter().filter(|&&operand| terms.constant(operand) != Some(false));
                    implied.extend(possible.next().filter(|_| possible.next().is_none()));
                }
                _ => {}
            }
        }
        let first = entry.first_reads.len() - stale.len();
        let assumed = FxHashSet::from_iter(entry.first_reads[first..].iter().copied());
        self.propagate(stale, entry, |fact| (!assumed.contains(&fact)).then_some(kept.reader));
    }

    pub fn cause(&mut self, event: EventId, act: usize, entry: &mut Entry<FactId>) {
        self.causes[event.0 as usize] += 1;
        self.propagate(self.theory.terms.term_of_event(event).into_iter().collect(), entry, |_| Some(act));
    }

    /// Takes back the latest key, which caused these `events`.
    pub fn undo(&mut self, entry: &Entry<FactId>, events: &[EventId]) {
        self.accounts.undo(entry);
        events.iter().for_each(|event| self.causes[event.0 as usize] -= 1);
        let terms = &self.theory.terms;
        let facts = entry.first_reads.iter().map(|&fact| terms.term_of(fact).wire());
        let stale = events.iter().filter_map(|&event| terms.term_of_event(event)).chain(facts).collect();
        self.propagate(stale, &mut self.accounts.open(), |_| None);
    }

    /// Works out the `stale` terms again, and all that changes with them. Operands come first, so each is done once.
    fn propagate(
        &mut self,
        mut stale: BTreeSet<usize>,
        entry: &mut Entry<FactId>,
        spoiler: impl Fn(FactId) -> Option<usize>,
    ) {
        while let Some(index) = stale.pop_first() {
            let mut value = self.due(index);
            if let term @ &(Term::Defined(fact, _) | Term::Free(fact)) = self.theory.terms.term(index)
                && let Some(kept) = self.accounts.kept(fact)
            {
                if matches!(term, Term::Defined(..)) && (value != kept.value) != self.accounts.owes(fact) {
                    self.accounts.turn(entry, fact, spoiler(fact));
                }
                value = kept.value;
            }
            if std::mem::replace(&mut self.values[index], value) != value {
                stale.extend(self.users[index].iter().map(|&user| user as usize));
            }
        }
    }

    /// Whether the definition of one of `roots` leads to `fact`, or that is one of them.
    pub fn leads_to(&self, roots: impl IntoIterator<Item = Lit>, fact: FactId) -> bool {
        let (terms, mut waiting, mut seen) = (&self.theory.terms, Vec::from_iter(roots), FxHashSet::default());
        let goal = terms.term_of(fact).wire();
        while let Some(index) = waiting.pop().map(Lit::wire) {
            if index == goal {
                return true;
            } else if index > goal && seen.insert(index) {
                waiting.extend(terms.term(index).operands());
            }
        }
        false
    }
}

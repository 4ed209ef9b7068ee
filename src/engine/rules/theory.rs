//! A user's rules, with all that has been asked of them but their acts.

use std::sync::Arc;

use derive_where::derive_where;

use super::interface::{Formula, Rules};
use super::terms::{Term, Terms, value_of};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::logic::Logic;

#[derive_where(Clone)]
pub(crate) struct Theory<R: Rules> {
    pub rules: Arc<R>,
    pub starts: Vec<R::Actor>,
    /// The facts that some run reads or that the goals name, and those that they lead to.
    pub terms: Terms<R>,
    /// The terms of `won` and `never`, once [`add_goals`](Theory::add_goals) has asked for them.
    pub won: Lit,
    pub never: Lit,
}

impl<R: Rules> Theory<R> {
    pub fn new(rules: Arc<R>) -> Theory<R> {
        Theory { starts: rules.starts(), rules, terms: Terms::new(), won: Lit::FALSE, never: Lit::FALSE }
    }

    /// A study does this last, so that facts are numbered in the order of reading, which suits the counter.
    pub fn add_goals(&mut self, meter: &Meter) -> Result<(), Error> {
        self.won = self.terms.add(&self.rules, &self.rules.won(), None, meter)?;
        self.never = self.terms.add(&self.rules, &self.rules.never(), None, meter)?;
        Ok(())
    }

    /// For each term that leads to a free fact, whether the goals or one of the facts that are `read` lead to it.
    pub fn met<L: Logic>(&self, logic: &mut L, read: impl Iterator<Item = (Lit, L::Value)>) -> Vec<L::Value> {
        self.terms.met(logic, read.chain([self.won, self.never].map(|goal| (goal, L::constant(true)))))
    }

    /// A table for `formulas` that leaves this one as it is, and the term of each there.
    pub fn overlay(&self, formulas: &[Formula<R>], meter: &Meter) -> Result<(Terms<R>, Vec<Lit>), Error> {
        let mut own = Terms::new();
        let roots = formulas.iter().map(|formula| own.add(&*self.rules, formula, Some(&self.terms), meter));
        let roots = roots.collect::<Result<_, _>>()?;
        Ok((own, roots))
    }

    /// The value of each of `formulas`, given the `values` of the theory's terms. A free fact that it lacks is never met.
    pub fn evaluate<L: Logic>(
        &self,
        formulas: &[Formula<R>],
        logic: &mut L,
        (values, event): (&[L::Value], impl Fn(&R::Event) -> L::Value),
        meter: &Meter,
    ) -> Result<Vec<L::Value>, Error> {
        let (own, roots) = self.overlay(formulas, meter)?;
        let leaf = |term: &Term| match *term {
            Term::Event(id) => event(own.event(id)),
            Term::Outer(lit) => value_of::<L>(values, lit),
            _ => L::constant(false),
        };
        let own_values = own.evaluate(logic, leaf, meter)?;
        Ok(roots.into_iter().map(|root| value_of::<L>(&own_values, root)).collect())
    }
}

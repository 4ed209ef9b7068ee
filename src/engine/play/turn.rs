//! Taking a key, or seeing what it would do.

use derive_where::derive_where;

use super::debts::DebtOf;
use super::game::GameOf;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::rules::interface::{ActOf, Rules};
use crate::engine::rules::terms::Terms;

/// What a key did, or in a preview, what it would do.
#[derive_where(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TurnOf<R: Rules> {
    /// The player's act, and those of the actors with no choice around it, in order.
    pub acts: Vec<ActOf<R>>,
    /// The facts that got their first answers, with those. Only these could have been assumed otherwise.
    pub first_reads: Vec<(R::Fact, bool)>,
    /// The debts that it made.
    pub new_debts: Vec<DebtOf<R>>,
    /// The facts of the debts that it paid.
    pub paid: Vec<R::Fact>,
    /// Whether the game is then over.
    pub is_over: bool,
    /// Whether it is then won.
    pub is_won: bool,
}

impl<R: Rules> GameOf<R> {
    /// Has the player take `choice`, with each fact in `assumed` getting the value given there as its first answer.
    ///
    /// An assumption has no effect if its fact has an answer, or if the key reads neither it nor a fact whose definition
    /// leads to it. A free fact is false until it is assumed. The key fails, and changes nothing, if the player has no
    /// such choice.
    pub fn act(&mut self, choice: &str, assumed: &[(R::Fact, bool)], limits: &Limits) -> Result<TurnOf<R>, Error> {
        self.act_within(choice, assumed, &Meter::start(limits))
    }

    /// What [`act`](GameOf::act) would report. The game is mutable only because it takes the key, and takes it back.
    pub fn preview(&mut self, choice: &str, assumed: &[(R::Fact, bool)], limits: &Limits) -> Result<TurnOf<R>, Error> {
        self.act(choice, assumed, limits).inspect(|_| self.take_back())
    }

    pub(super) fn act_within(
        &mut self,
        choice: &str,
        assumed: &[(R::Fact, bool)],
        meter: &Meter,
    ) -> Result<TurnOf<R>, Error> {
        if let Some((fact, _)) =
            assumed.iter().find(|(fact, value)| assumed.iter().any(|other| other.0 == *fact && other.1 != *value))
        {
            return Err(Diagnostic::error(format!("{fact:?} is assumed to be both true and false")).into());
        }
        let mut known = |terms: &Terms<R>| {
            assumed.iter().filter_map(|(fact, value)| Some((terms.fact_id(fact)?, *value))).collect()
        };
        let (first_act, was_forbidden) = (self.acts.len(), self.lived.holds(self.lived.theory.never));
        meter.scoped(|| self.play(Some(choice), &mut known, meter))?;
        let latest = self.rounds.len() - 1;
        let (accounts, terms) = (&self.lived.accounts, &self.lived.theory.terms);
        let [made, paid] = accounts.close(&mut self.rounds[latest].entry);
        let debt = |fact| accounts.debt(fact).map(|(kept, spoiler)| self.debt(fact, kept.value, kept.reader, spoiler));
        let forbidden = (!was_forbidden && self.lived.holds(self.lived.theory.never)).then(|| self.forbidden());
        let first_read = |&fact| Some((terms.fact(fact).clone(), accounts.kept(fact)?.value));
        Ok(TurnOf {
            acts: self.acts[first_act..].to_vec(),
            first_reads: self.rounds[latest].entry.first_reads.iter().filter_map(first_read).collect(),
            new_debts: made.into_iter().filter_map(debt).chain(forbidden).collect(),
            paid: paid.into_iter().map(|fact| terms.fact(fact).clone()).collect(),
            is_over: self.is_over(),
            is_won: self.is_won(),
        })
    }
}

//! The debts of a game under a user's rules, in the rules' own words.

use derive_where::derive_where;

use super::accounts::Kept;
use super::game::GameOf;
use crate::base::sort::CompactSort;
use crate::engine::rules::interface::{Atom, Rules};
use crate::engine::rules::terms::FactId;
use crate::engine::rules::words::{clause, deed, on_one_line};

/// An answer that a game gave and keeps, but that its events so far don't bear out.
#[derive_where(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebtOf<R: Rules> {
    /// The fact. There is none if the debt is that what [`never`](Rules::never) holds does.
    pub fact: Option<R::Fact>,
    /// The value that was kept. The events give the other.
    pub value: bool,
    /// The act that first read it, or assumed it.
    pub read_by: Option<DeedOf<R>>,
    /// The act that last made it untrue. There is none if it was assumed, and has never been true.
    pub spoiled_by: Option<DeedOf<R>>,
    /// What to tell the player, in the words that the rules [`describe`](Rules::describe).
    pub text: String,
}

/// One act of a game.
#[derive_where(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeedOf<R: Rules> {
    /// The place among the game's [`keys`](GameOf::keys) of the one that it was part of, unless it came before the first.
    pub key: Option<usize>,
    /// Who acted.
    pub actor: R::Actor,
    /// What that chose, if it had a choice.
    pub choice: Option<String>,
}

impl<R: Rules> GameOf<R> {
    /// Every debt, the one that was read first coming first.
    pub fn debts(&self) -> Vec<DebtOf<R>> {
        let debt =
            |(fact, kept, spoiler): (_, Kept, _)| (kept.reader, self.debt(fact, kept.value, kept.reader, spoiler));
        let mut owed: Vec<_> = self.lived.accounts.debts().map(debt).collect();
        // The numbers of facts depend on what was previewed and drawn, so they don't break a tie.
        owed.order_by(|a, b| (a.0, &a.1.text).cmp(&(b.0, &b.1.text)));
        let forbidden = self.lived.holds(self.lived.theory.never).then(|| self.forbidden());
        owed.into_iter().map(|(_, debt)| debt).chain(forbidden).collect()
    }

    pub(super) fn debt(&self, fact: FactId, value: bool, reader: usize, spoiler: Option<usize>) -> DebtOf<R> {
        let (fact, read_by, spoiled_by) =
            (self.lived.theory.terms.fact(fact), self.deed(reader), spoiler.map(|act| self.deed(act)));
        let ending = match &spoiled_by {
            Some(spoiler) => format!("That is no longer so since {}", spoiler.in_words()),
            None => "Nothing makes that so yet".into(),
        };
        let text = format!("At {}, {}. {ending}.", read_by.in_words(), clause(self.rules(), Atom::Fact(fact), value));
        DebtOf { fact: Some(fact.clone()), value, read_by: Some(read_by), spoiled_by, text }
    }

    pub(super) fn forbidden(&self) -> DebtOf<R> {
        let spoiled_by = self.rounds.last().and_then(|round| round.forbidden_since).map(|act| self.deed(act));
        let since = spoiled_by.as_ref().map_or(String::new(), |spoiler| format!(" since {}", spoiler.in_words()));
        DebtOf {
            fact: None,
            value: false,
            read_by: None,
            spoiled_by,
            text: format!("What the rules say never holds has held{since}."),
        }
    }

    fn deed(&self, act: usize) -> DeedOf<R> {
        let key = self.rounds.partition_point(|round| round.first_act <= act).checked_sub(2);
        DeedOf { key, actor: self.acts[act].actor.clone(), choice: self.acts[act].choice.clone() }
    }
}

impl<R: Rules> DeedOf<R> {
    fn in_words(&self) -> String {
        let key = self.key.map_or("the start".into(), |key| format!("key {}", key + 1));
        match &self.choice {
            Some(choice) => on_one_line(&format!("{key} ({choice})")),
            None => format!("{key}, where {}", deed::<R>(&self.actor, None)),
        }
    }
}

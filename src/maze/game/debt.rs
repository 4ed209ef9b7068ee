//! The debts of a game, and which of them can never be paid.

use serde::{Deserialize, Serialize};

use super::Game;
use super::wording::Reliance;
use crate::base::sort::CompactSort;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Action;
use crate::maze::rules::facts::{Claim, Fact};

/// An answer that a game gave and keeps, but that its events so far don't bear out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Debt {
    /// The fact.
    pub fact: Fact,
    /// The value that was read. The events give the other.
    pub value: bool,
    /// The door, or the place of the box.
    pub cell: Cell,
    /// The action that first read it.
    pub read_by: Deed,
    /// The action that last made it untrue. There is none if it was assumed, and has never been true.
    pub spoiled_by: Option<Deed>,
    /// Whether it is certain that no further actions pay it.
    pub hopeless: bool,
    /// What to tell the player. The wording may change between versions.
    pub text: String,
}

/// One action of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Deed {
    /// How many actions came before it, which is also its index in the game's recording.
    pub index: usize,
    /// How many times the robot had gone back in time before it.
    pub generation: u32,
    /// What the robot did.
    pub action: Action,
    /// The tick at which it stood on its cell, before any jump.
    pub tick: Tick,
    /// That cell.
    pub cell: Cell,
}

impl Game {
    /// Every debt, the earliest tick first.
    pub fn debts(&self) -> Vec<Debt> {
        let mut debts: Vec<Debt> = self.accounts.owed().filter_map(|fact| self.debt(fact)).collect();
        debts.order_by_key(|debt| debt.fact.tick());
        debts
    }

    pub(super) fn debt(&self, fact: Fact) -> Option<Debt> {
        let (kept, spoiler) = self.accounts.debt(fact)?;
        let (reader, value) = (&self.actions[kept.reader], kept.value);
        let reliance = Reliance::new(self.level(), &reader.step, Claim { fact, value });
        let hopeless = self.is_hopeless(fact);
        Some(Debt {
            fact,
            value,
            cell: reliance.cell,
            read_by: self.deed(kept.reader),
            spoiled_by: spoiler.map(|index| self.deed(index)),
            hopeless,
            text: reliance.sentence(reader.before.generation - reader.before.stays, hopeless),
        })
    }

    fn deed(&self, index: usize) -> Deed {
        let (step, generation) = (&self.actions[index].step, self.actions[index].before.generation);
        Deed { index, generation, action: step.action, tick: step.tick, cell: step.cell }
    }

    /// Whether the debt about `fact` is sure never to be paid.
    pub(super) fn is_hopeless(&self, fact: Fact) -> bool {
        let (so_far, horizon) =
            (Claim { fact, value: self.ledger.holds(fact) }, self.finality.horizon(&self.now.robot));
        self.is_over() || self.finality.is_final(so_far, horizon, self.ledger.latest_triggers(fact))
    }
}

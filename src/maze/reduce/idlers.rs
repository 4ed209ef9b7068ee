//! Loop acceleration: takes an idle robot's identical sleeps as one move, so that its energy costs nothing.
//!
//! A stretch of sleeps ends where the robot's cell may turn deadly. For a door or a floor cell, that is known only once
//! all other robots have been unrolled. So a robot that idles on such a cell is *parked* until then. Meanwhile, what it
//! would cause if it survived to the end counts as possible, which covers whatever it really causes.

use super::knowledge::PendingMove;
use super::task::Task;
use crate::base::limits::room_of;
use crate::engine::encode::logic::Kleene;
use crate::maze::analysis::trial;
use crate::maze::rules::action::{self, Move};
use crate::maze::rules::facts::WorldEvent;
use crate::maze::rules::ledger::Ledger;
use crate::maze::rules::terrain::{self, Condition};

#[derive(Default)]
pub(super) struct Idlers {
    pub parked: Vec<PendingMove>,
    /// What the parked robots cause if they survive.
    pub events: Vec<WorldEvent>,
    /// The ticks at which anything may change. It is set once only the parked robots are left.
    pub changes: Option<Ledger<Kleene>>,
}

impl Idlers {
    /// How many actions `moved` stands for.
    #[inline]
    pub fn stretch(&self, task: &Task, moved: &Move) -> u32 {
        if !task.strategy.loop_acceleration {
            return 1;
        }
        action::stretch(task.level, moved, |fact| self.changes.as_ref()?.next_change(fact))
    }

    /// Parks the robot if it must wait, and returns whether it did.
    #[inline]
    pub fn park(&mut self, task: &Task, pending: &PendingMove) -> bool {
        let moved = &pending.actor;
        if !moved.is_idle() || self.changes.is_some() || !task.strategy.loop_acceleration {
            return false;
        }
        let may_turn_deadly = matches!(terrain::deadly(task.level, moved.state.cell, moved.state.tick), Condition::When(fact, _) if fact.tick().is_some());
        if !may_turn_deadly || task.analysis.carries_on_from(moved.state.cell) {
            return false;
        }
        self.events.extend(trial::unharmed(task.level, moved, self.stretch(task, moved)).1);
        self.parked.push(*pending);
        true
    }

    pub fn bytes(&self) -> usize {
        room_of(&self.parked) + room_of(&self.events)
    }
}

//! Which facts are the same in every timeline, so that reading them need not fork.
//!
//! A door can be open only because it was open, so "no cause has been found yet" proves nothing. An outlook starts
//! from "anything may happen" and narrows, by the events that a whole pass over the runs could still reach.

use crate::geometry::Tick;
use crate::lang::{Action, Program};
use crate::level::{Level, Tile};
use crate::rules::facts::Fact;
use crate::rules::ledger::Ledger;
use crate::rules::logic::{Kleene, Logic};

pub(crate) struct Outlook {
    level: Level,
    grabs: bool,
    drops: bool,
    /// What each finished pass found, oldest first. Each one is sound given those before it.
    passes: Vec<Ledger<Kleene>>,
    /// Leaves open whatever some run could change, whenever it does so.
    timeless: bool,
}

impl Outlook {
    /// What the map and the program's text alone rule out.
    pub fn new(level: &Level, program: &Program) -> Outlook {
        let uses = |action| level.has_boxes() && program.code().uses(action);
        Outlook {
            level: level.clone(),
            grabs: uses(Action::Grab),
            drops: uses(Action::Drop),
            passes: Vec::new(),
            timeless: false,
        }
    }

    pub fn can_drop_boxes(&self) -> bool {
        self.grabs && self.drops
    }

    pub fn narrow(&mut self, pass: Ledger<Kleene>) {
        self.passes.push(pass);
    }

    /// Keeps only what holds if facts need no causes: a box is still nowhere that no run can bring one.
    pub fn into_timeless(self) -> Outlook {
        Outlook { timeless: true, ..self }
    }

    pub fn value(&self, fact: Fact) -> Option<bool> {
        let from_passes = || self.passes.iter().find_map(|pass| pass.value(fact).known());
        match fact {
            Fact::Bit { .. } => None,
            Fact::Signal { signal, .. } if !self.can_be_on(signal) => Some(false),
            Fact::Box { cell, .. } if !self.can_drop_boxes() && self.level.tile(cell) != Tile::Box => Some(false),
            Fact::Box { .. } if !self.grabs => Some(true),
            _ if !self.timeless => from_passes(),
            Fact::Box { cell, .. } => {
                let never = |pass: &Ledger<Kleene>| {
                    let since_ever = Fact::Box { cell, tick: Tick::MIN };
                    pass.value(since_ever) == Kleene::constant(false) && pass.next_change(since_ever).is_none()
                };
                self.passes.iter().any(never).then_some(false)
            }
            Fact::Signal { .. } | Fact::Clash { .. } => None,
        }
    }

    /// The earliest fact that is sure to have the same value as `fact`. Reading that one instead lets a robot
    /// that waits at a door fork once for each chance of its opening, not once a tick.
    pub fn representative(&self, fact: Fact) -> Fact {
        self.passes.iter().filter(|_| !self.timeless).fold(fact, |fact, pass| pass.since_last_change(fact))
    }

    fn can_be_on(&self, signal: u32) -> bool {
        self.level.index().signals.get(&signal).is_some_and(|wiring| wiring.can_be_pressed || wiring.can_be_latched)
    }
}

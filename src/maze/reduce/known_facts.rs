//! Which facts are the same in every timeline, so that reading them need not fork: a may/must analysis.
//!
//! A door can be open only because it was open, so "no cause has been found yet" proves nothing. This starts from
//! "anything may happen" and narrows. A pass under what is known so far covers every timeline, so an event that is
//! nowhere in its graph never happens, and one at its root always does. What follows from that by three-valued logic
//! is known to the next pass.

use super::task::Task;
use crate::engine::encode::logic::{Kleene, Maybe};
use crate::maze::analysis::Analysis;
use crate::maze::geometry::Tick;
use crate::maze::level::Level;
use crate::maze::rules::facts::Fact;
use crate::maze::rules::ledger::Ledger;
use crate::maze::timeline::history::{Answers, History};

pub(super) struct KnownFacts {
    /// `None` if not even its constants are to be used.
    analysis: Option<Analysis>,
    /// What each finished pass found, oldest first. Each one is sound given those before it.
    passes: Vec<Ledger<Kleene>>,
    /// The one past that is being unrolled, with its level and its last tick.
    past: Option<(History, Level, Tick)>,
    /// Leaves open whatever some run could change, whenever it does so.
    timeless: bool,
}

impl KnownFacts {
    /// What the map and the program's text alone rule out.
    pub fn new(task: &Task) -> KnownFacts {
        KnownFacts {
            analysis: task.strategy.constants.then(|| task.analysis.clone()),
            passes: Vec::new(),
            past: None,
            timeless: false,
        }
    }

    /// Takes the facts up to `horizon`, and the bits that are met by then, as `past` has them.
    pub fn with_past(self, past: History, level: &Level, horizon: Tick) -> KnownFacts {
        KnownFacts { past: Some((past, level.clone(), horizon)), ..self }
    }

    pub fn narrow(&mut self, pass: Ledger<Kleene>) {
        self.passes.push(pass);
    }

    /// Keeps only what holds if facts need no causes: a box is still nowhere that no run can bring one.
    pub fn into_timeless(self) -> KnownFacts {
        KnownFacts { timeless: true, ..self }
    }

    pub fn is_timeless(&self) -> bool {
        self.timeless
    }

    #[inline]
    pub fn value(&self, fact: Fact) -> Option<bool> {
        match (&self.past, fact) {
            (Some((past, ..)), Fact::Bit { bit }) => return past.bit(bit),
            (Some((past, level, horizon)), _) if fact.tick() <= Some(*horizon) => {
                return Some(past.on(level).holds(fact));
            }
            _ => {}
        }
        let constant = self.analysis.as_ref().and_then(|analysis| analysis.constant(fact));
        constant.or_else(|| match fact {
            Fact::Bit { .. } => None,
            _ if !self.timeless => self.passes.iter().find_map(|pass| pass.value(fact).known()),
            Fact::Box { cell, .. } => {
                let since_ever = Fact::Box { cell, tick: Tick::MIN };
                let never = |pass: &Ledger<Kleene>| {
                    pass.value(since_ever) == Maybe::No && pass.next_change(since_ever).is_none()
                };
                self.passes.iter().any(never).then_some(false)
            }
            Fact::Signal { .. } | Fact::Clash { .. } => None,
        })
    }

    /// The earliest fact that is sure to have the same value as `fact`.
    pub fn since_last_change(&self, fact: Fact) -> Fact {
        self.passes.iter().filter(|_| !self.timeless).fold(fact, |fact, pass| pass.since_last_change(fact))
    }
}

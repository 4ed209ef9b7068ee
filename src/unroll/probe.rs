//! Takes a rule through every outcome that its reads allow.
//!
//! Rules are plain functions that ask for one fact after another. At a fact that could go either way the probe
//! answers false, and later runs the rule again from the start with the same answers and then true.

use super::graph::{Graph, NodeId};
use super::memory::{Memory, Slots};
use super::outlook::Outlook;
use crate::geometry::{Cell, Tick};
use crate::rules::facts::{Effect, Event, Fact, Surroundings};
use crate::rules::ledger::Ledger;
use crate::rules::logic::Kleene;

/// One way of reaching a state. `memory` is an index into [`Context::memories`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    pub node: NodeId,
    pub memory: u32,
}

/// The answers given so far in one run of a rule, the first in the lowest bit. A rule reads at most three facts.
#[derive(Clone, Copy, Default)]
pub(super) struct Script {
    answers: u8,
    length: u8,
}

impl Script {
    fn then(self, answer: bool) -> Script {
        Script { answers: self.answers | u8::from(answer) << self.length, length: self.length + 1 }
    }
}

/// What probes consult and add to.
pub(super) struct Context<'p> {
    pub graph: Graph,
    pub outlook: &'p Outlook,
    /// What this pass itself has found so far, which holds up to and including a tick.
    pub so_far: Option<(Ledger<Kleene>, Tick)>,
    pub slots: Slots,
    /// Never changed in place, since ways share them.
    pub memories: Vec<Memory>,
    /// The runs of rules that are still owed.
    pub untaken: Vec<(Script, Way)>,
}

impl Context<'_> {
    fn ledger_for(&self, fact: Fact) -> Option<&Ledger<Kleene>> {
        let (ledger, settled) = self.so_far.as_ref()?;
        (fact.tick()? <= *settled).then_some(ledger)
    }

    fn known(&self, fact: Fact) -> Option<bool> {
        self.outlook.value(fact).or_else(|| self.ledger_for(fact)?.value(fact).known())
    }

    fn representative(&self, fact: Fact) -> Fact {
        let fact = self.outlook.representative(fact);
        self.ledger_for(fact).map_or(fact, |ledger| ledger.since_last_change(fact))
    }

    /// The index of a changed copy of a memory.
    pub fn remember(&mut self, memory: u32, change: impl FnOnce(&mut Memory, &Slots)) -> u32 {
        let at = self.memories.len();
        self.memories.extend_from_within(memory as usize..=memory as usize);
        change(&mut self.memories[at], &self.slots);
        at as u32
    }
}

pub(super) struct Probe<'c, 'p> {
    context: &'c mut Context<'p>,
    pub way: Way,
    script: Script,
    reads: u8,
}

impl<'c, 'p> Probe<'c, 'p> {
    pub fn new(context: &'c mut Context<'p>, (script, way): (Script, Way)) -> Probe<'c, 'p> {
        Probe { context, way, script, reads: 0 }
    }

    /// Whether this part of the rule has been run before, so that its events are in the graph.
    fn is_retracing(&self) -> bool {
        self.reads < self.script.length
    }

    fn decide(&mut self, fact: Fact) -> bool {
        let Way { node, memory } = self.way;
        let context = &mut *self.context;
        if let Some(value) = context.known(fact) {
            return value;
        }
        let fact = context.representative(fact);
        if let Some(value) = context.memories[memory as usize].recall(fact, &context.slots) {
            return value;
        }
        let nodes = context.graph.fork(node, fact);
        let [if_false, if_true] = [false, true].map(|value| Way {
            node: nodes[usize::from(value)],
            memory: context.remember(memory, |memory, slots| memory.learn(fact, value, slots)),
        });
        context.untaken.push((self.script.then(true), if_true));
        self.way = if_false;
        false
    }
}

impl Surroundings for Probe<'_, '_> {
    fn read(&mut self, fact: Fact) -> bool {
        if !self.is_retracing() {
            let answer = self.decide(fact);
            self.script = self.script.then(answer);
        }
        self.reads += 1;
        self.script.answers >> (self.reads - 1) & 1 == 1
    }

    fn cause(&mut self, event: Event) {
        if self.is_retracing() {
            return;
        }
        self.context.graph.events.push((event, self.way.node));
        if let Effect::Signal { signal, trigger, .. } = event.effect {
            self.way.memory =
                self.context.remember(self.way.memory, |memory, slots| memory.note(signal, trigger, slots));
        }
    }

    fn hit_target(&mut self, cell: Cell) {
        let hit = (cell, self.way.node);
        if !self.is_retracing() && self.context.graph.targets.last() != Some(&hit) {
            self.context.graph.targets.push(hit);
        }
    }
}

/// A world in which an idle robot's cell stays safe. Sleeping causes at most one event.
pub(super) struct Unharmed {
    pub answer: bool,
    pub event: Option<Event>,
}

impl Surroundings for Unharmed {
    fn read(&mut self, _: Fact) -> bool {
        self.answer
    }

    fn cause(&mut self, event: Event) {
        self.event = Some(event);
    }

    fn hit_target(&mut self, _: Cell) {}
}

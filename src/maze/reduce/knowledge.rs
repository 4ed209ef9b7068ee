//! Answers a pass's reads from all that is known: of every timeline, of the ticks so far, and of the way taken.

use super::known_facts::KnownFacts;
use super::path_facts::{PathId, PathTable};
use crate::engine::encode::logic::Kleene;
use crate::engine::unroll::{Knowledge, Lookup, NodeId, Pending, Probe, Unroller};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::rules::action::Move;
use crate::maze::rules::facts::{Effect, Fact, Surroundings, WorldEvent};
use crate::maze::rules::ledger::Ledger;

pub(super) type MoveUnroller<'p> = Unroller<Move, PassFacts<'p>>;
pub(super) type PendingMove = Pending<Move, PathId>;

pub(super) struct PassFacts<'p> {
    pub known: &'p KnownFacts,
    pub so_far: Option<SoFar>,
    pub paths: PathTable,
    /// Whether to read a fact at the tick of its latest possible change, where it has the same value in every
    /// timeline. A robot that waits at a door then forks once for each chance of its opening, not once a tick.
    pub one_read_per_stretch: bool,
}

/// What a pass itself has found of what may and must happen.
pub(super) struct SoFar {
    pub ledger: Ledger<Kleene>,
    /// The last tick whose events are all in the ledger.
    pub through: Tick,
}

impl Knowledge for PassFacts<'_> {
    type Fact = Fact;
    type Event = WorldEvent;
    type Memory = PathId;

    #[inline]
    fn look_up(&self, mut fact: Fact, path: PathId) -> Lookup<Fact> {
        let covers = |so_far: &&SoFar| fact.tick().is_some_and(|tick| tick <= so_far.through);
        let ledger = self.so_far.as_ref().filter(covers).map(|so_far| &so_far.ledger);
        if let Some(value) = self.known.value(fact).or_else(|| ledger?.value(fact).known()) {
            return Lookup::Known(value);
        }
        if self.one_read_per_stretch {
            fact = self.known.since_last_change(fact);
            fact = ledger.map_or(fact, |ledger| ledger.since_last_change(fact));
        }
        self.paths.recall(path, fact).map_or(Lookup::Open(fact), Lookup::Known)
    }

    fn after_reading(&mut self, path: PathId, fact: Fact, value: bool) -> PathId {
        self.paths.after_reading(path, fact, value)
    }

    fn after_causing(&mut self, path: PathId, event: WorldEvent) -> PathId {
        match event.effect {
            Effect::Signal { signal, trigger, .. } => self.paths.after_trigger(path, signal, trigger),
            Effect::Box { .. } => path,
        }
    }

    fn either(&mut self, first: PathId, others: impl Iterator<Item = PathId>) -> PathId {
        self.paths.either(first, others)
    }
}

/// The engine's probe, as the maze's rules meet it.
pub(super) struct Probed<'a, 'p> {
    pub probe: Probe<'a, PassFacts<'p>>,
    /// Where to note the targets that are stood on, if anywhere.
    pub targets: Option<&'a mut Vec<(Cell, NodeId)>>,
}

impl Surroundings for Probed<'_, '_> {
    #[inline]
    fn read(&mut self, fact: Fact) -> bool {
        self.probe.read(fact)
    }

    #[inline]
    fn cause(&mut self, event: WorldEvent) {
        self.probe.cause(event);
    }

    fn hit_target(&mut self, cell: Cell) {
        let hit = (cell, self.probe.way.node);
        if let Some(targets) =
            self.targets.as_mut().filter(|targets| !self.probe.is_retracing() && targets.last() != Some(&hit))
        {
            targets.push(hit);
        }
    }
}

//! Unrolls a world into the graph of every run: actors go on concretely, fork where a fact is open, and merge where
//! they are equal.
//!
//! **Never prune because no cause has been found yet.** A door can be open only because it was open, so a least fixed
//! point loses exactly the timelines that this library is for.

mod agenda;
mod graph;
mod merge;
mod probe;
mod script;

use std::hash::Hash;

pub(crate) use agenda::{Agenda, Pending};
pub(crate) use graph::{Graph, Node, NodeId};
pub(crate) use probe::{Knowledge, Lookup, PathState, Probe};
pub(crate) use script::Script;

use crate::base::limits::{Meter, Phase, Stop, room_of};
use merge::Merger;

const ACTS_BETWEEN_MEMORY_CHECKS: usize = 64;

/// How a world's actors go on. With [`Knowledge`], this is the rich form of [`Rules`](crate::engine::Rules).
pub(crate) trait Dynamics<A, K: Knowledge> {
    type Error: From<Stop>;

    /// Sees each round once it is merged and before it acts, and may take actors out of it.
    fn prepare(
        &mut self,
        round: &mut Vec<Pending<A, K::Memory>>,
        unroller: &mut Unroller<A, K>,
    ) -> Result<(), Self::Error>;

    /// Takes an actor through its next act in every way that it can go, and schedules the actors that go on.
    fn expand(&mut self, pending: &Pending<A, K::Memory>, unroller: &mut Unroller<A, K>) -> Result<(), Self::Error>;

    /// The memory that it and its knowledge take, beyond what they hold on the meter.
    fn bytes(&self, knowledge: &K) -> usize;
}

pub(crate) struct Unroller<A, K: Knowledge> {
    pub graph: Graph<K::Fact, K::Event>,
    pub knowledge: K,
    pub agenda: Agenda<A, K::Memory>,
    merger: Merger<K::Memory>,
}

impl<A: Copy + Eq + Hash, K: Knowledge> Unroller<A, K> {
    pub fn new(knowledge: K) -> Unroller<A, K> {
        Unroller { graph: Graph::new(), knowledge, agenda: Agenda::default(), merger: Merger::new() }
    }

    /// The world for one run of a rule. Begin with the actor's way, and go on with each that
    /// [`next_run`](Script::next_run) gives.
    #[inline]
    pub fn probe<'p>(
        &'p mut self,
        forks: &'p mut Script<PathState<K::Memory>>,
        way: PathState<K::Memory>,
    ) -> Probe<'p, K> {
        Probe { graph: &mut self.graph, knowledge: &mut self.knowledge, forks, way }
    }

    /// Goes on until no actor waits.
    pub fn drain<D: Dynamics<A, K>>(&mut self, dynamics: &mut D, meter: &Meter) -> Result<(), D::Error> {
        meter.report(Phase::Unrolling, None);
        let (mut round, mut acts) = (Vec::new(), 0_usize);
        while self.agenda.take_round(&mut round) {
            if round.len() > 1 {
                self.merger.merge(&mut round, &mut self.graph, &mut self.knowledge, meter)?;
            }
            dynamics.prepare(&mut round, self)?;
            for pending in &round {
                dynamics.expand(pending, self)?;
                acts += 1;
                if acts.is_multiple_of(ACTS_BETWEEN_MEMORY_CHECKS) {
                    // Lists go on growing until the next check, and a small one is copied when it does.
                    let bytes = room_of(&round) + self.bytes(dynamics);
                    meter.afford(bytes + bytes / 8)?;
                }
            }
        }
        Ok(())
    }

    #[cold]
    pub fn bytes(&self, dynamics: &impl Dynamics<A, K>) -> usize {
        self.graph.bytes() + self.agenda.bytes() + self.merger.bytes() + dynamics.bytes(&self.knowledge)
    }
}

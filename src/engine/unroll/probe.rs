//! The world as one run of a rule meets it while it is unrolled: a read of an open fact forks the graph.

use super::graph::{Graph, NodeId};
use super::script::Script;

/// One way of reaching an actor: the node that says whether it is taken, and what is remembered along it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathState<M> {
    pub node: NodeId,
    pub memory: M,
}

/// What is known of a fact that is about to be read.
pub(crate) enum Lookup<F> {
    /// It has this value in every timeline that comes this way.
    Known(bool),
    /// It may go either way, and always goes as this fact does, which may be itself.
    Open(F),
}

/// What a world can tell of its facts before the solver runs. Knowing nothing is always right, and only costs forks.
pub(crate) trait Knowledge {
    type Fact: Copy;
    type Event: Copy;
    /// What holds in every timeline that takes a [`PathState`].
    type Memory: Copy + PartialEq;

    fn look_up(&self, fact: Self::Fact, memory: Self::Memory) -> Lookup<Self::Fact>;

    fn after_reading(&mut self, memory: Self::Memory, _fact: Self::Fact, _value: bool) -> Self::Memory {
        memory
    }

    fn after_causing(&mut self, memory: Self::Memory, _event: Self::Event) -> Self::Memory {
        memory
    }

    /// What holds whichever of the ways was taken.
    fn either(&mut self, first: Self::Memory, others: impl Iterator<Item = Self::Memory>) -> Self::Memory;
}

pub(crate) struct Probe<'p, K: Knowledge> {
    pub(super) graph: &'p mut Graph<K::Fact, K::Event>,
    pub(super) knowledge: &'p mut K,
    pub(super) forks: &'p mut Script<PathState<K::Memory>>,
    /// The way that this run has taken. While it retraces, that is already the way after its last retraced read.
    pub way: PathState<K::Memory>,
}

impl<K: Knowledge> Probe<'_, K> {
    /// Whether an earlier run has been here, and has put what happens here in the graph.
    #[inline]
    pub fn is_retracing(&self) -> bool {
        self.forks.is_retracing()
    }

    #[inline]
    pub fn read(&mut self, fact: K::Fact) -> bool {
        self.forks.retrace().unwrap_or_else(|| match self.knowledge.look_up(fact, self.way.memory) {
            Lookup::Known(value) => self.forks.give(value),
            Lookup::Open(fact) => self.fork(fact),
        })
    }

    fn fork(&mut self, fact: K::Fact) -> bool {
        let PathState { node, memory } = self.way;
        let nodes = self.graph.fork(node, fact);
        let [if_false, if_true] = [false, true].map(|value| PathState {
            node: nodes[usize::from(value)],
            memory: self.knowledge.after_reading(memory, fact, value),
        });
        self.way = if_false;
        self.forks.fork(if_true)
    }

    #[inline]
    pub fn cause(&mut self, event: K::Event) {
        if !self.is_retracing() {
            self.graph.events.push((event, self.way.node));
            self.way.memory = self.knowledge.after_causing(self.way.memory, event);
        }
    }
}

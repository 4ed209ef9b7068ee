//! One subject's value over all time, stored only where it changes.

use crate::engine::encode::logic::Logic;
use crate::maze::geometry::Tick;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Track<V> {
    pub initial: V,
    /// The value from each tick on, by rising tick.
    pub changes: Vec<(Tick, V)>,
}

impl<V: Copy> Track<V> {
    pub fn new(initial: V) -> Track<V> {
        Track { initial, changes: Vec::new() }
    }

    fn changes_up_to(&self, tick: Tick) -> usize {
        self.changes.partition_point(|&(from, _)| from <= tick)
    }

    pub fn at(&self, tick: Tick) -> V {
        self.changes[..self.changes_up_to(tick)].last().map_or(self.initial, |&(_, value)| value)
    }

    pub fn last_change(&self, tick: Tick) -> Option<Tick> {
        self.changes[..self.changes_up_to(tick)].last().map(|&(from, _)| from)
    }

    pub fn next_change(&self, tick: Tick) -> Option<Tick> {
        self.changes.get(self.changes_up_to(tick)).map(|&(from, _)| from)
    }

    /// Sets the value from `tick` on, which is no earlier than any change so far. Returns whether it may change there.
    pub fn set<L: Logic<Value = V>>(&mut self, tick: Tick, value: V) -> bool {
        self.changes.pop_if(|&mut (from, _)| from == tick);
        let changed = !L::is_unchanged(self.changes.last().map_or(self.initial, |&(_, last)| last), value);
        if changed {
            // Most subjects change only once.
            self.changes.reserve_exact(usize::from(self.changes.is_empty()));
            self.changes.push((tick, value));
        }
        changed
    }
}

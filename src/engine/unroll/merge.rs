//! Merges the equal actors of one round.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::agenda::Pending;
use super::graph::{Graph, NodeId};
use super::probe::{Knowledge, PathState};
use crate::base::limits::{Meter, Stop, room_of};

/// The most actors in a round for which comparing each with each beats hashing.
const FEW_ACTORS: usize = 8;

/// Room that is reused from round to round.
pub(super) struct Merger<M> {
    /// The place in the round of each distinct actor.
    places: HashTable<u32>,
    /// Each way that is not the first into its actor, with the place of that actor.
    repeats: Vec<(u32, PathState<M>)>,
    nodes: Vec<NodeId>,
}

impl<M: Copy + PartialEq> Merger<M> {
    pub fn new() -> Merger<M> {
        Merger { places: HashTable::new(), repeats: Vec::new(), nodes: Vec::new() }
    }

    /// Leaves one of each set of equal actors, reached by all of their ways.
    pub fn merge<A: Copy + Eq + Hash, K: Knowledge<Memory = M>>(
        &mut self,
        round: &mut Vec<Pending<A, M>>,
        graph: &mut Graph<K::Fact, K::Event>,
        knowledge: &mut K,
        meter: &Meter,
    ) -> Result<(), Stop> {
        self.take_repeats(round, meter)?;
        self.repeats.sort_by_key(|&(first, _)| first);
        for same in self.repeats.chunk_by(|a, b| a.0 == b.0) {
            let way = &mut round[same[0].0 as usize].way;
            self.nodes.clear();
            self.nodes.extend(same.iter().map(|(_, other)| other.node).chain([way.node]));
            way.node = graph.join(&mut self.nodes, meter)?;
            if same.iter().any(|(_, other)| other.memory != way.memory) {
                way.memory = knowledge.either(way.memory, same.iter().map(|(_, other)| other.memory));
            }
        }
        Ok(())
    }

    fn take_repeats<A: Copy + Eq + Hash>(&mut self, round: &mut Vec<Pending<A, M>>, meter: &Meter) -> Result<(), Stop> {
        let hash = |pending: &Pending<A, M>| FxBuildHasher.hash_one(pending.actor);
        self.repeats.clear();
        if round.len() > FEW_ACTORS {
            self.places.clear();
            // Growing the table in the middle of a huge round would be one long pause.
            self.places.reserve(round.len(), |&place| hash(&round[place as usize]));
        }
        let mut distinct = 0;
        for at in 0..round.len() {
            meter.work(1)?;
            let is_same = |place: &u32| round[*place as usize].actor == round[at].actor;
            let first = if round.len() <= FEW_ACTORS {
                (0..distinct).find(is_same)
            } else {
                match self.places.entry(hash(&round[at]), is_same, |&place| hash(&round[place as usize])) {
                    Entry::Occupied(first) => Some(*first.get()),
                    Entry::Vacant(place) => {
                        place.insert(distinct);
                        None
                    }
                }
            };
            match first {
                Some(first) => self.repeats.push((first, round[at].way)),
                None => {
                    round[distinct as usize] = round[at];
                    distinct += 1;
                }
            }
        }
        round.truncate(distinct as usize);
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.places.allocation_size() + room_of(&self.repeats) + room_of(&self.nodes)
    }
}

//! Merges the equal moves of one round.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::agenda::Waiting;
use super::graph::NodeId;
use super::probe::{Context, Way};
use crate::limits::{Meter, Stop};
use crate::rules::action::Move;

/// The most moves in a round for which comparing each with each beats hashing.
const FEW_MOVES: usize = 8;

/// Room that is reused from round to round.
#[derive(Default)]
pub(super) struct Merger {
    seen: FxHashMap<Move, u32>,
    /// Each way that is not the first into its move, with the place of that move.
    repeats: Vec<(u32, Way)>,
    nodes: Vec<NodeId>,
}

impl Merger {
    /// Leaves one of each set of equal moves, reached by all of their ways.
    pub fn merge(&mut self, round: &mut Vec<Waiting>, context: &mut Context, meter: &Meter) -> Result<(), Stop> {
        self.take_repeats(round, meter)?;
        self.repeats.sort_by_key(|&(first, _)| first);
        for same in self.repeats.chunk_by(|a, b| a.0 == b.0) {
            let way = &mut round[same[0].0 as usize].way;
            self.nodes.clear();
            self.nodes.extend(same.iter().map(|(_, other)| other.node).chain([way.node]));
            way.node = context.graph.join(&mut self.nodes, meter)?;
            if same.iter().any(|(_, other)| other.memory != way.memory) {
                let memories = &mut context.memories;
                let mut merged = memories[way.memory as usize];
                same.iter().for_each(|(_, other)| merged.absorb(&memories[other.memory as usize]));
                way.memory = memories.len() as u32;
                memories.push(merged);
            }
        }
        Ok(())
    }

    fn take_repeats(&mut self, round: &mut Vec<Waiting>, meter: &Meter) -> Result<(), Stop> {
        self.repeats.clear();
        self.seen.clear();
        if round.len() > FEW_MOVES {
            // Growing the table in the middle of a huge round would be one long pause.
            self.seen.reserve(round.len());
        }
        let mut distinct = 0;
        for at in 0..round.len() {
            meter.work(1)?;
            let moved = &round[at].moved;
            let first = if round.len() <= FEW_MOVES {
                round[..distinct].iter().position(|other| other.moved == *moved).map(|first| first as u32)
            } else {
                match self.seen.entry(*moved) {
                    Entry::Occupied(first) => Some(*first.get()),
                    Entry::Vacant(place) => {
                        place.insert(distinct as u32);
                        None
                    }
                }
            };
            match first {
                Some(first) => self.repeats.push((first, round[at].way)),
                None => {
                    round[distinct] = round[at];
                    distinct += 1;
                }
            }
        }
        round.truncate(distinct);
        Ok(())
    }
}

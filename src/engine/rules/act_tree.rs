//! One act as a decision tree over the facts that it reads, and that tree as gates.
//!
//! The plain way makes each effect the OR of the paths that have it, which for n reads is 2^n paths. Instead, each effect
//! gets the tree *reduced* for it alone, bottom up, as a binary decision diagram is (Bryant, 1986): a fork whose sides
//! agree goes, and equal forks become one. That assumes only that an act is a function of its answers. Above the lowest
//! node that has all of an effect's occurrences there is nothing to reduce, so there all effects share one path.

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use super::terms::{EventId, FactId};
use crate::base::limits::{Meter, Stop, room_of};
use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::encode::logic::Logic;

/// A place among the actors of an unrolling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Effect {
    Reads(FactId),
    Causes(EventId),
    LeadsTo(ActorId),
}

/// Node 0 is the root. Fork `i` leads to node `2i + 1` if its fact is false, and to the next if it is true.
#[derive(Default)]
pub(crate) struct ActTree {
    /// Each with the node that it is at.
    pub forks: Vec<(u32, FactId)>,
    /// Each with its node. No effect is twice on one path.
    pub effects: Vec<(u32, Effect)>,
}

/// An effect within a subtree: whether it comes about there, and how many of its occurrences are still outside.
type Partial = (Effect, Lit, u32);

/// The gates of all acts, in which equal decisions are one.
pub(crate) struct Decisions<'d> {
    pub circuit: &'d mut Circuit,
    pub hints: &'d mut Vec<[Lit; 3]>,
    pub known: &'d mut FxHashMap<[Lit; 3], Lit>,
}

impl Decisions<'_> {
    /// It is `high` if `input` holds, and `low` if not.
    fn decide(&mut self, input: Lit, low: Lit, high: Lit) -> Lit {
        // A decision and its negation are one gate.
        let is_plain = !low.is_negated();
        let (low, high) = (low.is(is_plain), high.is(is_plain));
        let Decisions { circuit, hints, known } = self;
        let decision = *known.entry([input, low, high]).or_insert_with(|| match high {
            _ if low == high => low,
            Lit::TRUE => circuit.or(input, low),
            _ => {
                let sides = [circuit.and(input, high), circuit.and(!input, low)];
                let either = circuit.any(&sides);
                if !sides.contains(&Lit::FALSE) {
                    // Sides that agree decide it, whatever the input.
                    hints.extend([[!low, !high, either], [low, high, !either]]);
                }
                either
            }
        });
        decision.is(is_plain)
    }
}

impl ActTree {
    /// Returns the nodes for false and for true.
    pub fn fork(&mut self, node: u32, fact: FactId) -> [u32; 2] {
        self.forks.push((node, fact));
        [2 * self.forks.len() as u32 - 1, 2 * self.forks.len() as u32]
    }

    pub fn bytes(&self) -> usize {
        size_of::<ActTree>() + room_of(&self.forks) + room_of(&self.effects)
    }

    /// Each effect with a condition under which it comes about, if the act is `taken`. With `reduce` each comes once.
    pub fn encode(
        &self,
        (taken, inputs): (Lit, &[Lit]),
        reduce: bool,
        decisions: &mut Decisions,
        meter: &Meter,
    ) -> Result<Vec<(Effect, Lit)>, Stop> {
        let nodes = 2 * self.forks.len() + 1;
        meter.afford(64 * (nodes + self.effects.len()))?;
        let (mut below, mut paths) = (vec![Vec::<Partial>::new(); nodes], vec![None; nodes]);
        let occurrences = self.effects.iter().map(|&(_, effect)| effect).counts_with_hasher(rustc_hash::FxBuildHasher);
        for &(node, effect) in &self.effects {
            below[node as usize].push((effect, Lit::TRUE, if reduce { occurrences[&effect] as u32 - 1 } else { 0 }));
        }
        paths[0] = Some(taken);
        let mut encoded = Vec::new();
        for node in (0..nodes).rev() {
            meter.work(1 + 4 * below[node].len())?;
            below[node].sort_unstable();
            for (effect, within, _) in below[node].extract_if(.., |&mut (.., outside)| outside == 0) {
                let path = self.path(node, &mut paths, inputs, decisions);
                encoded.push((effect, decisions.circuit.and(path, within)));
            }
            if node % 2 == 1 {
                let (parent, fact) = self.forks[node / 2];
                let [low, high] = [node, node + 1].map(|side| std::mem::take(&mut below[side]));
                for sides in low.into_iter().merge_join_by(high, |a, b| a.0.cmp(&b.0)) {
                    let (effect, low, high, outside) = match sides {
                        EitherOrBoth::Left((effect, low, outside)) => (effect, low, Lit::FALSE, outside),
                        EitherOrBoth::Right((effect, high, outside)) => (effect, Lit::FALSE, high, outside),
                        EitherOrBoth::Both((effect, low, a), (_, high, b)) => {
                            (effect, low, high, a + b - occurrences[&effect] as u32)
                        }
                    };
                    below[parent as usize].push((
                        effect,
                        decisions.decide(inputs[fact.0 as usize], low, high),
                        outside,
                    ));
                }
                meter.afford(48 * decisions.circuit.size())?;
            }
        }
        Ok(encoded)
    }

    /// The path condition of `node`. `paths` has those that are made, and always the root's.
    fn path(&self, node: usize, paths: &mut [Option<Lit>], inputs: &[Lit], decisions: &mut Decisions) -> Lit {
        let mut unmade = vec![node];
        while let Some(&lowest) = unmade.last() {
            let Some(fork) = lowest.checked_sub(1).filter(|_| paths[lowest].is_none()).map(|place| place / 2) else {
                unmade.pop();
                continue;
            };
            let (parent, fact) = self.forks[fork];
            let Some(above) = paths[parent as usize] else {
                unmade.push(parent as usize);
                continue;
            };
            let [low, high] =
                [false, true].map(|value| decisions.circuit.and(above, inputs[fact.0 as usize].is(value)));
            decisions.hints.extend((above != Lit::TRUE).then_some([!above, low, high]));
            (paths[2 * fork + 1], paths[2 * fork + 2]) = (Some(low), Some(high));
        }
        paths[node].unwrap_or(Lit::FALSE)
    }
}

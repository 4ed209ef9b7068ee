//! An order of decisions that follows a part's structure, from a tree decomposition by least degree.
//!
//! Wires that meet at a gate are neighbours. Eliminating a wire makes all its neighbours meet, and what is eliminated
//! last separates the rest. Each round takes wires that are no neighbours of each other, so a long chain is halved
//! and not nibbled from its end, and the tree stays shallow.

use rustc_hash::FxHashSet;

use super::parts::Part;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;

/// The operands of a wider gate meet only the gate, and not each other.
const WIDEST_CLIQUE: usize = 6;
/// No search gets through a separator of this size, so there is no use in ordering what is left.
const WIDEST_BAG: usize = 48;
const BYTES_PER_WIRE: usize = 100;
const BYTES_PER_NEIGHBOUR: usize = 12;

pub(super) struct Elimination {
    /// Those of an eliminated wire stay as they were then.
    neighbours: Vec<FxHashSet<u32>>,
    left: Vec<u32>,
    eliminated: Vec<u32>,
    /// How far above the least degree a round reaches. A wider tree is the price of a shallower one.
    slack: usize,
    links: usize,
    pub work: u64,
}

impl Elimination {
    pub fn new(part: &Part, meter: &Meter) -> Result<Elimination, Stop> {
        let circuit = &part.circuit;
        meter.afford(BYTES_PER_WIRE * circuit.wires() + WIDEST_CLIQUE * BYTES_PER_NEIGHBOUR * circuit.size())?;
        let mut is_required = vec![false; circuit.wires()];
        part.required.iter().for_each(|lit| is_required[lit.wire()] = true);
        let neighbours = vec![FxHashSet::default(); circuit.wires()];
        let mut graph =
            Elimination { neighbours, left: Vec::new(), eliminated: Vec::new(), slack: 0, links: 0, work: 0 };
        for (gate, is_required) in is_required.into_iter().enumerate().skip(part.inputs() + 1) {
            meter.work(8)?;
            let operands = circuit.operands(gate).iter().map(|operand| operand.wire() as u32);
            if operands.len() > WIDEST_CLIQUE {
                operands.for_each(|operand| graph.join(&[gate as u32, operand]));
            } else {
                graph.join(&operands.chain((!is_required).then_some(gate as u32)).collect::<Vec<_>>());
            }
        }
        graph.left = (1..circuit.wires() as u32).filter(|&wire| graph.degree(wire) > 0).collect();
        Ok(graph)
    }

    pub fn bytes(&self) -> usize {
        BYTES_PER_WIRE * self.neighbours.len() + BYTES_PER_NEIGHBOUR * self.links
    }

    fn degree(&self, wire: u32) -> usize {
        self.neighbours[wire as usize].len()
    }

    fn join(&mut self, wires: &[u32]) {
        self.work += 3 * (wires.len() as u64).pow(2);
        for &wire in wires {
            let own = &mut self.neighbours[wire as usize];
            self.links += wires.iter().filter(|&&other| other != wire && own.insert(other)).count();
        }
    }

    /// Does one round. Returns whether there was anything to do.
    pub fn round(&mut self, meter: &Meter) -> Result<bool, Stop> {
        let before = self.left.len();
        meter.work(before / 2)?;
        self.work += 3 * before as u64;
        let least = self.left.iter().map(|&wire| self.degree(wire)).min().unwrap_or(0);
        if least + 1 >= before || least > WIDEST_BAG {
            return Ok(false);
        }
        let mut light: Vec<_> =
            self.left.iter().copied().filter(|&wire| self.degree(wire) <= least + self.slack).collect();
        light.order_by_key(|&wire| self.degree(wire));
        let (mut touched, mut gone) = (FxHashSet::default(), FxHashSet::default());
        for wire in light {
            if !touched.contains(&wire) {
                let bag: Vec<_> = self.neighbours[wire as usize].iter().copied().collect();
                meter.work(1 + bag.len() * bag.len()).and_then(|()| meter.afford(self.bytes()))?;
                bag.iter().for_each(|&other| _ = self.neighbours[other as usize].remove(&wire));
                self.join(&bag);
                touched.extend(bag);
                gone.insert(wire);
                self.eliminated.push(wire);
            }
        }
        self.left.retain(|wire| !gone.contains(wire));
        // Depth costs a factor of its own size, and each unit of width a factor of two.
        let worthwhile = before.ilog2().saturating_sub(6) as usize;
        self.slack =
            worthwhile.min(if 32 * gone.len() < before { self.slack + 1 } else { self.slack.saturating_sub(1) });
        Ok(true)
    }

    /// For each wire, how soon to decide it: depth first down the tree, with 0 for all of its root.
    pub fn ranks(&self, part: &Part) -> Vec<u32> {
        let wires = self.neighbours.len();
        if self.left.len() > WIDEST_CLIQUE && 2 * self.left.len() > part.inputs() {
            // The tree says next to nothing, and the inputs alone are enough to decide everything.
            return (0..wires).map(|wire| u32::from(wire > part.inputs())).collect();
        }
        let mut places = vec![usize::MAX; wires];
        self.eliminated.iter().enumerate().for_each(|(place, &wire)| places[wire as usize] = place);
        // Wire 0 is in no part, and stands for the root.
        let (mut parents, mut sizes) = (vec![0; wires], vec![1; wires]);
        for wire in self.eliminated.iter().map(|&wire| wire as usize) {
            let next = self.neighbours[wire].iter().map(|&other| places[other as usize]).min();
            parents[wire] = next.and_then(|place| self.eliminated.get(place)).map_or(0, |&parent| parent as usize);
            sizes[parents[wire]] += sizes[wire];
        }
        let (mut ranks, mut next_below) = (vec![0; wires], vec![1; wires]);
        for wire in self.eliminated.iter().rev().map(|&wire| wire as usize) {
            ranks[wire] = next_below[parents[wire]];
            next_below[parents[wire]] += sizes[wire];
            next_below[wire] = ranks[wire] + 1;
        }
        ranks
    }
}

//! The Held-Karp bound on the actions in which one robot can visit a set of landmarks.
//!
//! A visit in any order is a path, so it is no shorter than a minimum spanning tree. Held and Karp's prices tighten
//! that: a price on each landmark, paid at both ends of an edge, changes every path alike but not every tree.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::distances::Distances;
use super::tuning::TUNING;
use crate::base::limits::{Meter, Stop};

/// Prices and lengths are in this fraction of an action.
const SCALE: i64 = 64;

pub(crate) struct Tours {
    /// The distance between two landmarks, in whichever direction is shorter.
    lengths: Vec<Vec<i64>>,
    /// No prices, which suits a few scattered landmarks, and those that suit the whole level.
    tariffs: [Vec<i64>; 2],
    trees: RefCell<FxHashMap<Arc<[u32]>, [i64; 2]>>,
}

impl Tours {
    /// For `count` landmarks. `from_start` is the distance from the start to each that is required.
    pub fn new(distances: &Distances, count: usize, from_start: &[u32], meter: &Meter) -> Result<Option<Tours>, Stop> {
        if !(2..=TUNING.tour_landmarks).contains(&count) {
            return Ok(None);
        }
        meter.hold(count * count * size_of::<i64>())?;
        let length = |a, b| Ok(SCALE * i64::from(distances.between(a, b, meter)?.min(distances.between(b, a, meter)?)));
        let row = |a| (0..count as u32).map(|b| length(a, b)).collect();
        let lengths = (0..count as u32).map(row).collect::<Result<_, Stop>>()?;
        let mut tours = Tours { lengths, tariffs: [vec![0; count], vec![0; count]], trees: RefCell::default() };

        // A path meets each landmark twice, counting its two ends. Raise the price of those that the tree meets more.
        let (mut prices, mut best) = (vec![0; count], 0);
        for round in (0..TUNING.pricing_rounds).filter(|_| distances.required.len() > 2) {
            meter.work(count * count / 8)?;
            let mut degrees = vec![0; count];
            let tree = tours.tree(&distances.required, &prices, |landmark| degrees[landmark as usize] += 1);
            let (entry, first) = entry(&distances.required, from_start.iter().copied(), &prices);
            degrees[first as usize] += 1;
            if tree + entry > best {
                (best, tours.tariffs[1]) = (tree + entry, prices.clone());
            }
            let step = 1 + 2 * SCALE * (TUNING.pricing_rounds - round).pow(2) / TUNING.pricing_rounds.pow(2);
            distances
                .required
                .iter()
                .for_each(|&landmark| prices[landmark as usize] += step * (degrees[landmark as usize] - 2));
        }
        Ok(Some(tours))
    }

    /// The bound for a robot that is `distances` away from the `landmarks`, of which there is at least one.
    pub fn bound(&self, landmarks: &Arc<[u32]>, distances: &[u32], meter: &Meter) -> Result<u32, Stop> {
        let mut trees = self.trees.borrow_mut();
        let known = match trees.get(landmarks) {
            Some(&known) => known,
            None => {
                meter.work(landmarks.len() * landmarks.len() / 4)?;
                if trees.len() == TUNING.cached_trees {
                    trees.clear();
                }
                *trees
                    .entry(landmarks.clone())
                    .or_insert([0, 1].map(|at| self.tree(landmarks, &self.tariffs[at], drop)))
            }
        };
        let bounds = [0, 1].map(|at| known[at] + entry(landmarks, distances.iter().copied(), &self.tariffs[at]).0);
        Ok(u32::try_from((bounds[0].max(bounds[1]) + SCALE - 1) / SCALE).unwrap_or(u32::MAX))
    }

    /// The priced spanning tree of `landmarks` and the cheapest place to end, less what a path pays in prices.
    fn tree(&self, landmarks: &[u32], prices: &[i64], mut meet: impl FnMut(u32)) -> i64 {
        let price = |landmark: u32| prices[landmark as usize];
        let Some(mut joined) = landmarks.iter().copied().min_by_key(|&landmark| price(landmark)) else { return 0 };
        meet(joined);
        let mut total = price(joined) - 2 * landmarks.iter().copied().map(price).sum::<i64>();
        let mut outside: Vec<_> = landmarks.iter().filter(|&&to| to != joined).map(|&to| (i64::MAX, to, to)).collect();
        loop {
            for edge in &mut outside {
                let length = self.lengths[joined as usize][edge.2 as usize] + price(joined) + price(edge.2);
                *edge = (*edge).min((length, joined, edge.2));
            }
            let Some(nearest) = (0..outside.len()).min_by_key(|&at| outside[at].0) else { return total };
            let (length, from, to) = outside.swap_remove(nearest);
            meet(from);
            meet(to);
            (total, joined) = (total + length, to);
        }
    }
}

/// The cheapest priced way onto the tree, and the landmark that it leads to.
fn entry(landmarks: &[u32], distances: impl Iterator<Item = u32>, prices: &[i64]) -> (i64, u32) {
    let priced = |(&landmark, distance)| (SCALE * i64::from(distance) + prices[landmark as usize], landmark);
    landmarks.iter().zip(distances).map(priced).min().unwrap_or_default()
}

//! Random choices that are the same on every platform.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

#[derive(Clone, Debug)]
pub(super) struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(ChaCha8Rng::seed_from_u64(seed))
    }

    /// A number below `count`, or 0 if there is none.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u32()) * count as u128) >> 32) as usize
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most.saturating_sub(least).saturating_add(1))
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices: Vec<T> = choices.into_iter().collect();
        (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len())))
    }

    /// One of `choices`, with a chance in proportion to the weight beside it.
    pub fn weighted<T>(&mut self, choices: impl IntoIterator<Item = (usize, T)>) -> Option<T> {
        let choices: Vec<_> = choices.into_iter().collect();
        let mut left = self.below(choices.iter().map(|&(weight, _)| weight).sum());
        let is_hit = |&(weight, _): &(usize, T)| left.checked_sub(weight).map(|rest| left = rest).is_none();
        choices.into_iter().find(is_hit).map(|(_, choice)| choice)
    }
}

//! The moves that wait their turn, in rounds that no move ever goes back to.

use std::collections::BTreeMap;

use super::probe::Way;
use crate::rules::action::Move;

#[derive(Clone, Copy, Debug)]
pub(super) struct Waiting {
    pub moved: Move,
    pub way: Way,
}

/// Each order sees every way into a state before it leaves that state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// Works for any level, since energy only falls.
    FallingEnergy,
    /// Only for robots that never go back, but then the past is known when they read it.
    RisingTick,
    /// By rewinds left and then by energy, so that each self is done before the next begins.
    SelfBySelf,
}

const _: () = assert!(crate::bounds::ENERGY < 1 << 30, "a round's number keeps energy in 30 bits");

pub(super) struct Agenda {
    pub order: Order,
    /// The round after the current one, which nearly every move joins, is kept out of the map.
    next_round: i64,
    next: Vec<Waiting>,
    later: BTreeMap<i64, Vec<Waiting>>,
    pub length: usize,
}

impl Agenda {
    pub fn new(order: Order) -> Agenda {
        Agenda { order, next_round: i64::MIN, next: Vec::new(), later: BTreeMap::new(), length: 0 }
    }

    #[inline]
    pub fn push(&mut self, waiting: Waiting) {
        let round = match self.order {
            Order::FallingEnergy => -i64::from(waiting.moved.state.energy),
            Order::SelfBySelf => {
                -(i64::from(waiting.moved.state.rewinds) << 30 | i64::from(waiting.moved.state.energy))
            }
            Order::RisingTick => waiting.moved.state.tick,
        };
        self.length += 1;
        if round == self.next_round { &mut self.next } else { self.later.entry(round).or_default() }.push(waiting);
    }

    /// Puts the next round's moves in `round`, in place of what it held. Returns whether there are any.
    #[inline]
    pub fn take_round(&mut self, round: &mut Vec<Waiting>) -> bool {
        round.clear();
        std::mem::swap(round, &mut self.next);
        if let Some(first) =
            self.later.first_entry().filter(|first| round.is_empty() || *first.key() == self.next_round)
        {
            self.next_round = *first.key();
            round.append(&mut first.remove());
        }
        self.next_round += 1;
        self.length -= round.len();
        !round.is_empty()
    }

    pub fn ways(&mut self) -> impl Iterator<Item = &mut Way> {
        self.next.iter_mut().chain(self.later.values_mut().flatten()).map(|waiting| &mut waiting.way)
    }
}

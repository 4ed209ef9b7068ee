//! The actors that wait their turn, in numbered rounds.
//!
//! Equal actors merge only if they wait in one round. So a world numbers its rounds by something that only grows in
//! an actor's life, and then every way into an actor is seen before that actor acts.

use std::collections::BTreeMap;

use super::probe::PathState;

/// An actor that has yet to act.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pending<A, M> {
    pub actor: A,
    pub way: PathState<M>,
}

pub(crate) struct Agenda<A, M> {
    /// The round after the current one, which nearly every actor joins, is kept out of the map.
    next_round: i64,
    next: Vec<Pending<A, M>>,
    later: BTreeMap<i64, Vec<Pending<A, M>>>,
    length: usize,
}

impl<A, M> Default for Agenda<A, M> {
    fn default() -> Agenda<A, M> {
        Agenda { next_round: i64::MIN, next: Vec::new(), later: BTreeMap::new(), length: 0 }
    }
}

impl<A, M> Agenda<A, M> {
    #[inline(always)]
    pub fn push(&mut self, round: i64, pending: Pending<A, M>) {
        self.length += 1;
        if round == self.next_round { &mut self.next } else { self.later_round(round) }.push(pending);
    }

    #[inline(never)]
    fn later_round(&mut self, round: i64) -> &mut Vec<Pending<A, M>> {
        self.later.entry(round).or_default()
    }

    /// Puts the next round's actors in `round`, in place of what it held. Returns whether there are any.
    #[inline]
    pub(super) fn take_round(&mut self, round: &mut Vec<Pending<A, M>>) -> bool {
        round.clear();
        std::mem::swap(round, &mut self.next);
        if !self.later.is_empty()
            && let Some(first) =
                self.later.first_entry().filter(|first| round.is_empty() || *first.key() == self.next_round)
        {
            self.next_round = *first.key();
            round.append(&mut first.remove());
        }
        self.next_round += 1;
        self.length -= round.len();
        !round.is_empty()
    }

    /// Every actor that waits, in no particular order.
    pub fn waiting(&mut self) -> impl Iterator<Item = &mut Pending<A, M>> {
        self.next.iter_mut().chain(self.later.values_mut().flatten())
    }

    /// The memory that the rounds take. A list that grows by doubling is at least half full.
    pub fn bytes(&self) -> usize {
        let per_round = size_of::<(i64, Vec<()>)>() + 3 * size_of::<Pending<A, M>>();
        2 * self.length * size_of::<Pending<A, M>>() + self.later.len() * per_round
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::unroll::NodeId;

    #[test]
    fn rounds_come_whole_and_in_order() {
        let (mut agenda, mut round) = (Agenda::default(), Vec::new());
        let pending = |actor| Pending { actor, way: PathState { node: NodeId::ROOT, memory: () } };
        let mut take = |agenda: &mut Agenda<char, ()>| {
            agenda.take_round(&mut round);
            round.iter().map(|pending| pending.actor).collect::<String>()
        };
        [(9, 'd'), (1, 'a'), (2, 'c')].into_iter().for_each(|(round, actor)| agenda.push(round, pending(actor)));
        assert_eq!(take(&mut agenda), "a");
        agenda.push(2, pending('b'));
        assert_eq!([(); 3].map(|()| take(&mut agenda)), ["bc", "d", ""]);
    }
}

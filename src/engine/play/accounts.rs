//! The answers that a game has kept, and which of them its events don't bear out.
//!
//! Invariant: the debts are exactly the kept answers that differ from what the events make their facts. The world keeps
//! it by calling [`turn`](Accounts::turn) for each kept fact whose value changes, so a key costs only what it touches.
//! The collections are persistent, so a clone and an undo cost little.

use std::ops::Range;

use rpds::RedBlackTreeMapSync;

use crate::base::sort::CompactSort;

/// The answer that a fact got when it was first read.
#[derive(Clone, Copy)]
pub(crate) struct Kept {
    pub value: bool,
    /// The index of the act that read it.
    pub reader: usize,
}

/// Each debt, with the act that made it one. There is none if it was assumed, and has never been true.
type Debts<F> = RedBlackTreeMapSync<F, Option<usize>>;

#[derive(Clone)]
pub(crate) struct Accounts<F: Ord> {
    kept: RedBlackTreeMapSync<F, Kept>,
    debts: Debts<F>,
}

/// What one key has done to the accounts.
#[derive(Clone)]
pub(crate) struct Entry<F: Ord> {
    before: Debts<F>,
    pub first_reads: Vec<F>,
    turned: Vec<F>,
}

impl<F: Copy + Ord> Accounts<F> {
    pub fn new() -> Accounts<F> {
        Accounts { kept: RedBlackTreeMapSync::new_sync(), debts: RedBlackTreeMapSync::new_sync() }
    }

    pub fn kept(&self, fact: F) -> Option<Kept> {
        self.kept.get(&fact).copied()
    }

    /// Every kept answer, in order.
    pub fn all_kept(&self) -> impl Iterator<Item = (F, Kept)> {
        self.kept.iter().map(|(&fact, &kept)| (fact, kept))
    }

    /// The facts within `range` that have kept answers, in order.
    pub fn kept_within(&self, range: Range<F>) -> impl Iterator<Item = (F, Kept)> {
        self.kept.range(range).map(|(&fact, &kept)| (fact, kept))
    }

    pub fn owes(&self, fact: F) -> bool {
        self.debts.contains_key(&fact)
    }

    /// The facts of the debts, in order.
    pub fn owed(&self) -> impl ExactSizeIterator<Item = F> {
        self.debts.keys().copied()
    }

    pub fn has_debts(&self) -> bool {
        !self.debts.is_empty()
    }

    /// The answer to `fact` and the act that spoiled it, if it is a debt.
    pub fn debt(&self, fact: F) -> Option<(Kept, Option<usize>)> {
        Some((self.kept(fact)?, *self.debts.get(&fact)?))
    }

    /// Each debt in order, with its answer and the act that spoiled it.
    pub fn debts(&self) -> impl Iterator<Item = (F, Kept, Option<usize>)> {
        self.debts.iter().filter_map(|(&fact, &spoiler)| Some((fact, self.kept(fact)?, spoiler)))
    }

    /// Begins a key.
    pub fn open(&self) -> Entry<F> {
        Entry { before: self.debts.clone(), first_reads: Vec::new(), turned: Vec::new() }
    }

    /// Keeps the first answer to `fact`, as borne out. If it isn't, [`turn`](Accounts::turn) it with no spoiler.
    pub fn keep(&mut self, entry: &mut Entry<F>, fact: F, kept: Kept) {
        self.kept.insert_mut(fact, kept);
        entry.first_reads.push(fact);
    }

    /// What the events make a kept `fact` has changed. So it was a debt and is paid, or the other way round.
    pub fn turn(&mut self, entry: &mut Entry<F>, fact: F, spoiler: Option<usize>) {
        if !self.debts.remove_mut(&fact) {
            self.debts.insert_mut(fact, spoiler);
        }
        entry.turned.push(fact);
    }

    /// The same for each kept fact within `range`.
    pub fn turn_within(&mut self, entry: &mut Entry<F>, range: Range<F>, spoiler: Option<usize>) {
        let facts: Vec<F> = self.kept_within(range).map(|(fact, _)| fact).collect();
        facts.into_iter().for_each(|fact| self.turn(entry, fact, spoiler));
    }

    /// Ends the latest key. Returns the debts that it made and those that it paid, in order.
    pub fn close(&self, entry: &mut Entry<F>) -> [Vec<F>; 2] {
        let mut turned = std::mem::take(&mut entry.turned);
        turned.order();
        turned.dedup();
        turned.retain(|&fact| self.owes(fact) != entry.before.contains_key(&fact));
        <[_; 2]>::from(turned.into_iter().partition::<Vec<_>, _>(|&fact| self.owes(fact)))
    }

    /// Takes back the latest key.
    pub fn undo(&mut self, entry: &Entry<F>) {
        self.debts = entry.before.clone();
        entry.first_reads.iter().for_each(|fact| _ = self.kept.remove_mut(fact));
    }
}

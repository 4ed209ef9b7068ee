//! Clauses and a trail of assignments, with unit propagation by two watched literals (Moskewicz et al., "Chaff", 2001)
//! and blocking literals.
//!
//! Invariant: a clause is watched by its first two literals. Once the trail is propagated they are not both false, so no
//! conflict is missed. An implication can be, after chronological backtracking, which costs only a decision.

use crate::base::limits::room_of;
use crate::base::sort::CompactSort;
use crate::engine::encode::circuit::Lit;

/// A place in the list of clauses.
pub(super) type ClauseId = u32;

#[derive(Clone, Copy)]
struct Clause {
    start: u32,
    length: u32,
    /// The number of decision levels in it when it was learnt. It is 0 for a clause of the formula.
    glue: u32,
}

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While that is true, the clause need not be looked at.
    blocker: Lit,
    clause: ClauseId,
    is_binary: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Assignment {
    pub level: u32,
    /// The clause that implied it, if any did.
    pub reason: Option<ClauseId>,
}

pub(super) struct Propagation {
    literals: Vec<Lit>,
    clauses: Vec<Clause>,
    /// For each literal, the clauses to visit when it becomes false.
    watches: Vec<Vec<Watch>>,
    is_true: Vec<bool>,
    pub assignments: Vec<Assignment>,
    pub trail: Vec<Lit>,
    /// Where each decision level after the 0th begins on the trail.
    pub levels: Vec<usize>,
    propagated: usize,
    /// The watches and literals that have been visited.
    pub work: u64,
}

impl Propagation {
    pub fn new(variables: usize) -> Propagation {
        Propagation {
            literals: Vec::new(),
            clauses: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            is_true: vec![false; 2 * variables],
            assignments: vec![Assignment::default(); variables],
            trail: Vec::new(),
            levels: Vec::new(),
            propagated: 0,
            work: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        let watches = size_of_val(&self.watches[..]) + 4 * size_of::<Watch>() * self.clauses.len();
        room_of(&self.literals) + room_of(&self.clauses) + watches + 64 * self.assignments.len()
    }

    #[inline]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.is_true[lit.index()]
    }

    #[inline]
    pub fn is_assigned(&self, lit: Lit) -> bool {
        self.is_true(lit) || self.is_true(!lit)
    }

    #[inline]
    pub fn clause(&self, id: ClauseId) -> &[Lit] {
        let Clause { start, length, .. } = self.clauses[id as usize];
        &self.literals[start as usize..][..length as usize]
    }

    /// Adds a clause of at least two different literals.
    pub fn add(&mut self, clause: &[Lit], glue: u32) -> ClauseId {
        let id = self.clauses.len() as ClauseId;
        self.clauses.push(Clause { start: self.literals.len() as u32, length: clause.len() as u32, glue });
        self.literals.extend_from_slice(clause);
        for (watched, blocker) in [(clause[0], clause[1]), (clause[1], clause[0])] {
            self.watches[watched.index()].push(Watch { blocker, clause: id, is_binary: clause.len() == 2 });
        }
        id
    }

    #[inline]
    pub fn assign(&mut self, lit: Lit, reason: Option<ClauseId>) {
        self.is_true[lit.index()] = true;
        self.assignments[lit.wire()] = Assignment { level: self.levels.len() as u32, reason };
        self.trail.push(lit);
    }

    /// Undoes every level above `level`, and shows each of their literals to `unassigned`.
    pub fn backtrack(&mut self, level: usize, mut unassigned: impl FnMut(Lit)) {
        let Some(&length) = self.levels.get(level) else { return };
        for lit in self.trail.drain(length..) {
            self.is_true[lit.index()] = false;
            unassigned(lit);
        }
        self.levels.truncate(level);
        self.propagated = self.propagated.min(length);
    }

    /// Returns a clause that has become false, if one has.
    pub fn propagate(&mut self) -> Option<ClauseId> {
        while let Some(&lit) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[(!lit).index()]);
            self.work += 4 + watches.len() as u64;
            let conflict = self.visit(&mut watches, !lit);
            self.watches[(!lit).index()] = watches;
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }

    /// Visits the clauses that watch `falsified`, and leaves in `watches` those that still do.
    #[inline]
    fn visit(&mut self, watches: &mut Vec<Watch>, falsified: Lit) -> Option<ClauseId> {
        let mut at = 0;
        while let Some(watch) = watches.get_mut(at) {
            at += 1;
            if self.is_true(watch.blocker) {
                continue;
            }
            if !watch.is_binary {
                let Clause { start, length, .. } = self.clauses[watch.clause as usize];
                let clause = &mut self.literals[start as usize..][..length as usize];
                self.work += 2;
                watch.blocker = if clause[0] == falsified { clause[1] } else { clause[0] };
                if self.is_true[watch.blocker.index()] {
                    continue;
                }
                if let Some(open) = (2..clause.len()).find(|&other| !self.is_true[(!clause[other]).index()]) {
                    (clause[0], clause[1], clause[open]) = (watch.blocker, clause[open], falsified);
                    at -= 1;
                    self.watches[clause[1].index()].push(watches.swap_remove(at));
                    continue;
                }
            }
            if self.is_true(!watch.blocker) {
                return Some(watch.clause);
            }
            self.assign(watch.blocker, Some(watch.clause));
        }
        None
    }

    /// Forgets the half of the learnt clauses with the highest glue (Audemard and Simon, 2009), but for those that are
    /// reasons now. Returns how many learnt clauses are left.
    pub fn reduce(&mut self) -> usize {
        let mut learnt: Vec<_> = (0..self.clauses.len()).rev().filter(|&id| self.clauses[id].glue > 0).collect();
        learnt.order_by_key(|&id| self.clauses[id].glue);
        let mut is_kept = vec![true; self.clauses.len()];
        learnt[learnt.len() / 2..].iter().for_each(|&id| is_kept[id] = false);
        let reasons = self.trail.iter().filter_map(|lit| self.assignments[lit.wire()].reason);
        reasons.for_each(|id| is_kept[id as usize] = true);

        let (literals, clauses) = (std::mem::take(&mut self.literals), std::mem::take(&mut self.clauses));
        self.work += literals.len() as u64;
        self.watches.iter_mut().for_each(Vec::clear);
        let keep = |(clause, &is_kept): (&Clause, &bool)| {
            is_kept.then(|| self.add(&literals[clause.start as usize..][..clause.length as usize], clause.glue))
        };
        let moved: Vec<_> = clauses.iter().zip(&is_kept).map(keep).collect();
        for lit in &self.trail {
            let reason = &mut self.assignments[lit.wire()].reason;
            *reason = reason.and_then(|id| moved[id as usize]);
        }
        learnt.into_iter().filter(|&id| is_kept[id]).count()
    }
}

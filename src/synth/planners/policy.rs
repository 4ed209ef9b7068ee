//! Solves a belief game by backward induction from its wins, and writes the policy so that branches meet again.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::belief_game::{BeliefGame, Position};
use super::rehearsal::motions;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::maze::geometry::Cell;
use crate::maze::lang::Action;
use crate::synth::plan::{Piece, Plan};

/// An action with the position after it, if it sees open and if it sees closed. They differ only for a look.
#[derive(Clone, Copy)]
struct Choice {
    action: Action,
    next: [u32; 2],
}

/// What to do in each position from which the robot is sure to succeed, with the most actions that it then takes.
pub(super) struct Policy {
    positions: IndexSet<Position, FxBuildHasher>,
    best: Vec<Option<(u32, Option<Choice>)>>,
}

impl Policy {
    /// The policy that takes the fewest actions at worst.
    pub fn find(game: &BeliefGame, meter: &Meter) -> Result<Option<Policy>, Stop> {
        let (mut positions, mut ways_in, mut at) = (IndexSet::from_iter([game.first_position()]), vec![Vec::new()], 0);
        let mut won = VecDeque::new();
        while let Some(&from) = positions.get_index(at as usize) {
            meter.work(32)?;
            meter.hold(2 * size_of::<Position>() + 12 * size_of::<(u32, Choice)>())?;
            let is_won = game.is_accomplished(from);
            won.extend(is_won.then_some(at));
            for action in motions(game.level()).chain([Action::Look]).filter(|_| !is_won) {
                let Some(outcomes) = game.outcomes(from, action) else { continue };
                let next = outcomes.map(|next| positions.insert_full(next).0 as u32);
                ways_in.resize(positions.len(), Vec::new());
                for &to in &next[..1 + usize::from(action == Action::Look)] {
                    ways_in[to as usize].push((at, Choice { action, next }));
                }
            }
            at += 1;
        }
        // Backwards from the wins, a look is worth what the later of its two outcomes is.
        let mut best = vec![None; positions.len()];
        won.iter().for_each(|&at| best[at as usize] = Some((0, None)));
        while let Some(to) = won.pop_front() {
            meter.work(4)?;
            for &(from, choice) in &ways_in[to as usize] {
                let [Some((open, _)), Some((closed, _))] = choice.next.map(|next| best[next as usize]) else {
                    continue;
                };
                let offer = (u32::max(open, closed) + 1, Some(choice));
                let rank = |&(cost, choice): &(u32, Option<Choice>)| (cost, choice.map(|choice| choice.action));
                // Ties go by the action alone, so that runs which differ only in what they remember stay together.
                won.extend(best[from as usize].is_none().then_some(from));
                best[from as usize] = best[from as usize].into_iter().chain([offer]).min_by_key(rank);
            }
        }
        Ok(best[0].is_some().then_some(Policy { positions, best }))
    }

    fn choice(&self, at: u32) -> Option<Choice> {
        self.best[at as usize]?.1
    }

    /// The actions from `at` up to the end or to a look, and the positions after that look.
    fn stretch(&self, mut at: u32) -> (Vec<Piece>, Option<[u32; 2]>) {
        let mut pieces = Vec::new();
        while let Some(Choice { action, next }) = self.choice(at) {
            pieces.push(Piece::Act(action));
            if action == Action::Look {
                return (pieces, Some(next));
            }
            at = next[0];
        }
        (pieces, None)
    }

    /// Each fork is followed by the one to which both its sides lead. Where they lead to two, those are routines.
    pub fn plan(&self) -> Plan {
        let (mut routines, mut written) = (IndexSet::<[u32; 2], FxBuildHasher>::default(), Vec::new());
        let write = |mut fork: Option<[u32; 2]>, routines: &mut IndexSet<_, _>| {
            let mut pieces = Vec::new();
            while let Some(sides) = fork.take() {
                let [(mut open, after_open), (mut closed, after_closed)] = sides.map(|side| self.stretch(side));
                if after_open == after_closed {
                    fork = after_open;
                } else {
                    open.extend(after_open.map(|next| Piece::Call(routines.insert_full(next).0)));
                    closed.extend(after_closed.map(|next| Piece::Call(routines.insert_full(next).0)));
                }
                pieces.push(Piece::Fork { open, closed });
            }
            pieces
        };
        let (mut main, fork) = self.stretch(0);
        main.extend(write(fork, &mut routines));
        while let Some(&fork) = routines.get_index(written.len()) {
            written.push(write(Some(fork), &mut routines));
        }
        Plan { main, routines: written }
    }

    /// The most actions that the robot takes in a timeline, where a bit keeps its value even once it is forgotten.
    pub fn cost(&self, meter: &Meter) -> Result<u32, Stop> {
        let (mut most, mut runs) = (0, vec![(0, 0, FxHashMap::default())]);
        while let Some((mut at, mut taken, mut bits)) = runs.pop() {
            meter.work(4 + bits.len())?;
            let is_as_before = |(bit, value)| *bits.entry(bit).or_insert(value) == value;
            let left = |at: u32| self.best[at as usize].map_or(0, |(cost, _)| cost);
            if taken + left(at) <= most || !self.positions[at as usize].bits[0].is_none_or(is_as_before) {
                continue;
            }
            while let Some(choice) = self.choice(at).filter(|choice| choice.action != Action::Look) {
                (at, taken) = (choice.next[0], taken + 1);
            }
            let mut sides = self.choice(at).map_or(Vec::new(), |look| look.next.to_vec());
            most = most.max(if sides.is_empty() { taken } else { 0 });
            sides.order_by_key(|&side| left(side));
            runs.extend(sides.into_iter().map(|side| (side, taken + 1, bits.clone())));
        }
        Ok(most)
    }

    /// The cells that the robot stands on or looks at, on any branch.
    pub fn touched(&self) -> FxHashSet<Cell> {
        let (mut cells, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![0]);
        while let Some(at) = pending.pop() {
            let Position { cell, heading, .. } = self.positions[at as usize];
            cells.insert(cell);
            let Some(Choice { action, next }) = self.choice(at) else { continue };
            if action.walks() || action == Action::Look {
                cells.insert(cell.ahead(action.bearing().unwrap_or(heading)));
            }
            pending.extend(next.into_iter().filter(|&next| seen.insert(next)));
        }
        cells
    }
}

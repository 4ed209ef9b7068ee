//! Whether some robot's life satisfies a formula of temporal logic, as gates over the graph of [`Lives`].
//!
//! A *future* is all that earlier actions need to know of the rest of a life: which temporal parts of the formula hold
//! from there. An action and the future after it decide the future before it. So a pass backward finds the futures that
//! each move can have, whatever the facts are.
//!
//! A pass forward then gives each move its *hopes*: each is a set of those futures, with a wire that says that a robot
//! makes the move with a past for which just those would satisfy the formula. A hope with no future is dropped, and one
//! with all of them is fulfilled. That is a deterministic automaton, so its gates follow the order of the reads, as the
//! counter likes, and a copy takes its original's hope along.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::syntax::{Form, Query, StepAtom, Tense};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::encode::encoding::Encoding;
use crate::engine::encode::logic::Logic;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::reduce::lives::{Lived, Lives, MoveId};
use crate::maze::rules::facts::Fact;

/// A part of the formula. Its operands are earlier parts.
enum Clause {
    Constant(bool),
    Atom(usize),
    Not(usize),
    Junction { all: bool, operands: Vec<usize> },
    Iff(usize, usize),
    Tensed(Tense, usize),
    Until(usize, usize),
}

/// A place in [`Monitor::futures`].
type Future = u32;

/// The future of a life that has no action left.
const OVER: Future = 0;

/// A formula, and what it has been found to make of actions.
#[derive(Default)]
pub(super) struct Monitor {
    /// The whole formula is the last.
    clauses: Vec<Clause>,
    /// With their ticks and cells as numbers.
    atoms: Vec<StepAtom>,
    /// The value of each clause, or false if no earlier action needs it. The last says whether there is an action.
    futures: IndexSet<Vec<bool>, FxBuildHasher>,
    is_needed: Vec<bool>,
    /// The values of the atoms at an action.
    letters: IndexSet<Vec<bool>, FxBuildHasher>,
    transitions: FxHashMap<(usize, Future), Future>,
}

struct Hope {
    futures: Vec<Future>,
    is_held: Lit,
    /// Whether it is held whenever its move is made or its edge is taken, so that it needs no gate of its own.
    is_sure: bool,
}

impl Monitor {
    /// For `steps` being `wanted`. `ground` puts numbers in the place of an atom's variables.
    pub fn new(
        steps: &Query,
        wanted: bool,
        ground: &mut dyn FnMut(StepAtom) -> Result<StepAtom, Diagnostic>,
    ) -> Result<Monitor, Error> {
        let mut monitor = Monitor::default();
        let whole = monitor.add(steps, ground)?;
        monitor.clauses.extend((!wanted).then_some(Clause::Not(whole)));
        monitor.is_needed = vec![false; monitor.clauses.len()];
        monitor.is_needed[monitor.clauses.len() - 1] = true;
        for (own, clause) in monitor.clauses.iter().enumerate() {
            match *clause {
                Clause::Tensed(Tense::Next, operand) => monitor.is_needed[operand] = true,
                Clause::Tensed(..) | Clause::Until(..) => monitor.is_needed[own] = true,
                _ => {}
            }
        }
        monitor.futures.insert(monitor.evaluate(None));
        Ok(monitor)
    }

    fn add(
        &mut self,
        query: &Query,
        ground: &mut dyn FnMut(StepAtom) -> Result<StepAtom, Diagnostic>,
    ) -> Result<usize, Error> {
        let operands = query.form.operands().iter().map(|operand| self.add(operand, ground));
        let operands = operands.collect::<Result<Vec<_>, _>>()?;
        let clause = match query.form {
            Form::Constant(value) => Clause::Constant(value),
            Form::Step(atom) => {
                self.atoms.push(ground(atom)?);
                Clause::Atom(self.atoms.len() - 1)
            }
            Form::Not(_) => Clause::Not(operands[0]),
            Form::Junction { all, .. } => Clause::Junction { all, operands },
            Form::Implies(_) => {
                self.clauses.push(Clause::Not(operands[0]));
                Clause::Junction { all: false, operands: vec![self.clauses.len() - 1, operands[1]] }
            }
            Form::Iff(_) => Clause::Iff(operands[0], operands[1]),
            Form::Tensed(tense, _) => Clause::Tensed(tense, operands[0]),
            Form::Until(_) => Clause::Until(operands[0], operands[1]),
            _ => return Err(Error::Internal("the parser let a timeline's query in among a robot's steps".into())),
        };
        self.clauses.push(clause);
        Ok(self.clauses.len() - 1)
    }

    /// The future before an action, from its letter and the future after it; or that of a life that is over.
    fn evaluate(&self, action: Option<(&[bool], &[bool])>) -> Vec<bool> {
        let mut now: Vec<bool> = Vec::with_capacity(self.clauses.len() + 1);
        for (own, clause) in self.clauses.iter().enumerate() {
            now.push(match (clause, action) {
                (&Clause::Constant(value), _) => value,
                (&Clause::Not(operand), _) => !now[operand],
                (Clause::Junction { all, operands }, _) => operands.iter().any(|&at| now[at] != *all) != *all,
                (&Clause::Iff(left, right), _) => now[left] == now[right],
                (_, None) => matches!(clause, Clause::Tensed(Tense::Always, _)),
                (&Clause::Atom(atom), Some((letter, _))) => letter[atom],
                (&Clause::Tensed(tense, operand), Some((_, later))) => match tense {
                    Tense::Next => later[self.clauses.len()] && later[operand],
                    Tense::Eventually => now[operand] || later[own],
                    Tense::Always => now[operand] && later[own],
                },
                (&Clause::Until(kept, goal), Some((_, later))) => now[goal] || (now[kept] && later[own]),
            });
        }
        now.iter_mut().zip(&self.is_needed).for_each(|(value, is_needed)| *value &= is_needed);
        now.push(action.is_some());
        now
    }

    /// The actions of `edge`, last first, as runs of one letter with their lengths.
    fn spell(&mut self, edge: &Lived, meter: &Meter) -> Result<Vec<(usize, u32)>, Stop> {
        let mut cuts = vec![0, edge.count];
        for atom in self.atoms.iter().filter(|_| edge.stride != 0) {
            if let StepAtom::Tick(_, moment) = atom {
                // Only the action that reaches that tick, and the one after it, can differ from the one before.
                let near = moment.offset.saturating_sub(edge.tick).saturating_div(edge.stride.into());
                cuts.extend([near, near.saturating_add(1)].map(|cut| cut.clamp(0, edge.count.into()) as u32));
            }
        }
        cuts.order();
        cuts.dedup();
        let run = |ends: &[u32]| {
            meter.work(4 + self.atoms.len())?;
            let letter = self.atoms.iter().map(|&atom| holds(atom, edge, edge.tick_of(ends[0]))).collect();
            let (letter, is_new) = self.letters.insert_full(letter);
            meter.hold(usize::from(is_new) * (100 + self.atoms.len()))?;
            Ok((letter, ends[1] - ends[0]))
        };
        cuts.windows(2).rev().map(run).collect()
    }

    /// The future before `runs`, given the one after them.
    fn before(&mut self, runs: &[(usize, u32)], mut future: Future, meter: &Meter) -> Result<Future, Stop> {
        for &(letter, length) in runs {
            // Temporal logic can't count, so one letter over and over soon changes nothing.
            for _ in 0..length {
                meter.work(1)?;
                let later = future;
                future = match self.transitions.get(&(letter, later)) {
                    Some(&known) => known,
                    None => {
                        meter.work(self.clauses.len()).and_then(|()| meter.hold(160 + self.clauses.len()))?;
                        let now = self.evaluate(Some((&self.letters[letter], &self.futures[later as usize])));
                        let now = self.futures.insert_full(now).0 as Future;
                        *self.transitions.entry((letter, later)).or_insert(now)
                    }
                };
                if future == later {
                    break;
                }
            }
        }
        Ok(future)
    }

    /// For each move, the futures that it can have, in order, and the number of edges into it.
    fn prospects(&mut self, lives: &Lives, meter: &Meter) -> Result<Vec<(Vec<Future>, usize)>, Stop> {
        meter.hold(lives.moves.len() * 128)?;
        let mut prospects = vec![(Vec::new(), 0); lives.moves.len()];
        for edges in lives.edges.chunk_by(|a, b| a.from == b.from).rev() {
            let mut futures = Vec::new();
            for edge in edges {
                edge.to.into_iter().for_each(|to| prospects[to as usize].1 += 1);
                let runs = self.spell(edge, meter)?;
                for &later in after(edge.to, &prospects) {
                    futures.push(self.before(&runs, later, meter)?);
                }
            }
            futures.order();
            futures.dedup();
            meter.hold(size_of::<Future>() * futures.capacity())?;
            if let Some(from) = edges[0].from {
                prospects[from as usize].0 = futures;
            }
        }
        Ok(prospects)
    }

    /// Whether the formula holds of the life of some robot, from `start` if that is given.
    pub fn some_robot(
        mut self,
        (lives, start): (&Lives, Option<Cell>),
        (encoding, circuit): (&Encoding<Fact>, &mut Circuit),
        meter: &Meter,
    ) -> Result<Lit, Stop> {
        let prospects = self.prospects(lives, meter)?;
        let (mut arriving, mut fulfilled) = (FxHashMap::<MoveId, Vec<Hope>>::default(), Vec::new());
        for edges in lives.edges.chunk_by(|a, b| a.from == b.from) {
            let (made, hopes) = match edges[0].from {
                Some(from) => {
                    let made = encoding.reaches(lives.moves[from as usize]);
                    let hopes = arriving.remove(&from).unwrap_or_default();
                    (made, merged(hopes, (made, prospects[from as usize].1), circuit))
                }
                None => {
                    let satisfies = |&future: &Future| self.futures[future as usize][self.clauses.len() - 1];
                    let futures = (0..self.futures.len() as Future).filter(satisfies).collect();
                    (Lit::TRUE, vec![Hope { futures, is_held: Lit::TRUE, is_sure: true }])
                }
            };
            let is_picked = |edge: &&Lived| edge.from.is_some() || start.is_none_or(|start| start == edge.cell);
            for edge in edges.iter().filter(|_| !hopes.is_empty()).filter(is_picked) {
                let (runs, possible) = (self.spell(edge, meter)?, after(edge.to, &prospects));
                let earlier = possible.iter().map(|&later| self.before(&runs, later, meter));
                let earlier = earlier.collect::<Result<Vec<_>, _>>()?;
                for hope in &hopes {
                    meter.work(4 + possible.len()).and_then(|()| meter.afford(16 * circuit.size()))?;
                    let serving =
                        possible.iter().zip(&earlier).filter(|(_, now)| hope.futures.binary_search(now).is_ok());
                    let futures: Vec<_> = serving.map(|(&later, _)| later).collect();
                    if futures.is_empty() {
                        continue;
                    }
                    let is_held = match encoding.reaches(edge.node) {
                        taken if hope.is_sure => taken,
                        taken if taken == made => hope.is_held,
                        taken => circuit.and(hope.is_held, taken),
                    };
                    match edge.to.filter(|_| futures.len() < possible.len()) {
                        Some(to) => {
                            meter.hold(2 * size_of::<Hope>() + size_of::<Future>() * futures.capacity())?;
                            arriving.entry(to).or_default().push(Hope { futures, is_held, is_sure: hope.is_sure });
                        }
                        None => meter.push(&mut fulfilled, is_held)?,
                    }
                }
            }
        }
        Ok(circuit.any(&fulfilled))
    }
}

fn after(to: Option<MoveId>, prospects: &[(Vec<Future>, usize)]) -> &[Future] {
    to.map_or(&[OVER], |to| &prospects[to as usize].0)
}

/// Joins equal hopes of a move that is `made` by way of so many `edges`.
fn merged(mut hopes: Vec<Hope>, (made, edges): (Lit, usize), circuit: &mut Circuit) -> Vec<Hope> {
    hopes.order_by(|a, b| a.futures.cmp(&b.futures));
    let join = |same: &[Hope]| {
        let is_sure = same.iter().filter(|hope| hope.is_sure).count() == edges;
        let ways: Vec<_> = same.iter().map(|hope| hope.is_held).collect();
        Hope { futures: same[0].futures.clone(), is_held: if is_sure { made } else { circuit.any(&ways) }, is_sure }
    };
    hopes.chunk_by(|a, b| a.futures == b.futures).map(join).collect()
}

fn holds(atom: StepAtom, edge: &Lived, tick: Tick) -> bool {
    match atom {
        StepAtom::On(spot) => spot.fixed() == Some(edge.cell) && !edge.crashes,
        StepAtom::Does(action) => edge.action == action,
        StepAtom::Line(line) => edge.line == line && line > 0,
        StepAtom::Sees(sight) => edge.saw == Some(sight),
        StepAtom::Holding => edge.holding,
        StepAtom::Back => edge.goes_back,
        StepAtom::Crashes => edge.crashes,
        StepAtom::Tick(comparison, moment) => comparison.admits(tick.cmp(&moment.offset)),
    }
}

/// The next tick after `tick` that compares in another way with the tick of some action.
pub(super) fn next_change(lives: &Lives, tick: Tick) -> Option<Tick> {
    let by_edge = |edge: &Lived| {
        let end = edge.tick_of(edge.count.checked_sub(1)?);
        (tick <= edge.tick.max(end)).then(|| edge.tick.min(end).max(tick + 1))
    };
    lives.edges.iter().filter_map(by_edge).min()
}

//! Lists models lazily, in memory that does not grow with their number.
//!
//! A timeline is told by the facts that its actors read, taken in the graph's order, and each read decides which
//! comes next. So the timelines are the leaves of a binary tree, which is walked depth first. The position in it is
//! plain data: a solver is built only for a batch of steps that need one, and no blocking clause outlives it.

use std::collections::VecDeque;

use super::conditioned::{Encoded, Inquiry};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::sat::solver::Solver;

/// Batches start at one model, so that the first timeline comes at once, and double up to this.
const LARGEST_BATCH: usize = 64;

/// A position in the tree of one question's models.
pub(crate) struct Walk {
    /// The literals that tell timelines apart, if not the facts read.
    distinct: Option<Vec<Lit>>,
    path: Path,
    ready: VecDeque<Result<Values, Error>>,
    batch: usize,
    finished: bool,
    /// The SAT calls and the models so far, as a measure of work.
    pub effort: usize,
}

/// The way from the tree's root to the latest model.
#[derive(Default)]
struct Path {
    model: Option<Values>,
    choices: Vec<Lit>,
    /// For each choice, whether its other side is still to be searched.
    open: Vec<bool>,
}

impl Path {
    fn truncate(&mut self, length: usize) {
        self.choices.truncate(length);
        self.open.truncate(length);
    }
}

impl Walk {
    pub fn new(mut distinct: Option<Vec<Lit>>) -> Walk {
        distinct.iter_mut().for_each(|literals| literals.retain(|lit| lit.wire() != 0));
        Walk { distinct, path: Path::default(), ready: VecDeque::new(), batch: 1, finished: false, effort: 0 }
    }

    pub fn next_model<W: Encoded>(&mut self, inquiry: &Inquiry<W>, meter: &Meter) -> Option<Result<Values, Error>> {
        if self.ready.is_empty() {
            let mut batch = Batch { inquiry, distinct: self.distinct.as_deref(), meter, solver: None };
            meter.scoped(|| {
                while !self.finished && self.ready.len() < self.batch {
                    let next = batch.advance(&mut self.path).transpose();
                    self.finished = !matches!(next, Some(Ok(_)));
                    self.ready.extend(next);
                }
            });
            self.effort += self.ready.len() + batch.solver.map_or(0, |solver| solver.calls);
            self.batch = LARGEST_BATCH.min(2 * self.batch);
        }
        self.ready.pop_front()
    }
}

/// Some steps of a walk, which share a solver.
struct Batch<'b, W> {
    inquiry: &'b Inquiry<W>,
    distinct: Option<&'b [Lit]>,
    meter: &'b Meter,
    solver: Option<Solver<'b>>,
}

impl<'b, W: Encoded> Batch<'b, W> {
    /// Moves `path` to the next leaf.
    fn advance(&mut self, path: &mut Path) -> Result<Option<Values>, Error> {
        let found = match path.model.take() {
            None => self.inquiry.model(Lit::TRUE, self.meter)?,
            Some(latest) => self.next_after(&latest, path)?,
        };
        if let Some(values) = &found {
            path.choices = self.choices(values);
            debug_assert!(path.choices.len() >= path.open.len(), "a model makes the choices that led to it");
            path.open.resize(path.choices.len(), true);
        }
        path.model.clone_from(&found);
        Ok(found)
    }

    /// Finds a model on the other side of the deepest open choice that has one, and leaves `path` ending there.
    fn next_after(&mut self, latest: &Values, path: &mut Path) -> Result<Option<Values>, Error> {
        // One call tests this many choices at once. It doubles on failure, since most choices may be forced.
        let mut width = 1;
        while let Some(deepest) = path.open.iter().rposition(|&open| open) {
            path.truncate(deepest + 1);
            let from = deepest + 1 - path.open.iter().rev().take(width).take_while(|&&open| open).count();
            let (kept, tested) = path.choices.split_at(from);
            let others: Vec<_> = tested.iter().map(|&choice| !choice).collect();
            let found = match others[..] {
                [other] => match self.with_one_change(latest, other)? {
                    Some(values) => Some(values),
                    None => self.solver()?.solve(&[kept, &others].concat())?,
                },
                _ => self.solver()?.solve_with_any(kept, &others)?,
            };
            let first_change = found.as_ref().and_then(|values| others.iter().position(|&other| values.get(other)));
            match first_change.map(|change| from + change) {
                Some(change) if change == deepest => {
                    path.open[deepest] = false;
                    return Ok(found);
                }
                Some(change) => width = (deepest - change).div_ceil(2),
                None => {
                    path.truncate(from);
                    width *= 2;
                }
            }
        }
        Ok(None)
    }

    /// The latest model with one fact the other way, if that is a model too. Often it is, which saves a SAT call.
    fn with_one_change(&self, latest: &Values, change: Lit) -> Result<Option<Values>, Error> {
        if self.distinct.is_some() {
            return Ok(None);
        }
        let inquiry = self.inquiry;
        self.meter.work(1 + inquiry.circuit().size() / 8)?;
        let mut values = latest.clone();
        values.make_true(change);
        inquiry.circuit().evaluate(&mut values);
        Ok((values.get(inquiry.admitted) && inquiry.encoding().is_timeline(&values)).then_some(values))
    }

    fn choices(&self, values: &Values) -> Vec<Lit> {
        let as_it_is = |lit: Lit| lit.is(values.get(lit));
        match self.distinct {
            Some(distinct) => distinct.iter().copied().map(as_it_is).collect(),
            None => self.inquiry.encoding().reads(values).map(|unknown| as_it_is(unknown.input)).collect(),
        }
    }

    fn solver(&mut self) -> Result<&mut Solver<'b>, Error> {
        match &mut self.solver {
            Some(solver) => Ok(solver),
            empty => {
                let inputs = || self.inquiry.encoding().unknowns.iter().map(|unknown| unknown.input).collect();
                let watched = self.distinct.map_or_else(inputs, <[Lit]>::to_vec);
                let cnf = self.inquiry.cnf(Lit::TRUE, &watched, self.meter)?;
                Ok(empty.insert(Solver::new(self.inquiry.circuit(), &cnf, self.meter)?))
            }
        }
    }
}

//! Lists timelines lazily, in memory that does not grow with their number.
//!
//! A timeline is told by the facts that its robots read, taken in the graph's order, and each read decides which
//! comes next. So the timelines are the leaves of a binary tree, which is walked depth first. The position in it is
//! plain data: a solver is built only for a batch of steps that need one, and no blocking clause outlives it.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use super::problem::Problem;
use crate::encode::circuit::{Circuit, Lit, Values};
use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Limits, Meter};
use crate::sat::Solver;
use crate::timeline::Timeline;

/// Batches start at one model, so that the first timeline comes at once, and double up to this.
const LARGEST_BATCH: usize = 64;

/// Every timeline, each exactly once.
///
/// ```
/// use novikov::{Level, Limits, Program};
///
/// // The door is open only if the robot gets through it to open it in the past.
/// let level = Level::parse("$R:9,[:0,>:-5,+:0,@")?;
/// let program = Program::parse("repeat(4) { fd; }")?;
/// let all: Vec<_> = novikov::timelines(&level, &program, &Limits::default())?.collect::<Result<_, _>>()?;
/// assert_eq!((all.len(), all.iter().filter(|timeline| timeline.is_won()).count()), (2, 1));
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn timelines(level: &Level, program: &Program, limits: &Limits) -> Result<Timelines, Error> {
    let meter = Meter::start(limits);
    let problem = Problem::new(level, program, false, &meter)?;
    let circuit = problem.encoding.circuit.clone();
    Ok(Timelines::new(Arc::new(problem), circuit, Lit::TRUE, None, meter))
}

/// A lazy list of timelines. It is complete if it ends without an error; after an error it yields nothing more.
pub struct Timelines {
    problem: Arc<Problem>,
    circuit: Circuit,
    wanted: Lit,
    /// The literals that tell timelines apart, if not the facts read.
    distinct: Option<Vec<Lit>>,
    meter: Meter,
    path: Path,
    ready: VecDeque<Result<Values, Error>>,
    batch: usize,
    finished: bool,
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

impl Timelines {
    /// The timelines in which `wanted` holds. `circuit` is the problem's, or an extension of it.
    pub(crate) fn new(
        problem: Arc<Problem>,
        circuit: Circuit,
        wanted: Lit,
        distinct: Option<Vec<Lit>>,
        meter: Meter,
    ) -> Timelines {
        let distinct = distinct.map(|mut literals| {
            literals.retain(|lit| lit.wire() != 0);
            literals
        });
        Timelines {
            problem,
            circuit,
            wanted,
            distinct,
            meter,
            path: Path::default(),
            ready: VecDeque::new(),
            batch: 1,
            finished: false,
        }
    }

    fn refill(&mut self) {
        let mut search = Search {
            problem: &self.problem,
            circuit: &self.circuit,
            wanted: self.wanted,
            distinct: self.distinct.as_deref(),
            meter: &self.meter,
            solver: None,
        };
        self.meter.scoped(|| {
            while !self.finished && self.ready.len() < self.batch {
                let next = search.advance(&mut self.path).transpose();
                self.finished = !matches!(next, Some(Ok(_)));
                self.ready.extend(next);
            }
        });
        self.batch = LARGEST_BATCH.min(2 * self.batch);
    }
}

impl Iterator for Timelines {
    type Item = Result<Timeline, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() {
            self.refill();
        }
        let next = self.ready.pop_front()?.and_then(|values| self.problem.timeline(&values, &self.meter));
        if next.is_err() {
            self.finished = true;
            self.ready.clear();
        }
        Some(next)
    }
}

impl std::iter::FusedIterator for Timelines {}

impl fmt::Debug for Timelines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timelines").finish_non_exhaustive()
    }
}

struct Search<'s> {
    problem: &'s Problem,
    circuit: &'s Circuit,
    wanted: Lit,
    distinct: Option<&'s [Lit]>,
    meter: &'s Meter,
    solver: Option<Solver<'s>>,
}

impl<'s> Search<'s> {
    /// Moves `path` to the next leaf.
    fn advance(&mut self, path: &mut Path) -> Result<Option<Values>, Error> {
        let found = match path.model.take() {
            None => self.problem.find(self.circuit, &[self.wanted], self.meter)?,
            Some(latest) => self.next_after(&latest, path)?,
        };
        if let Some(values) = &found {
            path.choices = self.choices(values);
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
        self.meter.work(1 + self.circuit.size() / 8)?;
        let mut values = latest.clone();
        values.make_true(change);
        self.circuit.evaluate(&mut values);
        Ok((values.get(self.wanted) && self.problem.encoding.is_timeline(&values)).then_some(values))
    }

    fn choices(&self, values: &Values) -> Vec<Lit> {
        let as_it_is = |lit: Lit| lit.is(values.get(lit));
        if let Some(distinct) = self.distinct {
            return distinct.iter().copied().map(as_it_is).collect();
        }
        let encoding = &self.problem.encoding;
        let mut seen = vec![false; encoding.unknowns.len()];
        let first_reads = encoding
            .forks
            .iter()
            .filter(|&&(reached, number)| values.get(reached) && !std::mem::replace(&mut seen[number as usize], true));
        first_reads.map(|&(_, number)| as_it_is(encoding.unknowns[number as usize].input)).collect()
    }

    fn solver(&mut self) -> Result<&mut Solver<'s>, Error> {
        match &mut self.solver {
            Some(solver) => Ok(solver),
            empty => {
                let encoding = &self.problem.encoding;
                let watched = self
                    .distinct
                    .map_or_else(|| encoding.unknowns.iter().map(|unknown| unknown.input).collect(), <[Lit]>::to_vec);
                let cnf = self.problem.cnf(self.circuit, &[self.wanted], &watched, self.meter)?;
                Ok(empty.insert(Solver::new(self.circuit, &cnf, self.meter)?))
            }
        }
    }
}

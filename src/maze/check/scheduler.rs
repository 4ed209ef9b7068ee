//! The portfolio behind `check`: which methods run on a level and a program, and in what turns.
//!
//! | method | runs | if it is through first, there is |
//! | --- | --- | --- |
//! | the [unrolling](reduce) | always | the graph of all runs, or a horizon after which nobody goes back |
//! | the [counterexample search](super::counterexample) | when only the verdict is wanted | a lost timeline, which is the verdict |
//! | the [search by debts](super::debts) | for one robot that carries boxes through time | every timeline |
//!
//! The unrolling sets the pace. While its graph is wide it pauses after each round, and each search gets steps in
//! proportion to the moves of that round. No clock is read, so the answer is the same on every machine.
//!
//! A horizon splits the work: the timelines of the level that ends there are listed, by this same schedule, and each of
//! these *pasts* is unrolled on by itself. The timelines of the search by debts are such pasts, with no future.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use super::counterexample::{Counterexample, CounterexampleSearch};
use super::debts::DebtSearch;
use super::problem::Maze;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::inference::decide::Conditioned;
use crate::engine::inference::listing::Listing;
use crate::maze::analysis::Analysis;
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::reduce::lives::Lives;
use crate::maze::reduce::{self, Approach, RunGraph, Strategy, Tracing, Unrolled};
use crate::maze::timeline::history::History;

/// What settles a verdict.
#[allow(clippy::large_enum_variant, reason = "it is matched at once, and never stored")]
pub(crate) enum Settled {
    /// The formula of all timelines, for the solver to decide.
    Formula(Conditioned<Maze>),
    Lost(Counterexample),
}

/// Goes on until there is enough for the verdict.
pub(crate) fn settle(level: &Level, program: &Program, strategy: Strategy, meter: &Meter) -> Result<Settled, Error> {
    let counterexample = Some(RefCell::new(CounterexampleSearch::new(level, program, meter)));
    match (Scheduler { program, counterexample, meter }).encode(level, strategy, Tracing::Off) {
        Ok(maze) => Ok(Settled::Formula(Conditioned::new(maze))),
        Err(Halt::Lost(found)) => Ok(Settled::Lost(*found)),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// Goes on until every run that can be a timeline is encoded.
pub(crate) fn encode(level: &Level, program: &Program, how: (Strategy, Tracing), meter: &Meter) -> Result<Maze, Error> {
    Scheduler { program, counterexample: None, meter }.encode(level, how.0, how.1).map_err(Halt::into_error)
}

/// The same, up to the graph of those runs.
pub(crate) fn unroll(
    level: &Level,
    program: &Program,
    how: (Strategy, Tracing),
    meter: &Meter,
) -> Result<RunGraph, Error> {
    Ok(Scheduler { program, counterexample: None, meter }.unroll(level, how.0, how.1).map_err(Halt::into_error)?.0)
}

/// The lives in the graph of `maze`. Few queries need them, so they come from unrolling again, which goes by counts
/// alone and so makes the same nodes.
pub(crate) fn lives<'m>(maze: &'m Maze, meter: &Meter) -> Result<&'m Lives, Error> {
    if let Some(lives) = maze.whereabouts.lives.get() {
        return Ok(lives);
    }
    let again = meter.scoped(|| unroll(&maze.level, &maze.program, (maze.strategy, Tracing::VisitsAndLives), meter))?;
    if again.graph.nodes().len() != maze.runs.graph.nodes().len() {
        return Err(Error::Internal("a second unrolling gave another graph".into()));
    }
    let lives = again.marks.trace.and_then(|trace| trace.lives).unwrap_or_default();
    meter.hold(lives.bytes())?;
    Ok(maze.whereabouts.lives.get_or_init(|| lives))
}

struct Scheduler<'s> {
    program: &'s Program,
    counterexample: Option<RefCell<CounterexampleSearch<'s>>>,
    meter: &'s Meter,
}

/// What ends the whole schedule early.
enum Halt {
    Lost(Box<Counterexample>),
    Failed(Error),
}

impl Halt {
    fn into_error(self) -> Error {
        if let Halt::Failed(error) = self { error } else { Error::Internal("nobody looked for a loss".into()) }
    }
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Halt {
        Halt::Failed(error.into())
    }
}

/// The timelines of a level that ends at the horizon.
enum Pasts {
    /// There is none, as this graph of the runs up to the horizon shows.
    None(Box<RunGraph>),
    Few(Vec<History>),
    Many,
}

impl Scheduler<'_> {
    fn encode(&self, level: &Level, strategy: Strategy, tracing: Tracing) -> Result<Maze, Halt> {
        level.check_program(self.program)?;
        Ok(Maze::new(level, self.program, self.unroll(level, strategy, tracing)?, strategy, self.meter)?)
    }

    /// The graph of every run that can be a timeline, and whether it is split by pasts.
    fn unroll(&self, level: &Level, mut strategy: Strategy, tracing: Tracing) -> Result<(RunGraph, bool), Halt> {
        let Scheduler { program, meter, .. } = *self;
        // A past alone can't bear out what a recording logs of the future.
        strategy.split_after.take_if(|_| program.recording().is_some());
        let unsplit = Strategy { split_after: None, ..strategy };
        let (horizon, pasts) = match self.unroll_or_list(level, strategy, tracing)? {
            Ok(Unrolled::Whole(runs)) => return Ok((*runs, false)),
            Ok(Unrolled::Horizon(horizon)) => match self.pasts(&level.with_deadline(horizon), unsplit)? {
                Pasts::Few(pasts) => (horizon, pasts),
                Pasts::None(contradictory) => return Ok((*contradictory, true)),
                Pasts::Many => return self.unroll(level, unsplit, tracing),
            },
            Err(timelines) => (Tick::MAX, timelines),
        };
        let go_on = |approach: Approach| reduce::unroll_after(level, program, (horizon, &pasts), approach, meter);
        Ok((self.in_turns((unsplit, tracing), &|_| Ok(()), go_on)?, true))
    }

    /// What the unrolling comes to, or else the history of every timeline, if the search by debts is through first.
    fn unroll_or_list(
        &self,
        level: &Level,
        strategy: Strategy,
        tracing: Tracing,
    ) -> Result<Result<Unrolled, Vec<History>>, Halt> {
        let Scheduler { program, meter, .. } = *self;
        let applies = strategy.debt_steps_per_move > 0
            && level.has_boxes()
            && Analysis::new(level, Some(program), meter)?.debts_need_drops();
        let (search, listed) = (RefCell::new(None), OnceCell::new());
        let by_debts = |moves: usize| {
            let mut search = search.borrow_mut();
            if applies && search.is_none() {
                *search = Some(DebtSearch::new(level, program, strategy.most_pasts, meter)?);
            }
            let steps = moves.saturating_mul(strategy.debt_steps_per_move);
            let all = search.as_mut().map_or(Ok(None), |search| search.search(steps))?;
            all.map_or(Ok(()), |all| listed.set(all).map_or(Ok(()), |()| Err(Stop::Cancelled)))
        };
        let unrolled =
            self.in_turns((strategy, tracing), &by_debts, |approach| reduce::unroll(level, program, approach, meter));
        listed.into_inner().map_or(unrolled.map(Ok), |all| Ok(Err(all)))
    }

    /// Runs `unrolling`, and at each of its pauses the counterexample search and then the `other`. A search that is
    /// through cancels it.
    fn in_turns<T>(
        &self,
        (strategy, tracing): (Strategy, Tracing),
        other: &dyn Fn(usize) -> Result<(), Stop>,
        unrolling: impl FnOnce(Approach) -> Result<T, Stop>,
    ) -> Result<T, Halt> {
        let lost = OnceCell::new();
        let take_turns = |moves: usize| match self
            .counterexample
            .as_ref()
            .map_or(Ok(None), |search| search.borrow_mut().take_turn(moves))?
        {
            Some(found) => lost.set(found).map_or(Ok(()), |()| Err(Stop::Cancelled)),
            None => other(moves),
        };
        let unrolled = unrolling(Approach { strategy, tracing, on_growth: Some(&take_turns) });
        lost.into_inner().map_or(unrolled.map_err(Halt::from), |found| Err(Halt::Lost(found.into())))
    }

    fn pasts(&self, shortened: &Level, strategy: Strategy) -> Result<Pasts, Halt> {
        let meter = self.meter;
        meter.scoped(|| {
            let all = Conditioned::new(self.encode(shortened, strategy, Tracing::Off)?);
            let (mut listing, mut pasts) = (Listing::new(&all, None, meter)?, Vec::new());
            while let Some(model) = listing.next_model(&all, meter)? {
                if pasts.len() == strategy.most_pasts {
                    return Ok(Pasts::Many);
                }
                let (events, bits) = all.world.happenings(model);
                pasts.push(meter.scoped(|| History::of(shortened, events.into_iter(), bits, meter))?);
            }
            let contradictory = Arc::into_inner(all.world).filter(|_| pasts.is_empty());
            Ok(contradictory.map_or(Pasts::Few(pasts), |maze: Maze| Pasts::None(Box::new(maze.runs))))
        })
    }
}

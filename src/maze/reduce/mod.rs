//! The maze on the engine's unroller: symbolic execution with state merging, and the *reductions* that keep its graph
//! small. Each reduction keeps every timeline, assumes only what the [`analysis`](crate::maze::analysis) grants it, and
//! has a switch in [`Strategy`].
//!
//! | files | are |
//! | --- | --- |
//! | [`robots`], [`knowledge`] | all that the engine needs: how a move unfolds, and how a read is answered |
//! | [`task`], [`schedule`], [`pass`], [`narrowing`] | which passes are made, and in what order each takes its moves |
//! | [`path_facts`], [`idlers`], [`tick_order`], [`pasts`] | one reduction each |
//! | [`known_facts`], [`prospects`] | the may/must analysis that narrows one pass by the last |
//! | [`over_approximation`], [`rewind_guesses`] | the reduction for rewinds |
//! | [`runs`], [`trace`], [`lives`] | the graph that comes out, and what queries need beside it |
//! | [`relaxed`], [`growth`] | no reductions: the graph for explaining a paradox, and the advice at a limit |
//!
//! Dead-variable elimination and the cap on energy are a few lines each in [`robots`]. The sizes that trade time for
//! precision are in [`tuning`].

// A module imports only those above it.
mod strategy;
mod task;
mod tuning;

pub(crate) mod lives;

pub(crate) mod trace;

mod runs;

mod growth;
mod known_facts;
mod path_facts;
mod prospects;
mod rewind_guesses;

mod knowledge;

mod idlers;
mod over_approximation;

mod schedule;
mod tick_order;

mod robots;

mod pass;

mod narrowing;
mod pasts;

mod relaxed;

pub(crate) use growth::busiest_fork;
pub(crate) use narrowing::Unrolled;
pub(crate) use relaxed::RelaxedGraph;
pub(crate) use runs::RunGraph;
pub(crate) use strategy::Strategy;
pub(crate) use task::{Approach, Tracing};

use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::timeline::history::History;
use known_facts::KnownFacts;
use task::Task;

/// Unrolls for as long as the robots' energy lasts, unless it finds a horizon.
pub(crate) fn unroll(level: &Level, program: &Program, approach: Approach, meter: &Meter) -> Result<Unrolled, Stop> {
    meter.scoped(|| {
        let task = Task::new(level, program, approach, meter)?;
        narrowing::unroll(&task, &mut KnownFacts::new(&task))
    })
}

/// Unrolls on from each of `pasts`, which are all the consistent ones up to `horizon`.
pub(crate) fn unroll_after(
    level: &Level,
    program: &Program,
    (horizon, pasts): (Tick, &[History]),
    approach: Approach,
    meter: &Meter,
) -> Result<RunGraph, Stop> {
    meter.scoped(|| pasts::unroll(&Task::new(level, program, approach, meter)?, horizon, pasts))
}

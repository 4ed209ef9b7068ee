//! The maze on the engine's unroller, with the shortcuts that keep its graph small.
//!
//! [`robots`] is all that the engine needs. Every other file is one shortcut, which a [`Strategy`] turns on or off,
//! and which assumes only what the [`analysis`](crate::maze::analysis) grants it.

// A module imports only those above it.
mod strategy;
mod task;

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
mod survey;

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

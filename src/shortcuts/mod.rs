//! The maze on the engine's unroller, with the shortcuts that keep its graph small.
//!
//! [`robots`] is all that the engine needs. Every other file is one shortcut, which a [`Strategy`] turns on or off,
//! and which assumes only what the [`analysis`](crate::analysis) grants it.

// A module imports only those above it.
mod strategy;
mod task;

pub(crate) mod trace;

mod runs;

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

mod relaxed;

pub(crate) use relaxed::RelaxedGraph;
pub(crate) use runs::RunGraph;
pub(crate) use strategy::Strategy;

use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Meter, Stop};
use known_facts::KnownFacts;
use task::Task;

/// Every run that can be a timeline, up to the horizon that the robots' energy sets. `traced` keeps what queries need.
pub(crate) fn unroll(
    level: &Level,
    program: &Program,
    strategy: Strategy,
    traced: bool,
    meter: &Meter,
) -> Result<RunGraph, Stop> {
    let runs = meter.scoped(|| {
        let task = Task::new(level, program, strategy, meter)?;
        narrowing::unroll(&task, &mut KnownFacts::new(&task), traced)
    })?;
    meter.hold(runs.bytes())?;
    Ok(runs)
}

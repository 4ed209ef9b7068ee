//! The causal graph of a run, from its two halves: the robots' lives, and the origins of what they read.

use super::event::CausalGraph;
use super::lives;
use super::origins::Origins;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::logic::Plain;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::rules::ledger::Ledger;
use crate::maze::timeline::run::Run;
use crate::maze::timeline::{StepId, Timeline};

/// The causal graph of `run`, which has all its reads. The `wanted` facts get a node even if no robot reads them.
pub(super) fn of_run(
    level: &Level,
    program: &Program,
    run: &Run,
    wanted: &[Fact],
    meter: &Meter,
) -> Result<CausalGraph, Stop> {
    let events = run.events.iter().map(|&(event, _)| (event, true)).collect();
    let ledger = Ledger::of(level, &mut Plain, events, meter)?;
    let mut origins = Origins::new(level, &ledger, wanted, meter);
    lives::add(&mut origins, program, run)?;
    origins.finish()
}

pub(crate) fn graph_of(timeline: &Timeline, meter: &Meter) -> Result<CausalGraph, Stop> {
    of_run(timeline.level(), timeline.program(), &reading_run(timeline, meter)?, &[], meter)
}

/// The run of `timeline`, with every read noted.
pub(super) fn reading_run(timeline: &Timeline, meter: &Meter) -> Result<Run, Stop> {
    Run::new(timeline.level(), timeline.program(), &timeline.history().on(timeline.level()), true, meter)
}

/// A fact as one timeline has it and another doesn't, with the step that reads it.
pub(crate) type Divergence = (Claim, StepId);

/// For each of `others`, the first fact that is read in `timeline` and is otherwise there.
pub(crate) fn divergences<'t>(
    timeline: &Timeline,
    others: impl Iterator<Item = &'t Timeline>,
    meter: &Meter,
) -> Result<Vec<Option<Divergence>>, Stop> {
    let mut others = others.peekable();
    if others.peek().is_none() {
        return Ok(Vec::new());
    }
    let reads = meter.scoped(|| reading_run(timeline, meter))?.reads;
    let from = |other: &Timeline| {
        meter.work(reads.len())?;
        let differing = reads.iter().find(|&&(fact, value, _)| other.fact(fact) == Some(!value));
        Ok(differing.map(|&(fact, value, at)| (Claim { fact, value }, at)))
    };
    others.map(from).collect()
}

/// The first fact that is read in `lost` and is otherwise in `won`.
pub(super) fn parting(lost: &Timeline, won: &Timeline, meter: &Meter) -> Result<Option<Claim>, Stop> {
    Ok(divergences(lost, std::iter::once(won), meter)?.pop().flatten().map(|(claim, _)| claim))
}

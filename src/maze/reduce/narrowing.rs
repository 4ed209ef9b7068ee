//! A descending fixed-point iteration: chooses the passes of an unrolling, and makes them until another would settle
//! too little.

use super::known_facts::KnownFacts;
use super::over_approximation::{Generations, MayHappen, OverApproximation};
use super::pass::Pass;
use super::runs::RunGraph;
use super::schedule::Schedule;
use super::task::{Task, Tracing};
use super::tuning::TUNING;
use crate::base::limits::{Stop, room_of};
use crate::maze::geometry::Tick;

/// What an unrolling comes to.
pub(crate) enum Unrolled {
    /// Every run that can be a timeline.
    Whole(Box<RunGraph>),
    /// Nobody comes back from after this tick, and what follows it is better unrolled for one past at a time.
    Horizon(Tick),
}

/// `known` is left with all that the last pass knew.
pub(super) fn unroll(task: &Task, known: &mut KnownFacts) -> Result<Unrolled, Stop> {
    let Task { analysis, strategy, .. } = task;
    if strategy.tick_order && !analysis.can_go_back() {
        return Ok(Unrolled::Whole(Pass::run(task, known, Schedule::ByTick, task.tracing)?.finish(None)?.0.into()));
    }
    let mut may_happen = None;
    if strategy.over_approximation && analysis.arrivals_follow_from_program() && analysis.is_reactive() {
        let mut pass = Pass::run(task, known, Schedule::OverApproximation(OverApproximation::default()), Tracing::Off)?;
        if let Some(horizon) = pass
            .approximation()
            .filter(|approximation| approximation.guesses.are_complete())
            .map(|approximation| approximation.cut_at())
        {
            if let Some(horizon) = horizon {
                return Ok(Unrolled::Horizon(horizon));
            }
            let possibilities = pass.possibilities()?;
            may_happen = pass.approximation().map(|approximation| std::mem::take(&mut approximation.found));
            drop(pass);
            task.meter.hold(may_happen.as_ref().map_or(0, room_of))?;
            known.narrow(possibilities);
        }
    }
    narrow(task, known, may_happen.as_deref()).map(|runs| Unrolled::Whole(runs.into()))
}

fn narrow(task: &Task, known: &mut KnownFacts, may_happen: Option<&[MayHappen]>) -> Result<RunGraph, Stop> {
    loop {
        let by_self = may_happen.map(|may_happen| Schedule::BySelf(Generations::new(task, may_happen)));
        let pass = Pass::run(task, known, by_self.unwrap_or(Schedule::ByEnergy), task.tracing)?;
        let forks = pass.timed_forks().count();
        if task.strategy.narrow_from.is_none_or(|least| forks < least) {
            return Ok(pass.finish(None)?.0);
        }
        let possibilities = pass.possibilities()?;
        let settled = pass.timed_forks().filter(|&fact| possibilities.value(fact).known().is_some()).count();
        if settled == 0 || settled * TUNING.forks_per_settled < forks {
            return Ok(pass.finish(Some(possibilities))?.0);
        }
        drop(pass);
        known.narrow(possibilities);
    }
}

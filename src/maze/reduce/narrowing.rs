//! Chooses the passes of an unrolling, and makes them until another would settle too little.

use super::known_facts::KnownFacts;
use super::pass::Pass;
use super::runs::RunGraph;
use super::schedule::Schedule;
use super::survey::{Generations, Survey, Surveyed};
use super::task::{Task, Tracing};
use crate::base::limits::{Stop, room_of};
use crate::maze::geometry::Tick;

/// Another pass is made only if at least one fork in this many would be settled in it.
const FORKS_PER_SETTLED: usize = 4;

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
    let mut surveyed = None;
    if strategy.survey && analysis.arrivals_follow_from_program() && analysis.is_reactive() {
        let mut pass = Pass::run(task, known, Schedule::Survey(Survey::default()), Tracing::Off)?;
        if let Some(horizon) =
            pass.survey().filter(|survey| survey.guesses.are_complete()).map(|survey| survey.cut_at())
        {
            if let Some(horizon) = horizon {
                return Ok(Unrolled::Horizon(horizon));
            }
            let possibilities = pass.possibilities()?;
            surveyed = pass.survey().map(|survey| std::mem::take(&mut survey.found));
            drop(pass);
            task.meter.hold(surveyed.as_ref().map_or(0, room_of))?;
            known.narrow(possibilities);
        }
    }
    narrow(task, known, surveyed.as_deref()).map(|runs| Unrolled::Whole(runs.into()))
}

fn narrow(task: &Task, known: &mut KnownFacts, surveyed: Option<&[Surveyed]>) -> Result<RunGraph, Stop> {
    loop {
        let by_self = surveyed.map(|surveyed| Schedule::BySelf(Generations::new(task, surveyed)));
        let pass = Pass::run(task, known, by_self.unwrap_or(Schedule::ByEnergy), task.tracing)?;
        let forks = pass.timed_forks().count();
        if task.strategy.narrow_from.is_none_or(|least| forks < least) {
            return Ok(pass.finish(None)?.0);
        }
        let possibilities = pass.possibilities()?;
        let settled = pass.timed_forks().filter(|&fact| possibilities.value(fact).known().is_some()).count();
        if settled == 0 || settled * FORKS_PER_SETTLED < forks {
            return Ok(pass.finish(Some(possibilities))?.0);
        }
        drop(pass);
        known.narrow(possibilities);
    }
}

//! Chooses the passes of an unrolling, and makes them until another would settle too little.

use super::known_facts::KnownFacts;
use super::pass::Pass;
use super::runs::RunGraph;
use super::schedule::Schedule;
use super::survey::{Generations, Survey, Surveyed};
use super::task::Task;
use crate::limits::Stop;

/// Another pass is made only if at least one fork in this many would be settled in it.
const FORKS_PER_SETTLED: usize = 4;

/// Every run that can be a timeline. `known` is left with all that the last pass knew.
pub(super) fn unroll(task: &Task, known: &mut KnownFacts, traced: bool) -> Result<RunGraph, Stop> {
    let Task { analysis, strategy, .. } = task;
    if strategy.tick_order && !analysis.can_go_back() {
        return Ok(Pass::run(task, known, Schedule::ByTick, traced)?.finish(None)?.0);
    }
    let needs_survey = strategy.survey && analysis.arrivals_follow_from_program() && analysis.can_relocate_boxes();
    let surveyed = if needs_survey { survey(task, known)? } else { None };
    loop {
        let by_self = surveyed.as_deref().map(|surveyed| Schedule::BySelf(Generations::new(task, surveyed)));
        let pass = Pass::run(task, known, by_self.unwrap_or(Schedule::ByEnergy), traced)?;
        let forks = pass.timed_forks().count();
        if strategy.narrow_from.is_none_or(|least| forks < least) {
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

/// Narrows `known` by a survey, unless that gives up.
fn survey(task: &Task, known: &mut KnownFacts) -> Result<Option<Vec<Surveyed>>, Stop> {
    let pass = Pass::run(task, known, Schedule::Survey(Survey::default()), false)?;
    let possibilities = pass.possibilities()?;
    let Some(survey) = pass.into_survey().filter(|survey| survey.guesses.are_complete()) else { return Ok(None) };
    task.meter.hold(survey.found.capacity() * size_of::<Surveyed>())?;
    known.narrow(possibilities);
    Ok(Some(survey.found))
}

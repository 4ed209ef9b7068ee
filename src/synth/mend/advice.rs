//! Checks the advice of an explanation, by looking for a winning program that follows it.

use super::focus::Focus;
use super::handover::{self, Aim};
use super::search::EditSearch;
use super::tuning::TUNING;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::maze::explain::{self, Advice, Explanation};
use crate::maze::lang::Program;

/// Gives `explanation` the advice that a mend bears out, if one is found with a fixed effort. It stands without.
pub(crate) fn advise(explanation: Explanation, meter: &Meter) -> Result<Explanation, Error> {
    if !explanation.needs_advice() && !explanation.may_be_astray() {
        return Ok(explanation);
    }
    match meter.within(TUNING.advice_bytes, || find(&explanation, meter)) {
        Err(Error::Stopped(Stop::Budget { .. } | Stop::Timeout { .. })) => Ok(explanation),
        advice => Ok(Explanation { advice: advice?, ..explanation }),
    }
}

fn find(explanation: &Explanation, meter: &Meter) -> Result<Option<Advice>, Error> {
    // A recording stands for its actions, which the player may take otherwise next time.
    let (level, program) = (&explanation.level, &Program::parse(explanation.program.source())?);
    let focus = Focus::of(explanation.timeline.as_ref()).led_by(&explain::cited(explanation));
    let mut advice = None;
    let mut bears_out_advice = |winner: &Program| {
        advice = meter.scoped(|| explanation.advice_from(winner, meter))?;
        // A plain slip needs no advice, and the first edit that wins shows whether it is one.
        Ok(advice.is_some() || !explanation.needs_advice())
    };
    let mut by_an_edit = || EditSearch::new(level, program, meter).accepting(&mut bears_out_advice).one_edit(&focus);
    if meter.with_effort(TUNING.advice_effort, &mut by_an_edit)?.flatten().is_none() && explanation.needs_advice() {
        handover::search(level, program, &focus, Aim::Any(&mut bears_out_advice), meter)?;
    }
    Ok(advice)
}

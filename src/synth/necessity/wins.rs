//! What can be told of a given program, with no search.

use rustc_hash::FxHashSet;

use super::report::OwnSolution;
use crate::base::error::Error;
use crate::base::limits::{Meter, Phase};
use crate::maze::check::{self, Verdict};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::synth::exact::context::SearchContext;
use crate::synth::exact::prefix;
use crate::synth::problem::Problem;
use crate::synth::problem::mechanism::Mechanism;
use crate::synth::problem::outcome::Solution;
use crate::synth::problem::restriction::Restriction;

/// `program`, which has passed the ordinary check, with the cells that it touches, if it does `without` those.
pub(super) fn measure(
    level: &Level,
    program: &Program,
    without: &[Mechanism],
    meter: &Meter,
) -> Result<Option<(Solution, FxHashSet<Cell>)>, Error> {
    let restriction = Restriction::new(level, without)?;
    let measure = meter.scoped(|| {
        meter.poll()?;
        prefix::measure(&SearchContext::new(&Problem::whole(&restriction, meter)?)?, program)
    })?;
    Ok(measure.map(|it| (Solution::new(level, program.clone(), it.cost, &it.touched), it.touched)))
}

/// Checks a level's own solution, and finds its slack in the deadline. Its cost is left open.
pub(super) fn judge(level: &Level, program: &Program, meter: &Meter) -> Result<OwnSolution, Error> {
    let verdict_in = |level: &Level| {
        let report = meter.scoped(|| check::check_by(level, program, meter));
        meter.report(Phase::Searching, None);
        report.map(|report| report.verdict)
    };
    match verdict_in(level) {
        Ok(Verdict::Win) => {}
        Ok(Verdict::Lose) => return Ok(OwnSolution::flawed("it loses".into())),
        Ok(Verdict::Paradox) => return Ok(OwnSolution::flawed("it has no timeline".into())),
        Err(Error::Stopped(stop)) => {
            return Ok(OwnSolution::flawed(format!("it was not checked before {}", stop.limit())));
        }
        Err(error) => return Err(error),
    }
    // Bisection. With a deadline of 0 no robot acts.
    let spare_ticks = |deadline: Tick| {
        let (mut loses, mut wins) = (0, deadline);
        while wins - loses > 1 {
            let middle = loses.midpoint(wins);
            if verdict_in(&level.with_deadline(middle))? == Verdict::Win { wins = middle } else { loses = middle }
        }
        Ok(deadline - wins)
    };
    let spare_ticks = match level.deadline().map(spare_ticks).transpose() {
        Err(Error::Stopped(_)) => None,
        spare_ticks => spare_ticks?,
    };
    Ok(OwnSolution { flaw: None, cost: None, spare_energy: None, spare_ticks })
}

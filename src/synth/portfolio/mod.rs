//! An anytime portfolio with branch and bound: searches and planners take turns, and each program that one of them
//! finds lowers the bound on the cost for all.

// A module imports only from the groups above it.
mod schedule;
mod simpler;
mod validator;

mod scheduler;

use super::bounds::obstacles::Obstacles;
use super::exact::context::SearchContext;
use super::problem::Problem;
use super::problem::mechanism::Mechanism;
use super::problem::options::Options;
use super::problem::outcome::{Outcome, Solution};
use super::problem::restriction::Restriction;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use scheduler::Portfolio;
use simpler::SimplerSearch;
use validator::PlanValidator;

pub(super) fn solve(
    level: &Level,
    options: &Options,
    meter: &Meter,
    on_better: &mut dyn FnMut(&Solution),
) -> Result<Outcome, Error> {
    options.start.iter().try_for_each(|start| level.check_program(start))?;
    let start = Program::parse(options.start.as_ref().map_or("", Program::source))?;
    let restriction = Restriction::new(level, &options.without)?;
    meter.scoped(|| {
        let relaxed = Problem::relaxed(&restriction, meter)?;
        let obstacles = Obstacles::new(&relaxed, true)?;
        if obstacles.proof(meter)?.is_some() {
            return Ok(Outcome::Impossible);
        }
        let whole = (!restriction.is_empty()).then(|| Problem::whole(&restriction, meter)).transpose()?;
        let (relaxed, whole) = (SearchContext::new(&relaxed)?, whole.as_ref().map(SearchContext::new).transpose()?);
        let validator = PlanValidator { context: whole.as_ref().unwrap_or(&relaxed), start: &start };
        let without_rewinds = [&options.without[..], &[Mechanism::Rewinds { beyond: 0 }]].concat();
        let simpler = (relaxed.level.rewinds() > 0).then(|| Restriction::new(level, &without_rewinds)).transpose()?;
        let simpler = simpler.as_ref().map(|restriction| Problem::relaxed(restriction, meter)).transpose()?;
        let simpler = simpler.as_ref().map(SearchContext::new).transpose()?;
        let simpler = simpler.as_ref().map(|context| SimplerSearch::new(context, &start)).transpose()?;
        Portfolio::solve((&relaxed, simpler), &validator, &obstacles, options.ambition, on_better)
    })
}

/// Why no program wins, if `bounds` alone shows that.
pub(super) fn obstacle(level: &Level, options: &Options, meter: &Meter) -> Result<Option<String>, Error> {
    let restriction = Restriction::new(level, &options.without)?;
    Ok(meter.scoped(|| Obstacles::new(&Problem::relaxed(&restriction, meter)?, true)?.proof(meter))?)
}

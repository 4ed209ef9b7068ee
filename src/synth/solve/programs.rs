//! From a request to a search of the level that it leaves.

use super::context::SearchContext;
use super::mechanism::Reduced;
use super::obstacles::Obstacles;
use super::options::Options;
use super::outcome::{Outcome, Solution};
use super::portfolio::Portfolio;
use super::referee::Referee;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::maze::analysis::Analysis;
use crate::maze::lang::Program;
use crate::maze::level::Level;

/// Looks for the cheapest program that has a timeline and wins in every one. See the [module](super) for an example.
///
/// A limit is an error only if it is reached before any program is found. On a hard level nothing but a limit ends the
/// search, so give it a time-out. Each better program's cost goes to [`Limits::with_progress`] at once. With no program,
/// the error's advice says what was ruled out.
pub fn solve(level: &Level, options: &Options, limits: &Limits) -> Result<Outcome, Error> {
    solve_reporting(level, options, limits, |_| {})
}

/// Does as [`solve`], and shows each better program to `on_better` as soon as it has passed its check.
pub fn solve_reporting(
    level: &Level,
    options: &Options,
    limits: &Limits,
    mut on_better: impl FnMut(&Solution),
) -> Result<Outcome, Error> {
    solve_by(level, options, &Meter::start(limits), &mut on_better)
}

pub(super) fn solve_by(
    level: &Level,
    options: &Options,
    meter: &Meter,
    on_better: &mut dyn FnMut(&Solution),
) -> Result<Outcome, Error> {
    options.start.iter().try_for_each(|start| level.check_program(start))?;
    let start = Program::parse(options.start.as_ref().map_or("", Program::source))?;
    let mut search = |reduced: Option<&Reduced>| {
        meter.scoped(|| {
            let context = SearchContext::new(reduced.map_or(level, |reduced| &reduced.level), meter)?;
            let obstacles = Obstacles::new(context.level, &context.analysis, true, meter)?;
            if obstacles.proof(meter)?.is_some() {
                return Ok(Outcome::Impossible);
            }
            let referee = Referee { context: &context, start: &start, reduced };
            Portfolio::solve(&referee, &obstacles, options.ambition, on_better)
        })
    };
    if options.without.is_empty() {
        return search(None);
    }
    let strict = Reduced::new(level, &options.without, false)?;
    match search(Some(&strict))? {
        outcome if !strict.is_too_strict => Ok(outcome),
        Outcome::Solved(found) => Ok(Outcome::Solved(Solution { is_minimal: false, lower_bound: 0, ..found })),
        _ => search(Some(&Reduced::new(level, &options.without, true)?)),
    }
}

/// Why no program wins, if counting ticks, selves or boxes shows it: a sentence in lower case with no full stop, whose
/// wording may change between versions. It takes no search, and `None` proves nothing.
pub fn obstacle(level: &Level, options: &Options, limits: &Limits) -> Result<Option<String>, Error> {
    obstacle_by(level, options, &Meter::start(limits))
}

pub(super) fn obstacle_by(level: &Level, options: &Options, meter: &Meter) -> Result<Option<String>, Error> {
    let level = Reduced::new(level, &options.without, true)?.level;
    Ok(meter.scoped(|| Obstacles::new(&level, &Analysis::new(&level, None, meter)?, true, meter)?.proof(meter))?)
}

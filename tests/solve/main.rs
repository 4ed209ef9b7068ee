//! `solve`, against the brute-force oracle and on levels that each need one idea.

#[path = "../common/mod.rs"]
mod common;

mod against_oracle;
#[cfg(feature = "cli")]
mod command;
mod ideas;
mod judge;
mod keys;
mod levels;
mod obstacles;
mod planted;
mod puzzles;
mod reading;
mod shortcuts;

use std::time::Duration;

use novikov::solve::{self, Options, Outcome};
use novikov::{Error, Level, Limits, Program, Stop, Verdict};

/// The outcome, unless it needs more than `mebibytes`. Unlike time, that limit gives the same result on every run.
fn solve_within(level: &Level, options: &Options, mebibytes: usize) -> Option<Outcome> {
    match solve::solve(level, options, &Limits::default().with_budget(mebibytes << 20)) {
        Err(Error::Stopped(Stop::Budget { .. })) => None,
        outcome => Some(outcome.unwrap_or_else(|error| panic!("{error}\n{level:?}"))),
    }
}

/// For one of many random cases. The budget is what normally ends a search, and the time-out is for one that is hard in
/// little memory. Either way it counts as unknown.
fn quick_limits() -> Limits {
    Limits::default().with_budget(4 << 20).with_timeout(Duration::from_secs(2))
}

fn unless_stopped<T>(result: Result<T, Error>) -> Option<T> {
    match result {
        Err(Error::Stopped(_)) => None,
        result => Some(result.unwrap()),
    }
}

/// The cost of `program` by the crate's own listing, which the search doesn't use. It must win.
fn listed_cost(level: &Level, program: &Program) -> u32 {
    assert_eq!(novikov::check(level, program, &Limits::default()).unwrap().verdict, Verdict::Win, "{program}");
    let timelines = common::all_timelines(level, program);
    let robots = timelines.iter().flat_map(|timeline| timeline.robots().iter().map(move |robot| (timeline, robot)));
    let costs = robots.filter_map(|(timeline, robot)| {
        let start = timeline.robots().iter().find(|first| first.start == robot.start)?;
        Some(start.first.energy - robot.steps.iter().rfind(|step| step.span.is_some())?.energy)
    });
    costs.max().unwrap_or(0)
}

//! What the test binaries share.

#![allow(dead_code, unused_imports, reason = "each test binary uses its own part")]

pub mod compare;
mod flavours;
pub mod generate;
pub mod oracle;
pub mod worlds;

use novikov::{Level, Limits, Program, Timeline};

/// Every timeline that the crate lists.
pub fn all_timelines(level: &Level, program: &Program) -> Vec<Timeline> {
    let listing = novikov::timelines(level, program, &Limits::default()).expect("the case is within the limits");
    listing.collect::<Result<_, _>>().expect("every timeline is listed")
}

/// The limit that `error` is, without its advice.
pub fn limit_of(error: Option<novikov::Error>) -> Option<novikov::Stop> {
    if let Some(novikov::Error::Stopped(stop)) = error { Some(stop.limit()) } else { None }
}

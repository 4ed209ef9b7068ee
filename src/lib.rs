//! Finds every self-consistent timeline of a time-travelling robot, by SAT.
//!
//! A robot runs a small [`Program`] in a [`Level`] of doors, buttons, boxes and time portals. It can change the
//! past, so a run counts as a [`Timeline`] only if it is consistent with itself. There may be none, one, or 2^1000.
//!
//! ```
//! use novikov::{Level, Limits, Program, Verdict};
//!
//! // A door that only a toggle beyond it opens, and a time gate on the way there.
//! let level = Level::parse("$R:9,[:0,>:-5,+:0,@")?;
//! let program = Program::parse("repeat(4) { fd; }")?;
//!
//! // In one timeline the robot opens the door for itself. In the other it crashes, so nobody does.
//! let report = novikov::check(&level, &program, &Limits::default())?;
//! assert_eq!(report.verdict, Verdict::Lose);
//! let lost = report.witness.expect("a loss comes with a lost timeline");
//! assert_eq!(lost.world_at(1).doors[0].open, Some(false));
//! # Ok::<(), novikov::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | get the verdict | [`check`] |
//! | list the timelines | [`timelines`] |
//! | query, count, weigh, sample or export them | [`Study`], [`Query`] |
//! | learn why | [`explain`] |
//! | show it all on a page | [`view`] |
//! | find the smallest edit that wins | [`mend`] |
//! | find a winning program | [`solve`] |
//! | draw one | [`Timeline::world_at`], [`Timeline::positions_at`], [`render`] |
//! | play one key at a time | [`Game`] |
//! | serve a game to an engine, by lines of JSON | [`protocol`] |
//! | check a player's log | [`Recording`] |
//! | do all this under rules of your own | [`engine`] |
//! | test an engine of your own | [`testing`] |
//! | bound the time and memory | [`Limits`] |
//!
//! The rules come from the games Paradox Maze and TENET.

// A tier imports only those above it.
mod base;

pub mod engine;

mod maze;

mod synth;

pub mod explain;
mod present;

pub mod protocol;
pub mod testing;

#[cfg(feature = "unstable-phases")]
#[doc(hidden)]
pub use maze::phases;
pub use present::{render, view};
pub use synth::solve;

pub use base::diagnostic::{Diagnostic, Severity, Span};
pub use base::error::Error;
pub use base::input::read_json;
pub use base::limits::{CancelFlag, Limits, Phase, Progress, Stop};
pub use engine::count::Count;
pub use engine::count::chance::Chance;
pub use engine::study::{Aim, Bin, Holds, Measure, Objection, Tally};
pub use maze::check::{Culprit, Discrepancy, Influence, Maze, Report, Timelines, Verdict, check, timelines};
pub use maze::game::{ActionReport, Debt, Deed, FactRead, Game, GameState, GameStatus};
pub use maze::geometry::{Cell, Heading, Sight, Tick};
pub use maze::lang::{Action, ActionOutcome, Fault, Idle, Logged, Program, Recording, Statement};
pub use maze::level::{Face, Gate, Level, LevelBuilder, Tile};
pub use maze::query::{Moment, Query};
pub use maze::rules::action::{Hazard, Vehicle};
pub use maze::rules::facts::{Claim, Fact};
pub use maze::study::{Best, Consequence, Finding, Proof, Setting, Study, Subject, Thesis};
pub use maze::timeline::{Door, Ending, Glide, Jump, Pose, Presence, Robot, Step, StepId, Timeline, World, replay};
pub use num_bigint::BigUint;
pub use synth::mend::{Edit, Mend, mend};

// The unit tests draw their random cases as the integration tests do, which name this crate from outside.
#[cfg(test)]
extern crate self as novikov;
#[cfg(test)]
#[path = "../tests/common/mod.rs"]
#[allow(unreachable_patterns, reason = "from outside, the crate's enums may have more variants")]
mod test_cases;

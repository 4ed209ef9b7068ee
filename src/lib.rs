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
//! | check a player's log | [`Recording`] |
//! | do all this under rules of your own | [`engine`] |
//! | bound the time and memory | [`Limits`] |
//!
//! The rules come from the games Paradox Maze and TENET.

// In the order of the pipeline: a module imports only those in the groups above its own.
mod bounds;
mod diagnostic;
mod error;
mod geometry;
mod input;
mod limits;
#[cfg(feature = "schemars")]
mod schema;
mod text;

pub mod engine;

mod lang;
mod level;

mod rules;

mod analysis;
mod timeline;

mod game;
mod shortcuts;

mod verify;

mod query;

pub mod render;
mod study;

pub mod explain;

mod mend;
#[cfg(feature = "unstable-phases")]
#[doc(hidden)]
pub mod phases;
pub mod solve;
#[cfg(feature = "proptest")]
pub mod testing;
pub mod view;

pub use diagnostic::{Diagnostic, Severity, Span};
pub use engine::chance::Chance;
pub use engine::count::Count;
pub use error::Error;
pub use game::{ActionReport, Debt, Deed, FactRead, Game, GameState, GameStatus};
pub use geometry::{Cell, Heading, Sight, Tick};
pub use lang::{Action, ActionOutcome, Fault, Idle, Logged, Program, Recording, Statement};
pub use level::{Face, Gate, Level, LevelBuilder, Tile};
pub use limits::{Advice, CancelFlag, Limits, Phase, Progress, Stop};
pub use mend::{Edit, Mend, mend};
pub use num_bigint::BigUint;
pub use query::{Moment, Query};
pub use rules::action::{Hazard, Vehicle};
pub use rules::facts::{Claim, Fact};
pub use study::{Best, Consequence, Finding, Holds, Models, Objection, Proof, Samples, Study, Subject, Tally, Thesis};
pub use timeline::{Door, Ending, Glide, Jump, Pose, Presence, Robot, Step, StepId, Timeline, World, replay};
pub use verify::{Culprit, Discrepancy, Influence, Report, Timelines, Verdict, check, timelines};

// The unit tests draw their random cases as the integration tests do, which name this crate from outside.
#[cfg(test)]
extern crate self as novikov;
#[cfg(test)]
#[path = "../tests/common/mod.rs"]
#[allow(unreachable_patterns, reason = "from outside, the crate's enums may have more variants")]
mod test_cases;

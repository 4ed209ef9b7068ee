//! Cases that find time-travel bugs, and assertions whose failure says why.
//!
//! ```should_panic
//! use novikov::testing::{Generator, assert_engine};
//! use novikov::{Limits, Verdict};
//!
//! // This engine takes a paradox for a loss. The failure shows a paradox of a few cells, and explains it.
//! assert_engine(&Generator::default(), |level, program| {
//!     let verdict = novikov::check(level, program, &Limits::default()).unwrap().verdict;
//!     if verdict == Verdict::Win { Verdict::Win } else { Verdict::Lose }
//! });
//! ```
//!
//! With the `proptest` feature, a [`Generator`] also gives strategies, and [`Level`](crate::Level) and
//! [`Program`](crate::Program) implement `Arbitrary`. Which cases a seed gives may change between versions.

// A module imports only those in the groups above its own.
mod answer;
mod brute_force;
mod dice;
mod ranges;
mod trace;

mod draft;
mod features;

mod case;
mod shrink;

mod compare;
mod coverage;
mod search;

mod trial;

mod generator;

mod assertions;
mod choices;
mod expectation;
#[cfg(feature = "proptest")]
mod strategies;

pub use answer::{Answer, Fate, Life, Move, Run};
pub use assertions::{assert_always, assert_engine, assert_sometimes, assert_verdict, assert_wins};
pub use brute_force::{RunOf, brute_force};
pub use case::Case;
pub use compare::{Difference, Parting, Turn};
pub use coverage::Coverage;
pub use expectation::{Expectation, assert_study};
pub use features::Feature;
pub use generator::{Cases, Generator, Rule};
pub use ranges::Size;
pub use trial::{Failure, Outcome, Trial};

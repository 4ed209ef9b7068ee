//! The solver for any world with time travel. It knows no robot, cell or tile; the maze is one of its users.
//!
//! State a world by implementing [`Rules`]. *Actors* act, and as they do they read *facts* and cause *events*. Each
//! fact is defined by events, whenever those happen. A *timeline* is a run in which every fact that was read is what
//! that same run's events make it. Then ask a [`StudyOf`] your rules about all timelines at once.
//!
//! ```
//! use novikov::engine::{Definition, Formula, Rules, Scene, StudyOf};
//! use novikov::{Limits, Verdict};
//!
//! /// An inventor gets a note from the future, or doesn't, and later decides whether to send one back.
//! struct Note {
//!     contrary: bool,
//! }
//!
//! impl Rules for Note {
//!     type Actor = &'static str;
//!     type Fact = &'static str;
//!     type Event = &'static str;
//!
//!     fn starts(&self) -> Vec<&'static str> {
//!         vec!["inventor"]
//!     }
//!
//!     fn act(&self, _inventor: &&'static str, scene: &mut Scene<Self>) -> Vec<&'static str> {
//!         if scene.read("a note arrives") != self.contrary {
//!             scene.cause("a note is sent");
//!         }
//!         vec![]
//!     }
//!
//!     fn define(&self, _arrives: &&'static str) -> Definition<Self> {
//!         Definition::Is(Formula::event("a note is sent"))
//!     }
//!
//!     fn won(&self) -> Formula<Self> {
//!         Formula::fact("a note arrives")
//!     }
//! }
//!
//! // One who sends back what arrives has two timelines: a note with no author, and no note.
//! let limits = Limits::default();
//! let copyist = StudyOf::new(Note { contrary: false }, &limits)?;
//! assert_eq!(copyist.count(&limits)?.timelines, 2u8.into());
//!
//! // One who sends a note only if none arrives has none.
//! let contrarian = StudyOf::new(Note { contrary: true }, &limits)?;
//! assert_eq!(contrarian.check(&limits)?.verdict, Verdict::Paradox);
//! assert_eq!(contrarian.minimal_paradox(&limits)?, Some(vec!["a note arrives"]));
//! # Ok::<(), novikov::Error>(())
//! ```
//!
//! The examples `processes`, `billiard` and `clones` are three larger worlds.

// A module imports only those above it.
pub(crate) mod unroll;

pub(crate) mod encode;

pub(crate) mod sat;

pub(crate) mod count;

pub(crate) mod explain;
pub(crate) mod inference;

pub mod study;

pub(crate) mod rules;

pub(crate) mod play;

pub use explain::drawing::Drawing;
pub use play::debts::{DebtOf, DeedOf};
pub use play::game::{GameOf, KeyOf};
pub use play::turn::TurnOf;
pub use play::walkthrough::{Route, WalkthroughOf};
pub use rules::causes::{CausalGraphOf, Occurrence, loops};
pub use rules::interface::{ActOf, Atom, Definition, Formula, Rules, Scene};
pub use rules::number::Number;
pub use rules::paradox::{CaseOf, ClaimOf, InferenceOf, ParadoxOf};
pub use rules::timeline::TimelineOf;
pub use rules::world::{Own, ProofOf, StudyOf};

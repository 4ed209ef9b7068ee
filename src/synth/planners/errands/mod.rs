//! The planner for large levels. It grows a program from its lost timelines, by simulated annealing in a space that
//! leaves out the open floor, the clock and the forks.
//!
//! An *errand* is a visit to a tile that matters, a grab, a drop, a record, a rewind or a look. An `itinerary` lists
//! them for each robot, once for all timelines. In each timeline a `runner` joins them by shortest `routes`, and looks
//! at whatever hidden doors those hang on. The rules turn that into a `sketch`, whose ticks are still open wherever a
//! robot can wait. The `scheduler` then orders each read and its causes, in one `timetable` of difference constraints.
//! What it can't meet is a *flaw*, and `annealing` changes the itinerary until none is left.
//!
//! The mechanics compose because each is only a requirement on that timetable:
//!
//! | to do this | a timeline requires that |
//! | --- | --- |
//! | pass a door | its signal is right, without what the robot does later |
//! | hear a bit from another robot | the lamp that is looked at agrees with the bit |
//! | count on its own future | a look has seen it so, and the timeline in which that look fails is void |
//! | be void, as a branch that never runs | one of its reads is false |
//!
//! All of this only proposes. It proves nothing, and each of its plans is checked in the ordinary way.

// A module imports only from the groups above it.
mod initial_state;
mod knowledge;
mod tuning;

mod itinerary;
mod routes;
mod timetable;

mod groping;
mod sketch;

mod extract;
mod supply;
mod walker;

mod runner;
mod scheduler;

mod sketcher;

mod assessment;

mod mutator;

mod annealing;

pub(crate) use annealing::Annealer;
pub(crate) use initial_state::InitialState;

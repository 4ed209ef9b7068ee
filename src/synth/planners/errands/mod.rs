//! Plans for large levels, by simulated annealing in a space that leaves out both the open floor and the clock.
//!
//! An *errand* is a visit to a tile that matters, a grab, a drop, a record or a rewind. An *itinerary* lists them for
//! each robot. Shortest `routes` join them, and the rules turn that into a `sketch`, whose ticks are still open wherever
//! the robot can wait. The `scheduler` then orders each read and its causes, in a `timetable` of difference
//! constraints. What it can't meet is a *flaw*, and `annealing` changes the itinerary until none is left.
//!
//! All of this only proposes. It proves nothing, and each of its plans is checked in the ordinary way.

// A module imports only those above it.
mod initial_state;
mod tuning;

mod timetable;

mod routes;

mod itinerary;

mod sketch;

mod supply;

mod scheduler;

mod annealing;

pub(crate) use annealing::Annealer;
pub(crate) use initial_state::InitialState;

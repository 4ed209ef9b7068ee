//! Incomplete searches that suit large levels. They only propose: a plan that fails its validation is dropped, and to
//! find none proves nothing.
//!
//! `errands` is the planner for every mechanic and any mix of them. Its plans are trees, with a leaf for each timeline.
//! A lone robot can meet too many hidden doors for that, so `policy` solves a `belief_game` whose branches meet again.
//!
//! Several robots run one program, so a `distinguishing` sequence first puts each on a branch of its own.

// A module imports only from the groups above it.
mod rehearsal;
mod tuning;

mod belief_game;
mod distinguishing;

pub(crate) mod errands;
mod policy;

pub(crate) mod dispatch;

//! Incomplete searches, each of which suits large levels of some kind. They only propose: a plan that fails its
//! validation is dropped, and to find none proves nothing.
//!
//! | planner | method |
//! | --- | --- |
//! | `policy` | backward induction on a `belief_game` with bounded memory |
//! | `messages` | a policy each for a scout and a runner, with signals standing for hidden bits |
//! | `errands` | simulated annealing over routes, scheduled in a simple temporal network |
//!
//! Several robots run one program, so a `distinguishing` sequence first puts each on a branch of its own.

// A module imports only from the groups above it.
mod rehearsal;
mod tuning;

mod belief_game;
mod distinguishing;
pub(crate) mod errands;

mod policy;

mod messages;

pub(crate) mod dispatch;

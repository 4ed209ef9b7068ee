//! Relaxations of a level. Each figure here errs on the side of the robots, so proofs may rest on it.
//!
//! | module | method | gives |
//! | --- | --- | --- |
//! | `landmarks` | disjunctive landmarks: the tiles of which one must be visited | what a won timeline visits |
//! | `distances` | breadth-first search over cells and headings, with every door open | the actions to each landmark |
//! | `tour` | the Held-Karp bound | the actions to all of them |
//! | `obstacles` | earliest arrival times, tightened in rounds | a target that every program misses in some timeline |

pub(crate) mod distances;
pub(crate) mod landmarks;
pub(crate) mod obstacles;
pub(crate) mod tour;
mod tuning;

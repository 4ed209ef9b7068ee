//! The search that proves: AND/OR search in belief space, with A* between forks, under a bound on the cost.
//!
//! "Impossible" is a refutation with no bound, and "minimal" is a refutation of one less than a program's cost. This is
//! why a refutation holds against every program.
//!
//! # Programs are trees
//!
//! A robot learns only by `look`, and control flow is deterministic. So what it does next, be that an action, a stop or
//! a fault, is a function of the sights that it has had. Any program therefore acts as a tree that forks on looks,
//! which is finite as energy is, and `plan::script` writes any such tree as a program. It is enough to search trees.
//! An order that `Belief::options` leaves out does just what one that it keeps does, or loses where that one doesn't.
//!
//! # Beliefs hold every timeline
//!
//! A *scenario* is a run so far, with the reads that it has taken on trust. A read that events have not settled is
//! answered both ways, and a scenario is dropped only when such an answer is false under all further events. So for
//! any tree, the scenarios that come to their end are exactly its timelines, loops that cause themselves included.
//!
//! A scenario is *doomed* once it can't be won within the bound: a robot has crashed, faulted, used what it was to do
//! without or acted too often, or `bounds` puts a landmark out of reach. That alone is no failure, since the scenario
//! may yet contradict itself. A step fails only if a doomed scenario ends as a timeline, or is sure to lead to one.
//!
//! A *belief* is a set of scenarios whose robots share branches of the tree. Two that share none can't affect each
//! other, so each is solved by itself: that is the AND. A win also needs some timeline to exist, so one of them is
//! made to *owe* it, and each choice of that one is tried: that is an OR, as the choice of orders is.
//!
//! # The dominance rule
//!
//! Beliefs are kept in a normal form, without the actions taken so far, and moved in time where all ticks are alike.
//! So one belief can be met at two depths, `d < e`. The two differ only in that at `d` each robot has `e - d` more
//! energy and has cost `e - d` less. The lower cost never hurts, but more energy can: a robot in a closing door is safe
//! only if it is spent in time, and one on a button holds it until it is spent. The belief at `e` is dropped only if
//! any tree that wins from it gives one that wins from `d`, which `SearchContext::energy_only_helps` says in two cases.
//!
//! 1. All robots have equal energy, are at one tick, and nothing changes once all idle. From `e` they are all spent at
//!    one tick. From `d`, let them do the same and stop at that tick. Up to there the runs are the same. After it each
//!    robot stays where it stood unharmed and causes what it caused, so no fact changes and nobody is crushed.
//! 2. There is one scenario with one robot, it is sure to be a timeline, and a target is left. Cut each branch where
//!    the robot reaches its last target. It idles safely on a target for any time, and no read awaits a later cause.
//!
//! Both cases hold on in all later beliefs. Elsewhere the depth is part of a belief's key, and nothing is dominated.
//!
//! # What is left out
//!
//! A configuration may skip beliefs or orders to find a program sooner, and every search has a limit on branches and
//! on forks. Each such omission sets a flag, and `Search::run` says `Refuted` only if no flag is set.

// A module imports only from the groups above it.
mod past;

mod scenario;

pub(crate) mod context;

mod step;

mod belief;

pub(crate) mod config;
pub(crate) mod prefix;
pub(crate) mod solitaire;

mod search;

mod extract;

pub(crate) mod widening;

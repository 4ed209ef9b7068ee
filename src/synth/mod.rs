//! Program synthesis for the maze: a winning program from nothing, or the smallest edit of one that loses.
//!
//! | module | its job | may it claim that no program exists? |
//! | --- | --- | --- |
//! | `problem` | what is asked, and what it means to do without a mechanism | |
//! | `plan` | a tree of actions, and how it is written as a program | |
//! | `bounds` | relaxations of the level, which give lower bounds | yes |
//! | `exact` | AND/OR search over beliefs, one action at a time | yes |
//! | `planners` | incomplete searches that suit large levels | no |
//! | `portfolio` | gives all those their turns, and validates each plan | only on their word |
//! | `necessity` | asks that of each mechanism of a level | only on their word |
//! | `walkthrough` | keys for a player, or how far to undo | only on their word |
//! | `mend` | breadth-first search over the edits of a program | yes, of programs within so many edits |
//!
//! `solve` is the public face of all but `mend`.

// A module imports only from the groups above it.
mod plan;
mod problem;

mod bounds;

mod exact;
mod planners;

mod portfolio;
mod walkthrough;

mod necessity;

pub(crate) mod mend;
pub mod solve;

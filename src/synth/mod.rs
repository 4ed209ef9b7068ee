//! Program synthesis for the maze: a winning program from nothing, or the smallest edit of one that loses.

pub(crate) mod mend;
pub mod solve;

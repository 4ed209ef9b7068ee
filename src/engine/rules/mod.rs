//! A world that a user states in a few functions, as the second world of the engine beside the maze.

// A module imports only those above it.
pub(crate) mod expression;

pub(crate) mod interface;

mod formula;

pub(crate) mod number;
pub(crate) mod terms;
pub(crate) mod words;

mod act_tree;
pub(crate) mod theory;

pub(crate) mod timeline;
pub(crate) mod unrolling;

pub(crate) mod causes;
mod moments;
mod stored;
pub(crate) mod warnings;

pub(crate) mod wires;

pub(crate) mod world;

pub(crate) mod paradox;

#[cfg(test)]
mod strategy_tests;

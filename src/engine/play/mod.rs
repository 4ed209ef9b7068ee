//! A game in progress, whose future is not yet known.
//!
//! [`accounts`] is the bookkeeping that every such game has, the maze's too. The rest is a game under a user's rules.

// A module imports only those above it.
pub(crate) mod accounts;

mod lived;

pub(crate) mod game;

pub(crate) mod debts;
mod regression;
mod stored;

pub(crate) mod turn;

pub(crate) mod walkthrough;

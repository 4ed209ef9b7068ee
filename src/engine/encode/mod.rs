//! From the graph of runs to a circuit, and from a circuit to clauses.

// A module imports only those above it.
pub(crate) mod logic;

pub(crate) mod circuit;

pub(crate) mod cnf;

pub(crate) mod encoding;
pub(crate) mod implicates;

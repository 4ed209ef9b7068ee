//! SAT solving: one model or a proof by varisat, all models by an enumerator of our own, and minimal unsatisfiable
//! subsets.

// A module imports only those above it.
mod propagation;
mod vsids;

pub(crate) mod allsat;
pub(crate) mod solver;

pub(crate) mod cores;

#[cfg(test)]
mod allsat_tests;

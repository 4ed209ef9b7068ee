//! The SAT solver, and minimal unsatisfiable subsets on top of it.

pub(crate) mod cores;
pub(crate) mod solver;

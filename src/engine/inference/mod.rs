//! The algorithms behind every question, on literals: a world's formula under a condition is solved, enumerated,
//! compiled, weighed, optimized or written out. [`study`](super::study) puts them in a world's own terms.

// A module imports only those above it.
pub(crate) mod decide;

pub(crate) mod export;
pub(crate) mod listing;

mod variables;

mod portfolio;

pub(crate) mod compiled;

pub(crate) mod optimize;
pub(crate) mod sampling;
pub(crate) mod weighted;

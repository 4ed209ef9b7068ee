//! Reasons that hold in any world: a paradox by cases, causal loops, and pictures of them. A world adds only its words.

// A module imports only those above it.
pub(crate) mod argument;
pub(crate) mod cycles;
pub(crate) mod excerpt;
pub(crate) mod relaxation;

pub(crate) mod cases;
pub(crate) mod drawing;

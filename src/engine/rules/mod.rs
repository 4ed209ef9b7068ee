//! The engine's public face: a world that a user states in four functions.

// A module imports only those above it.
mod terms;

pub(super) mod rules;

mod definitions;

pub(super) mod timeline;
mod unrolling;

pub(super) mod causes;
mod encoded;

pub(super) mod study;

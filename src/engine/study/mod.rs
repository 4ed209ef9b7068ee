//! Every question about the timelines of a world.

// A module imports only those above it.
pub(crate) mod conditioned;

pub(crate) mod enumerate;
pub(crate) mod export;

mod variables;

mod portfolio;

pub(crate) mod compiled;

mod optimize;
pub(crate) mod stream;
mod weighted;

//! The robot's world, as one user of the [`engine`](crate::engine).

// A module imports only those in the groups above its own.
pub(crate) mod geometry;

pub(crate) mod lang;

pub(crate) mod level;

pub(crate) mod rules;

pub(crate) mod analysis;
pub(crate) mod timeline;

pub(crate) mod game;
pub(crate) mod reduce;

pub(crate) mod check;

pub(crate) mod query;

pub(crate) mod study;

pub mod explain;
#[cfg(feature = "unstable-phases")]
#[doc(hidden)]
pub mod phases;

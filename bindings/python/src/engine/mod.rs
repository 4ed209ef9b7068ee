//! Rules that are written in Python, for `novikov.engine`.
//!
//! The library sees only numbers. The objects that they stand for, and the rules, are in a [`world::World`], which each
//! call lends to its thread. So the library never hashes, compares or drops a Python object, and the garbage collector
//! sees them all.

// A module imports only those above it.
pub mod world;

pub mod session;

pub mod formula;
mod scene;

mod rules;

mod causes;
pub mod paradox;

pub mod timeline;

mod game;

pub use game::GameOf;
pub use scene::Scene;
pub use timeline::TimelineOf;

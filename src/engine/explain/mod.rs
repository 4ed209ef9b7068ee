//! Reasons that hold in any world.

pub(crate) mod cycles;

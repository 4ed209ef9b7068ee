//! What every tier needs and none owns: limits, errors, diagnostics, and reading text.

pub(crate) mod bounds;
pub(crate) mod diagnostic;
pub(crate) mod error;
pub(crate) mod input;
pub(crate) mod limits;
mod respell;
#[cfg(feature = "schemars")]
pub(crate) mod schema;
pub(crate) mod sort;
pub(crate) mod text;

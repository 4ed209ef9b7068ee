//! What the package's WebAssembly modules share. Data and errors cross as JSON text, and nothing here is stable.

#![allow(missing_docs, reason = "only the modules beside it use it")]

// A module imports only those above it.
pub mod json;
pub mod limits;

pub mod questions;

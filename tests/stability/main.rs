//! What a release keeps for good. `.ci/api` does the same for the Rust API.

#[cfg(feature = "cli")]
mod command;
mod stored;

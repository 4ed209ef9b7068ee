//! The WebAssembly module under the JavaScript package. It converts values and holds no rules.
//!
//! Data and errors cross as JSON text. `js/api.js` is the public face, and nothing here is stable.

// A module imports only those above it.
mod json;

mod inputs;

mod answers;
mod game;
mod solve;
mod timeline;

mod study;

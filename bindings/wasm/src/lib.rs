//! The maze's WebAssembly module under the JavaScript package. It converts values and holds no rules.
//!
//! `js/api.js` is the public face, and nothing here is stable.

use novikov_wasm_common::json;

// A module imports only those above it.
mod inputs;

mod answers;
mod game;
mod solve;
mod timeline;

mod study;

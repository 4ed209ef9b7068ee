//! The WebAssembly module under `novikov/engine`: a user's own rules, with no maze in it.
//!
//! `js/engine/api.js` is the public face, and nothing here is stable.

// A module imports only those above it.
mod value;

mod call;

mod rules;

mod formulas;
mod records;

mod timeline;

mod game;
mod study;

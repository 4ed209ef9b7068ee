//! The WebAssembly module under the JavaScript package. It converts values and holds no rules.
//!
//! Data and errors cross as JSON text. `js/api.js` is the public face, and nothing here is stable.

// A module imports only those above it.
#[cfg_attr(feature = "testing", allow(dead_code))]
mod json;

#[cfg(feature = "testing")]
mod testing;

#[cfg(not(feature = "testing"))]
mod inputs;

#[cfg(not(feature = "testing"))]
mod answers;
#[cfg(not(feature = "testing"))]
mod game;
#[cfg(not(feature = "testing"))]
mod solve;
#[cfg(not(feature = "testing"))]
mod timeline;

#[cfg(not(feature = "testing"))]
mod study;

//! A [`Game`](crate::Game) for an engine in any language: a line of JSON in, and a line of JSON out.
//!
//! `novikov play --json` speaks it over pipes, and the C library over strings. Both only drive a [`Session`]. The manual's
//! page on engines lists the requests.
//!
//! ```
//! use novikov::protocol::Session;
//! use novikov::{Level, Limits};
//!
//! let mut session = Session::open(&Level::parse("$R:9,@")?, [], None)?;
//! let reply = session.answer(r#"{"id": 7, "act": "fd"}"#, &Limits::default()).to_string();
//! assert!(reply.contains(r#""id":7"#) && reply.contains(r#""solved":true"#));
//! # Ok::<(), novikov::Error>(())
//! ```

// A module imports only those above it.
mod reply;
mod request;

mod questions;

mod session;

pub use reply::Reply;
pub use request::Request;
pub use session::Session;

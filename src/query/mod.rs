//! The query language: statements that are true or false of one timeline.

mod compile;
mod doubts;
pub(crate) mod lexer;
pub(crate) mod parse;
mod print;
pub(crate) mod syntax;
mod whereabouts;

pub(crate) use compile::Compiler;
pub use syntax::{Moment, Query};
pub(crate) use whereabouts::Whereabouts;

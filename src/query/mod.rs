//! The query language: statements that are true or false of one timeline.

mod compile;
pub(crate) mod lexer;
pub(crate) mod parse;
mod print;
pub(crate) mod syntax;
mod warnings;
mod whereabouts;

pub(crate) use compile::Compiler;
pub use syntax::{Moment, Query};
pub(crate) use whereabouts::Whereabouts;

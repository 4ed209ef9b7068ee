//! The query language: statements that are true or false of one timeline.

mod compile;
mod evaluate;
pub(crate) mod lexer;
mod own_time;
pub(crate) mod parse;
mod print;
pub(crate) mod syntax;
mod warnings;

pub(crate) use compile::Compiler;
pub use syntax::{Moment, Query};

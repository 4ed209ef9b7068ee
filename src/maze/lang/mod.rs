//! The robot language: from text, statements or a recording to control flow that yields actions.

pub(crate) mod code;
pub(crate) mod control;
mod interner;
pub(crate) mod lexer;
mod lint;
pub(crate) mod machine;
pub(crate) mod parse;
mod print;
mod program;
mod recording;
mod silence;
pub(crate) mod syntax;

pub use machine::{Fault, Idle};
pub use program::Program;
pub use recording::{ActionOutcome, Logged, Recording};
pub use syntax::{Action, Statement};

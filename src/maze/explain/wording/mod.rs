//! Puts explanations into words and pictures. Nothing here decides anything.

mod asides;
mod diagram;
mod narrator;
mod phrases;
mod proof;
mod prose;
mod remedy;
mod table;

pub use diagram::Diagram;
pub(crate) use narrator::Narrator;
pub use prose::{text, why_text};

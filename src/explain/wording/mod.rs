//! Puts explanations into words and pictures. Nothing here decides anything.

mod diagram;
mod excerpt;
mod phrases;
mod prose;
mod table;

pub use diagram::Diagram;
pub(crate) use prose::Narrator;
pub use prose::{text, why_text};

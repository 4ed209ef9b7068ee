//! Says why: causal graphs, causal loops, and the reasons for each verdict.

mod data;
mod event;

pub use data::{Case, Claim, Consequence, Explanation, Loop, Loss, Needed, Refutation};
pub use event::{Actor, CausalGraph, Event, Kind, Link};
pub use petgraph;

use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::Limits;
use crate::timeline::Timeline;

/// Gives the verdict with its reasons.
pub fn explain(_level: &Level, _program: &Program, _limits: &Limits) -> Result<Explanation, Error> {
    Err(Error::Internal("not built yet".into()))
}

/// The causal graph of a timeline.
pub fn causal_graph(_timeline: &Timeline, _limits: &Limits) -> Result<CausalGraph, Error> {
    Err(Error::Internal("not built yet".into()))
}

/// The causal loops of a graph.
pub fn loops(_graph: &CausalGraph, _limits: &Limits) -> Result<Vec<Loop>, Error> {
    Err(Error::Internal("not built yet".into()))
}

/// An explanation in plain text, with the program's lines quoted.
pub fn text(_explanation: &Explanation) -> String {
    "not built yet".into()
}

impl std::fmt::Display for Event {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}", self.kind)
    }
}

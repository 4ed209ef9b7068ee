//! The statements that an explanation would cite, for the search for an edit.

use petgraph::graph::NodeIndex;

use super::cases::{self, Runs};
use super::causes::graph_of;
use super::event::CausalGraph;
use super::story::story_of_loss;
use crate::base::diagnostic::Span;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::timeline::Timeline;

/// The suspects only put a search in order, so they are not worth more than this.
const MOST_BYTES: usize = 8 << 20;

/// What is cited of a `lost` timeline, or else of the paradox, with what is nearest to the failure first.
pub(crate) fn suspects(
    level: &Level,
    program: &Program,
    lost: Option<&Timeline>,
    meter: &Meter,
) -> Result<Vec<Span>, Error> {
    let cited = |graph: &CausalGraph, story: &[NodeIndex]| -> Vec<Span> {
        story.iter().rev().filter_map(|&node| graph[node].span).collect()
    };
    let found = meter.within(MOST_BYTES, || match lost {
        Some(lost) => {
            let graph = graph_of(lost, meter)?;
            Ok(cited(&graph, &story_of_loss(&graph, lost)))
        }
        None => {
            let cases = cases::refute(level, program, Runs::All, meter)?.cases;
            let steps = cases.iter().flat_map(|case| case.consequences.iter().map(move |step| (case, step)));
            Ok(steps.flat_map(|(case, step)| cited(&case.graph, &step.story)).collect())
        }
    });
    match found {
        Err(Error::Stopped(Stop::Budget { .. })) => Ok(Vec::new()),
        found => found,
    }
}

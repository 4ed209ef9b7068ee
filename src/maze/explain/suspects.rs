//! The statements that an explanation would cite, for the search for an edit.

use petgraph::graph::NodeIndex;

use super::cases::{self, Runs};
use super::causes::graph_of;
use super::data::{Explanation, Refutation};
use super::event::CausalGraph;
use super::story::story_of_loss;
use crate::base::diagnostic::Span;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::timeline::{StepId, Timeline};

/// The suspects only put a search in order, so they are not worth more than this.
const MOST_BYTES: usize = 8 << 20;

/// What is cited of a `lost` timeline, or else of the paradox, with what is nearest to the failure first.
pub(crate) fn suspects(
    level: &Level,
    program: &Program,
    lost: Option<&Timeline>,
    meter: &Meter,
) -> Result<Vec<Span>, Error> {
    let found = meter.within(MOST_BYTES, || match lost {
        Some(lost) => {
            let graph = graph_of(lost, meter)?;
            Ok(in_story(&graph, &story_of_loss(&graph, lost)))
        }
        None => Ok(in_cases(&cases::refute(level, program, Runs::All, meter)?)),
    });
    match found {
        Err(Error::Stopped(Stop::Budget { .. })) => Ok(Vec::new()),
        found => found,
    }
}

/// The same, of an explanation that is at hand.
pub(crate) fn cited(explanation: &Explanation) -> Vec<Span> {
    match &explanation.loss {
        Some(loss) => in_story(&explanation.graph, &loss.story),
        None => in_cases(&explanation.refutation),
    }
}

fn in_story(graph: &CausalGraph, story: &[NodeIndex]) -> Vec<Span> {
    story.iter().rev().filter_map(|&node| graph[node].span).collect()
}

/// What the robots do that fail to make a supposition true comes first, from the end of their story back.
fn in_cases(refutation: &Refutation) -> Vec<Span> {
    let mut spans = Vec::new();
    for attempt in refutation.cases.iter().filter_map(|case| case.attempt.as_ref()) {
        let Some(end) = attempt.story.last().and_then(|&node| attempt.graph[node].step) else { continue };
        let lived = StepId { step: end.step + 1, ..end }.earlier_steps(&attempt.robots);
        spans.extend(lived.filter_map(|step| step.span));
    }
    for case in &refutation.cases {
        case.consequences.iter().for_each(|step| spans.extend(in_story(&case.graph, &step.story)));
    }
    spans
}

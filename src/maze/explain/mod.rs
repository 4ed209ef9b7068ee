//! The maze's causal graphs, the reasons for each verdict, and their wording.

mod event;

mod node_link;

mod data;

mod origins;

mod lives;

mod causes;

mod story;

mod approach;
mod necessity;
mod playback;

mod would_be;

mod attempt;

mod advice;
mod cases;
mod needed;
mod question;

mod suspects;
mod wording;

pub use crate::engine::explain::cycles::Loop;
pub use data::{Advice, Attempt, Case, Explanation, Inference, Loss, Needed, Reading, Refutation};
pub use event::{Actor, CausalGraph, Event, Kind, Link};
pub use node_link::{flat_node_link, node_link};
pub use question::{Question, Why, why};
pub(crate) use wording::Narrator;
pub use wording::{Diagram, text, why_text};

use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::base::sort::CompactSort;
use crate::maze::check::findings::{Findings, OPTIONAL_BYTES};
use crate::maze::check::{self, Report};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::Claim;
use crate::maze::timeline::Timeline;
use cases::Runs;
use causes::parting;
pub(crate) use causes::{Divergence, divergences, graph_of};
pub(crate) use event::loops_of;
use story::Stories;
pub(crate) use story::{story_of_case, story_of_loss};
pub(crate) use suspects::{cited, suspects};

/// All of an explanation but its advice, which takes a search for programs.
pub(crate) fn reasons(level: &Level, program: &Program, meter: &Meter) -> Result<Explanation, Error> {
    explain_findings(level, program, Findings::new(level, program, &Default::default(), meter)?, meter)
}

pub(crate) fn explain_findings(
    level: &Level,
    program: &Program,
    findings: Findings,
    meter: &Meter,
) -> Result<Explanation, Error> {
    let Findings {
        report: Report { verdict, witness, discrepancy },
        won,
        is_exhaustive,
        is_in_doubt,
        is_split,
        at_odds,
        ..
    } = findings;
    // Would-be timelines can far outnumber real ones. Where the graph of real ones had to be split, they are sure to.
    let refute = |runs| {
        meter.within(if is_split { OPTIONAL_BYTES } else { usize::MAX }, || cases::refute(level, program, runs, meter))
    };
    let mut explanation = Explanation {
        verdict,
        level: level.clone(),
        program: program.clone(),
        timeline: None,
        graph: CausalGraph::new(),
        loops: Vec::new(),
        loss: None,
        refutation: Refutation::default(),
        needed: Vec::new(),
        more_needed: Vec::new(),
        discrepancy,
        advice: None,
    };
    let Some(timeline) = witness else {
        let refutation = match refute(Runs::All) {
            Err(Error::Stopped(Stop::Budget { .. })) if is_split => {
                Refutation { facts: at_odds, truncated: true, ..Refutation::default() }
            }
            refutation => refutation?,
        };
        return Ok(Explanation { refutation, ..explanation });
    };
    explanation.graph = graph_of(&timeline, meter)?;
    explanation.loops = loops_of(&explanation.graph, meter)?;
    let stories = Stories::new(&explanation.graph);
    if let Some(failure) = stories.failure(check::leading_crash(&timeline)) {
        let parting = won.as_ref().map(|won| parting(&timeline, won, meter)).transpose()?.flatten();
        let (story, can_be_won) = (stories.loss(failure, parting), won.is_some());
        explanation.loss = Some(Loss { failure, story, can_be_won, may_be_won: can_be_won || !is_exhaustive, parting });
    } else {
        (explanation.needed, explanation.more_needed) = needed::find(&timeline, meter)?;
        if is_in_doubt {
            explanation.refutation = match refute(Runs::Lost) {
                // A win stands without its would-be timelines.
                Err(Error::Stopped(Stop::Budget { .. })) => Refutation { truncated: true, ..Refutation::default() },
                refutation => refutation?,
            };
            // The cases that the needed code is there for come first.
            let divergences: Vec<Claim> = explanation.needed.iter().filter_map(|piece| piece.parting).collect();
            explanation
                .refutation
                .cases
                .order_by_key(|case| !divergences.iter().any(|claim| case.supposed.contains(claim)));
        }
    }
    Ok(Explanation { timeline: Some(timeline), ..explanation })
}

/// The causal graph of a timeline.
///
/// ```
/// use novikov::explain::{self, Link};
/// use novikov::{Level, Limits, Program};
///
/// let (level, limits) = (Level::parse("$R:3,+:0,[:0,@")?, Limits::default());
/// let timeline = novikov::check(&level, &Program::parse("fd; fd; fd;")?, &limits)?.witness.expect("it wins");
/// let graph = explain::causal_graph(&timeline, &limits)?;
/// let door = graph.raw_edges().iter().find(|edge| edge.weight == Link::Door).expect("it passes a door");
/// assert_eq!(graph[door.source()].to_string(), "tick 2: signal 0 is on");
/// assert!(explain::loops(&graph, &limits)?.is_empty());
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn causal_graph(timeline: &Timeline, limits: &Limits) -> Result<CausalGraph, Error> {
    Ok(graph_of(timeline, &Meter::start(limits))?)
}

/// The causal loops of a graph, in the order of their first events.
pub fn loops(graph: &CausalGraph, limits: &Limits) -> Result<Vec<Loop>, Error> {
    Ok(loops_of(graph, &Meter::start(limits))?)
}

//! Says why: causal graphs, causal loops, and the reasons for each verdict.
//!
//! An [`Explanation`] is plain data. [`text`] puts it into words, and a [`Diagram`] draws it.
//!
//! | to | use |
//! | --- | --- |
//! | explain a verdict | [`explain`] |
//! | see what led to what in a timeline | [`causal_graph`], [`loops`], [`node_link`], [`flat_node_link`] |
//! | ask about one signal, door or box | [`why`], [`why_text`] |

mod event;

mod node_link;

mod data;

mod origins;

mod lives;

mod causes;

mod story;

mod argument;
mod cases;
mod needed;
mod question;

mod wording;

pub use crate::engine::cycles::Loop;
pub use data::{Case, Explanation, Inference, Loss, Needed, Reading, Refutation};
pub use event::{Actor, CausalGraph, Event, Kind, Link};
pub use node_link::{flat_node_link, node_link};
pub use petgraph;
pub use question::{Question, Why, why};
pub(crate) use wording::Narrator;
pub use wording::{Diagram, text, why_text};

use crate::engine::inquiry::Inquiry;
use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Limits, Meter, Stop};
use crate::rules::facts::Claim;
use crate::timeline::Timeline;
use crate::verify::problem::Problem;
use crate::verify::{self, Report, Verdict};
use cases::Runs;
pub(crate) use causes::graph_of;
use causes::parting;
pub(crate) use event::loops_of;
use story::Stories;

/// Gives the verdict with its reasons.
///
/// ```
/// use novikov::{Fact, Level, Limits, Program, Verdict, explain};
///
/// // Beyond the door, the robot goes back in time and closes it on itself.
/// let level = Level::parse("$R:9,]:0,>:-5,+:0,@")?;
/// let explanation = explain::explain(&level, &Program::parse("repeat(4) { fd; }")?, &Limits::default())?;
/// assert_eq!(explanation.verdict, Verdict::Paradox);
/// assert_eq!(explanation.refutation.facts, [Fact::Signal { signal: 0, tick: 1 }]);
/// assert!(explain::text(&explanation).contains("Suppose door 0 is open at tick 1."));
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn explain(level: &Level, program: &Program, limits: &Limits) -> Result<Explanation, Error> {
    explain_within(level, program, &Meter::start(limits))
}

pub(crate) fn explain_within(level: &Level, program: &Program, meter: &Meter) -> Result<Explanation, Error> {
    let (Report { verdict, witness, discrepancy }, won, is_in_doubt) = meter.scoped(|| {
        let all = Inquiry::new(Problem::new(level, program, false, meter)?);
        let (report, encoding) = (verify::report(&all, meter)?, all.encoding());
        let won = if report.verdict == Verdict::Lose { all.example(encoding.won, meter)? } else { None };
        Ok::<_, Error>((report, won, encoding.unknowns.iter().any(|unknown| unknown.definition.is_some())))
    })?;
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
    };
    let Some(timeline) = witness else {
        return Ok(Explanation { refutation: cases::refute(level, program, Runs::All, meter)?, ..explanation });
    };
    explanation.graph = graph_of(&timeline, meter)?;
    explanation.loops = loops_of(&explanation.graph, meter)?;
    let stories = Stories::new(&explanation.graph);
    if let Some(failure) = stories.failure() {
        let parting = won.as_ref().map(|won| parting(&timeline, won, meter)).transpose()?.flatten();
        explanation.loss =
            Some(Loss { failure, story: stories.loss(failure, parting), can_be_won: won.is_some(), parting });
    } else {
        (explanation.needed, explanation.more_needed) = needed::find(&timeline, meter)?;
        if is_in_doubt {
            explanation.refutation = match meter.scoped(|| cases::refute(level, program, Runs::Lost, meter)) {
                // Would-be timelines can far outnumber real ones, and a win stands without them.
                Err(Error::Stopped(Stop::Budget { .. })) => Refutation { truncated: true, ..Refutation::default() },
                refutation => refutation?,
            };
            // The cases that the needed code is there for come first.
            let partings: Vec<Claim> = explanation.needed.iter().filter_map(|piece| piece.parting).collect();
            explanation
                .refutation
                .cases
                .sort_by_key(|case| !partings.iter().any(|claim| case.supposed.contains(claim)));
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

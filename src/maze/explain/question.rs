//! Why a signal, door or box is as it is at one tick of one timeline.

use petgraph::graph::NodeIndex;
use serde::{Deserialize, Serialize};

use super::causes::{self, reading_run};
use super::event::{CausalGraph, loops_of};
use super::node_link;
use super::story::Stories;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::rules::terrain::{self, Condition};
use crate::maze::timeline::Timeline;

/// What [`why`] can be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Question {
    /// Whether this signal is on.
    Signal(u32),
    /// Whether the door in this cell is open, which means safe to stand in.
    Door(Cell),
    /// Whether a box rests on this cell.
    Box(Cell),
}

/// The answer of [`why`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Why {
    /// What was asked.
    pub question: Question,
    /// The tick that was asked about.
    pub tick: Tick,
    /// Whether it is on, open or there, unless a hidden bit that no robot meets decides that.
    pub holds: Option<bool>,
    /// The fact that decides it. There is none if the map alone does, as for a timed door.
    pub fact: Option<Fact>,
    /// What makes that fact so, ending with the fact, as indices into the graph.
    #[cfg_attr(feature = "schemars", schemars(with = "Vec<u32>"))]
    pub story: Vec<NodeIndex>,
    /// Whether the fact is among its own causes.
    pub circular: bool,
    /// The timeline's causal graph, with that fact in it.
    #[serde(with = "node_link")]
    #[cfg_attr(feature = "schemars", schemars(with = "node_link::NodeLinkGraph"))]
    pub graph: CausalGraph,
}

/// Says why a signal is on or off, a door open or closed, or a box there or not, whether or not a robot noticed.
///
/// A question about something that the level doesn't have is an [`Error::Input`].
///
/// ```
/// use novikov::explain::{self, Question};
/// use novikov::{Cell, Level, Limits, Program};
///
/// let (level, limits) = (Level::parse("$R:3,+:0,[:0,@")?, Limits::default());
/// let timeline = novikov::check(&level, &Program::parse("fd; fd; fd;")?, &limits)?.witness.expect("it wins");
/// let why = explain::why(&timeline, Question::Door(Cell::new(2, 0)), 2, &limits)?;
/// assert_eq!(why.holds, Some(true));
/// assert_eq!(why.graph[why.story[0]].to_string(), "tick 1: steps on the on toggle of signal 0 at (1, 0)");
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn why(timeline: &Timeline, question: Question, tick: Tick, limits: &Limits) -> Result<Why, Error> {
    let (level, meter) = (timeline.level(), Meter::start(limits));
    let refuse = |message: String| Err(Error::Input(Diagnostic::error(message)));
    let fails = match question {
        Question::Signal(signal) if level.index().signals.contains_key(&signal) => {
            Condition::When(Fact::Signal { signal, tick }, false)
        }
        Question::Door(cell) if level.index().doors.contains(&cell) => terrain::deadly(level, cell, tick),
        Question::Box(cell) if level.tile(cell).takes_boxes() => Condition::When(Fact::Box { cell, tick }, false),
        Question::Signal(signal) => return refuse(format!("the level has no signal {signal}")),
        Question::Door(cell) => return refuse(format!("there is no door at {cell}")),
        Question::Box(cell) => return refuse(format!("no box can rest on {cell}, which is neither floor nor a plate")),
    };
    let (holds, fact) = match fails {
        Condition::Fixed(fails) => (Some(!fails), None),
        Condition::When(fact, failing) => (timeline.fact(fact).map(|value| value != failing), Some(fact)),
    };
    let graph = causes::of_run(level, timeline.program(), &reading_run(timeline, &meter)?, fact.as_slice(), &meter)?;
    let claim = fact.and_then(|fact| Some(Claim { fact, value: timeline.fact(fact)? }));
    let story = claim.map_or(Vec::new(), |claim| Stories::new(&graph).origin(claim));
    let loops = loops_of(&graph, &meter)?;
    let circular = story.last().is_some_and(|node| loops.iter().any(|found| found.members.contains(node)));
    Ok(Why { question, tick, holds, fact, story, circular, graph })
}

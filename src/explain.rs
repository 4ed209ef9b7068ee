//! Says why: causal graphs, causal loops, and the reasons for each verdict.
//!
//! An [`Explanation`] is plain data. [`text`] puts it into words, and a [`Diagram`] draws it.
//!
//! | to | use |
//! | --- | --- |
//! | explain a verdict | [`explain`] |
//! | see what led to what in a timeline | [`causal_graph`], [`loops`], [`node_link`], [`flat_node_link`] |
//! | ask about one signal, door or box | [`why`], [`why_text`] |

use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::maze::explain::reasons;
pub use crate::maze::explain::{
    Actor, Advice, Attempt, Case, CausalGraph, Diagram, Event, Explanation, Inference, Kind, Link, Loop, Loss, Needed,
    Question, Reading, Refutation, Why, causal_graph, flat_node_link, loops, node_link, text, why, why_text,
};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::synth::mend::advise;
pub use petgraph;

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
    let meter = Meter::start(limits);
    advise(reasons(level, program, &meter)?, &meter)
}

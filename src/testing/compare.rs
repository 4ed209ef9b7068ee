//! Holds an engine's answer to the right one.

use std::collections::BTreeSet;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::answer::{Answer, Fate, Move, Run};
use super::case::Case;
use crate::maze::check::Verdict;

/// How an engine is wrong about a case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text says what its fields are")]
pub enum Difference {
    /// It crashed, hung or gave something that is no answer, for this `reason`.
    NoAnswer { reason: String },
    /// It has `given` timelines where the rules have `expected`, or as many but other ones. The `parting` is between a
    /// timeline that only one side has and the most like it on the other, if that side has any.
    Timelines { expected: usize, given: usize, parting: Option<Parting> },
    /// It has `given` won timelines where the rules have `expected`.
    Winning { expected: usize, given: usize },
    /// Its verdict is `given` where that of the rules is `expected`.
    Verdict { expected: Verdict, given: Verdict },
}

/// The first step at which two timelines differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Parting {
    /// The start of the robot, if the engine tells starts apart.
    pub start: Option<usize>,
    /// The number of the step in the robot's life, from 1.
    pub step: usize,
    /// What happens there by the rules, if anything does that the engine lacks.
    pub expected: Option<Turn>,
    /// What happens there in the engine, if anything does that the rules lack.
    pub given: Option<Turn>,
}

/// What a robot does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Turn {
    /// It takes a step.
    Step(Move),
    /// It is gone.
    Ending(Fate),
}

/// A timeline as the set of its robots' turns, each with its number and its start. That is the same whatever the order
/// of the robots, and whichever copies are listed once.
type Turns = BTreeSet<(usize, Option<usize>, Turn)>;

/// Leaves out of a step and its life whatever the engine never mentions.
fn projection(given: &[Run]) -> impl Fn(&Run) -> (Turns, Option<bool>) + use<> {
    let lives = || given.iter().flat_map(|run| &run.robots);
    let (start, ending) = (lives().any(|life| life.start.is_some()), lives().any(|life| life.ending.is_some()));
    let fields: [fn(&Move) -> bool; 4] = [
        |step| step.action.is_some(),
        |step| step.heading.is_some(),
        |step| step.holding.is_some(),
        |step| step.saw.is_some(),
    ];
    let [action, heading, holding, saw] = fields.map(|has| lives().flat_map(|life| &life.steps).any(has));
    let won = given.iter().any(|run| run.won.is_some());
    move |run| {
        let turns = run.robots.iter().flat_map(|life| {
            let steps = life.steps.iter().map(|step| {
                Turn::Step(Move {
                    action: step.action.filter(|_| action),
                    heading: step.heading.filter(|_| heading),
                    holding: holding.then(|| step.holding == Some(true)),
                    saw: step.saw.filter(|_| saw),
                    ..*step
                })
            });
            let turns = steps.chain(life.ending.filter(|_| ending).map(Turn::Ending));
            turns.zip(1..).map(|(turn, number)| (number, life.start.filter(|_| start), turn))
        });
        (turns.collect(), run.won.filter(|_| won))
    }
}

fn parting(expected: &Turns, given: &Turns) -> Option<Parting> {
    let &(step, start, _) = expected.symmetric_difference(given).next()?;
    let only_in = |one: &Turns, other| one.difference(other).find(|at| (at.0, at.1) == (step, start)).map(|at| at.2);
    Some(Parting { start, step, expected: only_in(expected, given), given: only_in(given, expected) })
}

fn compare_runs(expected: &[Run], given: &[Run]) -> Option<Difference> {
    let project = projection(given);
    let [right, theirs] = [expected, given].map(|runs| runs.iter().map(&project).sorted().collect_vec());
    let is_in = |turns: &Turns, runs: &[(Turns, _)]| runs.iter().any(|(other, _)| other == turns);
    if !right.iter().map(|(turns, _)| turns).eq(theirs.iter().map(|(turns, _)| turns)) {
        // Two timelines that have no match are best compared with each other.
        let pairs = right.iter().cartesian_product(&theirs).filter_map(|((a, _), (b, _))| {
            let unmatched = usize::from(!is_in(a, &theirs)) + usize::from(!is_in(b, &right));
            Some((unmatched, parting(a, b).filter(|_| unmatched > 0)?))
        });
        let parting = pairs.max_by_key(|(unmatched, parting)| (*unmatched, parting.step)).map(|(_, parting)| parting);
        return Some(Difference::Timelines { expected: expected.len(), given: given.len(), parting });
    }
    let [expected, given] = [&right, &theirs].map(|runs| runs.iter().filter(|(_, won)| *won == Some(true)).count());
    (right != theirs).then_some(Difference::Winning { expected, given })
}

impl Case {
    /// How `answer` is wrong, if it is. Only what it mentions is compared.
    pub fn compare(&self, answer: &Answer) -> Option<Difference> {
        if *answer == Answer::default() {
            let reason = "its answer has none of `verdict`, `timelines`, `winning` and `runs`".into();
            return Some(Difference::NoAnswer { reason });
        }
        let (expected, winning, verdict) = (self.timelines.len(), self.winning(), self.verdict());
        let differences = [
            answer.runs.as_ref().and_then(|given| compare_runs(&self.runs(), given)),
            answer.timelines.filter(|&given| given != expected).map(|given| Difference::Timelines {
                expected,
                given,
                parting: None,
            }),
            answer
                .winning
                .filter(|&given| given != winning)
                .map(|given| Difference::Winning { expected: winning, given }),
            answer
                .verdict
                .filter(|&given| given != verdict)
                .map(|given| Difference::Verdict { expected: verdict, given }),
        ];
        differences.into_iter().flatten().next()
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Move { tick, cell, action, heading, holding, saw } = match self {
            Turn::Step(step) => step,
            Turn::Ending(Fate::Spent) => return f.write_str("it is spent"),
            Turn::Ending(Fate::Deadline) => return f.write_str("the deadline has ended it"),
            Turn::Ending(Fate::Left) => return f.write_str("it has left by a portal"),
            Turn::Ending(Fate::Crashed) => return f.write_str("it has crashed"),
            Turn::Ending(Fate::Faulted) => return f.write_str("it faults"),
        };
        let parts = [
            Some(action.map_or("it is".into(), |action| format!("`{action}`")) + &format!(" on {cell} at tick {tick}")),
            heading.map(|heading| format!("facing {heading:?}").to_lowercase()),
            (*holding == Some(true)).then(|| "holding a box".into()),
            saw.map(|sight| format!("seeing {sight}")),
        ];
        write!(f, "{}", parts.into_iter().flatten().format(", "))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let timelines = |count| format!("{count} timeline{}", if count == 1 { "" } else { "s" });
        match *self {
            Difference::NoAnswer { ref reason } => write!(f, "The engine gives no answer: {reason}"),
            Difference::Verdict { expected, given } => {
                write!(f, "The verdict is {expected}, but the engine says {given}.")
            }
            Difference::Winning { expected, given } if expected == given => {
                write!(f, "The engine has the right steps, but not the right timelines are won.")
            }
            Difference::Winning { expected, given } => {
                write!(f, "The rules win {}, but the engine wins {given}.", timelines(expected))
            }
            Difference::Timelines { expected, given, ref parting } => {
                let other =
                    if expected == given { "has as many, but not the same".into() } else { format!("has {given}") };
                write!(f, "The rules give {}, and the engine {other}.", timelines(expected))?;
                let Some(Parting { start, step, expected, given }) = parting else { return Ok(()) };
                let robot = start.map_or("a robot".into(), |start| format!("the robot from start {start}"));
                let [expected, given] =
                    [expected, given].map(|turn| turn.map_or("no such step".into(), |turn| turn.to_string()));
                write!(
                    f,
                    " They part at step {step} of {robot}:\n  by the rules:  {expected}\n  in the engine: {given}"
                )
            }
        }
    }
}

//! What an engine says of a case. It says as much as it knows, and only that is compared.

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::base::input;
use crate::maze::check::Verdict;
use crate::maze::geometry::{Cell, Heading, Sight, Tick};
use crate::maze::lang::Action;
use crate::maze::timeline::{Ending, Robot, Timeline};

/// An engine's answer to a case. It needs at least one part.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Answer {
    /// The verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The number of timelines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timelines: Option<usize>,
    /// How many of them are won.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winning: Option<usize>,
    /// The timelines themselves, in any order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs: Option<Vec<Run>>,
}

/// One timeline, in a form that any engine can give.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Run {
    /// Whether it is won.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub won: Option<bool>,
    /// Its robots, in any order. Copies that come to be in the same state may be listed once, or each.
    pub robots: Vec<Life>,
}

/// What one robot does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Life {
    /// Which of the level's starts it descends from, in reading order from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<usize>,
    /// One for each action, with each idle sleep. A copy's begin with those of the robot that it was copied from.
    pub steps: Vec<Move>,
    /// How it ends. A copy that another stands for from some step on has no ending.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ending: Option<Fate>,
}

/// One action of one robot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Move {
    /// The tick at which it stands on its cell, or crashes there, before any jump.
    pub tick: Tick,
    /// That cell.
    pub cell: Cell,
    /// What it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    /// The way it faces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heading: Option<Heading>,
    /// Whether it holds a box afterwards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holding: Option<bool>,
    /// What it sees, if it looks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saw: Option<Sight>,
}

/// How a robot leaves the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// It used up its energy.
    Spent,
    /// It reached the deadline with energy left, or would have landed after it.
    Deadline,
    /// It entered a portal that has no destination.
    Left,
    /// It crashed in its last step.
    Crashed,
    /// Its program faulted.
    Faulted,
}

pub(super) fn verdict_of(timelines: usize, winning: usize) -> Verdict {
    match timelines {
        0 => Verdict::Paradox,
        _ if winning == timelines => Verdict::Win,
        _ => Verdict::Lose,
    }
}

impl Answer {
    /// Reads an answer's JSON: an object, or only a verdict or a list of runs. An error names its place.
    pub fn from_json(text: &str) -> Result<Answer, Diagnostic> {
        match text.trim_start().as_bytes().first() {
            Some(b'"') => input::from_json::<Verdict>(text, "answer").map(Answer::from),
            Some(b'[') => input::from_json::<Vec<Run>>(text, "answer").map(Answer::from),
            _ => input::from_json(text, "answer"),
        }
    }

    /// An answer that is only the number of timelines, and of won ones.
    pub fn counts(timelines: usize, winning: usize) -> Answer {
        Answer { timelines: Some(timelines), winning: Some(winning), ..Answer::default() }
    }
}

impl From<Verdict> for Answer {
    fn from(verdict: Verdict) -> Answer {
        Answer { verdict: Some(verdict), ..Answer::default() }
    }
}

impl From<Vec<Run>> for Answer {
    fn from(runs: Vec<Run>) -> Answer {
        Answer { runs: Some(runs), ..Answer::default() }
    }
}

impl Run {
    /// A timeline with these robots.
    pub fn new(won: impl Into<Option<bool>>, robots: impl IntoIterator<Item = Life>) -> Run {
        Run { won: won.into(), robots: robots.into_iter().collect() }
    }

    pub(super) fn endings(timeline: &Timeline) -> Vec<Option<Fate>> {
        timeline.robots().iter().map(fate_of).collect()
    }
}

impl Life {
    /// A robot that takes these steps. Set the other fields to have them compared too.
    pub fn new(steps: impl IntoIterator<Item = Move>) -> Life {
        Life { steps: steps.into_iter().collect(), ..Life::default() }
    }
}

impl Move {
    /// A step on `cell` at `tick`. Set the other fields to have them compared too.
    pub fn new(tick: Tick, cell: Cell) -> Move {
        Move { tick, cell, ..Move::default() }
    }
}

fn fate_of(robot: &Robot) -> Option<Fate> {
    match robot.ending {
        Ending::Spent => Some(Fate::Spent),
        Ending::Deadline => Some(Fate::Deadline),
        Ending::Left => Some(Fate::Left),
        Ending::Crashed { .. } => Some(Fate::Crashed),
        Ending::Faulted { .. } => Some(Fate::Faulted),
        Ending::Merged { .. } => None,
    }
}

impl From<&Timeline> for Run {
    fn from(timeline: &Timeline) -> Run {
        let mut lives: Vec<Life> = Vec::new();
        for robot in timeline.robots() {
            let own = robot.actions().map(|step| Move {
                action: Some(step.action),
                heading: Some(step.heading),
                holding: Some(step.holding),
                saw: step.saw,
                ..Move::new(step.tick, step.cell)
            });
            let mut steps: Vec<_> = own.collect();
            if let (Some(from), Some(landing)) = (robot.copied_from, steps.first_mut()) {
                // A copy's first step is only the end of the step into the portal.
                let (original, life) = (&timeline.robots()[from.robot], &lives[from.robot]);
                let later: usize = original.steps[from.step..].iter().map(|step| step.repeats as usize + 1).sum();
                let (shared, entry) = life.steps.split_at(life.steps.len() - later);
                landing.cell = entry[0].cell;
                steps.splice(..0, shared.iter().copied());
            }
            lives.push(Life { start: Some(robot.start), steps, ending: fate_of(robot) });
        }
        Run::new(timeline.is_won(), lives)
    }
}

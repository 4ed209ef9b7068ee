//! One self-consistent run, and the world as it was in it.

pub(crate) mod history;
pub(crate) mod legs;
pub(crate) mod memo;
mod passages;
mod replay;
pub(crate) mod rerun;
pub(crate) mod run;
mod step;
mod stored;
mod world;

use std::sync::OnceLock;

pub use replay::replay;
pub use step::{Ending, Jump, Pose, Robot, Step, StepId};
pub use world::{Door, Glide, Presence, World};

use crate::maze::geometry::Cell;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::Fact;
use history::{Answers, History};
use legs::Legs;
use passages::Life;

/// A complete run of all robots in which every fact that was read is what the run's own events make it.
///
/// Every value of this type has been replayed against the rules, also one that was deserialized. So that it can be,
/// it carries its level and program.
///
/// ```
/// use novikov::{Cell, Level, Limits, Program, Timeline};
///
/// let report = novikov::check(&Level::parse("$R:2,,@")?, &Program::parse("fd; fd;")?, &Limits::default())?;
/// let timeline = report.witness.expect("a win has a witness");
/// assert_eq!(timeline.robots()[0].steps[1].cell, Cell::new(2, 0));
///
/// let stored = serde_json::to_string(&timeline)?;
/// assert_eq!(serde_json::from_str::<Timeline>(&stored)?, timeline);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Timeline {
    level: Level,
    program: Program,
    robots: Robots,
    history: History,
    missed_targets: Vec<Cell>,
    /// The first tick at which each target that was reached is stood on.
    first_hits: Vec<(Cell, crate::maze::geometry::Tick)>,
    legs: OnceLock<Legs>,
}

#[derive(Clone, Debug)]
enum Robots {
    Spelled(Vec<Robot>),
    /// The timelines of a list share their passages. Copying the steps costs more than checking them, so it waits until
    /// they are asked for.
    Strung(Vec<Life>, OnceLock<Vec<Robot>>),
}

impl Timeline {
    /// Whether no robot crashed or faulted, and every target was stood on.
    pub fn is_won(&self) -> bool {
        let is_anyone_lost = match &self.robots {
            Robots::Spelled(robots) => robots.iter().any(|robot| robot.ending.loses()),
            Robots::Strung(lives, _) => lives.iter().any(|life| life.ending().loses()),
        };
        self.missed_targets.is_empty() && !is_anyone_lost
    }

    /// Every robot: each start in reading order, followed by its copies.
    pub fn robots(&self) -> &[Robot] {
        match &self.robots {
            Robots::Spelled(robots) => robots,
            Robots::Strung(lives, robots) => {
                robots.get_or_init(|| lives.iter().enumerate().map(|(start, life)| life.spelled_out(start)).collect())
            }
        }
    }

    /// The targets that no robot stood on, in reading order.
    pub fn missed_targets(&self) -> &[Cell] {
        &self.missed_targets
    }

    /// The hidden bits that some robot met, in order, each with whether it is 1.
    pub fn bits(&self) -> impl Iterator<Item = (u32, bool)> {
        self.history.bits.iter().map(|met| (met.bit, met.value))
    }

    /// Whether `fact` is true here, whether or not a robot read it. A hidden bit that no robot met gives `None`.
    pub fn fact(&self, fact: Fact) -> Option<bool> {
        match fact {
            Fact::Bit { bit } => self.history.bit(bit),
            _ => Some(self.history.on(&self.level).holds(fact)),
        }
    }

    /// The level that it is a timeline of.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The program that its robots ran.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The memory of its steps, in lists that grow by doubling, with their share of the history.
    pub(crate) fn bytes(&self) -> usize {
        self.robots().iter().map(|robot| size_of::<Robot>() + 3 * size_of_val(&robot.steps[..])).sum()
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }
}

impl PartialEq for Timeline {
    fn eq(&self, other: &Timeline) -> bool {
        (&self.history, self.robots(), &self.level, &self.program)
            == (&other.history, other.robots(), &other.level, &other.program)
    }
}

impl Eq for Timeline {}

//! What each robot of a timeline did.

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Span;
use crate::maze::geometry::{Cell, Heading, Sight, Tick};
use crate::maze::lang::{Action, Fault, Idle};
use crate::maze::rules::action::{End, Hazard, Vehicle};

/// One robot's whole life, in the order in which it lived it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Robot {
    /// Which of the level's starts it descends from, in reading order.
    pub start: usize,
    /// The step whose portal made it, if it is a copy.
    pub copied_from: Option<StepId>,
    /// Where it first is: on its start at tick 0, or at a portal's destination.
    pub first: Pose,
    /// Its actions. A copy's first step is the end of the action that made it: it lands, and may look.
    pub steps: Vec<Step>,
    /// Why it only slept from some point on, if it did. Those steps have no span.
    pub idle: Option<Idle>,
    /// How it left the world.
    pub ending: Ending,
}

/// Where a robot is and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Pose {
    /// The tick.
    pub tick: Tick,
    /// The cell.
    pub cell: Cell,
    /// The way it faces.
    pub heading: Heading,
    /// The energy that it has left.
    pub energy: u32,
}

/// Names a step by its indices in [`Timeline::robots`](crate::Timeline::robots) and [`Robot::steps`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct StepId {
    /// The robot.
    pub robot: usize,
    /// Its step.
    pub step: usize,
}

/// One action, or a stretch of identical sleeps by an idle robot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Step {
    /// What it did.
    pub action: Action,
    /// The tick at which it stood on its cell, or crashed there, before any jump.
    pub tick: Tick,
    /// That cell.
    pub cell: Cell,
    /// The way it faced.
    pub heading: Heading,
    /// The energy that it had left afterwards.
    pub energy: u32,
    /// Whether the cell ahead stopped it, so that it stayed where it was.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bumped: bool,
    /// Whether it held a box afterwards.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub holding: bool,
    /// What it saw, if it looked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saw: Option<Sight>,
    /// The statement that it ran, unless it was idle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    /// Where a portal, time tile or rewind then took it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jump: Option<Box<Jump>>,
    /// How many more times an idle robot did the same. The other fields describe the first time, and
    /// [`Robot::actions`] spells out the rest.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub repeats: u32,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// A move through space or time at the end of an action.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Jump {
    /// What moved the robot.
    pub by: Vehicle,
    /// Where it landed.
    pub cell: Cell,
    /// When it landed.
    pub tick: Tick,
    /// The new robots that landed at the portal's other destinations.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<usize>,
}

/// How a robot left the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text says what its fields are")]
pub enum Ending {
    /// It used up its energy.
    Spent,
    /// It reached the level's deadline, or would have landed after it.
    Deadline,
    /// It entered a portal that has no destination.
    Left,
    /// It came to be in the very same state as the copy `into`, which stands for both from then on.
    Merged { into: usize },
    /// It ran into a `hazard` in its last step, which loses the timeline.
    Crashed { hazard: Hazard },
    /// Its program made the `fault` at `span`, which loses the timeline.
    Faulted { fault: Fault, span: Span },
}

impl Ending {
    /// A fault gives none, since its place is in a program.
    pub(crate) fn of(end: End) -> Option<Ending> {
        match end {
            End::Spent => Some(Ending::Spent),
            End::Deadline => Some(Ending::Deadline),
            End::NoExit => Some(Ending::Left),
            End::Crash(hazard) => Some(Ending::Crashed { hazard }),
            End::Fault(..) => None,
        }
    }

    /// Whether it loses the timeline.
    pub fn loses(self) -> bool {
        matches!(self, Ending::Crashed { .. } | Ending::Faulted { .. })
    }
}

impl Step {
    /// Whether it walked onto its cell.
    pub(crate) fn enters(&self) -> bool {
        self.action.walks() && !self.bumped
    }

    /// Where and when the robot is afterwards, past any jump.
    pub(crate) fn landing(&self) -> (Cell, Tick) {
        self.jump.as_ref().map_or((self.cell, self.tick), |jump| (jump.cell, jump.tick))
    }

    /// How many jumps to an earlier tick it makes, with its repeats. Each begins a new self.
    pub(crate) fn times_back(&self) -> u32 {
        if self.landing().1 < self.tick { self.repeats.saturating_add(1) } else { 0 }
    }

    /// How many of those it makes by staying on a time gate. A player doesn't take them for new selves.
    pub(crate) fn stays_back(&self) -> u32 {
        let stays = !self.enters() && self.jump.as_ref().is_some_and(|jump| jump.by == Vehicle::TimeGate);
        if stays { self.times_back() } else { 0 }
    }

    /// The ticks from one repeat to the next.
    pub(crate) fn stride(&self) -> Tick {
        self.jump.as_ref().map_or(1, |jump| jump.tick + 1 - self.tick)
    }

    /// The single action that is this step's repeat number `repeat`, from 0.
    pub(crate) fn nth(&self, repeat: u32) -> Step {
        let later = Tick::from(repeat).saturating_mul(self.stride());
        let mut step = Step {
            tick: self.tick.saturating_add(later),
            energy: self.energy.saturating_sub(repeat),
            repeats: 0,
            ..self.clone()
        };
        if let Some(jump) = &mut step.jump {
            jump.tick = jump.tick.saturating_add(later);
        }
        step
    }
}

impl StepId {
    /// How many times its robot had gone back in time before it. A copy has lived its original's past.
    pub(crate) fn generation(self, robots: &[Robot]) -> u32 {
        self.earlier_steps(robots).map(Step::times_back).sum()
    }

    /// How many of those times it only stayed on a time gate.
    pub(crate) fn stays(self, robots: &[Robot]) -> u32 {
        self.earlier_steps(robots).map(Step::stays_back).sum()
    }

    /// What its robot lived through before it, latest first.
    pub(crate) fn earlier_steps(self, robots: &[Robot]) -> impl Iterator<Item = &Step> {
        let lineage = std::iter::successors(Some(self), |at| robots[at.robot].copied_from);
        lineage.flat_map(|at| robots[at.robot].steps.iter().take(at.step).rev())
    }
}

impl Robot {
    /// Its steps with every repeat spelled out, one for each action.
    pub fn actions(&self) -> impl Iterator<Item = Step> {
        self.steps.iter().flat_map(|step| (0..=step.repeats).map(|repeat| step.nth(repeat)))
    }
}

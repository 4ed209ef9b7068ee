//! Each robot's life as key frames, cut into legs at its jumps in time.
//!
//! The size of the result is bounded: a long wait is two key frames, and the middle of a very long life is left
//! out, which the leg before the cut says.

use serde::Serialize;

use super::markup::self_colour;
use crate::base::diagnostic::Span;
use crate::base::limits::{Meter, Stop};
use crate::maze::check;
use crate::maze::geometry::{Cell, Heading, Sight, Tick};
use crate::maze::lang::Action;
use crate::maze::rules::action::Vehicle;
use crate::maze::timeline::legs::{self, Leg};
use crate::maze::timeline::{Ending, Robot, Step, Timeline};

pub(super) const MOST_ROBOTS: usize = 500;
/// The most steps that are shown of all robots together.
const MOST_STEPS: usize = 10_000;
/// An idle robot on a time tile jumps again and again. This many of the first jumps are shown, and the last.
const FIRST_REPEATS: u32 = 2;
/// What a key frame and its JSON take, by a cautious estimate.
const FRAME_BYTES: usize = 1024;

/// A robot at one tick, just after an action or a landing.
#[derive(Clone, Debug, Serialize)]
pub(super) struct KeyFrame {
    #[serde(skip)]
    pub tick: Tick,
    /// The moment of `tick`, once the clock is known.
    pub at: usize,
    #[serde(skip)]
    pub step: Option<usize>,
    pub cell: Cell,
    /// The portal through which it came to `cell` in this tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<Cell>,
    pub heading: Heading,
    energy: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    holding: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    saw: Option<Sight>,
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<Span>,
    /// What it has just done, in a word or two.
    deed: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RouteEnd {
    Jump,
    /// The next steps are left out.
    Cut,
    Harm,
    End,
}

/// A leg of one robot's life, or the part of one that is shown. It has at least one frame.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Route {
    pub robot: usize,
    #[serde(skip)]
    pub generation: u32,
    /// Which self of its robot it is to a player, from 1.
    #[serde(skip)]
    pub nth_self: u32,
    /// Counts the selves of all robots, in order.
    #[serde(rename = "self")]
    pub self_number: usize,
    pub name: String,
    /// The name, short enough to write on the robot.
    pub badge: String,
    pub colour: &'static str,
    pub frames: Vec<KeyFrame>,
    pub exit: RouteEnd,
    pub exit_text: String,
    /// The statement at which it faults, once its last action is complete.
    fault: Option<Span>,
    /// The earliest tick to which the robot later goes back. From then on, this self is a ghost.
    #[serde(skip)]
    pub relived_from: Option<Tick>,
}

impl Route {
    pub fn first(&self) -> &KeyFrame {
        &self.frames[0]
    }

    pub fn last(&self) -> &KeyFrame {
        &self.frames[self.frames.len() - 1]
    }
}

/// The legs of at most [`MOST_ROBOTS`] robots, by robot and then in the order lived: the first, and the one that fails.
pub(super) fn legs(timeline: &Timeline, meter: &Meter) -> Result<Vec<Route>, Stop> {
    let last = check::failing_robot(timeline).unwrap_or(0).max(MOST_ROBOTS - 1);
    let robots = &timeline.robots()[..timeline.robots().len().min(last + 1)];
    meter.work(robots.len())?;
    let lives = robots.iter().zip(legs::by_robot(robots)).enumerate();
    let shown: Vec<_> = lives.filter(|&(number, _)| number < MOST_ROBOTS - 1 || number == last).collect();
    let all_steps: usize = shown.iter().map(|(_, (robot, _))| robot.steps.len()).sum();
    let allowance = if all_steps <= MOST_STEPS { MOST_STEPS } else { MOST_STEPS / shown.len() };
    let mut legs = Vec::new();
    for (_, (robot, life)) in shown {
        meter.hold(FRAME_BYTES * 2 * (robot.steps.len().min(allowance) + 8))?;
        legs.extend(Cutter::new(robot, &life).cut(allowance, meter)?);
    }
    name_selves(&mut legs, timeline.robots().len());
    Ok(legs)
}

fn name_selves(legs: &mut [Route], robots: usize) {
    let travels = legs.iter().any(|leg| leg.nth_self > 1);
    for (one_self, number) in legs.chunk_by_mut(|a, b| (a.robot, a.nth_self) == (b.robot, b.nth_self)).zip(0..) {
        for leg in one_self {
            let (robot, nth) = (leg.robot, leg.nth_self);
            (leg.name, leg.badge) = match (robots > 1, travels) {
                (false, false) => ("the robot".into(), String::new()),
                (false, true) => (format!("self {nth}"), nth.to_string()),
                (true, false) => (format!("robot {robot}"), robot.to_string()),
                (true, true) => (format!("self {nth} of robot {robot}"), format!("{robot}.{nth}")),
            };
            (leg.self_number, leg.colour) = (number, self_colour(number));
        }
    }
}

/// Draws the legs of one life, and cuts them further where steps are left out.
struct Cutter<'c> {
    robot: &'c Robot,
    life: &'c [Leg],
    frames: Vec<KeyFrame>,
    legs: Vec<Route>,
}

impl<'c> Cutter<'c> {
    fn new(robot: &'c Robot, life: &'c [Leg]) -> Cutter<'c> {
        let first = KeyFrame {
            tick: robot.first.tick,
            at: 0,
            step: None,
            cell: robot.first.cell,
            via: None,
            heading: robot.first.heading,
            energy: robot.first.energy,
            holding: false,
            saw: None,
            span: None,
            deed: "starts",
        };
        Cutter { robot, life, frames: vec![first], legs: Vec::new() }
    }

    fn cut(mut self, allowance: usize, meter: &Meter) -> Result<Vec<Route>, Stop> {
        let Robot { steps, ending, .. } = self.robot;
        let left_out = allowance * 3 / 4..steps.len().saturating_sub(allowance - allowance * 3 / 4);
        for (index, step) in steps.iter().enumerate() {
            meter.work(4)?;
            if !left_out.contains(&index) {
                self.add_repeats(index, step);
            } else if index == left_out.start {
                self.close((index, 0), RouteEnd::Cut, format!("takes {} steps that are not shown", left_out.len()));
            }
        }
        self.close((steps.len(), 0), if ending.loses() { RouteEnd::Harm } else { RouteEnd::End }, describe(*ending));
        Ok(self.legs)
    }

    fn add_repeats(&mut self, index: usize, step: &Step) {
        let shown_first = if step.stride() == 1 { 1 } else { FIRST_REPEATS };
        (0..shown_first.min(step.repeats)).for_each(|repeat| self.add(index, repeat));
        if step.stride() != 1 && step.repeats > shown_first {
            let text = format!("makes the same jump {} more times, which are not shown", step.repeats - shown_first);
            self.close((index, shown_first), RouteEnd::Cut, text);
        }
        self.add(index, step.repeats);
    }

    fn add(&mut self, index: usize, repeat: u32) {
        let step = &self.robot.steps[index].nth(repeat);
        let Step { tick, cell, heading, energy, holding, saw, span, .. } = *step;
        let frame = KeyFrame {
            tick,
            at: 0,
            step: Some(index),
            cell,
            via: None,
            heading,
            energy,
            holding,
            saw,
            span,
            deed: deed(step),
        };
        // A copy's first step is its landing, at the tick of its first pose.
        self.frames.pop_if(|last| last.tick == tick);
        match &step.jump {
            None => self.frames.push(frame),
            Some(jump) if jump.tick == tick => {
                self.frames.push(KeyFrame {
                    cell: jump.cell,
                    via: Some(cell).filter(|&cell| cell != jump.cell),
                    ..frame
                });
            }
            Some(jump) => {
                self.frames.push(KeyFrame { saw: None, ..frame });
                let how = match jump.by {
                    Vehicle::Rewind => "rewinds",
                    _ if jump.tick < tick => "jumps back",
                    _ => "jumps ahead",
                };
                self.close((index, repeat), RouteEnd::Jump, format!("{how} to tick {}", jump.tick));
                self.frames.push(KeyFrame { tick: jump.tick, cell: jump.cell, deed: "lands", ..frame });
            }
        }
    }

    /// Ends the route at one repeat of one step.
    fn close(&mut self, (index, repeat): (usize, u32), exit: RouteEnd, exit_text: String) {
        let leg = legs::leg_of(self.life, index);
        let so_far = |count: fn(&Step) -> u32| self.robot.steps.get(index).map_or(0, count).min(repeat);
        let generation = leg.generation + so_far(Step::times_back);
        self.legs.push(Route {
            robot: leg.robot,
            generation,
            nth_self: generation - leg.stays - so_far(Step::stays_back) + 1,
            self_number: 0,
            name: String::new(),
            badge: String::new(),
            colour: "",
            frames: std::mem::take(&mut self.frames),
            exit,
            exit_text,
            fault: match self.robot.ending {
                Ending::Faulted { span, .. } if exit == RouteEnd::Harm => Some(span),
                _ => None,
            },
            relived_from: Some(leg.relived_from).filter(|&tick| tick < Tick::MAX),
        });
    }
}

fn deed(step: &Step) -> &'static str {
    match (step.action, step.saw) {
        _ if step.span.is_none() => "idles",
        _ if step.bumped => "bumps",
        (_, Some(Sight::Open)) => "sees open",
        (_, Some(Sight::Closed)) => "sees closed",
        (Action::Forward, _) => "walks",
        (Action::North, _) => "walks north",
        (Action::South, _) => "walks south",
        (Action::East, _) => "walks east",
        (Action::West, _) => "walks west",
        (Action::Left, _) => "turns left",
        (Action::Right, _) => "turns right",
        (Action::Look, _) => "looks",
        (Action::Sleep, _) => "sleeps",
        (Action::Record, _) => "records",
        (Action::Rewind, _) => "runs rewind",
        (Action::Grab, _) => "grabs",
        (Action::Drop, _) => "drops",
    }
}

fn describe(ending: Ending) -> String {
    match ending {
        Ending::Spent => "runs out of energy".into(),
        Ending::Deadline => "reaches the deadline".into(),
        Ending::Left => "leaves by a portal".into(),
        Ending::Merged { into } => format!("goes on as robot {into}"),
        Ending::Crashed { .. } => "crashes".into(),
        Ending::Faulted { span, .. } => format!("faults on line {}", span.line),
    }
}

//! Each robot's life as key frames, cut into legs at its jumps in time.
//!
//! The size of the result is bounded: a long wait is two key frames, and the middle of a very long life is left
//! out, which the leg before the cut says.

use serde::Serialize;

use super::markup::self_colour;
use crate::diagnostic::Span;
use crate::geometry::{Cell, Heading, Sight, Tick};
use crate::lang::Action;
use crate::limits::{Meter, Stop};
use crate::rules::action::Vehicle;
use crate::timeline::{Ending, Robot, Step, Timeline};

pub(super) const MOST_ROBOTS: usize = 500;
/// The most steps that are shown of all robots together.
const MOST_STEPS: usize = 10_000;
/// An idle robot on a time tile jumps again and again. This many of the first jumps are shown, and the last.
const FIRST_REPEATS: u32 = 2;
/// What a key frame and its JSON take, by a cautious estimate.
const BEAT_BYTES: usize = 1024;

/// A robot at one tick, just after an action or a landing.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Beat {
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
pub(super) enum Exit {
    Jump,
    /// The next steps are left out.
    Cut,
    Harm,
    End,
}

/// A stretch of one robot's life in which its tick only rises. It has at least one beat.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Leg {
    pub robot: usize,
    #[serde(skip)]
    pub generation: u32,
    /// Counts the selves of all robots, in order.
    #[serde(rename = "self")]
    pub self_number: usize,
    pub name: String,
    /// The name, short enough to write on the robot.
    pub badge: String,
    pub colour: &'static str,
    pub beats: Vec<Beat>,
    pub exit: Exit,
    pub exit_text: String,
    /// The earliest tick to which the robot later goes back. From then on, this self is a ghost.
    #[serde(skip)]
    pub relived_from: Option<Tick>,
}

impl Leg {
    pub fn first(&self) -> &Beat {
        &self.beats[0]
    }

    pub fn last(&self) -> &Beat {
        &self.beats[self.beats.len() - 1]
    }
}

/// The legs of the first [`MOST_ROBOTS`] robots, by robot and then in the order lived.
pub(super) fn legs(timeline: &Timeline, meter: &Meter) -> Result<Vec<Leg>, Stop> {
    let robots = &timeline.robots()[..timeline.robots().len().min(MOST_ROBOTS)];
    let all_steps: usize = robots.iter().map(|robot| robot.steps.len()).sum();
    let allowance = if all_steps <= MOST_STEPS { MOST_STEPS } else { MOST_STEPS / robots.len() };
    let mut legs = Vec::new();
    for (number, robot) in robots.iter().enumerate() {
        let generation = robot.copied_from.map_or(0, |from| from.generation(robots));
        // A lineage may hold nearly all the steps.
        meter.work(all_steps)?;
        meter.hold(BEAT_BYTES * 2 * (robot.steps.len().min(allowance) + 8))?;
        legs.extend(Cutter::new(number, robot, generation).cut(robot, allowance, meter)?);
    }
    name_selves(&mut legs, timeline.robots().len());
    Ok(legs)
}

fn name_selves(legs: &mut [Leg], robots: usize) {
    let travels = legs.iter().any(|leg| leg.generation > 0);
    for (one_self, number) in legs.chunk_by_mut(|a, b| (a.robot, a.generation) == (b.robot, b.generation)).zip(0..) {
        for leg in one_self {
            let (robot, nth) = (leg.robot, leg.generation + 1);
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

struct Cutter {
    robot: usize,
    generation: u32,
    beats: Vec<Beat>,
    legs: Vec<Leg>,
}

impl Cutter {
    fn new(number: usize, robot: &Robot, generation: u32) -> Cutter {
        let first = Beat {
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
        Cutter { robot: number, generation, beats: vec![first], legs: Vec::new() }
    }

    fn cut(mut self, robot: &Robot, allowance: usize, meter: &Meter) -> Result<Vec<Leg>, Stop> {
        let left_out = allowance * 3 / 4..robot.steps.len().saturating_sub(allowance - allowance * 3 / 4);
        for (index, step) in robot.steps.iter().enumerate() {
            meter.work(4)?;
            if !left_out.contains(&index) {
                self.add_repeats(index, step);
                continue;
            }
            if index == left_out.start {
                self.close(Exit::Cut, format!("takes {} steps that are not shown", left_out.len()), None);
            }
            self.generation += step.times_back();
        }
        let exit = if robot.ending.loses() { Exit::Harm } else { Exit::End };
        self.close(exit, describe(robot.ending), None);
        let mut earliest = None;
        for leg in self.legs.iter_mut().rev() {
            earliest = leg.relived_from.into_iter().chain(earliest).min();
            leg.relived_from = earliest;
        }
        Ok(self.legs)
    }

    fn add_repeats(&mut self, index: usize, step: &Step) {
        let shown_first = if step.stride() == 1 { 1 } else { FIRST_REPEATS };
        (0..shown_first.min(step.repeats)).for_each(|repeat| self.add(index, &step.nth(repeat)));
        if step.stride() != 1 && step.repeats > shown_first {
            let skipped = step.repeats - shown_first;
            self.close(Exit::Cut, format!("makes the same jump {skipped} more times, which are not shown"), None);
            self.generation += step.times_back().min(skipped);
        }
        self.add(index, &step.nth(step.repeats));
    }

    fn add(&mut self, index: usize, step: &Step) {
        let Step { tick, cell, heading, energy, holding, saw, span, .. } = *step;
        let beat = Beat {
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
        self.beats.pop_if(|last| last.tick == tick);
        match &step.jump {
            None => self.beats.push(beat),
            Some(jump) if jump.tick == tick => {
                self.beats.push(Beat { cell: jump.cell, via: Some(cell).filter(|&cell| cell != jump.cell), ..beat });
            }
            Some(jump) => {
                self.beats.push(Beat { saw: None, ..beat });
                let how = match jump.by {
                    Vehicle::Rewind => "rewinds",
                    _ if jump.tick < tick => "jumps back",
                    _ => "jumps ahead",
                };
                let relived_from = Some(jump.tick).filter(|&landing| landing < tick);
                self.close(Exit::Jump, format!("{how} to tick {}", jump.tick), relived_from);
                self.generation += step.times_back();
                self.beats.push(Beat { tick: jump.tick, cell: jump.cell, deed: "lands", ..beat });
            }
        }
    }

    fn close(&mut self, exit: Exit, exit_text: String, relived_from: Option<Tick>) {
        self.legs.push(Leg {
            robot: self.robot,
            generation: self.generation,
            self_number: 0,
            name: String::new(),
            badge: String::new(),
            colour: "",
            beats: std::mem::take(&mut self.beats),
            exit,
            exit_text,
            relived_from,
        });
    }
}

fn deed(step: &Step) -> &'static str {
    match (step.action, step.saw) {
        _ if step.span.is_none() => "idles",
        (_, Some(Sight::Open)) => "sees open",
        (_, Some(Sight::Closed)) => "sees closed",
        (Action::Forward, _) => "walks",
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

//! An index from a tick to the robots that are in the world at it.
//!
//! A life is cut at its jumps in time into *legs*. The legs are sorted by their first tick and read as a balanced
//! tree, in which the middle of a range holds the range's latest tick. A look-up is logarithmic for each leg found.

use std::ops::Range;

use super::step::Robot;
use crate::base::sort::CompactSort;
use crate::maze::geometry::Tick;

/// A stretch of one robot's life in which its tick only rises, or one repeated jump of an idle robot.
#[derive(Clone, Debug)]
pub(crate) struct Leg {
    pub robot: usize,
    /// The leg begins where the step before these landed, or at the robot's first pose.
    pub steps: Range<usize>,
    pub first_tick: Tick,
    pub last_tick: Tick,
    /// How many times the robot has gone back in time before this leg.
    pub generation: u32,
    /// How many of those times it only stayed on a time gate.
    pub stays: u32,
    /// The earliest tick to which the robot goes back after this leg.
    pub relived_from: Tick,
    latest_below: Tick,
}

#[derive(Clone, Debug)]
pub(super) struct Legs(Vec<Leg>);

impl Legs {
    pub fn new(robots: &[Robot]) -> Legs {
        let mut legs = by_robot(robots).concat();
        legs.order_by_key(|leg| leg.first_tick);
        fill_latest(&mut legs);
        Legs(legs)
    }

    /// The first and last tick at which any robot is in the world.
    pub fn span(&self) -> (Tick, Tick) {
        self.0.first().map_or((0, 0), |first| (first.first_tick, self.0[self.0.len() / 2].latest_below))
    }

    /// The legs whose ticks surround `tick`, by robot and then in the order lived.
    pub fn at(&self, tick: Tick) -> Vec<&Leg> {
        let mut found = Vec::new();
        collect(&self.0, tick, &mut found);
        found.order_by_key(|leg| (leg.robot, leg.steps.start, leg.steps.end));
        found
    }
}

/// The legs of each robot, in the order lived.
pub(crate) fn by_robot(robots: &[Robot]) -> Vec<Vec<Leg>> {
    let mut lives: Vec<Vec<Leg>> = Vec::new();
    for (number, robot) in robots.iter().enumerate() {
        // A copy has lived its original's past.
        let past = robot.copied_from.map(|from| leg_of(&lives[from.robot], from.step));
        lives.push(cut(number, robot, past.map_or((0, 0), |leg| (leg.generation, leg.stays))));
    }
    lives
}

/// The leg of `life` in which `step` is taken, or the last.
pub(crate) fn leg_of(life: &[Leg], step: usize) -> &Leg {
    &life[life.partition_point(|leg| leg.steps.end <= step).min(life.len() - 1)]
}

fn cut(number: usize, robot: &Robot, mut returns: (u32, u32)) -> Vec<Leg> {
    let mut legs = Vec::new();
    let leg = |step: usize, tick, (generation, stays)| Leg {
        robot: number,
        steps: step..step,
        first_tick: tick,
        last_tick: tick,
        generation,
        stays,
        relived_from: Tick::MAX,
        latest_below: tick,
    };
    let mut current = leg(0, robot.first.tick, returns);
    for (at, step) in robot.steps.iter().enumerate() {
        let last = step.nth(step.repeats);
        let landing = last.jump.as_ref().map(|jump| jump.tick).filter(|&tick| tick != last.tick);
        if let (Some(landing), 1..) = (landing, step.repeats) {
            legs.push(current.clone());
            let ticks = [current.last_tick, step.tick, last.tick, landing];
            current = leg(at, ticks.into_iter().fold(landing, Tick::min), returns);
            current.last_tick = ticks.into_iter().fold(landing, Tick::max);
        } else {
            current.last_tick = last.tick;
        }
        current.steps.end = at + 1;
        if let Some(landing) = landing {
            if landing < last.tick {
                returns = (returns.0 + step.times_back(), returns.1 + step.stays_back());
                current.relived_from = landing;
            }
            legs.push(std::mem::replace(&mut current, leg(at + 1, landing, returns)));
        }
    }
    legs.push(current);
    for at in (1..legs.len()).rev() {
        legs[at - 1].relived_from = legs[at - 1].relived_from.min(legs[at].relived_from);
    }
    legs
}

fn fill_latest(legs: &mut [Leg]) -> Tick {
    let (before, rest) = legs.split_at_mut(legs.len() / 2);
    let Some((middle, after)) = rest.split_first_mut() else { return Tick::MIN };
    middle.latest_below = middle.last_tick.max(fill_latest(before)).max(fill_latest(after));
    middle.latest_below
}

fn collect<'l>(legs: &'l [Leg], tick: Tick, found: &mut Vec<&'l Leg>) {
    let (before, rest) = legs.split_at(legs.len() / 2);
    let Some((middle, after)) = rest.split_first().filter(|(middle, _)| middle.latest_below >= tick) else { return };
    collect(before, tick, found);
    if middle.first_tick <= tick {
        found.extend((tick <= middle.last_tick).then_some(middle));
        collect(after, tick, found);
    }
}

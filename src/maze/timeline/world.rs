//! The whole world at one moment, for drawing it without knowing the rules.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Timeline;
use super::legs::{Leg, Legs};
use super::step::{Ending, Pose, Robot, Step};
use crate::base::sort::CompactSort;
use crate::maze::geometry::{Cell, Heading, Sight, Tick, repeats_at};
use crate::maze::level::Level;
use crate::maze::rules::facts::Fact;
use crate::maze::rules::terrain::{self, Condition};

/// A robot that idles on a time gate is there once for each energy that it has, which may be a billion times.
const LARGEST_CROWD: usize = 1000;

/// Everything that can change, as it is at one tick. The rest is in the [`Level`].
///
/// ```
/// use novikov::{Level, Limits, Program};
///
/// let report = novikov::check(&Level::parse("$R:3,+:0,[:0,@")?, &Program::parse("fd; fd; fd;")?, &Limits::default())?;
/// let timeline = report.witness.expect("a win has a witness");
/// assert_eq!(timeline.world_at(0).doors[0].open, Some(false));
/// assert_eq!(timeline.world_at(1).doors[0].open, Some(true));
/// assert_eq!(timeline.positions_at(1.25)[0].x, 1.25);
/// # Ok::<(), novikov::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct World {
    /// The tick.
    pub tick: Tick,
    /// The ticks until the level's deadline, or 0 once it has passed.
    pub time_left: Option<Tick>,
    /// Every self of every robot, by robot and then in the order lived. Of a robot that idles through one tick
    /// again and again, the first 1,000 selves are listed.
    pub selves: Vec<Presence>,
    /// The cells on which a box rests. Held boxes are with their [`selves`](World::selves).
    pub boxes: Vec<Cell>,
    /// The signals that are on, in order.
    pub signals: Vec<u32>,
    /// Every door, in reading order.
    pub doors: Vec<Door>,
    /// The targets that have been stood on at this tick or an earlier one.
    pub targets_hit: Vec<Cell>,
}

/// One self at one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Presence {
    /// Its index in [`Timeline::robots`].
    pub robot: usize,
    /// The index of the step that brought it here. A robot on its start has none.
    pub step: Option<usize>,
    /// How many times it has gone back in time so far.
    pub generation: u32,
    /// Whether the robot later comes back to this tick or an earlier one, which makes this self its ghost.
    pub ghost: bool,
    /// Its cell. After a portal, that is the destination.
    pub cell: Cell,
    /// The portal through which it came in this tick.
    pub via: Option<Cell>,
    /// The way it faces.
    pub heading: Heading,
    /// The energy that it has left.
    pub energy: u32,
    /// Whether it holds a box.
    pub holding: bool,
    /// How it ends, if this is its last moment.
    pub ending: Option<Ending>,
}

/// A timed, signal or hidden door at one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Door {
    /// Its cell.
    pub cell: Cell,
    /// Whether it is safe to stand in, unless a hidden bit that no robot met decides that.
    pub open: Option<bool>,
    /// What `look` would see, unless a hidden bit that no robot met decides that.
    pub looks: Option<Sight>,
    /// For a timed door, the ticks until it opens or closes.
    pub changes_in: Option<Tick>,
}

/// One self between two ticks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Glide {
    /// The self at the tick before.
    pub from: Presence,
    /// Its column, which is whole at a cell's centre.
    pub x: f64,
    /// Its row.
    pub y: f64,
    /// Its heading in degrees anticlockwise from right, from 0 up to 360.
    pub degrees: f64,
}

impl World {
    /// `signals` and `boxes` are, in order, all that may be on or there. `value` tells which are.
    pub(crate) fn new(
        level: &Level,
        tick: Tick,
        selves: Vec<Presence>,
        mut signals: Vec<u32>,
        mut boxes: Vec<Cell>,
        first_hits: impl Iterator<Item = (Cell, Tick)>,
        value: impl Fn(Fact) -> Option<bool>,
    ) -> World {
        signals.retain(|&signal| value(Fact::Signal { signal, tick }) == Some(true));
        boxes.retain(|&cell| value(Fact::Box { cell, tick }) == Some(true));
        World {
            tick,
            time_left: level.deadline().map(|deadline| deadline.saturating_sub(tick).max(0)),
            selves,
            boxes,
            signals,
            doors: level.index().doors.iter().map(|&cell| Door::new(level, cell, tick, &value)).collect(),
            targets_hit: first_hits.filter(|&(_, hit)| hit <= tick).map(|(cell, _)| cell).collect(),
        }
    }
}

impl Presence {
    pub(crate) fn at(Pose { cell, heading, energy, .. }: Pose, robot: usize, generation: u32, ghost: bool) -> Presence {
        Presence {
            robot,
            step: None,
            generation,
            ghost,
            cell,
            via: None,
            heading,
            energy,
            holding: false,
            ending: None,
        }
    }

    /// The same self after `step`, which has this `index`: where it stood, or where it `landed` at another tick.
    pub(crate) fn after(self, index: usize, step: &Step, landed: bool) -> Presence {
        let (destination, tick) = step.landing();
        let in_time = tick != step.tick;
        let cell = if landed || !in_time { destination } else { step.cell };
        let via = (!in_time && cell != step.cell).then_some(step.cell);
        let Step { heading, energy, holding, .. } = *step;
        Presence { step: Some(index), cell, via, heading, energy, holding, ..self }
    }
}

impl Door {
    fn new(level: &Level, cell: Cell, tick: Tick, value: impl Fn(Fact) -> Option<bool>) -> Door {
        let decide = |condition| match condition {
            Condition::Fixed(holds) => Some(holds),
            Condition::When(fact, wanted) => value(fact).map(|value| value == wanted),
        };
        let closed = decide(terrain::looks_closed(level, cell, tick));
        let change = level.tile(cell).changes_at().filter(|&change| change > tick);
        Door {
            cell,
            open: decide(terrain::deadly(level, cell, tick)).map(|deadly| !deadly),
            looks: closed.map(|closed| if closed { Sight::Closed } else { Sight::Open }),
            changes_in: change.map(|change| change.saturating_sub(tick)),
        }
    }
}

impl Glide {
    /// `selves_at` gives each self at a tick, with the step that takes it to the next.
    pub(crate) fn all_at<'s, S>(time: f64, selves_at: impl FnOnce(Tick) -> S) -> Vec<Glide>
    where
        S: IntoIterator<Item = (Presence, Option<&'s Step>)>,
    {
        if !time.is_finite() {
            return Vec::new();
        }
        let (tick, share) = (time.floor() as Tick, time - time.floor());
        let glide = |(from, next): (Presence, Option<&Step>)| {
            let (cell, heading) = next.map_or((from.cell, from.heading), |step| (step.cell, step.heading));
            let between = |from: i32, to: i32| f64::from(from) + share * f64::from(to - from);
            let quarter_turns = (heading as i32 - from.heading as i32 + 5) % 4 - 1;
            let degrees = (90.0 * between(from.heading as i32, from.heading as i32 + quarter_turns)).rem_euclid(360.0);
            Glide { from, x: between(from.cell.x, cell.x), y: between(from.cell.y, cell.y), degrees }
        };
        selves_at(tick).into_iter().map(glide).collect()
    }
}

impl Timeline {
    fn legs(&self) -> &Legs {
        self.legs.get_or_init(|| Legs::new(self.robots()))
    }

    /// From the first to the last tick at which a robot is in the world.
    pub fn ticks(&self) -> RangeInclusive<Tick> {
        let (first, last) = self.legs().span();
        first..=last
    }

    /// The world at any tick. The first call builds an index; after that, each thing in the answer takes
    /// logarithmic time.
    pub fn world_at(&self, tick: Tick) -> World {
        let selves = self.selves_at(tick).map(|(presence, _)| presence).collect();
        let signals = self.history.signals.iter().map(|flips| flips.signal).collect();
        let first_hits = self.first_hits.iter().copied();
        World::new(&self.level, tick, selves, signals, self.box_places(), first_hits, |fact| self.fact(fact))
    }

    /// Every cell on which a box ever rests, in order.
    pub(crate) fn box_places(&self) -> Vec<Cell> {
        let moved = self.history.boxes.iter().map(|flips| flips.cell);
        let mut places: Vec<_> = self.level.index().boxes.iter().copied().chain(moved).collect();
        places.order();
        places.dedup();
        places
    }

    pub(crate) fn door_at(&self, cell: Cell, tick: Tick) -> Door {
        Door::new(&self.level, cell, tick, |fact| self.fact(fact))
    }

    /// The earliest tick at which a robot stands on `target`.
    pub(crate) fn first_hit(&self, target: Cell) -> Option<Tick> {
        self.first_hits.binary_search_by_key(&target, |&(cell, _)| cell).ok().map(|at| self.first_hits[at].1)
    }

    /// Each self of the tick at or before `time`, part-way through its next action.
    ///
    /// A self glides to the cell that it walks into, and never across a jump. One that is about to jump in time or
    /// to leave the world stays where it is.
    pub fn positions_at(&self, time: f64) -> Vec<Glide> {
        Glide::all_at(time, |tick| self.selves_at(tick))
    }

    /// Each self at `tick`, with the step that takes it to the next tick.
    fn selves_at(&self, tick: Tick) -> impl Iterator<Item = (Presence, Option<&Step>)> {
        self.legs()
            .at(tick)
            .into_iter()
            .flat_map(move |leg| Stay { robot: &self.robots()[leg.robot], leg, tick }.selves())
    }
}

/// One leg at one of its ticks.
struct Stay<'t> {
    robot: &'t Robot,
    leg: &'t Leg,
    tick: Tick,
}

impl<'t> Stay<'t> {
    fn selves(&self) -> Vec<(Presence, Option<&'t Step>)> {
        let steps = &self.robot.steps[self.leg.steps.clone()];
        if let [step] = steps
            && step.repeats > 0
            && step.stride() != 1
        {
            return self.of_repeated_jump(step).map(|presence| (presence, None)).collect();
        }
        let begun = steps.partition_point(|step| step.tick <= self.tick);
        let presence = match (begun.checked_sub(1), self.leg.steps.start.checked_sub(1)) {
            (Some(at), _) => self.after(self.leg.steps.start + at, (self.tick - steps[at].tick) as u32, false),
            (None, Some(jumped)) => self.after(jumped, self.robot.steps[jumped].repeats, true),
            (None, None) => self.on_start(),
        };
        let still_repeating =
            steps[..begun].last().is_some_and(|step| self.tick < step.tick + Tick::from(step.repeats));
        vec![(presence, steps.get(begun).filter(|_| !still_repeating))]
    }

    /// The stands of an idle robot on a time tile, and its landings but the last, which begins the next leg.
    fn of_repeated_jump(&self, step: &Step) -> impl Iterator<Item = Presence> {
        let stride = step.stride();
        let stands = repeats_at(step.tick, stride, step.repeats + 1, self.tick).map(|repeat| (repeat, false));
        let landings = repeats_at(step.tick + stride - 1, stride, step.repeats, self.tick).map(|repeat| (repeat, true));
        landings.take(LARGEST_CROWD).chain(stands.take(LARGEST_CROWD)).map(move |(repeat, landed)| {
            let presence = self.after(self.leg.steps.start, repeat, landed);
            Presence {
                generation: presence.generation + if stride < 1 { repeat + u32::from(landed) } else { 0 },
                ..presence
            }
        })
    }

    fn on_start(&self) -> Presence {
        let Leg { robot, generation, relived_from, .. } = *self.leg;
        Presence {
            ending: self.robot.steps.is_empty().then_some(self.robot.ending),
            ..Presence::at(self.robot.first, robot, generation, relived_from <= self.tick)
        }
    }

    /// The self that took one repeat of a step: where it stood, or where it `landed` at another tick.
    fn after(&self, at: usize, repeat: u32, landed: bool) -> Presence {
        let step = &self.robot.steps[at];
        let in_time = step.landing().1 != step.tick;
        let is_last = at + 1 == self.robot.steps.len() && repeat == step.repeats && landed == in_time;
        Presence {
            energy: step.energy - repeat,
            ending: is_last.then_some(self.robot.ending),
            ..self.on_start().after(at, step, landed)
        }
    }
}

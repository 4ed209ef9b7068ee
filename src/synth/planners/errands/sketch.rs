//! Sketches: what an itinerary reads and causes in each of its timelines, at ticks that are still open.

use std::ops::Range;
use std::rc::Rc;

use super::itinerary::Place;
use super::knowledge::{Bit, Knowledge};
use super::timetable::{OpenTick, Timetable};
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::lang::Action;
use crate::maze::rules::facts::{Claim, Effect};
use crate::synth::planners::distinguishing::Separation;

/// An event that lasts from one open tick to another. The ticks in its effect mean nothing.
#[derive(Clone, Copy)]
pub(super) struct Cause {
    pub effect: Effect,
    pub from: OpenTick,
    pub until: OpenTick,
}

#[derive(Clone)]
pub(super) struct Read {
    /// Its tick means nothing.
    pub claim: Claim,
    pub at: OpenTick,
    /// The causes that come after it in its robot's life.
    pub later: Range<usize>,
    /// The first of those, if the same action causes it.
    pub own: Option<usize>,
    /// The timeline's threats that come before it in its robot's life.
    pub threats: Range<usize>,
    /// Whether it is a threat's look, whose other answer has a timeline of its own.
    pub is_threat: bool,
    pub place: Place,
}

#[derive(Clone)]
pub(super) enum Requirement {
    Read(Read),
    NoLater(OpenTick, OpenTick),
    /// Some read of the timeline is false.
    Contradiction,
}

/// Ticks that a robot lets pass, or takes back.
pub(super) struct Pause {
    pub since: OpenTick,
    pub until: OpenTick,
    /// Before which action it can sleep on a time portal, and the ticks that each such sleep adds.
    pub ride: Option<(usize, Tick)>,
    /// Before which action it sleeps for the rest.
    pub rest: Option<usize>,
}

impl Pause {
    /// Before which actions to sleep, and how often.
    pub fn sleeps(&self, timetable: &Timetable) -> [(usize, Tick); 2] {
        let span = timetable.tick(self.until) - timetable.tick(self.since);
        let (at, stride) = self.ride.unwrap_or((0, Tick::MAX));
        let rest = span.rem_euclid(stride);
        [(at, (span - rest) / stride), (self.rest.unwrap_or(usize::MAX), rest)]
    }
}

/// One robot's actions in one timeline, without its sleeps.
#[derive(Default)]
pub(super) struct Course {
    pub actions: Vec<Action>,
    pub pauses: Vec<Pause>,
    /// For each look, the number of actions up to and with it, and what it sees.
    pub looks: Vec<(usize, Sight)>,
    /// The course of the robot that it is a copy of.
    pub parent: Option<usize>,
    /// The actions since that course ended, or since the program began, before this one begins.
    pub lead_in: u32,
    /// The energy that its start gives it.
    pub energy: u32,
    /// How its copies are told apart, if it ends on a portal that makes some.
    pub copies: Option<Rc<Separation>>,
}

/// A run of all robots in which every read goes their way.
#[derive(Default)]
pub(super) struct Timeline {
    /// The bits that it depends on.
    pub bits: Knowledge,
    /// A robot's course comes before those of its copies.
    pub courses: Vec<Course>,
    pub causes: Vec<Cause>,
    pub requirements: Vec<Requirement>,
    pub threats: Vec<(Claim, OpenTick)>,
    /// The last tick of each self.
    pub ends: Vec<OpenTick>,
    pub missed: Vec<Cell>,
    /// The targets that are reached, each after so many requirements.
    pub hits: Vec<(Cell, usize)>,
    /// The bits that a robot acts on although it has no way to learn them.
    pub guesses: Vec<(Bit, Place)>,
    /// The last failure of an errand: where the errands for that case begin or would begin, and their depth.
    pub failure: Option<(Place, u8)>,
    pub has_failed_threat: bool,
}

impl Timeline {
    /// Whether it is lost, and so must contradict itself.
    pub fn is_void(&self) -> bool {
        !self.missed.is_empty()
    }

    pub fn reads(&self) -> impl DoubleEndedIterator<Item = &Read> {
        self.requirements.iter().filter_map(|it| if let Requirement::Read(read) = it { Some(read) } else { None })
    }
}

/// A cell that a robot passes on the way to one of its errands.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    pub place: Place,
    pub cell: Cell,
}

/// The timelines share one timetable. A robot that has seen the same in two of them waits alike in both, so their
/// pauses up to there are the same points: it is a conditional temporal network.
pub(super) struct Sketch {
    pub timetable: Timetable,
    pub timelines: Vec<Timeline>,
    pub trail: Vec<Footprint>,
    /// Whether some copies can't be told apart.
    pub has_twins: bool,
}

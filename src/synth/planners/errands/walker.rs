//! Takes one robot's actions through the rules with every read going its way, and notes what is read and caused.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::groping::Pose;
use super::itinerary::{Place, Role};
use super::routes::{shown_by, toll};
use super::sketch::{Cause, Course, Footprint, Pause, Read, Requirement, Timeline};
use super::timetable::{OpenTick, Timetable};
use super::tuning::TUNING;
use crate::maze::analysis::trial::{DAWN, unscripted};
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::lang::Action;
use crate::maze::level::Level;
use crate::maze::rules::action::{self, State, Vehicle};
use crate::maze::rules::facts::{Claim, Effect, Fact, Handling, Surroundings, WorldEvent};
use crate::maze::rules::terrain::{self, Condition};

/// A stretch of the program between two forks. The root is 0.
pub(super) type Branch = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Turning {
    Saw(Sight),
    Became(Role),
}

/// What the timelines of a sketch share while they are drawn.
#[derive(Default)]
pub(super) struct Canvas {
    pub timetable: Timetable,
    pub trail: Vec<Footprint>,
    /// Where boxes may be at some time.
    pub box_places: Vec<Cell>,
    pub keeps_tick_order: bool,
    pub branches: IndexSet<(Branch, Turning), FxBuildHasher>,
    /// The end of each pause, by its branch and its number in its course.
    pub pauses: FxHashMap<(Branch, usize), OpenTick>,
}

impl Canvas {
    pub fn branch_after(&mut self, branch: Branch, turning: Turning) -> Branch {
        self.branches.insert_full((branch, turning)).0 + 1
    }
}

/// Where and when a robot is, and where in the program.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// Its ticks and its energy mean nothing.
    pub state: State,
    pub now: OpenTick,
    pub record: OpenTick,
    pub branch: Branch,
    /// The first of the timeline's threats that it has made.
    pub first_threat: usize,
}

pub(super) struct Walker<'w> {
    level: &'w Level,
    canvas: &'w mut Canvas,
    pub timeline: &'w mut Timeline,
    pub at: Position,
    pub course: Course,
    /// The errand under way.
    pub place: Place,
    /// The robot and its copies, once a portal has made some.
    pub copies: Vec<Cell>,
    /// The action under way, with the cell that it is on and the tick that the rules are given for it.
    acting: (Action, Cell, Tick),
    /// The cause that goes on while the robot stays, and the ticks that it outlasts that by.
    stay: Option<(usize, Tick)>,
    /// A time portal into the future, if nothing has happened since the robot stood on it.
    spring: Option<(usize, Tick)>,
}

pub(super) fn can_change(fact: Fact, box_places: &[Cell]) -> bool {
    match fact {
        Fact::Signal { .. } => true,
        Fact::Box { cell, .. } => box_places.contains(&cell),
        Fact::Bit { .. } | Fact::Clash { .. } => false,
    }
}

impl<'w> Walker<'w> {
    pub fn new(level: &'w Level, canvas: &'w mut Canvas, timeline: &'w mut Timeline, at: Position) -> Walker<'w> {
        let (course, place, copies) = Default::default();
        let acting = (Action::Sleep, at.state.cell, 0);
        Walker { level, canvas, timeline, at, course, place, copies, acting, stay: None, spring: None }
    }

    pub fn pose(&self) -> Pose {
        (self.at.state.cell, self.at.state.heading)
    }

    /// The fact that a look at `cell` shows, if events can change it, and the value for which it looks closed.
    pub fn lamp(&self, cell: Cell) -> Option<(Fact, bool)> {
        shown_by(self.level, cell).filter(|&(fact, _)| can_change(fact, &self.canvas.box_places))
    }

    /// Looks, and goes on in the branch for `sight`. If events decide what is seen, they must make it so.
    pub fn look(&mut self, sight: Sight, is_threat: bool) {
        self.take(Action::Look);
        if let Some((fact, closes)) = self.lamp(self.at.state.cell.ahead(self.at.state.heading)) {
            let claim = Claim { fact, value: closes == (sight == Sight::Closed) };
            if is_threat {
                self.require(Requirement::Read(Read { is_threat, ..self.read_of(claim, self.at.now, None) }));
                self.timeline.threats.push((claim, self.at.now));
            } else {
                self.require_read(claim, self.at.now, None, TUNING.gate_depth);
            }
        }
        self.fork(sight);
    }

    pub fn fork(&mut self, sight: Sight) {
        self.course.looks.push((self.course.actions.len(), sight));
        self.at.branch = self.canvas.branch_after(self.at.branch, Turning::Saw(sight));
    }

    /// Takes `actions` that read and cause nothing that can change, and end in `pose`.
    pub fn glide(&mut self, actions: &[Action], pose: Pose) {
        self.offer_pause(Action::Forward, pose.0);
        self.course.actions.extend(actions);
        (self.at.state.cell, self.at.state.heading) = pose;
        (self.at.now, self.stay, self.spring) = (self.at.now.plus(actions.len() as Tick), None, None);
    }

    /// The end of a pause that begins now. It is made by `open` in the first timeline that comes to it.
    fn end_of_pause(&mut self, open: fn(&mut Timetable, OpenTick) -> OpenTick) -> OpenTick {
        let Canvas { timetable, pauses, .. } = self.canvas;
        *pauses.entry((self.at.branch, self.course.pauses.len())).or_insert_with(|| open(timetable, self.at.now))
    }

    /// Whether sleeping here reads nothing that may change, and causes nothing new.
    fn can_rest(&self) -> bool {
        let (tile, cell) = (self.level.tile(self.at.state.cell), self.at.state.cell);
        let is_safe = match terrain::deadly(self.level, cell, 0) {
            Condition::When(fact, _) => !can_change(fact, &self.canvas.box_places),
            Condition::Fixed(_) => tile.changes_at().is_none(),
        };
        let is_quiet = self.stay.is_some() || action::trigger(tile, Action::Sleep, self.at.state.holding).is_none();
        is_safe && is_quiet && action::ride(tile).is_none()
    }

    /// Lets the robot wait before `action`, if it can and if the tick of that action may matter.
    fn offer_pause(&mut self, action: Action, next_cell: Cell) {
        let is_eventful = match action {
            Action::Grab | Action::Drop => true,
            Action::Rewind => self.stay.is_some(),
            Action::Look => self.lamp(next_cell.ahead(self.at.state.heading)).is_some(),
            _ => action.walks() && (self.stay.is_some() || toll(self.level.tile(next_cell)) > 0),
        };
        let owes_rest = self.course.pauses.last().is_some_and(|pause| pause.rest.is_none());
        if !(is_eventful || owes_rest) || !self.can_rest() {
            return;
        }
        let rest = Some(self.course.actions.len());
        self.course
            .pauses
            .iter_mut()
            .rev()
            .take_while(|pause| pause.rest.is_none())
            .for_each(|pause| pause.rest = rest);
        if is_eventful {
            let (since, until) = (self.at.now, self.end_of_pause(Timetable::after_waiting));
            self.course.pauses.push(Pause { since, until, ride: self.spring.take(), rest });
            self.at.now = until;
            if let Some((cause, lingers)) = self.stay {
                self.timeline.causes[cause].until = until.plus(lingers);
            }
        }
    }

    pub fn take(&mut self, action: Action) {
        let mut moved = unscripted(State { energy: 1, ..self.at.state }, action);
        let cell = moved.state.cell;
        self.offer_pause(action, cell);
        self.at.now = self.at.now.plus(1);
        // The rules get a tick at which the cell is safe, and the timetable has to make it one.
        moved.state.tick = DAWN;
        if let Some(tick) = self.level.tile(cell).changes_at() {
            let opens = terrain::deadly(self.level, cell, tick) == Condition::Fixed(false);
            moved.state.tick = tick - Tick::from(!opens);
            let bound = OpenTick::fixed(moved.state.tick);
            self.require(if opens {
                Requirement::NoLater(bound, self.at.now)
            } else {
                Requirement::NoLater(self.at.now, bound)
            });
        }
        self.acting = (action, cell, moved.state.tick);
        self.stay.take_if(|_| action.walks() || matches!(action, Action::Grab | Action::Drop));
        self.course.actions.push(action);
        let level = self.level;
        let Ok(landing) = action::step(level, &mut moved, 1, self) else { return };
        self.at.state = landing.robot;
        self.canvas.trail.push(Footprint { place: self.place, cell: landing.robot.cell });
        if !landing.copies.is_empty() {
            self.copies = [&[landing.robot.cell], landing.copies].concat();
        }
        self.travel(landing.vehicle, landing.robot.tick - moved.state.tick);
        if action == Action::Record {
            self.at.record = self.at.now;
        }
    }

    fn travel(&mut self, vehicle: Option<Vehicle>, shift: Tick) {
        let landing = match vehicle {
            None | Some(Vehicle::Portal) => return,
            Some(Vehicle::Rewind) => self.at.record,
            Some(Vehicle::TimeGate) => OpenTick::fixed(self.at.state.tick),
            Some(Vehicle::TimePortal) => self.at.now.plus(shift),
        };
        if self.canvas.keeps_tick_order {
            self.require(Requirement::NoLater(self.at.now, landing));
        }
        self.timeline.ends.push(self.at.now);
        (self.at.now, self.stay, self.spring) = (landing, None, None);
        let ride = (self.course.actions.len(), shift + 1);
        match vehicle.filter(|_| self.acting.0.walks()) {
            Some(Vehicle::TimePortal) if ride.1 > 1 => self.spring = Some(ride),
            Some(Vehicle::TimePortal) if ride.1 < 0 => {
                self.at.now = self.end_of_pause(Timetable::after_riding);
                self.course.pauses.push(Pause { since: landing, until: self.at.now, ride: Some(ride), rest: None });
            }
            _ => {}
        }
    }

    fn require(&mut self, requirement: Requirement) {
        self.spring = None;
        self.timeline.requirements.push(requirement);
    }

    /// The end of its later causes is not known until the robot and its copies are done.
    fn read_of(&self, claim: Claim, at: OpenTick, own: Option<usize>) -> Read {
        let (later, threats) =
            (self.timeline.causes.len()..usize::MAX, self.at.first_threat..self.timeline.threats.len());
        Read { claim, at, later, own, threats, is_threat: false, place: self.place }
    }

    /// A gate is split into its inputs down to `depth`, so that each one which is met counts as progress.
    fn require_read(&mut self, claim: Claim, at: OpenTick, own: Option<usize>, depth: u32) {
        let level = self.level;
        let gate = match claim.fact {
            Fact::Signal { signal, .. } if claim.value && depth > 0 => level.sole_gate(signal),
            _ => None,
        };
        let Some(gate) = gate else {
            return self.require(Requirement::Read(self.read_of(claim, at, own)));
        };
        let held_at = if gate.latch { self.canvas.timetable.any_tick() } else { at };
        self.canvas.timetable.order(held_at, at);
        for (signal, value) in gate.inputs() {
            self.require_read(Claim { fact: Fact::Signal { signal, tick: 0 }, value }, held_at, own, depth - 1);
        }
    }

    /// Once its program ends, the robot stays where it is for as long as its `energy` lasts.
    pub fn finish(self, energy: u32) -> Course {
        if let Some((cause, _)) = self.stay {
            let idle = Tick::from(energy) - self.course.actions.len() as Tick;
            self.timeline.causes[cause].until = self.timeline.causes[cause].until.plus(idle.max(0));
        }
        self.timeline.ends.push(self.at.now);
        self.course
    }
}

impl Surroundings for Walker<'_> {
    fn read(&mut self, fact: Fact) -> bool {
        let (action, cell, tick) = self.acting;
        let is_ahead = matches!(fact, Fact::Box { cell: place, .. } if place != cell);
        let value = match terrain::deadly(self.level, cell, tick) {
            Condition::When(underfoot, deadly) if underfoot == fact => !deadly,
            // What a look sees is for `look` to say.
            _ if action == Action::Look => return false,
            _ => is_ahead && action == Action::Grab,
        };
        if is_ahead {
            // If it is so at this tick too, but for the robot's own doing, then no other robot clashes with it.
            for at in [self.at.now.plus(-1), self.at.now] {
                self.require_read(Claim { fact, value }, at, Some(self.timeline.causes.len()), 0);
            }
        } else if can_change(fact, &self.canvas.box_places) {
            self.require_read(Claim { fact, value }, self.at.now, None, TUNING.gate_depth);
        }
        value
    }

    fn cause(&mut self, WorldEvent { tick, effect }: WorldEvent) {
        let lingers = match effect {
            Effect::Box { handling: Handling::Reach, .. } => return,
            Effect::Box { .. } => None,
            Effect::Signal { until, .. } => Some(until - tick),
        };
        let until = self.at.now.plus(lingers.unwrap_or(0));
        if let Some((cause, _)) = self.stay {
            return self.timeline.causes[cause].until = until;
        }
        let goes_on = action::trigger(self.level.tile(self.acting.1), Action::Sleep, true).is_some();
        (self.stay, self.spring) = (lingers.filter(|_| goes_on).map(|ticks| (self.timeline.causes.len(), ticks)), None);
        self.timeline.causes.push(Cause { effect, from: self.at.now, until });
    }

    fn hit_target(&mut self, cell: Cell) {
        self.timeline.missed.retain(|&target| target != cell);
        self.timeline.hits.push((cell, self.timeline.requirements.len()));
    }
}

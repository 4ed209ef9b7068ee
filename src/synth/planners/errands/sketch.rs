//! Runs an itinerary through the rules with every read going its way, and notes what is read and caused, and when.

use std::ops::Range;

use super::initial_state::InitialState;
use super::itinerary::{Chore, Errand, Footprint, Itinerary};
use super::routes::{Finish, Routes, toll};
use super::timetable::{OpenTick, Timetable};
use super::tuning::TUNING;
use crate::base::limits::{Meter, Stop};
use crate::maze::analysis::trial::{DAWN, unscripted};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Action;
use crate::maze::level::Level;
use crate::maze::rules::action::{self, State, Vehicle};
use crate::maze::rules::facts::{Claim, Effect, Fact, Handling, Surroundings, WorldEvent};
use crate::maze::rules::terrain::{self, Condition};

/// An event that lasts from one open tick to another. The ticks in its effect mean nothing.
#[derive(Clone, Copy)]
pub(super) struct Cause {
    pub effect: Effect,
    pub from: OpenTick,
    pub until: OpenTick,
}

#[derive(Clone)]
pub(super) enum Requirement {
    /// The tick in the claim means nothing.
    Read {
        claim: Claim,
        at: OpenTick,
        /// The causes that come after the read in its robot's life.
        later: Range<usize>,
        /// The first of those, if the same action causes it.
        own: Option<usize>,
    },
    NoLater(OpenTick, OpenTick),
}

/// Ticks that a robot lets pass, or takes back.
pub(super) struct Pause {
    since: OpenTick,
    until: OpenTick,
    /// Before which action it can sleep on a time portal, and the ticks that each such sleep adds.
    ride: Option<(usize, Tick)>,
    /// Before which action it sleeps for the rest.
    rest: Option<usize>,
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

/// One robot's actions, without its sleeps.
#[derive(Default)]
pub(super) struct Course {
    pub actions: Vec<Action>,
    pub pauses: Vec<Pause>,
}

pub(super) struct Sketch {
    pub timetable: Timetable,
    pub courses: Vec<Course>,
    pub causes: Vec<Cause>,
    pub requirements: Vec<Requirement>,
    /// The last tick of each self.
    pub ends: Vec<OpenTick>,
    pub missed: Vec<Cell>,
    /// The targets that are reached, each after so many requirements.
    pub hits: Vec<(Cell, usize)>,
    pub trail: Vec<Footprint>,
    keeps_tick_order: bool,
}

/// One robot on its way through a sketch.
struct Walker<'w> {
    level: &'w Level,
    sketch: &'w mut Sketch,
    box_places: &'w [Cell],
    course: Course,
    state: State,
    now: OpenTick,
    record: OpenTick,
    /// The action under way, with the cell that it is on and the tick that the rules are given for it.
    acting: (Action, Cell, Tick),
    /// The cause that goes on while the robot stays, and the ticks that it outlasts that by.
    stay: Option<(usize, Tick)>,
    /// A time portal into the future, if nothing has happened since the robot stood on it.
    spring: Option<(usize, Tick)>,
}

impl Sketch {
    /// Drops from `itinerary` the errands that can't be run. `box_places` are where boxes may be at first.
    pub fn draw(
        level: &Level,
        initial: &InitialState,
        box_places: &[Cell],
        itinerary: &mut Itinerary,
        routes: &mut Routes,
        meter: &Meter,
    ) -> Result<Sketch, Stop> {
        let drops = itinerary.errands.iter().flatten().filter(|errand| errand.chore == Chore::Drop);
        let box_places: Vec<_> = box_places.iter().copied().chain(drops.map(|errand| errand.cell)).collect();
        let mut sketch = Sketch::of_initial(initial, &box_places);
        for (robot, (errands, &(state, _))) in itinerary.errands.iter_mut().zip(&initial.robots).enumerate() {
            let first_requirement = sketch.requirements.len();
            let mut walker = Walker::new(level, &mut sketch, &box_places, state);
            for errand in std::mem::take(errands) {
                if walker.run(errand, (robot, errands.len()), routes, meter)? {
                    errands.push(errand);
                }
            }
            walker.finish(state.energy, first_requirement);
        }
        Ok(sketch)
    }

    fn of_initial(initial: &InitialState, box_places: &[Cell]) -> Sketch {
        let cause = |&WorldEvent { tick, effect }: &WorldEvent| {
            let until = if let Effect::Signal { until, .. } = effect { until } else { tick };
            Cause { effect, from: OpenTick::fixed(tick), until: OpenTick::fixed(until) }
        };
        let read = |&claim: &Claim| {
            let at = OpenTick::fixed(claim.fact.tick()?);
            can_change(claim.fact, box_places).then_some(Requirement::Read { claim, at, later: 0..0, own: None })
        };
        Sketch {
            timetable: Timetable::new(),
            courses: Vec::new(),
            causes: initial.events.iter().map(cause).collect(),
            requirements: initial.kept.iter().filter_map(read).collect(),
            ends: Vec::new(),
            missed: initial.targets.clone(),
            hits: Vec::new(),
            trail: Vec::with_capacity(128),
            keeps_tick_order: initial.keeps_tick_order,
        }
    }
}

fn can_change(fact: Fact, box_places: &[Cell]) -> bool {
    match fact {
        Fact::Signal { .. } => true,
        Fact::Box { cell, .. } => box_places.contains(&cell),
        Fact::Bit { .. } | Fact::Clash { .. } => false,
    }
}

impl<'w> Walker<'w> {
    fn new(level: &'w Level, sketch: &'w mut Sketch, box_places: &'w [Cell], state: State) -> Walker<'w> {
        let (now, record) = (OpenTick::fixed(state.tick), OpenTick::fixed(state.record.1));
        let (course, acting) = (Course::default(), (Action::Sleep, state.cell, 0));
        Walker { level, sketch, box_places, course, state, now, record, acting, stay: None, spring: None }
    }

    /// Returns whether the errand, which has this robot and number, could be run.
    fn run(
        &mut self,
        errand: Errand,
        (robot, number): (usize, usize),
        routes: &mut Routes,
        meter: &Meter,
    ) -> Result<bool, Stop> {
        let State { holding, rewinds, cell: here, .. } = self.state;
        let takes_boxes = self.level.has_boxes() && self.level.tile(errand.cell).takes_boxes();
        let (finish, cell, last) = match errand.chore {
            Chore::Visit => (Finish::Entering, errand.cell, None),
            Chore::Grab if takes_boxes && !holding => (Finish::Facing, errand.cell, Some(Action::Grab)),
            Chore::Drop if takes_boxes && holding => (Finish::Facing, errand.cell, Some(Action::Drop)),
            Chore::Record if rewinds > 0 => (Finish::Standing, errand.cell, Some(Action::Record)),
            Chore::Rewind if rewinds > 0 => (Finish::Standing, here, Some(Action::Rewind)),
            _ => return Ok(false),
        };
        let Some(route) = routes.to((finish, cell, errand.heading), &self.state, meter)? else { return Ok(false) };
        for action in route.chain(last) {
            meter.work(2)?;
            self.take(action);
            self.sketch.trail.push(Footprint { robot, errand: number, cell: self.state.cell });
        }
        Ok(true)
    }

    /// Whether sleeping here reads nothing that may change, and causes nothing new.
    fn can_rest(&self) -> bool {
        let (tile, cell) = (self.level.tile(self.state.cell), self.state.cell);
        let is_safe = match terrain::deadly(self.level, cell, 0) {
            Condition::When(fact, _) => !can_change(fact, self.box_places),
            Condition::Fixed(_) => tile.changes_at().is_none(),
        };
        let is_quiet = self.stay.is_some() || action::trigger(tile, Action::Sleep, self.state.holding).is_none();
        is_safe && is_quiet && action::ride(tile).is_none()
    }

    /// Lets the robot wait before `action`, if it can and if the tick of that action may matter.
    fn offer_pause(&mut self, action: Action, next_cell: Cell) {
        let is_eventful = match action {
            Action::Grab | Action::Drop => true,
            Action::Rewind => self.stay.is_some(),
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
            let (since, until) = (self.now, self.sketch.timetable.after_waiting(self.now));
            self.course.pauses.push(Pause { since, until, ride: self.spring.take(), rest });
            self.now = until;
            if let Some((cause, lingers)) = self.stay {
                self.sketch.causes[cause].until = until.plus(lingers);
            }
        }
    }

    fn take(&mut self, action: Action) {
        let mut moved = unscripted(State { energy: 1, ..self.state }, action);
        let cell = moved.state.cell;
        self.offer_pause(action, cell);
        self.now = self.now.plus(1);
        // The rules get a tick at which the cell is safe, and the timetable has to make it one.
        moved.state.tick = DAWN;
        if let Some(tick) = self.level.tile(cell).changes_at() {
            let opens = terrain::deadly(self.level, cell, tick) == Condition::Fixed(false);
            moved.state.tick = tick - Tick::from(!opens);
            let bound = OpenTick::fixed(moved.state.tick);
            self.require(if opens {
                Requirement::NoLater(bound, self.now)
            } else {
                Requirement::NoLater(self.now, bound)
            });
        }
        self.acting = (action, cell, moved.state.tick);
        self.stay.take_if(|_| action.walks() || matches!(action, Action::Grab | Action::Drop));
        self.course.actions.push(action);
        let level = self.level;
        let Ok(landing) = action::step(level, &mut moved, 1, self) else { return };
        self.state = landing.robot;
        self.travel(landing.vehicle, landing.robot.tick - moved.state.tick);
        if action == Action::Record {
            self.record = self.now;
        }
    }

    fn travel(&mut self, vehicle: Option<Vehicle>, shift: Tick) {
        let landing = match vehicle {
            None | Some(Vehicle::Portal) => return,
            Some(Vehicle::Rewind) => self.record,
            Some(Vehicle::TimeGate) => OpenTick::fixed(self.state.tick),
            Some(Vehicle::TimePortal) => self.now.plus(shift),
        };
        if self.sketch.keeps_tick_order {
            self.require(Requirement::NoLater(self.now, landing));
        }
        self.sketch.ends.push(self.now);
        (self.now, self.stay, self.spring) = (landing, None, None);
        let ride = (self.course.actions.len(), shift + 1);
        match vehicle.filter(|_| self.acting.0.walks()) {
            Some(Vehicle::TimePortal) if ride.1 > 1 => self.spring = Some(ride),
            Some(Vehicle::TimePortal) if ride.1 < 0 => {
                self.now = self.sketch.timetable.after_riding(landing);
                self.course.pauses.push(Pause { since: landing, until: self.now, ride: Some(ride), rest: None });
            }
            _ => {}
        }
    }

    fn require(&mut self, requirement: Requirement) {
        self.spring = None;
        self.sketch.requirements.push(requirement);
    }

    /// A gate is split into its inputs down to `depth`, so that each one which is met counts as progress.
    fn require_read(&mut self, claim: Claim, at: OpenTick, own: Option<usize>, depth: u32) {
        let level = self.level;
        let gate = match claim.fact {
            Fact::Signal { signal, .. } if claim.value && depth > 0 => level.sole_gate(signal),
            _ => None,
        };
        let Some(gate) = gate else {
            return self.require(Requirement::Read { claim, at, later: self.sketch.causes.len()..usize::MAX, own });
        };
        let held_at = if gate.latch { self.sketch.timetable.any_tick() } else { at };
        self.sketch.timetable.order(held_at, at);
        for (signal, value) in gate.inputs() {
            self.require_read(Claim { fact: Fact::Signal { signal, tick: 0 }, value }, held_at, own, depth - 1);
        }
    }

    /// Once its program ends, the robot stays where it is for as long as its `energy` lasts.
    fn finish(self, energy: u32, first_requirement: usize) {
        if let Some((cause, _)) = self.stay {
            let idle = Tick::from(energy) - self.course.actions.len() as Tick;
            self.sketch.causes[cause].until = self.sketch.causes[cause].until.plus(idle.max(0));
        }
        for requirement in &mut self.sketch.requirements[first_requirement..] {
            if let Requirement::Read { later, .. } = requirement {
                later.end = self.sketch.causes.len();
            }
        }
        self.sketch.ends.push(self.now);
        self.sketch.courses.push(self.course);
    }
}

impl Surroundings for Walker<'_> {
    fn read(&mut self, fact: Fact) -> bool {
        let (action, cell, tick) = self.acting;
        let is_ahead = matches!(fact, Fact::Box { cell: place, .. } if place != cell);
        let value = match terrain::deadly(self.level, cell, tick) {
            Condition::When(underfoot, deadly) if underfoot == fact => !deadly,
            _ => is_ahead && action == Action::Grab,
        };
        if is_ahead {
            // If it is so at this tick too, but for the robot's own doing, then no other robot clashes with it.
            for at in [self.now.plus(-1), self.now] {
                self.require_read(Claim { fact, value }, at, Some(self.sketch.causes.len()), 0);
            }
        } else if can_change(fact, self.box_places) {
            self.require_read(Claim { fact, value }, self.now, None, TUNING.gate_depth);
        }
        value
    }

    fn cause(&mut self, WorldEvent { tick, effect }: WorldEvent) {
        let lingers = match effect {
            Effect::Box { handling: Handling::Reach, .. } => return,
            Effect::Box { .. } => None,
            Effect::Signal { until, .. } => Some(until - tick),
        };
        let until = self.now.plus(lingers.unwrap_or(0));
        if let Some((cause, _)) = self.stay {
            return self.sketch.causes[cause].until = until;
        }
        let goes_on = action::trigger(self.level.tile(self.acting.1), Action::Sleep, true).is_some();
        (self.stay, self.spring) = (lingers.filter(|_| goes_on).map(|ticks| (self.sketch.causes.len(), ticks)), None);
        self.sketch.causes.push(Cause { effect, from: self.now, until });
    }

    fn hit_target(&mut self, cell: Cell) {
        self.sketch.missed.retain(|&target| target != cell);
        self.sketch.hits.push((cell, self.sketch.requirements.len()));
    }
}

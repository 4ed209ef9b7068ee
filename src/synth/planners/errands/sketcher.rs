//! Draws the sketch of an itinerary: every robot and its copies, in some of the timelines or in all.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::initial_state::InitialState;
use super::itinerary::{Chore, Errand, Itinerary, Place, Role, Rota};
use super::knowledge::{BitSet, Knowledge};
use super::routes::Routes;
use super::runner::{Fate, Gropings, Runner};
use super::sketch::{Cause, Course, Read, Requirement, Sketch, Timeline};
use super::timetable::OpenTick;
use super::tuning::TUNING;
use super::walker::{Canvas, Position, Turning, Walker, can_change};
use crate::base::limits::Stop;
use crate::engine::unroll::Script;
use crate::maze::geometry::{Cell, Heading, Tick};
use crate::maze::rules::action::State;
use crate::maze::rules::facts::{Claim, Effect, WorldEvent};
use crate::synth::planners::distinguishing::Separation;
use crate::synth::problem::Problem;

/// Which timelines are drawn.
#[derive(Clone, Copy)]
pub(super) enum Scope<'s> {
    /// Those in which the bits have one of these sets of values.
    Sample(&'s [BitSet]),
    All,
}

/// For each robot that was drawn, a flag for each of its errands that made a difference in some timeline.
#[derive(Default)]
pub(super) struct Usage(Vec<(Role, u128)>);

impl Usage {
    fn of(&self, role: Role) -> Option<u128> {
        self.0.iter().find(|used| used.0 == role).map(|used| used.1)
    }

    /// Drops the robots and the errands that made none.
    pub fn prune(&self, itinerary: &mut Itinerary) {
        itinerary.rotas.retain_mut(|Rota { role, errands }| {
            let Some(flags) = self.of(*role) else { return false };
            let mut numbers = 0..;
            errands.retain(|_| numbers.next().is_some_and(|number| flags >> number & 1 == 1));
            true
        });
    }

    /// What `place` has become by that.
    pub fn renumbered(&self, Place { role, errand }: Place) -> Place {
        Place { role, errand: (self.of(role).unwrap_or(0) & ((1 << errand) - 1)).count_ones() as usize }
    }
}

/// A robot that is about to begin its errands.
#[derive(Clone, Copy)]
struct Newcomer {
    role: Role,
    at: Position,
    knowledge: Knowledge,
    parent: Option<usize>,
    lead_in: u32,
    /// What its start gave it, and the most that it can have left.
    energy: (u32, u32),
}

pub(super) struct Sketcher<'l> {
    problem: &'l Problem<'l>,
    pub initial: InitialState,
    pub routes: Routes<'l>,
    gropings: Gropings,
    /// For the copies that land on a cell and the others of its portal, facing one way and at a tick.
    separations: FxHashMap<(Cell, Heading, Tick), Option<Rc<Separation>>>,
    /// The roles of copies: whose they are, where the first of them lands, and their number.
    copies: IndexSet<(Role, Cell, usize), FxBuildHasher>,
    has_timed_doors: bool,
    canvas: Canvas,
    usage: Usage,
    has_twins: bool,
}

impl<'l> Sketcher<'l> {
    pub fn new(problem: &'l Problem<'l>, initial: InitialState, routes: Routes<'l>) -> Sketcher<'l> {
        let level = problem.level;
        let has_timed_doors = level.index().doors.iter().any(|&door| level.tile(door).changes_at().is_some());
        let canvas = Canvas { keeps_tick_order: initial.keeps_tick_order, ..Canvas::default() };
        let (gropings, separations, copies, usage, has_twins) = Default::default();
        Sketcher { problem, initial, routes, gropings, separations, copies, has_timed_doors, canvas, usage, has_twins }
    }

    /// There is none if the timelines are too many. A new copy gets a rota in `itinerary`. `box_places` are where
    /// boxes may be at first.
    pub fn draw(
        &mut self,
        itinerary: &mut Itinerary,
        box_places: &[Cell],
        scope: Scope,
    ) -> Result<Option<(Sketch, Usage)>, Stop> {
        let drops = itinerary.rotas.iter().flat_map(|rota| &rota.errands).filter(|errand| errand.chore == Chore::Drop);
        self.canvas.box_places = box_places.iter().copied().chain(drops.map(|errand| errand.cell)).collect();
        (self.canvas.timetable, self.usage, self.has_twins) = Default::default();
        self.canvas.trail = Vec::with_capacity(128);
        self.canvas.branches.clear();
        self.canvas.pauses.clear();
        let fates: Vec<_> = match scope {
            Scope::Sample(sample) => sample.iter().copied().map(Some).collect(),
            Scope::All => vec![None],
        };
        let (mut timelines, mut covered) = (Vec::new(), Vec::<Knowledge>::new());
        for values in fates {
            if covered.iter().any(|bits| values.is_some_and(|values| bits.holds_under(values))) {
                continue;
            }
            let (mut fate, mut known) = (Fate { values, script: Script::default() }, 0);
            loop {
                let timeline = self.draw_timeline(itinerary, &mut fate)?;
                known |= timeline.bits.known;
                timelines.push(timeline);
                self.problem.meter.afford(self.canvas.trail.len() * TUNING.bytes_per_action)?;
                if timelines.len() > TUNING.most_timelines {
                    return Ok(None);
                }
                if fate.script.next_run().is_none() {
                    break;
                }
            }
            covered.extend(values.map(|values| Knowledge { known, values: values & known }));
        }
        let (timetable, trail) = (std::mem::take(&mut self.canvas.timetable), std::mem::take(&mut self.canvas.trail));
        Ok(Some((Sketch { timetable, timelines, trail, has_twins: self.has_twins }, std::mem::take(&mut self.usage))))
    }

    fn draw_timeline(&mut self, itinerary: &mut Itinerary, fate: &mut Fate) -> Result<Timeline, Stop> {
        let mut timeline = self.given_past();
        for role in 0..self.initial.robots.len() {
            let (state, lead_in) = self.initial.robots[role];
            let (now, record) = (OpenTick::fixed(state.tick), OpenTick::fixed(state.record.1));
            let (branch, first_threat) = (self.canvas.branch_after(0, Turning::Became(role)), timeline.threats.len());
            let (at, energy) =
                (Position { state, now, record, branch, first_threat }, (state.energy + lead_in, state.energy));
            let robot = Newcomer { role, at, knowledge: Knowledge::default(), parent: None, lead_in, energy };
            self.draw_robot(itinerary, fate, &mut timeline, robot)?;
        }
        let deadline = self.problem.level.deadline().map(OpenTick::fixed);
        timeline
            .requirements
            .extend(timeline.ends.iter().filter_map(|&end| Some(Requirement::NoLater(end, deadline?))));
        timeline.requirements.extend(timeline.is_void().then_some(Requirement::Contradiction));
        Ok(timeline)
    }

    /// A timeline with what has happened before the plan begins.
    fn given_past(&self) -> Timeline {
        let cause = |&WorldEvent { tick, effect }: &WorldEvent| {
            let until = if let Effect::Signal { until, .. } = effect { until } else { tick };
            Cause { effect, from: OpenTick::fixed(tick), until: OpenTick::fixed(until) }
        };
        let read = |&claim: &Claim| {
            let (at, place) = (OpenTick::fixed(claim.fact.tick()?), Place::default());
            let read = Read { claim, at, later: 0..0, own: None, threats: 0..0, is_threat: false, place };
            can_change(claim.fact, &self.canvas.box_places).then_some(Requirement::Read(read))
        };
        Timeline {
            causes: self.initial.events.iter().map(cause).collect(),
            requirements: self.initial.kept.iter().filter_map(read).collect(),
            missed: self.initial.targets.clone(),
            ..Timeline::default()
        }
    }

    fn draw_robot(
        &mut self,
        itinerary: &mut Itinerary,
        fate: &mut Fate,
        timeline: &mut Timeline,
        robot: Newcomer,
    ) -> Result<(), Stop> {
        let Newcomer { role, at, knowledge, parent, lead_in, energy } = robot;
        let rota = itinerary.rotas.iter().position(|rota| rota.role == role).unwrap_or_else(|| {
            let errands = timeline.missed.iter().map(|&cell| Errand::new(Chore::Visit, cell)).collect();
            itinerary.rotas.push(Rota { role, errands });
            itinerary.rotas.len() - 1
        });
        let first_requirement = timeline.requirements.len();
        let Sketcher { problem, routes, gropings, canvas, usage, .. } = self;
        let mut walker = Walker::new(problem.level, canvas, timeline, at);
        walker.course = Course { parent, lead_in, energy: energy.0, ..Course::default() };
        let mut runner = Runner { problem, routes, gropings, fate, walker, knowledge };
        let were_run = runner.run_all(role, &itinerary.rotas[rota].errands)?;
        match usage.0.iter_mut().find(|used| used.0 == role) {
            Some(used) => used.1 |= were_run,
            None => usage.0.push((role, were_run)),
        }
        let Runner { mut walker, knowledge, .. } = runner;
        let (at, copies) = (walker.at, std::mem::take(&mut walker.copies));
        let course = walker.finish(energy.1);
        let left = energy.1.saturating_sub(course.actions.len() as u32);
        timeline.courses.push(course);
        if !copies.is_empty() {
            let (parent, energy) = (Some(timeline.courses.len() - 1), (energy.0, left));
            self.draw_copies(itinerary, fate, timeline, Newcomer { at, knowledge, parent, energy, ..robot }, &copies)?;
        }
        for requirement in &mut timeline.requirements[first_requirement..] {
            if let Requirement::Read(Read { later, .. }) = requirement {
                later.end = later.end.min(timeline.causes.len());
            }
        }
        Ok(())
    }

    /// Tells apart the copies of `robot`, which have landed on `cells`, and draws each.
    fn draw_copies(
        &mut self,
        itinerary: &mut Itinerary,
        fate: &mut Fate,
        timeline: &mut Timeline,
        robot: Newcomer,
        cells: &[Cell],
    ) -> Result<(), Stop> {
        let Position { state, now, .. } = robot.at;
        let earliest = self.canvas.timetable.tick(now);
        let tick = if self.has_timed_doors { earliest } else { 0 };
        let key = (cells[0], state.heading, tick);
        if !self.separations.contains_key(&key) {
            let group = cells.iter().map(|&cell| State { cell, tick, energy: robot.energy.0, ..state }).collect();
            let found = Separation::find(self.problem, group, &mut self.routes.effort)?;
            self.separations.insert(key, found.map(Rc::new));
        }
        let has_room = |it: &Rc<Separation>| timeline.courses.len() + it.robots.len() <= TUNING.most_robots;
        let Some(separation) = self.separations[&key].clone().filter(has_room) else {
            self.has_twins = true;
            return Ok(());
        };
        if separation.is_timed {
            timeline.requirements.push(Requirement::NoLater(now, OpenTick::fixed(earliest)));
        }
        timeline.missed.retain(|target| !separation.visited.contains(target));
        if let Some(course) = timeline.courses.last_mut() {
            course.copies = Some(separation.clone());
        }
        for (number, &(copy, lead_in)) in separation.robots.iter().enumerate() {
            let role = self.initial.robots.len() + self.copies.insert_full((robot.role, cells[0], number)).0;
            let at = Position {
                state: State { cell: copy.cell, heading: copy.heading, ..state },
                now: now.plus(copy.tick - tick),
                branch: self.canvas.branch_after(robot.at.branch, Turning::Became(role)),
                ..robot.at
            };
            let energy = (robot.energy.0, robot.energy.1.saturating_sub(lead_in));
            self.draw_robot(itinerary, fate, timeline, Newcomer { role, at, lead_in, energy, ..robot })?;
        }
        Ok(())
    }
}

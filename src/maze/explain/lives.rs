//! The robots' half of a causal graph: each life as a chain of the events that matter.

use petgraph::graph::NodeIndex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::event::{Actor, Event, Kind, Link};
use super::origins::Origins;
use crate::base::diagnostic::Span;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::lang::code::{Op, Pc};
use crate::maze::lang::control::Control;
use crate::maze::lang::machine::Machine;
use crate::maze::lang::{Action, Idle, Program};
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::Hazard;
use crate::maze::rules::facts::{self, Effect, Fact, Handling};
use crate::maze::rules::terrain::{self, Condition};
use crate::maze::timeline::run::Run;
use crate::maze::timeline::{Ending, Robot, Step, StepId};

/// How far one robot has got. A copy goes on from its original's.
#[derive(Clone)]
struct Life {
    actor: Actor,
    tick: Tick,
    cell: Cell,
    step: Option<StepId>,
    span: Option<Span>,
    control: Control,
    sight: Sight,
    latest: Option<NodeIndex>,
    look: Option<NodeIndex>,
    /// The conditionals that have tested the latest look. Testing it again is nothing new.
    tested: FxHashSet<Pc>,
}

type Read = (Fact, bool, StepId);

struct Biographies<'l, 'o> {
    level: &'l Level,
    program: &'l Program,
    meter: &'l Meter,
    machine: Machine<'l>,
    origins: &'l mut Origins<'o>,
    at_portals: FxHashMap<StepId, Life>,
    targets: FxHashSet<(usize, Cell)>,
}

/// Adds every robot of `run`, which has all its reads, and the targets that they miss.
pub(super) fn add(origins: &mut Origins, program: &Program, run: &Run) -> Result<(), Stop> {
    let (level, meter) = (origins.level, origins.meter);
    meter.hold_items::<Read>(run.reads.len() + run.events.len())?;
    let (mut reads, mut events) = (run.reads.clone(), run.events.clone());
    reads.order_by_key(|read| read.2);
    events.order_by_key(|event| event.1);
    let (mut reads, mut events) = (&reads[..], &events[..]);
    let machine = Machine::new(program.code());
    let mut lives = Biographies {
        level,
        program,
        meter,
        machine,
        origins,
        at_portals: Default::default(),
        targets: Default::default(),
    };
    let mut ends = Vec::new();
    for (number, robot) in run.robots.iter().enumerate() {
        let mut life = lives.begin(number, robot)?;
        for (index, step) in robot.steps.iter().enumerate() {
            meter.work(1)?;
            let at = StepId { robot: number, step: index };
            let read = take_front(&mut reads, |read| read.2 == at);
            let caused = take_front(&mut events, |event| event.1 == at);
            if index > 0 || robot.copied_from.is_none() {
                let is_last = index + 1 == robot.steps.len();
                lives.run_code(&mut life, robot, step.span.is_none())?;
                (life.step, life.span, life.tick, life.cell) = (Some(at), step.span, step.tick, step.cell);
                lives.act(&mut life, step, read, caused, Some(robot.ending).filter(|_| is_last))?;
            }
            life.step = Some(at);
            lives.look(&mut life, step, read)?;
        }
        let end = lives.end(&mut life, robot)?;
        ends.extend(end.filter(|_| !matches!(robot.ending, Ending::Merged { .. })));
    }
    let hit: FxHashSet<Cell> = run.targets.iter().map(|&(cell, _)| cell).collect();
    for &cell in level.index().targets.iter().filter(|cell| !hit.contains(cell)) {
        let missed = origins.add(Event::of_world(Kind::Missed, None, Some(cell)))?;
        ends.iter().try_for_each(|&end| origins.link(end, missed, Link::Absence))?;
    }
    Ok(())
}

fn take_front<'s, T>(items: &mut &'s [T], belongs: impl Fn(&T) -> bool) -> &'s [T] {
    let (front, rest) = items.split_at(items.iter().take_while(|item| belongs(item)).count());
    *items = rest;
    front
}

impl Biographies<'_, '_> {
    fn note(&mut self, life: &mut Life, kind: Kind) -> Result<NodeIndex, Stop> {
        let Life { actor, tick, cell, step, span, .. } = *life;
        let node =
            self.origins.add(Event { kind, tick: Some(tick), cell: Some(cell), actor: Some(actor), step, span })?;
        if let Some(before) = life.latest.replace(node) {
            self.origins.link(before, node, Link::Order)?;
        }
        Ok(node)
    }

    fn begin(&mut self, number: usize, robot: &Robot) -> Result<Life, Stop> {
        let original = robot.copied_from.and_then(|at| self.at_portals.get(&at)).cloned();
        let mut life = original.unwrap_or_else(|| Life {
            actor: Actor { robot: number, generation: 0, stays: 0 },
            tick: robot.first.tick,
            cell: robot.first.cell,
            step: None,
            span: None,
            control: Control::default(),
            sight: self.level.initial_look(),
            latest: None,
            look: None,
            tested: FxHashSet::default(),
        });
        (life.actor.robot, life.cell) = (number, robot.first.cell);
        life.step = robot.copied_from.map(|_| StepId { robot: number, step: 0 });
        self.note(&mut life, Kind::Start { copy: robot.copied_from.is_some() })?;
        Ok(life)
    }

    /// Runs the program up to its next action, noting the conditionals on the way, and the end if it `idles`.
    fn run_code(&mut self, life: &mut Life, robot: &Robot, idles: bool) -> Result<(), Stop> {
        if idles && life.step.is_some() && life.span.is_none() {
            return Ok(());
        }
        let (code, mut conditionals, mut last) = (self.program.code(), Vec::new(), None);
        self.machine.trace(life.control, life.sight, self.meter, |pc| {
            last = Some(pc);
            if let Op::If { sight, .. } = code.at(pc).op
                && life.tested.insert(pc)
            {
                conditionals.push((pc, sight));
            }
        })?;
        self.machine.advance(&mut life.control, life.sight, self.meter)?;
        for (pc, tests) in conditionals {
            life.span = Some(code.at(pc).span);
            let branch = self.note(life, Kind::Branch { tests, taken: tests == life.sight })?;
            life.look.into_iter().try_for_each(|look| self.origins.link(look, branch, Link::Sight))?;
        }
        if let Some(why) = robot.idle.filter(|_| idles) {
            life.span = last.filter(|_| why != Idle::Finished).map(|pc| code.at(pc).span);
            self.note(life, Kind::Idle { why })?;
        }
        Ok(())
    }

    /// A bump, and steps 3 to 6 of an action. `ending` is given for the robot's last step.
    fn act(
        &mut self,
        life: &mut Life,
        step: &Step,
        reads: &[Read],
        caused: &[(facts::WorldEvent, StepId)],
        ending: Option<Ending>,
    ) -> Result<(), Stop> {
        if step.bumped {
            let ahead = step.cell.ahead(step.heading);
            let bump = self.note(life, Kind::Bump { ahead, tile: self.level.tile(ahead) })?;
            self.origins.read_by(bump, self.read_of_obstacle(ahead, step.tick, reads));
        }
        let tile = self.level.tile(step.cell);
        let crash = ending.filter(|ending| matches!(ending, Ending::Crashed { .. }));
        let underfoot = self.read_for(terrain::deadly(self.level, step.cell, step.tick), reads);
        if let Some(ending) = crash.filter(|&ending| ending != Ending::Crashed { hazard: Hazard::Clash }) {
            let end = self.note(life, Kind::End { ending })?;
            self.origins.read_by(end, self.read_of_obstacle(step.cell, step.tick, reads));
            return Ok(());
        }
        let is_timed_door = tile.changes_at().is_some();
        let entered = step.enters();
        // Staying in a hidden door is no news, since its bit can't change.
        if underfoot.map_or(is_timed_door && entered, |read| entered || read.0.tick().is_some()) {
            let passage = self.note(life, Kind::Passage { tile, entered })?;
            self.origins.read_by(passage, underfoot);
        }
        self.handle_box(life, step, reads, caused)?;
        if let Some(ending) = crash {
            let end = self.note(life, Kind::End { ending })?;
            self.origins.read_by(end, reads.iter().find(|read| matches!(read.0, Fact::Clash { .. })));
            return Ok(());
        }
        if tile == Tile::Target && self.targets.insert((life.actor.robot, step.cell)) {
            self.note(life, Kind::Target)?;
        }
        caused.iter().try_for_each(|&(event, _)| self.trigger(life, tile, event, entered))?;
        self.travel(life, step)
    }

    fn handle_box(
        &mut self,
        life: &mut Life,
        step: &Step,
        reads: &[Read],
        caused: &[(facts::WorldEvent, StepId)],
    ) -> Result<(), Stop> {
        if !matches!(step.action, Action::Grab | Action::Drop) {
            return Ok(());
        }
        let handled = caused.iter().rev().find_map(|&(event, _)| match event.effect {
            Effect::Box { cell, handling } => Some((cell, handling)),
            Effect::Signal { .. } => None,
        });
        let (ahead, handling) = handled.unwrap_or((step.cell.ahead(step.heading), Handling::Reach));
        let kind = match handling {
            Handling::Reach => Kind::Reach { ahead, drops: step.action == Action::Drop, holding: step.holding },
            Handling::Take => Kind::Grab { ahead },
            Handling::Put => Kind::Drop { ahead },
        };
        let node = self.note(life, kind)?;
        if handled.is_some() {
            self.origins.handled(ahead, life.tick, node);
        }
        let is_about_it =
            |read: &&Read| matches!(read.0, Fact::Box { cell, .. } | Fact::Clash { cell, .. } if cell == ahead);
        for read in reads.iter().filter(is_about_it) {
            let is_clash = matches!(read.0, Fact::Clash { .. });
            if !is_clash || (!read.1 && self.origins.matters(read.0, read.1)) {
                self.origins.read_by(node, Some(read));
            }
        }
        Ok(())
    }

    fn trigger(&mut self, life: &mut Life, tile: Tile, event: facts::WorldEvent, entered: bool) -> Result<(), Stop> {
        let Effect::Signal { signal, trigger, until } = event.effect else { return Ok(()) };
        // Staying on a trigger is one event.
        if !entered
            && let Some(node) = life.latest
            && let Event { kind: Kind::Trigger { until: so_far, .. }, cell, .. } = &mut self.origins.graph[node]
            && *cell == Some(life.cell)
            && *so_far + 1 >= event.tick
        {
            *so_far = until;
            self.origins.triggered(signal, trigger, event.tick..=until, node);
            return Ok(());
        }
        let node = self.note(life, Kind::Trigger { signal, tile, until })?;
        self.origins.triggered(signal, trigger, event.tick..=until, node);
        Ok(())
    }

    fn travel(&mut self, life: &mut Life, step: &Step) -> Result<(), Stop> {
        let last = step.nth(step.repeats);
        let (Some(jump), Some(last_jump)) = (&step.jump, &last.jump) else {
            life.tick = last.tick;
            return Ok(());
        };
        self.note(life, Kind::Jump { by: jump.by, to: jump.cell, arrives: jump.tick })?;
        life.actor.generation = life.actor.generation.saturating_add(step.times_back());
        life.actor.stays = life.actor.stays.saturating_add(step.stays_back());
        (life.tick, life.cell) = (last_jump.tick, jump.cell);
        if let Some(at) = life.step.filter(|_| !jump.copies.is_empty()) {
            self.meter.hold_items::<(Life, Pc)>(1 + life.tested.len())?;
            self.at_portals.insert(at, life.clone());
        }
        Ok(())
    }

    /// The read that decided `condition`, if there was one and it is worth an event.
    fn read_for<'r>(&self, condition: Condition, reads: &'r [Read]) -> Option<&'r Read> {
        let Condition::When(fact, _) = condition else { return None };
        reads.iter().find(|read| read.0 == fact && self.origins.matters(read.0, read.1))
    }

    /// The read by which `cell` stopped a robot or crashed it. Where it is always deadly, that is how it looks.
    fn read_of_obstacle<'r>(&self, cell: Cell, tick: Tick, reads: &'r [Read]) -> Option<&'r Read> {
        let looks = || self.read_for(terrain::looks_closed(self.level, cell, tick), reads);
        self.read_for(terrain::deadly(self.level, cell, tick), reads).or_else(looks)
    }

    fn look(&mut self, life: &mut Life, step: &Step, reads: &[Read]) -> Result<(), Stop> {
        let Some(saw) = step.saw else { return Ok(()) };
        let ahead = life.cell.ahead(step.heading);
        let look = self.note(life, Kind::Look { ahead, tile: self.level.tile(ahead), saw })?;
        self.origins.read_by(look, self.read_for(terrain::looks_closed(self.level, ahead, step.landing().1), reads));
        (life.sight, life.look) = (saw, Some(look));
        life.tested.clear();
        Ok(())
    }

    fn end(&mut self, life: &mut Life, robot: &Robot) -> Result<Option<NodeIndex>, Stop> {
        life.span = match robot.ending {
            Ending::Crashed { .. } => return Ok(life.latest),
            Ending::Faulted { span, .. } => self.run_code(life, robot, false).map(|()| Some(span))?,
            Ending::Left => life.span,
            _ => None,
        };
        self.note(life, Kind::End { ending: robot.ending }).map(Some)
    }
}

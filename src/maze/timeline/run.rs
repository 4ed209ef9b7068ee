//! Runs every robot once through the rules, with each read answered from outside. No search, no SAT.

use rustc_hash::{FxHashMap, FxHashSet};

use super::history::{Answers, Bit, History};
use super::step::{Ending, Jump, Pose, Robot, Step, StepId};
use crate::base::limits::{Meter, Phase, Stop, room_of};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::machine::Machine;
use crate::maze::lang::{ActionOutcome, Program};
use crate::maze::level::Level;
use crate::maze::rules::action::{self, End, Landing, Move, Source, State};
use crate::maze::rules::facts::{Fact, Surroundings, WorldEvent};

const STEPS_BETWEEN_MEMORY_CHECKS: usize = 64;

/// Answers the reads of one run, and may learn from what the run causes.
pub(crate) trait Responder {
    fn answer(&mut self, fact: Fact) -> bool;
    /// The next tick after that of `fact` at which an idle robot must read its cell again.
    fn next_change(&mut self, fact: Fact) -> Option<Tick>;
    fn note(&mut self, _event: WorldEvent) {}
}

impl<A: Answers> Responder for &A {
    #[inline]
    fn answer(&mut self, fact: Fact) -> bool {
        self.holds(fact)
    }

    fn next_change(&mut self, fact: Fact) -> Option<Tick> {
        A::next_change(self, fact)
    }
}

/// What the robots did. It is a timeline only if its events make true exactly what they read.
#[derive(Default)]
pub(crate) struct Run {
    pub robots: Vec<Robot>,
    /// In the order in which they were run: each start in turn, with its copies side by side.
    pub events: Vec<(WorldEvent, StepId)>,
    /// Every read, if they were asked for; otherwise only those of hidden bits.
    pub reads: Vec<(Fact, bool, StepId)>,
    pub targets: Vec<(Cell, StepId)>,
    /// For a recording, how each step turned out, with the index of its logged outcome if it has one.
    pub outcomes: Vec<(Option<usize>, ActionOutcome, StepId)>,
}

impl Run {
    pub fn new(
        level: &Level,
        program: &Program,
        answers: impl Responder,
        all_reads: bool,
        meter: &Meter,
    ) -> Result<Run, Stop> {
        let mut runner = Runner::new(level, program, Machine::new(program.code()), (answers, all_reads), meter);
        meter.report(Phase::Replaying, None);
        action::starts(level).enumerate().try_for_each(|(start, state)| runner.run_family(start, state))?;
        meter.hold(runner.world.run.bytes_beside_steps())?;
        Ok(runner.world.run)
    }

    /// Each target that was stood on, with the tick, as often as it was.
    pub fn hits(&self) -> impl Iterator<Item = (Cell, Tick)> {
        self.targets.iter().map(|&(cell, at)| (cell, self.robots[at.robot].steps[at.step].tick))
    }

    fn bytes_beside_steps(&self) -> usize {
        room_of(&self.events) + room_of(&self.reads) + room_of(&self.targets) + room_of(&self.outcomes)
    }

    /// Whether no robot crashed or faulted, and every target was stood on.
    pub fn is_won(&self, level: &Level) -> bool {
        let hit: FxHashSet<_> = self.targets.iter().map(|&(cell, _)| cell).collect();
        hit.len() == level.index().targets.len() && !self.robots.iter().any(|robot| robot.ending.loses())
    }

    /// What this run's events make true, with the hidden bits that it met.
    pub fn history(&self, level: &Level, meter: &Meter) -> Result<History, Stop> {
        History::of(level, self.events.iter().map(|&(event, _)| event), self.bits_met().into_iter(), meter)
    }

    /// In order.
    pub fn bits_met(&self) -> Vec<Bit> {
        let mut met: Vec<_> = self.reads.iter().filter_map(|&(fact, value, _)| Bit::read(fact, value)).collect();
        met.sort();
        met.dedup();
        met
    }

    /// The index of the first logged action whose outcome no robot bears out.
    pub fn first_unmet_expectation(&self, program: &Program) -> Option<usize> {
        let actions = &program.recording()?.actions;
        let mut borne_out = vec![false; actions.len()];
        for (index, outcome) in self.outcomes.iter().filter_map(|(index, outcome, _)| Some(((*index)?, outcome))) {
            borne_out[index] |= actions[index].is_borne_out_by(outcome);
        }
        program.expectations().find(|&index| !borne_out[index])
    }
}

pub(super) struct Recorder<A> {
    pub answers: A,
    all_reads: bool,
    pub run: Run,
    /// The step that is being taken.
    at: StepId,
}

impl<A: Responder> Surroundings for Recorder<A> {
    #[inline]
    fn read(&mut self, fact: Fact) -> bool {
        let value = self.answers.answer(fact);
        if self.all_reads || fact.tick().is_none() {
            self.run.reads.push((fact, value, self.at));
        }
        value
    }

    fn cause(&mut self, event: WorldEvent) {
        self.answers.note(event);
        self.run.events.push((event, self.at));
    }

    fn hit_target(&mut self, cell: Cell) {
        self.run.targets.push((cell, self.at));
    }
}

pub(super) struct Runner<'r, A> {
    level: &'r Level,
    program: &'r Program,
    meter: &'r Meter,
    pub machine: Machine<'r>,
    pub world: Recorder<A>,
    /// The copies that the latest step made.
    born: Vec<(usize, State)>,
}

fn pose(&State { tick, cell, heading, energy, .. }: &State) -> Pose {
    Pose { tick, cell, heading, energy }
}

impl<'r, A: Responder> Runner<'r, A> {
    pub fn new(
        level: &'r Level,
        program: &'r Program,
        machine: Machine<'r>,
        (answers, all_reads): (A, bool),
        meter: &'r Meter,
    ) -> Self {
        let world = Recorder { answers, all_reads, run: Run::default(), at: StepId { robot: 0, step: 0 } };
        Runner { level, program, meter, machine, world, born: Vec::new() }
    }

    /// Runs one start and its copies in step with each other, so that copies that become alike are noticed.
    fn run_family(&mut self, start: usize, state: State) -> Result<(), Stop> {
        let mut living = vec![(self.add_robot(start, None, &state)?, state)];
        let (mut next, mut seen) = (Vec::new(), FxHashMap::default());
        while !living.is_empty() {
            if living.len() > 1 {
                seen.clear();
                living.retain(|&(robot, state)| {
                    let into = *seen.entry(state).or_insert(robot);
                    if into != robot {
                        self.world.run.robots[robot].ending = Ending::Merged { into };
                    }
                    into == robot
                });
            }
            let is_alone = living.len() == 1;
            for (robot, mut state) in living.drain(..) {
                let mut lives = self.act(robot, &mut state)?;
                while lives && is_alone && self.born.is_empty() {
                    lives = self.act(robot, &mut state)?;
                }
                next.extend(lives.then_some((robot, state)));
                next.append(&mut self.born);
            }
            std::mem::swap(&mut living, &mut next);
        }
        Ok(())
    }

    pub fn add_robot(&mut self, start: usize, copied_from: Option<StepId>, state: &State) -> Result<usize, Stop> {
        self.meter.hold_items::<(Robot, [State; 2])>(1)?;
        let robots = &mut self.world.run.robots;
        robots.push(Robot {
            start,
            copied_from,
            first: pose(state),
            steps: Vec::new(),
            idle: None,
            ending: Ending::Spent,
        });
        Ok(robots.len() - 1)
    }

    /// Takes a robot through its next step. Returns whether it is still in the world.
    #[inline(always)]
    pub fn act(&mut self, robot: usize, state: &mut State) -> Result<bool, Stop> {
        self.meter.work(1)?;
        let mut moved = match action::begin(self.level, &mut self.machine, *state, self.meter)? {
            Ok(moved) => moved,
            Err(end) => {
                self.end(robot, end);
                return Ok(false);
            }
        };
        let count = action::stretch(self.level, &moved, |fact| self.world.answers.next_change(fact));
        self.take(robot, &mut moved, count, state)
    }

    #[inline(always)]
    fn take(&mut self, robot: usize, moved: &mut Move, count: u32, after: &mut State) -> Result<bool, Stop> {
        let here = StepId { robot, step: self.world.run.robots[robot].steps.len() };
        self.world.at = here;
        let landing = match action::step(self.level, moved, count, &mut self.world) {
            Ok(landing) => landing,
            Err((end, last)) => return self.take_last(robot, moved, count, end, last).map(|()| false),
        };
        let copies = if landing.copies.is_empty() { Vec::new() } else { self.add_copies(moved, &landing)? };
        *after = landing.robot;
        let level = self.level;
        let meter = self.meter;
        let step = self.add_step(moved, &moved.state, after, None)?;
        step.repeats = count - 1;
        if let Some(by) = landing.vehicle {
            let stride = action::idle_stride(level.tile(moved.state.cell), moved.state.tick).unwrap_or(0);
            let first_landing = after.tick - Tick::from(count - 1) * stride;
            meter.hold(size_of::<(Jump, [usize; 2])>())?;
            step.jump = Some(Box::new(Jump { by, cell: after.cell, tick: first_landing, copies }));
        }
        Ok(true)
    }

    /// Adds the step in which a robot ends, as `last`.
    #[cold]
    #[inline(never)]
    fn take_last(&mut self, robot: usize, moved: &mut Move, count: u32, end: End, mut last: State) -> Result<(), Stop> {
        if end == End::Deadline && count > 1 {
            // Only the last of an idle robot's jumps is cut off, so it is a step of its own.
            let mut last_move = Move { state: last, ..*moved };
            self.take(robot, moved, count - 1, &mut last)?;
            return self.take(robot, &mut last_move, 1, &mut last).map(drop);
        }
        self.add_step(moved, &moved.state, &last, Some(end))?;
        self.end(robot, end);
        Ok(())
    }

    /// Lands the copies that the step being taken makes, and returns their numbers.
    fn add_copies(&mut self, moved: &Move, landing: &Landing) -> Result<Vec<usize>, Stop> {
        let (here, mut copies) = (self.world.at, Vec::new());
        for &cell in landing.copies {
            self.meter.work(1)?;
            let arrival = State { cell, ..landing.robot };
            let copy = self.add_robot(self.world.run.robots[here.robot].start, Some(here), &arrival)?;
            self.world.at = StepId { robot: copy, step: 0 };
            let after = landing.copy_on(self.level, cell, &mut self.world);
            self.add_step(moved, &arrival, &after, None)?;
            copies.push(copy);
            self.born.push((copy, after));
        }
        self.world.at = here;
        Ok(copies)
    }

    /// Adds the step that the recorder is at, by a robot that stood as `stood` and is now as `after`.
    #[inline(always)]
    fn add_step(&mut self, moved: &Move, stood: &State, after: &State, end: Option<End>) -> Result<&mut Step, Stop> {
        let Recorder { run, at, .. } = &mut self.world;
        if at.step % STEPS_BETWEEN_MEMORY_CHECKS == 0 {
            self.meter.afford(run.bytes_beside_steps())?;
        }
        let robot = &mut run.robots[at.robot];
        let pc = match moved.source {
            Source::Statement(pc) => Some(pc),
            Source::Idle(why) => {
                robot.idle.get_or_insert(why);
                None
            }
        };
        let (span, outcome) = (pc.map(|pc| self.program.code().at(pc).span), moved.outcome(after, end));
        if self.program.recording().is_some() {
            run.outcomes.push((pc.and_then(|pc| self.program.expectation(pc)).map(|(index, _)| index), outcome, *at));
        }
        let State { tick, cell, heading, energy, .. } = *stood;
        let step = Step {
            action: moved.action,
            tick,
            cell,
            heading,
            energy,
            bumped: moved.bumped,
            holding: after.holding,
            saw: outcome.saw,
            span,
            jump: None,
            repeats: 0,
        };
        self.meter.push(&mut robot.steps, step)?;
        Ok(&mut robot.steps[at.step])
    }

    fn end(&mut self, robot: usize, end: End) {
        self.world.run.robots[robot].ending = match end {
            End::Spent => Ending::Spent,
            End::Deadline => Ending::Deadline,
            End::NoExit => Ending::Left,
            End::Crash(hazard) => Ending::Crashed { hazard },
            End::Fault(fault, pc) => Ending::Faulted { fault, span: self.program.code().at(pc).span },
        };
    }
}

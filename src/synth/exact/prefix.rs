//! Runs a given program along every branch, real or not, by the search's own progression. The start of a hint gives
//! the search its first belief that way, and a whole program gets its cost.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::belief::Successors;
use super::context::SearchContext;
use super::scenario::{Scenario, SteeredRobot};
use super::step::{StepOutcome, Turn};
use crate::base::limits::Stop;
use crate::maze::geometry::Cell;
use crate::maze::lang::machine::Machine;
use crate::maze::lang::{Action, Idle, Program, Statement};
use crate::maze::rules::action::{self, Move, Source};
use crate::synth::plan::Measure;
use crate::synth::problem::restriction::Worlds;

/// The branch of a robot that has reached the end of the text, and that of one that hasn't.
const WAITING: u32 = 0;
const RUNNING: u32 = 1;

/// What happens at the end of the text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Then {
    Idle,
    /// The robots wait for more of the program.
    Wait,
}

/// What comes of the start of a program.
#[derive(Default)]
pub(crate) struct Prefix {
    /// The scenarios in which robots wait, each with its cost so far.
    waiting: Vec<(Scenario, u32)>,
    /// The greatest cost of a timeline that is won already.
    won: Option<u32>,
    /// The worlds that have such a timeline.
    won_in: Worlds,
    is_lost: bool,
    /// Whether more code could tell apart, by their functions, robots whose latest looks are the same.
    pub hides_memory: bool,
    /// The cells that a robot stands on, lands on, looks at or reaches for.
    touched: FxHashSet<Cell>,
}

/// The measure of a whole program, if it wins in every world of the problem.
pub(crate) fn measure(context: &SearchContext, program: &Program) -> Result<Option<Measure>, Stop> {
    let Prefix { won, won_in, is_lost, touched, .. } = Prefix::run(context, program, Then::Idle)?;
    Ok(won.filter(|_| !is_lost && won_in == context.problem.worlds).map(|cost| Measure { cost, touched }))
}

impl Prefix {
    pub fn new(context: &SearchContext, start: &Program) -> Result<Prefix, Stop> {
        Prefix::run(context, start, Then::Wait)
    }

    fn run(context: &SearchContext, program: &Program, then: Then) -> Result<Prefix, Stop> {
        let meter = context.meter;
        let mut machine = Machine::new(program.code());
        let mut prefix = Prefix::default();
        let first = |world| {
            let starts = action::starts(context.restriction.level_in(world));
            let robots = starts.map(|state| SteeredRobot { branch: RUNNING, used: 0, was_carried: false, state });
            let (robots, due) = (robots.collect(), context.distances.required.as_slice().into());
            (Scenario { world, robots, due, past: Arc::default(), assumed: Vec::new(), doomed: false }, 0)
        };
        let (mut running, mut outcomes) = (FxHashMap::from_iter(context.problem.worlds.iter().map(first)), Vec::new());
        while !running.is_empty() && !prefix.is_lost {
            let mut bytes = 0;
            for (scenario, mut cost) in std::mem::take(&mut running) {
                let mut turns = Vec::new();
                for &robot in &scenario.robots {
                    let (robot, turn) = next_turn(context, &mut machine, robot, then)?;
                    prefix.touched.insert(robot.state.cell);
                    if let Turn::Take(moved) = &turn {
                        prefix.touch(moved);
                    }
                    cost = cost.max(robot.used);
                    turns.push((robot, turn));
                }
                context.step(&scenario, &turns, &mut outcomes)?;
                for outcome in outcomes.drain(..) {
                    match outcome {
                        StepOutcome::Won(world) => {
                            prefix.won = prefix.won.max(Some(cost));
                            prefix.won_in.insert(world);
                        }
                        StepOutcome::Lost => prefix.is_lost = true,
                        StepOutcome::GoesOn(next) if next.robots.iter().any(|robot| robot.branch == RUNNING) => {
                            bytes += 2 * next.bytes();
                            meter.afford(bytes)?;
                            running.entry(next).and_modify(|most| *most = cost.max(*most)).or_insert(cost);
                        }
                        StepOutcome::GoesOn(next) => {
                            meter.hold(next.bytes())?;
                            prefix.waiting.push((next, cost));
                        }
                    }
                }
            }
        }
        // Robots that reach the end have all run the same definitions, unless one stands in a block.
        let (mut controls, may_differ) = (FxHashMap::default(), has_inner_definition(&program.statements(), false));
        let robots = prefix.waiting.iter_mut().flat_map(|(scenario, _)| &mut scenario.robots);
        for SteeredRobot { state, .. } in robots.filter(|robot| robot.is_active()) {
            let control = std::mem::take(&mut state.control);
            prefix.hides_memory |= may_differ && *controls.entry(state.sight).or_insert(control) != control;
        }
        Ok(prefix)
    }

    fn touch(&mut self, &Move { state, action, .. }: &Move) {
        self.touched.insert(state.cell);
        if matches!(action, Action::Look | Action::Grab | Action::Drop) {
            self.touched.insert(state.cell.ahead(state.heading));
        }
    }

    /// Where a search for the rest of the program begins, unless none can win at a cost of at most `bound`.
    pub(super) fn successors(&self, context: &SearchContext, bound: u32) -> Result<Option<Successors>, Stop> {
        if self.is_lost || self.won > Some(bound) {
            return Ok(None);
        }
        let outcomes = self.waiting.iter().cloned().map(|(mut scenario, cost)| {
            if cost > bound {
                scenario.doom();
            }
            StepOutcome::GoesOn(scenario)
        });
        Successors::of(context, outcomes.chain(self.won_in.iter().map(StepOutcome::Won)).collect(), 0, bound)
    }
}

fn has_inner_definition(statements: &[Statement], is_inner: bool) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::Define(..) if is_inner => true,
        Statement::Define(_, body) | Statement::Repeat(_, body) | Statement::Forever(body) | Statement::If(_, body) => {
            has_inner_definition(body, true)
        }
        _ => false,
    })
}

fn next_turn(
    context: &SearchContext,
    machine: &mut Machine,
    robot: SteeredRobot,
    then: Then,
) -> Result<(SteeredRobot, Turn), Stop> {
    if robot.branch != RUNNING {
        return Ok((robot, Turn::Wait));
    }
    Ok(match action::begin(context.level, machine, robot.state, context.meter)? {
        Ok(moved) => match moved.source {
            Source::Statement(_) => (SteeredRobot { used: robot.used + 1, ..robot }, Turn::Take(moved)),
            Source::Idle(Idle::Finished) if then == Then::Wait => {
                (SteeredRobot { branch: WAITING, ..robot }, Turn::Wait)
            }
            Source::Idle(_) => Turn::stop(robot),
        },
        Err(end) if end.loses() => (robot, Turn::Fault),
        // It is out of the world before its first action, and the step will drop it.
        Err(_) => (robot, Turn::Wait),
    })
}

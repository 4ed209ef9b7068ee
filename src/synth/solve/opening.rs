//! Runs a given program along every branch, real or not, up to its end.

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
use crate::maze::level::Level;
use crate::maze::rules::action::{self, Move, Ride, Source};

/// The branch of a robot that has reached the end of the text, and that of one that hasn't.
const WAITING: u32 = 0;
const RUNNING: u32 = 1;

/// What happens at the end of the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Then {
    Idle,
    /// The robots wait for more of the program.
    Wait,
}

#[derive(Default)]
pub(super) struct Opening {
    /// The scenarios in which robots wait, each with its cost so far.
    waiting: Vec<(Scenario, u32)>,
    /// The greatest cost of a timeline that is won already.
    pub won: Option<u32>,
    pub is_lost: bool,
    /// Whether more code could tell apart, by their functions, robots whose latest looks are the same.
    pub hides_memory: bool,
    /// The cells that a robot stands on, lands on, looks at or reaches for.
    pub touched: FxHashSet<Cell>,
    pub stood_on: FxHashSet<Cell>,
    /// Whether a time gate takes a robot to an earlier tick.
    pub takes_gate_back: bool,
}

impl Opening {
    /// That of a whole program which is known to win at `cost`, and to keep off all that is deadly or changes the tick.
    pub fn measured(cost: u32, touched: FxHashSet<Cell>) -> Opening {
        Opening { won: Some(cost), touched, ..Opening::default() }
    }

    pub fn run(context: &SearchContext, program: &Program, then: Then) -> Result<Opening, Stop> {
        let (level, meter) = (context.level, context.meter);
        let mut machine = Machine::new(program.code());
        let mut opening = Opening::default();
        let robots = action::starts(level)
            .map(|state| SteeredRobot { branch: RUNNING, used: 0, was_carried: false, state })
            .collect();
        let targets = context.distances.required.as_slice().into();
        let first = Scenario { robots, targets, past: Arc::default(), assumed: Vec::new(), doomed: false };
        let (mut running, mut outcomes) = (FxHashMap::from_iter([(first, 0)]), Vec::new());
        while !running.is_empty() && !opening.is_lost {
            let mut bytes = 0;
            for (scenario, mut cost) in std::mem::take(&mut running) {
                let mut turns = Vec::new();
                for &robot in &scenario.robots {
                    let (robot, turn) = next_turn(context, &mut machine, robot, then)?;
                    opening.touched.insert(robot.state.cell);
                    if let Turn::Take(moved) = &turn {
                        opening.touch(level, moved);
                    }
                    cost = cost.max(robot.used);
                    turns.push((robot, turn));
                }
                context.step(&scenario, &turns, &mut outcomes)?;
                for outcome in outcomes.drain(..) {
                    match outcome {
                        StepOutcome::Won => opening.won = opening.won.max(Some(cost)),
                        StepOutcome::Lost => opening.is_lost = true,
                        StepOutcome::GoesOn(next) if next.robots.iter().any(|robot| robot.branch == RUNNING) => {
                            bytes += 2 * next.bytes();
                            meter.afford(bytes)?;
                            running.entry(next).and_modify(|most| *most = cost.max(*most)).or_insert(cost);
                        }
                        StepOutcome::GoesOn(next) => {
                            meter.hold(next.bytes())?;
                            opening.waiting.push((next, cost));
                        }
                    }
                }
            }
        }
        // Robots that reach the end have all run the same definitions, unless one stands in a block.
        let (mut controls, may_differ) = (FxHashMap::default(), has_inner_definition(&program.statements(), false));
        let robots = opening.waiting.iter_mut().flat_map(|(scenario, _)| &mut scenario.robots);
        for SteeredRobot { state, .. } in robots.filter(|robot| robot.is_active()) {
            let control = std::mem::take(&mut state.control);
            opening.hides_memory |= may_differ && *controls.entry(state.sight).or_insert(control) != control;
        }
        Ok(opening)
    }

    fn touch(&mut self, level: &Level, &Move { state, action, .. }: &Move) {
        self.takes_gate_back |=
            matches!(action::ride(level.tile(state.cell)), Some(Ride::TimeGate { tick }) if tick < state.tick);
        self.stood_on.insert(state.cell);
        self.touched.insert(state.cell);
        if matches!(action, Action::Look | Action::Grab | Action::Drop) {
            self.touched.insert(state.cell.ahead(state.heading));
        }
    }

    /// Where a search for the rest of the program begins, unless none can win at a cost of at most `bound`.
    pub fn successors(&self, context: &SearchContext, bound: u32) -> Result<Option<Successors>, Stop> {
        if self.is_lost || self.won > Some(bound) {
            return Ok(None);
        }
        let outcomes = self.waiting.iter().cloned().map(|(mut scenario, cost)| {
            if cost > bound {
                scenario.doom();
            }
            StepOutcome::GoesOn(scenario)
        });
        Successors::of(context, outcomes.chain(self.won.map(|_| StepOutcome::Won)).collect(), 0, bound)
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

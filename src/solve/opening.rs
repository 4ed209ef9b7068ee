//! Runs a given program along every branch, real or not, up to its end.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::belief::Sequel;
use super::scenario::{Robot, Scenario};
use super::stage::Stage;
use super::step::{Fate, Turn};
use crate::geometry::Cell;
use crate::lang::machine::Machine;
use crate::lang::{Action, Idle, Program, Statement};
use crate::limits::Stop;
use crate::rules::action::{self, Move, Source};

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
}

impl Opening {
    pub fn run(stage: &Stage, program: &Program, then: Then) -> Result<Opening, Stop> {
        let (level, meter) = (stage.level, stage.meter);
        let mut machine = Machine::new(program.code());
        let mut opening = Opening::default();
        let robots = action::starts(level).map(|state| Robot { branch: RUNNING, used: 0, state }).collect();
        let targets = stage.atlas.required.as_slice().into();
        let first = Scenario { robots, targets, past: Arc::default(), assumed: Vec::new(), doomed: false };
        let (mut running, mut fates) = (FxHashMap::from_iter([(first, 0)]), Vec::new());
        while !running.is_empty() && !opening.is_lost {
            let mut bytes = 0;
            for (scenario, mut cost) in std::mem::take(&mut running) {
                let mut turns = Vec::new();
                for &robot in &scenario.robots {
                    let (robot, turn) = next_turn(stage, &mut machine, robot, then)?;
                    opening.touched.insert(robot.state.cell);
                    if let Turn::Take(moved) = &turn {
                        opening.touch(moved);
                    }
                    cost = cost.max(robot.used);
                    turns.push((robot, turn));
                }
                stage.step(&scenario, &turns, &mut fates)?;
                for fate in fates.drain(..) {
                    match fate {
                        Fate::Won => opening.won = opening.won.max(Some(cost)),
                        Fate::Lost => opening.is_lost = true,
                        Fate::GoesOn(next) if next.robots.iter().any(|robot| robot.branch == RUNNING) => {
                            bytes += 2 * next.bytes();
                            meter.afford(bytes)?;
                            running.entry(next).and_modify(|most| *most = cost.max(*most)).or_insert(cost);
                        }
                        Fate::GoesOn(next) => {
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
        for Robot { state, .. } in robots.filter(|robot| robot.is_active()) {
            let control = std::mem::take(&mut state.control);
            opening.hides_memory |= may_differ && *controls.entry(state.sight).or_insert(control) != control;
        }
        Ok(opening)
    }

    fn touch(&mut self, &Move { state, action, .. }: &Move) {
        self.touched.insert(state.cell);
        if matches!(action, Action::Look | Action::Grab | Action::Drop) {
            self.touched.insert(state.cell.ahead(state.heading));
        }
    }

    /// Where a search for the rest of the program begins, unless none can win at a cost of at most `bound`.
    pub fn sequel(&self, stage: &Stage, bound: u32) -> Result<Option<Sequel>, Stop> {
        if self.is_lost || self.won > Some(bound) {
            return Ok(None);
        }
        let fates = self.waiting.iter().cloned().map(|(mut scenario, cost)| {
            if cost > bound {
                scenario.doom();
            }
            Fate::GoesOn(scenario)
        });
        Sequel::of(stage, fates.chain(self.won.map(|_| Fate::Won)).collect(), 0, bound)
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

fn next_turn(stage: &Stage, machine: &mut Machine, robot: Robot, then: Then) -> Result<(Robot, Turn), Stop> {
    if robot.branch != RUNNING {
        return Ok((robot, Turn::Wait));
    }
    Ok(match action::begin(stage.level, machine, robot.state, stage.meter)? {
        Ok(moved) => match moved.source {
            Source::Statement(_) => (Robot { used: robot.used + 1, ..robot }, Turn::Take(moved)),
            Source::Idle(Idle::Finished) if then == Then::Wait => (Robot { branch: WAITING, ..robot }, Turn::Wait),
            Source::Idle(_) => Turn::stop(robot),
        },
        Err(end) if end.loses() => (robot, Turn::Fault),
        // It is out of the world before its first action, and the step will drop it.
        Err(_) => (robot, Turn::Wait),
    })
}

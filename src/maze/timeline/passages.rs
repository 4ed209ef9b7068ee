//! Stretches of robots' lives that were run through the rules before, and lives that are strung together from them.
//!
//! What a robot does is a function of its state and of the answers that it gets. So where it comes to a known state and
//! the same questions have the same answers, it does what it did then. That holds after the timelines have differed too,
//! once their robots are alike again. It assumes that no portal copies a robot, since copies may merge.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::history::{Answers, Bit, Past};
use super::run::{Responder, Runner};
use super::step::{Ending, Robot, Step};
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Program;
use crate::maze::lang::machine::{Machine, Tables};
use crate::maze::level::Level;
use crate::maze::rules::action::{self, State};
use crate::maze::rules::facts::{Fact, WorldEvent};

/// How many passages are kept from one state, which bounds the cost of looking for one.
const MOST_VARIANTS: usize = 8;

/// A passage ends at a step that asks something, so that few answers decide it, but is long enough to pay. These are its
/// fewest steps if it has asked something, and its most if it hasn't.
const LENGTHS: [usize; 2] = [4, 256];

/// A question to the world, with its answer.
#[derive(Clone, Copy, Debug)]
enum Asked {
    Holds(Fact, bool),
    NextChange(Fact, Option<Tick>),
}

impl Asked {
    fn is_so_in(self, past: Past) -> bool {
        match self {
            Asked::Holds(fact, value) => past.holds(fact) == value,
            Asked::NextChange(fact, change) => past.next_change(fact) == change,
        }
    }
}

/// A past that notes what it is asked.
struct Noting<'p>(Past<'p>, Vec<Asked>);

impl Responder for Noting<'_> {
    fn answer(&mut self, fact: Fact) -> bool {
        let value = self.0.holds(fact);
        self.1.push(Asked::Holds(fact, value));
        value
    }

    fn next_change(&mut self, fact: Fact) -> Option<Tick> {
        let change = self.0.next_change(fact);
        self.1.push(Asked::NextChange(fact, change));
        change
    }
}

/// What some steps leave behind.
#[derive(Debug, Default)]
pub(super) struct Traces {
    pub events: Vec<WorldEvent>,
    pub bits: Vec<Bit>,
    pub hits: Vec<(Cell, Tick)>,
}

impl Traces {
    fn append(&mut self, Traces { events, bits, hits }: &Traces) {
        // Most are empty, and a loop over nothing is cheaper than a copy of nothing.
        events.iter().for_each(|&event| self.events.push(event));
        bits.iter().for_each(|&bit| self.bits.push(bit));
        hits.iter().for_each(|&hit| self.hits.push(hit));
    }
}

/// Some steps in a row of one robot.
#[derive(Debug)]
struct Passage {
    asked: Vec<Asked>,
    /// The robot, as if these steps were its whole life.
    robot: Robot,
    traces: Traces,
    /// The place of its state afterwards, unless it has ended.
    after: Option<usize>,
}

/// A robot's whole life. It has at least one passage.
#[derive(Clone, Debug)]
pub(super) struct Life(Vec<Arc<Passage>>);

impl Life {
    pub fn ending(&self) -> Ending {
        self.0[self.0.len() - 1].robot.ending
    }

    /// The robot, which is the level's start of that number.
    pub fn spelled_out(&self, start: usize) -> Robot {
        let parts = || self.0.iter().map(|passage| &passage.robot);
        let mut steps = Vec::with_capacity(parts().map(|part| part.steps.len()).sum());
        parts().for_each(|part| steps.extend_from_slice(&part.steps));
        let (first, idle) = (self.0[0].robot.first, parts().find_map(|part| part.idle));
        Robot { start, copied_from: None, first, steps, idle, ending: self.ending() }
    }
}

/// The passages of one level and program.
#[derive(Default)]
pub(super) struct Passages {
    from: IndexMap<State, Vec<Arc<Passage>>, FxBuildHasher>,
    /// What the stacks in those states are numbers in.
    tables: Option<Tables>,
    /// The memory of all passages that were run.
    pub bytes: usize,
    /// How many more steps were recalled than run.
    pub gain: i64,
}

impl Passages {
    /// The life of each start when its reads are answered by `past`, and what they all leave behind.
    pub fn follow(
        &mut self,
        (level, program): (&Level, &Program),
        past: Past,
        meter: &Meter,
    ) -> Result<(Vec<Life>, Traces), Stop> {
        let (mut lives, mut traces) = (Vec::new(), Traces { events: Vec::with_capacity(32), ..Traces::default() });
        for start in action::starts(level) {
            let (mut life, mut next) = (Vec::with_capacity(32), Some(self.place_of(start)));
            while let Some(place) = next {
                let passage = match self.recall(place, past, meter)? {
                    Some(known) => known,
                    None => self.run((level, program), place, past, meter)?,
                };
                traces.append(&passage.traces);
                next = passage.after;
                life.push(passage);
            }
            lives.push(Life(life));
        }
        Ok((lives, traces))
    }

    fn place_of(&mut self, state: State) -> usize {
        let entry = self.from.entry(state);
        let place = entry.index();
        entry.or_default();
        place
    }

    /// A passage from the state at `place` all of whose answers are still right.
    fn recall(&mut self, place: usize, past: Past, meter: &Meter) -> Result<Option<Arc<Passage>>, Stop> {
        let is_right = |known: &&Arc<Passage>| known.asked.iter().all(|asked| asked.is_so_in(past));
        let Some(known) = self.from[place].iter().find(is_right) else { return Ok(None) };
        // Its steps count now, since there is no limit on spelling them out.
        meter.work(known.robot.steps.len())?;
        meter.hold_items::<Step>(known.robot.steps.len())?;
        self.gain += known.robot.steps.len() as i64;
        Ok(Some(known.clone()))
    }

    /// Runs a new passage from the state at `place` through the rules.
    #[inline(never)]
    fn run(
        &mut self,
        (level, program): (&Level, &Program),
        place: usize,
        past: Past,
        meter: &Meter,
    ) -> Result<Arc<Passage>, Stop> {
        let (code, mut state) = (program.code(), self.from.keys()[place]);
        let machine = self.tables.take().map_or_else(|| Machine::new(code), |tables| Machine::with(code, tables));
        let mut runner = Runner::new(level, program, machine, (Noting(past, Vec::new()), false), meter);
        let robot = runner.add_robot(0, None, &state)?;
        let after = loop {
            if !runner.act(robot, &mut state)? {
                break None;
            }
            if runner.world.run.robots[robot].steps.len() >= LENGTHS[usize::from(runner.world.answers.1.is_empty())] {
                break Some(self.place_of(state));
            }
        };
        self.tables = Some(runner.machine.into_tables());
        let (asked, mut run) = (runner.world.answers.1, runner.world.run);
        let events = run.events.iter().map(|&(event, _)| event).collect();
        let traces = Traces { events, bits: run.bits_met(), hits: run.hits().collect() };
        let passage = Arc::new(Passage { asked, robot: run.robots.swap_remove(robot), traces, after });
        let own = 4 * size_of::<(State, Passage)>() + 2 * size_of_val(&passage.asked[..]);
        meter.hold(own)?;
        self.bytes += own + 2 * (size_of_val(&passage.traces.events[..]) + size_of_val(&passage.robot.steps[..]));
        self.gain -= passage.robot.steps.len() as i64;
        if self.from[place].len() < MOST_VARIANTS {
            self.from[place].push(passage.clone());
        }
        Ok(passage)
    }
}

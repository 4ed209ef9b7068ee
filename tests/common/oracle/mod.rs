//! A brute-force oracle: the rules of the world, written to be read. It shares no logic with the crate.
//!
//! It runs the robots one action at a time. When one reads a fact that has no value yet, it tries both values. A
//! finished run is a timeline if its own events make every guess come true.

mod history;
mod interpreter;
mod robot;
mod without;

use std::collections::BTreeSet;

use novikov::{Cell, Level, Program, Tick, Tile, Verdict};

use history::History;
pub use history::{Event, Fact, Guesses};
pub use robot::{Body, Ending, Step, Turn, World, ahead, turned};
use without::Denial;
pub use without::cost_without;

/// How many actions the oracle tries before it gives up on a case.
const PATIENCE: usize = 200_000;

/// One robot's life. A copy's steps begin with those of the robot that it was copied from.
#[derive(Clone, Debug)]
pub struct Robot {
    /// Which start it descends from, in reading order.
    pub start: usize,
    pub steps: Vec<Step>,
    pub ending: Ending,
    pub stalled: bool,
}

/// A run in which every fact that was read is what the run's events make it.
#[derive(Clone, Debug)]
pub struct Timeline {
    pub robots: Vec<Robot>,
    /// The targets that no robot stood on, in reading order.
    pub missed_targets: Vec<Cell>,
    history: History,
    guesses: Guesses,
    /// Whether a robot used, or tried to use, what was to be done without.
    has_use: bool,
}

impl Timeline {
    pub fn won(&self) -> bool {
        self.missed_targets.is_empty() && !self.crashed() && !self.faulted()
    }

    pub fn crashed(&self) -> bool {
        self.robots.iter().any(|robot| robot.ending == Ending::Crashed)
    }

    pub fn faulted(&self) -> bool {
        self.robots.iter().any(|robot| robot.ending == Ending::Faulted)
    }

    /// The steps of all robots.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.robots.iter().flat_map(|robot| &robot.steps)
    }

    /// Whether `signal` is on at `tick`, whether or not a robot read it.
    pub fn signal(&self, signal: u32, tick: Tick) -> bool {
        self.history.signal(signal, tick)
    }

    /// Whether a box rests on `cell` at `tick`.
    pub fn has_box(&self, cell: Cell, tick: Tick) -> bool {
        self.history.has_box(cell, tick)
    }

    /// The hidden bits that some robot met, in order, each with whether it is 1.
    pub fn bits(&self) -> Vec<(u32, bool)> {
        let bit = |(fact, &value): (&Fact, &bool)| if let Fact::Bit(bit) = *fact { Some((bit, value)) } else { None };
        self.guesses.iter().filter_map(bit).collect()
    }

    /// Every robot, with no copies merged, or `None` if there are too many.
    pub fn lives(&self, level: &Level, program: &Program) -> Option<Vec<Robot>> {
        let statements = program.statements();
        let mut living: Vec<_> =
            Body::at_starts(level, &statements).into_iter().map(|body| (body, Vec::new())).collect();
        let mut lives = Vec::new();
        for _ in 0..PATIENCE / 100 {
            let Some((body, lived)) = living.pop() else { return Some(lives) };
            for (body, step, ending) in body.act(level, &self.guesses).expect("all that it reads is known").results {
                let steps = lived.iter().cloned().chain(step).collect();
                match ending {
                    Some(ending) => lives.push(Robot { start: body.start, steps, ending, stalled: body.stalled() }),
                    None => living.push((body, steps)),
                }
            }
        }
        None
    }
}

pub fn verdict(timelines: &[Timeline]) -> Verdict {
    match timelines {
        [] => Verdict::Paradox,
        _ if timelines.iter().all(Timeline::won) => Verdict::Win,
        _ => Verdict::Lose,
    }
}

/// Every cell of the map with its tile, in reading order.
pub fn cells(level: &Level) -> impl Iterator<Item = (Cell, Tile)> {
    let row = move |y| (0..level.width() as i32).map(move |x| Cell::new(x, y));
    (0..level.height() as i32).flat_map(row).map(|cell| (cell, level.tile(cell)))
}

/// A run in progress.
#[derive(Clone, Default)]
struct Run<'p> {
    living: Vec<(Body<'p>, Vec<Step>)>,
    ended: Vec<Robot>,
    events: Vec<(Tick, Event)>,
    guesses: Guesses,
    denial: Denial<'p>,
    has_use: bool,
}

/// The two places at which a test can make the oracle go wrong on purpose.
pub trait Tampering {
    fn act<'p>(&self, body: Body<'p>, level: &Level, guesses: &Guesses) -> Result<Turn<'p>, Fact> {
        body.act(level, guesses)
    }

    /// Changes a run's events before the facts are worked out. Each robot's are in the order in which it lived them.
    fn edit(&self, _level: &Level, _events: &mut Vec<(Tick, Event)>) {}
}

struct Untouched;

impl Tampering for Untouched {}

/// All timelines, or `None` if the case is too large for brute force.
pub fn timelines(level: &Level, program: &Program) -> Option<Vec<Timeline>> {
    timelines_under(level, program, Denial::default())
}

pub fn timelines_with(level: &Level, program: &Program, tampering: &dyn Tampering) -> Option<Vec<Timeline>> {
    search(level, program, Denial::default(), tampering)
}

fn timelines_under(level: &Level, program: &Program, denial: Denial) -> Option<Vec<Timeline>> {
    search(level, program, denial, &Untouched)
}

fn search(level: &Level, program: &Program, denial: Denial, tampering: &dyn Tampering) -> Option<Vec<Timeline>> {
    let statements = program.statements();
    let living = Body::at_starts(level, &statements).into_iter().map(|body| (body, Vec::new())).collect();
    let mut runs = vec![Run { living, denial, ..Run::default() }];
    let mut found = Vec::new();
    let has_time_tiles = cells(level).any(|(_, tile)| matches!(tile, Tile::TimePortal { .. } | Tile::TimeGate { .. }));
    for _ in 0..PATIENCE {
        let Some(mut run) = runs.pop() else { return Some(found) };
        let Some(earliest) = (0..run.living.len()).min_by_key(|&index| run.living[index].0.tick) else {
            found.extend(run.into_timeline(level, tampering));
            continue;
        };
        let Err(unknown) = run.advance(level, earliest, tampering) else {
            runs.push(run);
            continue;
        };
        // The only shortcut: once nobody can go back, the past is settled, and wrong guesses about it stay wrong.
        let past_is_settled = !has_time_tiles && run.living.iter().all(|(body, _)| body.rewinds == 0);
        if past_is_settled && !run.history(level, tampering).bears_out(&run.guesses, run.living[earliest].0.tick) {
            continue;
        }
        for value in [true, false] {
            let mut fork = run.clone();
            fork.guesses.insert(unknown, value);
            runs.push(fork);
        }
    }
    None
}

impl Run<'_> {
    /// Lets one robot act. If it reads a fact with no guess, nothing changes and that fact is the error.
    fn advance(&mut self, level: &Level, index: usize, tampering: &dyn Tampering) -> Result<(), Fact> {
        let turn = tampering.act(self.living[index].0.clone(), level, &self.guesses)?;
        let (_, lived) = self.living.remove(index);
        let mut steps = turn.results.iter().filter_map(|(_, step, _)| step.as_ref());
        if steps.any(|step| self.denial.is_used_by(&lived, step, level)) {
            self.has_use = true;
            if self.denial.is_enforced {
                // The robot is gone, and its action causes nothing.
                return Ok(());
            }
        }
        self.events.extend(turn.events);
        for (body, step, ending) in turn.results {
            let steps = lived.iter().cloned().chain(step).collect();
            let has_twin = self.living.iter().any(|(other, _)| *other == body);
            match ending.or(has_twin.then_some(Ending::Merged)) {
                Some(ending) => self.ended.push(Robot { start: body.start, steps, ending, stalled: body.stalled() }),
                None => self.living.push((body, steps)),
            }
        }
        Ok(())
    }

    fn history(&self, level: &Level, tampering: &dyn Tampering) -> History {
        let mut events = self.events.clone();
        tampering.edit(level, &mut events);
        History::of(level, &events, &self.denial.dead_signals())
    }

    fn into_timeline(self, level: &Level, tampering: &dyn Tampering) -> Option<Timeline> {
        let history = self.history(level, tampering);
        let hit = |&(_, event): &(Tick, Event)| if let Event::Hit(cell) = event { Some(cell) } else { None };
        let hit: BTreeSet<Cell> = self.events.iter().filter_map(hit).collect();
        let missed = cells(level).filter(|(cell, tile)| *tile == Tile::Target && !hit.contains(cell));
        history.bears_out(&self.guesses, Tick::MAX).then(|| Timeline {
            robots: self.ended,
            missed_targets: missed.map(|(cell, _)| cell).collect(),
            history,
            guesses: self.guesses,
            has_use: self.has_use,
        })
    }
}

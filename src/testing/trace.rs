//! One run as a flat list of actions, with what each read and caused.

use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::{Cell, Heading, Sight, Tick};
use crate::maze::lang::{Action, Program};
use crate::maze::level::Level;
use crate::maze::rules::action::Vehicle;
use crate::maze::rules::facts::{Fact, WorldEvent};
use crate::maze::timeline::history::{Answers, Past};
use crate::maze::timeline::rerun::{Guess, Rerunner};
use crate::maze::timeline::run::Run;
use crate::maze::timeline::{Ending, StepId, Timeline};

/// An idle robot's sleeps after so many show nothing new.
const MOST_REPEATS: u32 = 24;

/// One action. A robot that is copied has one for each destination.
#[derive(Clone, Copy, Debug)]
pub(super) struct Act {
    pub start: usize,
    /// The act before it in its robot's life. It is earlier in the list.
    pub previous: Option<usize>,
    pub action: Action,
    pub is_idle: bool,
    pub bumped: bool,
    pub tick: Tick,
    pub cell: Cell,
    pub heading: Heading,
    pub energy: u32,
    /// Whether it held a box before, and afterwards.
    pub held: bool,
    pub holding: bool,
    pub saw: Option<Sight>,
    pub vehicle: Option<Vehicle>,
    /// Where and when it is afterwards.
    pub landing: (Cell, Tick),
    /// Whether it lands at a destination other than its portal's first.
    pub makes_copy: bool,
    /// How its robot ends, if this is its last act.
    pub ending: Option<Ending>,
}

/// How an act meets the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Manner {
    Enters,
    Bumps,
    Looks,
    Grabs,
    Drops,
    Stays,
    Idles,
}

impl Act {
    pub fn manner(&self) -> Manner {
        match self.action {
            _ if self.bumped => Manner::Bumps,
            _ if self.is_idle => Manner::Idles,
            action if action.walks() => Manner::Enters,
            Action::Look => Manner::Looks,
            Action::Grab => Manner::Grabs,
            Action::Drop => Manner::Drops,
            _ => Manner::Stays,
        }
    }

    pub fn crashes(&self) -> bool {
        matches!(self.ending, Some(Ending::Crashed { .. }))
    }

    pub fn goes_back(&self) -> bool {
        self.landing.1 < self.tick
    }

    /// The cell that it grabs from or drops on, whatever is there.
    pub fn reach(&self) -> Option<Cell> {
        matches!(self.action, Action::Grab | Action::Drop).then(|| self.cell.ahead(self.heading))
    }

    /// The cell ahead that it bumps into or looks at, and when.
    pub fn faces(&self) -> Option<(Cell, Tick)> {
        match self.saw {
            Some(_) => Some((self.landing.0.ahead(self.heading), self.landing.1)),
            None => self.bumped.then(|| (self.cell.ahead(self.heading), self.tick)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Read {
    pub fact: Fact,
    pub value: bool,
    pub act: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    pub acts: Vec<Act>,
    pub reads: Vec<Read>,
    /// Each with the act that causes it.
    pub events: Vec<(WorldEvent, usize)>,
}

/// Makes an idle robot read its cell at every tick.
struct TickByTick<'h>(Past<'h>);

impl Answers for TickByTick<'_> {
    fn holds(&self, fact: Fact) -> bool {
        self.0.holds(fact)
    }

    fn next_change(&self, fact: Fact) -> Option<Tick> {
        fact.tick().map(|tick| tick + 1)
    }
}

impl Trace {
    pub fn of(timeline: &Timeline, meter: &Meter) -> Result<Trace, Stop> {
        let answers = TickByTick(timeline.history().on(timeline.level()));
        meter.scoped(|| Ok(Trace::of_run(&Run::new(timeline.level(), timeline.program(), &answers, true, meter)?)))
    }

    /// The runs of an engine with no foresight: each knows only of what the one before it sent back in time.
    pub fn reruns(level: &Level, program: &Program, count: usize, meter: &Meter) -> Result<Vec<Trace>, Stop> {
        let (runner, mut guess) = (Rerunner::new(level, program), Guess::default());
        let rerun = |_| {
            let (run, sent_back) = meter.scoped(|| runner.run(&guess, meter))?;
            guess.sent_back = sent_back;
            Ok(Trace::of_run(&run))
        };
        (0..count).map(rerun).collect()
    }

    fn of_run(run: &Run) -> Trace {
        let (mut acts, mut numbers) = (Vec::<Act>::new(), Vec::<Vec<usize>>::new());
        for robot in &run.robots {
            let original = robot.copied_from.map(|from| acts[numbers[from.robot][from.step]]);
            let mut previous = original.and_then(|act| act.previous);
            let mut firsts = Vec::with_capacity(robot.steps.len());
            for step in &robot.steps {
                let original = original.filter(|_| firsts.is_empty());
                firsts.push(acts.len());
                for repeat in 0..=step.repeats.min(MOST_REPEATS) {
                    let step = step.nth(repeat);
                    acts.push(Act {
                        start: robot.start,
                        previous,
                        action: step.action,
                        is_idle: step.span.is_none(),
                        bumped: step.bumped,
                        tick: step.tick,
                        cell: original.map_or(step.cell, |act| act.cell),
                        heading: step.heading,
                        energy: step.energy,
                        held: previous.is_some_and(|previous| acts[previous].holding),
                        holding: step.holding,
                        saw: step.saw,
                        vehicle: original.map_or(step.jump.as_ref().map(|jump| jump.by), |act| act.vehicle),
                        landing: step.landing(),
                        makes_copy: original.is_some(),
                        ending: None,
                    });
                    previous = Some(acts.len() - 1);
                }
            }
            if let Some(last) = previous {
                acts[last].ending = Some(robot.ending);
            }
            numbers.push(firsts);
        }
        let number = |at: StepId| numbers[at.robot][at.step];
        Trace {
            reads: run.reads.iter().map(|&(fact, value, at)| Read { fact, value, act: number(at) }).collect(),
            events: run.events.iter().map(|&(event, at)| (event, number(at))).collect(),
            acts,
        }
    }

    /// The numbers of the acts that the robot of `act` lived through before it, latest first.
    pub fn before(&self, act: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.acts[act].previous, |&act| self.acts[act].previous)
    }

    /// Those acts themselves.
    pub fn past(&self, act: usize) -> impl Iterator<Item = &Act> {
        self.before(act).map(|act| &self.acts[act])
    }

    /// Whether `earlier` comes before `later` in one robot's life.
    pub fn precedes(&self, earlier: usize, later: usize) -> bool {
        earlier < later && self.before(later).any(|act| act == earlier)
    }

    /// About how many runs an engine has to try if it guesses each fact that is read. A wrong guess about the cell
    /// under a robot ends that robot; any other doubles the work.
    pub fn guesses(&self) -> usize {
        let mut of_starts = Vec::new();
        for (number, read) in self.reads.iter().enumerate().rev() {
            let act = &self.acts[read.act];
            if self.reads[..number].iter().rev().take(64).all(|other| other.fact != read.fact) {
                of_starts.resize(of_starts.len().max(act.start + 1), 1_usize);
                let is_fatal = match read.fact {
                    Fact::Clash { .. } => true,
                    Fact::Box { cell, .. } => cell == act.cell,
                    Fact::Signal { .. } | Fact::Bit { .. } => act.faces().is_none(),
                };
                let runs = &mut of_starts[act.start];
                *runs = runs.saturating_add(if is_fatal { 1 } else { *runs });
            }
        }
        of_starts.into_iter().fold(1, usize::saturating_mul)
    }
}

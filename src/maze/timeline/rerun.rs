//! Runs the robots against what their last run caused: one step of a fixed-point iteration, which looks for a timeline
//! with no SAT.
//!
//! A run reads what its own events so far make true, beside the events that the last run *sent back*: those that came
//! about only after a fact that they bear on had been read. If a run sends back just what it was given, all that it
//! read was right.

use rustc_hash::FxHashMap;

use super::history::{Answers, History, Past};
use super::run::{Responder, Run};
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::{Fact, WorldEvent};
use crate::maze::rules::groups::{Group, Groups};

/// An event that one run sent back, and how many others came before it in that run.
pub(crate) type SentBack = (usize, WorldEvent);

/// What a run is given beside its own events.
#[derive(Clone, Default)]
pub(crate) struct Guess {
    /// In the order in which they came about.
    pub sent_back: Vec<SentBack>,
    /// The hidden bits are drawn from this. With 0 they are all 0.
    pub bits: u64,
    /// A fact that is read as the opposite of what the events make it, to see whether it brings about its own cause.
    pub dare: Option<Fact>,
}

#[derive(Default)]
struct GroupLedger {
    events: Vec<WorldEvent>,
    /// `None` if the events have changed since it was worked out.
    history: Option<History>,
    /// The latest tick of a fact that has been read from them.
    read_until: Option<Tick>,
}

pub(crate) struct Rerunner<'r> {
    program: &'r Program,
    groups: Groups,
}

impl<'r> Rerunner<'r> {
    pub fn new(level: &Level, program: &'r Program) -> Rerunner<'r> {
        Rerunner { program, groups: Groups::new(level) }
    }

    /// One run under `guess`, with every read noted, and what it sends back.
    pub fn run(&self, guess: &Guess, meter: &Meter) -> Result<(Run, Vec<SentBack>), Stop> {
        let mut world = Rerun {
            runner: self,
            guess,
            meter,
            ledgers: FxHashMap::default(),
            awaited: &guess.sent_back,
            caused: 0,
            sent_back: Vec::new(),
        };
        guess.sent_back.iter().for_each(|&(_, event)| world.ledger_of(event).events.push(event));
        let run = Run::new(&self.groups.level, self.program, &mut world, true, meter)?;
        Ok((run, world.sent_back))
    }
}

struct Rerun<'a> {
    runner: &'a Rerunner<'a>,
    guess: &'a Guess,
    meter: &'a Meter,
    ledgers: FxHashMap<Group, GroupLedger>,
    /// The events of the guess that stand in for what this run has yet to cause.
    awaited: &'a [SentBack],
    caused: usize,
    sent_back: Vec<SentBack>,
}

impl Rerun<'_> {
    fn ledger_of(&mut self, event: WorldEvent) -> &mut GroupLedger {
        let ledger = self.ledgers.entry(self.runner.groups.of_effect(event.effect)).or_default();
        ledger.history = None;
        ledger
    }

    /// Notes that the robots count on `fact` up to the tick `until`, and returns what its events make true.
    fn history_of(&mut self, fact: Fact, until: Option<Tick>) -> Option<Past<'_>> {
        let (groups, level) = (&self.runner.groups, &self.runner.groups.level);
        let GroupLedger { events, history, read_until } = self.ledgers.entry(groups.of_fact(fact)?).or_default();
        *read_until = until.max(*read_until);
        // A limit that is reached here stops the run at its next step, or at worst spoils a guess.
        let work_out =
            || self.meter.scoped(|| History::of(level, events.iter().copied(), std::iter::empty(), self.meter));
        Some(history.get_or_insert_with(|| work_out().unwrap_or_default()).on(level))
    }
}

impl Responder for &mut Rerun<'_> {
    fn answer(&mut self, fact: Fact) -> bool {
        let value = match fact {
            Fact::Bit { bit } => self.guess.bits.rotate_right(bit % u64::BITS + bit / u64::BITS) & 1 == 1,
            _ => self.history_of(fact, fact.tick()).is_some_and(|history| history.holds(fact)),
        };
        value != (self.guess.dare == Some(fact))
    }

    fn next_change(&mut self, fact: Fact) -> Option<Tick> {
        // An idle robot counts on the fact for as long as it stays.
        self.history_of(fact, Some(Tick::MAX))?.next_change(fact)
    }

    fn note(&mut self, event: WorldEvent) {
        if let [(place, stand_in), rest @ ..] = self.awaited
            && *place == self.caused
        {
            self.awaited = rest;
            let events = &mut self.ledger_of(*stand_in).events;
            if let Some(at) = events.iter().position(|other| other == stand_in) {
                events.swap_remove(at);
            }
        }
        let ledger = self.ledger_of(event);
        ledger.events.push(event);
        if Some(event.tick) <= ledger.read_until {
            self.sent_back.push((self.caused, event));
        }
        self.caused += 1;
    }
}

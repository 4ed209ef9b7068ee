//! Counterexample search: looks for a lost timeline while the graph of all runs is still growing. One is enough for the verdict.
//!
//! It is fixed-point iteration with random restarts. It [reruns](crate::maze::timeline::rerun) the robots until a run sends back what it was given. Where
//! that ends in a win, or goes round in circles, it starts again from there with something changed at random. What it
//! finds is replayed like any other timeline, and to find nothing proves nothing.

use std::hash::BuildHasher;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::timeline::Timeline;
use crate::maze::timeline::rerun::{Guess, Rerunner};
use crate::maze::timeline::run::Run;

struct Config {
    /// A run may take this much memory for each step of effort that has been granted, which bounds its length.
    bytes_per_step: usize,
    /// At first it gets a step for each move of the unrolling. What it hasn't found in this many it seldom finds.
    eager_steps: usize,
    /// After those, it gets a step for this many moves.
    moves_per_later_step: usize,
}

const CONFIG: Config = Config { bytes_per_step: 4096, eager_steps: 20_000, moves_per_later_step: 8 };

/// A lost timeline, and a won one if that was found on the way.
pub(crate) struct Counterexample {
    pub lost: Timeline,
    pub won: Option<Timeline>,
}

impl Counterexample {
    /// In the order in which they head the list of timelines.
    pub fn timelines(&self) -> Vec<Timeline> {
        [&self.lost].into_iter().chain(&self.won).cloned().collect()
    }
}

pub(super) struct CounterexampleSearch<'s> {
    level: &'s Level,
    program: &'s Program,
    meter: &'s Meter,
    runner: Option<Rerunner<'s>>,
    guess: Guess,
    /// The guesses since the last random change.
    tried: FxHashSet<u64>,
    random: ChaCha8Rng,
    /// The steps of all runs so far, and how many it has been granted.
    effort: usize,
    granted: usize,
    won: Option<Timeline>,
    lost: Option<Timeline>,
}

impl<'s> CounterexampleSearch<'s> {
    pub fn new(level: &'s Level, program: &'s Program, meter: &'s Meter) -> CounterexampleSearch<'s> {
        let (guess, tried, random) = (Guess::default(), FxHashSet::default(), ChaCha8Rng::seed_from_u64(0));
        CounterexampleSearch {
            level,
            program,
            meter,
            runner: None,
            guess,
            tried,
            random,
            effort: 0,
            granted: 0,
            won: None,
            lost: None,
        }
    }

    /// Goes on until it has found a lost timeline, or has had its share beside so many more `moves` of the unrolling.
    pub fn take_turn(&mut self, moves: usize) -> Result<Option<Counterexample>, Stop> {
        self.granted +=
            if self.granted < CONFIG.eager_steps { moves } else { moves.div_ceil(CONFIG.moves_per_later_step) };
        while self.effort < self.granted && self.lost.is_none() {
            let meter = self.meter;
            match meter.within(self.granted.saturating_mul(CONFIG.bytes_per_step), || self.rerun()) {
                // It tries again once it may go twice as far.
                Err(Stop::Budget { .. }) => self.effort = 2 * self.granted,
                other => other?,
            }
        }
        Ok(self.lost.take().map(|lost| Counterexample { lost, won: self.won.take() }))
    }

    fn rerun(&mut self) -> Result<(), Stop> {
        let runner = self.runner.get_or_insert_with(|| Rerunner::new(self.level, self.program));
        let (run, sent_back) = runner.run(&self.guess, self.meter)?;
        self.effort += 1 + run.robots.iter().map(|robot| robot.steps.len()).sum::<usize>() + 8 * run.events.len();
        let is_settled = self.guess.dare.take().is_none() && sent_back == self.guess.sent_back;
        self.guess.sent_back = sent_back;
        if is_settled && (self.won.is_none() || !run.is_won(self.level)) {
            self.keep(&run)?;
        }
        if is_settled || !self.tried.insert(FxBuildHasher.hash_one(&self.guess.sent_back)) {
            self.change_something(&run);
        }
        Ok(())
    }

    fn keep(&mut self, run: &Run) -> Result<(), Stop> {
        let history = run.history(self.level, self.meter)?;
        match Timeline::replayed(self.level, self.program, &history, None, self.meter) {
            Ok(timeline) if timeline.is_won() => self.won = Some(timeline),
            Ok(timeline) => self.lost = Some(timeline),
            Err(Error::Stopped(stop)) => return Err(stop),
            Err(_) => {}
        }
        Ok(())
    }

    fn change_something(&mut self, run: &Run) {
        self.tried.clear();
        self.guess.bits = self.random.next_u64();
        self.guess.sent_back.retain(|_| !self.random.next_u32().is_multiple_of(4));
        let read = self.random.next_u32() as usize % run.reads.len().max(1);
        self.guess.dare = run.reads.get(read).map(|&(fact, ..)| fact);
    }
}

//! Looks for a lost timeline while the graph of all runs is still growing. One is enough for the verdict.
//!
//! It is a local search. It [reruns](crate::maze::timeline::rerun) the robots until a run sends back what it was given. Where
//! that ends in a win, or goes round in circles, it starts again from there with something changed at random. What it
//! finds is replayed like any other timeline, and to find nothing proves nothing.

use std::cell::RefCell;
use std::hash::BuildHasher;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::problem::Problem;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::study::conditioned::Inquiry;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::reduce::{Approach, Strategy, Tracing};
use crate::maze::timeline::Timeline;
use crate::maze::timeline::rerun::{Guess, Rerunner};
use crate::maze::timeline::run::Run;

/// A run may take this much memory for each step of effort that has been granted, which bounds its length.
const BYTES_PER_STEP: usize = 4096;
/// The scout gets a step for each move of the unrolling at first. What it hasn't found in this many it seldom finds, so
/// after them it gets a step for every few moves.
const EAGER_STEPS: usize = 20_000;
const MOVES_PER_LATER_STEP: usize = 8;

/// How a search for the verdict has come out.
#[allow(clippy::large_enum_variant, reason = "it is matched at once, and never stored")]
pub(crate) enum Scouted {
    /// The graph is whole.
    All(Inquiry<Problem>),
    /// A lost timeline was found first, and perhaps a won one.
    Loss { lost: Timeline, won: Option<Timeline> },
}

/// Unrolls, with the scout taking turns, until either has settled the verdict.
pub(crate) fn unroll(level: &Level, program: &Program, strategy: Strategy, meter: &Meter) -> Result<Scouted, Error> {
    let scout = RefCell::new(Scout::new(level, program, meter));
    let take_turn = |moves: usize| {
        let mut scout = scout.borrow_mut();
        let steps = if scout.granted < EAGER_STEPS { moves } else { moves.div_ceil(MOVES_PER_LATER_STEP) };
        scout.search(steps)?;
        if scout.lost.is_some() { Err(Stop::Cancelled) } else { Ok(()) }
    };
    let problem =
        Problem::by(level, program, Approach { strategy, tracing: Tracing::Off, on_growth: Some(&take_turn) }, meter);
    match scout.into_inner() {
        Scout { lost: Some(lost), won, .. } => Ok(Scouted::Loss { lost, won }),
        _ => Ok(Scouted::All(Inquiry::new(problem?))),
    }
}

struct Scout<'s> {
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

impl<'s> Scout<'s> {
    fn new(level: &'s Level, program: &'s Program, meter: &'s Meter) -> Scout<'s> {
        let (guess, tried, random) = (Guess::default(), FxHashSet::default(), ChaCha8Rng::seed_from_u64(0));
        Scout {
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

    /// Goes on until it has found a lost timeline, or has taken about so many more `steps`.
    fn search(&mut self, steps: usize) -> Result<(), Stop> {
        self.granted += steps;
        while self.effort < self.granted && self.lost.is_none() {
            let meter = self.meter;
            match meter.within(self.granted.saturating_mul(BYTES_PER_STEP), || self.rerun()) {
                // It tries again once it may go twice as far.
                Err(Stop::Budget { .. }) => self.effort = 2 * self.granted,
                other => other?,
            }
        }
        Ok(())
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

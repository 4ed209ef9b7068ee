//! Tests an engine: asks it cases until it gets one wrong, and then shrinks that one.
//!
//! The caller drives it, so the engine can be a closure, another process or a function in another language.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::answer::Answer;
use super::case::Case;
use super::compare::Difference;
use super::coverage::Coverage;
use super::draft::{Draft, Parts};
use super::features::hash_of;
use super::search::{Candidate, Search};
use super::shrink::Shrinker;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::maze::explain;
use crate::maze::lang::Program;
use crate::maze::level::Level;

/// A smaller case may have more timelines than the one that failed, but not more than this.
const MOST_TIMELINES: usize = 32;
/// Shrinking can end in a local minimum. If that has more cells or statements than a reader takes in at a glance, a few
/// more failing cases are shrunk too.
const AT_A_GLANCE: usize = 6;
const MOST_FAILURES: usize = 4;

/// A test of one engine, in progress. See [`Generator::trial`](super::Generator::trial).
///
/// ```
/// use novikov::testing::Generator;
/// use novikov::{Limits, Verdict};
///
/// let (mut trial, limits) = (Generator::every_rule().trial(256, 0)?, Limits::default());
/// while let Some(_case) = trial.next_case(&limits)? {
///     trial.answer(Ok(Verdict::Win.into()));
/// }
/// let failure = trial.outcome().failure.expect("an engine that always says `win` is wrong");
/// assert!(failure.case.level.width() * failure.case.level.height() <= 2);
/// # Ok::<(), novikov::Error>(())
/// ```
#[derive(Debug)]
pub struct Trial {
    search: Search,
    count: usize,
    seed: u64,
    coverage: Coverage,
    /// The case that awaits its answer.
    asked: Option<(Draft, Case)>,
    /// Only the last may still be shrinking.
    failures: Vec<Shrinking>,
}

#[derive(Debug)]
struct Shrinking {
    /// Of the case that it began with, from 1.
    number: usize,
    shrinker: Shrinker,
    /// The hashes of the drafts that have been proposed.
    proposed: FxHashSet<u64>,
    /// The smallest case that fails.
    smallest: (Draft, Case),
    difference: Difference,
    is_done: bool,
}

/// How a [`Trial`] has come out. It displays as a report for people.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "TrialOutcome"))]
#[non_exhaustive]
pub struct Outcome {
    /// The seed of the cases.
    pub seed: u64,
    /// What the cases that were asked exercise.
    pub coverage: Coverage,
    /// How the engine is wrong, if it is.
    pub failure: Option<Failure>,
}

/// A case that an engine gets wrong.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Failure {
    /// The number of the case that first showed it, from 1.
    pub number: usize,
    /// The smallest such case that was found.
    pub case: Case,
    /// How the engine is wrong about it.
    pub difference: Difference,
    /// Whether shrinking ran to its end.
    pub shrunk: bool,
    /// Why the right answer is what it is, in words.
    pub explanation: String,
}

impl Trial {
    pub(super) fn new(search: Search, count: usize, seed: u64) -> Trial {
        Trial { search, count, seed, coverage: Coverage::default(), asked: None, failures: Vec::new() }
    }

    /// The case for the engine to [`answer`](Trial::answer), or `None` once the trial is over.
    pub fn next_case(&mut self, limits: &Limits) -> Result<Option<&Case>, Error> {
        let meter = Meter::start(limits);
        if self.asked.is_none()
            && let Some(shrinking) = self.failures.last_mut().filter(|shrinking| !shrinking.is_done)
        {
            self.asked = shrinking.propose(&self.search, &meter)?;
        }
        // To shrink a hang again would take as long again.
        let is_enough = |failure: &Shrinking| failure.size() <= AT_A_GLANCE || is_silent(&failure.difference);
        let is_over = self.coverage.cases == self.count
            || self.failures.len() == MOST_FAILURES
            || self.failures.iter().any(is_enough);
        if self.asked.is_none() && !is_over {
            let dealt = self.search.deal(&meter)?;
            self.asked = Some((dealt.draft.clone(), dealt.case.clone()));
        }
        Ok(self.asked.as_ref().map(|(_, case)| case))
    }

    /// Gives the engine's answer to the latest case, or the reason why it has none, which fails that case.
    pub fn answer(&mut self, answer: Result<Answer, String>) {
        let Some((draft, case)) = self.asked.take() else { return };
        let difference =
            answer.map_or_else(|reason| Some(Difference::NoAnswer { reason }), |answer| case.compare(&answer));
        match (self.failures.last_mut().filter(|shrinking| !shrinking.is_done), difference) {
            (None, difference) => {
                self.coverage.add(&case);
                self.failures.extend(difference.map(|difference| Shrinking {
                    number: self.coverage.cases,
                    shrinker: Shrinker::new(draft.clone(), Parts::Both),
                    proposed: FxHashSet::default(),
                    smallest: (draft, case),
                    difference,
                    is_done: false,
                }));
            }
            // A crash and a wrong answer are two faults, and one must not turn into the other.
            (Some(shrinking), Some(difference)) if is_silent(&difference) == is_silent(&shrinking.difference) => {
                shrinking.shrinker.keep(draft.clone());
                (shrinking.smallest, shrinking.difference) = ((draft, case), difference);
            }
            (Some(_), _) => {}
        }
    }

    /// What has been found so far.
    pub fn outcome(&self) -> Outcome {
        let best = self.failures.iter().min_by_key(|failure| failure.size());
        let failure = best.map(|Shrinking { number, smallest: (draft, case), difference, is_done, .. }| {
            let observed = Candidate::observe(draft.clone(), case.clone(), &Meter::start(&Limits::default()));
            let case = observed.ok().flatten().map_or_else(|| case.clone(), |observed| observed.case);
            let explanation = why(&case.level, &case.program);
            Failure { number: *number, case, difference: difference.clone(), shrunk: *is_done, explanation }
        });
        Outcome { seed: self.seed, coverage: self.coverage.clone(), failure }
    }
}

fn is_silent(difference: &Difference) -> bool {
    matches!(difference, Difference::NoAnswer { .. })
}

impl Shrinking {
    fn size(&self) -> usize {
        self.smallest.0.area().max(self.smallest.0.length())
    }

    fn propose(&mut self, search: &Search, meter: &Meter) -> Result<Option<(Draft, Case)>, Error> {
        while let Some(draft) = meter.poll().map(|()| self.shrinker.propose(search.ranges()))? {
            if self.proposed.insert(hash_of(&draft))
                && let (Ok(level), Ok(program)) = (draft.level(), draft.program())
                && let Some(case) = Case::solve(level, program, MOST_TIMELINES)?
            {
                return Ok(Some((draft, case)));
            }
        }
        self.is_done = true;
        Ok(None)
    }
}

/// The explanation of the verdict.
pub(super) fn why(level: &Level, program: &Program) -> String {
    match explain::reasons(level, program, &Meter::start(&Limits::default())) {
        Ok(explanation) => explain::text(&explanation),
        Err(error) => format!("it could not be explained: {error}\n"),
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Failure { number, case, difference, shrunk, explanation }) = &self.failure else {
            return write!(f, "The engine agrees on every case.\n{}", self.coverage);
        };
        let shrinking = if *shrunk { "It shrinks to this" } else { "Shrinking was cut short at this" };
        writeln!(f, "The engine fails case {number} of seed {}. {shrinking}:\n", self.seed)?;
        let program = if case.program.source().is_empty() { "// an empty program\n" } else { case.program.source() };
        writeln!(f, "{}\n{program}\n{difference}\n", case.level.to_toml())?;
        write!(f, "By the rules:\n{explanation}")
    }
}

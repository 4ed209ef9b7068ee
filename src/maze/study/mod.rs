//! Questions about all timelines at once, answered from the formula.

mod audit;
mod best;
mod chance;
mod consequences;
mod count;
mod dimacs;
mod models;
mod proof;
mod solver_output;
mod tables;

#[cfg(test)]
mod shortcut_tests;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use audit::Objection;
pub use best::Best;
pub use consequences::{Consequence, Holds, Subject};
pub use count::Samples;
pub use models::Models;
pub use proof::{Proof, Thesis};
pub use tables::Tally;

use crate::base::error::Error;
use crate::base::limits::{Advise, Limits, Meter};
use crate::engine::count::chance::Chance;
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::logic::Logic;
use crate::engine::study::compiled::Kept;
use crate::engine::study::conditioned::{Encoded, Inquiry};
use crate::engine::study::stream::Stream;
use crate::maze::check::problem::Problem;
use crate::maze::check::{self, Report, Timelines};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::query::{Compiler, Query, Whereabouts};
use crate::maze::reduce::Tracing;
use crate::maze::timeline::Timeline;

/// A level and a program, unrolled and encoded once for any number of questions. Clones share that work, also
/// between threads.
///
/// ```
/// use novikov::{Level, Limits, Program, Query, Study};
///
/// let (level, program) = (Level::parse("$R:9,[:0,>:-5,+:0,@")?, Program::parse("repeat(4) { fd; }")?);
/// let limits = Limits::default();
/// let study = Study::new(&level, &program, &limits)?;
///
/// assert_eq!(study.count(&limits)?.timelines, 2u8.into());
/// assert!(study.always(&"win -> signal(0, 1)".parse()?, &limits)?.holds);
/// assert_eq!(study.given(&Query::crash()).count(&limits)?.winning, 0u8.into());
/// # Ok::<(), novikov::Error>(())
/// ```
#[derive(Clone)]
pub struct Study {
    problem: Arc<Problem>,
    whereabouts: Arc<Whereabouts>,
    /// Only timelines that satisfy all of these count.
    conditions: Vec<Query>,
    /// The compiled form of those timelines, once a call has needed it.
    kept: Arc<Kept>,
    /// The chance that each hidden bit is 1, where that is not a half.
    chances: BTreeMap<u32, Chance>,
}

/// The answer to "always?" or "sometimes?".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Finding {
    /// Whether the claim holds. With no timeline at all, none does.
    pub holds: bool,
    /// A timeline that bears the claim out if it holds, and one that goes against it if not. There is none only if
    /// there is no timeline at all.
    pub timeline: Option<Timeline>,
}

impl Study {
    /// Unrolls and encodes.
    pub fn new(level: &Level, program: &Program, limits: &Limits) -> Result<Study, Error> {
        Study::within(level, program, &Meter::start(limits))
    }

    fn within(level: &Level, program: &Program, meter: &Meter) -> Result<Study, Error> {
        Study::of(Problem::new(level, program, Tracing::Visits, meter)?, meter)
    }

    fn of(mut problem: Problem, meter: &Meter) -> Result<Study, Error> {
        let whereabouts = Whereabouts::new(problem.runs.marks.trace.take().unwrap_or_default(), meter);
        let whereabouts = whereabouts.advised(|| problem.advice(meter.phase()))?;
        Ok(Study {
            problem: Arc::new(problem),
            whereabouts: Arc::new(whereabouts),
            conditions: Vec::new(),
            kept: Arc::default(),
            chances: BTreeMap::new(),
        })
    }

    /// The same study, but of only those of its timelines that satisfy `condition`.
    #[must_use]
    pub fn given(&self, condition: &Query) -> Study {
        let mut study = Study { kept: Arc::default(), ..self.clone() };
        study.conditions.push(condition.clone());
        study
    }

    /// The verdict over the study's timelines, as [`check`](crate::check) gives it.
    pub fn check(&self, limits: &Limits) -> Result<Report, Error> {
        let meter = Meter::start(limits);
        check::report(&self.ask(&[], &meter)?.0, &meter)
    }

    /// Whether there is a timeline and `claim` is true in every one.
    pub fn always(&self, claim: &Query, limits: &Limits) -> Result<Finding, Error> {
        self.look_for(claim, false, limits)
    }

    /// Whether `claim` is true in some timeline.
    pub fn sometimes(&self, claim: &Query, limits: &Limits) -> Result<Finding, Error> {
        self.look_for(claim, true, limits)
    }

    /// Finds a timeline in which `claim` is `preferred`, or else any.
    fn look_for(&self, claim: &Query, preferred: bool, limits: &Limits) -> Result<Finding, Error> {
        let meter = Meter::start(limits);
        let (inquiry, answers) = self.ask(std::slice::from_ref(claim), &meter)?;
        let (holds, timeline) = inquiry.look_for(answers[0], preferred, &meter)?.unzip();
        Ok(Finding { holds: holds == Some(true), timeline })
    }

    /// Every timeline, each exactly once, lazily.
    pub fn timelines(&self, limits: &Limits) -> Result<Timelines, Error> {
        self.list(None, limits)
    }

    /// One timeline for each combination of values that `queries` take, lazily.
    pub fn distinct(&self, queries: &[Query], limits: &Limits) -> Result<Timelines, Error> {
        self.list(Some(queries), limits)
    }

    fn list(&self, distinct: Option<&[Query]>, limits: &Limits) -> Result<Timelines, Error> {
        let meter = Meter::start(limits);
        let (inquiry, answers) = self.ask(distinct.unwrap_or_default(), &meter)?;
        Ok(Timelines::of(Stream::list(inquiry, distinct.map(|_| answers), meter)))
    }

    /// The timelines that meet the study's conditions, and the value of each query in them.
    fn ask(&self, queries: &[Query], meter: &Meter) -> Result<(Inquiry<Problem>, Vec<Lit>), Error> {
        if queries.is_empty() && self.conditions.is_empty() {
            return Ok((Inquiry::new(self.problem.clone()), Vec::new()));
        }
        self.ask_by(|compiler| compiler.compile_all(queries), meter)
    }

    /// The same, with whatever `compile` adds to the circuit.
    fn ask_by<T>(
        &self,
        compile: impl FnOnce(&mut Compiler) -> Result<T, Error>,
        meter: &Meter,
    ) -> Result<(Inquiry<Problem>, T), Error> {
        let mut compiler = Compiler::new(&self.problem, &self.whereabouts, meter);
        let (conditions, answers) = (compiler.compile_all(&self.conditions)?, compile(&mut compiler)?);
        let admitted = compiler.circuit.all(conditions);
        Ok((Inquiry::given(self.problem.clone(), compiler.circuit, admitted), answers))
    }
}

impl fmt::Debug for Study {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Study").field("conditions", &self.conditions).finish_non_exhaustive()
    }
}

//! Questions about all timelines under a user's rules.

use novikov::engine::{self, FindingOf, Formula};
use novikov::{Error, Limits};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use super::formula::to_formula;
use super::rules::PythonRules;
use super::session::Session;
use super::timeline::{TimelineOf, TimelinesOf, record};
use super::world::World;
use crate::convert::Object;
use crate::limits::Keywords;
use crate::results::Count;

type Study = engine::StudyOf<PythonRules>;
type Question = fn(&Study, &Formula<PythonRules>, &Limits) -> Result<FindingOf<PythonRules>, Error>;

/// A world's rules, unrolled and encoded once for any number of questions, from any number of threads.
#[pyclass(module = "novikov.engine", frozen)]
pub struct StudyOf {
    study: Study,
    world: Py<World>,
}

impl StudyOf {
    fn run<T: Send>(
        &self,
        py: Python,
        limits: Option<&Keywords>,
        job: impl Send + FnOnce(&Study, &Limits) -> Result<T, Error>,
    ) -> PyResult<T> {
        Session::with_limits(py, &self.world, limits, |session| session.run(py, |limits| job(&self.study, limits)))
    }

    fn ask<'py>(&self, question: Question, claim: &Bound<'py, PyAny>, limits: Option<&Keywords>) -> Object<'py> {
        let py = claim.py();
        let finding = Session::with_limits(py, &self.world, limits, |session| {
            let claim = to_formula(claim, "a claim must be a Formula", session)?;
            session.run(py, |limits| question(&self.study, &claim, limits))
        })?;
        record(py, "FindingOf", (finding.holds, self.wrap(py, finding.timeline)))
    }

    fn wrap(&self, py: Python, timeline: Option<engine::TimelineOf<PythonRules>>) -> Option<TimelineOf> {
        timeline.map(|timeline| TimelineOf::new(py, timeline, &self.world))
    }
}

#[pymethods]
impl StudyOf {
    #[new]
    #[pyo3(signature = (rules, **limits))]
    fn new(py: Python, rules: &Bound<PyAny>, limits: Option<&Keywords>) -> PyResult<StudyOf> {
        let world = World::new(rules)?;
        let unroll = |session: &Session| session.run(py, |limits| Study::new(PythonRules, limits));
        Ok(StudyOf { study: Session::with_limits(py, &world, limits, unroll)?, world })
    }

    /// The rules that it is a study of.
    #[getter]
    fn rules(&self) -> &Py<PyAny> {
        &self.world.get().rules
    }

    /// The same study, but of only those of its timelines that satisfy a formula.
    fn given(&self, py: Python, condition: &Bound<PyAny>) -> PyResult<StudyOf> {
        let convert = |session: &Session| to_formula(condition, "a condition must be a Formula", session);
        let study = self.study.given(&Session::with_limits(py, &self.world, None, convert)?);
        Ok(StudyOf { study, world: self.world.clone_ref(py) })
    }

    /// The verdict, without listing the timelines.
    #[pyo3(signature = (**limits))]
    fn check<'py>(&self, py: Python<'py>, limits: Option<&Keywords>) -> Object<'py> {
        let report = self.run(py, limits, Study::check)?;
        record(py, "ReportOf", (report.verdict.to_string(), self.wrap(py, report.witness)))
    }

    /// Whether there is a timeline and a formula is true in every one.
    #[pyo3(signature = (claim, **limits))]
    fn always<'py>(&self, claim: &Bound<'py, PyAny>, limits: Option<&Keywords>) -> Object<'py> {
        self.ask(Study::always, claim, limits)
    }

    /// Whether a formula is true in some timeline.
    #[pyo3(signature = (claim, **limits))]
    fn sometimes<'py>(&self, claim: &Bound<'py, PyAny>, limits: Option<&Keywords>) -> Object<'py> {
        self.ask(Study::sometimes, claim, limits)
    }

    /// Counts the timelines exactly, without listing them.
    #[pyo3(signature = (**limits))]
    fn count(&self, py: Python, limits: Option<&Keywords>) -> PyResult<Count> {
        self.run(py, limits, Study::count).map(Count)
    }

    /// Every timeline, each exactly once, lazily. A time-out covers the whole listing.
    #[pyo3(signature = (**limits))]
    fn timelines(&self, py: Python, limits: Option<&Keywords>) -> PyResult<TimelinesOf> {
        TimelinesOf::start(py, &self.world, limits, |limits| self.study.timelines(limits))
    }

    /// Timelines drawn uniformly, without end unless there are none. The same seed gives the same draws.
    #[pyo3(signature = (seed, **limits))]
    fn samples(&self, py: Python, seed: u64, limits: Option<&Keywords>) -> PyResult<TimelinesOf> {
        TimelinesOf::start(py, &self.world, limits, |limits| self.study.samples(seed, limits))
    }

    /// Why there is no timeline: facts that can't all be what the events make them, though they can if any one is let
    /// off. It is None if there is a timeline, and empty if no run at all meets the study's conditions.
    #[pyo3(signature = (**limits))]
    fn minimal_paradox<'py>(
        &self,
        py: Python<'py>,
        limits: Option<&Keywords>,
    ) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        let facts = self.run(py, limits, Study::minimal_paradox)?;
        facts.map(|facts| self.world.get().objects(py, &facts)).transpose()
    }

    /// The formula whose models are the study's timelines, one to one. It names facts and events by their repr.
    #[pyo3(signature = (**limits))]
    fn dimacs(&self, py: Python, limits: Option<&Keywords>) -> PyResult<String> {
        self.run(py, limits, Study::dimacs)
    }

    /// The verdict, with evidence that an outside checker can verify.
    #[pyo3(signature = (**limits))]
    fn proof<'py>(&self, py: Python<'py>, limits: Option<&Keywords>) -> Object<'py> {
        let proof = self.run(py, limits, Study::proof)?;
        record(py, "ProofOf", (proof.verdict.to_string(), self.wrap(py, proof.witness), proof.cnf, proof.drat))
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.world)
    }
}

//! How each kind of study is made, and the calls that only one of them has.

use novikov::engine::{self, Rules};
use novikov::{Error, Objection};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::asker::{AnyStudy, Asker, OfRules};
use crate::convert::Object;
use crate::engine::TimelineOf;
use crate::engine::paradox::paradox_record;
use crate::engine::session::Session;
use crate::engine::timeline::replay;
use crate::engine::world::World;
use crate::errors::warn;
use crate::inputs::{Given, Level, program_for};
use crate::limits::{Call, Keywords, run};
use crate::listing::Timelines;
use crate::questions::{Questions, Study, StudyOf};
use crate::results::{maze_report, to_proof};

/// Gives the verdict over all timelines, without listing them.
#[pyfunction]
#[pyo3(signature = (level, program=None, **limits))]
pub fn check<'py>(py: Python<'py>, level: &Level, program: Given, limits: Option<&Keywords>) -> Object<'py> {
    let program = program_for(py, level, program)?;
    maze_report(py, run(py, limits, |limits| novikov::check(&level.0, &program, limits))?)
}

/// Every timeline, each exactly once, lazily. A time-out covers the whole listing.
#[pyfunction]
#[pyo3(signature = (level, program=None, **limits))]
pub fn timelines(py: Python, level: &Level, program: Given, limits: Option<&Keywords>) -> PyResult<Timelines> {
    let (program, call) = (program_for(py, level, program)?, Call::new(py, limits)?);
    Ok(Timelines::of_maze(call.run(py, |limits| novikov::timelines(&level.0, &program, limits))?, &call))
}

fn base(study: AnyStudy) -> PyClassInitializer<Questions> {
    Questions { study, conditions: Vec::new() }.into()
}

#[pymethods]
impl Study {
    #[new]
    #[pyo3(signature = (level, program=None, **limits))]
    fn new(
        py: Python,
        level: &Level,
        program: Given,
        limits: Option<&Keywords>,
    ) -> PyResult<PyClassInitializer<Study>> {
        let program = program_for(py, level, program)?;
        let study = run(py, limits, |limits| novikov::Study::new(&level.0, &program, limits))?;
        Ok(base(AnyStudy::Maze(study)).add_subclass(Study))
    }
}

pub fn ask_own<'py, T>(
    this: &Bound<'py, StudyOf>,
    limits: Option<&Keywords>,
    job: impl FnOnce(OfRules<'_, 'py>) -> PyResult<T>,
) -> PyResult<T> {
    let (py, AnyStudy::Own(study, world)) = (this.py(), &this.as_super().get().study) else {
        return Err(PyTypeError::new_err("this is a study of the maze"));
    };
    Session::with_limits(py, world, limits, |session| job(OfRules { py, study, session, world }))
}

#[pymethods]
impl StudyOf {
    #[new]
    #[pyo3(signature = (rules, **limits))]
    fn new(py: Python, rules: &Bound<PyAny>, limits: Option<&Keywords>) -> PyResult<PyClassInitializer<StudyOf>> {
        let world = World::new(rules)?;
        let methods = world.get().methods;
        let unroll = |limits: &_| {
            let study = engine::StudyOf::new(methods, limits)?;
            Ok::<_, Error>((study.warnings(&[methods.won(), methods.never()], limits)?, study))
        };
        let (warnings, study) = Session::with_limits(py, &world, limits, |session| session.run(py, unroll))?;
        warn(py, warnings)?;
        Ok(base(AnyStudy::Own(study, world)).add_subclass(StudyOf))
    }

    /// The rules that it is a study of.
    #[getter]
    fn rules(this: &Bound<StudyOf>) -> PyResult<Py<PyAny>> {
        ask_own(this, None, |ask| Ok(ask.session.world.rules.clone_ref(ask.py)))
    }

    /// Why there is no timeline: facts that can't all be what the events make them, though they can if any one is let
    /// off. It is None if there is a timeline, and empty if no run at all meets the study's conditions.
    #[pyo3(signature = (**limits))]
    fn minimal_paradox<'py>(
        this: &Bound<'py, StudyOf>,
        limits: Option<&Keywords>,
    ) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        ask_own(this, limits, |ask @ OfRules { py, study, session, .. }| {
            ask.run(|limits| study.minimal_paradox(limits))?.map(|facts| session.world.objects(py, &facts)).transpose()
        })
    }

    /// The same as a proof by cases, in the words that the rules describe.
    #[pyo3(signature = (**limits))]
    fn explain_paradox<'py>(
        this: &Bound<'py, StudyOf>,
        limits: Option<&Keywords>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        ask_own(this, limits, |ask @ OfRules { py, study, session, .. }| {
            ask.run(|limits| study.explain_paradox(limits))?
                .map(|found| paradox_record(py, &found, session.world))
                .transpose()
        })
    }

    #[pyo3(signature = (proof, claim, **limits))]
    fn _objection(
        this: &Bound<StudyOf>,
        proof: &Bound<PyAny>,
        claim: Option<&Bound<PyAny>>,
        limits: Option<&Keywords>,
    ) -> PyResult<Option<String>> {
        ask_own(this, limits, |ask @ OfRules { py, study, session, .. }| {
            // The witness may be of another study, which numbers its objects otherwise.
            let witness = proof.getattr("witness")?.extract::<Option<PyRef<TimelineOf>>>()?;
            let witness = match witness.map(|own| replay(&own.answers(py)?, session)).transpose() {
                Err(error) if error.is_instance(py, &py.import("novikov._errors")?.getattr("ReplayError")?) => {
                    return Ok(Some(Objection::NotATimeline.to_string()));
                }
                witness => witness?,
            };
            let (proof, claim): (engine::ProofOf<_>, _) =
                (to_proof(proof, witness)?, claim.map(|claim| ask.parse(claim)).transpose()?);
            Ok(ask.run(|limits| proof.objection(study, claim.as_ref(), limits))?.map(|objection| objection.to_string()))
        })
    }
}

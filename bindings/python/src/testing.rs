//! Cases and trials, under `novikov.testing`.

use novikov::testing::{self, Answer, Expectation, Generator};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::asker::OfRules;
use crate::convert::{Object, to_data};
use crate::engine::formula::to_formula;
use crate::engine::session::Session;
use crate::engine::timeline::act_record;
use crate::engine::world::World;
use crate::errors::{OrRaise, from_json};
use crate::inputs::{Level, Program};
use crate::limits::{Keywords, run};
use crate::questions::StudyOf;
use crate::study::ask_own;
use crate::timeline::Timeline;

/// A level and a program, with their right answer.
#[pyclass(module = "novikov.testing", frozen, eq)]
#[derive(PartialEq)]
pub struct Case(testing::Case);

#[pymethods]
impl Case {
    /// The level.
    #[getter]
    fn level(&self) -> Level {
        Level(self.0.level.clone())
    }

    /// The program.
    #[getter]
    fn program(&self) -> Program {
        Program(self.0.program.clone())
    }

    /// "win", "lose" or "paradox".
    #[getter]
    fn verdict(&self) -> String {
        self.0.verdict().to_string()
    }

    /// Every timeline.
    #[getter]
    fn timelines(&self) -> Vec<Timeline> {
        self.0.timelines.iter().cloned().map(Timeline).collect()
    }

    /// The timelines, in the form in which an engine gives them.
    #[getter]
    fn runs<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0.runs())
    }

    /// The names of what happens in it.
    #[getter]
    fn features(&self) -> Vec<&'static str> {
        self.0.features.iter().map(|feature| feature.name()).collect()
    }

    /// How `answer` is wrong, in words, or `None` if it is right.
    fn compare(&self, answer: &Bound<PyAny>) -> PyResult<Option<String>> {
        let json: String = answer.py().import("json")?.call_method1("dumps", (answer,))?.extract()?;
        Ok(self.0.compare(&Answer::from_json(&json).or_raise(answer.py())?).map(|difference| difference.to_string()))
    }

    /// The line of `novikov cases`, as plain data.
    fn to_dict<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0)
    }

    fn __repr__(&self) -> String {
        format!("<Case {}, with {} timelines>", self.0.verdict(), self.0.timelines.len())
    }
}

#[pyfunction]
pub fn _draw(py: Python, choices: &str, count: usize, seed: u64) -> PyResult<Vec<Case>> {
    let mut cases = Generator::from_json(choices).and_then(|generator| generator.draw(seed)).or_raise(py)?;
    let mut next = || py.check_signals().and_then(|()| run(py, None, |limits| cases.next_within(limits)));
    (0..count).map(|_| next().map(Case)).collect()
}

/// Calls `ask` with each case. It returns the JSON of the engine's answer and `None`, or `None` and why there is none.
#[pyfunction]
pub fn _try_engine<'py>(
    ask: &Bound<'py, PyAny>,
    choices: &str,
    count: usize,
    seed: u64,
) -> PyResult<(Bound<'py, PyAny>, Option<Case>, String)> {
    let py = ask.py();
    let mut trial = Generator::from_json(choices).and_then(|generator| generator.trial(count, seed)).or_raise(py)?;
    while let Some(case) = run(py, None, |limits| trial.next_case(limits).map(Option::<&_>::cloned))? {
        let (json, reason): (Option<String>, Option<String>) = ask.call1((Case(case),))?.extract()?;
        let json = json.ok_or_else(|| reason.unwrap_or_default());
        trial.answer(json.and_then(|json| Answer::from_json(&json).map_err(|error| error.to_string())));
    }
    let outcome = py.detach(|| trial.outcome());
    Ok((
        to_data(py, &outcome.coverage)?,
        outcome.failure.clone().map(|failure| Case(failure.case)),
        outcome.to_string(),
    ))
}

/// The acts of a timeline, its free facts, and whether it is won.
type RunOf<'py> = (Vec<Bound<'py, PyAny>>, Bound<'py, PyDict>, bool);

#[pyfunction]
#[pyo3(signature = (rules, **limits))]
pub fn _brute_force<'py>(rules: &Bound<'py, PyAny>, limits: Option<&Keywords>) -> PyResult<Vec<RunOf<'py>>> {
    let (py, world) = (rules.py(), World::new(rules)?);
    let methods = world.get().methods;
    Session::with_limits(py, &world, limits, |session| {
        let convert = |run: testing::RunOf<_>| {
            let acts = run.acts.iter().map(|act| act_record(py, act, session.world)).collect::<PyResult<_>>()?;
            Ok((acts, session.world.truths(py, run.free_facts)?, run.won))
        };
        session.run(py, |limits| testing::brute_force(&methods, limits))?.into_iter().map(convert).collect()
    })
}

/// What speaks against an expectation of this `kind`, which is about `subject`: a verdict, a formula or nothing.
#[pyfunction]
pub fn _refute(study: &Bound<StudyOf>, kind: &str, subject: &Bound<PyAny>) -> PyResult<Option<String>> {
    ask_own(study, None, |OfRules { py, study, session, .. }| {
        let claim = || to_formula(subject, || "a claim must be a Formula".into(), session);
        let expectation = match kind {
            "verdict" => {
                Expectation::Verdict(from_json(py, &serde_json::json!(subject.extract::<&str>()?).to_string())?)
            }
            "always" => Expectation::Always(claim()?),
            "sometimes" => Expectation::Sometimes(claim()?),
            _ => Expectation::BruteForceAgrees,
        };
        session.run(py, |limits| expectation.refute(study, limits))
    })
}

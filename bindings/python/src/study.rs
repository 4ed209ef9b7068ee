//! Questions about all timelines.

use novikov::Query;
use pyo3::prelude::*;

use crate::convert::{Object, to_data};
use crate::errors::{OrRaise, warn};
use crate::inputs::{Given, Level, program_for};
use crate::limits::{Keywords, run};
use crate::listing::Timelines;
use crate::results::{Count, Finding, Proof, Report};
use crate::timeline::Timeline;

/// Gives the verdict over all timelines, without listing them.
#[pyfunction]
#[pyo3(signature = (level, program=None, **limits))]
pub fn check(py: Python, level: &Level, program: Given, limits: Option<&Keywords>) -> PyResult<Report> {
    let program = program_for(py, level, program)?;
    run(py, limits, |limits| novikov::check(&level.0, &program, limits)).map(Report)
}

/// Every timeline, each exactly once, lazily. A time-out covers the whole listing.
#[pyfunction]
#[pyo3(signature = (level, program=None, **limits))]
pub fn timelines(py: Python, level: &Level, program: Given, limits: Option<&Keywords>) -> PyResult<Timelines> {
    let program = program_for(py, level, program)?;
    Timelines::start(py, limits, |limits| novikov::timelines(&level.0, &program, limits))
}

/// A level and a program, encoded once for any number of questions, from any number of threads.
#[pyclass(module = "novikov", frozen)]
pub struct Study {
    study: novikov::Study,
    level: novikov::Level,
    program: novikov::Program,
}

impl Study {
    fn query(&self, py: Python, text: &str) -> PyResult<Query> {
        let query = Query::parse(text).or_raise(py)?;
        warn(py, query.warnings(&self.level, &self.program))?;
        Ok(query)
    }
}

#[pymethods]
impl Study {
    #[new]
    #[pyo3(signature = (level, program=None, **limits))]
    fn new(py: Python, level: &Level, program: Given, limits: Option<&Keywords>) -> PyResult<Study> {
        let program = program_for(py, level, program)?;
        let study = run(py, limits, |limits| novikov::Study::new(&level.0, &program, limits))?;
        Ok(Study { study, level: level.0.clone(), program })
    }

    /// The same study, but of only those of its timelines that satisfy a query.
    fn given(&self, py: Python, condition: &str) -> PyResult<Study> {
        let study = self.study.given(&self.query(py, condition)?);
        Ok(Study { study, level: self.level.clone(), program: self.program.clone() })
    }

    /// The verdict over the study's timelines.
    #[pyo3(signature = (**limits))]
    fn check(&self, py: Python, limits: Option<&Keywords>) -> PyResult<Report> {
        run(py, limits, |limits| self.study.check(limits)).map(Report)
    }

    /// Whether there is a timeline and a query is true in every one.
    #[pyo3(signature = (claim, **limits))]
    fn always(&self, py: Python, claim: &str, limits: Option<&Keywords>) -> PyResult<Finding> {
        let claim = self.query(py, claim)?;
        run(py, limits, |limits| self.study.always(&claim, limits)).map(Finding)
    }

    /// Whether a query is true in some timeline.
    #[pyo3(signature = (claim, **limits))]
    fn sometimes(&self, py: Python, claim: &str, limits: Option<&Keywords>) -> PyResult<Finding> {
        let claim = self.query(py, claim)?;
        run(py, limits, |limits| self.study.sometimes(&claim, limits)).map(Finding)
    }

    /// Counts the timelines exactly, without listing them.
    #[pyo3(signature = (**limits))]
    fn count(&self, py: Python, limits: Option<&Keywords>) -> PyResult<Count> {
        run(py, limits, |limits| self.study.count(limits)).map(Count)
    }

    /// Every timeline, each exactly once, lazily.
    #[pyo3(signature = (**limits))]
    fn timelines(&self, py: Python, limits: Option<&Keywords>) -> PyResult<Timelines> {
        Timelines::start(py, limits, |limits| self.study.timelines(limits))
    }

    /// One timeline for each combination of values that the queries take, lazily.
    #[pyo3(signature = (*queries, **limits))]
    fn distinct(&self, py: Python, queries: Vec<String>, limits: Option<&Keywords>) -> PyResult<Timelines> {
        let queries = queries.iter().map(|text| self.query(py, text)).collect::<PyResult<Vec<_>>>()?;
        Timelines::start(py, limits, |limits| self.study.distinct(&queries, limits))
    }

    /// An endless stream of timelines, drawn uniformly. The same seed gives the same draws.
    #[pyo3(signature = (seed, **limits))]
    fn samples(&self, py: Python, seed: u64, limits: Option<&Keywords>) -> PyResult<Timelines> {
        Timelines::start(py, limits, |limits| self.study.samples(seed, limits))
    }

    /// Whether each signal, door, target and line comes into play always, sometimes or never. None with no timeline.
    #[pyo3(signature = (**limits))]
    fn consequences<'py>(&self, py: Python<'py>, limits: Option<&Keywords>) -> Object<'py> {
        to_data(py, &run(py, limits, |limits| self.study.consequences(limits))?)
    }

    /// The formula whose models are the study's timelines, one to one.
    #[pyo3(signature = (**limits))]
    fn dimacs(&self, py: Python, limits: Option<&Keywords>) -> PyResult<String> {
        run(py, limits, |limits| self.study.dimacs(limits))
    }

    /// The timeline of each model of `dimacs()` in what a solver printed, lazily.
    #[pyo3(signature = (output, **limits))]
    fn read_models(&self, py: Python, output: &str, limits: Option<&Keywords>) -> PyResult<Timelines> {
        Timelines::start(py, limits, |limits| self.study.read_models(output.as_bytes(), limits))
    }

    /// The timeline of the first model that `read_models` finds.
    #[pyo3(signature = (model, **limits))]
    fn read_model(&self, py: Python, model: &str, limits: Option<&Keywords>) -> PyResult<Timeline> {
        run(py, limits, |limits| self.study.read_model(model.as_bytes(), limits)).map(Timeline)
    }

    /// The verdict, with evidence that an outside checker can verify.
    #[pyo3(signature = (**limits))]
    fn proof(&self, py: Python, limits: Option<&Keywords>) -> PyResult<Proof> {
        run(py, limits, |limits| self.study.proof(limits)).map(Proof)
    }
}

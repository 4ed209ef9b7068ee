//! Questions about all timelines.

use novikov::Query;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::convert::{Object, to_chance_text, to_data, to_fraction, to_int};
use crate::errors::{OrRaise, warn};
use crate::inputs::{Given, Level, program_for};
use crate::limits::{Keywords, run};
use crate::listing::Timelines;
use crate::results::{Best, Count, Finding, Proof, Report};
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

    /// Each text may be a list of several.
    fn queries(&self, py: Python, texts: &[String]) -> PyResult<Vec<Query>> {
        let mut queries = Vec::new();
        for text in texts {
            queries.extend(Query::parse_list(text).or_raise(py)?);
        }
        let all = queries.iter().cloned().reduce(|all, next| all & next);
        warn(py, all.map_or(Vec::new(), |all| all.warnings(&self.level, &self.program)))?;
        Ok(queries)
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

    /// The same study, but with a hidden bit being 1 by that chance: a Fraction, a number or a text such as "1/3".
    fn with_chance(&self, py: Python, bit: u32, chance: &Bound<PyAny>) -> PyResult<Study> {
        let study =
            to_chance_text(chance)?.parse().and_then(|chance| self.study.with_chance(bit, chance)).or_raise(py)?;
        Ok(Study { study, level: self.level.clone(), program: self.program.clone() })
    }

    /// The weight of the timelines in which a query holds over that of all, or None if they weigh nothing. A timeline
    /// weighs the product of the chances of the hidden bits that it meets, a half each unless given.
    #[pyo3(signature = (query, **limits))]
    fn chance<'py>(
        &self,
        py: Python<'py>,
        query: &str,
        limits: Option<&Keywords>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let query = self.query(py, query)?;
        run(py, limits, |limits| self.study.chance(&query, limits))?.map(|chance| to_fraction(py, &chance)).transpose()
    }

    /// For each query, the number of timelines in which it holds.
    #[pyo3(signature = (*queries, **limits))]
    fn marginals<'py>(
        &self,
        py: Python<'py>,
        queries: Vec<String>,
        limits: Option<&Keywords>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let queries = self.queries(py, &queries)?;
        run(py, limits, |limits| self.study.marginals(&queries, limits))?
            .iter()
            .map(|count| to_int(py, count))
            .collect()
    }

    /// The number of timelines for each tuple of values that the queries take.
    #[pyo3(signature = (*queries, **limits))]
    fn count_by<'py>(
        &self,
        py: Python<'py>,
        queries: Vec<String>,
        limits: Option<&Keywords>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (queries, table) = (self.queries(py, &queries)?, PyDict::new(py));
        for tally in run(py, limits, |limits| self.study.count_by(&queries, limits))? {
            table.set_item(PyTuple::new(py, tally.values)?, to_int(py, &tally.timelines)?)?;
        }
        Ok(table)
    }

    /// How many combinations of values the queries take.
    #[pyo3(signature = (*queries, **limits))]
    fn count_distinct<'py>(&self, py: Python<'py>, queries: Vec<String>, limits: Option<&Keywords>) -> Object<'py> {
        let queries = self.queries(py, &queries)?;
        to_int(py, &run(py, limits, |limits| self.study.count_distinct(&queries, limits))?)
    }

    /// A timeline in which as many of the queries hold as in any. None with no timeline.
    #[pyo3(signature = (*queries, **limits))]
    fn most(&self, py: Python, queries: Vec<String>, limits: Option<&Keywords>) -> PyResult<Option<Best>> {
        let queries = self.queries(py, &queries)?;
        Ok(run(py, limits, |limits| self.study.most(&queries, limits))?.map(Best))
    }

    /// A timeline in which as few of the queries hold as in any. None with no timeline.
    #[pyo3(signature = (*queries, **limits))]
    fn fewest(&self, py: Python, queries: Vec<String>, limits: Option<&Keywords>) -> PyResult<Option<Best>> {
        let queries = self.queries(py, &queries)?;
        Ok(run(py, limits, |limits| self.study.fewest(&queries, limits))?.map(Best))
    }

    /// For a query of the form `exists t in A..B: ...`, the timeline with the least t. None if it holds in none.
    #[pyo3(signature = (query, **limits))]
    fn earliest(&self, py: Python, query: &str, limits: Option<&Keywords>) -> PyResult<Option<Best>> {
        let query = self.query(py, query)?;
        Ok(run(py, limits, |limits| self.study.earliest(&query, limits))?.map(Best))
    }

    /// Every timeline, each exactly once, lazily.
    #[pyo3(signature = (**limits))]
    fn timelines(&self, py: Python, limits: Option<&Keywords>) -> PyResult<Timelines> {
        Timelines::start(py, limits, |limits| self.study.timelines(limits))
    }

    /// One timeline for each combination of values that the queries take, lazily.
    #[pyo3(signature = (*queries, **limits))]
    fn distinct(&self, py: Python, queries: Vec<String>, limits: Option<&Keywords>) -> PyResult<Timelines> {
        let queries = self.queries(py, &queries)?;
        Timelines::start(py, limits, |limits| self.study.distinct(&queries, limits))
    }

    /// An endless stream of timelines, drawn uniformly. The same seed gives the same draws.
    #[pyo3(signature = (seed, **limits))]
    fn samples(&self, py: Python, seed: u64, limits: Option<&Keywords>) -> PyResult<Timelines> {
        Timelines::start(py, limits, |limits| self.study.samples(seed, limits))
    }

    /// The same, but each timeline is drawn in proportion to its weight, as `chance` has it.
    #[pyo3(signature = (seed, **limits))]
    fn weighted_samples(&self, py: Python, seed: u64, limits: Option<&Keywords>) -> PyResult<Timelines> {
        Timelines::start(py, limits, |limits| self.study.weighted_samples(seed, limits))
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

    /// The same with a query in the place of winning, so it is true just if the query always holds.
    #[pyo3(signature = (claim, **limits))]
    fn proof_of(&self, py: Python, claim: &str, limits: Option<&Keywords>) -> PyResult<Proof> {
        let claim = self.query(py, claim)?;
        run(py, limits, |limits| self.study.proof_of(&claim, limits)).map(Proof)
    }
}

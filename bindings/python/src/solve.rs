//! Finding programs.

use std::time::Duration;

use novikov::solve::{self as search, Options};
use pyo3::prelude::*;

use crate::convert::{Object, PickledResult, limit_name, pickle, to_data, to_pairs};
use crate::inputs::{Given, Level, Program, program_from};
use crate::limits::{Call, Keywords};

pub const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// Looks for the cheapest program that wins, beginning with `hint` if one is given.
///
/// The time-out is 60 seconds unless one is given. A program found by then is an answer.
#[pyfunction]
#[pyo3(signature = (level, *, hint=None, thorough=false, **limits))]
pub fn solve(py: Python, level: &Level, hint: Given, thorough: bool, limits: Option<&Keywords>) -> PyResult<Outcome> {
    let mut options = if thorough { Options::default().thorough() } else { Options::default() };
    if let Some(hint) = hint {
        options = options.starting_with(program_from(hint)?);
    }
    let call = Call::with_default_timeout(py, limits, DEFAULT_TIME)?;
    call.run(py, |limits| search::solve(&level.0, &options, limits)).map(Outcome)
}

/// How a search ended. It is true if a program was found.
#[pyclass(module = "novikov", frozen, eq)]
#[derive(PartialEq)]
pub struct Outcome(pub search::Outcome);

#[pymethods]
impl Outcome {
    /// "solved"; "impossible" if it is proved that no program wins; or "undecided".
    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0)?.get_item("outcome")
    }

    /// The program, which has passed the ordinary check.
    #[getter]
    fn program(&self) -> Option<Program> {
        self.0.solution().map(|solution| Program(solution.program.clone()))
    }

    /// The most actions that a robot takes, over all timelines.
    #[getter]
    fn cost(&self) -> Option<u32> {
        self.0.solution().map(|solution| solution.cost)
    }

    /// Whether a program was found and proved to cost the least.
    #[getter]
    fn minimal(&self) -> bool {
        self.0.solution().is_some_and(|solution| solution.is_minimal)
    }

    /// The tiles that the program never needs, as (x, y).
    #[getter]
    fn unused(&self) -> Vec<(i32, i32)> {
        self.0.solution().map_or(Vec::new(), |solution| to_pairs(&solution.unused))
    }

    /// The limit that ended the search for a cheaper program, if one did.
    #[getter]
    fn stopped<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let stop = self.0.solution().and_then(|solution| solution.stopped);
        stop.map(|stop| limit_name(py, stop)).transpose()
    }

    /// The whole outcome as plain data.
    fn to_dict<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0)
    }

    fn __bool__(&self) -> bool {
        self.0.solution().is_some()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let cost = self.cost().map_or(String::new(), |cost| format!(", at a cost of {cost}"));
        Ok(format!("<Outcome {}{cost}{}>", self.outcome(py)?, if self.minimal() { ", minimal" } else { "" }))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PickledResult<'py> {
        pickle(py, "Outcome", &self.0)
    }
}

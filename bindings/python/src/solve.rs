//! Finding programs.

use novikov::solve::{self as search, Mechanism, Options, Solution};
use pyo3::prelude::*;

use crate::convert::{Object, PickledResult, limit_name, pickle, to_data, to_pairs};
use crate::errors::list_from_data;
use crate::inputs::{Given, Level, Program, program_from};
use crate::limits::{Call, Keywords, run};

fn doing_without(mechanisms: Given) -> PyResult<Options> {
    Ok(list_from_data::<Mechanism>(mechanisms)?.into_iter().fold(Options::default(), Options::without))
}

/// Looks for the cheapest program that wins, beginning with `hint` and doing `without` some mechanisms.
///
/// The time-out is 60 seconds unless one is given. A program found by then is an answer, and `on_better` gets each
/// better one on the way.
#[pyfunction]
#[pyo3(signature = (level, *, hint=None, thorough=false, hasty=false, without=None, on_better=None, **limits))]
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn solve(
    py: Python,
    level: &Level,
    hint: Given,
    thorough: bool,
    hasty: bool,
    without: Given,
    on_better: Option<Py<PyAny>>,
    limits: Option<&Keywords>,
) -> PyResult<Outcome> {
    let mut options = doing_without(without)?;
    if thorough || hasty {
        options = if thorough { options.thorough() } else { options.hasty() };
    }
    if let Some(hint) = hint {
        options = options.starting_with(program_from(hint)?);
    }
    let call = Call::of_search(py, limits)?;
    let tell = |better: &Solution| {
        let Some(listener) = &on_better else { return };
        let better = Outcome(search::Outcome::Solved(better.clone()));
        if let Err(error) = Python::attach(|py| listener.call1(py, (better,)).map(drop)) {
            call.alarm.raise(error);
        }
    };
    call.run(py, |limits| search::solve_reporting(&level.0, &options, limits, tell)).map(Outcome)
}

/// Why no program wins, if that can be shown with no search. `None` proves nothing.
#[pyfunction]
#[pyo3(signature = (level, *, without=None, **limits))]
pub fn obstacle(py: Python, level: &Level, without: Given, limits: Option<&Keywords>) -> PyResult<Option<String>> {
    let options = doing_without(without)?;
    run(py, limits, |limits| search::obstacle(&level.0, &options, limits))
}

/// Audits the level, from its stored solution if it has one: which mechanisms are needed, the solution's slack, any
/// cheaper win, and unused floor. The searches share the time-out, of 60 seconds by default.
#[pyfunction]
#[pyo3(signature = (level, **limits))]
pub fn shortcuts<'py>(py: Python<'py>, level: &Level, limits: Option<&Keywords>) -> Object<'py> {
    to_data(py, &Call::of_search(py, limits)?.run(py, |limits| search::shortcuts(&level.0, limits))?)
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

    /// If a program was found, it is proved that none costs less than this.
    #[getter]
    fn lower_bound(&self) -> Option<u32> {
        self.0.solution().map(|solution| solution.lower_bound)
    }

    /// The tiles that the program never needs, as (x, y).
    #[getter]
    fn unused(&self) -> Vec<(i32, i32)> {
        self.0.solution().map_or(Vec::new(), |solution| to_pairs(&solution.unused))
    }

    /// The limit that ended the search for a cheaper program, if one did.
    #[getter]
    fn stopped<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let stop = self.0.solution().and_then(|solution| solution.stopped.clone());
        stop.map(|stop| limit_name(py, &stop)).transpose()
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

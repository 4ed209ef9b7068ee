//! Mending programs.

use pyo3::prelude::*;

use crate::convert::{Object, PickledResult, pickle, to_data};
use crate::inputs::{Given, Level, Program, program_for};
use crate::limits::{Call, Keywords};

/// Looks for the fewest edits, up to `edits`, that make the program win.
///
/// The time-out is 60 seconds unless one is given.
#[pyfunction]
#[pyo3(signature = (level, program=None, *, edits=2, **limits))]
pub fn mend(py: Python, level: &Level, program: Given, edits: u32, limits: Option<&Keywords>) -> PyResult<Mend> {
    let program = program_for(py, level, program)?;
    let call = Call::of_search(py, limits)?;
    call.run(py, |limits| novikov::mend(&level.0, &program, edits, limits)).map(Mend)
}

/// What `mend` found. It is true if it holds a program that wins.
#[pyclass(module = "novikov", frozen, eq)]
#[derive(PartialEq)]
pub struct Mend(pub novikov::Mend);

#[pymethods]
impl Mend {
    /// A program that wins, in the given one's layout and with its comments.
    #[getter]
    fn program(&self) -> Option<Program> {
        self.0.program.clone().map(Program)
    }

    /// The line of each edit in the given program, for a hint that gives no more away.
    #[getter]
    fn lines(&self) -> Vec<u32> {
        self.0.edits.iter().map(|edit| edit.line).collect()
    }

    /// The edits as the hunks of a unified diff.
    #[getter]
    fn diff(&self) -> &str {
        &self.0.diff
    }

    /// All of it as plain data.
    fn to_dict<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0)
    }

    fn __bool__(&self) -> bool {
        self.0.program.is_some()
    }

    fn __repr__(&self) -> String {
        let edits: Vec<_> = self.0.edits.iter().map(ToString::to_string).collect();
        match self.0.program {
            None => format!("<Mend: nothing within {} edits>", self.0.most_edits),
            Some(_) if edits.is_empty() => "<Mend: the program wins as it is>".into(),
            Some(_) => format!("<Mend: {}>", edits.join("; ")),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PickledResult<'py> {
        pickle(py, "Mend", &self.0)
    }
}

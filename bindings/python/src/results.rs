//! Verdicts, findings, counts, best timelines and proofs.

use novikov::{Verdict, render};
use pyo3::prelude::*;

use crate::convert::{Object, PickledResult, pickle, to_data, to_int};
use crate::errors::OrRaise;
use crate::inputs::{Given, Level, program_for};
use crate::limits::{Keywords, run};
use crate::timeline::Timeline;

/// A verdict and its evidence. It is true for a win.
#[pyclass(module = "novikov", frozen, eq)]
#[derive(PartialEq)]
pub struct Report(pub novikov::Report);

#[pymethods]
impl Report {
    /// "win", "lose" or "paradox".
    #[getter]
    fn verdict(&self) -> String {
        self.0.verdict.to_string()
    }

    /// Why, in one line.
    #[getter]
    fn reason(&self) -> String {
        render::reason(&self.0)
    }

    /// A won timeline for a win, and a lost one for a loss.
    #[getter]
    fn witness(&self) -> Option<Timeline> {
        self.0.witness.clone().map(Timeline)
    }

    /// For a recording that no timeline bears out, what turns out otherwise.
    #[getter]
    fn discrepancy<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0.discrepancy)
    }

    fn __repr__(&self) -> String {
        format!("<Report {}: {}>", self.0.verdict, self.reason())
    }

    fn __bool__(&self) -> bool {
        self.0.verdict == Verdict::Win
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PickledResult<'py> {
        pickle(py, "Report", &self.0)
    }
}

/// The answer to "always?" or "sometimes?". It is true if the claim holds.
#[pyclass(module = "novikov", frozen, eq)]
#[derive(PartialEq)]
pub struct Finding(pub novikov::Finding);

#[pymethods]
impl Finding {
    /// Whether the claim holds. With no timeline at all, none does.
    #[getter]
    fn holds(&self) -> bool {
        self.0.holds
    }

    /// A timeline that bears the claim out if it holds, and one that goes against it if not.
    #[getter]
    fn timeline(&self) -> Option<Timeline> {
        self.0.timeline.clone().map(Timeline)
    }

    fn __bool__(&self) -> bool {
        self.0.holds
    }

    fn __repr__(&self) -> String {
        let evidence = self.0.timeline.as_ref().map_or("there is no timeline".into(), |timeline| {
            format!("as in a timeline in which {}", render::summary(timeline))
        });
        format!("<Finding {}, {evidence}>", if self.0.holds { "holds" } else { "fails" })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PickledResult<'py> {
        pickle(py, "Finding", &self.0)
    }
}

/// How many timelines there are, exactly.
#[pyclass(module = "novikov", frozen, eq)]
#[derive(PartialEq)]
pub struct Count(pub novikov::Count);

#[pymethods]
impl Count {
    /// All of them.
    #[getter]
    fn timelines<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_int(py, &self.0.timelines)
    }

    /// Those that are won.
    #[getter]
    fn winning<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_int(py, &self.0.winning)
    }

    fn __repr__(&self) -> String {
        format!("<Count timelines={} winning={}>", self.0.timelines, self.0.winning)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PickledResult<'py> {
        pickle(py, "Count", &self.0)
    }
}

/// A timeline that no other betters.
#[pyclass(module = "novikov", frozen, eq)]
#[derive(PartialEq)]
pub struct Best(pub novikov::Best);

#[pymethods]
impl Best {
    /// How many of the queries hold in it, or the earliest tick.
    #[getter]
    fn value(&self) -> i64 {
        self.0.value
    }

    /// The timeline.
    #[getter]
    fn timeline(&self) -> Timeline {
        Timeline(self.0.timeline.clone())
    }

    fn __repr__(&self) -> String {
        format!("<Best {}, as in a timeline in which {}>", self.0.value, render::summary(&self.0.timeline))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PickledResult<'py> {
        pickle(py, "Best", &self.0)
    }
}

/// Evidence for a verdict. A DRAT proof covers the solver's answer, and not the encoding. It is true for a win.
#[pyclass(module = "novikov", frozen, eq)]
#[derive(PartialEq)]
pub struct Proof(pub novikov::Proof);

#[pymethods]
impl Proof {
    /// "win", "lose" or "paradox".
    #[getter]
    fn verdict(&self) -> String {
        self.0.verdict.to_string()
    }

    /// A won timeline for a win, and a lost one for a loss.
    #[getter]
    fn witness(&self) -> Option<Timeline> {
        self.0.witness.clone().map(Timeline)
    }

    /// In DIMACS: for a paradox, the formula of all timelines; for a win, that of the lost ones.
    #[getter]
    fn cnf(&self) -> Option<&str> {
        self.0.cnf.as_deref()
    }

    /// The proof that `cnf` has no model.
    #[getter]
    fn drat(&self) -> Option<&str> {
        self.0.drat.as_deref()
    }

    /// What it is about: its `level`, `program`, `conditions` and `claim`, and the `version` that made it.
    #[getter]
    fn thesis<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0.thesis)
    }

    /// Reads a proof back, all but its DRAT, from the texts of the formula and the witness that `novikov prove` wrote.
    #[staticmethod]
    #[pyo3(signature = (cnf=None, witness=None))]
    fn from_files(py: Python, cnf: Option<String>, witness: Option<&str>) -> PyResult<Proof> {
        py.detach(|| novikov::Proof::from_files(cnf, witness)).or_raise(py).map(Proof)
    }

    /// What is wrong with it as evidence about a level and a program, or None if nothing is. It replays the witness,
    /// and writes and solves the formula again. It doesn't read the DRAT.
    #[pyo3(signature = (level, program=None, **limits))]
    fn objection(
        &self,
        py: Python,
        level: &Level,
        program: Given,
        limits: Option<&Keywords>,
    ) -> PyResult<Option<String>> {
        let program = program_for(py, level, program)?;
        Ok(run(py, limits, |limits| self.0.objection(&level.0, &program, limits))?
            .map(|objection| objection.to_string()))
    }

    fn __repr__(&self) -> String {
        format!("<Proof of the verdict {}>", self.0.verdict)
    }

    fn __bool__(&self) -> bool {
        self.0.verdict == Verdict::Win
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PickledResult<'py> {
        pickle(py, "Proof", &self.0)
    }
}

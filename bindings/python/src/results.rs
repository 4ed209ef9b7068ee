//! Counts, and the records in which verdicts and proofs come back.

use novikov::engine::study::{Proof, Thesis};
use novikov::render;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::convert::{Object, PickledResult, pickle, record, to_data, to_int};
use crate::errors::{OrRaise, from_data};
use crate::inputs::{Given, Level, program_for};
use crate::limits::{Keywords, run};
use crate::timeline::Timeline;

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

pub fn maze_report(py: Python<'_>, report: novikov::Report) -> Object<'_> {
    let (reason, discrepancy) = (render::reason(&report), to_data(py, &report.discrepancy)?);
    record(py, "Report", (report.verdict.to_string(), report.witness.map(Timeline), reason, discrepancy))
}

/// `asked` is what its conditions and claim were as Python objects.
pub fn proof_record<'py, T, S: Serialize>(
    proof: Proof<T, S>,
    wrap: impl FnOnce(T) -> Object<'py>,
    asked: Bound<'py, PyAny>,
) -> Object<'py> {
    let (py, Proof { verdict, witness, cnf, drat, thesis }) = (asked.py(), proof);
    record(py, "Proof", (verdict.to_string(), witness.map(wrap).transpose()?, cnf, drat, to_data(py, &thesis)?, asked))
}

/// The other way. The DRAT is left out.
pub fn to_proof<T, S: DeserializeOwned + Send>(proof: &Bound<PyAny>, witness: Option<T>) -> PyResult<Proof<T, S>> {
    let thesis: Option<Thesis<S>> = from_data(&proof.getattr("thesis")?)?;
    Ok(Proof {
        verdict: from_data(&proof.getattr("verdict")?)?,
        witness,
        cnf: proof.getattr("cnf")?.extract()?,
        drat: None,
        thesis,
    })
}

#[pyfunction]
pub fn _proof_from_files<'py>(py: Python<'py>, cnf: Option<String>, witness: Option<&str>) -> Object<'py> {
    let proof = py.detach(|| novikov::Proof::from_files(cnf, witness)).or_raise(py)?;
    proof_record(proof, |witness| Bound::new(py, Timeline(witness)).map(Bound::into_any), py.None().into_bound(py))
}

#[pyfunction]
#[pyo3(signature = (proof, level, program, **limits))]
pub fn _objection(
    proof: &Bound<PyAny>,
    level: &Level,
    program: Given,
    limits: Option<&Keywords>,
) -> PyResult<Option<String>> {
    let (py, witness) = (proof.py(), proof.getattr("witness")?.extract::<Option<PyRef<Timeline>>>()?);
    let (proof, program): (novikov::Proof, _) =
        (to_proof(proof, witness.map(|own| own.0.clone()))?, program_for(py, level, program)?);
    Ok(run(py, limits, |limits| proof.objection(&level.0, &program, limits))?.map(|objection| objection.to_string()))
}

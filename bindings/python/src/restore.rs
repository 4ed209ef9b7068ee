//! Makes results again from their pickles, so that a process pool can hand them back.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::convert::Object;
use crate::errors::input_error;
use crate::explain::Explanation;
use crate::results::{Count, Finding, Proof, Report};
use crate::solve::Outcome;
use crate::timeline::Why;

fn read<T: DeserializeOwned>(py: Python, json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|error| input_error(py, error.to_string()))
}

#[pyfunction]
pub fn _restore<'py>(py: Python<'py>, name: &str, json: &str) -> Object<'py> {
    match name {
        "Count" => Count(read(py, json)?).into_bound_py_any(py),
        "Explanation" => Explanation(read(py, json)?).into_bound_py_any(py),
        "Finding" => Finding(read(py, json)?).into_bound_py_any(py),
        "Outcome" => Outcome(read(py, json)?).into_bound_py_any(py),
        "Proof" => Proof(read(py, json)?).into_bound_py_any(py),
        "Report" => Report(read(py, json)?).into_bound_py_any(py),
        "Why" => read(py, json).and_then(|(why, text)| Why { why, text }.into_bound_py_any(py)),
        _ => Err(input_error(py, format!("there is no class {name}"))),
    }
}

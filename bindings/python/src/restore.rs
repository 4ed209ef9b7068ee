//! Makes results again from their pickles, so that a process pool can hand them back.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::convert::Object;
use crate::errors::{from_json, input_error};
use crate::explain::Explanation;
use crate::mend::Mend;
use crate::results::Count;
use crate::solve::Outcome;
use crate::timeline::Why;

#[pyfunction]
pub fn _restore<'py>(py: Python<'py>, name: &str, json: &str) -> Object<'py> {
    match name {
        "Count" => Count(from_json(py, json)?).into_bound_py_any(py),
        "Explanation" => Explanation(from_json(py, json)?).into_bound_py_any(py),
        "Mend" => Mend(from_json(py, json)?).into_bound_py_any(py),
        "Outcome" => Outcome(from_json(py, json)?).into_bound_py_any(py),
        "Why" => from_json(py, json).and_then(|(why, text)| Why { why, text }.into_bound_py_any(py)),
        _ => Err(input_error(py, format!("there is no class {name}"))),
    }
}

//! Plain data crosses as JSON, so it has the same keys here as everywhere else.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use novikov::{BigUint, Cell, Chance, Stop};
use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyInt};
use serde::Serialize;

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// What `__reduce__` gives to `pickle`: a function, and the text from which it makes the value again.
pub type Pickled<'py> = PyResult<(Bound<'py, PyAny>, (String,))>;

pub type PickledResult<'py> = PyResult<(Bound<'py, PyAny>, (&'static str, String))>;

pub fn pickle<'py>(py: Python<'py>, class: &'static str, value: &impl Serialize) -> PickledResult<'py> {
    Ok((py.import("novikov._native")?.getattr("_restore")?, (class, to_json(value)?)))
}

/// An instance of one of the data classes that the Python package defines.
pub fn record<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> Object<'py> {
    py.import("novikov._records")?.getattr(class)?.call1(fields)
}

pub fn hash_of(text: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}

/// An (x, y) pair, or a cell as plain data has it.
pub fn to_cell(given: &Bound<PyAny>) -> PyResult<Cell> {
    let [x, y] = match given.cast::<PyDict>() {
        Ok(_) => [given.get_item("x")?.extract()?, given.get_item("y")?.extract()?],
        Err(_) => given.extract()?,
    };
    Ok(Cell::new(x, y))
}

pub fn to_json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|error| PyValueError::new_err(error.to_string()))
}

pub fn to_data<'py>(py: Python<'py>, value: &impl Serialize) -> Object<'py> {
    py.import("json")?.call_method1("loads", (to_json(value)?,))
}

pub fn limit_name<'py>(py: Python<'py>, stop: &Stop) -> Object<'py> {
    to_data(py, stop)?.get_item("limit")
}

/// By bytes, since Python refuses to read very long decimal numbers.
pub fn to_int<'py>(py: Python<'py>, number: &BigUint) -> Object<'py> {
    py.get_type::<PyInt>().call_method1("from_bytes", (PyBytes::new(py, &number.to_bytes_le()), "little"))
}

pub fn to_fraction<'py>(py: Python<'py>, chance: &Chance) -> Object<'py> {
    py.import("fractions")?
        .call_method1("Fraction", (to_int(py, chance.numerator())?, to_int(py, chance.denominator())?))
}

/// A float stands for the decimal that it prints as, and not for its binary value.
pub fn to_chance_text(given: &Bound<PyAny>) -> PyResult<String> {
    match given.cast::<PyFloat>() {
        Ok(float) => Ok(float.value().to_string()),
        Err(_) => given.str()?.extract(),
    }
}

pub fn to_pairs(cells: &[Cell]) -> Vec<(i32, i32)> {
    cells.iter().map(|cell| (cell.x, cell.y)).collect()
}

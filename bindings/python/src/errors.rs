//! Raises the exceptions and warnings that the Python package defines.

use std::path::Path;

use novikov::{Diagnostic, Error};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::convert::limit_name;

pub trait OrRaise<T> {
    fn or_raise(self, py: Python) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self, py: Python) -> PyResult<T> {
        self.map_err(|error| exception(py, &error.into()).unwrap_or_else(|failure| failure))
    }
}

fn exception(py: Python, error: &Error) -> PyResult<PyErr> {
    let class = match error {
        Error::Input(_) => "InputError",
        Error::Stopped(_) => "LimitError",
        Error::NotATimeline(_) => "ReplayError",
        Error::CyclicDefinition(_) => "CyclicDefinitionError",
        Error::ImpureAct(_) => "ImpureActError",
        _ => "Error",
    };
    let raised = instance(py, class, error.to_string())?;
    match error {
        Error::Input(diagnostic) => {
            raised.setattr("message", diagnostic.message())?;
            raised.setattr("help", diagnostic.help())?;
            raised.setattr("file", diagnostic.file())?;
            raised.setattr("line", diagnostic.span().map(|span| span.line))?;
            raised.setattr("column", diagnostic.column())?;
        }
        Error::Stopped(stop) => {
            raised.setattr("limit", limit_name(py, stop)?)?;
            raised.setattr("advice", stop.advice())?;
        }
        Error::CyclicDefinition(facts) => raised.setattr("facts", facts)?,
        _ => {}
    }
    Ok(PyErr::from_value(raised))
}

/// For a fault that has no place in a text.
pub fn input_error(py: Python, message: String) -> PyErr {
    let raised = instance(py, "InputError", message.clone());
    let raised = raised.and_then(|raised| raised.setattr("message", message).map(|()| raised));
    raised.map_or_else(|failure| failure, PyErr::from_value)
}

pub fn from_json<T: DeserializeOwned + Send>(py: Python, json: &str) -> PyResult<T> {
    py.detach(|| novikov::read_json(json)).or_raise(py)
}

/// Reads a list of plain data, where `None` is an empty one.
pub fn list_from_data<T: DeserializeOwned + Send>(list: Option<&Bound<PyAny>>) -> PyResult<Vec<T>> {
    list.map_or(Ok(Vec::new()), from_data)
}

pub fn from_data<T: DeserializeOwned + Send>(data: &Bound<PyAny>) -> PyResult<T> {
    from_json(data.py(), &data.py().import("json")?.call_method1("dumps", (data,))?.extract::<String>()?)
}

/// Makes the error about a file that is not there a `FileNotFoundError` too.
pub fn if_missing(py: Python, error: PyErr, path: &Path) -> PyErr {
    if !matches!(path.try_exists(), Ok(false)) {
        return error;
    }
    let missing = instance(py, "MissingFileError", error.value(py).to_string()).and_then(|missing| {
        missing.setattr("__dict__", error.value(py).getattr("__dict__")?)?;
        Ok(missing)
    });
    missing.map_or(error, PyErr::from_value)
}

pub fn warn(py: Python, warnings: Vec<Diagnostic>) -> PyResult<()> {
    for warning in warnings {
        py.import("warnings")?.call_method1("warn", (instance(py, "InputWarning", warning.to_string())?,))?;
    }
    Ok(())
}

fn instance<'py>(py: Python<'py>, class: &str, text: String) -> PyResult<Bound<'py, PyAny>> {
    py.import("novikov._errors")?.getattr(class)?.call1((text,))
}

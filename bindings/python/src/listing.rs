//! Lazy lists of timelines.

use std::sync::Mutex;

use novikov::{Error, Limits};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::limits::{Call, Keywords};
use crate::timeline::Timeline;

/// A lazy iterator of timelines. The list is complete if it ends without an exception.
#[pyclass(module = "novikov", frozen)]
pub struct Timelines {
    call: Call,
    state: Mutex<State>,
}

struct State {
    rest: Box<dyn Iterator<Item = Result<novikov::Timeline, Error>> + Send>,
    /// It is raised again at each later step, so that a list that was cut short never looks complete.
    failure: Option<Error>,
}

impl Timelines {
    pub fn start<I>(
        py: Python,
        limits: Option<&Keywords>,
        start: impl Send + FnOnce(&Limits) -> Result<I, Error>,
    ) -> PyResult<Timelines>
    where
        I: Iterator<Item = Result<novikov::Timeline, Error>> + Send + 'static,
    {
        let call = Call::new(py, limits)?;
        let rest = Box::new(call.run(py, start)?);
        Ok(Timelines { call, state: Mutex::new(State { rest, failure: None }) })
    }
}

#[pymethods]
impl Timelines {
    fn __iter__(this: PyRef<Timelines>) -> PyRef<Timelines> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Timeline>> {
        // Waiting could deadlock, as the thread that holds the lock needs the GIL. Generators refuse in the same way.
        let mut state = self.state.try_lock().map_err(|_| PyValueError::new_err("the iterator is already running"))?;
        let State { rest, failure } = &mut *state;
        self.call.run(py, |_| match failure.clone() {
            Some(error) => Err(error),
            None => rest
                .next()
                .transpose()
                .inspect_err(|error| *failure = Some(error.clone()))
                .map(|next| next.map(Timeline)),
        })
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        self.call.traverse(&visit)
    }
}

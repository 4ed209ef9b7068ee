//! Lazy lists of timelines.

use std::sync::Mutex;

use novikov::{Error, Limits, Stop};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::limits::{Call, Keywords};
use crate::timeline::Timeline;

/// One of the library's iterators, whose every step runs within the limits of one call.
pub struct Listing<T>(Mutex<State<T>>);

struct State<T> {
    rest: Box<dyn Iterator<Item = Result<T, Error>> + Send>,
    /// It is raised again at each later step, so that a list that was cut short never looks complete.
    failure: Option<Error>,
}

impl<T: Send> Listing<T> {
    pub fn new(items: impl Iterator<Item = Result<T, Error>> + Send + 'static) -> Listing<T> {
        Listing(Mutex::new(State { rest: Box::new(items), failure: None }))
    }

    pub fn next(&self, py: Python, call: &Call) -> PyResult<Option<T>> {
        // Waiting could deadlock, as the thread that holds the lock needs the GIL. Generators refuse in the same way.
        let mut state = self.0.try_lock().map_err(|_| PyValueError::new_err("the iterator is already running"))?;
        let State { rest, failure } = &mut *state;
        let next = call.run(py, |_| match failure.clone() {
            Some(error) => Err(error),
            None => rest.next().transpose().inspect_err(|error| *failure = Some(error.clone())),
        });
        // An exception from Python may have taken the place of an item.
        next.inspect_err(|_| _ = failure.get_or_insert(Stop::Cancelled.into()))
    }
}

/// A lazy iterator of timelines. The list is complete if it ends without an exception.
#[pyclass(module = "novikov", frozen)]
pub struct Timelines {
    call: Call,
    listing: Listing<novikov::Timeline>,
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
        Ok(Timelines { listing: Listing::new(call.run(py, start)?), call })
    }
}

#[pymethods]
impl Timelines {
    fn __iter__(this: PyRef<Timelines>) -> PyRef<Timelines> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Timeline>> {
        Ok(self.listing.next(py, &self.call)?.map(Timeline))
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        self.call.traverse(&visit)
    }
}

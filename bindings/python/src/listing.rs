//! Lazy lists of timelines.

use std::sync::Mutex;

use novikov::{Error, Stop};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PyStopIteration, PyValueError};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::engine::TimelineOf;
use crate::engine::session::Session;
use crate::engine::world::{PythonRules, World};
use crate::limits::Call;
use crate::timeline::Timeline;

/// One of the library's iterators, whose every step runs within the limits of one call.
struct Listing<T>(Mutex<State<T>>);

struct State<T> {
    rest: Box<dyn Iterator<Item = Result<T, Error>> + Send>,
    /// It is raised again at each later step, so that a list that was cut short never looks complete.
    failure: Option<Error>,
}

impl<T: Send> Listing<T> {
    fn new(items: impl Iterator<Item = Result<T, Error>> + Send + 'static) -> Listing<T> {
        Listing(Mutex::new(State { rest: Box::new(items), failure: None }))
    }

    fn next(&self, py: Python, call: &Call) -> PyResult<Option<T>> {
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
    of: Of,
}

enum Of {
    Maze(Listing<novikov::Timeline>),
    Own(Listing<novikov::engine::TimelineOf<PythonRules>>, Py<World>),
}

impl Timelines {
    pub fn of_maze(list: novikov::Timelines, call: &Call) -> Timelines {
        Timelines { call: call.clone(), of: Of::Maze(Listing::new(list)) }
    }

    pub fn of_own(
        list: novikov::engine::study::Timelines<novikov::engine::Own<PythonRules>>,
        call: &Call,
        world: Py<World>,
    ) -> Timelines {
        Timelines { call: call.clone(), of: Of::Own(Listing::new(list), world) }
    }
}

#[pymethods]
impl Timelines {
    fn __iter__(this: PyRef<Timelines>) -> PyRef<Timelines> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Py<PyAny>>> {
        let next = match &self.of {
            Of::Maze(listing) => listing.next(py, &self.call).map(|next| next.map(|own| Timeline(own).into_py_any(py))),
            Of::Own(listing, world) => Session::open(world, &self.call, |_| listing.next(py, &self.call))
                .map(|next| next.map(|own| TimelineOf::new(py, own, world).into_py_any(py))),
        };
        match next {
            // Passed on, it would say that the list is complete. Generators wrap it in the same way.
            Err(stop) if stop.is_instance_of::<PyStopIteration>(py) => {
                let error = PyRuntimeError::new_err("a function of yours raised StopIteration");
                error.set_cause(py, Some(stop));
                Err(error)
            }
            next => next?.transpose(),
        }
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        if let Of::Own(_, world) = &self.of {
            visit.call(world)?;
        }
        self.call.traverse(&visit)
    }
}

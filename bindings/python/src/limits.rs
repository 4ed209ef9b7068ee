//! Runs a call within its limits, without the GIL, and yet within reach of Ctrl-C.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use novikov::{CancelFlag, Error, Limits, Progress};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};

use crate::convert::to_data;
use crate::errors::OrRaise;

pub type Keywords<'py> = Bound<'py, PyDict>;

/// The limits of one call, and whatever Python raised while it ran.
pub struct Call {
    limits: Limits,
    listeners: Arc<Listeners>,
    raised: Arc<Mutex<Option<PyErr>>>,
}

/// What Python hears from, or says to, a running call.
#[derive(Default)]
struct Listeners {
    cancel: Option<Py<PyAny>>,
    progress: Option<Py<PyAny>>,
}

impl Listeners {
    fn wants_cancel(&self, py: Python) -> PyResult<bool> {
        self.cancel.as_ref().map_or(Ok(false), |event| event.bind(py).call_method0("is_set")?.is_truthy())
    }

    /// Returns whether to cancel.
    fn hear(&self, py: Python, progress: Progress) -> PyResult<bool> {
        py.check_signals()?;
        if let Some(watcher) = &self.progress {
            watcher.call1(py, (to_data(py, &progress.phase)?, progress.done))?;
        }
        self.wants_cancel(py)
    }
}

fn amount(name: &str, value: &Bound<PyAny>) -> PyResult<f64> {
    match value.extract::<f64>() {
        Ok(amount) if amount >= 0.0 => Ok(amount),
        Ok(_) => Err(PyValueError::new_err(format!("{name} must be 0 or more, not {value}"))),
        Err(_) => Err(PyTypeError::new_err(format!("{name} must be a number, not {}", value.get_type().name()?))),
    }
}

impl Call {
    pub fn new(py: Python, keywords: Option<&Keywords>) -> PyResult<Call> {
        Call::with_default_timeout(py, keywords, Duration::MAX)
    }

    pub fn with_default_timeout(py: Python, keywords: Option<&Keywords>, mut timeout: Duration) -> PyResult<Call> {
        let (mut limits, mut listeners) = (Limits::default(), Listeners::default());
        for (name, value) in keywords.into_iter().flatten() {
            let name: String = name.extract()?;
            match name.as_str() {
                "timeout" if value.is_none() => timeout = Duration::MAX,
                "memory" | "cancel" | "progress" if value.is_none() => {}
                "timeout" => timeout = Duration::try_from_secs_f64(amount(&name, &value)?).unwrap_or(Duration::MAX),
                "memory" => limits = limits.with_budget((amount(&name, &value)? * f64::from(1 << 20)) as usize),
                "cancel" if value.hasattr("is_set")? => listeners.cancel = Some(value.unbind()),
                "cancel" => return Err(PyTypeError::new_err("cancel must be a threading.Event")),
                "progress" if value.is_callable() => listeners.progress = Some(value.unbind()),
                "progress" => return Err(PyTypeError::new_err("progress must be callable")),
                _ => {
                    let known = "the limits are timeout, memory, cancel and progress";
                    return Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'; {known}")));
                }
            }
        }
        let (flag, raised) = (CancelFlag::new(), Arc::new(Mutex::new(None)));
        if listeners.wants_cancel(py)? {
            flag.cancel();
        }
        let listeners = Arc::new(listeners);
        let (slot, hearing) = (raised.clone(), listeners.clone());
        let limits = limits.with_timeout(timeout).with_cancel(&flag).with_progress(move |progress| {
            match Python::attach(|py| hearing.hear(py, progress)) {
                Ok(false) => return,
                Ok(true) => {}
                Err(error) => *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(error),
            }
            flag.cancel();
        });
        Ok(Call { limits, listeners, raised })
    }

    /// Shows the garbage collector what the call holds.
    pub fn traverse(&self, visit: &PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.listeners.cancel)?;
        visit.call(&self.listeners.progress)
    }

    /// What Python raised wins even over an answer, since `solve` answers a cancel with its best program so far.
    pub fn run<T: Send>(&self, py: Python, job: impl Send + FnOnce(&Limits) -> Result<T, Error>) -> PyResult<T> {
        let answer = py.detach(|| job(&self.limits));
        let raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner).take();
        raised.map_or_else(|| answer.or_raise(py), Err)
    }
}

pub fn run<T: Send>(
    py: Python,
    keywords: Option<&Keywords>,
    job: impl Send + FnOnce(&Limits) -> Result<T, Error>,
) -> PyResult<T> {
    Call::new(py, keywords)?.run(py, job)
}

//! Runs a call within its limits, without the GIL, and yet within reach of Ctrl-C.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use novikov::{CancelFlag, Error, Limits, Progress, Stop};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};

use crate::convert::to_data;
use crate::errors::OrRaise;

pub type Keywords<'py> = Bound<'py, PyDict>;

const MIB: usize = 1 << 20;
const DEFAULT_BUDGET: usize = 1024 * MIB;
/// The library gets this long to see a time-out first, since it can say more of the cause.
const GRACE: Duration = Duration::from_millis(20);
const SEARCH_TIME: Duration = Duration::from_secs(60);

/// The limits of one call, and whatever Python raised while it ran.
#[derive(Clone)]
pub struct Call {
    limits: Limits,
    deadline: Option<Instant>,
    budget: usize,
    listeners: Arc<Listeners>,
    pub alarm: Arc<Alarm>,
}

/// Stops a call for an exception, which can't pass through the library, and keeps it for the caller.
#[derive(Default)]
pub struct Alarm {
    flag: CancelFlag,
    raised: Mutex<Option<PyErr>>,
}

impl Alarm {
    /// The first exception is kept, as any other only follows from it.
    pub fn raise(&self, error: PyErr) {
        // Dropping an exception can run Python code, so that is not done under the lock.
        let earlier = self.slot().take();
        let first = earlier.unwrap_or(error);
        *self.slot() = Some(first);
        self.flag.cancel();
    }

    pub fn check(&self, py: Python) -> PyResult<()> {
        let raised = self.slot().as_ref().map(|error| error.clone_ref(py));
        match raised {
            Some(error) => Err(error),
            None if self.flag.is_cancelled() => Err(Stop::Cancelled).or_raise(py),
            None => Ok(()),
        }
    }

    fn slot(&self) -> MutexGuard<'_, Option<PyErr>> {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner)
    }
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

    /// For a search that may never end by itself.
    pub fn of_search(py: Python, keywords: Option<&Keywords>) -> PyResult<Call> {
        Call::with_default_timeout(py, keywords, SEARCH_TIME)
    }

    fn with_default_timeout(py: Python, keywords: Option<&Keywords>, mut timeout: Duration) -> PyResult<Call> {
        let (mut budget, mut listeners) = (DEFAULT_BUDGET, Listeners::default());
        for (name, value) in keywords.into_iter().flatten() {
            let name: String = name.extract()?;
            match name.as_str() {
                "timeout" if value.is_none() => timeout = Duration::MAX,
                "memory" | "cancel" | "progress" if value.is_none() => {}
                "timeout" => timeout = Duration::try_from_secs_f64(amount(&name, &value)?).unwrap_or(Duration::MAX),
                "memory" => budget = (amount(&name, &value)? * MIB as f64) as usize,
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
        let (listeners, alarm) = (Arc::new(listeners), Arc::new(Alarm::default()));
        if listeners.wants_cancel(py)? {
            alarm.flag.cancel();
        }
        let (hearing, ringing) = (listeners.clone(), alarm.clone());
        let watcher = move |progress| {
            Python::attach(|py| match hearing.hear(py, progress) {
                Ok(false) => {}
                Ok(true) => ringing.flag.cancel(),
                Err(error) => ringing.raise(error),
            });
        };
        let limits =
            Limits::default().with_timeout(timeout).with_budget(budget).with_cancel(&alarm.flag).with_progress(watcher);
        Ok(Call {
            limits,
            deadline: Instant::now().checked_add(timeout.saturating_add(GRACE)),
            budget,
            listeners,
            alarm,
        })
    }

    /// Holds work that the library can't see to the call's limits. That work has taken `bytes` of memory.
    pub fn check(&self, py: Python, bytes: usize) -> PyResult<()> {
        py.check_signals()?;
        if self.listeners.wants_cancel(py)? {
            return Err(Stop::Cancelled).or_raise(py);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            let advice = Some("it came within one of the rules' own methods, or while a formula was read".into());
            return Err(Stop::Timeout { advice }).or_raise(py);
        }
        if bytes > self.budget {
            let advice = Some("the rules' own objects took it; keep actors, facts and events few and small".into());
            return Err(Stop::Budget { bytes: self.budget, advice }).or_raise(py);
        }
        Ok(())
    }

    /// Shows the garbage collector what the call holds.
    pub fn traverse(&self, visit: &PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.listeners.cancel)?;
        visit.call(&self.listeners.progress)
    }

    /// What Python raised wins even over an answer, since `solve` answers a cancel with its best program so far.
    pub fn run<T: Send>(&self, py: Python, job: impl Send + FnOnce(&Limits) -> Result<T, Error>) -> PyResult<T> {
        let answer = py.detach(|| job(&self.limits));
        let raised = self.alarm.slot().take();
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

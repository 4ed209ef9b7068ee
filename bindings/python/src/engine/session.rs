//! One call on a user's rules, as the library's calls back to them find it.

use std::fmt;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use novikov::{Error, Limits};
use pyo3::prelude::*;
use scoped_tls_hkt::scoped_thread_local;

use super::world::{Value, World};
use crate::limits::{Call, Keywords};

const TIME_BETWEEN_CHECKS: Duration = Duration::from_millis(2);

scoped_thread_local!(static CURRENT: for<'s> &'s Session<'s>);

pub struct Session<'s> {
    pub world: &'s World,
    pub call: &'s Call,
    /// The library can't see how large Python's objects are, so the growth of the process is held to the budget too.
    resident_at_start: usize,
    checked: Mutex<Instant>,
}

fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

impl Session<'_> {
    /// Runs `job` with a session as this thread's current one. The library calls back on the thread that called it.
    pub fn open<T>(world: &Py<World>, call: &Call, job: impl FnOnce(&Session) -> T) -> T {
        let (resident_at_start, checked) = (resident_bytes(), Mutex::new(Instant::now()));
        let session = Session { world: world.get(), call, resident_at_start, checked };
        CURRENT.set(&session, || job(&session))
    }

    /// As [`open`](Session::open), for a call that ends with `job`.
    pub fn with_limits<T>(
        py: Python,
        world: &Py<World>,
        limits: Option<&Keywords>,
        job: impl FnOnce(&Session) -> PyResult<T>,
    ) -> PyResult<T> {
        Session::open(world, &Call::new(py, limits)?, job)
    }

    /// Calls the library.
    pub fn run<T: Send>(&self, py: Python, job: impl Send + FnOnce(&Limits) -> Result<T, Error>) -> PyResult<T> {
        self.call.run(py, job)
    }

    /// Calls Python from the library. It gives `None` once the call has failed, and then no answer of the library's
    /// reaches the user.
    pub fn call_back<T>(job: impl FnOnce(Python, &Session) -> PyResult<T>) -> Option<T> {
        let attempt = |session: &Session| {
            Python::attach(|py| {
                session.check(py).and_then(|()| job(py, session)).map_err(|error| session.call.alarm.raise(error)).ok()
            })
        };
        CURRENT.is_set().then(|| CURRENT.with(attempt)).flatten()
    }

    /// Raises what has stopped the call, if anything has. Catching that doesn't undo it.
    pub fn check(&self, py: Python) -> PyResult<()> {
        if self.is_check_due()
            && let Err(error) = self.call.check(py, resident_bytes().saturating_sub(self.resident_at_start))
        {
            self.call.alarm.raise(error);
        }
        self.call.alarm.check(py)
    }

    fn is_check_due(&self) -> bool {
        let (mut checked, now) = (self.checked.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        let is_due = now.duration_since(*checked) >= TIME_BETWEEN_CHECKS;
        if is_due {
            *checked = now;
        }
        is_due
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = Session::call_back(|py, session| Ok(session.world.object(py, *self)?.repr()?.to_string()));
        f.write_str(&text.unwrap_or_default())
    }
}

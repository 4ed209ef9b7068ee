//! Time-outs, cancelling and the memory budget, and the meter that enforces them.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

/// How far one call may go before it gives up with a [`Stop`].
///
/// The default has no time-out and a budget of 1 GiB.
///
/// ```
/// use std::time::Duration;
/// use novikov::{CancelFlag, Limits};
///
/// let flag = CancelFlag::new();
/// let limits = Limits::default().with_timeout(Duration::from_millis(16)).with_cancel(&flag);
/// ```
#[derive(Clone)]
pub struct Limits {
    timeout: Option<Duration>,
    cancel: Option<CancelFlag>,
    budget: usize,
    watcher: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { timeout: None, cancel: None, budget: 1 << 30, watcher: None }
    }
}

impl Limits {
    /// Gives up once `timeout` has passed since the call began. For an iterator, that covers the whole listing.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Limits {
        Limits { timeout: Some(timeout), ..self }
    }

    /// Gives up once `flag` is raised, from any thread.
    #[must_use]
    pub fn with_cancel(self, flag: &CancelFlag) -> Limits {
        Limits { cancel: Some(flag.clone()), ..self }
    }

    /// Gives up when the call's working memory, by a cautious estimate, would pass `bytes`.
    #[must_use]
    pub fn with_budget(self, bytes: usize) -> Limits {
        Limits { budget: bytes, ..self }
    }

    /// The same, but with no more time than `timeout`, and no more memory than `bytes`.
    pub(crate) fn at_most(&self, timeout: Duration, bytes: usize) -> Limits {
        self.clone()
            .with_timeout(self.timeout.map_or(timeout, |own| own.min(timeout)))
            .with_budget(self.budget.min(bytes))
    }

    /// Calls `watcher` about every 50 ms of work, and for each better program that is found, on the working thread.
    #[must_use]
    pub fn with_progress(self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Limits {
        Limits { watcher: Some(Arc::new(watcher)), ..self }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("timeout", &self.timeout)
            .field("cancel", &self.cancel)
            .field("budget", &self.budget)
            .finish_non_exhaustive()
    }
}

/// A switch that stops calls from another thread. Clones share one switch.
#[derive(Clone, Debug, Default)]
pub struct CancelFlag(Arc<AtomicBool>);

impl CancelFlag {
    /// A flag that is not raised.
    pub fn new() -> CancelFlag {
        CancelFlag::default()
    }

    /// Stops every call that was given this flag, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](CancelFlag::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The limit that ended a call before it had an answer. It displays with its [`advice`](Stop::advice).
///
/// ```
/// use novikov::{Error, Level, Limits, Program};
///
/// let (level, program) = (Level::parse("$R:1000000")?, Program::parse("forever { lt; }")?);
/// let Err(Error::Stopped(stop)) = novikov::check(&level, &program, &Limits::default().with_budget(1 << 20)) else {
///     panic!("a million steps don't fit");
/// };
/// assert!(stop.advice().is_some_and(|advice| advice.contains("energy")));
/// # Ok::<(), novikov::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "limit", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stop {
    /// The time-out passed.
    Timeout {
        /// What grew and what would help, if that can be told.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        advice: Option<Box<str>>,
    },
    /// The cancel flag was raised.
    Cancelled,
    /// The work needs more memory than the budget allows.
    Budget {
        /// The budget.
        bytes: usize,
        /// What grew and what would help, if that can be told.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        advice: Option<Box<str>>,
    },
    /// Under one's [own rules](crate::engine), an actor leads back to itself, so no limit would be enough.
    Endless,
}

impl Stop {
    /// A time-out with no advice.
    pub const TIMEOUT: Stop = Stop::Timeout { advice: None };

    /// A budget of so many `bytes`, with no advice.
    pub const fn budget(bytes: usize) -> Stop {
        Stop::Budget { bytes, advice: None }
    }

    /// What grew and what would help, in the world's own terms: a sentence in lower case, with no full stop.
    pub fn advice(&self) -> Option<&str> {
        match self {
            Stop::Timeout { advice } | Stop::Budget { advice, .. } => advice.as_deref(),
            Stop::Cancelled | Stop::Endless => None,
        }
    }

    /// The limit alone, without its advice.
    #[must_use]
    pub fn limit(&self) -> Stop {
        match *self {
            Stop::Timeout { .. } => Stop::TIMEOUT,
            Stop::Budget { bytes, .. } => Stop::budget(bytes),
            _ => self.clone(),
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Stop::Timeout { .. } => write!(f, "the time-out was reached"),
            Stop::Cancelled => write!(f, "the work was cancelled"),
            Stop::Budget { bytes, .. } => write!(f, "the memory budget of {} was reached", in_units(bytes)),
            Stop::Endless => write!(f, "a run never ends: an actor leads back to itself"),
        }?;
        self.advice().map_or(Ok(()), |advice| write!(f, ": {advice}"))
    }
}

impl std::error::Error for Stop {}

/// A failure that may be a [`Stop`].
pub(crate) trait Advise: Sized {
    /// The same, but if it is a time-out or the budget, with `advice` in place of any that it had.
    fn advised(self, advice: impl FnOnce() -> String) -> Self;

    fn has_advice(&self) -> bool;

    /// The same, but advice from nearer to the cause stays.
    fn or_advised(self, advice: impl FnOnce() -> String) -> Self {
        if self.has_advice() { self } else { self.advised(advice) }
    }
}

impl Advise for Stop {
    #[cold]
    fn advised(mut self, text: impl FnOnce() -> String) -> Stop {
        if let Stop::Timeout { advice } | Stop::Budget { advice, .. } = &mut self {
            *advice = Some(text().into());
        }
        self
    }

    fn has_advice(&self) -> bool {
        self.advice().is_some()
    }
}

impl<T, E: Advise> Advise for Result<T, E> {
    fn advised(self, advice: impl FnOnce() -> String) -> Result<T, E> {
        self.map_err(|failure| failure.advised(advice))
    }

    fn has_advice(&self) -> bool {
        self.as_ref().is_err_and(E::has_advice)
    }
}

fn in_units(bytes: usize) -> String {
    if bytes >= 1 << 20 { format!("{} MiB", bytes >> 20) } else { format!("{bytes} bytes") }
}

/// The kind of work that a call is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phase {
    /// Running the robots along every branch.
    Unrolling,
    /// Building the formula.
    Encoding,
    /// Looking for a model of the formula.
    Solving,
    /// Running the robots through one timeline.
    Replaying,
    /// Counting models.
    Counting,
    /// Looking for a program.
    Searching,
}

/// How far a long call has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing.
    pub phase: Phase,
    /// The share of this phase that is done, from 0 to 1, where that can be told.
    pub done: Option<f64>,
    /// The cost of the best program that [`solve`](crate::solve::solve) has found so far.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<u32>,
}

/// Units of work, each some tens of nanoseconds, between two looks at the clock.
const WORK_BETWEEN_POLLS: usize = 4096;
const TIME_BETWEEN_REPORTS: Duration = Duration::from_millis(50);

/// One call's running account against its [`Limits`].
///
/// Every loop whose length depends on the input reports its work, and every growing structure its memory.
pub(crate) struct Meter {
    limits: Limits,
    deadline: Option<Instant>,
    work_until_poll: Cell<usize>,
    /// The work up to the latest poll, and how much there may be.
    effort: Cell<u64>,
    most_effort: Cell<u64>,
    held: Cell<usize>,
    progress: Cell<Progress>,
    reported: Cell<Option<Instant>>,
}

impl Meter {
    pub fn start(limits: &Limits) -> Meter {
        Meter {
            limits: limits.clone(),
            deadline: limits.timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            work_until_poll: Cell::new(0),
            effort: Cell::new(0),
            most_effort: Cell::new(u64::MAX),
            held: Cell::new(0),
            progress: Cell::new(Progress { phase: Phase::Unrolling, done: None, cost: None }),
            reported: Cell::new(None),
        }
    }

    /// A meter for one of so many jobs that share the time which is left.
    pub fn with_share_of_time(&self, shares: usize) -> Meter {
        let now = Instant::now();
        let share = |deadline: Instant| now + deadline.saturating_duration_since(now) / shares.max(1) as u32;
        Meter { deadline: self.deadline.map(share), held: self.held.clone(), ..Meter::start(&self.limits) }
    }

    /// Whether anything but memory can stop the call, or wants to hear from it.
    pub fn needs_polling(&self) -> bool {
        self.deadline.is_some() || self.limits.cancel.is_some() || self.limits.watcher.is_some() || self.is_rationed()
    }

    fn is_rationed(&self) -> bool {
        self.most_effort.get() < u64::MAX
    }

    /// About how many units of work have been reported.
    pub fn effort(&self) -> u64 {
        self.effort.get()
    }

    /// Runs `job` as [`scoped`](Meter::scoped) does, and gives `None` if it takes more than `units` of work. Unlike a
    /// time-out, that comes at the same point on every machine.
    pub fn with_effort<T, E: From<Stop>>(
        &self,
        units: u64,
        job: &mut dyn FnMut() -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        self.poll()?;
        let (outer, progress) = (self.most_effort.get(), self.progress.get());
        self.most_effort.set(outer.min(self.effort().saturating_add(units)));
        let result = self.scoped(job);
        let is_used_up = self.effort() > self.most_effort.replace(outer);
        self.progress.set(progress);
        match result {
            Err(_) if is_used_up && self.poll().is_ok() => Ok(None),
            result => result.map(Some),
        }
    }

    pub fn phase(&self) -> Phase {
        self.progress.get().phase
    }

    pub fn report(&self, phase: Phase, done: Option<f64>) {
        self.progress.set(Progress { phase, done, ..self.progress.get() });
    }

    /// Tells the watcher at once of a program that has this `cost`, unless the search is only part of another job.
    pub fn announce(&self, cost: u32) -> Result<(), Stop> {
        if self.is_rationed() {
            return self.poll();
        }
        self.progress.set(Progress { cost: Some(cost), ..self.progress.get() });
        self.limits.watcher.iter().for_each(|watcher| watcher(self.progress.get()));
        self.poll()
    }

    #[inline]
    pub fn work(&self, units: usize) -> Result<(), Stop> {
        match self.work_until_poll.get().checked_sub(units) {
            Some(left) => {
                self.work_until_poll.set(left);
                Ok(())
            }
            None => self.poll_after(units),
        }
    }

    #[cold]
    fn poll_after(&self, units: usize) -> Result<(), Stop> {
        self.effort.set(self.effort().saturating_add(units as u64));
        self.poll()
    }

    #[cold]
    pub fn poll(&self) -> Result<(), Stop> {
        let since_last_poll = WORK_BETWEEN_POLLS - self.work_until_poll.replace(0);
        self.effort.set(self.effort().saturating_add(since_last_poll as u64));
        if let Some(watcher) = &self.limits.watcher {
            let now = Instant::now();
            match self.reported.get() {
                Some(last) if now.duration_since(last) < TIME_BETWEEN_REPORTS => {}
                Some(_) => {
                    self.reported.set(Some(now));
                    watcher(self.progress.get());
                }
                None => self.reported.set(Some(now)),
            }
        }
        if self.limits.cancel.as_ref().is_some_and(CancelFlag::is_cancelled) {
            return Err(Stop::Cancelled);
        }
        if self.effort() > self.most_effort.get() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Stop::TIMEOUT);
        }
        self.work_until_poll.set(WORK_BETWEEN_POLLS);
        Ok(())
    }

    /// Counts `bytes` against the budget until the enclosing [`scoped`](Meter::scoped) call ends.
    #[inline]
    pub fn hold(&self, bytes: usize) -> Result<(), Stop> {
        self.afford(bytes)?;
        self.held.set(self.held.get() + bytes);
        Ok(())
    }

    /// Holds room for `count` values in a collection that grows by doubling.
    #[inline]
    pub fn hold_items<T>(&self, count: usize) -> Result<(), Stop> {
        self.hold(count.saturating_mul(2 * size_of::<T>()))
    }

    /// Adds `item` to `list`, and holds the room by which that makes it grow.
    #[inline(always)]
    pub fn push<T>(&self, list: &mut Vec<T>, item: T) -> Result<(), Stop> {
        if list.len() == list.capacity() {
            self.double(list)?;
        }
        list.push(item);
        Ok(())
    }

    #[cold]
    fn double<T>(&self, list: &mut Vec<T>) -> Result<(), Stop> {
        let more = list.len().max(4);
        self.hold(more.saturating_mul(size_of::<T>()))?;
        list.reserve_exact(more);
        Ok(())
    }

    /// Checks that `bytes` of short-lived memory fit beside what is held.
    #[inline]
    pub fn afford(&self, bytes: usize) -> Result<(), Stop> {
        match self.held.get().checked_add(bytes) {
            Some(total) if total <= self.limits.budget => Ok(()),
            _ => Err(Stop::budget(self.limits.budget)),
        }
    }

    /// Runs `job` with `bytes` held beside it. What the job itself holds stays held.
    pub fn beside<T>(&self, bytes: usize, job: impl FnOnce() -> Result<T, Stop>) -> Result<T, Stop> {
        self.hold(bytes)?;
        let result = job();
        self.held.set(self.held.get() - bytes);
        result
    }

    /// Runs `job` as [`scoped`](Meter::scoped) does, with at most `bytes` of the budget.
    pub fn within<T>(&self, bytes: usize, job: impl FnOnce() -> T) -> T {
        self.scoped(|| {
            self.held.set(self.held.get().max(self.limits.budget.saturating_sub(bytes)));
            job()
        })
    }

    /// Runs `job`, and gives back to the budget whatever it held.
    pub fn scoped<T>(&self, job: impl FnOnce() -> T) -> T {
        let held = self.held.get();
        let result = job();
        self.held.set(held);
        result
    }
}

/// The memory that a growing list takes. One that is nearly full counts as doubled, as it may be by the next check.
pub(crate) fn room_of<T>(list: &Vec<T>) -> usize {
    let is_nearly_full = list.capacity() - list.len() < (list.capacity() / 8).min(1024);
    list.capacity() * size_of::<T>() * if is_nearly_full { 2 } else { 1 }
}

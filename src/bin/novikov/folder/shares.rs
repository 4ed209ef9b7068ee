//! Divides the command's time and memory among the levels of a folder.

use std::time::{Duration, Instant};

use novikov::{Limits, Stop};

use crate::session::Session;

/// What one level may use.
#[derive(Clone, Copy)]
pub struct Share {
    time: Option<Duration>,
    bytes: usize,
}

impl Share {
    /// Even if all `levels` use it up, `workers` at a time, the session's limits hold.
    pub fn of(session: &Session, levels: usize, workers: usize) -> Share {
        let turns = u32::try_from(levels.div_ceil(workers)).unwrap_or(u32::MAX);
        Share { time: session.time_left().map(|left| left / turns), bytes: session.budget() / workers }
    }

    /// Whether it gives more than `before` of what ran out.
    pub fn relieves(self, before: Share, stop: Stop) -> bool {
        if matches!(stop, Stop::Timeout { .. }) { self.time > before.time } else { self.bytes > before.bytes }
    }

    /// The limits for the rest of a turn that `began` earlier.
    pub fn limits(self, session: &Session, began: Instant) -> Limits {
        let limits = session.limits().with_budget(self.bytes);
        match self.time.zip(session.time_left()) {
            Some((time, left)) => limits.with_timeout(time.saturating_sub(began.elapsed()).min(left)),
            None => limits,
        }
    }
}

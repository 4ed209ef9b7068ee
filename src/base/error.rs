//! Why a call gave no answer.

use serde::Serialize;

use super::diagnostic::Diagnostic;
use super::limits::{Advise, Stop};

/// Why a call gave no answer. None of these is a verdict.
///
/// ```
/// use std::time::Duration;
/// use novikov::{Error, Level, Limits, Program, Stop};
///
/// let no_time = Limits::default().with_timeout(Duration::ZERO);
/// let answer = novikov::check(&Level::parse("$R:1,@")?, &Program::parse("fd;")?, &no_time);
/// assert!(matches!(answer, Err(Error::Stopped(Stop::Timeout { .. }))));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "error", content = "details", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Error {
    /// An input is not valid.
    #[error(transparent)]
    Input(#[from] Diagnostic),
    /// One of the call's [`Limits`](crate::Limits) was reached.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// A run that was to be replayed is not a timeline of the level and program. The text says where it departs.
    #[error("not a timeline: {0}")]
    NotATimeline(String),
    /// Under one's [own rules](crate::engine), each of these facts is defined by the next, and the last by the first.
    #[error("a fact is defined by itself: {} -> {}", .0.join(" -> "), .0.first().map_or("", String::as_str))]
    CyclicDefinition(Vec<String>),
    /// Under one's [own rules](crate::engine), an act did different things when it was given the same answers.
    #[error("`act` is not pure: {0}")]
    ImpureAct(String),
    /// The library's own cross-check failed, so it withheld an answer that may be wrong.
    #[error("internal error, please report it with its input: {0}")]
    Internal(String),
}

impl Advise for Error {
    fn advised(self, advice: impl FnOnce() -> String) -> Error {
        if let Error::Stopped(stop) = self { stop.advised(advice).into() } else { self }
    }

    fn has_advice(&self) -> bool {
        matches!(self, Error::Stopped(stop) if stop.has_advice())
    }
}

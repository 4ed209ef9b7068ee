//! Why a call gave no answer.

use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::limits::Stop;

/// Why a call gave no answer. None of these is a verdict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize)]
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
    /// The library's own cross-check failed, so it withheld an answer that may be wrong.
    #[error("internal error, please report it with the level and program: {0}")]
    Internal(String),
}

//! Everything that ends a command without an answer.

use std::fmt::Display;
use std::io::{self, Write};

use novikov::{Diagnostic, Error, Stop, render};

/// Whether the answer is yes, which is exit code 0, or no, which is 1.
pub type Answer = Result<bool, Failure>;

pub enum Failure {
    Library(Error),
    /// A request that can't be met as it stands, in words for the user.
    Usage(String),
    /// A search that ended at one of its own size limits, with neither a program nor a proof.
    Undecided(String),
    /// The process holds `resident` bytes, which no estimate foresaw.
    Outgrown {
        budget: usize,
        resident: usize,
    },
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Library(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        Failure::Library(error.into())
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Library(stop.into())
    }
}

impl Failure {
    /// For the `error` of a call about the file `name`.
    pub fn in_file(error: Error, name: &str) -> Failure {
        match error {
            Error::Input(error) => error.in_file(name).into(),
            other => other.into(),
        }
    }

    pub fn of_writing(what: impl Display, error: io::Error) -> Failure {
        error
            .downcast::<Stop>()
            .map_or_else(|error| Failure::Usage(format!("can't write {what}: {error}")), Failure::from)
    }

    /// The limit that was reached, if that is what happened.
    pub fn stop(&self) -> Option<Stop> {
        match self {
            Failure::Library(Error::Stopped(stop)) => Some(stop.clone()),
            Failure::Outgrown { budget, .. } => Some(Stop::budget(*budget)),
            _ => None,
        }
    }

    pub fn is_bad_input(&self) -> bool {
        self.exit_code() == 2
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Failure::Library(Error::Stopped(_)) | Failure::Undecided(_) | Failure::Outgrown { .. } => 3,
            Failure::Library(Error::Internal(_)) => 4,
            _ => 2,
        }
    }

    pub fn message(&self) -> String {
        match self {
            Failure::Library(Error::Input(error)) => error.message().into(),
            Failure::Library(Error::Stopped(stop)) => stop.limit().to_string(),
            Failure::Library(error) => error.to_string(),
            Failure::Usage(message) | Failure::Undecided(message) => message.clone(),
            Failure::Outgrown { budget, resident } => {
                format!("the process grew to {} MiB, past the memory budget of {} MiB", resident >> 20, budget >> 20)
            }
        }
    }

    pub fn report(&self) {
        let text = match (self, self.stop()) {
            (Failure::Library(Error::Input(error)), _) => error.to_ansi(),
            (_, Some(stop)) => {
                let flag = if matches!(stop, Stop::Budget { .. }) { "--memory" } else { "--timeout" };
                format!("stopped without a full answer: {}; {flag} sets this limit", self.message())
            }
            _ => format!("error: {}", render::printable(&self.message())),
        };
        // There is nowhere left to report a failure to write this.
        _ = writeln!(anstream::stderr(), "{text}");
    }
}

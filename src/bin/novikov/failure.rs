//! Everything that ends a command without an answer.

use std::io::Write;
use std::process::ExitCode;

use novikov::{Diagnostic, Error, Stop};

use crate::session::Session;

/// Whether the answer is yes, which is exit code 0, or no, which is 1.
pub type Answer = Result<bool, Failure>;

pub enum Failure {
    Library(Error),
    /// A request that can't be met as it stands, in words for the user.
    Usage(String),
    /// A search that ended at one of its own size limits, with neither a program nor a proof.
    Undecided(String),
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

impl Failure {
    pub fn exit_code(&self) -> u8 {
        match self {
            Failure::Library(Error::Stopped(_)) | Failure::Undecided(_) => 3,
            Failure::Library(Error::Internal(_)) => 4,
            _ => 2,
        }
    }

    pub fn message(&self) -> String {
        match self {
            Failure::Library(Error::Input(error)) => error.message().into(),
            Failure::Library(error) => error.to_string(),
            Failure::Usage(message) | Failure::Undecided(message) => message.clone(),
        }
    }

    pub fn report(&self, session: &Session) -> ExitCode {
        session.clear_progress();
        let text = match self {
            Failure::Library(Error::Input(error)) => error.to_ansi(),
            Failure::Library(Error::Stopped(stop)) => {
                let flag = if matches!(stop, Stop::Budget { .. }) { "--memory" } else { "--timeout" };
                format!("stopped without a full answer: {stop}; {flag} sets this limit")
            }
            _ => format!("error: {}", self.message()),
        };
        // There is nowhere left to report a failure to write this.
        _ = writeln!(anstream::stderr(), "{text}");
        ExitCode::from(self.exit_code())
    }
}

//! What is known of each level of a folder.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use novikov::{Diagnostic, Stop, Verdict};

use crate::failure::Failure;

pub struct Row {
    pub path: PathBuf,
    /// The path within the folder.
    pub name: String,
    pub warnings: Vec<Diagnostic>,
    pub outcome: Outcome,
}

pub enum Outcome {
    /// With the reason.
    Checked(Verdict, String),
    /// It has no program.
    Skipped,
    Failed(Failure),
}

impl Row {
    pub fn new(root: &Path, path: &Path, outcome: Outcome) -> Row {
        let name = path.strip_prefix(root).unwrap_or(path).display().to_string();
        Row { path: path.into(), name, warnings: Vec::new(), outcome }
    }

    /// Whether a limit is all that has kept it from an answer. That is so before its first turn too.
    pub fn is_open(&self) -> bool {
        self.outcome.stop().is_some()
    }
}

impl Outcome {
    pub fn stop(&self) -> Option<Stop> {
        if let Outcome::Failed(failure) = self { failure.stop() } else { None }
    }
}

/// The workers fill these in. If the watchdog ends the command, it prints them as they stand.
pub struct Rows(Mutex<Vec<Row>>);

impl Rows {
    pub fn new(rows: Vec<Row>) -> Rows {
        Rows(Mutex::new(rows))
    }

    pub fn lock(&self) -> MutexGuard<'_, Vec<Row>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The numbers of the open rows.
    pub fn open(&self) -> Vec<usize> {
        self.lock().iter().enumerate().filter(|(_, row)| row.is_open()).map(|(number, _)| number).collect()
    }
}

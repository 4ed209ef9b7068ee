//! `novikov check` on a folder: every level under it, in parallel.

mod row;
mod shares;
mod table;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use novikov::{Diagnostic, Program, Stop, Verdict, render};
use rayon::prelude::*;

pub use table::FolderJson;

use crate::failure::{Answer, Failure};
use crate::inputs::{Inputs, read_program};
use crate::session::Session;
use row::{Outcome, Row, Rows};
use shares::Share;

/// A level's path within a folder, and its file unless that can't be read.
type Entry = (String, Result<PathBuf, Failure>);

pub fn levels_under(root: &Path) -> Result<Vec<Entry>, Failure> {
    let entry = |row: Row| match row.outcome {
        Outcome::Failed(failure) if failure.stop().is_none() => (row.name, Err(failure)),
        _ => (row.name, Ok(row.path)),
    };
    Ok(walk::levels_under(root)?.into_iter().map(entry).collect())
}

pub fn check(inputs: &Inputs, skip_without_program: bool, session: &Session) -> Answer {
    let shared = inputs.program.as_deref().map(read_program).transpose()?;
    session.warn(shared.iter().flat_map(|(_, warnings)| warnings.clone()));
    let rows = Arc::new(Rows::new(walk::levels_under(&inputs.level.path)?));
    let (so_far, json) = (rows.clone(), session.json());
    session.watchdog.orders().last_words.push(Box::new(move |stop| {
        let mut rows = so_far.lock();
        rows.iter_mut().filter(|row| row.is_open()).for_each(|row| row.outcome = Outcome::Failed(stop.clone().into()));
        _ = table::print(&rows, json);
    }));

    let checker = Checker { inputs, shared: shared.map(|(program, _)| program), skip_without_program, session };
    checker.check_in_rounds(&rows)?;
    session.watchdog.orders().last_words.pop();
    session.stop_clock();
    session.clear_progress();
    let rows = std::mem::take(&mut *rows.lock());
    table::print(&rows, json)?;
    session.warn(rows.iter().flat_map(|row| row.warnings.clone()));
    answer(rows)
}

fn answer(rows: Vec<Row>) -> Answer {
    let (mut all_won, mut failures) = (true, Vec::new());
    for row in rows {
        match row.outcome {
            Outcome::Checked(verdict, _) => all_won &= verdict == Verdict::Win,
            Outcome::Failed(failure) => failures.push(failure),
            Outcome::Skipped => {}
        }
    }
    failures.sort_by_key(Failure::exit_code);
    let Some(gravest) = failures.pop() else { return Ok(all_won) };
    failures.iter().filter(|failure| failure.stop().is_none()).for_each(Failure::report);
    Err(gravest)
}

struct Checker<'c> {
    inputs: &'c Inputs,
    /// The program for all levels, if one was given.
    shared: Option<Program>,
    skip_without_program: bool,
    session: &'c Session,
}

impl Checker<'_> {
    /// Gives each level an equal share of the limits, and then shares what is left among those that need more.
    fn check_in_rounds(&self, rows: &Rows) -> Result<(), Failure> {
        let mut workers = rayon::current_num_threads();
        // Each level that has no answer yet, with the share that was too little and the limit that it reached.
        let mut open: Vec<(usize, Option<(Share, Stop)>)> =
            rows.open().into_iter().map(|number| (number, None)).collect();
        while !open.is_empty() {
            workers = workers.min(open.len());
            let share = Share::of(self.session, open.len(), workers);
            open.retain(|(_, tried)| tried.clone().is_none_or(|(before, stop)| share.relieves(before, stop)));
            let pool = rayon::ThreadPoolBuilder::new().num_threads(workers).build();
            let pool = pool.map_err(|error| Failure::Usage(format!("can't start threads: {error}")))?;
            let attempt = |(number, _)| Some((number, Some((share, self.attempt(rows, number, share)?))));
            open = pool.install(|| open.into_iter().par_bridge().filter_map(attempt).collect());
            open.sort_by_key(|&(number, _)| number);
            if open.iter().any(|(_, tried)| matches!(tried, Some((_, Stop::Budget { .. })))) {
                workers = workers.div_ceil(4);
            }
        }
        Ok(())
    }

    /// Fills in the row, and gives the limit that left it without an answer.
    fn attempt(&self, rows: &Rows, number: usize, share: Share) -> Option<Stop> {
        let (path, mut warnings) = (rows.lock()[number].path.clone(), Vec::new());
        let outcome = self.check_one(&path, share, &mut warnings).unwrap_or_else(Outcome::Failed);
        let row = &mut rows.lock()[number];
        (row.outcome, row.warnings) = (outcome, warnings);
        row.outcome.stop()
    }

    fn check_one(&self, path: &Path, share: Share, warnings: &mut Vec<Diagnostic>) -> Result<Outcome, Failure> {
        let began = Instant::now();
        self.session.check_time()?;
        let mut inputs = self.inputs.clone();
        inputs.level.path = path.into();
        let level = inputs.level.read()?;
        if self.skip_without_program && !inputs.has_program_for(&level) {
            return Ok(Outcome::Skipped);
        }
        *warnings = level.warnings();
        let program = match &self.shared {
            Some(program) => program.clone(),
            None => {
                let (program, its_warnings) = inputs.program_for(&level)?;
                warnings.extend(its_warnings);
                program
            }
        };
        let report = novikov::check(&level, &program, &share.limits(self.session, began))?;
        Ok(Outcome::Checked(report.verdict, render::reason(&report)))
    }
}

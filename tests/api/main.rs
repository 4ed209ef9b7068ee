//! Worked examples of the library, one behaviour each. The snapshots are the messages as a user reads them.

mod builders;
mod engines;
mod format_2;
mod language;
mod level_errors;
mod level_warnings;
mod names;
mod program_errors;
mod recordings;
mod saved_files;
mod timelines;
mod world;

use novikov::{Level, Limits, Program, Report, Timeline};

fn load(level: &str, program: &str) -> (Level, Program) {
    (Level::parse(level).unwrap(), Program::parse(program).unwrap())
}

fn check(level: &str, program: &str) -> Report {
    let (level, program) = load(level, program);
    novikov::check(&level, &program, &Limits::default()).unwrap()
}

fn all(level: &str, program: &str) -> Vec<Timeline> {
    let (level, program) = load(level, program);
    novikov::timelines(&level, &program, &Limits::default()).unwrap().map(Result::unwrap).collect()
}

#[track_caller]
fn only(level: &str, program: &str) -> Timeline {
    let mut timelines = all(level, program);
    assert_eq!(timelines.len(), 1);
    timelines.remove(0)
}

/// The errors that `read` gives for `texts`, a blank line apart.
fn errors<T: std::fmt::Debug>(read: fn(&str) -> Result<T, novikov::Diagnostic>, texts: &[&str]) -> String {
    texts.iter().map(|text| read(text).unwrap_err().to_string()).collect::<Vec<_>>().join("\n\n")
}

//! Cases with known verdicts and counts. They hold both the crate and the oracle to the rules.

mod common;

use std::path::Path;

use common::{all_timelines, compare, oracle};
use novikov::{Level, Limits, Program, Verdict};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    name: String,
    format: String,
    level: String,
    program: String,
    verdict: Verdict,
    timelines: usize,
    winning: usize,
}

/// Checks every case in a file, and returns the names of those that are too large for the oracle.
fn conform(file: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    assert!(!text.is_empty(), "{} has no cases", file.display());
    let mut too_large = Vec::new();
    for line in text.lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let (name, known) = (&case.name, (case.verdict, case.timelines, case.winning));
        let read = if case.format == "csv" { Level::from_csv } else { Level::from_toml };
        let level = read(&case.level).unwrap_or_else(|error| panic!("{name}: {error}"));
        let program = Program::parse(&case.program).unwrap_or_else(|error| panic!("{name}: {error}"));

        let verdict = novikov::check(&level, &program, &Limits::default()).unwrap().verdict;
        let listed = all_timelines(&level, &program);
        let winning = listed.iter().filter(|timeline| timeline.is_won()).count();
        assert_eq!((verdict, listed.len(), winning), known, "the crate on {name}");

        let Some(found) = oracle::timelines(&level, &program) else {
            too_large.push(case.name);
            continue;
        };
        let winning = found.iter().filter(|timeline| timeline.won()).count();
        assert_eq!((oracle::verdict(&found), found.len(), winning), known, "the oracle on {name}");
        compare::assert_agrees(&level, &program, &found);
    }
    too_large
}

#[test]
fn maze_cases() {
    assert_eq!(conform(Path::new("tests/data/maze.jsonl")), [""; 0], "too large for the oracle");
}

#[test]
fn rewind_cases() {
    assert_eq!(conform(Path::new("tests/data/rewind.jsonl")), [""; 0], "too large for the oracle");
}

#[test]
fn moves_cases() {
    assert_eq!(conform(Path::new("tests/data/moves.jsonl")), [""; 0], "too large for the oracle");
}

/// These are large enough for the shortcuts to apply, and some are too large for the oracle.
#[test]
fn medium_cases() {
    let too_large = conform(Path::new("tests/data/medium.jsonl"));
    eprintln!("held to their known counts alone, being too large for the oracle: {too_large:?}");
}

/// Paradox Maze's levels aren't ours to ship.
#[test]
#[ignore = "needs Paradox Maze's levels in the folder NOVIKOV_GAME_LEVELS"]
fn game_cases() {
    let folder = std::env::var_os("NOVIKOV_GAME_LEVELS").expect("NOVIKOV_GAME_LEVELS is set");
    let too_large = conform(&Path::new(&folder).join("cases.jsonl"));
    eprintln!("held to their known counts alone, being too large for the oracle: {too_large:?}");
}

//! Another game's rules on the engine: `cargo run --example clones -- examples/clones/levels/relay.txt`.
//!
//! The lesson is in `rules.rs`. It prints the verdict.

mod puzzle;
mod rules;

use std::error::Error;
use std::process::ExitCode;

use novikov::engine::StudyOf;
use novikov::{Limits, Verdict};
use puzzle::Puzzle;

fn study(text: &str) -> Result<StudyOf<Puzzle>, Box<dyn Error>> {
    Ok(StudyOf::new(text.parse()?, &Limits::default())?)
}

fn judge(path: &str) -> Result<Verdict, Box<dyn Error>> {
    Ok(study(&std::fs::read_to_string(path)?)?.check(&Limits::default())?.verdict)
}

fn main() -> ExitCode {
    let Some(path) = std::env::args().nth(1) else {
        eprintln!("usage: clones FILE");
        return ExitCode::from(2);
    };
    match judge(&path) {
        Ok(verdict) => println!("{verdict}"),
        Err(error) => {
            eprintln!("{path}: {error}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

#[cfg(test)]
fn verdict_and_count(text: &str) -> String {
    let (study, limits) = (study(text).unwrap(), Limits::default());
    let verdict = study.check(&limits).unwrap().verdict;
    let timelines = study.timelines(&limits).unwrap().map(Result::unwrap).fold(0, |count, _| count + 1);
    format!("{verdict} in {timelines} timeline{}", if timelines == 1 { "" } else { "s" })
}

#[test]
fn our_levels_have_their_answers() {
    for (text, answer) in [
        (include_str!("levels/relay.txt"), "lose in 2 timelines"),
        (include_str!("levels/doorstop.txt"), "win in 1 timeline"),
        (include_str!("levels/thin-ice.txt"), "win in 1 timeline"),
        (include_str!("levels/locked-out.txt"), "paradox in 0 timelines"),
    ] {
        assert_eq!(verdict_and_count(text), answer, "{text}");
    }
}

#[test]
#[ignore = "needs CronoShift's levels in the folder NOVIKOV_CLONES_LEVELS"]
fn the_game_s_own_levels_have_their_answers() {
    let folder = std::env::var_os("NOVIKOV_CLONES_LEVELS").expect("NOVIKOV_CLONES_LEVELS is set");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let levels: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "txt")).collect();
    assert!(!levels.is_empty());
    for path in levels {
        let answer = match path.file_stem().unwrap().to_str().unwrap() {
            // A lone self shuts itself out.
            "test-time-paradox06" => "lose in 1 timeline",
            name if name.contains("paradox") => "paradox in 0 timelines",
            _ => "win in 1 timeline",
        };
        assert_eq!(verdict_and_count(&std::fs::read_to_string(&path).unwrap()), answer, "{}", path.display());
    }
}

//! Verdicts on levels and programs as a player or a designer might write them, with one second for each.
//!
//! `cargo bench --bench natural`, or with `-- FILE...` for other cases in the form of `data/natural.jsonl`.

use std::time::{Duration, Instant};

use novikov::{Error, Level, Limits, Program, Verdict};
use serde::Deserialize;

const FRAME: Duration = Duration::from_micros(1_000_000 / 60);

#[derive(Deserialize)]
struct Case {
    name: String,
    family: String,
    level: String,
    program: String,
    /// Where it is known.
    verdict: Option<Verdict>,
}

/// The time from text to verdict, if there is one.
fn time(case: &Case) -> Option<Duration> {
    let began = Instant::now();
    let (level, program) = (Level::parse(&case.level).unwrap(), Program::parse(&case.program).unwrap());
    match novikov::check(&level, &program, &Limits::default().with_timeout(Duration::from_secs(1))) {
        Ok(report) => assert!(case.verdict.is_none_or(|right| right == report.verdict), "wrong: {}", case.name),
        Err(Error::Stopped(_)) => return None,
        Err(error) => panic!("{}: {error}", case.name),
    }
    Some(began.elapsed())
}

fn summary(times: &[Option<Duration>]) -> String {
    let (answered, quick) =
        (times.iter().flatten().count(), times.iter().flatten().filter(|&&time| time < FRAME).count());
    format!("{answered} of {} in 1 s, {quick} in a frame", times.len())
}

fn main() {
    let files = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let mut texts: Vec<_> = files.map(|file| std::fs::read_to_string(file).unwrap()).collect();
    texts.extend(texts.is_empty().then(|| include_str!("data/natural.jsonl").into()));
    let cases: Vec<Case> =
        texts.iter().flat_map(|text| text.lines()).map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut all = Vec::new();
    for family in cases.chunk_by(|a, b| a.family == b.family) {
        let times: Vec<_> = family.iter().map(time).collect();
        println!("{:24} {}", family[0].family, summary(&times));
        all.extend(times);
    }
    println!("{}", summary(&all));
}

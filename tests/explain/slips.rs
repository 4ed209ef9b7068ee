//! Every one-word edit of a solution with a branch that never runs is explained by the mistake, and not by that branch.
//!
//! The judge reads only the text, as a player does. It knows what an edit leads to from the oracle's robot, which it
//! walks down each branch of both programs with every door and box both ways.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use novikov::{Cell, Level, Limits, Program, Tick, Verdict, explain};

use crate::common::oracle::{self, Body, Ending, Fact, Guesses, Step};
use crate::{bundled, explained};

const WORDS: [&str; 13] =
    ["fd", "lt", "rt", "look", "sleep", "grab", "drop", "record", "rewind", "stop", "", "ifOpen", "ifClosed"];

/// Each program that has one word replaced or deleted, with that word's line.
fn edits(source: &str) -> Vec<(usize, Program)> {
    let mut edits = Vec::new();
    let mut start = 0;
    for (line, text) in source.split_inclusive('\n').enumerate() {
        let mut at = start;
        for word in text.split("//").next().unwrap().split(|c: char| !c.is_ascii_alphanumeric()) {
            let others: Vec<String> = match word.parse::<u32>() {
                Ok(count) => vec![(count - 1).to_string(), (count + 1).to_string()],
                Err(_) if !word.is_empty() && WORDS.contains(&word) => WORDS.map(String::from).to_vec(),
                Err(_) => Vec::new(),
            };
            let edited = others.iter().filter(|other| *other != word);
            let texts = edited.map(|other| [&source[..at], other, &source[at + word.len()..]].concat());
            edits.extend(texts.filter_map(|text| Some((line + 1, Program::parse(&text).ok()?))));
            at += word.len() + 1;
        }
        start += text.len();
    }
    edits
}

/// The one robot's steps in each run with free facts, each with how the robot ends there if it does.
fn walks(level: &Level, program: &Program) -> BTreeSet<(Step, Option<Ending>)> {
    let statements = program.statements();
    let (mut steps, mut open) =
        (BTreeSet::new(), vec![(Body::at_starts(level, &statements).remove(0), Guesses::new(), None)]);
    while let Some((body, guesses, last)) = open.pop() {
        match body.clone().act(level, &guesses) {
            Ok(turn) => {
                for (body, step, ending) in turn.results {
                    let step = step.or(last.clone());
                    steps.extend(step.clone().map(|step| (step, ending)));
                    open.extend(ending.is_none().then(|| (body, guesses.clone(), step)));
                }
            }
            Err(fact) => {
                let values: &[bool] = if matches!(fact, Fact::Clash(..)) { &[false] } else { &[false, true] };
                for &value in values {
                    let mut guesses = guesses.clone();
                    guesses.insert(fact, value);
                    open.push((body.clone(), guesses, last.clone()));
                }
            }
        }
    }
    steps
}

/// The tick of each row about a robot, with the cells that it names.
fn rows(text: &str) -> Vec<(Tick, Vec<Cell>)> {
    let row = |line: &str| {
        let (tick, rest) = line.trim_start().strip_prefix("tick ")?.split_once(' ')?;
        let sentence = rest.trim_start().trim_start_matches("so ");
        let cell = |piece: &str| {
            let (x, y) = piece.split_once(')')?.0.split_once(", ")?;
            Some(Cell::new(x.parse().ok()?, y.parse().ok()?))
        };
        let is_about_a_robot = sentence.starts_with("it ") || sentence.starts_with("the robot");
        Some((tick.parse().ok().filter(|_| is_about_a_robot)?, sentence.split('(').filter_map(cell).collect()))
    };
    text.lines().filter_map(row).collect()
}

fn cites(text: &str, line: usize) -> bool {
    text.contains(&format!("line {line} ")) || text.contains(&format!("line {line})"))
}

/// Gives how many edits don't win, how many of those have their own line named, and how many get advice.
fn judge(name: &str, never_runs: RangeInclusive<usize>, would_run_if: &str) -> [usize; 3] {
    let (level, solution) = bundled(name, None);
    let (intended, mut counts) = (walks(&level, &solution), [0; 3]);
    for (line, program) in edits(solution.source()) {
        if oracle::verdict(&oracle::timelines(&level, &program).unwrap()) == Verdict::Win {
            continue;
        }
        let text = explain::text(&explained(&level, &program));
        let astray: Vec<_> = walks(&level, &program).into_iter().filter(|step| !intended.contains(step)).collect();
        let is_astray = |(tick, cells): &(Tick, Vec<Cell>)| {
            let is_there =
                |cell: Cell, step: &Step| cells.contains(&cell) || cells.contains(&oracle::ahead(cell, step.heading));
            astray.iter().any(|(step, _)| {
                (step.tick == *tick && is_there(step.cell, step))
                    || step.landing.is_some_and(|(cell, lands)| lands == *tick && is_there(cell, step))
            })
        };
        let is_blind = !program.source().contains("look") && text.contains("block, without having looked");
        assert!(
            cites(&text, line) || is_blind || rows(&text).iter().any(is_astray),
            "line {line} of\n{program}\n{text}"
        );

        let advice = text.lines().find(|line| line.starts_with("To fix it")).unwrap_or_default();
        let spoils_the_branch = never_runs.clone().any(|line| cites(advice, line));
        let lets_it_run = advice.contains(would_run_if) && !advice.ends_with("contradict itself.");
        assert!(!spoils_the_branch && !lets_it_run, "line {line} of\n{program}\n{text}");
        assert!(text.lines().count() <= 36, "{text}");
        for (count, holds) in counts.iter_mut().zip([true, cites(&text, line), !advice.is_empty()]) {
            *count += usize::from(holds);
        }
    }
    println!("{name}: edits that fail, with their line named, with advice: {counts:?}");
    counts
}

#[test]
fn a_slip_in_newcomb_is_told_by_its_line_or_what_it_led_to() {
    let [failing, named, advised] = judge("newcomb.toml", 2..=6, "door 0 is closed");
    assert!(failing > 150 && 2 * named > failing && advised > 50);
}

#[test]
fn a_slip_in_bootstrap_box_is_told_by_its_line_or_what_it_led_to() {
    let [failing, named, advised] = judge("bootstrap-box.toml", 2..=4, "no box is on plate 0");
    assert!(failing > 120 && 2 * named > failing && advised > 50);
}

#[test]
fn no_other_level_of_ours_has_a_branch_that_never_runs() {
    let mut found = BTreeSet::new();
    for path in std::fs::read_dir("levels").unwrap().map(|entry| entry.unwrap().path()) {
        let Some(level) = Level::load(&path).ok().filter(|_| path.extension().is_some_and(|it| it == "toml")) else {
            continue;
        };
        let Some(solution) = level.solution().filter(|solution| solution.contains("if")) else { continue };
        if !explain::explain(&level, &solution.parse().unwrap(), &Limits::default()).unwrap().needed.is_empty() {
            found.insert(path.file_name().unwrap().to_owned());
        }
    }
    assert_eq!(Vec::from_iter(found), ["bootstrap-box.toml", "newcomb.toml"]);
}

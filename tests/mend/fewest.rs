//! The search, which skips code and actions that can't matter, is held against trying every edit of the syntax tree.

use std::cell::Cell;

use novikov::{Action, Level, Limits, Program, Sight, Statement, Verdict};
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::generate::{Case, cases, for_all};

fn wins(level: &Level, program: &Program) -> bool {
    novikov::check(level, program, &Limits::default()).is_ok_and(|report| report.verdict == Verdict::Win)
}

fn words() -> Vec<Statement> {
    use Action::*;
    let actions = [Forward, Left, Right, Look, Sleep, Record, Rewind, Grab, Drop, North, South, East, West];
    let calls = ["f", "g"].map(|name| Statement::Call(name.into()));
    actions
        .map(Statement::Act)
        .into_iter()
        .chain([Statement::Break, Statement::Continue, Statement::Stop])
        .chain(calls)
        .collect()
}

fn variants(statement: &Statement) -> Vec<Statement> {
    let within = |body, wrap: &dyn Fn(Vec<Statement>) -> Statement| neighbours(body).into_iter().map(wrap).collect();
    let loops = |body: &Vec<Statement>| {
        (0..12).map(|count| Statement::Repeat(count, body.clone())).chain([Statement::Forever(body.clone())]).collect()
    };
    match statement {
        Statement::Repeat(count, body) => [loops(body), within(body, &|body| Statement::Repeat(*count, body))].concat(),
        Statement::Forever(body) => [loops(body), within(body, &Statement::Forever)].concat(),
        Statement::If(sight, body) => {
            let swapped = Statement::If(if *sight == Sight::Open { Sight::Closed } else { Sight::Open }, body.clone());
            [vec![swapped], within(body, &|body| Statement::If(*sight, body))].concat()
        }
        Statement::Define(name, body) => within(body, &|body| Statement::Define(name.clone(), body)),
        _ => words(),
    }
}

fn neighbours(block: &[Statement]) -> Vec<Vec<Statement>> {
    let mut all = Vec::new();
    for at in 0..=block.len() {
        let (before, rest) = block.split_at(at);
        all.extend(words().into_iter().map(|word| [before, &[word], rest].concat()));
        if let Some((statement, after)) = rest.split_first() {
            all.push([before, after].concat());
            all.extend(variants(statement).into_iter().map(|variant| [before, &[variant], after].concat()));
        }
    }
    all
}

fn wins_within(level: &Level, statements: &[Statement], edits: usize) -> bool {
    Program::from_statements(statements).is_ok_and(|program| wins(level, &program))
        || (edits > 0 && neighbours(statements).iter().any(|edited| wins_within(level, edited, edits - 1)))
}

/// Cuts programs to the `longest` number of statements. Gives how many programs needed all of `most_edits`.
fn compare(count: u32, cases: impl Strategy<Value = Case>, most_edits: usize, longest: usize) -> usize {
    let needed_all = Cell::new(0);
    for_all(count, cases, |case| {
        let statements = case.program.statements();
        let mut starts =
            (0..=statements.len()).rev().filter_map(|count| Program::from_statements(&statements[..count]).ok());
        let program = starts.find(|start| start.source().matches([';', '{']).count() <= longest).unwrap();
        let case = Case { program, ..case };
        let mend = novikov::mend(&case.level, &case.program, most_edits as u32, &Limits::default()).unwrap();
        assert!(mend.program.iter().all(|program| wins(&case.level, program)));
        let is_by_edits = mend.program.is_some() && !(mend.is_rewritten && mend.is_smallest);
        let too_few = if is_by_edits { mend.edits.len().checked_sub(1) } else { Some(most_edits) };
        assert!(too_few.is_none_or(|edits| !wins_within(&case.level, &case.program.statements(), edits)), "{mend:?}");
        needed_all.set(needed_all.get() + usize::from(mend.edits.len() == most_edits));
    });
    needed_all.get()
}

#[test]
fn one_edit_is_found_wherever_one_wins() {
    let mended = compare(400, cases(), 1, 16);
    assert!(mended >= 30, "the cases are too tame: {mended}");
}

#[test]
fn two_edits_are_found_wherever_two_win() {
    let mended = compare(300, cases(), 2, 2);
    assert!(mended >= 3, "the cases are too tame: {mended}");
}

/// Short walks, by programs in which much hangs on which definition was run last.
fn cases_with_functions() -> impl Strategy<Value = Case> {
    let word = select(
        &["fd;fd;", "fd;fd;", "fd;", "rt;fd;", "lt;lt;", "fun(f);", "fun(f);", "fun(g);", "break;", "stop;"][..],
    );
    let statement = word.prop_map(String::from).prop_recursive(3, 6, 2, |inner| {
        let head = select(&["def(f)", "def(f)", "def(f)", "def(g)", "def(g)", "repeat(2)", "ifOpen"][..]);
        (head, proptest::collection::vec(inner, 0..=2)).prop_map(|(head, body)| format!("{head}{{{}}}", body.concat()))
    });
    let first = select(&["def(f){fd;fd;}", "def(f){fd;fd;}def(f){lt;lt;}", "def(g){fd;}def(f){fun(g);fun(g);}"][..]);
    let level = select(&["$R:2,,@", "$R:4,,,,@", "$U:3,,@", "$R:4,,\n#,#,@"][..]);
    (level, first, proptest::collection::vec(statement, 1..=3)).prop_filter_map(
        "it is no program",
        |(level, first, rest)| {
            Some(Case { level: level.parse().unwrap(), program: format!("{first}{}", rest.concat()).parse().ok()? })
        },
    )
}

#[test]
fn edits_of_definitions_and_calls_are_found_too() {
    let mended = [compare(400, cases_with_functions(), 1, 16), compare(20, cases_with_functions(), 2, 8)];
    assert!(mended[0] >= 30 && mended[1] >= 3, "the cases are too tame: {mended:?}");
}

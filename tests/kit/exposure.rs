//! Whether the cases expose bugs that are planted in an independent engine.

use novikov::testing::{Case, Generator};
use novikov::{Level, Program, Statement};

use crate::bugs::{Bugs, CLASSIC, FURTHER, UNSEEN};
use crate::common::{generate, oracle};
use crate::faulty::{Bug, steps_of};

/// A case that the faulty engine can't run exposes nothing.
fn answer(bug: Bug, level: &Level, program: &Program) -> Vec<novikov::testing::Run> {
    match bug.timelines(level, program) {
        Some(timelines) => steps_of(&timelines),
        None => crate::common::all_timelines(level, program).iter().map(Into::into).collect(),
    }
}

fn length(statements: &[Statement]) -> usize {
    let inside = |statement: &Statement| match statement {
        Statement::Repeat(_, body) | Statement::Forever(body) | Statement::If(_, body) | Statement::Define(_, body) => {
            length(body)
        }
        _ => 0,
    };
    statements.iter().map(|statement| 1 + inside(statement)).sum()
}

fn missed(bugs: Bugs, cases: &[Case]) -> Vec<&'static str> {
    let exposes = |bug, case: &Case| case.compare(&answer(bug, &case.level, &case.program).into()).is_some();
    bugs.iter().filter(|&&(_, bug)| !cases.iter().any(|case| exposes(bug, case))).map(|&(name, _)| name).collect()
}

#[test]
fn each_classic_bug_is_exposed_and_shrunk_on_ten_seeds() {
    for &(name, bug) in CLASSIC {
        let mut worst = (0, 0, 0);
        for seed in (0..10).map(|number| 10 * generate::seed() + number) {
            let outcome =
                Generator::every_rule().test(256, seed, |level, program| answer(bug, level, program)).unwrap();
            let failure = outcome.failure.as_ref().unwrap_or_else(|| panic!("seed {seed} misses that {name}"));
            let Case { level, program, .. } = &failure.case;
            let (cells, statements) = (level.width() * level.height(), length(&program.statements()));
            assert!(cells <= 9 && statements <= 8, "{name}: {outcome}");
            // It is the bug that shows, and no other difference between the oracle and the crate.
            assert_eq!(failure.case.compare(&steps_of(&oracle::timelines(level, program).unwrap()).into()), None);
            worst = (worst.0.max(failure.number), worst.1.max(cells), worst.2.max(statements));
        }
        println!("{name}: by case {}, in {} cells and {} statements at most", worst.0, worst.1, worst.2);
    }
}

#[test]
fn nine_in_ten_of_the_further_bugs_are_exposed() {
    let missed = missed(FURTHER, &crate::USUAL);
    println!("of {}, these are missed: {missed:?}", FURTHER.len());
    assert!(10 * missed.len() <= FURTHER.len(), "{missed:?}");
}

#[test]
fn nine_in_ten_of_the_unseen_bugs_are_exposed() {
    let missed = missed(UNSEEN, &crate::USUAL);
    println!("of {}, these are missed: {missed:?}", UNSEEN.len());
    assert!(10 * missed.len() <= UNSEEN.len(), "{missed:?}");
}

//! Code that is called needed never runs, and the program loses without it.

use std::cell::Cell;

use novikov::{Level, Program, Verdict};
use proptest::prelude::*;

use crate::common::generate::{cases, for_all};
use crate::common::{all_timelines, oracle};
use crate::{bundled, explained};

/// Checks each needed piece against the oracle, and returns their texts.
fn checked_pieces(level: &Level, program: &Program) -> Vec<String> {
    let (source, needed) = (program.source(), explained(level, program).needed);
    let verdict = |program: &Program| oracle::timelines(level, program).map(|found| oracle::verdict(&found));
    let mut pieces = Vec::new();
    for piece in needed {
        let (start, end) = (piece.span.start as usize, piece.span.end as usize);
        let without = Program::parse(&format!("{}debug();{}", &source[..start], &source[end..])).unwrap();
        assert_eq!(without.statements(), piece.without.statements());
        assert!(verdict(program).is_none_or(|verdict| verdict == Verdict::Win));
        assert!(verdict(&without).is_none_or(|verdict| verdict == Verdict::Lose));
        assert!(!piece.lost.is_won());
        // Code that never runs can be swapped for other code without a timeline noticing.
        let timelines = all_timelines(level, program);
        let spans = timelines.iter().flat_map(|found| found.robots()).flat_map(|robot| &robot.steps);
        assert!(spans.filter_map(|step| step.span).all(|span| !(start..end).contains(&(span.start as usize))));
        pieces.push(source[start..end].to_string());
    }
    pieces
}

#[test]
fn needed_code_in_random_programs_is_needed() {
    let found = Cell::new(0);
    for_all(2000, cases(), |case| found.set(found.get() + checked_pieces(&case.level, &case.program).len()));
    println!("needed pieces checked: {}", found.get());
}

/// Chance seldom writes a Newcomb program, so these vary the branch of a real one.
#[test]
fn a_branch_that_never_runs_is_called_needed_exactly_when_the_oracle_loses_without_it() {
    let (level, _) = bundled("newcomb.toml", None);
    let filler =
        || prop::sample::select(vec!["", "", "", "sleep;", "@lt; rt;", "debug(});", "// }\n", "look;", "stop;"]);
    let guard = prop::sample::select(vec!["", "", "ifClosed { rt; fd; lt; fd; fd; stop; }", "ifClosed { stop; }"]);
    let (needed, spare) = (Cell::new(0), Cell::new(0));
    for_all(200, ([filler(), filler(), filler()], guard), |([first, second, third], guard)| {
        let branch = format!("ifClosed {{ {first} rt; fd; {second} lt; fd; fd; {third} stop; }}");
        let rest = "fd; fd; lt; fd; fd; rt; rt; fd; fd; lt; fd; fd;";
        let program = |branch: &str| Program::parse(&format!("fd; look; {branch} {guard} {rest}")).unwrap();
        let verdict = |program| oracle::verdict(&oracle::timelines(&level, &program).expect("the level is small"));
        let is_needed = verdict(program(&branch)) == Verdict::Win && verdict(program("")) == Verdict::Lose;
        assert_eq!(checked_pieces(&level, &program(&branch)).contains(&branch), is_needed);
        let count = if is_needed { &needed } else { &spare };
        count.set(count.get() + 1);
    });
    println!("branches needed: {}, not needed: {}", needed.get(), spare.get());
    assert!(needed.get() >= 20 && spare.get() >= 20);
}

#[test]
fn the_body_of_a_function_that_is_never_called_can_be_needed() {
    let (level, _) = bundled("newcomb.toml", None);
    let program = "def(trap) { @rt; fd; lt; fd; fd; stop; }\nfd; look; ifClosed { fun(trap); }\n\
                   fd; fd; lt; fd; fd; rt; rt; fd; fd; lt; fd; fd; stop; rt;";
    let pieces = checked_pieces(&level, &Program::parse(program).unwrap());
    assert_eq!(pieces, ["rt; fd; lt; fd; fd; stop", "ifClosed { fun(trap); }"]);
}

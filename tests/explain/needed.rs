//! Code that is called needed never runs, and the program loses without it.

use std::cell::Cell;

use novikov::{Level, Program, Verdict};
use proptest::prelude::*;

use crate::common::generate::for_all;
use crate::common::{all_timelines, oracle};
use crate::{bundled, explained, parsed};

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
        let timelines = all_timelines(level, program);
        let spans = timelines.iter().flat_map(|found| found.robots()).flat_map(|robot| &robot.steps);
        assert!(spans.filter_map(|step| step.span).all(|span| !(start..end).contains(&(span.start as usize))));
        pieces.push(source[start..end].to_string());
    }
    pieces
}

/// A robot looks at a door and takes one of two corridors by what it sees. Either may lead back in time.
fn forks_in_time() -> impl Strategy<Value = (Level, Program)> {
    let pick = |choices: &'static str| prop::sample::select(choices.split(' ').collect::<Vec<_>>());
    let corridor = || [pick(">:-4 >:-4 *:-5 ."), pick("+:0 +:0 -:0 /:0 ^:0 ~:0:6 ."), pick(". . @ +:0 1")];
    let walk = || pick("fd;fd;fd; fd;fd; repeat(3){fd;} fd;fd;stop; fd;look;ifOpen{fd;}fd; forever{fd;}");
    (corridor(), corridor(), pick("[:0 ]:0"), [walk(), walk()], pick("fd;fd;fd; stop; sleep;")).prop_map(
        |([a, b, c], [d, e, f], door, [left, right], rest)| {
            let level = format!("#,#,#,{door},#,#,#\n{c},{b},{a},$U:7,{d},{e},{f}");
            parsed(&level, &format!("look; ifOpen {{ lt; {left} stop; }} ifClosed {{ rt; {right} stop; }} {rest}"))
        },
    )
}

#[test]
fn needed_code_in_random_programs_is_needed() {
    let found = Cell::new(0);
    for_all(1500, forks_in_time(), |(level, program)| found.set(found.get() + checked_pieces(&level, &program).len()));
    println!("needed pieces checked: {}", found.get());
    assert!(found.get() >= 30, "the cases are too tame");
}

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

//! What programs do: control flow, stalls and faults.

use novikov::{Ending, Fault, Idle, Program, Verdict};

use crate::{check, only};

/// A robot that can only turn and wait, with a wall ahead.
const CELL: &str = "$R:8";

/// The actions that the program itself takes, and why it takes no more.
fn run(program: &str) -> (String, Option<Idle>) {
    let timeline = only(CELL, program);
    let robot = &timeline.robots()[0];
    let actions = robot.actions().filter(|step| step.span.is_some()).map(|step| step.action.to_string());
    (actions.collect::<Vec<_>>().join(" "), robot.idle)
}

#[test]
fn control_flow() {
    for (program, actions) in [
        ("", ""),
        (";; @lt; debug(a (b); c); slp", "lt sleep"),
        ("repeat(0) { lt } repeat(2) { rt }", "rt rt"),
        ("ifClosed { lt } ifOpen { rt } look; ifClosed { lt }", "rt look lt"),
        ("repeat(2) { forever { lt; break; sleep } rt }", "lt rt lt rt"),
        ("repeat(2) { lt; continue; rt }", "lt lt"),
        ("def(out) { break } forever { lt; fun(out); sleep } rt", "lt rt"),
        ("def(f) { lt } fun(f); def(f) { rt } fun(f)", "lt rt"),
        ("def(f) { def(f) { rt } lt } fun(f); fun(f)", "lt rt"),
        ("def(repeat) { lt } def(2-b_c) { rt } fun(repeat); fun(2-b_c)", "lt rt"),
    ] {
        assert_eq!(run(program), (actions.into(), Some(Idle::Finished)), "{program}");
    }
}

#[test]
fn stop_ends_the_whole_program() {
    assert_eq!(run("def(f) { forever { lt; stop } } fun(f); rt"), ("lt".into(), Some(Idle::Stopped)));
}

#[test]
fn recursion_runs_until_the_energy_is_gone() {
    assert_eq!(run("def(f) { lt; fun(f); rt } fun(f)"), (["lt"; 8].join(" "), None));
}

#[test]
fn a_program_that_would_never_act_again_stalls() {
    for rest in [
        "forever { }",
        "forever { continue; rt }",
        "forever { ifClosed { rt } }",
        "def(f) { fun(f) } fun(f)",
        "def(f) { fun(f); rt } fun(f)",
        "def(f) { repeat(2) { fun(g) } } def(g) { forever { fun(f) } } fun(f)",
    ] {
        assert_eq!(run(&format!("lt; {rest}; rt")), ("lt".into(), Some(Idle::Stalled)), "{rest}");
    }
}

#[test]
fn a_long_silence_is_not_a_stall() {
    assert_eq!(run("repeat(1000000) { repeat(1000000) { ifClosed { lt } } } rt"), ("rt".into(), Some(Idle::Finished)));
}

#[test]
fn a_stalled_robot_idles_so_it_can_win_or_be_crushed() {
    assert_eq!(check("$R:9,@", "fd; forever { }").verdict, Verdict::Win);
    assert_eq!(check("$R:9,@,):5", "fd; fd; forever { }").verdict, Verdict::Lose);
}

#[test]
fn a_fault_ends_the_robot_and_loses() {
    for (program, expected, culprit) in [
        ("fd; fun(f); def(f) { }", Fault::UndefinedFunction, "fun(f)"),
        ("ifClosed { def(f) { } } fd; fun(f);", Fault::UndefinedFunction, "fun(f)"),
        ("def(f) { break; } fd; fun(f);", Fault::NoLoop, "break"),
        ("repeat(1) { def(f) { continue; } } fd; fun(f);", Fault::NoLoop, "continue"),
    ] {
        let timeline = only("$R:9,@", program);
        let robot = &timeline.robots()[0];
        let Ending::Faulted { fault, span } = robot.ending else { panic!("{program} ends as {:?}", robot.ending) };
        assert_eq!((fault, &program[span.start as usize..span.end as usize]), (expected, culprit));
        assert_eq!((robot.steps.len(), timeline.missed_targets(), timeline.is_won()), (1, &[][..], false));
    }
}

#[test]
fn a_robot_that_has_left_cannot_fault() {
    for level in ["$R:1,@", "deadline = 1\nmap = '$R:9 @'"] {
        assert_eq!(check(level, "fd; fun(f); def(f) { }").verdict, Verdict::Win, "{level}");
    }
}

#[test]
fn formatting() {
    let text = "// Follow the wall.\nforever{look;ifOpen{fd} // go\nifClosed{rt;slp;;}\n\n\n@debug(a  b)}";
    insta::assert_snapshot!(Program::parse(text).unwrap().formatted(), @r"
    // Follow the wall.
    forever {
        look;
        ifOpen { fd; } // go
        ifClosed {
            rt;
            sleep;
        }

        @debug(a  b);
    }
    ");
}

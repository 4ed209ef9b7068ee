//! Small levels that each need one idea from the search.

use novikov::solve::{self, Options, Outcome, Solution};
use novikov::{CancelFlag, Cell, Error, Level, Limits, Program, Stop};

use crate::{listed_cost, solve_within};

fn outcome(level: &str, start: &str) -> Outcome {
    let (level, start) = (Level::parse(level).unwrap(), Program::parse(start).unwrap());
    let outcome = solve_within(&level, &Options::default().starting_with(start), 256).expect("it is small");
    outcome.solution().inspect(|found| assert_eq!(found.cost, listed_cost(&level, &found.program)));
    outcome
}

#[track_caller]
fn minimal(level: &str, start: &str) -> Solution {
    match outcome(level, start) {
        Outcome::Solved(found) if found.is_minimal => found,
        other => panic!("{other:?}"),
    }
}

fn on_one_line(program: &Program) -> String {
    program.source().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn impossible_is_said_for_the_levels_energy() {
    assert_eq!(outcome("$R:2,.,.,@", ""), Outcome::Impossible);
    assert_eq!(minimal("$R:3,.,.,@", "").cost, 3);
    assert_eq!(outcome("$R:1000000000,#,@", ""), Outcome::Impossible);
    assert_eq!(outcome("$R:1000000000,[:0,+:0,@", ""), Outcome::Impossible);
    assert_eq!(outcome("$R:1000000000,|:0:--:++,@", ""), Outcome::Impossible);
}

#[test]
fn a_door_that_may_stay_shut_is_no_way_through() {
    // The robot can open it for itself, but nothing rules out the timeline in which it doesn't.
    assert_eq!(outcome("$R:6,[:0,>:-5,+:0,@", ""), Outcome::Impossible);
}

#[test]
fn a_paradox_is_no_win() {
    assert_eq!(outcome("$R:4,]:0,>:-5,+:0,@", ""), Outcome::Impossible);
}

#[test]
fn a_branch_that_never_runs_costs_nothing() {
    // If the hidden door is shut, the robot walks far to bring about a paradox.
    let found = minimal("@,|:0:--:++,$L:20,.,.,.,.,]:1,>:-9,+:1", "");
    assert_eq!(found.cost, 3);
    assert_eq!(found.unused, []);
}

#[test]
fn a_robot_may_have_to_be_spent_in_time() {
    // The lower robot ends in a closing door, so it is safe only if its energy runs out first.
    assert_eq!(minimal("$R:9,@\n#,#\n$R:2,):3", "").cost, 1);
    assert!(minimal("$R:9,@\n#,#\n$R:3,):3", "").cost > 1);
}

#[test]
fn an_idle_robot_holds_its_button() {
    let found = minimal("$R:9,.,.,[:0,@\n#,#,#,#,#\n$R:9,^:0,#,#,#", "");
    let expected = Program::parse("fd; look; ifOpen { repeat(3) { fd; } }").unwrap();
    assert_eq!((found.cost, found.program.statements()), (5, expected.statements()));
}

#[test]
fn a_press_that_holds_back_a_latching_gate_is_not_forgotten() {
    // Signal 2 is on from the tick at which signal 1 is, so the door that the lower robot ends in never shuts.
    let map = "map = '''\n$R:4 +:1 $R:4 @ +:2\n. $R:4 ~:2:3 ]:0 [:0'''";
    let level = format!("{map}\n[[gate]]\nsignal = 0\nall = [1]\nnone = [2]\nlatch = true");
    assert_eq!(minimal(&level, "fd; fd;").cost, 2);
}

#[test]
fn copies_share_the_targets() {
    assert_eq!(minimal("$R:9,A,#\n#,#,#\na,@,#\n#,#,#\na,@,#", "").cost, 2);
}

#[test]
fn runs_are_folded_and_endings_shared() {
    let row = |faces: &str, link: &str| (0..3).map(|bit| format!(".,|:{bit}:{faces},.,{link},")).collect::<String>();
    let found = minimal(&format!("#,{}#\n$R:60,{}@", row("++:--", "#"), row("--:++", ".")), "");
    // As a tree it has 7 looks, and with shared endings 3. Folding like stages leaves fewer.
    assert!(found.program.source().matches("look;").count() < 3, "{}", found.program);
}

#[test]
fn more_forks_in_a_row_than_blocks_may_nest_are_written_flat() {
    // The robot must find the first shut door, and there take the portal beside it. The last way is a plain wall.
    let count = 270;
    let doors: String = (0..count).map(|bit| format!("|:{bit}:--:++,")).collect();
    let exits: String = (0..count).map(|bit| format!("|:{bit}:++:--,")).collect();
    let level = format!("$R:999,{doors}#\n{exits}.,#\n{}#\n#,#\na,#\n@,#", "A,".repeat(count + 1));
    let level = Level::parse(&level).unwrap();
    let outcome = solve_within(&level, &Options::default(), 128).expect("it is small");
    assert!(outcome.solution().is_some_and(|found| found.program.source().matches("look;").count() >= count));
}

#[test]
fn the_report_names_the_tiles_that_a_shortcut_skips() {
    let found = minimal("+:0,$R:9,.,@\n#,[:0,2,.", "");
    assert_eq!((found.cost, found.energy), (2, 9));
    assert_eq!(found.unused, [Cell::new(0, 0), Cell::new(1, 1), Cell::new(2, 1)]);
}

#[test]
fn a_hint_keeps_the_start_and_counts_its_cost() {
    let found = minimal("$R:9,.,@", "// mine\nlt");
    assert_eq!((found.cost, on_one_line(&found.program).as_str()), (4, "// mine lt; rt; fd; fd;"));
    assert_eq!(outcome("$R:9,.,@", "lt; fd;"), Outcome::Impossible);
    assert_eq!(outcome("$R:9,.,@", "stop;"), Outcome::Impossible);
}

#[test]
fn a_hint_branches_on_the_starts_last_look() {
    let level = ".,|:0:--:++,.\n$R:20,#,@\n.,|:0:++:--,.";
    let found = minimal(level, "lt; fd; rt; look;");
    assert_eq!(found.program.source().matches("look;").count(), 1);
}

#[test]
fn a_start_that_remembers_in_a_function_is_not_called_impossible() {
    // Only `fun(turn)` tells the two robots apart, once both have gone through the portals.
    let level = "#,#,#,#,@\n$R:7,.,A,a,.\n#,#,#,#,#\n$R:7,2,B,b,.\n#,#,#,#,@";
    let start = "look; ifOpen { def(turn) { lt; } } ifClosed { def(turn) { rt; } } repeat(3) { fd; } look;";
    listed_cost(&Level::parse(level).unwrap(), &Program::parse(&format!("{start} fun(turn); fd;")).unwrap());
    assert_eq!(outcome(level, start), Outcome::Undecided);
}

#[test]
fn a_limit_is_an_error_only_before_a_program_is_found() {
    let level = Level::load("levels/two-hands.toml").unwrap();
    let (flag, thorough) = (CancelFlag::new(), Options::default().thorough());
    flag.cancel();
    let cancelled = solve::solve(&level, &thorough, &Limits::default().with_cancel(&flag));
    assert_eq!(cancelled, Err(Error::Stopped(Stop::Cancelled)));

    let outcome = solve_within(&level, &thorough, 8).expect("a program is found first");
    let found = outcome.solution().unwrap();
    assert!(!found.is_minimal && matches!(found.stopped, Some(Stop::Budget { .. })), "{found:?}");
    assert_eq!(serde_json::from_str::<Outcome>(&serde_json::to_string(&outcome).unwrap()).unwrap(), outcome);
}

#[test]
fn a_hint_can_leave_robots_with_equal_energy_at_different_ticks() {
    // The lower robot must hold the button until the upper one, which stands in the door, is spent.
    assert_eq!(minimal("$R:20,[:0,#\n$R:21,^:0,@", "fd; look; ifClosed { stop; } sleep; sleep;").cost, 21);
}

#[test]
fn a_hint_that_is_too_large_to_indent_is_kept_as_typed() {
    let start = ["repeat(0){".repeat(250), "lt;".repeat(22_000), "}".repeat(250), "sleep // on".into()].concat();
    let found = minimal("$R:5,@", &start);
    assert!(found.cost == 2 && found.program.source().starts_with(&start));
}

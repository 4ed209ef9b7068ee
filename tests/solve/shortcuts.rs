//! Winning without a mechanism.

use std::cell::Cell as Counter;

use novikov::solve::{self, Mechanism, Options, Outcome};
use novikov::{Level, Limits, Program};

use crate::common::generate::{FLAVOURS, for_all};
use crate::common::oracle::cost_without;
use crate::judge::{SmallPrograms, tiny_levels};
use crate::{quick_limits, solve_within, unless_stopped};

#[test]
fn what_is_needed_agrees_with_trying_every_small_program() {
    let (programs, [needed, spare, unknown]) = (SmallPrograms::new(), [0; 3].map(Counter::new));
    for_all(300, tiny_levels(FLAVOURS.into_iter()), |level| {
        let found = unless_stopped(solve::shortcuts(&level, &quick_limits()));
        for need in found.map_or(Vec::new(), |found| found.needs) {
            let cost = |program: &Program| cost_without(&level, program, std::slice::from_ref(&need.mechanism));
            let counter = match (&need.shortcut, need.is_needed) {
                (Some(shortcut), _) => cost(&shortcut.program).map_or(&unknown, |cost| {
                    assert_eq!(cost, Some(shortcut.cost), "{need:?}");
                    &spare
                }),
                (None, Some(true)) => {
                    let shortcut = programs.for_level(&level).iter().find(|program| cost(program).flatten().is_some());
                    assert_eq!(shortcut, None, "{need:?}");
                    &needed
                }
                _ => &unknown,
            };
            counter.update(|count| count + 1);
        }
    });
    let [needed, spare, unknown] = [needed, spare, unknown].map(Counter::into_inner);
    println!("{needed} needed, {spare} not, {unknown} unknown");
    assert!(needed >= 10 && spare >= 50 && 10 * unknown < needed + spare);
}

/// Whether the one mechanism of `level` that is called `name` is needed. The oracle confirms a way round.
#[track_caller]
fn is_needed(level: &str, name: &str) -> bool {
    let level = Level::parse(level).unwrap();
    let needs = solve::shortcuts(&level, &Limits::default().with_budget(64 << 20)).unwrap().needs;
    let need = needs.into_iter().find(|need| need.name == name).expect(name);
    if let Some(found) = &need.shortcut {
        assert_eq!(cost_without(&level, &found.program, &[need.mechanism]), Some(Some(found.cost)), "{found:?}");
    }
    need.is_needed.expect("it is settled")
}

#[test]
fn the_given_solution_answers_for_every_mechanism_that_it_avoids() {
    let (level, own) = (Level::parse("+:0,$R:9,.,@,+:1").unwrap(), Program::parse("fd; fd; // mine").unwrap());
    let audit = solve::shortcuts_from(&level, &own, &Limits::default()).unwrap();
    let ways_round: Vec<_> = audit.needs.iter().map(|need| &need.shortcut.as_ref().unwrap().program).collect();
    assert_eq!(ways_round, [&own, &own]);
    assert!(
        audit.whole.solution().is_some_and(|best| best.is_minimal && best.program == own) && audit.cheaper.is_none()
    );
}

#[test]
fn a_silenced_button_is_still_no_floor_to_clash_over() {
    assert!(!is_needed("$R:3,^:0,$L:3\n#,#,#\n$R:3,%,@", "signal 0"));
}

#[test]
fn a_bump_on_a_gate_goes_back_and_one_into_a_box_leaves_it_alone() {
    assert!(is_needed("bumps = true\nmap = '''\n$R:2 >:5 #\n# # #\n$R:2 . @'''", "going back in time"));
    assert!(!is_needed("bumps = true\nmap = '''\n$R:1 %\n$R:1 @'''", "% at (1, 0)"));
}

#[test]
fn a_signal_that_only_obstructs_is_waited_out() {
    let level = "$R:9,~:1:4,.,]:1,@";
    assert!(!is_needed(level, "signal 1"));
    assert!(without(level, "signal:1").solution().is_some_and(|found| found.is_minimal && found.cost == 6));
}

#[test]
fn a_branch_that_never_runs_still_needs_its_way_back() {
    assert!(is_needed("@,|:0:--:++,$L:20,.,.,.,.,]:1,>:-9,+:1", "going back in time"));
}

#[test]
fn an_idle_robot_goes_back_on_a_gate() {
    // The upper robot has energy left when the lower one has won, and must be taken off the gate.
    assert_eq!(without("$R:2,>:5,#\n#,#,#\n$R:1,@,#", "going-back"), Outcome::Impossible);
    assert_eq!(without("$R:2,>:5,.\n#,#,#\n$R:1,@,#", "going-back").solution().map(|found| found.cost), Some(2));
}

#[test]
fn a_hint_that_rewinds_does_not_do_without_going_back() {
    let (level, hint) =
        (Level::parse("rewinds = 1\nmap = '$R:4 . @'").unwrap(), Program::parse("sleep; rewind;").unwrap());
    let hinted = Options::default().starting_with(hint);
    assert!(solve_within(&level, &hinted, 16).unwrap().solution().is_some());
    for mechanism in [Mechanism::GoingBack, Mechanism::Rewinds { beyond: 0 }] {
        assert_eq!(solve_within(&level, &hinted.clone().without(mechanism), 16), Some(Outcome::Impossible));
    }
}

#[test]
fn to_take_a_box_is_to_use_its_cell() {
    assert_eq!(without("$R:1,%,#\n#,#,#\n$R:3,%,@", "1,0"), Outcome::Impossible);
}

fn without(level: &str, mechanism: &str) -> Outcome {
    let options = Options::default().without(mechanism.parse().unwrap());
    solve_within(&Level::parse(level).unwrap(), &options, 64).expect("it is small")
}

#[test]
fn a_way_round_a_cell_costs_more() {
    let cost = |mechanism| without("$R:20,.,@\n.,.,.", mechanism).solution().map(|found| found.cost);
    assert_eq!((cost("1,1"), cost("1,0")), (Some(2), Some(7)));
}

#[test]
fn a_door_that_is_done_without_still_looks_open() {
    // `look; ifOpen { fd; }` takes the first robot to the target, and would take the second into the door.
    assert_eq!(without("$R:2,@\n$R:2,):5", "1,1"), Outcome::Impossible);
}

#[test]
fn fewer_rewinds_may_do() {
    let level = "rewinds = 2\nmap = '^:0 $R:30 . [:0 @'";
    let program = without(level, "rewinds:1").solution().expect("one ghost is enough").program.clone();
    let needs_more_than =
        |beyond| cost_without(&Level::parse(level).unwrap(), &program, &[Mechanism::Rewinds { beyond }]) == Some(None);
    assert!(needs_more_than(0) && !needs_more_than(1));
    assert_eq!(without(level, "rewinds:0"), Outcome::Impossible);
    assert_eq!(without(level, "going-back"), Outcome::Impossible);
}

#[test]
fn a_gate_to_the_future_is_no_going_back() {
    assert_eq!(without("$R:4,>:50,(:50,@", "going-back").solution().map(|found| found.cost), Some(3));
}

#[test]
fn what_the_level_lacks_is_an_error() {
    let level = Level::parse("$R:4,.,@").unwrap();
    for (mechanism, words) in [("signal:3", "no signal 3"), ("7,0", "not on the map"), ("2,0", "a start or a target")] {
        let options = Options::default().without(mechanism.parse().unwrap());
        let error = solve::solve(&level, &options, &Limits::default()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!("door".parse::<Mechanism>().is_err());
}

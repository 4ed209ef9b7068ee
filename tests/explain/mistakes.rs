//! Common mistakes are told in a few lines that name the action at fault.

use novikov::explain::{self, Kind};
use novikov::{Action, Program, Recording};
use serde_json::json;

use crate::{explained, parsed};

const GHOST_LEVEL: &str = "rewinds = 1\nmap = '% $L:30 . @'";
const GHOST_PROGRAM: &str = "rt; rt; repeat(3) { sleep; } fd; rt; rt; rewind; grab; rt; rt; drop;";

fn tutorial(level: &str, program: &str) -> String {
    let (level, program) = parsed(level, program);
    let text = explain::text(&explained(&level, &program));
    assert!(text.lines().count() <= 25, "{text}");
    text
}

#[test]
fn a_box_in_a_ghosts_path_is_told_as_the_two_halves_of_one_loop() {
    insta::assert_snapshot!("blocked_ghost", tutorial(GHOST_LEVEL, GHOST_PROGRAM));
    let (level, program) = parsed(GHOST_LEVEL, GHOST_PROGRAM);
    let refutation = explained(&level, &program).refutation;
    let [drops, crashes] = &refutation.cases[..] else { panic!("{refutation:?}") };
    let at = drops.refuted_at.expect("an action refutes the first half");
    assert_eq!(drops.robots[at.robot].steps[at.step].action, Action::Drop);
    assert_eq!((crashes.alike.len(), refutation.is_exhaustive), (3, true));
}

#[test]
fn a_recording_is_blamed_where_it_logs_an_outcome() {
    let actions = "rt rt sleep sleep sleep fd rt rt rewind grab rt rt drop".split(' ').enumerate();
    let entry = |(time, action)| match time {
        5 => json!({ "time": time, "action": action, "cell": { "x": 2, "y": 0 } }),
        8 => json!({ "time": time, "action": action, "cell": { "x": 1, "y": 0 } }),
        _ => json!({ "time": time, "action": action }),
    };
    let log = json!({ "tick_length": 1, "actions": actions.map(entry).collect::<Vec<_>>() });
    let text = tutorial(GHOST_LEVEL, &log.to_string());
    assert!(!text.contains("line "), "{text}");
    insta::assert_snapshot!("blocked_ghost_recording", text);
    let program = Program::from_recording(serde_json::from_value::<Recording>(log).unwrap()).unwrap();
    let discrepancy = explained(&parsed(GHOST_LEVEL, "").0, &program).discrepancy.unwrap();
    assert_eq!((discrepancy.action.index, discrepancy.action.tick), (Some(5), 6));
    assert_eq!(discrepancy.changed_by.unwrap().by.index, Some(12));
}

#[test]
fn a_cause_that_hangs_on_a_free_loop_is_told_both_ways() {
    let level = "map = '''\n[:0 $L:5 >:-5 +:0\n]:0 $L:5 >:-5 +:1\n]:4 $L:5 >:-5 +:3\n'''\n\
                 gate = [{ signal = 2, all = [0] }, { signal = 2, all = [1] }, { signal = 4, all = [2, 3] }]";
    insta::assert_snapshot!("either_way", tutorial(level, "look; ifOpen { rt; rt; fd; fd; }"));
}

#[test]
fn a_cause_that_hangs_on_several_is_told_as_an_example() {
    let level = "map = '''\n[:0 $L:5 >:-5 +:0\n]:0 $L:5 >:-5 +:1\n[:5 $L:5 >:-5 +:5\n]:5 $L:5 >:-5 +:6\n]:4 $L:5 >:-5 +:3\n'''\n\
                 gate = [{ signal = 2, all = [0] }, { signal = 2, all = [1] }, { signal = 7, all = [5] },\
                 { signal = 7, all = [6] }, { signal = 4, all = [2, 3, 7] }]";
    let (level, program) = parsed(level, "look; ifOpen { rt; rt; fd; fd; }");
    let text = explain::text(&explained(&level, &program));
    assert!(text.contains("Here is one example") && text.contains("However it goes, door 4 is closed"), "{text}");
}

#[test]
fn a_grab_that_gets_nothing_and_the_empty_drop_are_told() {
    let level = "map = '''\n$R:12 . % # #\n. . _:0 # #\n# . [:0 @ #\n'''";
    insta::assert_snapshot!("failed_grab", tutorial(level, "grab; fd; rt; fd; lt; drop; rt; fd; lt; fd; fd;"));
}

#[test]
fn of_several_crashes_the_first_leads_and_the_rest_are_counted() {
    let text = tutorial("$R:9,,,#\n$R:9,,#,#\n$R:9,#,#,@", "forever { fd; }");
    let headline = text.lines().next().unwrap();
    assert!(
        headline.contains("robot 2 walks into a wall") && headline.ends_with("2 more robots come to harm"),
        "{text}"
    );
}

#[test]
fn a_later_crash_leads_if_it_keeps_a_robot_from_coming_back_to_help() {
    let (level, program) = parsed("$R:9,[:0,@,#,#,#\n$R:9,,,#,>:-5,+:0", "repeat(5) { fd; }");
    let explanation = explained(&level, &program);
    let failure = explanation.graph[explanation.loss.as_ref().unwrap().failure];
    assert!(matches!(failure.kind, Kind::End { .. }) && failure.actor.unwrap().robot == 1);
    assert!(explain::text(&explanation).contains("robot 1 walks into a wall at (3, 1)"));
}

#[test]
fn a_closed_door_is_told_with_where_its_holder_was() {
    insta::assert_snapshot!("late_holder", tutorial("$R:9,,[:0,,@\n$R:9,,,,^:0", "repeat(4) { fd; }"));
    let text = tutorial("$R:9,^:0,,[:0,@\n$R:9,,,,^:0", "fd; fd; fd;");
    assert!(text.contains("robot 1 is at (3, 1), not on button 0"), "{text}");
    let text = tutorial("$R:9,,[:0,@\n$R:9,,,\n#,^:0,#,#", "fd;\nfd;\nfd;");
    assert!(text.contains("robot 1 is at (1, 1), the nearest that anyone comes to button 0 at (1, 2)"), "{text}");
}

#[test]
fn a_crash_into_a_wall_is_told_with_the_turn_before_it() {
    let text = tutorial("$R:9,,#\n#,,#\n#,@,#", "fd;\nlt;\nfd;\nfd;");
    assert!(text.contains("turns left at (1, 0), to face north") && text.contains("line 2 | lt;"), "{text}");
}

#[test]
fn turning_round_on_a_time_gate_begins_no_new_self_in_words() {
    let (level, program) = parsed("#,$R:9,>:-5,@", "fd; lt; lt; fd; fd;");
    let explanation = explained(&level, &program);
    let text = explain::text(&explanation);
    assert!(text.contains("2nd self") && !text.contains("3rd") && !text.contains("4th"), "{text}");
    let crasher = explanation.graph[explanation.loss.unwrap().failure].actor.unwrap();
    assert_eq!((crasher.generation, crasher.stays), (3, 2));
}

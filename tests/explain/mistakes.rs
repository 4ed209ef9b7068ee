//! Common mistakes are told in a few lines that name the action at fault.

use novikov::explain::{self, Kind};
use novikov::{Action, Program, Recording};
use serde_json::json;

use crate::{bundled, explained, parsed};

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

fn told(level: &novikov::Level, program: &str) -> String {
    explain::text(&explained(level, &program.parse().unwrap()))
}

#[test]
fn a_wrong_turn_that_leaves_a_door_unpaid_is_told_and_the_threat_is_left_alone() {
    let (level, solution) = bundled("newcomb.toml", None);
    let unpaid = solution.source().replace("lt; fd; fd;      // pay", "rt; fd; fd;      // pay");
    insta::assert_snapshot!("unpaid", told(&level, &unpaid));
}

/// The button at (4, 1) is pressed at ticks 0 and 1, for so many `ticks`. That in the trap holds the door for long enough.
fn timed_newcomb(ticks: u32) -> String {
    format!("$R:14,,[:0,,>:-1,#\n#,A,#,#,~:0:{ticks},@\n#,#,#,#,#,#\n#,a,>:-1,~:0:9,#,#")
}

const TIMED_NEWCOMB: &str = "fd; look;\nifClosed { rt; fd; lt; fd; fd; stop; }\nfd; fd; fd;\nrt; fd;\nlt; fd;";

#[test]
fn a_press_that_would_come_too_early_is_named_and_nothing_is_told_twice() {
    let text = tutorial(&timed_newcomb(2), TIMED_NEWCOMB);
    assert!(text.contains("That press (line 4) comes too early for tick 3."), "{text}");
    assert_eq!(text.matches("skips the ifClosed block").count(), 1, "{text}");
    insta::assert_snapshot!("paid_too_early", text);
}

#[test]
fn an_undoing_that_comes_too_late_is_named() {
    let text = tutorial("$R:12,]:0,>:-2,+:0,@,,,-:0", "repeat(6) { fd; }\nfd;");
    assert!(text.contains("That step (line 2) comes too late for tick 1."), "{text}");
}

#[test]
fn there_is_no_advice_where_nothing_would_win() {
    for program in ["fd; fd; fd;", "fd; look; ifOpen { fd; fd; }"] {
        let text = tutorial("$R:9,]:0,>:-5,+:0,#,@", program);
        assert!(text.starts_with("paradox") && !text.contains("To fix it"), "{text}");
    }
    // Without a trap, the closed door can be neither ruled out nor got round.
    let text = tutorial("$R:9,[:0,>:-5,+:0,@", "repeat(4) { fd; }");
    assert!(text.contains("that one is won") && !text.contains("To fix it"), "{text}");
}

#[test]
fn a_lost_timeline_is_to_be_won_or_ruled_out_as_the_level_allows() {
    let text = tutorial("$R:12,[:0,>:-5,+:0,@\n,,,,", "look;\nrepeat(4) { fd; }");
    assert!(text.ends_with("To fix it, have the program win when door 0 is closed at tick 1 too.\n"), "{text}");
    let (level, program) = bundled("newcomb.toml", Some("programs/newcomb-no-branch.robot"));
    let text = explain::text(&explained(&level, &program));
    assert!(
        text.ends_with("To fix it, make the run in which door 0 is closed at tick 2 contradict itself.\n"),
        "{text}"
    );
}

#[test]
fn a_loss_down_the_branch_that_should_never_run_is_traced_to_the_other() {
    let (level, solution) = bundled("bootstrap-box.toml", None);
    let text = told(&level, &solution.source().replace("rewind;", "sleep;"));
    let (_, advice) = text.split_once("To fix it, have a robot make it true that a box is on plate 0").expect(&text);
    assert!(advice.contains("That drop (line 11) comes too late for tick 1."), "{text}");
}

#[test]
fn a_conditional_that_no_look_comes_before_is_told() {
    let text = tutorial("$R:9,#\n@,#", "ifClosed { rt; }\nfd;");
    assert!(text.contains("skips the ifClosed block, without having looked"), "{text}");
}

#[test]
fn a_hidden_door_that_kills_while_it_looks_open_is_lava() {
    for (door, headline, row) in [
        ("--:+-", "walks into the lava of a hidden door", "falls into the lava of the hidden door"),
        ("+-:-+", "walks into the lava of a hidden door", "falls into the lava of the hidden door"),
        ("--:++", "walks into a closed door", "crashes into the closed door"),
        ("+-:++", "walks into a hidden door that is deadly either way", "crashes into the door"),
    ] {
        let (level, program) = parsed(&format!("$R:2,|:1:{door},@"), "fd; fd;");
        let explanation = explained(&level, &program);
        let (text, dot) = (explain::text(&explanation), explain::Diagram::of_explanation(&explanation).to_dot());
        assert!(text.contains(headline) && text.contains(row) && dot.contains(row), "{text}");
        let (timeline, door) =
            (explanation.timeline.as_ref().unwrap(), explain::Question::Door(novikov::Cell::new(1, 0)));
        let why = explain::why_text(timeline, &explain::why(timeline, door, 1, &Default::default()).unwrap());
        let all = [text, why, serde_json::to_string(&explain::node_link(&explanation.graph)).unwrap()].concat();
        assert_eq!(all.contains("closed"), row.contains("closed"), "{all}");
    }
}

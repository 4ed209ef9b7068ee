//! Logs of what a player did.

use insta::assert_snapshot;
use novikov::{
    Action, Cell, Claim, Ending, Fact, Level, Limits, Logged, Program, Recording, Report, Sight, Verdict, render,
};

use crate::{all, errors};

fn check(level: &str, log: impl IntoIterator<Item = Logged>) -> Report {
    let program = Program::from_recording(Recording::new(0.5, log)).unwrap();
    novikov::check(&Level::parse(level).unwrap(), &program, &Limits::default()).unwrap()
}

#[test]
fn actions_may_come_in_any_order_and_gaps_are_sleep() {
    let json = r#"{"tick_length": 0.1, "actions": [
        {"time": 0.75, "action": "fd", "cell": {"x": 2, "y": 0}},
        {"time": 0.1, "action": "look", "saw": "closed"},
        {"time": 0.3, "action": "fd"}
    ]}"#;
    assert_snapshot!(Program::parse(json).unwrap().source(), @r"
    sleep;
    look;
    sleep;
    fd;
    repeat(3) { sleep; }
    fd;
    ");
    let report = crate::check("$R:9,(:4,@", json);
    assert_eq!((report.verdict, report.discrepancy), (Verdict::Win, None));
}

#[test]
fn logged_outcomes_pick_among_the_timelines() {
    let level = "$R:3,|:0:--:++,@";
    let looked =
        |outcome: &str| format!(r#"{{"tick_length": 1, "actions": [{{"time": 0, "action": "look"{outcome}}}]}}"#);
    assert_eq!(all(level, &looked("")).len(), 2);
    assert_eq!(crate::only(level, &looked(r#", "saw": "closed""#)).bits().collect::<Vec<_>>(), [(0, true)]);
}

#[test]
fn a_consistent_recording_can_still_lose() {
    let report = check("$R:9,1,@", [Logged::new(0.0, Action::Forward).crashed(true)]);
    assert_eq!((report.verdict, report.discrepancy), (Verdict::Lose, None));
}

#[test]
fn a_later_self_who_steals_the_box_is_found_out() {
    let first_grab = Logged::new(1.0, Action::Grab).moved_box(true);
    let (put_back, rewind) = (Logged::new(1.5, Action::Drop), Logged::new(2.0, Action::Rewind));
    let theft = Logged::new(2.5, Action::Grab).moved_box(true);
    let level = "rewinds = 1\nmap = '$R:9 %'";
    assert_eq!(check(level, [first_grab, put_back, rewind]).verdict, Verdict::Win);

    let report = check(level, [theft, rewind, first_grab, put_back]);
    assert_snapshot!(render::reason(&report), @"at tick 3, the `grab` of self 1 (actions[2], time 1) gets no box, standing at (0, 0), which is not what the player saw: no box is on (1, 0) at tick 2, because of the `grab` of self 2 (actions[0], time 2.5) at (0, 0) at tick 1");
    assert_eq!((report.verdict, report.witness), (Verdict::Paradox, None));
    let found = report.discrepancy.unwrap();
    assert_eq!(
        (found.action.index.zip(found.action.logged), found.action.generation, found.action.tick),
        (Some((2, first_grab)), 0, 3)
    );
    assert!(!found.outcome.unwrap().moved_box);
    assert_eq!(found.fact, Some(Claim { fact: Fact::Box { cell: Cell::new(1, 0), tick: 2 }, value: false }));
    let thief = found.changed_by.unwrap().by;
    assert_eq!((thief.index.zip(thief.logged), thief.generation, thief.tick), (Some((0, theft)), 1, 1));
}

#[test]
fn a_copy_is_named_with_the_past_that_it_inherits() {
    // Self 2 is copied, and the copy shuts the door on self 1.
    let through = Logged::new(0.0, Action::Forward).cell(Cell::new(1, 0));
    let later = [0.5, 1.0, 1.5].map(|time| Logged::new(time, Action::Forward));
    let report = check("$R:4,]:0,>:-5,A,0,a,.,0,a,+:0", later.into_iter().chain([through]));
    let copy = report.discrepancy.unwrap().changed_by.unwrap().by;
    assert_eq!((copy.robot, copy.generation), (1, 1));
}

#[test]
fn a_later_self_who_shuts_a_door_on_its_ghost_is_found_out() {
    let through = Logged::new(2.0, Action::Forward).cell(Cell::new(1, 0));
    let later = [2.5, 3.0, 3.5].into_iter().zip([Action::Rewind, Action::Forward, Action::Forward]);
    let log = later.map(|(time, action)| Logged::new(time, action)).chain([through]);
    let report = check("rewinds = 1\nmap = '$R:12 ]:0 +:0'", log);
    assert_snapshot!(render::reason(&report), @"at tick 5, the `fd` of self 1 (actions[3], time 2) ends in a crash at (1, 0), which is not what the player saw: signal 0 is on at tick 5, because of the `fd` of self 2 (actions[2], time 3.5) at (2, 0) at tick 2");
    let found = report.discrepancy.unwrap();
    assert_eq!((found.action.index.zip(found.action.logged), found.action.tick), (Some((3, through)), 5));
    assert!(found.outcome.unwrap().crashed);
    assert_eq!(found.fact, Some(Claim { fact: Fact::Signal { signal: 0, tick: 5 }, value: true }));
    assert_eq!(found.changed_by.map(|change| (change.cell, change.by.tick)), Some((Cell::new(2, 0), 2)));
}

#[test]
fn an_outcome_with_no_cause() {
    let report = check("$R:9,[:0,^:0", [Logged::new(0.0, Action::Look).saw(Sight::Open)]);
    assert_snapshot!(render::reason(&report), @"at tick 1, the `look` of self 1 (actions[0], time 0) sees closed from (0, 0), which is not what the player saw: signal 0 is off at tick 1, and nothing in the recording changes that");
    let found = report.discrepancy.unwrap();
    assert_eq!(
        (found.fact, found.changed_by),
        (Some(Claim { fact: Fact::Signal { signal: 0, tick: 1 }, value: false }), None)
    );
}

#[test]
fn an_outcome_that_the_map_rules_out() {
    let report = check("$R:9,,@", [Logged::new(0.0, Action::Forward).cell(Cell::new(2, 0))]);
    assert_snapshot!(render::reason(&report), @"at tick 1, the `fd` of self 1 (actions[0], time 0) ends safely at (1, 0), which is not what the player saw: the level allows no other outcome");
    let found = report.discrepancy.unwrap();
    assert_eq!((found.fact, found.outcome.unwrap().cell), (None, Cell::new(1, 0)));
}

#[test]
fn an_action_after_the_robot_is_gone() {
    let report = check("deadline = 3\nmap = '$R:9 @'", [Logged::new(2.0, Action::Forward).cell(Cell::new(1, 0))]);
    assert_snapshot!(render::reason(&report), @"the `fd` of self 1 (actions[0], time 2) never happens: the robot reaches the deadline at tick 3");
    let found = report.discrepancy.unwrap();
    assert_eq!((found.ended, found.outcome), (Some(Ending::Deadline), None));
}

#[test]
fn a_recording_serializes_as_itself() {
    let program =
        Program::from_recording(Recording::new(0.5, [Logged::new(1.0, Action::Grab).moved_box(true)])).unwrap();
    let json = serde_json::to_string(&program).unwrap();
    assert_snapshot!(json, @r#"{"format":1,"tick_length":0.5,"actions":[{"time":1.0,"action":"grab","moved_box":true}]}"#);
    assert_eq!(Program::parse(&json).unwrap(), program);
    assert_eq!(serde_json::from_str::<Program>(&json).unwrap(), program);
}

#[test]
fn bad_recordings() {
    let texts = [
        r#"{"tick_length": 0, "actions": []}"#,
        r#"{"actions": []}"#,
        r#"{"format": 3, "ticks": []}"#,
        r#"{"tick_length": 1, "actions": [{"time": 0, "action": "jump"}]}"#,
        r#"{"tick_length": 1, "actions": [{"time": -1, "action": "fd"}]}"#,
        r#"{"tick_length": 1, "actions": [{"time": 0, "action": "fd", "saw": "open"}]}"#,
        r#"{"tick_length": 1, "actions": [{"time": 0.9, "action": "lt"}, {"time": 0.2, "action": "fd"}]}"#,
    ];
    assert_snapshot!(errors(Program::parse, &texts), @r#"
    error: `tick_length` must be more than 0, not 0

    error: this recording can't be read: missing key `tick_length`
      |
    1 | {"actions": []}
      |               ^

    error: format 3 is newer than this version of novikov reads
     |
     = help: upgrade novikov; this version reads up to format 2

    error: this recording can't be read: unknown action `jump`, expected one of `fd`, `lt`, `rt`, `look`, `sleep`, `record`, `rewind`, `grab`, `drop`, `north`, `south`, `east`, `west`
      |
    1 | {"tick_length": 1, "actions": [{"time": 0, "action": "jump"}]}
      |                                                           ^

    error: actions[0] (`fd` at time -1) must have a time from 0 up to the limit of 1000000000 ticks

    error: actions[0] (`fd` at time 0) can't have `saw`, which is for `look`

    error: actions[0] (`lt` at time 0.9) and actions[1] (`fd` at time 0.2) fall in the same tick
     |
     = help: a robot takes one action a tick; use a shorter `tick_length`
    "#);
}

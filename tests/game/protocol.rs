//! The requests of an engine. `tests/cli/play.rs` has the older ones, through the command.

use std::time::Duration;

use novikov::protocol::Session;
use novikov::{Level, Limits};
use serde_json::{Value, json};

const DOOR: &str = "rewinds = 1\nmap = '^:0 $R:16 . [:0 @ #'";

fn session(level: &str) -> Session {
    Session::open(&Level::parse(level).unwrap(), [], None).unwrap()
}

fn ask(session: &mut Session, request: Value) -> Value {
    session.answer(&request.to_string(), &Limits::default()).to_string().parse().unwrap()
}

#[track_caller]
fn press(session: &mut Session, keys: &str) -> Value {
    let replies: Vec<_> = keys.split(' ').map(|key| ask(session, json!({"act": key}))).collect();
    assert!(replies.iter().all(|reply| reply.get("error").is_none()), "{replies:?}");
    replies[replies.len() - 1].clone()
}

fn through_the_door(session: &mut Session) -> Value {
    press(session, "fd sleep sleep");
    ask(session, json!({"act": "fd", "assume": [{"fact": {"fact": "signal", "signal": 0, "tick": 4}, "value": true}]}))
}

#[test]
fn an_id_comes_back_with_a_state_and_with_a_refusal() {
    let session = &mut session(DOOR);
    for id in [json!(u64::MAX), json!("ü\n"), json!([1, {"a": 2}])] {
        assert_eq!(ask(session, json!({"id": id, "act": "lt"}))["id"], id);
        for refused in [json!({"id": id, "undo": 9}), json!({"act": "jump", "id": id}), json!({"id": id, "x": 1})] {
            let reply = ask(session, refused);
            assert!(reply["id"] == id && reply["error"].is_string() && reply["line"].is_u64(), "{reply}");
        }
    }
    assert_eq!(ask(session, json!({})).get("id"), None);
}

#[test]
fn tiles_come_by_row_and_column() {
    let tiles = ask(&mut session("$R:9,[:4\n#,^:4"), json!({"tiles": true}))["tiles"].take();
    assert_eq!(tiles[0][1], json!({"kind": "opening_door", "signal": 4}));
    assert_eq!(tiles[1], json!([{"kind": "wall"}, {"kind": "button", "signal": 4}]));
}

#[test]
fn redo_brings_back_actions_with_their_assumptions() {
    let session = &mut session(DOOR);
    through_the_door(session);
    let before = ask(session, json!({"save": true, "world": true}));
    assert_eq!(before["status"], "owing");
    ask(session, json!({"undo": 1}));
    assert_eq!(ask(session, json!({"undo": 2}))["undone"], 3);
    for harmless in [json!({"preview": "lt"}), json!({"act": "north"}), json!({"undo": 2}), json!({"redo": 4})] {
        ask(session, harmless);
    }
    assert_eq!(ask(session, json!({"redo": 1}))["tick"], 2);
    assert_eq!(ask(session, json!({"redo": 2, "save": true, "world": true})), before);
    assert_eq!(ask(session, json!({"redo": 1}))["error"], "can't redo 1: the number of actions undone is 0");

    let recording = ask(session, json!({"recording": true}))["recording"].take();
    for departure in [json!({"act": "lt"}), json!({"load": before["save"]}), json!({"replay": recording})] {
        assert_eq!(ask(session, json!({"undo": 1}))["undone"], 1);
        assert_eq!(ask(session, departure)["undone"], 0);
    }
}

#[test]
fn solved_needs_every_target_and_no_debt_but_not_the_end() {
    let session = &mut session(DOOR);
    through_the_door(session);
    let at_the_target = press(session, "fd");
    assert_eq!((&at_the_target["targets_left"], &at_the_target["solved"]), (&json!(0), &json!(false)));
    assert_eq!(press(session, "rewind lt lt fd")["solved"], false);
    let paid = press(session, "sleep");
    assert_eq!([&paid["solved"], &paid["won"], &paid["over"]], [true, false, false]);
    assert_eq!(press(session, "fd")["solved"], false, "the robot has crashed");

    let no_target = &mut self::session("$R:2");
    assert_eq!([press(no_target, "lt")["solved"].take(), press(no_target, "lt")["solved"].take()], [false, true]);
}

#[test]
fn the_keys_of_a_hint_are_requests_that_win() {
    for wanted in [json!(true), json!({"debts": false})] {
        let session = &mut session(DOOR);
        let hinted = ask(session, json!({"act": "fd", "hint": wanted, "timeout": 600}));
        assert_eq!(hinted["actions"], 1);
        let states: Vec<_> =
            hinted["hint"]["keys"].as_array().unwrap().iter().map(|key| ask(session, key.clone())).collect();
        assert_eq!(states[states.len() - 1]["won"], true);
        assert_eq!(ask(session, json!({"check": true, "timeout": 600}))["check"]["verdict"], "win");
    }
}

#[test]
fn check_and_explain_judge_the_game_or_a_program() {
    let session = &mut session(DOOR);
    through_the_door(session);
    let owing = ask(session, json!({"check": true, "explain": true, "timeout": 600}));
    assert_eq!([&owing["check"]["verdict"], &owing["explain"]["verdict"]], ["paradox"; 2]);
    assert!(owing["explain"]["text"].as_str().unwrap().contains("signal 0 is off at tick 4"), "{owing}");

    let judged = ask(session, json!({"check": "fd; fd;", "explain": "fd;\njump;", "hint": false, "timeout": 600}));
    assert!(judged["check"]["verdict"] == "lose" && judged["check"]["witness"].is_object(), "{judged}");
    assert!(judged["explain"]["error"].as_str().unwrap().contains("at line 2, column "), "{judged}");
    assert_eq!((judged.get("hint"), &judged["actions"]), (None, &json!(4)));
}

#[test]
fn a_limit_is_an_answer_and_the_action_stands() {
    let no_time = json!({"limit": "timeout"});
    for (limit, kind) in [("timeout", "timeout"), ("memory", "budget")] {
        let reply =
            ask(&mut session(DOOR), json!({"act": "fd", "hint": true, "check": true, "explain": true, limit: 0}));
        assert_eq!(reply["actions"], 1);
        for question in ["hint", "check", "explain"] {
            assert!(reply[question]["stopped"]["limit"] == kind && reply[question].get("verdict").is_none(), "{reply}");
        }
    }
    let session = &mut session(DOOR);
    let hurried =
        session.answer(r#"{"check": true, "timeout": 1e300}"#, &Limits::default().with_timeout(Duration::ZERO));
    assert_eq!((json!(hurried)["check"]["stopped"]["limit"].take(), hurried.stop()), (no_time["limit"].clone(), None));

    let recording = ask(session, json!({"act": "fd", "recording": true}))["recording"].take();
    press(session, "lt");
    assert_eq!(ask(session, json!({"replay": recording, "timeout": 0}))["stopped"], no_time);
    assert_eq!(ask(session, json!({}))["actions"], 2);
    assert!(ask(session, json!({"timeout": -1}))["error"].as_str().unwrap().contains("negative"));
}

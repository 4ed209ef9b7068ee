//! `novikov play`, by JSON lines and by typing.

use std::io::{BufRead, BufReader, Write};

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::Folder;

const DOOR: &str = "title = 'Door'\nrewinds = 1\nsolution = 'fd; // secret'\nmap = '^:0 $R:9 . [:0 @'";

fn folder() -> Folder {
    Folder::with(&[("door.toml", DOOR), ("bits.csv", "$R:9,|:0:--:++,|:1:--:++"), ("two.csv", "$R:1,$R:1")])
}

fn replies(arguments: &str, requests: &[Value]) -> Vec<Value> {
    let ran = folder().feed(arguments, &requests.iter().map(|request| format!("{request}\n")).collect::<String>());
    let replies = ran.json_lines();
    assert_eq!((ran.code, replies.len()), (0, requests.len() + 1), "{}", ran.err);
    replies
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let folder = folder();
    let mut child = folder.command("play door.toml --json --timeout 60").spawn().unwrap();
    let (mut input, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut tick = || lines.next().unwrap().unwrap().parse::<Value>().unwrap()["tick"].take();
    assert_eq!(tick(), 0);
    input.write_all("\u{feff}{\"act\": \"fd\"}\r\n".as_bytes()).unwrap();
    assert_eq!(tick(), 1);
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn there_is_a_request_for_all_that_a_game_does() {
    let open = json!([{"fact": {"fact": "signal", "signal": 0, "tick": 2}, "value": true}]);
    let requests = [
        json!({"act": "fd"}),
        json!({"preview": "fd"}),
        json!({"act": "fd", "assume": open, "world": true, "save": true, "recording": true}),
        json!({"undo": 2, "world": 5, "positions": 0.5}),
    ];
    let [_, _, preview, owing, undone] = &replies("play door.toml --json", &requests)[..] else { panic!() };
    assert_eq!((&preview["tick"], &preview["report"]["outcome"]["crashed"]), (&json!(1), &json!(true)));
    assert_eq!((&owing["status"], &owing["debts"][0]["fact"]), (&json!("owing"), &open[0]["fact"]));
    assert_eq!((&owing["world"]["doors"][0]["open"], &owing["ticks"]), (&json!(true), &json!([0, 2])));
    assert_eq!([&undone["tick"], &undone["world"]["tick"]], [0, 5]);
    assert_eq!(undone["positions"][0]["x"], 1.0);
    assert!(!owing["save"].to_string().contains("secret"));

    let resumed =
        replies("play door.toml --json", &[json!({"load": owing["save"]}), json!({"replay": owing["recording"]})]);
    assert!(resumed[1..].iter().all(|state| state["debts"] == owing["debts"]));
    let elsewhere = replies("play bits.csv --json", &[json!({"load": owing["save"]})]);
    assert_eq!(elsewhere[1]["error"], "this game was saved in another level");
}

#[test]
fn a_bad_line_gets_an_error_and_changes_nothing() {
    let bad = [
        ("", "a JSON object"),
        ("[\"fd\"]", "a JSON object"),
        ("{\"act\": \"fd\"", "at column 12"),
        ("{\"act\": \"jump\"}", "unknown action `jump`"),
        ("{\"act\": \"north\"}", "compass"),
        ("{\"akt\": \"fd\"}", "unknown key `akt`"),
        ("{\"undo\": 2}", "can't undo 2"),
        ("{\"undo\": -1}", "-1"),
        ("{\"act\": \"fd\", \"undo\": 1}", "at most one"),
        ("{\"assume\": []}", "goes with"),
        ("{\"act\": \"fd\", \"world\": 0.5}", "a whole tick"),
    ];
    let input: String = bad.iter().map(|(line, _)| format!("{line}\n")).collect();
    let ran = folder().feed("play door.toml --json", &format!("{{\"act\": \"fd\"}}\n{input}{{}}"));
    let lines = ran.json_lines();
    assert_eq!((ran.code, lines.len()), (0, bad.len() + 3));
    for (((_, message), reply), number) in bad.iter().zip(&lines[2..]).zip(2..) {
        assert!(reply["error"].as_str().unwrap().contains(message) && reply["line"] == number, "{reply}");
    }
    let mut before = lines[1].clone();
    before.as_object_mut().unwrap().remove("report");
    assert_eq!(lines.last(), Some(&before));
}

#[test]
fn only_the_commands_own_limit_ends_it() {
    let folder = Folder::with(&[("long.csv", "$R:1000000")]);
    let log = json!({"format": 1, "tick_length": 1, "actions": [{"time": 900000, "action": "lt"}]});
    let ran = folder.feed("play long.csv --json", &format!("{}\n{{}}\n", json!({"replay": log, "memory": 1})));
    let lines = ran.json_lines();
    assert_eq!((ran.code, &lines[1]["stopped"]["limit"], &lines[2]["actions"]), (0, &json!("budget"), &json!(0)));
    assert_eq!(folder.feed("play long.csv --json --memory 8", &format!("{}\n", json!({"replay": log}))).code, 3);
}

#[test]
fn a_person_can_redo() {
    let shown = folder().feed("play door.toml", "fd lt\nundo 2\nredo\nredo 2\n").out;
    assert!(
        shown.ends_with("rewinds 1: consistent\nerror: can't redo 2: the number of actions undone is 1\n"),
        "{shown}"
    );
}

#[test]
fn bits_are_given_or_drawn() {
    let ones = |flags: &str| {
        replies(&format!("play bits.csv --json {flags}"), &[json!({"save": true})])[1]["save"]["ones"].clone()
    };
    assert_eq!([ones(""), ones("--bit 1=1 --bit 7=1")], [json!([]), json!([1])]);
    assert!((0..8).any(|seed| ones(&format!("--seed {seed} --bit 0=0")) == json!([1])));
    assert_eq!(folder().run("play bits.csv --bit 1=2").code, 2);
}

#[test]
fn a_level_that_is_no_game_is_bad_input() {
    let ran = folder().run("play two.csv --json");
    assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains("two.csv") && ran.err.contains("2 starts"));
}

#[test]
fn a_person_types_actions_and_sees_the_map() {
    let typed = "fd sleep\nfd?\nfd jump\nfd! fd\nsave game.json\nundo 4\nload game.json\nrewind lt lt\nat 3\nfd\n\
                 save door.toml\nlog log.json\nquit\nfd\n";
    let folder = folder();
    let ran = folder.feed("play door.toml", typed);
    assert_eq!(ran.code, 0, "{}", ran.err);
    assert_snapshot!(ran.out);
    assert_eq!(folder.contents()["door.toml"], DOOR.as_bytes());
    assert!(folder.run("check door.toml log.json").out.starts_with("win"));
}

#[test]
fn requests_may_have_floats_nulls_and_capitals() {
    let open = |number: Value| json!([{"fact": {"fact": "signal", "signal": number, "tick": 2}, "value": true}]);
    let plain = [json!({"act": "fd"}), json!({"act": "fd", "assume": open(json!(0)), "world": 1}), json!({"undo": 1})];
    let loose = [
        json!({"act": "FD", "save": null, "recording": null}),
        json!({"act": "Fd", "assume": open(json!(0.0)), "world": 1.0}),
        json!({"undo": 1.0}),
    ];
    assert_eq!(replies("play door.toml --json", &loose), replies("play door.toml --json", &plain));
}

#[test]
fn a_saved_game_outlives_the_words_of_its_level() {
    let folder =
        Folder::with(&[("old.toml", DOOR), ("new.toml", &format!("{DOOR}\nhint = 'Back'\nmeta = {{a = 1.0}}"))]);
    folder.feed("play old.toml", "fd\nsave game.json\n");
    let shown = folder.feed("play new.toml", "load game.json\nhint\n").out;
    assert!(shown.contains("tick 1") && shown.contains("Back\nThere is a way to win in "), "{shown}");
    let ran = folder.run("solve new.toml --keys --debts --hint game.json");
    assert_eq!(ran.code, 0, "{}", ran.err);
}

#[test]
fn a_programs_warnings_are_in_the_first_line() {
    let ran = Folder::with(&[("map.csv", "$R:9,[:4,@")]).feed("play map.csv --json", "{}\n");
    let lines = ran.json_lines();
    assert!(lines[0]["warnings"][0]["message"].as_str().unwrap().contains("4"), "{}", lines[0]);
    assert_eq!((lines[1].get("warnings"), &*ran.err), (None, ""));
}

#[test]
fn a_bit_has_one_value() {
    folder().feed("play bits.csv --bit 0=1 --bit 1=1 --bit 0=1", "").out.find("tick 0").unwrap();
    let folder = Folder::with(&[("bits.csv", "$R:1,|:0:--:++"), ("solution.txt", "fd;")]);
    for command in ["play", "chance --of win", "sample"] {
        assert!(
            folder.run(&format!("{command} bits.csv --bit 0=1 --bit 0=0")).refusal().contains("--bit 0 is given twice")
        );
    }
    assert_eq!(folder.run("chance bits.csv --of bit(0)=1 --bit 0=1e-5").out, "chance: 1/100000\n");
}

#[test]
fn log_and_save_replace_only_their_own_kind() {
    let folder = Folder::with(&[("door.toml", DOOR), ("other.csv", "$R:1"), ("walk.robot", "fd;")]);
    folder.feed("play door.toml", "log log.json\nsave game.json\nlog solution.txt\n");
    std::fs::copy(folder.0.path().join("log.json"), folder.0.path().join("solution.txt")).unwrap();
    let typed = "log keys\nsave keys\nlog other.csv\nsave walk.robot\nlog game.json\nsave log.json\nlog solution.txt\n";
    folder.save("keys", format!("fd\n{typed}").as_bytes());
    let before = folder.contents();
    let keys = std::fs::File::open(folder.0.path().join("keys")).unwrap();
    let shown = String::from_utf8(folder.command("play door.toml").stdin(keys).output().unwrap().stdout).unwrap();
    assert_eq!((shown.matches("would be lost").count(), folder.contents()), (7, before.clone()), "{shown}");

    folder.feed("play door.toml", "fd\nlog log.json\nsave game.json\n");
    assert!(["log.json", "game.json"].iter().all(|&name| folder.contents()[name] != before[name]));
}

#[test]
fn a_game_that_does_not_load_is_told_by_its_place() {
    let folder = Folder::with(&[("door.toml", DOOR), ("game.json", "{\"format\": 1.0,\n \"ones\": [0.5]}")]);
    let shown = folder.feed("play door.toml", "load game.json\n").out;
    assert!(shown.contains("error: game.json:2:13: "), "{shown}");
}

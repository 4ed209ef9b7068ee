//! Files written in each format version still open, whole. They are never edited; a new version adds a folder.

use std::fs;
use std::path::PathBuf;

use novikov::explain::Explanation;
use novikov::{Level, Limits, Program, Query, Timeline, Verdict};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/data", name].iter().collect()
}

fn text(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

/// Whether `now` says all that `stored` does. It may have gained keys.
fn keeps(stored: &Value, now: &Value) -> bool {
    match (stored, now) {
        (Value::Object(stored), Value::Object(now)) => {
            stored.iter().all(|(key, value)| now.get(key).is_some_and(|now| keeps(value, now)))
        }
        (Value::Array(stored), Value::Array(now)) => {
            stored.len() == now.len() && stored.iter().zip(now).all(|(stored, now)| keeps(stored, now))
        }
        _ => stored == now,
    }
}

#[track_caller]
fn assert_says(json: &str, value: &impl Serialize) {
    let now = serde_json::to_value(value).unwrap();
    assert!(keeps(&serde_json::from_str(json).unwrap(), &now), "stored: {json}\nnow: {now}");
}

#[track_caller]
fn opens_whole<T: Serialize + DeserializeOwned>(json: &str) -> T {
    let value = serde_json::from_str(json).unwrap();
    assert_says(json, &value);
    value
}

#[test]
fn levels() {
    let level: Level = opens_whole(&text("format-1/level.json"));
    assert_eq!(Level::load(path("format-1/level.toml")).unwrap(), level);
    assert_says(&text("format-1/tiles.json"), &level.rows().collect::<Vec<_>>());
    assert!(Level::load(path("format-1/level.csv")).unwrap().rows().eq(level.rows()));
}

#[test]
fn programs() {
    assert_says(
        &text("format-1/statements.json"),
        &Program::load(path("format-1/program.robot")).unwrap().statements(),
    );
}

#[test]
fn recordings() {
    let program = Program::load(path("format-1/recording.json")).unwrap();
    assert_eq!(opens_whole::<Program>(&text("format-1/recording.json")), program);
    let level = Level::parse("rewinds = 1\nmap = '$R:20 % @ #'").unwrap();
    assert_eq!(novikov::check(&level, &program, &Limits::default()).unwrap().verdict, Verdict::Win);
}

#[test]
fn timelines() {
    let stored = text("format-1/timelines.jsonl");
    assert!(stored.lines().map(opens_whole::<Timeline>).count() >= 10);
}

#[test]
fn queries() {
    for line in text("format-1/queries.txt").lines() {
        assert_eq!(Query::parse(line).unwrap().to_string(), line);
    }
}

#[test]
fn levels_of_format_2() {
    let json = text("format-2/level.json");
    let level: Level = opens_whole(&json);
    assert_eq!(Level::load(path("format-2/level.toml")).unwrap(), level);
    assert_eq!(Level::parse(&level.to_toml()).unwrap(), level);
}

#[test]
fn programs_and_recordings_of_format_2() {
    let level = Level::load(path("format-2/level.toml")).unwrap();
    let program = Program::load(path("format-2/program.robot")).unwrap();
    assert_says(&text("format-2/statements.json"), &program.statements());
    for program in [program, opens_whole::<Program>(&text("format-2/recording.json"))] {
        assert_eq!(novikov::check(&level, &program, &Limits::default()).unwrap().verdict, Verdict::Win);
    }
}

#[test]
fn timelines_of_format_2() {
    assert_eq!(text("format-2/timelines.jsonl").lines().map(opens_whole::<Timeline>).count(), 4);
}

/// An older version refuses a key that it doesn't know.
#[test]
fn what_format_1_holds_is_written_with_no_new_key() {
    let stored: Value = serde_json::from_str(&text("format-1/level.json")).unwrap();
    assert_eq!(json!(Level::load(path("format-1/level.toml")).unwrap()), stored);
}

#[test]
fn a_graph_that_was_tampered_with_is_refused() {
    let (level, program) = (Level::parse("$R:1,@").unwrap(), Program::parse("fd;").unwrap());
    let whole = json!(novikov::explain::explain(&level, &program, &Limits::default()).unwrap());
    opens_whole::<Explanation>(&whole.to_string());
    for (place, message) in [("/graph/edges/0/target", "edges[0] names a node"), ("/graph/nodes/1/id", "nodes[1] has")]
    {
        let mut changed = whole.clone();
        *changed.pointer_mut(place).unwrap() = json!(99);
        let error = serde_json::from_value::<Explanation>(changed).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_saved_game_of_format_2() {
    use novikov::{Action, Game, GameStatus};

    let json = text("format-2/game.json");
    let mut game = Game::from_json(&json).unwrap();
    assert_eq!(game, opens_whole(&json));
    assert_eq!((game.status(), game.tick(), game.bits().collect()), (GameStatus::Owing, 0, vec![(3, true)]));
    assert_eq!(game.act(Action::West).unwrap().status, GameStatus::Owing);
    assert_eq!(game.act(Action::Sleep).unwrap().status, GameStatus::Consistent);
}

#[test]
#[cfg(feature = "cli")]
fn evidence_of_format_2_verifies_for_its_own_level_alone() {
    let verify = |level: &str, program: &str, stem: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_novikov"));
        command.args(["verify", &format!("{level}.toml"), &format!("{program}.robot"), "--evidence", stem]);
        let output = command.current_dir(path("format-2/evidence")).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    for (level, program, stem, says) in [
        ("win", "win", "win", "valid: win"),
        ("lose", "walk", "lose", "valid: lose"),
        ("paradox", "walk", "paradox", "valid: paradox"),
        ("claim", "walk", "claim", "valid: `win <-> bit(1) = 0` is true in every timeline where `bit(0) = 0`"),
        ("claim", "walk", "refuted", "valid: `win` is false in some timeline"),
    ] {
        let (code, said) = verify(level, program, stem);
        assert!(code == Some(0) && said.starts_with(says), "{stem}: {said}");
        assert_eq!(verify(if level == "win" { "lose" } else { "win" }, program, stem).0, Some(1), "{stem}");
    }
}

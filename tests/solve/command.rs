//! `novikov solve`, `novikov shortcuts` and `novikov fmt`.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// The exit code and standard output.
fn run(folder: &TempDir, line: &str) -> (i32, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_novikov")).args(line.split(' ')).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn run_json(folder: &TempDir, line: &str) -> (i32, Value) {
    let (code, text) = run(folder, &format!("{line} --json"));
    (code, serde_json::from_str(&text).unwrap())
}

#[test]
fn solve_prints_a_program_with_its_report_in_comments() {
    let folder = folder(&[("level.csv", "^:0,$R:9,,,@")]);
    let text =
        "// cost 3 of 9 energy, minimal: no program costs less\n// never needs ^:0 at (0, 0)\nrepeat(3) { fd; }\n";
    assert_eq!(run(&folder, "solve level.csv"), (0, text.into()));
    let (code, found) = run_json(&folder, "solve level.csv");
    assert_eq!((code, &found["program"], &found["minimal"]), (0, &json!("repeat(3) { fd; }\n"), &json!(true)));
}

#[test]
fn solve_exits_1_on_a_proof_and_3_on_a_limit() {
    let folder = folder(&[("walled.csv", "$R:9,#,@"), ("open.csv", "$R:9,,@"), ("crash.txt", "lt; fd;")]);
    let impossible = (1, json!({"format": 1, "outcome": "impossible", "program": null }));
    let mut walled = impossible.clone();
    walled.1["obstacle"] = json!("the target at (2, 0) is out of reach: no open way leads there");
    assert_eq!(run_json(&folder, "solve walled.csv"), walled);
    assert_eq!(run_json(&folder, "solve open.csv --hint crash.txt"), impossible);
    assert_eq!(run(&folder, "solve open.csv --timeout 0"), (3, String::new()));
    assert_eq!(run(&folder, "solve missing.csv").0, 2);
}

#[test]
fn shortcuts_has_a_line_for_each_mechanism_and_solve_shows_the_way_round() {
    let folder = folder(&[("level.csv", "$R:20,+:0,[:0,+:1,[:1,@\n#,#,#,.,.,.")]);
    let (code, text) = run(&folder, "shortcuts level.csv");
    assert_eq!(code, 0);
    insta::assert_snapshot!(text);
    assert_eq!(run_json(&folder, "solve level.csv --without signal:1").1["cost"], 10);
    assert_eq!(run(&folder, "solve level.csv --without signal:1 --without 4,1").0, 1);
    assert_eq!(run(&folder, "solve level.csv --without door").0, 2);
}

#[test]
fn the_audit_starts_from_the_solution_and_takes_a_folder() {
    let long_way =
        "deadline = 20\nsolution = 'rt; fd; lt; fd; lt; fd; rt; fd; fd;'\nmap = '''\n$R:12 . . @\n. +:0 # .'''";
    let files = [("a.toml", long_way), ("b.toml", "map = '$R:3 . @'\nsolution = 'fd;'"), ("c.csv", "$R:3,#,@")];
    let folder = folder(&files);
    let (code, text) = run(&folder, "shortcuts .");
    assert_eq!(code, 1);
    let rows = [
        "a.toml\nnot needed  signal 0: a program of cost 3 does without\n",
        "solution    it wins at cost 9, with 3 energy to spare; the deadline could be 11 earlier\n",
        "unused      floor that no win found uses: (3, 1)\n",
        "cheaper     this wins at cost 3 (no program costs less), and skips signal 0\n",
        "solution    it loses, so the audit does not start from it\n",
        "c.csv\nimpossible: no program wins, even with every mechanism\nthe target at (2, 0) is out of reach",
    ];
    assert!(rows.iter().all(|row| text.contains(row)), "{text}");
    let (code, audit) = run_json(&folder, "shortcuts a.toml");
    assert_eq!((code, &audit["own"]), (0, &json!({"flaw": null, "cost": 9, "spare_energy": 3, "spare_ticks": 11})));
    assert_eq!((&audit["cheaper"]["cost"], &audit["cheaper"]["skips"]), (&json!(3), &json!(["signal 0"])));
    assert_eq!(audit["unused_floor"], json!([{"x": 3, "y": 1}]));
}

#[test]
fn keys_go_on_from_a_recording_but_not_from_a_program() {
    let read = |name| fs::read_to_string(format!("tests/data/play/future-door.{name}")).unwrap();
    let folder = folder(&[("level.toml", &read("toml")), ("log.json", &read("json")), ("start.txt", "fd;")]);
    let (code, text) = run(&folder, "solve level.toml --keys --hint log.json");
    assert_eq!(code, 0);
    insta::assert_snapshot!(text);
    assert_eq!(run(&folder, "solve level.toml --keys --hint start.txt").0, 2);
}

#[test]
fn fmt_prints_checks_and_writes() {
    let (folder, laid_out) = (folder(&[("a.txt", "// go\nfd;lt")]), "// go\nfd;\nlt;\n");
    assert_eq!(run(&folder, "fmt a.txt"), (0, laid_out.into()));
    assert_eq!(run(&folder, "fmt --check a.txt"), (1, "a.txt is not laid out\n".into()));
    assert_eq!(run(&folder, "fmt --write a.txt"), (0, String::new()));
    assert_eq!(fs::read_to_string(folder.path().join("a.txt")).unwrap(), laid_out);
    assert_eq!(run(&folder, "fmt --check a.txt"), (0, String::new()));
}

#[test]
fn fmt_changes_nothing_if_a_file_is_a_recording_or_no_program() {
    let recording = fs::read_dir("levels/recordings").unwrap().next().unwrap().unwrap().path();
    let files = [("a.txt", "fd;lt"), ("log.json", &fs::read_to_string(recording).unwrap()), ("bad.txt", "fd lt")];
    let folder = folder(&files);
    for line in ["fmt --write a.txt log.json", "fmt --write a.txt bad.txt", "fmt log.json", "fmt --write -"] {
        assert_eq!(run(&folder, line), (2, String::new()), "{line}");
    }
    files.iter().for_each(|(name, text)| assert_eq!(&fs::read_to_string(folder.path().join(name)).unwrap(), text));
}

//! `check` on a folder.

use insta::assert_snapshot;
use novikov::Level;
use serde_json::Value;

use crate::{Folder, LOOP, PARADOX, PLAIN, WALK, families};

const SOLVED: &str = "solution = 'fd;'\nmap = '$R:1 @'";

#[test]
fn a_folder_gets_a_table() {
    let level = |map: &str| Level::from_csv(map).unwrap().to_builder().solution(WALK).build().unwrap().to_toml();
    let folder = Folder::with(&[
        ("all/1-10.toml", &level(PARADOX)),
        ("all/1-2.toml", &level(LOOP)),
        ("all/1-1.toml", &level(PLAIN)),
        ("all/notes.txt", "not a level"),
        ("all/.hidden/map.csv", "?"),
    ]);
    let ran = folder.run("check all");
    assert_eq!(ran.code, 1);
    assert_snapshot!(ran.out, @r"
    level      verdict  why
    1-1.toml   win
    1-2.toml   lose     there is a timeline in which the robot walks into a closed door at (1, 0) at tick 1 (line 1)
    1-10.toml  paradox  no run is consistent with itself: each one changes a past that it depends on

    1 win, 1 lose, 1 paradox, 0 without a verdict
    ");
    let verdicts: Vec<_> =
        folder.run("check all --json").json_lines().iter().map(|row| row["verdict"].clone()).collect();
    assert_eq!(verdicts, ["win", "lose", "paradox"]);
}

#[test]
fn a_bad_level_in_a_folder_does_not_hide_the_others() {
    let folder = Folder::with(&[("good/a/map.csv", PLAIN), ("good/a/solution.txt", WALK), ("bad.csv", "$R:9,?\n")]);
    assert_eq!(folder.run("check good").code, 0);
    let ran = folder.run("check . --json");
    let rows = ran.json_lines();
    assert_eq!((ran.code, rows[0]["error"].is_string(), &rows[1]["verdict"]), (2, true, &Value::from("win")));
    assert_eq!(rows[0]["cause"]["error"], "input");
    assert!(Folder::with(&[]).run("check .").refusal().contains("no .csv or .toml level"));
}

#[cfg(unix)]
#[test]
fn a_link_to_nowhere_hides_no_verdict() {
    let folder = Folder::with(&[("level.toml", SOLVED)]);
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, folder.0.path().join(name)).unwrap();
    link("user@host.1234", ".#level.toml");
    link("gone", "notes.txt");
    link(".", "here");
    let ran = folder.run("check . --json");
    assert_eq!((ran.code, ran.json_lines().len()), (0, 1), "{}", ran.err);

    link("gone", "moved.toml");
    let ran = folder.run("check . --json");
    let rows = ran.json_lines();
    assert_eq!((ran.code, &rows[0]["verdict"], &rows[1]["level"]), (2, &"win".into(), &"moved.toml".into()));
}

#[test]
fn a_map_with_no_program_is_skipped_on_request() {
    let folder = Folder::with(&[("draft/map.csv", PLAIN), ("level.toml", SOLVED)]);
    assert_eq!(folder.run("check .").code, 2);
    let ran = folder.run("check . --skip-without-program --json");
    let rows = ran.json_lines();
    assert_eq!((ran.code, rows[0]["skipped"].is_string(), &rows[1]["verdict"]), (0, true, &"win".into()));
    assert!(folder.run("check . --skip-without-program").out.ends_with("0 without a verdict, 1 skipped\n"));
}

#[test]
fn slow_levels_leave_time_for_the_others() {
    let (level, program) = families::clauses(500).parse();
    let slow = level.to_builder().solution(program.source()).build().unwrap().to_toml();
    let folder = Folder::with(&[("z.toml", SOLVED)]);
    let cores = std::thread::available_parallelism().unwrap().get();
    (0..cores).for_each(|number| folder.save(&format!("{number}.toml"), slow.as_bytes()));
    let ran = folder.run("check . --json --timeout 4");
    let rows = ran.json_lines();
    assert_eq!((ran.code, &rows[0]["cause"]["error"], &rows[cores]["verdict"]), (3, &"stopped".into(), &"win".into()));
}

#[test]
fn a_level_that_needs_the_whole_budget_gets_it() {
    let level = "solution = 'fd; forever { lt; }'\nmap = '$R:20000 @'";
    let folder = Folder::with(&[("1.toml", level), ("2.toml", level), ("3.toml", level)]);
    let least = (1..64).find(|mebibytes| folder.run(&format!("check 1.toml --memory {mebibytes}")).code == 0).unwrap();
    assert_eq!(folder.run(&format!("check . --memory {least}")).code, 0);
}

#[test]
fn nothing_is_parsed_after_the_time_out() {
    let ran = Folder::with(&[("bad.csv", "$R:9,?\n")]).run("check . --json --timeout 0");
    assert_eq!((ran.code, &ran.json_lines()[0]["cause"]["details"]["limit"]), (3, &"timeout".into()));
}

#[test]
fn deep_keys_are_one_bad_level() {
    let folder = Folder::with(&[("deep.toml", include_str!("../data/faults/deep-keys.toml")), ("level.toml", SOLVED)]);
    let ran = folder.run("check . --json");
    assert_eq!((ran.code, &ran.json_lines()[1]["verdict"]), (2, &"win".into()));
}

#[test]
fn a_file_too_large_for_the_budget_leaves_a_row_for_every_level() {
    let folder =
        Folder::with(&[("huge/map.csv", PLAIN), ("huge/solution.txt", &"fd;".repeat(3_000_000)), ("1.toml", SOLVED)]);
    let ran = folder.run("check . --json --memory 64");
    let rows = ran.json_lines();
    assert_eq!((ran.code, rows.len(), &rows[1]["cause"]["details"]["limit"]), (3, 2, &"budget".into()));
}

//! `novikov mend`, and `novikov explain --mend`.

use std::process::Command;

use serde_json::Value;

const LEVEL: &str = "map = '''\n$R:5 . #\n# . @\n'''";

/// The exit code and standard output of a command, such as `mend --json`, on `program`.
fn run(command: &str, program: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("level.toml"), LEVEL).unwrap();
    std::fs::write(folder.path().join("p.robot"), program).unwrap();
    let mut novikov = Command::new(env!("CARGO_BIN_EXE_novikov"));
    let output =
        novikov.current_dir(&folder).args(command.split(' ')).args(["level.toml", "p.robot"]).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn json(command: &str, program: &str) -> (i32, Value) {
    let (code, out) = run(command, program);
    (code, serde_json::from_str(&out).unwrap())
}

const ONE_OFF: &str = "fd;\nlt; // down\nfd; lt; fd;\n";

#[test]
fn it_shows_a_diff_or_says_how_far_it_looked() {
    let diff = "@@ -1,3 +1,3 @@\n fd;\n-lt; // down\n+rt; // down\n fd; lt; fd;\n";
    let told = format!("The program wins after 1 edit:\n  line 2: replace `lt` with `rt`\n\n{diff}");
    assert_eq!(run("mend", ONE_OFF), (0, told));
    let (code, out) = run("mend", "fd;");
    assert!(code == 0 && out.contains("which `solve` wrote:\n  line 1: insert `rt; fd; lt; fd`"), "{out}");
    let (code, out) = run("mend", "lt;");
    assert!(code == 1 && out.starts_with("No program within 2 edits"), "{out}");
    assert_eq!(run("mend --edits 1", "fd; fd; fd;").0, 1);
    assert_eq!(run("mend --timeout 0", ONE_OFF).0, 3);
    assert_eq!(run("mend --edits 0", ONE_OFF).0, 2);
}

#[test]
fn its_json_has_the_mended_text_or_null() {
    let (code, answer) = json("mend --json", ONE_OFF);
    assert_eq!((code, &answer["program"]), (0, &Value::from(ONE_OFF.replacen("lt", "rt", 1))));
    assert_eq!(json("mend --json", answer["program"].as_str().unwrap()).1["program"], answer["program"]);
    let (code, answer) = json("mend --json", "lt;");
    assert_eq!((code, answer.get("program")), (1, Some(&Value::Null)));
}

#[test]
fn an_explanation_gives_away_only_what_is_asked_for() {
    let spoils = |command| run(command, ONE_OFF).1.contains("`rt`");
    assert!(!run("explain", ONE_OFF).1.contains("edit") && !spoils("explain --mend=line") && spoils("explain --mend"));
    assert!(run("explain --mend=line", ONE_OFF).1.ends_with("The program wins after 1 edit, at line 2.\n"));
    let (code, answer) = json("explain --mend=line --json", ONE_OFF);
    assert_eq!((code, &answer["mend_lines"][0], answer.get("mend")), (1, &Value::from(2), None));
    assert_eq!(json("explain --mend --json", ONE_OFF).1["mend"]["edits"][0]["inserted"], "rt");
    assert_eq!(run("explain --mend --format dot", ONE_OFF).0, 2);
}

//! `mend`: that it finds the fewest edits, and keeps the player's text.

#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "cli")]
mod command;
mod fewest;
mod layout;

use novikov::{Error, Level, Limits, Mend, Program, Stop, Verdict};

fn mended(level: &str, program: &str, most_edits: u32) -> Mend {
    let (level, program) = (Level::parse(level).unwrap(), Program::parse(program).unwrap());
    novikov::mend(&level, &program, most_edits, &Limits::default()).unwrap()
}

fn edits(level: &str, program: &str) -> Vec<String> {
    mended(level, program, 2).edits.iter().map(ToString::to_string).collect()
}

#[test]
fn each_kind_of_edit_is_found() {
    assert_eq!(edits("$R:3,\n#,@", "fd;\nlt;\nfd;"), ["line 2: replace `lt` with `rt`"]);
    assert_eq!(edits("$R:3,\n#,@", "fd;\nfd;"), ["line 2: insert `rt`"]);
    assert_eq!(edits("$R:2,,@", "repeat(2) {\nfd;\nsleep;\n}")[0][..7], *"line 3:");
    assert_eq!(edits("$R:2,,@", "ifClosed { fd; fd; }"), ["line 1: replace `ifClosed` with `ifOpen`"]);
    let corridor = format!("$R:99{}@", ",".repeat(70));
    assert_eq!(edits(&corridor, "repeat(2) { fd; }"), ["line 1: replace `repeat(2)` with `repeat(70)`"]);
    assert_eq!(edits("$R:3,,,@", "def(go) { fd; fd; fd; }"), ["line 1: insert `fun(go)`"]);
}

#[test]
fn two_edits_are_named_by_the_lines_of_the_given_program() {
    let mend = mended("$R:5,,#\n#,,@", "fd;\nfd;\nfd;\n", 2);
    assert_eq!(mend.program.unwrap().source(), "fd;\nrt;\nfd;\nlt;\nfd;\n");
    assert_eq!(mend.edits.iter().map(|edit| edit.line).collect::<Vec<_>>(), [2, 3]);
    assert_eq!((mend.verdict, mend.is_smallest), (Verdict::Lose, true));
    assert_eq!(mend.diff, "@@ -1,3 +1,5 @@\n fd;\n+rt;\n fd;\n+lt;\n fd;\n");
}

#[test]
fn a_win_is_left_alone_and_a_hopeless_program_gives_nothing() {
    let won = mended("$R:1,@", "fd // go", 2);
    assert_eq!((won.program.unwrap().source(), won.edits.len(), won.diff.len()), ("fd // go", 0, 0));
    let hopeless = mended("$R:9,#,@", "fd;", 2);
    assert_eq!((hopeless.program, hopeless.most_edits), (None, 2));
}

#[test]
fn a_limit_is_never_taken_for_finding_nothing() {
    let (level, program) = (Level::parse("$R:30,#,@").unwrap(), Program::parse(&"lt; ".repeat(20)).unwrap());
    let answer = novikov::mend(&level, &program, 9, &Limits::default().with_budget(1 << 20));
    let Err(Error::Stopped(Stop::Budget { advice, .. })) = answer else { panic!("{answer:?}") };
    assert!(advice.unwrap().starts_with("no single edit wins"));
}

#[test]
fn a_recording_is_refused() {
    let log = Program::parse(r#"{"tick_length": 1, "actions": [{"time": 0, "action": "lt"}]}"#).unwrap();
    let refusal = novikov::mend(&Level::parse("$R:1,@").unwrap(), &log, 1, &Limits::default());
    assert!(matches!(refusal, Err(Error::Input(error)) if error.to_string().contains("can't be mended")));
}

//! `mend`: that it finds the fewest edits, and keeps the player's text.

#[path = "../common/mod.rs"]
mod common;

mod branches;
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
fn a_definition_can_be_deleted_or_have_a_call_put_before_it() {
    let twice = "def(go) { fd; fd; }\ndef(go) { lt; lt; }\nfun(go);";
    assert_eq!(mended("$R:2,,@", twice, 1).edits[0].to_string(), "line 2: delete `def(go)`");
    let late = "def(go) { fd; fd; }\ndef(go) { lt; lt; }\nrt; fun(go);";
    assert_eq!(edits("$U:3,,@", late), ["line 2: delete `def(go)`"]);
    let both = "def(go) { fd; fd; }\ndef(go) { rt; fd; fd; }\nfun(go);";
    assert_eq!(edits("$R:5,,\n#,#,\n#,#,@", both), ["line 2: insert `fun(go)`"]);
}

#[test]
fn a_count_can_be_higher_than_the_energy_where_laps_only_redefine() {
    // Each call peels off one definition. Only the seventh gives a `g` that walks, and the eighth takes it away.
    let peeled = format!("{}def(g) {{ fd; fd; }} def(f) {{ def(g) {{ }} }}{}", "def(f) { ".repeat(7), " }".repeat(7));
    let program = format!("def(g) {{ }} {peeled}\nrepeat(1) {{ fun(f); }}\nfun(g);");
    assert_eq!(edits("$R:2,,@", &program), ["line 2: replace `repeat(1)` with `repeat(7)`"]);
}

#[test]
fn two_edits_may_lead_through_a_text_that_is_no_program() {
    // Line 2 spoils `g`, and holds the only definition of `f`, whose call no robot comes to.
    let program = "def(g) { fd; rt; fd; lt; fd; }\ndef(g) { def(f) { } stop; }\nrt; rt; fun(g); sleep; fun(f);";
    let edits = edits("$L:7,,#\n#,,@", program);
    assert!(edits.len() == 2 && edits[0] == "line 2: delete `def(g)`", "{edits:?}");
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

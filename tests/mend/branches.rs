//! What no few edits can do: a long wait, a missing branch, and the rest of one.

use novikov::{Level, Limits, Mend, Program, Verdict};

use crate::common::oracle;
use crate::{edits, mended};

const HIDDEN_DOOR: &str = "$R:8,,|:0:--:++,\n#,,#,\n#,,|:0:++:--,@";

/// The text of a mend that `solve` had a part in, which the oracle finds to win.
fn rewritten(level: &str, mend: &Mend) -> String {
    let (level, program) = (Level::parse(level).unwrap(), mend.program.as_ref().expect("it is mended"));
    assert_eq!(oracle::verdict(&oracle::timelines(&level, program).unwrap()), Verdict::Win);
    assert!(mend.is_rewritten && mend.edits.len() == 1, "{mend:?}");
    program.source().into()
}

#[test]
fn a_wait_of_any_length_is_one_edit() {
    assert_eq!(edits("$R:900,,(:700,@", "fd;\nfd;\nfd;"), ["line 2: insert `repeat(698) { sleep; }`"]);
    // Here the crash doesn't say how long, since it is at the first door.
    let mend = mended("$R:40,(:3,(:12,(:21,@", "slp;\nfd; fd; fd; fd;", 2);
    assert_eq!(mend.program.unwrap().source(), "slp;\nrepeat(17) { slp; } fd; fd; fd; fd;");
}

#[test]
fn time_is_passed_by_sleeping() {
    assert_eq!(edits("$R:9,(:3,@", "fd;\nfd;"), ["line 1: insert `repeat(2) { sleep; }`"]);
    assert_eq!(edits("$R:9,(:2,@", "fd;\nfd;"), ["line 1: insert `sleep`"]);
}

#[test]
fn a_missing_branch_is_added_and_all_else_is_kept() {
    let mend = mended(HIDDEN_DOOR, "fd; look; // at the door\nfd; fd; rt; fd; fd; // the upper way\n", 2);
    let text = rewritten(HIDDEN_DOOR, &mend);
    assert!(text.starts_with("fd; look; // at the door\nifClosed {\n    rt;\n"), "{text}");
    assert!(text.ends_with("}\nfd; fd; rt; fd; fd; // the upper way\n"), "{text}");
    assert_eq!((mend.edits[0].line, &mend.edits[0].removed), (1, &None));
}

#[test]
fn the_rest_of_a_branch_is_written_from_where_it_goes_wrong() {
    let program = "fd; look;\r\nifClosed {\r\n    rt; fd; // down\r\n    rt; // oops\r\n    rt; stop;\r\n}\r\nfd; fd; rt; fd; fd;";
    let mend = mended(HIDDEN_DOOR, program, 2);
    let text = rewritten(HIDDEN_DOOR, &mend);
    assert!(text.starts_with("fd; look;\r\nifClosed {\r\n    rt; fd; // down\r\n    // oops\r\n    fd;\r\n"), "{text}");
    assert!(text.ends_with("}\r\nfd; fd; rt; fd; fd;"), "{text}");
    assert_eq!((mend.edits[0].line, mend.edits[0].removed.as_deref()), (4, Some("rt; rt; stop")));
}

#[test]
fn a_branch_that_never_runs_is_added_where_the_level_needs_one() {
    let level = std::fs::read_to_string("levels/newcomb.toml").unwrap();
    let program = Program::load("levels/programs/newcomb-no-branch.robot").unwrap();
    let mend = novikov::mend(&level.parse().unwrap(), &program, 2, &Limits::default()).unwrap();
    rewritten(&level, &mend);
    assert!(mend.edits[0].to_string().starts_with("line 3: insert `ifClosed { rt; fd; lt; fd; fd;"), "{mend:?}");
}

#[test]
fn one_edit_allows_no_wait_and_no_branch_and_no_program_is_written_afresh() {
    assert_eq!(mended("$R:9,(:5,@", "fd; fd;", 1).program, None);
    assert_eq!(mended(HIDDEN_DOOR, "fd; look; fd; fd; rt; fd; fd;", 1).program, None);
    assert_eq!(mended(HIDDEN_DOOR, "lt;", 2).program, None);
}

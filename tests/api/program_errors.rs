//! What a user reads about a program that is wrong or doubtful.

use insta::assert_snapshot;
use novikov::{Program, Severity};

use crate::errors;

fn warnings(text: &str) -> String {
    let warnings = Program::parse(text).unwrap().warnings();
    assert!(warnings.iter().all(|warning| warning.severity() == Severity::Warning));
    warnings.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn a_slip_gets_the_nearest_keyword() {
    assert_snapshot!(errors(Program::parse, &["fd;\nlok;", "ifopen { fd; }", "repaet(3) { fd; }", "FD;"]), @r"
    error: expected a statement, found `lok`
      |
    2 | lok;
      | ^^^
      |
      = help: did you mean `look`?

    error: expected a statement, found `ifopen`
      |
    1 | ifopen { fd; }
      | ^^^^^^
      |
      = help: did you mean `ifOpen`? Keywords are case-sensitive.

    error: expected a statement, found `repaet`
      |
    1 | repaet(3) { fd; }
      | ^^^^^^
      |
      = help: did you mean `repeat`?

    error: expected a statement, found `FD`
      |
    1 | FD;
      | ^^
      |
      = help: did you mean `fd`? Keywords are case-sensitive.
    ");
}

#[test]
fn habits_from_other_languages() {
    let texts = ["forward;", "fd(3);", "look; ifOpen { fd; } else { rt; }", "# a comment", "def(f) { fd; } f();"];
    assert_snapshot!(errors(Program::parse, &texts), @r"
    error: expected a statement, found `forward`
      |
    1 | forward;
      | ^^^^^^^
      |
      = help: did you mean `fd`?

    error: expected `;`, found `(`
      |
    1 | fd(3);
      |   ^
      |
      = help: an action takes no brackets; to do it often, use `repeat`

    error: expected a statement, found `else`
      |
    1 | look; ifOpen { fd; } else { rt; }
      |                      ^^^^
      |
      = help: the conditionals are `ifOpen { }` and `ifClosed { }`

    error: `#` has no meaning in a program
      |
    1 | # a comment
      | ^
      |
      = help: a comment starts with `//`

    error: expected a statement, found `f`
      |
    1 | def(f) { fd; } f();
      |                ^
      |
      = help: to call it, write `fun(f);`
    ");
}

#[test]
fn missing_and_spare_punctuation() {
    let texts = ["fd\nlt;", "forever {\n  fd;\n", "fd; }", "repeat 3 { fd; }", "repeat(3) fd;", "debug(a (b); fd;"];
    assert_snapshot!(errors(Program::parse, &texts), @r"
    error: expected `;` before `lt`
      |
    1 | fd
      |   ^

    error: this `{` is never closed
      |
    1 | forever {
      |         ^
      |
      = help: add a `}`

    error: expected a statement, found `}`
      |
    1 | fd; }
      |     ^
      |
      = help: this `}` closes nothing

    error: expected `(`, found `3`
      |
    1 | repeat 3 { fd; }
      |        ^

    error: expected `{`, found `fd`
      |
    1 | repeat(3) fd;
      |           ^^

    error: this `debug(` is never closed
      |
    1 | debug(a (b); fd;
      | ^^^^^
      |
      = help: add a `)`
    ");
}

#[test]
fn bad_counts_and_names() {
    let texts = ["repeat(-1) { }", "repeat(n) { }", "repeat(99999999999) { }", "def() { }"];
    assert_snapshot!(errors(Program::parse, &texts), @r"
    error: expected a whole number, 0 or more, found `-1`
      |
    1 | repeat(-1) { }
      |        ^^

    error: expected a whole number, 0 or more, found `n`
      |
    1 | repeat(n) { }
      |        ^

    error: this count is over the limit of 4294967295
      |
    1 | repeat(99999999999) { }
      |        ^^^^^^^^^^^

    error: expected a name, found `)`
      |
    1 | def() { }
      |     ^
    ");
}

#[test]
fn a_fault_that_is_certain_is_an_error() {
    assert_snapshot!(errors(Program::parse, &["def(walk) { fd; }\nfun(wakl);", "fd; break;", "ifOpen { continue; }"]), @r"
    error: no function is named `wakl`
      |
    2 | fun(wakl);
      | ^^^^^^^^^
      |
      = help: did you mean `walk`?

    error: `break` is outside every loop
      |
    1 | fd; break;
      |     ^^^^^
      |
      = help: to end the program, use `stop`

    error: `continue` is outside every loop
      |
    1 | ifOpen { continue; }
      |          ^^^^^^^^
      |
      = help: to end the program, use `stop`
    ");
}

#[test]
fn an_error_gives_its_place_as_data_too() {
    let text = "// é\nfd;  lok;";
    let error = Program::parse(text).unwrap_err();
    let span = error.span().unwrap();
    assert_eq!((&text[span.start as usize..span.end as usize], span.line, error.column()), ("lok", 2, Some(6)));
    assert_eq!(error.severity(), Severity::Error);
    assert_eq!(error.in_file("walk.robot").file(), Some("walk.robot"));
}

#[test]
fn a_conditional_before_any_look_is_doubtful() {
    assert_snapshot!(warnings("def(step) { ifOpen { fd; } }\nfun(step);\nlook;"), @r"
    warning: this conditional can run before any `look`
      |
    1 | def(step) { ifOpen { fd; } }
      |             ^^^^^^
      |
      = help: it then tests the level's initial look, which is open by default; put `look;` before it
    ");
}

#[test]
fn a_loop_that_can_spin_is_doubtful() {
    assert_snapshot!(warnings("look;\nforever { ifOpen { fd; look; } }"), @r"
    warning: this loop can spin without acting
      |
    2 | forever { ifOpen { fd; look; } }
      | ^^^^^^^
      |
      = help: a robot that does so stalls for good; put an action, such as `look`, on every way through it
    ");
}

#[test]
fn sound_programs_get_no_warning() {
    for text in [
        "forever { look; ifOpen { fd; } }",
        "look; forever { ifOpen { fd; } ifClosed { rt; } }",
        "def(step) { ifOpen { fd; } } look; fun(step);",
        "def(peek) { look; } fun(peek); ifClosed { rt; }",
        "forever { break; }",
        "repeat(3) { }",
    ] {
        assert_eq!(warnings(text), "", "{text}");
    }
}

//! What a user reads about a level file that is wrong, and the slack that the formats allow.

use insta::assert_snapshot;
use novikov::{Cell, Level, Tile};

use crate::errors;

#[test]
fn a_bad_csv_cell_is_named_by_row_and_column() {
    let texts = ["0,0,0\n$R:5,?,@", "$R:5,[,@", "$R:5,[:one", "$X:5,@", "$R,@", "$R:5,|:1:--", "$R:5,~:1:0", "$R:5,3"];
    assert_snapshot!(errors(Level::from_csv, &texts), @r"
    error: unknown cell `?` in row 2, column 2
      |
    2 | $R:5,?,@
      |      ^
      |
      = help: a cell is one of . # 0 1 2 @ % A-Z a-z, or starts with one of $ ( ) * > ^ + - [ ] | _ ~ /

    error: unknown cell `[` in row 1, column 2
      |
    1 | $R:5,[,@
      |      ^
      |
      = help: an opening door is written `[:1`

    error: unknown cell `[:one` in row 1, column 2
      |
    1 | $R:5,[:one
      |      ^^^^^
      |
      = help: an opening door is written `[:1`

    error: unknown cell `$X:5` in row 1, column 1
      |
    1 | $X:5,@
      | ^^^^
      |
      = help: a start is written `$R:50`: R, U, L or D, then the energy

    error: unknown cell `$R` in row 1, column 1
      |
    1 | $R,@
      | ^^
      |
      = help: a start is written `$R:50`: R, U, L or D, then the energy

    error: unknown cell `|:1:--` in row 1, column 2
      |
    1 | $R:5,|:1:--
      |      ^^^^^^
      |
      = help: a hidden door is written `|:1:--:++`: the bit, then two pairs of signs

    error: `~:1:0` in row 1, column 2: the length must be from 1 to the limit of 1000000000 ticks
      |
    1 | $R:5,~:1:0
      |      ^^^^^

    error: unknown cell `3` in row 1, column 2
      |
    1 | $R:5,3
      |      ^
      |
      = help: a cell is one of . # 0 1 2 @ % A-Z a-z, or starts with one of $ ( ) * > ^ + - [ ] | _ ~ /
    ");
}

#[test]
fn a_map_that_breaks_a_rule() {
    assert_snapshot!(errors(Level::from_csv, &["", "0,,@", "$R:5,%,A\na,,a"]), @r"
    error: the level has no robot
     |
     = help: add a start cell, such as `$R:50`: facing right, with 50 energy

    error: the level has no robot
     |
     = help: add a start cell, such as `$R:50`: facing right, with 50 energy

    error: the portal in row 1, column 3 has several destinations
      |
    1 | $R:5,%,A
      |        ^
      |
      = help: in a level with boxes, a portal may have only one
    ");
}

#[test]
fn a_program_given_as_the_level() {
    assert_snapshot!(errors(Level::parse, &["fd;\nlt;\n"]), @r"
    error: this looks like a program, not a level
     |
     = help: give the level first and the program second
    ");
}

#[test]
fn a_short_csv_row_is_filled_with_floor() {
    let level = Level::from_csv("$R:5\n0,0,@").unwrap();
    assert_eq!((level.width(), level.tile(Cell::new(2, 0))), (3, Tile::Floor));
    assert_eq!(level.tile(Cell::new(3, 0)), Tile::Wall);
}

#[test]
fn a_csv_title_is_skipped_with_a_warning() {
    let level = Level::from_csv("First steps\n$R:5,@").unwrap();
    assert_eq!((level.title(), level.height(), level.warnings().len()), (Some("First steps"), 1, 1));
    assert_snapshot!(level.warnings()[0], @r"
    warning: `First steps` is no cell, so this line is read as a title
      |
    1 | First steps
      | ^^^^^^^^^^^
    ");
}

#[test]
fn toml_errors_point_into_the_map() {
    let texts = [
        "title = 'Ragged'\nmap = \"\"\"\n$R:5 . @\n# #\n\"\"\"\n",
        "map = \"\"\"\n$R:5 . @\n#    ? #\n\"\"\"\n",
        "map = \"\"\"\n$R:5,,@\n\"\"\"\n",
    ];
    assert_snapshot!(errors(Level::from_toml, &texts), @r"
    error: row 2 is 2 wide, but row 1 is 3 wide
      |
    4 | # #
      |   ^
      |
      = help: every row needs the same number of cells; write floor as `.`

    error: unknown cell `?` in row 2, column 2
      |
    3 | #    ? #
      |      ^
      |
      = help: a cell is one of . # 0 1 2 @ % A-Z a-z, or starts with one of $ ( ) * > ^ + - [ ] | _ ~ /

    error: unknown cell `$R:5,,@` in row 1, column 1
      |
    2 | $R:5,,@
      | ^^^^^^^
      |
      = help: in TOML, spaces separate the cells, and floor is `.`
    ");
}

#[test]
fn a_pasted_character_that_looks_right_is_named() {
    let toml = |line: &str| format!("map = '$R:5 @'\n{line}\n");
    let cases = [
        (toml("format =\u{a0}1"), "special space (U+00A0)", 9),
        (toml("format\u{a0}= 1"), "special space (U+00A0)", 7),
        (toml("format = 1\u{202f}"), "special space (U+202F)", 11),
        (toml("title = 'a'\u{a0}"), "special space (U+00A0)", 12),
        (toml("\u{3000}"), "special space (U+3000)", 1),
        (toml("format = \u{200b}1"), "invisible character (U+200B)", 10),
        (toml("title = “A maze”"), "curly quote (U+201C)", 9),
        ("{\"map\":\u{a0}\"$R:5 @\"}".into(), "special space (U+00A0)", 8),
        ("{\"map\": “$R:5 @”}".into(), "curly quote (U+201C)", 9),
    ];
    for (text, cause, column) in cases {
        let error = Level::parse(&text).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(error.column(), Some(column), "{error}");
    }

    let title = "“Tom’s\u{a0}maze”";
    assert_eq!(Level::parse(&toml(&format!("title = '{title}'"))).unwrap().title(), Some(title));
}

#[test]
fn text_without_quotes_is_not_taken_for_another_type() {
    for title in ["Tom’s", "The maze", "First", "Newcomb", "Inside", "Maze", "迷路"] {
        let error = Level::from_toml(&format!("title = {title}\nmap = '$R:5 @'")).unwrap_err();
        assert!(error.to_string().starts_with("error: text must be quoted"), "{error}");
        assert_eq!(error.column(), Some(9), "{error}");
    }
    let error = Level::from_toml("map = '$R:5 @'\n[[gate]]\nlatch = True").unwrap_err();
    assert!(error.to_string().contains("expected `true`"), "{error}");
}

#[test]
fn toml_errors_point_at_the_key() {
    let texts = [
        "rewind = 1\nmap = '$R:5 @'",
        "rewinds = -1\nmap = '$R:5 @'",
        "deadline = 'soon'\nmap = '$R:5 @'",
        "initial_look = 'shut'\nmap = '$R:5 @'",
        "title = 'No map'",
        "map = \"\"\"\n$R:5 @\n",
    ];
    assert_snapshot!(errors(Level::from_toml, &texts), @r#"
    error: unknown key `rewind`
      |
    1 | rewind = 1
      | ^^^^^^
      |
      = help: did you mean `rewinds`?

    error: invalid value: integer `-1`, expected a whole number from 0 to 4294967295
      |
    1 | rewinds = -1
      |           ^^

    error: invalid type: string "soon", expected a whole number
      |
    1 | deadline = 'soon'
      |            ^^^^^^

    error: unknown value `shut`, expected `open` or `closed`
      |
    1 | initial_look = 'shut'
      |                ^^^^^^

    error: missing key `map`

    error: invalid multi-line basic string, expected `"`
      |
    3 |
      | ^
    "#);
}

#[test]
fn a_newer_format_is_named_before_its_new_keys() {
    assert_snapshot!(errors(Level::from_toml, &["gravity = true\nformat = 3\nmap = '$R:5 @'"]), @r"
    error: format 3 is newer than this version of novikov reads
      |
    2 | format = 3
      |          ^
      |
      = help: upgrade novikov; this version reads up to format 2
    ");
}

#[test]
fn bad_gates() {
    let texts = [
        "map = '$R:5'\n[[gate]]\nsignal = 9\nall = [1]\n[[gate]]\nsignal = 1\nall = [2]\n[[gate]]\nsignal = 2\nall = [1]",
        "map = '$R:5'\n[[gate]]\nsignal = 1\nall = []",
        "map = '$R:5'\n[[gate]]\nsignal = 1\nany = [2]",
    ];
    assert_snapshot!(errors(Level::from_toml, &texts), @r"
    error: the gate for signal 1 is on a cycle of gates
      |
    5 | [[gate]]
      | ^^^^^^^^
      |
      = help: a gate may feed other gates, but never itself

    error: the gate for signal 1 has no inputs
      |
    2 | [[gate]]
      | ^^^^^^^^
      |
      = help: list at least one signal in `all`

    error: unknown key `any`
      |
    4 | any = [2]
      | ^^^
      |
      = help: the keys here are signal, all, none, latch
    ");
}

#[test]
fn a_level_in_json_is_read_and_its_errors_name_the_place() {
    let level = Level::parse("rewinds = 1\nmap = '$R:2 @'").unwrap();
    assert_eq!(Level::parse(&format!("\u{feff} {:#}", serde_json::json!(level))).unwrap(), level);
    let error = |text| Level::parse(text).unwrap_err();
    assert_eq!(error("{\"map\": \"$R:2\",\n\"rewind\": 1}").span().map(|span| span.line), Some(2));
    assert!(error(r#"{"map": "$R:2 ?"}"#).message().contains("row 1, column 2"));
    assert!(error(r#"{"format": 3, "maps": []}"#).message().contains("newer"));
    assert!(error(r#"{"tick_length": 1, "actions": []}"#).message().contains("looks like a program"));
}

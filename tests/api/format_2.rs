//! Compass moves, bumps, gates with `none`, and the keys that only describe a level.

use insta::assert_snapshot;
use novikov::solve::{self, Options, Outcome};
use novikov::{Action, Cell, Error, Level, Limits, Logged, Program, Recording, Study, Verdict};
use serde_json::json;

use crate::{all, check, errors, load, only};

#[test]
fn a_bump_is_a_step_on_the_cell_where_the_robot_stays() {
    let level = "compass = true\nbumps = true\nmap = '$R:2 @'";
    let steps = only(level, "north; east;").robots()[0].steps.clone();
    let seen: Vec<_> = steps.iter().map(|step| (step.action, step.cell, step.bumped)).collect();
    assert_eq!(seen, [(Action::North, Cell::new(0, 0), true), (Action::East, Cell::new(1, 0), false)]);
}

#[test]
fn a_bump_can_be_its_own_cause_or_prevent_itself() {
    assert_eq!(check("bumps = true\nmap = '$R:2 ^:0 [:0'", "fd; fd;").verdict, Verdict::Paradox);
    assert_eq!(all("bumps = true\nmap = '$R:2 ^:0 ]:0'", "fd; fd;").len(), 2);
}

#[test]
fn a_query_finds_a_robot_where_it_stayed() {
    let ((level, program), limits) = (load("bumps = true\nmap = '$R:1 |:0:--:++'", "fd;"), Limits::default());
    let study = Study::new(&level, &program, &limits).unwrap();
    let claim =
        "(bit(0) = 1 & at(0, 0, 1) & !at(1, 0, 1)) | (bit(0) = 0 & at(1, 0, 1) & !at(0, 0, 1))".parse().unwrap();
    assert!(study.always(&claim, &limits).unwrap().holds);
    assert_eq!(study.count(&limits).unwrap().timelines, 2u8.into());
}

#[test]
fn solve_uses_each_rule() {
    let cost = |level: &str| {
        let outcome = solve::solve(&level.parse().unwrap(), &Options::default(), &Limits::default()).unwrap();
        assert!(outcome.solution().map_or(outcome == Outcome::Impossible, |found| found.is_minimal));
        outcome.solution().map(|found| found.cost)
    };
    assert_eq!(cost("compass = true\nmap = '@ $R:9'"), Some(1));
    // A bump turns the robot to the door in one action, where `lt` takes two.
    assert_eq!(cost("compass = true\nbumps = true\nmap = '@ . % $R:9'"), Some(5));
    assert_eq!(cost("bumps = true\nmap = '$R:9 (:3 @'"), Some(4));
    // To walk off the button into its door is a paradox, not a loss that is sure to come.
    assert_eq!(cost("bumps = true\nmap = '$R:9 ^:0 [:0 @'"), None);
    assert_eq!(cost("map = '$R:9 +:0 ~:1:3 [:2 @'\n[[gate]]\nsignal = 2\nall = [0]\nnone = [1]"), None);
    assert_eq!(cost("map = '$R:9 +:0 ~:1:3 . [:2 @'\n[[gate]]\nsignal = 2\nall = [0]\nnone = [1]"), Some(6));
}

#[test]
fn a_compass_move_is_refused_before_anything_runs() {
    let ((level, program), limits) = (load("$R:1,@", "fd;\nrepeat(0) { west; }"), Limits::default());
    let error = level.check_program(&program).unwrap_err();
    assert_snapshot!(error, @r"
    error: `west` is a compass move, which this level doesn't allow
      |
    2 | repeat(0) { west; }
      |             ^^^^
      |
      = help: use `lt`, `rt` and `fd`, or set `compass = true` in the level
    ");
    let refusal = Some(Error::Input(error));
    assert_eq!(novikov::check(&level, &program, &limits).err(), refusal);
    assert_eq!(novikov::timelines(&level, &program, &limits).err(), refusal);
    assert_eq!(Study::new(&level, &program, &limits).err(), refusal);
    assert_eq!(novikov::explain::explain(&level, &program, &limits).err(), refusal);
    assert_eq!(novikov::view::Page::new(&level, &program, &limits).err(), refusal);
    assert_eq!(novikov::replay(&level, &program, &only("$R:1,@", "fd;"), &limits).err(), refusal);
    assert_eq!(solve::solve(&level, &Options::default().starting_with(program), &limits).err(), refusal);

    let log = Program::from_recording(Recording::new(1.0, [Logged::new(2.0, Action::East)])).unwrap();
    assert!(level.check_program(&log).unwrap_err().message().starts_with("actions[0] (`east` at time 2): "));
}

#[test]
fn the_compass_words_still_name_functions() {
    let text = "def(north) { fd; } def(west-wing) { fun(north); } fun(west-wing);";
    assert_eq!(check("$R:1,@", text).verdict, Verdict::Win);
    assert_eq!(Program::parse("north;south;east;west").unwrap().formatted(), "north;\nsouth;\neast;\nwest;\n");
}

#[test]
fn each_value_is_written_in_the_lowest_format_that_holds_it() {
    let gate = "[[gate]]\nsignal = 1\nall = [0]\nnone";
    let keys = ["compass = true", "bumps = true", "author = ''", "description = 'a'", "hint = 'a'", "names.0 = 'a'"];
    let newer = keys.map(String::from).into_iter().chain(["meta.a = 1".into(), format!("{gate} = [2]")]);
    let unused = ["compass = false".into(), "[names]\n[meta]".into(), format!("{gate} = []")];
    for (key, format) in newer.map(|key| (key, 2)).chain(unused.map(|key| (key, 1))) {
        let text = format!("format = 2\nmap = '$R:1 @'\n{key}");
        let level = Level::parse(&text).unwrap();
        assert!(level.to_toml().starts_with(&format!("format = {format}\n")), "{key}");
        assert_eq!([&json!(level)["format"], &json!(only(&text, "fd;"))["format"]], [format; 2], "{key}");
        assert_eq!(
            [level.to_toml(), json!(level).to_string()].map(|text| text.parse()),
            [Ok(level.clone()), Ok(level.clone())]
        );
        assert!(format == 1 || level.to_csv().is_err(), "{key}");
    }
    for (action, format) in [("fd", 1), ("east", 2)] {
        let stored = json!({"format": 2, "tick_length": 1, "actions": [{"time": 0, "action": action}]});
        let program = Program::parse(&stored.to_string()).unwrap();
        assert_eq!(json!(program)["format"], format);
        assert_eq!(Program::parse(&json!(program).to_string()), Ok(program));
    }
}

#[test]
fn meta_survives_conversion() {
    let level = Level::load("tests/data/format-2/level.toml").unwrap();
    let expected = json!({
        "par": 5, "made": "2026-12-25", "odd key": [1.5, "two", {"three": true}], "editor": {"zoom": 2.0, "layers": []}
    });
    assert_eq!(json!(level.meta()), expected);
    assert!(level.to_builder().build().unwrap().to_toml().contains("\nmade = 2026-12-25\n"));
    let by_json = Level::parse(&json!(level).to_string()).unwrap();
    assert_eq!(json!(Level::parse(&by_json.to_toml()).unwrap().meta()), expected);

    let with = |meta: serde_json::Value| level.to_builder().meta(meta.as_object().unwrap().clone()).build();
    let odd = with(json!({"map": "\"\"\"\r\n", "": {"a.b\n": [[{}], []]}, "gate": [{"a": 1}]})).unwrap();
    assert_eq!(Level::parse(&odd.to_toml()), Ok(odd));
    for lost in [json!(null), json!(u64::MAX), (0..30).fold(json!(1), |inner, _| json!([inner]))] {
        assert!(with(json!({"a": lost})).is_err());
    }
}

#[test]
fn bad_keys_are_errors_at_their_place() {
    assert_snapshot!(errors(Level::from_toml, &[
        "map = '$R:1'\n[[gate]]\nsignal = 1\nall = [0]\nnone = [1]",
        "map = '$R:1'\n[[gate]]\nsignal = 1\nall = []\nnone = [0]",
        "map = '$R:1'\n[names]\nvault = 24",
        "map = '$R:1'\n[names]\n1 = \"a\\nb\"",
        "map = '$R:1'\n[meta]\npar = inf",
        "map = '$R:1'\nbump = true",
    ]), @r#"
    error: the gate for signal 1 is on a cycle of gates
      |
    2 | [[gate]]
      | ^^^^^^^^
      |
      = help: a gate may feed other gates, but never itself

    error: the gate for signal 1 has no inputs but those in `none`
      |
    2 | [[gate]]
      | ^^^^^^^^
      |
      = help: list at least one signal in `all`

    error: `vault` in `names` is not the number of a signal
      |
    3 | vault = 24
      | ^^^^^
      |
      = help: write the number first, as in `24 = "vault"`

    error: the name of signal 1 has a line break or another control character
      |
    3 | 1 = "a\nb"
      |     ^^^^^^

    error: `par` in `meta` is inf, which JSON can't hold
      |
    2 | [meta]
      | ^^^^^^

    error: unknown key `bump`
      |
    2 | bump = true
      | ^^^^
      |
      = help: did you mean `bumps`?
    "#);
}

#[test]
fn a_format_that_is_too_low_gets_a_warning() {
    let warnings = Level::parse("format = 1\nbumps = true\nmap = '$R:1 @'").unwrap().warnings();
    assert_eq!(
        warnings.iter().map(|warning| warning.message()).collect::<Vec<_>>(),
        ["format 1 has no `bumps`, so this is read as format 2"]
    );
}

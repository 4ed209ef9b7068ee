//! `novikov cases` and `novikov test`, with engines that are shell scripts.

use std::process::Command;

use novikov::{Level, Program};
use serde_json::Value;

/// Cases that are always won, so that an engine can be right without knowing any rule.
const TRIVIAL: [&str; 6] = ["--tiles", "", "--actions", "sleep,lt", "--without", "control-flow"];

fn novikov(arguments: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_novikov")).args(arguments).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, errors)
}

/// Tests an engine that runs `on_turn` for a program with `lt`, and otherwise says "win".
fn test(flags: &[&str], on_turn: &str) -> (i32, String, String) {
    let script = format!(r#"while read -r line; do case "$line" in *'lt;'*) {on_turn};; *) echo '"win"';; esac; done"#);
    novikov(&[&["test", "--count", "20"], &TRIVIAL[..], flags, &["--", "sh", "-c", &script]].concat())
}

#[test]
fn the_lines_are_the_cases_of_the_library() {
    let (code, out, errors) =
        novikov(&["cases", "--count", "12", "--seed", &crate::common::generate::seed().to_string()]);
    assert_eq!((code, out.lines().count()), (0, 12));
    assert!(errors.contains("12 cases exercised") && errors.contains("Never exercised"), "{errors}");
    for (line, case) in out.lines().zip(crate::USUAL.iter()) {
        let line: Value = serde_json::from_str(line).unwrap();
        assert_eq!(Level::from_toml(line["level"].as_str().unwrap()).unwrap(), case.level);
        assert_eq!(Program::parse(line["program"].as_str().unwrap()).unwrap(), case.program);
        assert_eq!(line["verdict"], case.verdict().to_string());
        assert_eq!((&line["timelines"], &line["winning"]), (&case.timelines.len().into(), &case.winning().into()));
        assert_eq!(line["runs"].as_array().unwrap().len(), case.timelines.len());
    }
}

#[test]
fn a_right_engine_passes_and_a_wrong_one_gets_the_smallest_case() {
    let (code, out, _) = test(&[], r#"echo '{"timelines": 1}'"#);
    assert!(code == 0 && out.contains("agrees") && out.contains("Never exercised: lose"), "{out}");

    let (code, out, _) = test(&["--json"], r#"echo '"lose"'"#);
    let failure = &serde_json::from_str::<Value>(&out).unwrap()["failure"];
    assert_eq!(
        (code, &failure["case"]["program"], &failure["difference"]["kind"]),
        (1, &"lt;\n".into(), &"verdict".into())
    );
}

#[test]
fn a_crash_a_hang_and_a_stray_line_each_fail_their_case() {
    for (flags, on_turn, parts) in [
        (&[][..], "echo dizzy >&2; exit 7", ["exit status: 7", "dizzy"]),
        (&[], "echo hello", ["no answer", "hello"]),
        (
            &["--patience", "1", "--length", "1", "--energy", "1", "--width", "1", "--height", "1"],
            "read -r more",
            ["no line in 1s", "flush"],
        ),
    ] {
        let (code, out, _) = test(flags, on_turn);
        assert!(code == 1 && out.contains("\n\nlt;\n\n") && parts.iter().all(|part| out.contains(part)), "{out}");
    }
}

#[test]
fn bad_input_and_limits_are_no_verdict() {
    assert_eq!(novikov(&["test", "/no/such/engine"]).0, 2);
    assert_eq!(novikov(&["cases", "--only", "paradx"]).0, 2);
    assert_eq!(novikov(&["cases", "--width", "4-2"]).0, 2);
    assert_eq!(novikov(&["cases", "--timeout", "0"]).0, 3);
    let (code, out, _) = novikov(&["test", "--timeout", "0.3", "--", "sh", "-c", "read -r a; read -r b"]);
    assert_eq!((code, &*out), (3, ""));
}

//! `novikov explain`

use std::process::Command;

/// The exit code, standard output and standard error of explaining Newcomb's level.
fn explain(arguments: &str) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_novikov"))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/levels"))
        .args(["explain", "newcomb.toml"])
        .args(arguments.split_whitespace())
        .output()
        .expect("the command runs");
    let text = |bytes| String::from_utf8(bytes).expect("UTF-8");
    (output.status.code().expect("an exit code"), text(output.stdout), text(output.stderr))
}

#[test]
fn it_exits_as_check_does_in_every_format() {
    let programs = [
        ("", 0, "win"),
        ("programs/newcomb-straight.robot", 1, "paradox"),
        ("programs/newcomb-no-branch.robot", 1, "lose"),
    ];
    for (program, code, verdict) in programs {
        let json = format!("{{\"format\":1,\"verdict\":\"{verdict}\"");
        let openings = [
            ("", verdict),
            ("--json", &json),
            ("--format json", &json),
            ("--format dot", "digraph"),
            ("--format mermaid", "flowchart"),
        ];
        for (format, opening) in openings {
            let (exit, out, _) = explain(&format!("{program} {format}"));
            assert!(exit == code && out.starts_with(opening), "{program} {format}: exit {exit}\n{out}");
        }
    }
    assert_eq!(explain("--timeout 0").0, 3);
}

#[test]
fn it_answers_a_question_about_any_timeline() {
    let holds = |number: u32| {
        let (_, out, _) =
            explain(&format!("programs/newcomb-no-branch.robot --why door:2,2@2 --timeline {number} --json"));
        serde_json::from_str::<serde_json::Value>(&out).expect("JSON")["holds"].as_bool().expect("an answer")
    };
    assert_ne!(holds(1), holds(2));
    assert!(explain("--why signal:0@-6").1.starts_with("Signal 0 is off at tick -6:"));
    let (exit, out, error) = explain("programs/newcomb-straight.robot --why signal:0@2");
    assert!(exit == 1 && out.is_empty() && error.contains("paradox"));
}

#[test]
fn a_bad_question_is_bad_input() {
    for (arguments, complaint) in [
        ("--why door", "expected signal:N@TICK"),
        ("--why door:0,0@1", "there is no door at (0, 0)"),
        ("--why signal:0@1 --timeline 2", "there is no timeline 2"),
        ("--timeline 1", "--why"),
    ] {
        let (exit, _, error) = explain(arguments);
        assert!(exit == 2 && error.contains(complaint), "{arguments}: exit {exit}\n{error}");
    }
}

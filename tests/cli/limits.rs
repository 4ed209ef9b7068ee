//! The limits hold outside the solver too. `tests/peak.rs` measures the memory.

use std::process::Child;
use std::time::Duration;

use crate::{Folder, PLAIN};

/// The exit code of a command whose pipes nobody serves. The long wait only turns a hang into a failure.
fn unattended(mut child: Child) -> Option<i32> {
    for _ in 0..1200 {
        if let Some(status) = child.try_wait().unwrap() {
            return status.code();
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    child.kill().unwrap();
    child.wait().unwrap().code()
}

#[test]
fn fmt_and_convert_keep_the_limits() {
    let deep = "repeat(1){".repeat(250) + &"fd;".repeat(5000) + &"}".repeat(250);
    let folder = Folder::with(&[("deep", &deep), ("map.csv", PLAIN)]);
    let before = folder.contents();
    for arguments in ["fmt deep --timeout 0", "fmt --write deep --memory 1", "convert map.csv map.toml --timeout 0"] {
        let ran = folder.run(arguments);
        assert_eq!((ran.code, ran.out.len()), (3, 0), "{arguments}");
    }
    assert!(folder.contents() == before);
}

#[test]
fn the_time_out_ends_output_that_is_not_finished() {
    let folder = Folder::with(&[("long.toml", "solution = 'forever { lt; }'\nmap = '$R:50000 . @'")]);
    assert_eq!(unattended(folder.command("check long.toml --json --timeout 2").spawn().unwrap()), Some(3));
}

#[test]
fn the_time_out_ends_a_wait_for_input() {
    let folder = Folder::with(&[("map.csv", PLAIN)]);
    assert_eq!(unattended(folder.command("check map.csv - --timeout 0.1").spawn().unwrap()), Some(3));
    assert_eq!(unattended(folder.command("play map.csv --json --timeout 0.1").spawn().unwrap()), Some(3));
}

#[test]
fn needed_code_beyond_the_budget_is_named_without_its_evidence() {
    let folder = Folder::with(&[("level.toml", include_str!("../data/faults/explain-memory.toml"))]);
    let ran = folder.run("explain level.toml --json --memory 64");
    assert_eq!(ran.code, 0, "{}", ran.err);
    let explanation = &ran.json_lines()[0];
    let [told, untold] = ["needed", "more_needed"].map(|key| explanation[key].as_array().unwrap().len());
    assert!(told > 0 && told + untold == 119, "{told} and {untold}");
    assert!(ran.out.len() < 16 << 20, "{} bytes", ran.out.len());
}

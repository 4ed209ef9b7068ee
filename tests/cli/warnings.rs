//! Likely mistakes, as the command reports them.

use crate::{Folder, PLAIN};

#[test]
fn a_win_without_a_target_is_not_silent() {
    let ran = Folder::with(&[("map.csv", "$R:3,.,.\n")]).feed("check map.csv -", "stop;");
    assert!(ran.code == 0 && ran.err.starts_with("warning: map.csv: the level has no target"), "{}", ran.err);
}

#[test]
fn an_empty_recording_is_refused_and_an_empty_program_gets_a_warning() {
    let folder = Folder::with(&[("map.csv", PLAIN), ("log.json", ""), ("blank.JSON", " \n"), ("empty", "// soon\n")]);
    for name in ["log.json", "blank.JSON"] {
        assert!(folder.run(&format!("check map.csv {name}")).refusal().contains("empty, so it holds no recording"));
    }
    let ran = folder.run("check map.csv empty");
    assert!(ran.code == 1 && ran.err.contains("the program is empty"), "{}", ran.err);
}

#[test]
fn a_fault_in_a_stored_solution_is_placed_in_the_file() {
    let level = |last: &str| format!("title = 'T'\nmap = '$R:9 @'\nsolution = '''\nfd;\n  {last}\n'''\n");
    let folder = Folder::with(&[("error.toml", &level("fdd;")), ("warning.toml", &level("ifOpen { lt; }"))]);
    assert!(folder.run("check error.toml").refusal().contains("error.toml:5:3"));
    assert!(folder.run("check warning.toml").err.contains("warning.toml:5:3"));
}

//! The command's flags and JSON. A snapshot may gain lines; one that loses or changes a line breaks users.

use std::path::Path;
use std::process::Command;

/// Each further value of a flag gets a line of its own, so that adding one changes no line.
const VALUES_ON_A_LINE: usize = 17;

fn novikov(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_novikov")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn commands() -> Vec<String> {
    let help = novikov(&["-h"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.map(|line| line.split_whitespace().next().unwrap().into()).filter(|name| name != "help").collect()
}

/// The values that a line of help lists.
fn choices(line: &str) -> Option<&str> {
    line.split_once("[possible values: ")?.1.split(']').next()
}

#[test]
fn flags() {
    let mut lines = Vec::new();
    for command in commands() {
        for line in novikov(&[&command, "-h"]).lines().map(str::trim).filter(|line| line.starts_with(['-', '<', '['])) {
            let flag = format!("{command} {}", line.split("  ").next().unwrap());
            let values: Vec<_> = choices(line).into_iter().flat_map(|values| values.split(", ")).collect();
            let (first, later) = values.split_at(values.len().min(VALUES_ON_A_LINE));
            lines.push(if first.is_empty() { flag.clone() } else { format!("{flag}: {}", first.join(", ")) });
            lines.extend(later.iter().map(|value| format!("{flag}: {value}")));
        }
    }
    insta::assert_snapshot!(lines.join("\n"));
}

/// `NOVIKOV_BLESS=1` writes the files instead.
#[test]
fn the_published_schemas_are_those_of_the_types() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/schemas");
    let help = novikov(&["schema", "-h"]);
    let names: Vec<_> = choices(&help).unwrap().split(", ").collect();
    for name in &names {
        let (path, schema) = (folder.join(format!("{name}.json")), novikov(&["schema", name]));
        if std::env::var_os("NOVIKOV_BLESS").is_some() {
            std::fs::write(&path, &schema).unwrap();
        }
        assert!(std::fs::read_to_string(&path).unwrap() == schema, "{} is not what the types give", path.display());
    }
    assert_eq!(folder.read_dir().unwrap().count(), names.len(), "a schema has gone");
}

#[test]
fn completions_know_every_command() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = novikov(&["completions", shell]);
        assert!(
            commands().iter().all(|command| script.contains(command)) && script.contains("initial-look"),
            "{shell}"
        );
    }
}

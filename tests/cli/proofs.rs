//! What the files and the JSON of `prove` and `verify` claim.

use serde_json::{Value, json};

use crate::{Folder, PARADOX};

#[test]
fn evidence_of_a_claim_names_no_verdict() {
    let folder = Folder::with(&[("level.csv", "$R:2,|:0:--:++,@\n"), ("solution.txt", "fd; fd;")]);
    assert_eq!(folder.run("check level.csv --json").json_lines()[0]["verdict"], "lose");
    assert_eq!(folder.run("prove level.csv --always win|crash --output proof").code, 0);
    let said = &folder.run("verify level.csv --evidence proof --json").json_lines()[0];
    assert_eq!([&said["verdict"], &said["holds"], &said["objection"]], [&Value::Null, &json!(true), &Value::Null]);
}

/// drat-trim takes the first `cnf N M` of a file for its header, even in a comment.
#[test]
fn no_text_of_a_user_comes_before_the_header() {
    let level = novikov::Level::from_csv(PARADOX).unwrap().to_builder().title("p cnf 1 1 0").build().unwrap();
    let folder = Folder::with(&[("level.toml", &level.to_toml()), ("program", "// p cnf 1 1 0\nrepeat(4) { fd; }")]);
    folder.run("prove level.toml program --output proof");
    for formula in [folder.read("proof.cnf").unwrap(), folder.run("export level.toml program").out] {
        let first = formula.lines().find(|line| line.contains("cnf")).unwrap();
        assert!(first.starts_with("p cnf ") && !first.contains("cnf 1 1 0"), "{first}");
    }
    assert!(folder.read("proof.cnf").unwrap().contains("// p cnf 1 1 0"));
}

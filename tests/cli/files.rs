//! Nothing that a user wrote is lost.

use insta::assert_snapshot;
use novikov::Level;

use crate::{Folder, LOOP, PARADOX, PLAIN, WALK};

#[test]
fn convert_goes_both_ways_and_takes_the_solution_along() {
    let folder = Folder::with(&[("in/map.csv", LOOP), ("in/solution.txt", WALK), ("out/.keep", "")]);
    let printed = folder.run("convert in/map.csv").out;
    assert_eq!(Level::from_toml(&printed).unwrap().solution(), Some(WALK));
    assert_eq!(folder.run("convert in/map.csv level.toml").code, 0);
    assert_eq!(folder.read("level.toml"), Some(printed));
    assert_eq!(folder.run("convert level.toml out/map.csv").code, 0);
    assert_eq!([folder.read("out/map.csv"), folder.read("out/solution.txt")], [Some(LOOP.into()), Some(WALK.into())]);
}

#[test]
fn convert_refuses_to_drop_or_overwrite_anything() {
    let folder = Folder::with(&[
        ("rich.toml", "rewinds = 1\ndeadline = 9\nmap = '$R:9 @'"),
        ("solved.toml", "solution = 'fd;'\nmap = '$R:9 @'"),
        ("map.csv", PLAIN),
        ("solution.txt", WALK),
    ]);
    let refused = ["rich.toml map.csv", "solved.toml", "solved.toml map.csv"];
    assert_snapshot!(refused.map(|arguments| folder.run(&format!("convert {arguments}")).refusal()).concat(), @r"
    error: rich.toml: CSV can't hold this level's rewinds, deadline
     |
     = help: keep it as TOML
    error: CSV can't hold this level's solution; name an output file, and it goes into solution.txt beside that
    error: solution.txt holds another program; write the level to another folder
    ");
    assert_eq!([folder.read("map.csv"), folder.read("solution.txt")], [Some(PLAIN.into()), Some(WALK.into())]);
}

#[test]
fn text_that_is_not_utf_8_opens_with_a_warning_and_is_never_written_back() {
    let folder = Folder::with(&[("plain.csv", PLAIN), ("walk", WALK)]);
    folder.save("solution.txt", b"// caf\xe9\nfd;   fd; fd; fd;\n");
    folder.save("titled.toml", b"title = 'caf\xe9'\nmap = '$R:9 . . . @'\n");
    for arguments in ["check plain.csv", "check titled.toml walk", "check ."] {
        let ran = folder.run(arguments);
        assert!(ran.code == 0 && ran.err.contains("save the file as UTF-8"), "{arguments}: {}", ran.err);
    }
    let before = folder.contents();
    for (arguments, place) in [
        ("fmt --write walk solution.txt", "solution.txt:1:7"),
        ("fmt solution.txt", "solution.txt:1:7"),
        ("solve plain.csv --hint solution.txt", "solution.txt:1:7"),
        ("convert plain.csv new.toml", "solution.txt:1:7"),
        ("convert titled.toml new.csv", "titled.toml:1:13"),
        ("convert titled.toml --json", "titled.toml:1:13"),
    ] {
        let message = folder.run(arguments).refusal();
        assert!(message.contains(place) && message.contains("save the file as UTF-8"), "{arguments}: {message}");
    }
    assert_eq!(folder.contents(), before);
}

#[test]
fn no_output_replaces_an_input() {
    let level = "# A comment\nsolution = 'fd;'\nmap = '$R:1 @'\n";
    let folder = Folder::with(&[
        ("n.toml", level),
        ("n.cnf", level),
        ("n.svg", level),
        ("map.csv", PLAIN),
        ("solution.txt", WALK),
    ]);
    std::fs::hard_link(folder.0.path().join("n.toml"), folder.0.path().join("alias")).unwrap();
    let before = folder.contents();
    for arguments in [
        "export n.toml -o n.toml",
        "export n.toml -o ./n.toml",
        "export n.toml -o alias",
        "export map.csv -o solution.txt",
        "export n.toml solution.txt -o solution.txt",
        "prove n.cnf -o n",
        "view n.svg -o n.svg",
        "convert n.toml n.toml",
        "convert map.csv map.csv --to toml",
        "convert map.csv solution.txt",
    ] {
        assert!(folder.run(arguments).refusal().contains("is an input"), "{arguments}");
    }
    let program = std::fs::File::open(folder.0.path().join("solution.txt")).unwrap();
    assert_eq!(
        folder.command("export n.toml - -o solution.txt").stdin(program).output().unwrap().status.code(),
        Some(2)
    );
    assert_eq!(folder.contents(), before);

    let folder = Folder::with(&[("n.toml", level)]);
    assert!(folder.run("convert n.toml solution.txt").refusal().contains("needs another name"));
}

#[test]
fn prove_leaves_only_the_evidence_of_its_own_verdict() {
    let folder = Folder::with(&[("win.csv", PLAIN), ("lose.csv", LOOP), ("paradox.csv", PARADOX), ("walk", WALK)]);
    let evidence = |level: &str| -> Vec<String> {
        folder.run(&format!("prove {level}.csv walk -o out"));
        folder.contents().into_keys().filter(|name| name.starts_with("out")).collect()
    };
    assert_eq!(evidence("win"), ["out.cnf", "out.drat", "out.witness.json"]);
    assert_eq!(evidence("lose"), ["out.witness.json"]);
    assert_eq!(evidence("paradox"), ["out.cnf", "out.drat"]);
}

#[test]
fn convert_writes_no_carriage_return_into_a_solution() {
    let toml = "map = '$R:9 . @'\nsolution = \"\"\"\nfd;\nfd;\n\"\"\"\n";
    let folder = Folder::with(&[
        ("lf.toml", toml),
        ("crlf.toml", &toml.replace('\n', "\r\n")),
        ("map.csv", "$R:9,,@\r\n"),
        ("solution.txt", "fd;\r\nfd;\r\n"),
    ]);
    let expected = folder.run("convert lf.toml --to toml").out;
    assert_eq!(folder.run("convert crlf.toml --to toml").out, expected);
    assert_eq!(folder.run("convert map.csv").out, expected);
    assert_eq!(folder.run("convert lf.toml again.csv").code, 0, "solution.txt holds the same program");
}

#[test]
fn fmt_keeps_a_files_line_endings() {
    let laid_out = "// go\r\nrepeat(2) {\r\n    fd;\r\n\r\n    lt;\r\n}\r\n";
    let folder = Folder::with(&[("neat", laid_out), ("rough", "// go\r\nrepeat(2){fd;\r\n\r\nlt}")]);
    assert_eq!(["neat", "rough"].map(|name| folder.run(&format!("fmt --check {name}")).code), [0, 1]);
    assert_eq!(folder.run("fmt --write rough").code, 0);
    assert_eq!(folder.read("rough").unwrap(), laid_out);
}

#[test]
fn fmt_never_makes_a_file_too_large_to_read() {
    let deep = "repeat(1){".repeat(250) + &"fd;".repeat(30_000) + &"}".repeat(250);
    let folder = Folder::with(&[("deep", &deep)]);
    assert!(folder.run("fmt --write deep").refusal().contains("could not be read again"));
    assert_eq!(folder.read("deep"), Some(deep));
}

#[test]
fn control_characters_of_a_program_pass_through_standard_output() {
    let program = "fd; // \x1b[1m \x07 bold\n";
    assert_eq!(Folder::with(&[]).feed("fmt -", program).out, program);
}

//! Writing a file changes its content, and nothing else.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Duration;

use crate::{Folder, PLAIN, WALK};

/// With what `export map.csv` prints.
fn folder() -> (Folder, String) {
    let folder = Folder::with(&[("map.csv", PLAIN), ("solution.txt", WALK), ("old", "earlier\n"), ("sub/.keep", "")]);
    let formula = folder.run("export map.csv").out;
    (folder, formula)
}

fn shell(folder: &Folder, script: &str) {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).env("N", env!("CARGO_BIN_EXE_novikov")).current_dir(folder.0.path());
    assert!(shell.status().unwrap().success(), "{script}");
}

#[test]
fn an_open_descriptor_is_written_in_its_turn() {
    for (name, number, redirect) in [("stdout", 1, ">>"), ("stdout", 1, ">"), ("stderr", 2, ">"), ("fd/3", 3, ">>")] {
        let (folder, formula) = folder();
        let say = format!("echo word >&{number}");
        shell(&folder, &format!("{{ {say}; \"$N\" export map.csv -o /dev/{name}; {say}; }} {number}{redirect} old"));
        let kept = if redirect == ">>" { "earlier\n" } else { "" };
        assert_eq!(folder.read("old").unwrap(), format!("{kept}word\n{formula}word\n"), "{name} {redirect}");
    }
}

#[test]
fn a_read_only_file_is_neither_replaced_nor_deleted() {
    let (folder, _) = folder();
    folder.save("lose.csv", b"$R:9,#,@");
    folder.save("out.cnf", b"fd;fd;");
    fs::set_permissions(folder.0.path().join("out.cnf"), Permissions::from_mode(0o444)).unwrap();
    let before = folder.contents();
    for arguments in ["export map.csv -o out.cnf", "prove lose.csv -o out", "fmt --write out.cnf"] {
        assert!(folder.run(arguments).refusal().contains("read-only"), "{arguments}");
    }
    assert_eq!(folder.contents(), before);
}

#[test]
fn links_stay_links() {
    let (folder, formula) = folder();
    let path = |name| folder.0.path().join(name);
    for (link, target) in [("first", "sub/second"), ("sub/second", "new"), ("circle", "circle")] {
        symlink(target, path(link)).unwrap();
    }
    fs::hard_link(path("old"), path("twin")).unwrap();
    assert_eq!(
        ["first", "twin", "circle"].map(|name| folder.run(&format!("export map.csv -o {name}")).code),
        [0, 0, 2]
    );
    assert!(["first", "sub/second", "circle"].iter().all(|link| path(link).is_symlink()));
    assert_eq!(["sub/new", "old", "twin"].map(|name| folder.read(name).unwrap()), [&*formula; 3]);
}

#[test]
fn a_file_keeps_its_owner_and_mode() {
    let (folder, formula) = folder();
    let path = folder.0.path().join("old");
    // Only the superuser can give a file away.
    _ = chown(&path, Some(1234), Some(4321));
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    let identity = || path.metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = identity();
    folder.run("export map.csv -o old");
    assert_eq!((identity(), folder.read("old")), (before, Some(formula)));
}

#[test]
fn an_interrupted_command_leaves_no_draft() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let (folder, _) = folder();
        // The command drafts the formula, and then waits for this pipe to be read.
        shell(&folder, "mkfifo out.drat");
        let files = || folder.0.path().read_dir().unwrap().count();
        let before = files();
        let mut child = folder.command("prove map.csv -o out --timeout 60").spawn().unwrap();
        while files() == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        shell(&folder, &format!("kill -{name} {}", child.id()));
        assert_eq!((child.wait().unwrap().signal(), files()), (Some(number), before));
    }
}

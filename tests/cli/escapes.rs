//! A user's text can't steer a terminal.

use crate::Folder;

#[test]
fn no_control_code_of_a_users_gets_into_words_for_people() {
    const CODES: &str = "\x1b]0;x\x07\x1b[8m\u{9b}2J";
    let spelled = r"\u001b]0;x\u0007\u001b[8m\r\u009b2J";
    let level = format!("title = \"{spelled}\"\ndescription = \"{spelled}\"\nhint = \"{spelled}\"\nmap = '$R:9 # @'");
    let folder = Folder::with(&[
        ("level.toml", &level),
        ("crash", &format!("/* {CODES} */ fd; // {CODES}\n")),
        ("typo", &format!("/* {CODES} */ fdd; // {CODES}\n")),
        ("key.json", &format!("{{\"{spelled}\": 1}}")),
        ("keys", "hint\nload key.json\n"),
    ]);
    let name = format!("{CODES}.csv");
    let has_odd_name = std::fs::write(folder.0.path().join(&name), "$R:9,?").is_ok();
    let named = [format!("check {name} crash"), format!("check level.toml {name}.gone"), "check .".into()];
    let others = ["play level.toml", "check level.toml typo", "check key.json"].map(String::from);
    for arguments in others.iter().chain(named.iter().filter(|_| has_odd_name)) {
        let keys = std::fs::File::open(folder.0.path().join("keys")).unwrap();
        // With colour forced, nothing strips standard error.
        let output =
            folder.command(arguments).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").stdin(keys).output().unwrap();
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let is_raw = ["\x1b]", "\x07", "\x1b[8m", "\u{9b}", "\r"].iter().any(|code| shown.contains(code));
        assert!(!is_raw && shown.contains("␛]0;x␇"), "{arguments:?}: {shown:?}");
    }
}

#[test]
fn the_commands_own_colours_get_through() {
    let folder = Folder::with(&[("map.csv", "$R:1,@"), ("solution.txt", "fd;")]);
    let output = folder.command("check map.csv").env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(output.stdout.starts_with(b"\x1b[1m\x1b[32mwin\x1b[0m: "), "{output:?}");
}

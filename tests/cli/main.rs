//! The command, run as a user runs it.

#![cfg(feature = "cli")]

#[path = "../common/families.rs"]
mod families;

#[cfg(unix)]
mod destinations;
mod escapes;
mod files;
mod folders;
mod limits;
mod play;
mod proofs;
mod research;
mod warnings;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use insta::assert_snapshot;
use novikov::Timeline;
use serde_json::Value;
use tempfile::TempDir;

const PLAIN: &str = "$R:9,,,,@\n";
/// Two timelines, one of them won.
const LOOP: &str = "$R:9,[:0,>:-5,+:0,@\n";
const PARADOX: &str = "$R:9,]:0,>:-5,+:0,@\n";
const WALK: &str = "repeat(4) { fd; }\n";

/// A temporary folder to run the command in.
struct Folder(TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        Folder(folder)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_novikov"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    fn feed(&self, arguments: &str, input: &str) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), out, err }
    }

    fn save(&self, name: &str, bytes: &[u8]) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    /// The name and content of every file at the top.
    fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = self.0.path().read_dir().unwrap().map(Result::unwrap);
        let files = entries
            .filter_map(|entry| Some((entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).ok()?)));
        files.collect()
    }

    fn read(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(self.0.path().join(name)).ok()
    }
}

impl Ran {
    fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The message, once it is clear that the command refused and gave no answer.
    #[track_caller]
    fn refusal(self) -> String {
        assert_eq!((self.code, self.out.as_str()), (2, ""), "{}", self.err);
        self.err
    }
}

#[test]
fn the_json_contract() {
    for (level, verdict, code, timelines, winning) in
        [(PLAIN, "win", 0, 1, 1), (LOOP, "lose", 1, 2, 1), (PARADOX, "paradox", 1, 0, 0)]
    {
        let folder = Folder::with(&[("map.csv", level), ("walk", WALK)]);
        let [check, count, list] =
            ["check", "count", "timelines"].map(|command| folder.run(&format!("{command} map.csv walk --json")));
        assert_eq!([check.code, count.code, list.code], [code, 0, 0]);
        let [check, count] = [check, count].map(|ran| serde_json::from_str::<Value>(&ran.out).unwrap());
        assert_eq!(check["verdict"], verdict);
        assert_eq!(count["timelines"], timelines.to_string());
        assert_eq!(count["winning"], winning.to_string());
        let won: Vec<_> = list.json_lines().iter().map(|line| line["won"].as_bool().unwrap()).collect();
        assert_eq!((won.len(), won.iter().filter(|&&won| won).count()), (timelines, winning));

        let check = &folder.run("check map.csv walk --json --witness").json_lines()[0];
        let witness: Option<Timeline> = serde_json::from_value(check["witness"].clone()).unwrap();
        assert_eq!(witness.map(|witness| witness.is_won()), (timelines > 0).then_some(code == 0));
    }
}

#[test]
fn check_tells_people_the_verdict_the_reason_and_the_path() {
    let folder = Folder::with(&[("map.csv", "0,0,0,0\n$R:9,,,1\n0,0,@,0\n")]);
    assert_snapshot!(folder.feed("check map.csv -", "fd; fd; rt; fd;").out, @r"
    win: in every timeline, each target is reached and no robot is harmed

    #     # #  #
    $R:9→ → ↓  1
    #     # @• #
    ");
    assert_snapshot!(folder.feed("check map.csv -", "forever {\n  fd;\n}").out, @r"
    lose: there is a timeline in which the robot walks into lava at (3, 1) at tick 3 (line 2)

    #     # # #
    $R:9→ → → 1✗
    #     # @ #
    ");
}

#[test]
fn colour_is_only_for_those_who_ask() {
    let folder = Folder::with(&[("map.csv", PLAIN), ("solution.txt", WALK)]);
    assert!(!folder.run("check map.csv").out.contains('\x1b'));
    let forced = folder.command("check map.csv").env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
    assert!(forced.stdout.contains(&0x1b));
}

#[test]
fn bad_input_exits_2_and_names_its_file() {
    let folder = Folder::with(&[("map.csv", PLAIN), ("bad.csv", "$R:9,?\n"), ("walk", WALK), ("slip", "fd;\nlok;\n")]);
    for (arguments, named) in [
        ("bad.csv walk", "bad.csv:1:6"),
        ("map.csv slip", "slip:2:1"),
        ("absent.csv walk", "absent.csv"),
        ("map.csv absent", "absent"),
        ("walk map.csv", "looks like a program"),
        ("map.csv", "no program"),
        ("map.csv walk --timeout soon", "--timeout"),
    ] {
        for command in ["check", "count", "timelines"] {
            let message = folder.run(&format!("{command} {arguments} --json")).refusal();
            assert!(message.contains(named), "{command} {arguments}: {message}");
        }
    }
    assert!(folder.feed("check map.csv -", "lok;").refusal().contains("standard input:1:1"));
    assert!(folder.run("").refusal().contains("Usage"));
}

#[test]
fn a_limit_exits_3_with_no_answer() {
    let folder = Folder::with(&[("map.csv", "$R:100000,@\n"), ("solution.txt", "forever { lt; }")]);
    for arguments in ["check --timeout 0", "count --timeout 0", "timelines --timeout 0", "check --memory 0"] {
        let ran = folder.run(&format!("{arguments} map.csv --json"));
        assert_eq!((ran.code, ran.out.as_str()), (3, ""), "{arguments}");
    }
}

#[test]
fn warnings_stay_out_of_the_json() {
    let folder = Folder::with(&[("map.csv", "A title\n$R:1,@\n"), ("solution.txt", "ifOpen { fd; }")]);
    let ran = folder.run("check map.csv --json");
    assert_eq!((ran.code, ran.json_lines().len(), ran.err.matches("warning:").count()), (0, 1, 2));
}

#[test]
fn a_closed_pipe_ends_an_endless_list_quietly() {
    let doors: String = (0..60).map(|bit| format!(",|:{bit}:--:-+")).collect();
    let folder = Folder::with(&[("map.csv", &format!("$R:120,@{doors}")), ("solution.txt", "forever { look; fd; }")]);
    // The time-out only turns a hang into a failure.
    let mut child = folder.command("timelines map.csv --json --timeout 120").spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&first).unwrap()["won"], true);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()), (Some(0), ""));
}

#[test]
fn a_closed_pipe_keeps_the_verdict_in_the_exit_code() {
    let folder = Folder::with(&[("map.csv", LOOP)]);
    let mut child = folder.command("check map.csv -").spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(WALK.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), vec![]));
}

#[test]
fn the_program_is_the_argument_or_the_stored_solution_or_the_file_beside() {
    let toml = "solution = 'lt;'\nmap = '$R:9 . . . @'";
    let folder = Folder::with(&[("a/map.csv", PLAIN), ("a/level.toml", toml), ("a/solution.txt", WALK)]);
    assert_eq!(folder.run("check a/map.csv").code, 0);
    assert_eq!(folder.feed("check a/map.csv -", "lt;").code, 1);
    assert_eq!(folder.run("check a/level.toml").code, 1);
    assert_eq!(folder.run("check a/level.toml a/solution.txt").code, 0);
}

#[test]
fn a_recording_goes_where_a_program_does() {
    let log = |x| {
        format!(r#"{{"tick_length": 1, "actions": [{{"time": 2, "action": "fd", "cell": {{"x": {x}, "y": 0}}}}]}}"#)
    };
    let folder = Folder::with(&[("map.csv", "$R:9,@\n"), ("log.json", &log(1))]);
    assert_eq!(folder.run("check map.csv log.json").code, 0);
    let ran = folder.feed("check map.csv - --json", &log(0));
    assert_eq!((ran.code, &ran.json_lines()[0]["discrepancy"]["action"]["tick"]), (1, &Value::from(3)));
}

#[test]
fn initial_look_overrides_the_level() {
    let closed = "initial_look = 'closed'\nmap = '$R:1 @'";
    let folder = Folder::with(&[("open.csv", "$R:1,@\n"), ("closed.toml", closed), ("go", "ifOpen { fd; }")]);
    let arguments =
        ["open.csv go", "open.csv go --initial-look closed", "closed.toml go", "closed.toml go --initial-look open"];
    assert_eq!(arguments.map(|arguments| folder.run(&format!("check {arguments}")).code), [0, 1, 1, 0]);
}

/// Three timelines: the robot stops at the first of two hidden doors that is closed, or reaches the target.
fn doors() -> Folder {
    let program = "repeat(3) {\nlook;\nifClosed { stop; }\nfd;\n}\n";
    Folder::with(&[
        ("level.csv", "$R:9,|:0:--:++,|:1:--:++,@\n"),
        ("solution.txt", program),
        ("paradox.csv", PARADOX),
        ("walk", WALK),
    ])
}

#[test]
fn query_exits_by_its_answer_and_never_passes_vacuously() {
    let folder = doors();
    let codes =
        ["--always !crash", "--always win", "--sometimes win", "--sometimes crash", "--always win --where bit(1)=0"];
    assert_eq!(codes.map(|claim| folder.run(&format!("query level.csv {claim}")).code), [0, 1, 0, 1, 0]);
    let counterexample = &folder.run("query level.csv --always win --json").json_lines()[0];
    assert_eq!((&counterexample["holds"], &counterexample["timeline"]["won"]), (&false.into(), &false.into()));
    let vacuous = folder.run("query paradox.csv walk --always win|!win");
    assert_eq!((vacuous.code, vacuous.out.as_str()), (1, "no, there is no timeline at all: this is a paradox\n"));
    assert!(folder.run("query level.csv --always wim").refusal().contains("did you mean `win`?"));
    assert!(folder.run("query level.csv --sometimes signal(7,0)").err.contains("the level has no signal 7"));
}

#[test]
fn a_list_says_whether_it_is_complete() {
    let folder = doors();
    let marks = |flags: &str| -> Vec<Value> {
        folder
            .run(&format!("timelines level.csv --json {flags}"))
            .json_lines()
            .iter()
            .map(|line| line["complete"].clone())
            .collect()
    };
    assert_eq!(marks(""), [false, false, true]);
    assert_eq!(marks("--limit 3"), [false, false, true]);
    assert_eq!(marks("--limit 2"), [false, false]);
    assert_eq!(marks("--where !win"), [false, true]);
    assert_eq!(marks("--distinct bit(0)=1,crash"), [false, true]);
    assert!(folder.run("timelines level.csv --limit 2").out.ends_with("NOT complete: 2 listed, and there are more\n"));
    assert_eq!(folder.run("timelines level.csv --timeout 0").code, 3);
}

#[test]
fn research_commands_print_their_findings() {
    let folder = doors();
    assert_eq!(folder.run("count level.csv --where bit(0)=0").out, "timelines: 2\nwinning:   1\n");
    assert_eq!(folder.run("sample level.csv --count 5 --seed 1 --json").json_lines().len(), 5);
    assert_eq!(
        ["sample", "consequences"].map(|command| folder.run(&format!("{command} paradox.csv walk")).code),
        [1, 1]
    );
    assert_snapshot!(folder.run("consequences level.csv").out, @r"
    in every timeline:
      lines run: 1, 2, 3
    in some:
      doors passed: (1, 0), (2, 0)
      doors that open: (1, 0), (2, 0)
      lines run: 4
      targets reached: (3, 0)
    in none: nothing
    ");
}

#[test]
fn a_failed_command_leaves_its_output_file_as_it_was() {
    let folder = doors();
    assert_eq!(folder.run("export level.csv --output out.cnf").code, 0);
    let whole = folder.read("out.cnf");
    assert_eq!(folder.run("export paradox.csv walk --output out.cnf --timeout 0").code, 3);
    assert_eq!(folder.read("out.cnf"), whole);
    assert!(folder.run("export level.csv --output missing/out.cnf").refusal().contains("can't write missing/out.cnf"));
    assert!(folder.feed("import level.csv --model -", "s UNSATISFIABLE\n").refusal().contains("found no model"));
}

#[test]
fn a_win_comes_with_a_timeline_only_on_request() {
    let folder = Folder::with(&[("plain.csv", PLAIN), ("loop.csv", LOOP), ("walk", WALK)]);
    let won =
        |arguments: &str| folder.run(&format!("check {arguments} --json")).json_lines()[0]["witness"]["won"].clone();
    assert_eq!(
        ["plain.csv walk", "plain.csv walk --witness", "loop.csv walk"].map(won),
        [Value::Null, true.into(), false.into()]
    );
}

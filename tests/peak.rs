//! Runs every command on large cases under small limits, and asks the system how much memory it really took.
//!
//! It is a program of its own, and keeps small, because a child's peak counts what its parent held when it was started.

#![cfg(all(feature = "cli", any(target_os = "linux", target_os = "macos")))]

#[path = "common/families.rs"]
mod families;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use wait4::Wait4;

const BUDGET_MIB: u64 = 64;
/// As docs/limits.md states it.
const ALLOWANCE_MIB: u64 = 32;
const TIMEOUT: &str = "2";
/// A folder is checked as on a machine with this many cores.
const THREADS: usize = 8;

/// The commands that take a level and a program, with their flags.
const SOLVING: [&str; 18] = [
    "check --json --witness",
    "count",
    "chance --of crash",
    "table --by win,crash",
    "best --most win,crash",
    "query --always win --json",
    "consequences",
    "sample --count 1000 --json",
    "export --json",
    "import --model model",
    "prove --output out",
    "timelines --json",
    "explain --json",
    "explain --format dot",
    "explain --why signal:0@1",
    "mend --json",
    "view --output out.html",
    "view --output out.svg",
];
/// Each is large in another way. The library's estimates alone must keep these within the budget.
const CASES: [&str; 4] = ["long-run.toml", "endless.toml", "needed.toml", "forks.toml"];
/// The same holds for these.
const ESTIMATED: [&str; 11] = [
    "prove --output small needed.toml",
    "verify --evidence small needed.toml",
    "check folder",
    "solve forks.toml",
    "solve long-run.toml --keys",
    "shortcuts forks.toml",
    "fmt deep.robot",
    "schema library",
    "completions bash",
    "cases --count 100000",
    "test -- cat",
];
/// No estimate covers the files themselves, so here the command must notice its own size.
const HUGE_FILES: [&str; 9] = [
    "prove --output long long-run.toml",
    "verify --evidence long long-run.toml",
    "check huge.csv deep.robot",
    "check long-run.toml huge.robot",
    "convert huge.csv out.toml",
    "fmt --write huge.robot",
    "solve huge.csv",
    "play huge.csv",
    "play endless.toml --json",
];

fn write_repeated(path: &Path, parts: &[(&str, usize)]) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    parts.iter().for_each(|&(part, times)| (0..times).for_each(|_| file.write_all(part.as_bytes()).unwrap()));
    file.flush().unwrap();
}

fn write_cases(folder: &Path) {
    let turning = |energy: u32| format!("map = '$R:{energy} . @ ^:0 [:0'\nsolution = 'forever {{ lt; }}'");
    let mut forks = families::forks(400);
    // `--why` asks about signal 0.
    forks.level += "^:0,[:0\n";
    let (level, program) = forks.parse();
    let forks = level.to_builder().solution(program.source()).build().unwrap().to_toml();
    fs::create_dir(folder.join("folder")).unwrap();
    (0..THREADS).for_each(|number| fs::write(folder.join(format!("folder/{number}.toml")), &forks).unwrap());
    for (name, text) in [
        ("long-run.toml", &*turning(100_000)),
        ("endless.toml", &turning(1_000_000_000)),
        ("needed.toml", include_str!("data/faults/explain-memory.toml")),
        ("forks.toml", &forks),
        ("model", "s SATISFIABLE\nv 0\n"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    write_repeated(&folder.join("deep.robot"), &[("repeat(1){", 250), ("lt;", 200_000), ("}", 250)]);
    write_repeated(&folder.join("keys"), &[("{\"act\": \"lt\"}\n", 1_000_000)]);
    write_repeated(&folder.join("huge.robot"), &[("lt;", 6_000_000)]);
    write_repeated(&folder.join("huge.csv"), &[("$R:9,@\n", 1), (&("0,".repeat(1999) + "0\n"), 1999)]);
}

fn novikov(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_novikov"));
    command.args(arguments.split_whitespace()).current_dir(folder).env("RAYON_NUM_THREADS", THREADS.to_string());
    command
}

/// Says what is wrong with a run, if anything is.
fn fault(folder: &Path, arguments: &str, is_estimated: bool) -> Option<String> {
    let log = folder.join("stderr");
    let mut command = novikov(folder, &format!("--memory {BUDGET_MIB} --timeout {TIMEOUT} {arguments}"));
    let usage = command
        .stdin(File::open(folder.join("keys")).unwrap())
        .stdout(Stdio::null())
        .stderr(File::create(&log).unwrap())
        .spawn()
        .and_then(|mut child| child.wait4())
        .unwrap();
    let (peak, log) = (usage.rusage.maxrss.div_ceil(1 << 20), fs::read_to_string(log).unwrap());
    let account = format!("{arguments}: {peak} MiB, {}, {}", usage.status, log.lines().last().unwrap_or(""));
    println!("{account}");
    let has_ended_well = match usage.status.code() {
        Some(0 | 1) => true,
        // The formula has been built by the time that the model is found not to fit it.
        Some(2) => arguments.starts_with("import") && log.contains("model"),
        Some(3) => !(is_estimated && log.contains("the process grew")),
        _ => false,
    };
    (peak > BUDGET_MIB + ALLOWANCE_MIB || !has_ended_well).then_some(account)
}

#[test]
fn every_command_keeps_within_the_budget_and_the_allowance() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_cases(folder);
    let solving = CASES.iter().flat_map(|case| SOLVING.map(|command| format!("{command} {case}")));
    let estimated = solving.chain(ESTIMATED.map(String::from)).map(|arguments| (arguments, true));
    let table: Vec<_> = estimated.chain(HUGE_FILES.map(|arguments| (arguments.into(), false))).collect();

    let help = String::from_utf8(novikov(folder, "-h").output().unwrap().stdout).unwrap();
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    for command in listed.filter(|&command| command != "help") {
        assert!(
            table.iter().any(|(arguments, _)| arguments.split(' ').next() == Some(command)),
            "{command} has no row"
        );
    }

    let faults: Vec<_> =
        table.iter().filter_map(|(arguments, is_estimated)| fault(folder, arguments, *is_estimated)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert!(!names.into_iter().any(|name| name.as_encoded_bytes().starts_with(b".tmp")), "a draft was left behind");
}

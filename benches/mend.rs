//! How long `mend` takes for slips in real solutions, beside one check of the solution.
//!
//! The slips are those of every action in `levels/`, and with `NOVIKOV_GAME_LEVELS`, the failing edits in that folder.

use std::path::Path;
use std::time::{Duration, Instant};

use novikov::{Level, Limits, Program, Verdict};

const PATIENCE: Duration = Duration::from_secs(2);
const SLIPS: [(&str, &str); 7] = [
    ("fd;", ""),
    ("fd;", "fd; fd;"),
    ("lt;", "rt;"),
    ("rt;", "lt;"),
    ("look;", ""),
    ("sleep;", ""),
    ("grab;", "drop;"),
];

fn own_slips() -> Vec<(Level, Program)> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/levels")).unwrap();
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "toml"));
    let mut cases = Vec::new();
    for level in paths.map(|path| Level::load(path).unwrap()) {
        let solution = level.solution().unwrap();
        for (word, slip) in SLIPS {
            let slipped = |(at, _)| [&solution[..at], slip, &solution[at + word.len()..]].concat().parse().unwrap();
            cases.extend(solution.match_indices(word).map(slipped).map(|program| (level.clone(), program)));
        }
    }
    cases
}

fn game_edits(folder: &Path) -> Vec<(Level, Program)> {
    let lines = std::fs::read_to_string(folder.join("cases.jsonl")).unwrap();
    let cases = lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let edits = cases.filter(|case| case["name"].as_str().unwrap().contains(" edit "));
    let parsed = |case: serde_json::Value| {
        (case["level"].as_str().unwrap().parse().unwrap(), case["program"].as_str().unwrap().parse().unwrap())
    };
    edits.map(parsed).collect()
}

fn report(name: &str, cases: &[(Level, Program)]) {
    let limits = Limits::default().with_timeout(PATIENCE);
    let (mut times, mut ratios, mut mended) = (Vec::new(), Vec::new(), 0);
    for (level, program) in cases {
        let began = Instant::now();
        let mend = novikov::mend(level, program, 1, &limits).ok();
        let time = began.elapsed();
        if mend.as_ref().is_some_and(|mend| mend.verdict == Verdict::Win) {
            continue;
        }
        times.push(time);
        if let Some(program) = mend.and_then(|mend| mend.program) {
            let began = Instant::now();
            assert_eq!(novikov::check(level, &program, &Limits::default()).unwrap().verdict, Verdict::Win);
            ratios.push(time.div_duration_f64(began.elapsed()));
            mended += 1;
        }
    }
    times.sort();
    ratios.sort_by(f64::total_cmp);
    let (count, checks) = (times.len(), ratios[ratios.len() / 2]);
    let (median, longest) = (times[count / 2], times[count - 1]);
    println!("{name}: {mended} of {count} mended; median {median:.1?}, or {checks:.0} checks; longest {longest:.1?}");
}

fn main() {
    report("slips in levels/", &own_slips());
    if let Some(folder) = std::env::var_os("NOVIKOV_GAME_LEVELS") {
        report("edits of the game's solutions", &game_edits(Path::new(&folder)));
    }
}

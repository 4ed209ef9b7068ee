//! Levels with several rooms, which only the planners win and only counting refutes.

use std::sync::{Arc, Mutex};

use novikov::solve::{self, Options, Outcome};
use novikov::{Error, Level, Limits, Verdict};

use crate::{listed_cost, solve_within};

fn puzzle(name: &str) -> Level {
    Level::load(format!("benches/data/puzzles/{name}.toml")).unwrap()
}

#[test]
fn a_level_of_each_kind_is_won_in_little_memory() {
    for name in ["bits-detour", "bits-semaphore", "boxes-twins", "ghosts-locks", "portals-post", "robots-porter"] {
        let level = puzzle(name);
        let outcome = solve_within(&level, &Options::default().hasty(), 32);
        let found = outcome.as_ref().and_then(Outcome::solution).unwrap_or_else(|| panic!("{name}: {outcome:?}"));
        assert_eq!(found.cost, listed_cost(&level, &found.program), "{name}");
        assert!(0 < found.lower_bound && found.lower_bound <= found.cost, "{name}");
    }
}

#[test]
fn mechanics_that_are_mixed_are_won() {
    for name in ["bridge-and-ghost", "first-flag", "grandchildren", "postcard", "relay", "blackmail"] {
        let level = puzzle(&format!("mixed-{name}")).without_solution();
        let outcome = solve_within(&level, &Options::default().hasty(), 64);
        let found = outcome.as_ref().and_then(Outcome::solution).unwrap_or_else(|| panic!("{name}: {outcome:?}"));
        assert_eq!(found.cost, listed_cost(&level, &found.program), "{name}");
    }
}

#[test]
fn a_long_chain_of_keys_is_followed() {
    // Each toggle opens the next door on the other side, so the robot has to walk back and forth.
    let side =
        |first: usize| (first..24).step_by(2).map(|key| [format!("[:{key}"), format!("+:{}", key + 1), ".".into()]);
    let mut west: Vec<_> = side(0).flatten().collect();
    west.reverse();
    let east: Vec<_> = side(1).flatten().collect();
    let level = Level::parse(&format!("{},$R:2000,+:0,{},[:24,@", west.join(","), east.join(","))).unwrap();
    let outcome = solve_within(&level, &Options::default().hasty(), 32).unwrap();
    let found = outcome.solution().unwrap();
    assert_eq!(found.cost, listed_cost(&level, &found.program));
}

#[test]
fn a_spare_rewind_does_not_raise_the_cost() {
    let cost = |rewinds: u32| {
        let level =
            Level::parse(&format!("rewinds = {rewinds}\nmap = '''\n$R:16 % . _:0 # .\n. . . . [:0 @'''")).unwrap();
        solve_within(&level, &Options::default(), 32).unwrap().solution().unwrap().cost
    };
    assert!(cost(1) <= cost(0));
}

#[test]
fn counting_says_why_a_level_is_impossible() {
    let reasons = ["egg-run", "last-train", "twins"].map(|name| {
        let level = puzzle(&format!("impossible-{name}"));
        assert_eq!(solve_within(&level, &Options::default(), 1), Some(Outcome::Impossible));
        solve::obstacle(&level, &Options::default(), &Limits::default()).unwrap().unwrap()
    });
    insta::assert_snapshot!(reasons.join("\n"));
}

#[test]
fn a_timer_is_an_obstacle_only_if_it_is_too_short_for_a_lone_robot() {
    let is_hopeless = |level: &str| {
        let (level, options) = (Level::parse(level).unwrap(), Options::default());
        let has_obstacle = solve::obstacle(&level, &options, &Limits::default()).unwrap().is_some();
        assert_eq!(solve_within(&level, &options, 16).unwrap().solution().is_none(), has_obstacle);
        has_obstacle
    };
    assert!(is_hopeless("$R:9,~:0:2,.,[:0,@"));
    assert!(!is_hopeless("$R:9,~:0:3,.,[:0,@"));
    assert!(!is_hopeless("$R:9,~:0:3,A,#,a,[:0,@"));
    assert!(!is_hopeless("rewinds = 1\nmap = '$R:12 ~:0:2 . [:0 @'"));
}

#[test]
fn branches_that_meet_again_are_written_once() {
    let row = |faces: &str, link: &str| (0..20).map(|bit| format!(".,|:{bit}:{faces},.,{link},")).collect::<String>();
    let rows = [format!("#,{}#", row("++:--", "#")), format!("$R:400,{}@", row("--:++", "."))];
    let level = Level::parse(&rows.join("\n")).unwrap();
    let program = solve_within(&level, &Options::default().hasty(), 32).unwrap().solution().unwrap().program.clone();
    assert!(program.source().lines().count() < 40, "{program}");
    assert_eq!(novikov::check(&level, &program, &Limits::default()).unwrap().verdict, Verdict::Win);
}

#[test]
fn a_policy_whose_runs_are_too_many_to_list_keeps_off_a_cell() {
    let row = |faces: &str, link: &str| (0..20).map(|bit| format!(".,|:{bit}:{faces},.,{link},")).collect::<String>();
    let rows =
        [format!("#,{}#,#", row("++:--", "#")), format!("$R:400,{}2,@", row("--:++", ".")), "#,".repeat(80) + ".,.,."];
    let (level, hologram) = (Level::parse(&rows.join("\n")).unwrap(), "81,1");
    let is_unused = |options: Options| {
        let outcome = solve_within(&level, &options.hasty(), 32).unwrap();
        outcome.solution().unwrap().unused.contains(&novikov::Cell::new(81, 1))
    };
    assert!(!is_unused(Options::default()) && is_unused(Options::default().without(hologram.parse().unwrap())));
}

#[test]
fn each_better_program_is_reported() {
    let (level, heard, mut shown) = (puzzle("ghosts-locks"), Arc::new(Mutex::new(Vec::new())), Vec::new());
    let watcher = heard.clone();
    let limits = Limits::default().with_budget(8 << 20);
    let limits = limits.with_progress(move |progress| watcher.lock().unwrap().extend(progress.cost));
    let outcome = solve::solve_reporting(&level, &Options::default(), &limits, |better| {
        shown.push(listed_cost(&level, &better.program));
    });
    assert!(shown.len() > 1 && shown.is_sorted_by(|earlier, later| earlier > later), "{shown:?}");
    assert_eq!(outcome.unwrap().solution().map(|found| found.cost), shown.last().copied());
    heard.lock().unwrap().dedup();
    assert_eq!(*heard.lock().unwrap(), shown);
}

#[test]
fn with_no_program_it_says_what_was_ruled_out() {
    let level = Level::load("tests/data/wrong-bit.toml").unwrap();
    let answer = solve::solve(&level, &Options::default(), &Limits::default().with_budget(2 << 20));
    let Err(Error::Stopped(stop)) = answer else { panic!("{answer:?}") };
    assert!(stop.advice().is_some_and(|words| words.starts_with("no program wins in fewer than")));
}

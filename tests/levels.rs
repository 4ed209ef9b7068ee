//! The shipped levels, programs and recordings do what their comments and levels/README.md say.

use std::path::{Path, PathBuf};

use novikov::{Action, Cell, Claim, Fact, Level, Limits, Program, Report, Timeline, Verdict};

/// Every level, in teaching order, with the number of timelines that its solution has.
const LEVELS: [(&str, usize); 31] = [
    ("first-steps", 1),
    ("spiral", 1),
    ("mirage", 1),
    ("portals", 1),
    ("copies", 1),
    ("timed-doors", 1),
    ("time-portal", 1),
    ("time-gate", 1),
    ("twins", 1),
    ("hold-the-door", 1),
    ("toggles", 1),
    ("hidden-door", 2),
    ("tell-tale", 2),
    ("there-and-back", 1),
    ("message", 2),
    ("grandfather", 1),
    ("newcomb", 1),
    ("first-rewind", 1),
    ("checkpoint", 1),
    ("switches", 1),
    ("timed-button", 1),
    ("two-hands", 1),
    ("three-ghosts", 1),
    ("first-box", 1),
    ("porter", 1),
    ("double-take", 1),
    ("airlock", 1),
    ("bootstrap-box", 1),
    ("two-hands-keys", 1),
    ("porter-keys", 1),
    ("airlock-keys", 1),
];

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("levels").join(name)
}

fn solved(name: &str) -> (Level, Program) {
    let level = Level::load(path(&format!("{name}.toml"))).unwrap();
    let solution = Program::parse(level.solution().expect("every level has a solution")).unwrap();
    (level, solution)
}

fn check(level: &Level, program: &Program) -> Report {
    novikov::check(level, program, &Limits::default()).unwrap()
}

fn check_file(level: &str, program: &str) -> Report {
    check(&solved(level).0, &Program::load(path(program)).unwrap())
}

fn timelines(level: &Level, program: &Program) -> Vec<Timeline> {
    novikov::timelines(level, program, &Limits::default()).unwrap().map(Result::unwrap).collect()
}

fn only_timeline(name: &str) -> Timeline {
    let (level, solution) = solved(name);
    let [timeline] = timelines(&level, &solution).try_into().expect("exactly one timeline");
    timeline
}

#[test]
fn every_level_wins_without_warnings() {
    for (name, count) in LEVELS {
        let (level, solution) = solved(name);
        assert!(level.title().is_some(), "{name} has no title");
        assert_eq!([level.warnings(), solution.warnings()].concat(), [], "{name}");
        assert_eq!(check(&level, &solution).verdict, Verdict::Win, "{name}");
        assert_eq!(timelines(&level, &solution).len(), count, "{name}");
    }
}

#[test]
fn every_level_is_listed_here_and_in_the_readme() {
    let readme = std::fs::read_to_string(path("README.md")).unwrap();
    for entry in std::fs::read_dir(path("")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        let Some(name) = file.strip_suffix(".toml") else { continue };
        assert!(LEVELS.iter().any(|&(listed, _)| listed == name), "{file} is not tested");
        assert!(readme.contains(&format!("({file})")), "{file} is not in levels/README.md");
    }
}

#[test]
fn newcomb_is_won_without_entering_the_trap() {
    let timeline = only_timeline("newcomb");
    assert!(timeline.is_won());
    let way_into_the_trap = Cell::new(1, 3);
    assert!(timeline.robots()[0].actions().all(|step| step.cell != way_into_the_trap));
}

#[test]
fn newcomb_walking_straight_is_a_paradox() {
    assert_eq!(check_file("newcomb", "programs/newcomb-straight.robot").verdict, Verdict::Paradox);
}

#[test]
fn newcomb_without_the_branch_that_never_runs_loses() {
    let report = check_file("newcomb", "programs/newcomb-no-branch.robot");
    assert_eq!(report.verdict, Verdict::Lose);
    let last_step = report.witness.unwrap().robots()[0].actions().last().unwrap();
    assert_eq!(last_step.cell, Cell::new(2, 2), "it crashes in the door");
}

#[test]
fn grandfather_without_its_last_step_is_a_paradox() {
    let to_the_target = Program::parse("repeat(5) { fd; }").unwrap();
    assert_eq!(check(&solved("grandfather").0, &to_the_target).verdict, Verdict::Paradox);
}

#[test]
fn solutions_lose_with_a_rewind_fewer() {
    for (name, rewinds) in [("two-hands", 1), ("three-ghosts", 3), ("porter", 1), ("airlock", 1)] {
        let (level, solution) = solved(name);
        assert_eq!(level.rewinds(), rewinds, "{name}");
        let stingy = level.to_builder().rewinds(rewinds - 1).build().unwrap();
        assert_eq!(check(&stingy, &solution).verdict, Verdict::Lose, "{name}");
    }
}

#[test]
fn three_ghosts_are_present_at_once() {
    let ghosts: Vec<_> = only_timeline("three-ghosts").world_at(3).selves.iter().map(|one| one.ghost).collect();
    assert_eq!(ghosts, [true, true, true, false]);
}

#[test]
fn the_bootstrap_box_has_no_origin() {
    let timeline = only_timeline("bootstrap-box");
    let (only_box_on_the_map, plate) = (Cell::new(0, 1), Cell::new(7, 0));
    assert!(timeline.ticks().all(|tick| timeline.world_at(tick).boxes.contains(&only_box_on_the_map)));
    assert_eq!(timeline.world_at(0).boxes, [only_box_on_the_map]);
    assert_eq!(timeline.world_at(1).boxes, [only_box_on_the_map, plate]);
    assert!(timeline.robots()[0].actions().any(|step| step.action == Action::Grab && step.holding));
}

#[test]
fn the_consistent_recording_wins() {
    assert_eq!(check_file("double-take", "recordings/double-take-consistent.json").verdict, Verdict::Win);
}

#[test]
fn the_theft_is_blamed_on_the_later_self() {
    let report = check_file("double-take", "recordings/double-take-theft.json");
    assert_eq!(report.verdict, Verdict::Paradox);
    let discrepancy = report.discrepancy.unwrap();
    assert_eq!((discrepancy.action.generation, discrepancy.action.tick), (0, 5));
    assert_eq!(discrepancy.fact, Some(Claim { fact: Fact::Box { cell: Cell::new(0, 1), tick: 4 }, value: false }));
    let thief = discrepancy.changed_by.unwrap();
    assert_eq!((thief.action, thief.by.generation, thief.by.tick), (Action::Grab, 1, 2));
}

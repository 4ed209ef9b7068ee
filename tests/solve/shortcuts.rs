//! Winning without a mechanism.

use std::cell::Cell as Counter;

use novikov::solve::{self, Mechanism, Options, Outcome};
use novikov::{Cell, Level, LevelBuilder, Limits, Program, Tile};

use crate::common::generate::{FLAVOURS, for_all};
use crate::common::oracle;
use crate::judge::{SmallPrograms, judge, retiled, tiny_levels};
use crate::solve_within;

/// The levels that a program wins too if it does without `mechanism`, even in the branches that never run.
fn lacking(level: &Level, mechanism: &Mechanism) -> Vec<Level> {
    let build = |builder, silenced: Option<u32>| {
        let gates = level.gates().iter().filter(|gate| Some(gate.signal) != silenced);
        gates.cloned().fold(builder, LevelBuilder::gate).build().unwrap()
    };
    let blocked = |is_gone: &dyn Fn(Cell, Tile) -> bool, rewinds| {
        let with = |block| retiled(level, |cell, tile| if is_gone(cell, tile) { block } else { tile }).rewinds(rewinds);
        [Tile::Wall, Tile::Lava].map(|block| build(with(block), None)).into()
    };
    match *mechanism {
        Mechanism::Cells { ref cells } => blocked(&|cell, _| cells.contains(&cell), level.rewinds()),
        Mechanism::Rewinds { beyond } => blocked(&|_, _| false, beyond),
        Mechanism::GoingBack => {
            blocked(&|_, tile| matches!(tile, Tile::TimeGate { .. } | Tile::TimePortal { shift: ..0 }), 0)
        }
        Mechanism::Signal { signal: silenced } => {
            let quiet = retiled(level, |_, tile| match tile {
                Tile::Button { signal }
                | Tile::OnToggle { signal }
                | Tile::OffToggle { signal }
                | Tile::Switch { signal }
                | Tile::Plate { signal }
                | Tile::TimedButton { signal, .. }
                    if signal == silenced =>
                {
                    Tile::Floor
                }
                _ => tile,
            });
            vec![build(quiet, Some(silenced))]
        }
        _ => unreachable!("{mechanism:?} is new"),
    }
}

/// Whether `program` is seen to use `mechanism`, as far as the oracle can tell.
fn uses(level: &Level, program: &Program, mechanism: &Mechanism) -> bool {
    let timelines = oracle::timelines(level, program).unwrap_or_default();
    let mut steps = timelines.iter().flat_map(oracle::Timeline::steps);
    match mechanism {
        Mechanism::Cells { cells } => steps.any(|step| cells.contains(&step.cell)),
        Mechanism::GoingBack => steps.any(|step| step.landing.is_some_and(|(_, tick)| tick < step.tick)),
        _ => lacking(level, mechanism).iter().any(|level| judge(level, program) == Some(None)),
    }
}

#[test]
fn what_is_needed_agrees_with_trying_every_small_program() {
    let (programs, needed, spare) = (SmallPrograms::new(), Counter::new(0), Counter::new(0));
    for_all(300, tiny_levels(FLAVOURS.into_iter()), |level| {
        let wins = |level: &Level, program: &Program| judge(level, program).flatten().is_some();
        let found = solve::shortcuts(&level, &Limits::default().with_budget(24 << 20));
        for need in found.map_or(Vec::new(), |found| found.needs) {
            if let Some(shortcut) = &need.shortcut {
                assert_ne!(judge(&level, &shortcut.program), Some(None), "{need:?}");
                assert!(!uses(&level, &shortcut.program, &need.mechanism), "{need:?}");
                spare.update(|count| count + 1);
            } else if need.is_needed == Some(true) {
                let others = lacking(&level, &need.mechanism);
                let is_shortcut = |program: &&Program| others.iter().chain([&level]).all(|level| wins(level, program));
                assert_eq!(programs.for_level(&level).iter().find(is_shortcut), None, "{need:?}");
                needed.update(|count| count + 1);
            }
        }
    });
    println!("{} needed, {} not", needed.get(), spare.get());
    assert!(needed.get() >= 10 && spare.get() >= 50);
}

fn without(level: &str, mechanism: &str) -> Outcome {
    let options = Options::default().without(mechanism.parse().unwrap());
    solve_within(&Level::parse(level).unwrap(), &options, 64).expect("it is small")
}

#[test]
fn a_way_round_a_cell_costs_more() {
    let cost = |mechanism| without("$R:20,.,@\n.,.,.", mechanism).solution().map(|found| found.cost);
    assert_eq!((cost("1,1"), cost("1,0")), (Some(2), Some(7)));
}

#[test]
fn a_shortcut_keeps_off_a_door_that_looks_open_only_in_the_real_level() {
    // `look; ifOpen { fd; }` takes the first robot to the target, and would take the second into the door.
    let (level, door) = ("$R:2,@\n$R:2,):5", Mechanism::Cells { cells: vec![Cell::new(1, 1)] });
    let found =
        solve::solve(&Level::parse(level).unwrap(), &Options::default().without(door.clone()), &Limits::default());
    let program = found.unwrap().solution().map(|found| found.program.clone());
    assert!(program.is_none_or(|program| !uses(&Level::parse(level).unwrap(), &program, &door)));
}

#[test]
fn fewer_rewinds_may_do() {
    let level = "rewinds = 2\nmap = '^:0 $R:30 . [:0 @'";
    let program = without(level, "rewinds:1").solution().expect("one ghost is enough").program.clone();
    let needs_more_than = |beyond| uses(&Level::parse(level).unwrap(), &program, &Mechanism::Rewinds { beyond });
    assert!(needs_more_than(0) && !needs_more_than(1));
    assert_eq!(without(level, "rewinds:0"), Outcome::Impossible);
    assert_eq!(without(level, "going-back"), Outcome::Impossible);
}

#[test]
fn a_gate_to_the_future_is_no_going_back() {
    assert_eq!(without("$R:4,>:50,(:50,@", "going-back").solution().map(|found| found.cost), Some(3));
}

#[test]
fn what_the_level_lacks_is_an_error() {
    let level = Level::parse("$R:4,.,@").unwrap();
    for (mechanism, words) in [("signal:3", "no signal 3"), ("7,0", "not on the map"), ("2,0", "a start or a target")] {
        let options = Options::default().without(mechanism.parse().unwrap());
        let error = solve::solve(&level, &options, &Limits::default()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!("door".parse::<Mechanism>().is_err());
}

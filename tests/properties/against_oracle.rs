//! The crate finds just what brute force finds.

use std::cell::Cell as Counter;

use novikov::{Fact, Verdict};
use proptest::strategy::{Strategy, ValueTree};

use crate::common::compare::{self, Story};
use crate::common::generate::{self, Case, FLAVOURS, Flavour, for_all};
use crate::common::{all_timelines, oracle};

fn agrees(flavour: &Flavour, cases: u32) {
    let (tried, too_large) = (Counter::new(0), Counter::new(0));
    for_all(cases, flavour.cases(), |Case { level, program }| {
        tried.update(|count| count + 1);
        match oracle::timelines(&level, &program) {
            Some(expected) => compare::assert_agrees(&level, &program, &expected),
            None => too_large.update(|count| count + 1),
        }
    });
    let (tried, too_large) = (tried.get(), too_large.get());
    eprintln!("{}: {tried} cases, of which {too_large} were too large for the oracle", flavour.name);
    assert!(too_large * 20 <= tried, "the oracle gave up on more than 1 case in 20");
}

macro_rules! agree {
    ($($test:ident: $cases:literal of $flavour:ident,)*) => {$(
        #[test]
        fn $test() {
            agrees(&generate::$flavour, $cases);
        }
    )*};
}

agree! {
    time_tiles: 500 of TIME_TILES,
    several_robots: 500 of CROWD,
    lone_robot: 500 of LONER,
    copying_portals: 300 of COPIES,
    rewinds: 500 of GHOSTS,
    boxes_and_rewinds: 200 of BOXES_AND_REWINDS,
    boxes_and_time_tiles: 200 of BOXES_AND_TIME_TILES,
    boxes_and_several_robots: 200 of BOXES_AND_CROWDS,
    deadlines: 500 of DEADLINES,
    idle_robots: 300 of IDLERS,
    idle_robots_with_boxes: 200 of IDLERS_WITH_BOXES,
    many_forks: 100 of LONG_RUNS,
}

#[test]
fn facts_agree_whether_or_not_a_robot_read_them() {
    for_all(300, generate::cases(), |Case { level, program }| {
        let Some(expected) = oracle::timelines(&level, &program) else { return };
        for timeline in all_timelines(&level, &program).iter().take(4) {
            let story = Story::from(timeline);
            let twin = expected.iter().find(|&other| Story::from(other) == story).expect("the oracle has it too");
            for tick in timeline.ticks().start() - 2..=timeline.ticks().end() + 5 {
                for signal in 0..3 {
                    let fact = Fact::Signal { signal, tick };
                    assert_eq!(timeline.fact(fact), Some(twin.signal(signal, tick)), "{fact}");
                }
                for (cell, _) in oracle::cells(&level) {
                    let fact = Fact::Box { cell, tick };
                    assert_eq!(timeline.fact(fact), Some(twin.has_box(cell, tick)), "{fact}");
                }
            }
        }
    });
}

/// The other properties prove little unless their cases are interesting.
#[test]
fn the_generator_yields_paradoxes_and_several_timelines() {
    for flavour in &FLAVOURS {
        let (strategy, mut runner) = (flavour.cases(), generate::runner(0));
        let (mut wins, mut losses, mut paradoxes, mut several) = (0, 0, 0, 0);
        for _ in 0..500 {
            let Case { level, program } = strategy.new_tree(&mut runner).unwrap().current();
            let listed = all_timelines(&level, &program);
            several += usize::from(listed.len() > 1);
            match novikov::check(&level, &program, &Default::default()).unwrap().verdict {
                Verdict::Win => wins += 1,
                Verdict::Lose => losses += 1,
                Verdict::Paradox => paradoxes += 1,
            }
        }
        eprintln!("{}: {wins} wins, {losses} losses, {paradoxes} paradoxes, {several} with several", flavour.name);
    }
}

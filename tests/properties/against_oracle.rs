//! The crate finds just what brute force finds.

use std::cell::Cell as Counter;

use novikov::{Fact, Level, Program, Verdict};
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
    copies_with_no_way_back: 300 of FORWARD_COPIES,
    many_bits: 100 of MANY_BITS,
    rewinds: 500 of GHOSTS,
    boxes_and_rewinds: 200 of BOXES_AND_REWINDS,
    boxes_and_time_tiles: 200 of BOXES_AND_TIME_TILES,
    boxes_and_several_robots: 200 of BOXES_AND_CROWDS,
    deadlines: 500 of DEADLINES,
    idle_robots: 300 of IDLERS,
    idle_robots_with_boxes: 200 of IDLERS_WITH_BOXES,
    many_forks: 100 of LONG_RUNS,
    walled_off_ways_back: 300 of WALLED_OFF,
    everything: 300 of EVERYTHING,
    compass_moves: 300 of COMPASS,
    bumps: 500 of BUMPS,
    lone_robot_that_bumps: 300 of BUMPING_LONER,
    bumps_and_time_tiles: 300 of BUMPS_AND_TIME_TILES,
    bumps_and_boxes: 200 of BUMPS_AND_BOXES,
    gates_with_none: 500 of NONE_GATES,
    gates_with_none_and_idle_robots: 300 of NONE_GATES_AND_IDLERS,
}

/// Each of these goes wrong if the solver takes one shortcut too many, and is rare among the random cases.
#[test]
fn traps_for_shortcuts() {
    let dither = "look; ifOpen { sleep } repeat(4) { fd }";
    for (rewinds, map, program) in [
        // Two runs that read a fact differently merge, and then read it again.
        (2, "$R:12 ]:0 ~:0:3", "sleep; sleep; look; rewind; sleep; sleep; look; ifClosed { rewind; fd; fd }"),
        // A robot with a copy isn't the only one who can set a latch.
        (0, "$R:9 |:0:--:-+ A \n a +:0 . \n a . ]:0", dither),
        // A signal whose latch is clear can still be pressed.
        (0, "$R:9 |:0:--:-+ ~:0:3 ]:0 +:0", dither),
        // One idle robot holds a door open for another, until it is spent.
        (0, "$R:6 % _:0 \n $R:9 . [:0", "grab; fd; fd"),
        // Only the second robot has the energy to bring a box back.
        (1, "% $R:1 . \n . $R:4 .", "sleep; grab; rewind; drop"),
        // A box comes back to a record that isn't the start.
        (1, "% $R:9 . .", "fd; record; sleep; grab; rewind; drop"),
    ] {
        let level = Level::from_toml(&format!("rewinds = {rewinds}\nmap = '''{map}'''")).unwrap();
        let program = Program::parse(program).unwrap();
        compare::assert_agrees(&level, &program, &oracle::timelines(&level, &program).unwrap());
    }
}

#[test]
fn facts_agree_whether_or_not_a_robot_read_them() {
    for_all(300, generate::cases(), |Case { level, program }| {
        let Some(expected) = oracle::timelines(&level, &program) else { return };
        for timeline in all_timelines(&level, &program).iter().take(4) {
            let story = Story::from(timeline);
            let twin = expected.iter().find(|&other| Story::from(other) == story).expect("the oracle has it too");
            for tick in timeline.ticks().start() - 2..=timeline.ticks().end() + 5 {
                for signal in 0..4 {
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
    let mut total = [0; 4];
    for flavour in &FLAVOURS {
        let (strategy, mut runner) = (flavour.cases(), generate::runner(0));
        let [mut wins, mut losses, mut paradoxes, mut several] = [0; 4];
        for _ in 0..200 {
            let Case { level, program } = strategy.new_tree(&mut runner).unwrap().current();
            let Some(found) = oracle::timelines(&level, &program) else { continue };
            several += usize::from(found.len() > 1);
            match oracle::verdict(&found) {
                Verdict::Win => wins += 1,
                Verdict::Lose => losses += 1,
                Verdict::Paradox => paradoxes += 1,
            }
        }
        eprintln!("{}: {wins} wins, {losses} losses, {paradoxes} paradoxes, {several} with several", flavour.name);
        assert!(wins >= 10 && losses >= 10 && paradoxes + several > 0, "{} is too dull", flavour.name);
        total.iter_mut().zip([wins, losses, paradoxes, several]).for_each(|(sum, count)| *sum += count);
    }
    let [wins, losses, paradoxes, several] = total;
    assert!(paradoxes * 20 >= wins + losses + paradoxes, "under 1 case in 20 is a paradox: {total:?}");
    assert!(several * 20 >= wins + losses + paradoxes, "under 1 case in 20 has several timelines: {total:?}");
}

/// The survey gives a later self the most energy that it could have, but this one is spent sooner, on its trigger.
#[test]
fn a_signal_goes_off_when_a_later_self_is_spent_on_its_trigger() {
    let programs = [
        "look; ifClosed { repeat(5) { sleep; } } rt; repeat(2) { sleep; } look; ifOpen { stop; } rt; rewind; fd; stop; grab; drop;",
        "look; ifClosed { repeat(5) { sleep; } } rt; repeat(2) { sleep; } look; rt; rewind; ifOpen { fd; } stop; grab; drop;",
        "grab; look; ifOpen { repeat(5) { sleep; } } rt; sleep; look; ifOpen { stop; } rt; rewind; fd; stop; drop;",
    ];
    for (above, trigger, door) in
        [("#", "^:1", 1), ("%", "_:1", 1), ("#", "~:1:2", 1), ("#", "^:1", 2), ("%", "_:1", 2)]
    {
        for (energy, program) in (14..26).flat_map(|energy| programs.map(|program| (energy, program))) {
            let map = format!("# {above} %\n# $U:{energy} [:{door}\n# {trigger} #");
            let level = format!("rewinds = 1\nmap = '''\n{map}'''\n[[gate]]\nsignal = 2\nall = [1]").parse().unwrap();
            let program = program.parse().unwrap();
            let expected = crate::common::oracle::timelines(&level, &program).unwrap();
            crate::common::compare::assert_agrees(&level, &program, &expected);
        }
    }
}

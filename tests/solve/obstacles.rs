//! The arguments that refute a level with no search. A false one is the worst fault that `solve` can have, so each is
//! held against the oracle on levels that are drawn to make it fire.

use std::cell::RefCell;
use std::collections::BTreeMap;

use novikov::solve::{self, Mechanism, Options, Outcome};
use novikov::{Cell, Level, Limits, Program, Verdict};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::Union;

use crate::common::generate::{Case, FLAVOURS, Flavour, TIME_TILES, for_all};
use crate::common::oracle::{self, cost_without};
use crate::judge::with_targets;
use crate::planted::{mechanisms_of, plant};
use crate::solve_within;

fn obstacle(level: &Level, without: &[Mechanism]) -> Option<String> {
    let options = without.iter().cloned().fold(Options::default(), Options::without);
    solve::obstacle(level, &options, &Limits::default()).unwrap()
}

/// `flawed` is refuted in these `words`, and with one piece of its text replaced it is won.
#[track_caller]
fn assert_near_miss(flawed: &str, words: &str, [piece, mend]: [&str; 2]) {
    let sentence = obstacle(&Level::parse(flawed).unwrap(), &[]).expect("it is refuted");
    assert!(sentence.contains(words), "{sentence}");
    let mended = Level::parse(&flawed.replacen(piece, mend, 1)).unwrap();
    let outcome = solve_within(&mended, &Options::default().hasty(), 64);
    assert!(outcome.as_ref().and_then(Outcome::solution).is_some(), "{outcome:?}");
}

#[test]
fn a_door_with_its_trigger_behind_it_takes_a_threat() {
    let level = "#,#,.,#,#\n#,#,>:-6,#,#\n$R:14,[:0,.,+:0,@";
    assert_near_miss(level, "while door 0 at (1, 2) stays shut", ["$R:14,[:0", "$R:14,+:0"]);
    // The way back is on this side, but it leads to no trigger.
    let level = "map = '''\n# a >:-6 . # #\n# A # # # #\n$R:14 . [:0 >:-6 +:0 @'''";
    assert_near_miss(level, "no robot can threaten a paradox", [">:-6 .", ">:-6 +:0"]);
}

#[test]
fn two_reaches_from_a_time_gate_are_a_threat() {
    // No box can be had and nothing can be pressed, but a robot that clashes with itself makes a paradox.
    let level =
        Level::parse("%,#,.,#,#,#\n#,#,>:0,#,#,#\n#,#,a,#,#,#\n#,#,A,#,#,#\n#,#,$R:9,[:0,>:-3,+:0\n#,#,#,#,#,@")
            .unwrap();
    let program = Program::parse("look; ifClosed { lt; fd; fd; grab; grab; stop; } fd; fd; fd; rt; fd;").unwrap();
    assert_eq!(oracle::verdict(&oracle::timelines(&level, &program).unwrap()), Verdict::Win);
    assert_eq!(obstacle(&level, &[]), None);
}

#[test]
fn a_bit_must_be_learnt_before_it_matters() {
    let bridges =
        |sign: &str, door: &str| format!("#,#,#,#,.,|:0:--:+-,.\n{sign},.,$R:30,{door},.,#,@\n#,#,#,#,.,|:0:+-:--,.");
    assert_near_miss(&bridges("|:0:--:-+", "):3"), "can learn that bit in time", ["):3", "):9"]);
    assert_near_miss(&bridges("|:1:--:-+", "):9"), "no robot can see that bit", ["|:1", "|:0"]);
    // The scout sees the bit, but nothing that it does reaches the runner.
    let rooms = "#,.,|:0:+-:--,.,#,#\n[:0,$R:11,1,@,#,#\n#,.,|:0:--:+-,.,#,#\n#,#,#,#,#,#\n$R:11,2,|:0:--:-+,>:0,+:1,#";
    assert_near_miss(rooms, "can learn that bit in time", ["+:1", "+:0"]);
}

#[test]
fn boxes_and_selves_are_counted_with_the_bits_at_their_worst() {
    let quarry = "%,#,%,#\n|:0:--:++,#,|:0:--:++,#\n$R:30,.,.,_:0\n#,[:0,#,#\n#,@,#,#";
    assert_near_miss(quarry, "when hidden bit 0 is 1, ", ["|:0:--:++", "|:0:++:--"]);
    let crew = "$R:9,|:0:--:++,^:0,#\n#,#,#,#\n$R:9,.,[:0,@";
    assert_near_miss(crew, "when hidden bit 0 is 1, ", ["|:0:--:++", "."]);
}

#[test]
fn copies_are_counted_and_boxes_stay_in_their_rooms() {
    let duet = "map = '''\n$R:9 A # a ^:0 #\n# # # # # #\na ^:1 . . [:2 @'''\n[[gate]]\nsignal = 2\nall = [0, 1]";
    assert_near_miss(duet, "takes 3 selves at one tick, and there can be only 2", ["^:1 . .", "^:1 # a"]);
    assert_near_miss("$R:9,%,#,#\n#,#,#,#\n$R:9,.,_:0,#\n#,[:0,#,#\n#,@,#,#", "takes a box", ["$R:9,.", "$R:9,%"]);
}

const WALKS: &str = "fd | fd | fd;fd | look;ifOpen{fd} | look;ifClosed{rt;fd} | look;ifOpen{rewind} | rewind | record \
                     | rt;look;lt | rt;rt | lt | rt | sleep";
const REACHES: &str = "grab | grab;grab | drop | grab;fd | rt;grab;lt | rt;drop;lt | look;ifClosed{grab} | look;ifOpen{fd} \
                       | fd | fd | rewind | rt;rt | lt | rt";

const DOORS: Flavour = Flavour {
    name: "triggers on either side of a door",
    tiles: ". . # # # 2 [:S ]:S ]:S ^:S +:S -:S /:S *:-3 >:-2 A a",
    runway: ".,.,]:1,*:-2,^:1,+:1 [:0,[:0,[:1 >:-3,*:-4,.,+:0 +:0,^:0,~:0:4,/:0",
    openings: "fd;look;ifOpen{fd;fd;fd;fd} | fd;fd;fd;fd | look;ifClosed{rt;fd} | fd | sleep",
    phrases: WALKS,
    width: 6..=6,
    height: 1..=2,
    energy: 5..=9,
    ..TIME_TILES
};
const BRIDGES: Flavour = Flavour {
    name: "bits to learn and to tell",
    tiles: ". . # # # 1 |:S:--:-+ |:S:--:-+ |:S:+-:-- |:S:--:++ |:S:-+:++ ]:S [:S ^:S +:S ):T >:-1",
    runway: ".,.,]:0,):2,):3 |:0:--:+-,|:0:+-:--,|:1:--:+-,|:0:--:++ .,|:0:--:-+,]:1,|:1:--:++",
    openings: "rt;look;lt;ifOpen{fd;fd;fd;fd} | fd;look;ifOpen{fd;fd;fd} | fd;fd;fd;fd | fd | sleep",
    width: 5..=5,
    height: 2..=3,
    ..DOORS
};
const QUARRIES: Flavour = Flavour {
    name: "boxes behind doors and bits",
    tiles: ". . # # # % _:S _:S [:S ]:S |:S:--:++ *:-2 >:0",
    staples: "%",
    runway: ".,_:0,|:0:--:++ [:0,[:0,_:0 %,.,[:0,>:-2",
    openings: "fd;look;ifOpen{fd;fd;fd} | grab;fd;fd;fd | rt;grab;lt;fd | fd | sleep",
    phrases: REACHES,
    width: 5..=5,
    height: 2..=2,
    energy: 4..=7,
    ..DOORS
};

/// Those three, plain, with bumps and with a rewind, and now and then the usual flavours.
fn cases() -> impl Strategy<Value = Case> {
    let variants = |flavour: Flavour| {
        [Flavour { bumps: true, ..flavour.clone() }, Flavour { rewinds: 1..=1, ..flavour.clone() }, flavour]
    };
    let aimed = [DOORS, BRIDGES, QUARRIES].into_iter().flat_map(variants);
    let usual = FLAVOURS.into_iter().filter(|flavour| *flavour.energy.end() <= 10);
    prop_oneof![3 => Union::new(aimed.map(|it| it.cases())), 1 => Union::new(usual.map(|it| it.cases()))]
}

/// The words by which a sentence claims that every program has a lost timeline, and not just that none is won.
const CLAIMS: [&str; 5] = ["stays shut", "can threaten", "when hidden bit", "can learn", "can see"];

#[test]
fn where_a_lost_timeline_is_claimed_every_program_has_one() {
    let fired = RefCell::new(BTreeMap::<_, u32>::new());
    for_all(4000, (cases(), 0..2_i32, 0..2_i32), |(Case { level, program }, left, y)| {
        let target = Cell::new(level.width() as i32 - 1 - left, y.min(level.height() as i32 - 1));
        let level = with_targets(&level, &[target]);
        let Some(sentence) = obstacle(&level, &[]) else { return };
        let Some(timelines) = oracle::timelines(&level, &program) else { return };
        assert_ne!(oracle::verdict(&timelines), Verdict::Win, "{sentence}");
        for claim in CLAIMS.into_iter().filter(|claim| sentence.contains(claim)) {
            assert_eq!(oracle::verdict(&timelines), Verdict::Lose, "{sentence}");
            *fired.borrow_mut().entry(claim).or_default() += 1;
        }
    });
    let fired = fired.into_inner();
    println!("{fired:?}");
    assert!(CLAIMS.iter().all(|claim| fired.get(claim) >= Some(&10)), "{fired:?}");
}

#[test]
fn no_obstacle_stands_before_a_planted_program() {
    let counts = RefCell::new([0; 3]);
    for_all(4000, (cases(), any::<[Index; 2]>(), any::<[Index; 2]>()), |(case, places, [kind, one])| {
        let Some(Case { level, program }) = plant(case, places) else { return };
        assert_eq!(obstacle(&level, &[]), None, "{}", level.to_toml());
        let all = mechanisms_of(&level);
        let without = [one.get(&all[kind.index(all.len())]).clone()];
        let (sentence, does_without) =
            (obstacle(&level, &without), cost_without(&level, &program, &without).flatten().is_some());
        assert!(sentence.is_none() || !does_without, "{sentence:?} without {without:?}\n{}", level.to_toml());
        for (count, is_it) in counts.borrow_mut().iter_mut().zip([true, does_without, sentence.is_some()]) {
            *count += u32::from(is_it);
        }
    });
    let counts = counts.into_inner();
    println!("planted, doing without, refuted without: {counts:?}");
    assert!(counts.iter().all(|&count| count >= 10));
}

#[test]
fn a_tiny_level_with_no_won_timeline_is_settled_in_little_memory() {
    // Each of its many lost timelines could be threatened, so the search over programs is slow to give up.
    let level = "rewinds = 2\ncompass = true\nmap = '''\n. % *:-6 ]:3\n@ [:2 $L:8 .\n# @ . 2'''";
    assert_eq!(solve_within(&Level::parse(level).unwrap(), &Options::default(), 64), Some(Outcome::Impossible));
}

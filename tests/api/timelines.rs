//! Verdicts, the lazy list, what a timeline holds, and `replay`.

use insta::assert_snapshot;
use novikov::{Action, Cell, Ending, Error, Hazard, Level, Limits, Program, Report, StepId, Timeline, Timelines};
use novikov::{Sight, Vehicle, Verdict};

use crate::{all, check, load, only};

/// A door that only a toggle beyond it opens, in the past.
const LOOP: &str = "$R:9,[:0,>:-5,+:0,@";
const WALK: &str = "repeat(4) { fd; }";

#[test]
fn a_circular_cause_is_a_timeline_and_so_is_its_absence() {
    let mut endings: Vec<_> = all(LOOP, WALK).iter().map(|found| (found.is_won(), found.robots()[0].ending)).collect();
    endings.sort_by_key(|&(won, _)| won);
    assert_eq!(endings, [(false, Ending::Crashed { hazard: Hazard::Door }), (true, Ending::Spent)]);
    let report = check(LOOP, WALK);
    assert_eq!((report.verdict, report.witness.unwrap().is_won()), (Verdict::Lose, false));
}

#[test]
fn a_paradox_has_no_timeline_and_no_witness() {
    let level = LOOP.replace('[', "]");
    let report = check(&level, WALK);
    assert_eq!((report.verdict, report.witness, all(&level, WALK).len()), (Verdict::Paradox, None, 0));
}

#[test]
fn only_a_bit_that_is_met_makes_two_timelines() {
    let level = "$R:3,|:0:--:-+";
    assert_eq!(only(level, "fd;").bits().count(), 0);
    assert_eq!(all(level, "look;").len(), 2);
}

#[test]
fn a_box_may_have_no_origin() {
    // The robot takes a box from bare floor, carries it into the past and puts it down there.
    let program = "sleep; grab; rewind; drop;";
    let level = "rewinds = 1\nmap = '% $R:4 .'";
    let mut held: Vec<_> = all(level, program).iter().map(|found| found.robots()[0].steps[1].holding).collect();
    held.sort();
    assert_eq!(held, [false, true]);
}

#[test]
fn each_crash_names_its_hazard() {
    for (level, program, hazard) in [
        ("$R:1", "fd", Hazard::Wall),
        ("$R:1,1", "fd", Hazard::Lava),
        ("$R:5,):3", "fd", Hazard::Door),
        ("$R:1,%", "fd", Hazard::Box),
        ("$R:1,%,$L:1", "grab", Hazard::Clash),
    ] {
        assert!(
            only(level, program).robots().iter().all(|robot| robot.ending == Ending::Crashed { hazard }),
            "{level}"
        );
    }
}

#[test]
fn steps_hold_their_statement_sight_and_jump() {
    let program = "look;\nfd;";
    let timeline = only("$R:2,>:1000000000", program);
    let [look, walk] = &timeline.robots()[0].steps[..] else { panic!("two steps") };
    assert_eq!((look.action, look.saw, look.tick, look.energy), (Action::Look, Some(Sight::Open), 1, 1));
    let (span, jump) = (walk.span.unwrap(), walk.jump.as_ref().unwrap());
    assert_eq!((span.line, &program[span.start as usize..span.end as usize]), (2, "fd"));
    assert_eq!((walk.tick, jump.by, jump.tick), (2, Vehicle::TimeGate, 1_000_000_000));
}

#[test]
fn copies_point_back_and_merge_when_they_are_alike() {
    let timeline = only("$R:4,A,0\na,B,0\na,B,b", "fd; fd;");
    let [original, copy] = timeline.robots() else { panic!("two robots") };
    assert_eq!(original.steps[0].jump.as_ref().unwrap().copies, [1]);
    assert_eq!((copy.copied_from, copy.first.cell), (Some(StepId { robot: 0, step: 0 }), Cell::new(0, 2)));
    assert_eq!((original.ending, copy.ending), (Ending::Spent, Ending::Merged { into: 0 }));
}

#[test]
fn idle_sleeps_are_one_step() {
    let timeline = only("$R:100000,@", "fd;");
    let robot = &timeline.robots()[0];
    assert_eq!((robot.steps.len(), robot.actions().count()), (2, 100_000));
}

#[test]
fn the_list_is_lazy_and_can_move_between_threads() {
    // 2^100 timelines: a list that wasn't lazy would never come back.
    let doors: String = (0..100).map(|bit| format!(",|:{bit}:--:-+")).collect();
    let (level, program) = load(&format!("$R:200{doors}"), "forever { look; fd; }");
    let mut listing = novikov::timelines(&level, &program, &Limits::default()).unwrap();
    let mut found = vec![listing.next().unwrap().unwrap()];
    found.extend(std::thread::spawn(|| listing.take(20).map(Result::unwrap).collect::<Vec<_>>()).join().unwrap());
    let bits: std::collections::BTreeSet<Vec<_>> = found.iter().map(|timeline| timeline.bits().collect()).collect();
    assert_eq!(bits.len(), 21);
}

#[test]
fn what_callers_hold_can_be_sent_and_shared() {
    fn sent<T: Send + 'static>() {}
    fn shared<T: Send + Sync + 'static>() {}
    sent::<Timelines>();
    shared::<(Level, Program, Limits, Report, Timeline, Error)>();
}

#[test]
fn replay_refuses_a_timeline_of_something_else() {
    let won = all(LOOP, WALK).into_iter().find(Timeline::is_won).unwrap();
    let replay = |level, program| {
        let (level, program) = load(level, program);
        novikov::replay(&level, &program, &won, &Limits::default())
    };
    assert_eq!(replay(LOOP, WALK), Ok(()));
    let others = [
        ("$R:9,[:0,>:-4,+:0,@", WALK),
        ("$R:9,[:0,>:-5,+:1,@", WALK),
        ("$R:9,[:0,>:-5,+:0,@,$L:1", WALK),
        (LOOP, "repeat(3) { fd; }"),
    ];
    let refusals = others.map(|(level, program)| replay(level, program).unwrap_err());
    assert!(refusals.iter().all(|refusal| matches!(refusal, Error::NotATimeline(_))));
    assert_snapshot!(refusals.map(|refusal| refusal.to_string()).join("\n"), @r#"
    not a timeline: step 1 of robot 0 differs: the rules give `fd` at (2, 0), tick 2
    not a timeline: step 0 of robot 0 takes "signal 0 is on at tick 1" as true, but the run makes it false
    not a timeline: it has 1 robots, but the rules give 2
    not a timeline: step 3 of robot 0 differs: the rules give `sleep` at (3, 0), tick -3
    "#);
}

#[test]
fn a_stored_timeline_of_a_newer_format_is_refused() {
    let json = serde_json::to_string(&only("$R:1,@", "fd;")).unwrap().replacen("\"format\":1", "\"format\":3", 1);
    assert!(serde_json::from_str::<Timeline>(&json).unwrap_err().to_string().contains("format 3"));
}

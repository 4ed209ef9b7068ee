//! What `some robot` and `every robot` say of known levels, and how the newer words of a query are read.

use novikov::{Level, Limits, Program, Query, Study, Timeline};

use crate::common::generate::{Case, cases, for_all};
use crate::{count, families, list, study, study_of, two_to};

#[test]
fn newcombs_robot_passes_the_door_before_the_toggle_that_comes_first_by_the_clock() {
    let level = Level::load("levels/newcomb.toml").unwrap();
    let program = Program::parse(level.solution().unwrap()).unwrap();
    let study = study_of((level, program));
    let always = |claim: &str| study.always(&claim.parse().unwrap(), &Limits::default()).unwrap().holds;
    assert!(always("every robot: !on(3, 0) until on(2, 2)"));
    assert!(!always("every robot: !on(2, 2) until on(3, 0)"));
    assert!(always("forall t in -99..99: at(2, 2, t) -> exists u in -99..t: at(3, 0, u)"));
}

#[test]
fn a_copy_shares_its_originals_past() {
    let study = study("$R:3,A,#\na,.,.\na,1,.", "fd; fd; fd;");
    let robots = ["every robot: on(1, 0)", "some robot: on(1, 0) & next crashes", "some robot: next next on(2, 1)"];
    assert_eq!(count(&study, &robots.map(|claim| format!("({claim})")).join(" & ")), two_to(0));
    assert_eq!(count(&study, "some robot: (eventually crashes) & eventually on(2, 1)"), 0u8.into());
}

#[test]
fn a_robot_is_on_the_lines_that_its_steps_come_from() {
    let limits = Limits::default();
    for_all(100, cases(), |Case { level, program }| {
        if crate::oracle::timelines(&level, &program).is_none() {
            return;
        }
        let program = Program::parse(&program.formatted()).unwrap();
        let study = Study::new(&level, &program, &limits).unwrap();
        let all = list(study.timelines(&limits));
        let acts_on = |timeline: &Timeline, line| {
            let mut steps = timeline.robots().iter().flat_map(|robot| &robot.steps);
            steps.any(|step| step.span.is_some_and(|span| span.line == line))
        };
        for line in 1..=program.source().lines().count() as u32 {
            let expected = all.iter().filter(|timeline| acts_on(timeline, line)).count();
            assert_eq!(count(&study, &format!("some robot: eventually line({line})")), expected.into(), "line {line}");
        }
    });
}

#[test]
fn lives_are_not_gone_through_one_by_one() {
    // A closed door sends the robot round by the left, and nothing else turns it.
    let forks = study_of(families::forks(60).parse());
    assert_eq!(count(&forks, "every robot: always (sees(closed) -> next does(lt))"), two_to(60));
    assert_eq!(count(&forks, "some robot: !does(lt) until on(7, 1)"), two_to(58));
    let idler = study("$R:1000000000,*:+1", "fd;");
    assert_eq!(count(&idler, "some robot: eventually (tick = 1000000001 & next tick = 1000000003)"), two_to(0));
    assert_eq!(count(&idler, "some robot: eventually tick = 1000000002"), 0u8.into());
}

#[test]
fn every_newer_word_can_still_name_a_variable() {
    let words = "true false count each some every robot from next eventually always until on does line sees holding \
                 back crashes tick";
    for word in words.split(' ') {
        let text = format!("exists {word} in 0..3:forall u in {word}..{word}+1:signal(0,{word})->at(1,1,{word}-1)");
        let printed = "exists t in 0..3: forall t2 in t..t + 1: signal(0, t) -> at(1, 1, t - 1)";
        assert_eq!(Query::parse(&text).unwrap().to_string(), printed);
    }
}

#[test]
fn the_newer_connectives_bind_as_documented() {
    for (bracketed, bare) in [
        ("(win -> crash) <-> (true | false)", "(win -> crash) <-> true | false"),
        ("win <-> (crash <-> (win -> crash))", "win <-> crash <-> win -> crash"),
        ("some robot: ((!back) until (next back)) & holding", "some robot: !back until next back & holding"),
        ("count(each s in 0..1: signal(s, s + 4), win) != 2", "count(signal(0, 4), signal(1, 5), win) != 2"),
    ] {
        assert_eq!([bracketed, bare].map(|text| Query::parse(text).unwrap().to_string()), [bare; 2]);
    }
}

#[test]
fn a_robots_steps_and_a_timelines_atoms_are_kept_apart() {
    for (text, message) in [
        ("eventually back", "`eventually` is about one robot's actions"),
        ("some robot: back & win", "`win` is about the whole timeline, but stands among one robot's steps"),
        ("some robot: some robot: back", "`some` is about the whole timeline, but stands among one robot's steps"),
        ("some robot: does(fly)", "expected an action, such as `fd` or `look`, found `fly`"),
        (
            "count(each s in 0..999999999999: win) > 1",
            "`each` stands for more than the limit of 200000 atoms and connectives",
        ),
    ] {
        assert_eq!(Query::parse(text).unwrap_err().message(), message);
    }
}

//! The timelines of a list share their replays. One that is read from JSON is replayed from scratch.

use novikov::{Limits, Study, Tick, Timeline};

use crate::common::generate::{Case, cases, for_all};
use crate::{families, study, study_of};

/// A sample comes back to the same timelines in any order, so that most of each is recalled.
fn agrees_with_replays_from_scratch(study: &Study, most: usize) {
    let limits = Limits::default();
    for list in [study.timelines(&limits), study.samples(1, &limits)] {
        for timeline in list.unwrap().take(most).map(Result::unwrap) {
            let fresh: Timeline = serde_json::from_str(&serde_json::to_string(&timeline).unwrap()).unwrap();
            assert_eq!(timeline, fresh);
            assert_eq!(timeline.missed_targets(), fresh.missed_targets());
            let hits = |timeline: &Timeline, tick: Tick| timeline.world_at(tick).targets_hit;
            assert!(timeline.ticks().take(30).all(|tick| hits(&timeline, tick) == hits(&fresh, tick)));
        }
    }
}

#[test]
fn shared_replays_give_the_same_timelines_in_random_cases() {
    for_all(600, cases(), |Case { level, program }| {
        agrees_with_replays_from_scratch(&Study::new(&level, &program, &Limits::default()).unwrap(), 12);
    });
}

#[test]
fn shared_replays_give_the_same_timelines_where_lives_are_long() {
    for case in [families::loops(6), families::forks(6), families::path(7), families::ring(20)] {
        agrees_with_replays_from_scratch(&study_of(case.parse()), 64);
    }
    // These fill the memo, the first within one timeline.
    agrees_with_replays_from_scratch(&study_of(families::loops(500).parse()), 3);
    agrees_with_replays_from_scratch(&study_of(families::forks(60).parse()), 40);
}

#[test]
fn an_idle_robot_is_run_again_when_only_the_time_of_a_change_differs() {
    // The second robot idles in a door, which the first closes sooner or later.
    let program = "look; ifOpen { repeat(9) { sleep; } } lt; fd; look; ifOpen { repeat(9) { sleep; } fd; }";
    let study = study("+:0,#,#\n.,#,]:0\n$R:40,|:0:--:++,$R:40", program);
    assert_eq!(study.timelines(&Limits::default()).unwrap().count(), 2);
    agrees_with_replays_from_scratch(&study, 10);
}

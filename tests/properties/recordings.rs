//! A log of a timeline is consistent, and a log with a wrong outcome is found out.

use novikov::{Action, Cell, Ending, Limits, Logged, Program, Recording, Timeline, Verdict};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::compare::stories;
use crate::common::generate::{Case, cases, for_all};
use crate::common::{all_timelines, oracle};
use crate::for_timelines;

const TICK_LENGTH: f64 = 0.1;

fn one_robot() -> impl Strategy<Value = Case> {
    cases().prop_filter("a recording is of one player", |Case { level, .. }| {
        let count = |wanted: fn(char) -> bool| {
            oracle::cells(level).filter(|(_, tile)| tile.to_string().starts_with(wanted)).count()
        };
        count(|first| first == '$') == 1 && count(|first| first.is_ascii_lowercase()) <= 1
    })
}

/// What the player's game would log: every action but the sleeps that end well, with its whole outcome.
fn log(timeline: &Timeline) -> Vec<Logged> {
    let robot = &timeline.robots()[0];
    let steps: Vec<_> = robot.actions().collect();
    let entry = |turn: usize| {
        let step = &steps[turn];
        let crashed = turn + 1 == steps.len() && matches!(robot.ending, Ending::Crashed { .. });
        let held = turn > 0 && steps[turn - 1].holding;
        let mut logged = Logged::new(turn as f64 * TICK_LENGTH, step.action).crashed(crashed);
        logged.cell = Some(step.jump.as_ref().map_or(step.cell, |jump| jump.cell));
        logged.moved_box = matches!(step.action, Action::Grab | Action::Drop).then_some(step.holding != held);
        logged.saw = step.saw;
        (step.action != Action::Sleep || crashed).then_some(logged)
    };
    (0..steps.len()).filter_map(entry).collect()
}

/// A faulted robot is gone, but at the end of its log it would idle on.
fn can_be_logged(timeline: &Timeline) -> bool {
    !matches!(timeline.robots()[0].ending, Ending::Faulted { .. })
}

#[test]
fn the_log_of_a_timeline_is_borne_out_by_that_timeline() {
    for_timelines(500, one_robot(), |timeline| {
        if !can_be_logged(timeline) {
            return;
        }
        let backwards = log(timeline).into_iter().rev();
        let recording = Program::from_recording(Recording::new(TICK_LENGTH, backwards)).unwrap();
        let doings = |timeline: &Timeline| -> Vec<_> {
            let steps = stories([timeline]).remove(0).steps;
            steps.into_iter().map(|(_, step)| oracle::Step { idle: false, ..step }).collect()
        };
        let found = all_timelines(timeline.level(), &recording);
        assert!(found.iter().any(|other| doings(other) == doings(timeline)), "none of {} matches", found.len());
        assert!(found.iter().all(|other| log(other).starts_with(&log(timeline))), "one doesn't bear the log out");
    });
}

#[test]
fn a_log_with_an_impossible_cell_gets_a_discrepancy() {
    for_all(300, (one_robot(), any::<Index>()), |(Case { level, program }, choice)| {
        let Some(mut log) = all_timelines(&level, &program).pop().filter(can_be_logged).as_ref().map(log) else {
            return;
        };
        if log.is_empty() {
            return;
        }
        let wrong = choice.index(log.len());
        log[wrong].cell = Some(Cell::new(99, 99));
        let recording = Program::from_recording(Recording::new(TICK_LENGTH, log.clone())).unwrap();
        let report = novikov::check(&level, &recording, &Limits::default()).unwrap();
        assert_eq!(report.verdict, Verdict::Paradox);
        let culprit = report.discrepancy.unwrap().action;
        assert_eq!((culprit.index, culprit.logged), (Some(wrong), Some(log[wrong])));
    });
}

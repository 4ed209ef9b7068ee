//! Answers that small cases reach in only one way, against the other ways.

use std::cell::Cell as Counter;

use proptest::prelude::*;

use super::Study;
use crate::base::limits::{Limits, Meter};
use crate::maze::check::problem::Problem;
use crate::maze::check::strategy_tests::{PLAIN, with};
use crate::maze::query::Query;
use crate::maze::reduce::{Approach, Strategy as Shortcuts, Tracing};
use crate::test_cases::generate::{Case, cases, for_all};

const QUERIES: &str = "each t in 0..5: some robot: eventually (tick = t & !next true), \
    each t in 1..3: every robot: always (tick > t -> does(sleep) | next !holding), \
    some robot: eventually (sees(closed) & eventually back), every robot: !back until on(2, 0), \
    some robot: eventually (back & next eventually (holding | crashes)), some robot: next next next next does(fd)";

fn study(Case { level, program }: &Case, strategy: Shortcuts, meter: &Meter) -> Study {
    let approach = Approach { strategy, tracing: Tracing::Visits, ..Approach::USUAL };
    Study::of(Problem::by(level, program, approach, meter).unwrap(), meter).unwrap()
}

#[test]
fn no_shortcut_changes_a_life() {
    let (limits, queries, split) = (Limits::default(), Query::parse_list(QUERIES).unwrap(), Counter::new(0));
    for_all(800, (cases(), any::<u32>()), |(case, mix)| {
        let table = |strategy| {
            let study = study(&case, strategy, &Meter::start(&limits));
            split.update(|count| count + u32::from(study.problem.is_split));
            study.count_by(&queries, &limits).unwrap()
        };
        let expected = table(PLAIN);
        for strategy in [with(|_| true), with(|at| mix >> at & 1 == 1)] {
            assert_eq!(table(strategy), expected, "{strategy:?}");
        }
    });
    assert!(split.get() > 20, "only {split:?} graphs were made one past at a time");
}

#[test]
fn the_solver_finds_as_good_a_timeline_as_the_compiled_form() {
    let (limits, queries) = (Limits::default(), Query::parse_list(QUERIES).unwrap());
    for_all(400, cases(), |case| {
        let meter = Meter::start(&limits);
        let study = study(&case, Shortcuts::TUNED, &meter);
        let (inquiry, answers) = study.ask(&queries, &meter).unwrap();
        let found = inquiry.most_by_solver(&answers, &meter).unwrap();
        let held = found.map(|values| answers.iter().filter(|&&answer| values.get(answer)).count() as i64);
        assert_eq!(held, study.most(&queries, &limits).unwrap().map(|best| best.value));
    });
}

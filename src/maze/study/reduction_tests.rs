//! Answers that small cases reach in only one way, against the other ways.

use std::cell::Cell as Counter;

use proptest::prelude::*;

use super::Study;
use crate::base::limits::{Limits, Meter};
use crate::engine::inference::optimize::{Incumbent, Objective};
use crate::maze::check::scheduler;
use crate::maze::check::strategy_tests::{PLAIN, with};
use crate::maze::query::Query;
use crate::maze::reduce::{Strategy as Shortcuts, Tracing};
use crate::test_cases::generate::{Case, cases, for_all};

const QUERIES: &str = "each t in 0..5: some robot: eventually (tick = t & !next true), \
    each t in 1..3: every robot: always (tick > t -> does(sleep) | next !holding), \
    some robot: eventually (sees(closed) & eventually back), every robot: !back until on(2, 0), \
    some robot: eventually (back & next eventually (holding | crashes)), some robot: next next next next does(fd)";

fn study(Case { level, program }: &Case, strategy: Shortcuts, meter: &Meter) -> Study {
    Study::of(scheduler::encode(level, program, (strategy, Tracing::Visits), meter).unwrap())
}

#[test]
fn no_shortcut_changes_a_life() {
    let (limits, queries, split) = (Limits::default(), Query::parse_list(QUERIES).unwrap(), Counter::new(0));
    for_all(800, (cases(), any::<u32>()), |(case, mix)| {
        let table = |strategy| {
            let study = study(&case, strategy, &Meter::start(&limits));
            split.update(|count| count + u32::from(study.world.is_split));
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
        let (formula, answers) = study.ask(&queries, &meter).unwrap();
        let best = study.most(&queries, &limits).unwrap().map(|best| best.value as u64);
        let (objective, mut ignore) = (Objective::Count(answers), |_: &_, _, _| Ok(()));
        let mut incumbent = Incumbent::new(&objective, &mut ignore);
        formula.most_by_cores(objective.literals(), &mut incumbent, &meter).unwrap();
        assert!(incumbent.best <= best && best <= Some(incumbent.bound));
        let mut incumbent = Incumbent::new(&objective, &mut ignore);
        formula.most_by_linear_search(objective.literals(), &mut incumbent, &meter).unwrap();
        assert_eq!(incumbent.best, best);
    });
}

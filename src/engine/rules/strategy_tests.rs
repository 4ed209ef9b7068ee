//! Every strategy of unrolling gives the timelines that a brute force does.

use std::cell::Cell as Counter;
use std::sync::Arc;

use proptest::prelude::*;

use super::unrolling::Strategy as Reductions;
use super::world::Own;
use crate::base::limits::{Limits, Meter};
use crate::engine::inference::decide::Encoded;
use crate::engine::study::Study;
use crate::test_cases::generate::for_all;
use crate::test_cases::worlds::{Story, tables};

const SWITCHES: usize = 5;

fn with(switches: usize) -> Reductions {
    let [constants, path_facts, diagrams, moments, reads] =
        std::array::from_fn::<_, SWITCHES, _>(|at| switches >> at & 1 == 1);
    Reductions {
        constants,
        path_facts: 3 * usize::from(path_facts),
        diagrams,
        moments,
        reads_of_free_facts_only: reads,
    }
}

#[test]
fn no_reduction_loses_or_invents_a_timeline() {
    let (limits, mattered) = (Limits::default(), [(); SWITCHES].map(|()| Counter::new(0)));
    for_all(500, (prop_oneof![tables(0.001), tables(0.3)], 0..1_usize << SWITCHES), |(table, mix)| {
        let expected = Vec::from_iter(table.timelines());
        let size_with = |switches| {
            let study = Study::of(Own::new(Arc::new(table.clone()), with(switches), &Meter::start(&limits)).unwrap());
            let mut listed: Vec<_> = study.timelines(&limits).unwrap().map(|each| Story::of(&each.unwrap())).collect();
            listed.sort();
            assert_eq!(listed, expected, "{:?}", with(switches));
            assert_eq!(study.count(&limits).unwrap().timelines, expected.len().into());
            study.world.encoding().circuit.size()
        };
        let [mixed, ..] = [mix, 0, (1 << SWITCHES) - 1].map(size_with);
        for (switch, mattered) in mattered.iter().enumerate() {
            mattered.update(|count| count + u32::from(size_with(mix ^ 1 << switch) != mixed));
        }
    });
    assert!(mattered.iter().all(|count| count.get() >= 50), "too few cases try each reduction: {mattered:?}");
}

//! The brute force and the assertions for a user's own rules.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use novikov::engine::{Definition, Formula, Rules, Scene, StudyOf};
use novikov::testing::{Expectation, assert_study, brute_force};
use novikov::{Error, Limits, Verdict};
use proptest::prelude::*;

use crate::common::generate::for_all;
use crate::common::worlds::{FACTS, tables, trees};

#[test]
fn the_brute_force_agrees_with_trying_every_value_of_every_fact_and_with_the_solver() {
    let limits = Limits::default();
    for_all(400, (prop_oneof![tables(0.001), tables(0.3)], trees(FACTS)), |(table, condition)| {
        let story = |run: novikov::testing::RunOf<_>| {
            let events: BTreeSet<usize> = run.acts.iter().flat_map(|act| act.events.iter().copied()).collect();
            (events, run.free_facts.iter().map(|&(fact, _)| fact).collect::<BTreeSet<usize>>(), run.won)
        };
        let mut found: Vec<_> =
            brute_force::<crate::common::worlds::Table>(&table, &limits).unwrap().into_iter().map(story).collect();
        let mut expected: Vec<_> =
            table.timelines().into_iter().map(|story| (story.events, story.coins, story.won)).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected);

        let study = StudyOf::new(table, &limits).unwrap();
        assert_study(&study, Expectation::BruteForceAgrees);
        assert_study(&study.given(&condition.formula()), Expectation::BruteForceAgrees);
    });
}

/// Sends back the note that arrives, or if contrary, sends one only when none does.
#[derive(Default)]
struct Inventor {
    is_contrary: bool,
    is_cyclic: bool,
    /// It is changed under a study, to give the brute force something to disagree with.
    never_gets_one: Cell<bool>,
}

impl Rules for Inventor {
    type Actor = &'static str;
    type Fact = &'static str;
    type Event = &'static str;

    fn starts(&self) -> Vec<&'static str> {
        vec!["inventor"]
    }

    fn act(&self, _: &&'static str, scene: &mut Scene<Self>) -> Vec<&'static str> {
        if scene.read("arrives") != self.is_contrary {
            scene.cause("sent");
        }
        vec![]
    }

    fn define(&self, fact: &&'static str) -> Definition<Self> {
        Definition::Is(if self.is_cyclic { Formula::fact(*fact) } else { Formula::event("sent") })
    }

    fn won(&self) -> Formula<Self> {
        Formula::event("sent")
    }

    fn never(&self) -> Formula<Self> {
        Formula::event("sent") & Formula::constant(self.never_gets_one.get())
    }
}

#[test]
fn an_expectation_fails_just_when_it_should_and_says_why() {
    let limits = Limits::default();
    let [copyist, contrarian] = [false, true]
        .map(|is_contrary| StudyOf::new(Inventor { is_contrary, ..Inventor::default() }, &limits).unwrap());
    let failure = |study, expectation| {
        *catch_unwind(AssertUnwindSafe(|| assert_study(study, expectation))).unwrap_err().downcast::<String>().unwrap()
    };
    assert_study(&copyist, Expectation::Verdict(Verdict::Lose));
    assert_study(&copyist, Expectation::Sometimes(Formula::event("sent")));
    copyist.rules().never_gets_one.set(true);
    for (message, part) in [
        (failure(&copyist, Expectation::Always(Formula::event("sent"))), r#"reads "arrives" as false"#),
        (failure(&contrarian, Expectation::Verdict(Verdict::Win)), "arrives"),
        (failure(&copyist, Expectation::BruteForceAgrees), "that the brute force lacks"),
    ] {
        assert!(message.contains(part), "{message}");
    }
    let cyclic = brute_force(&Inventor { is_cyclic: true, ..Inventor::default() }, &limits);
    assert!(matches!(cyclic, Err(Error::CyclicDefinition(_))));
}

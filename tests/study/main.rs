//! Queries, counts, consequences, samples and exports, against the oracle's list and against known families.

mod answers;
mod cells;
mod claim;
#[path = "../common/mod.rs"]
mod common;
#[path = "../common/families.rs"]
mod families;
mod own_time;
mod replays;
mod sentence;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

use claim::{Claim, claims};
use common::compare::{Story, stories};
use common::generate::{Case, cases, for_all};
use common::oracle;
use novikov::{BigUint, Error, Holds, Level, Limits, Program, Query, Study, Subject, Timeline, Verdict};
use proptest::prelude::*;

fn study_of((level, program): (Level, Program)) -> Study {
    Study::new(&level, &program, &Limits::default()).unwrap()
}

fn study(level: &str, program: &str) -> Study {
    study_of((level.parse().unwrap(), program.parse().unwrap()))
}

fn list(listing: Result<novikov::Timelines, Error>) -> Vec<Timeline> {
    listing.unwrap().map(Result::unwrap).collect()
}

fn count(study: &Study, condition: &str) -> BigUint {
    study.given(&condition.parse().unwrap()).count(&Limits::default()).unwrap().timelines
}

fn two_to(power: usize) -> BigUint {
    BigUint::from(1u8) << power
}

#[test]
fn every_answer_equals_filtering_the_oracles_list() {
    let (limits, splitting) = (Limits::default(), std::cell::Cell::new(0));
    for_all(600, (cases(), prop::collection::vec(claims(), 8)), |(Case { level, program }, claims)| {
        let Some(all) = oracle::timelines(&level, &program) else { return };
        let study = Study::new(&level, &program, &limits).unwrap();
        let queries: Vec<Query> =
            claims.iter().map(|claim| claim.query(0.into()).to_string().parse().unwrap()).collect();
        for (claim, query) in claims.iter().zip(&queries) {
            let (kept, others): (Vec<_>, Vec<_>) = all.iter().partition(|timeline| claim.holds(&level, timeline, 0));
            splitting.set(splitting.get() + usize::from(!kept.is_empty() && !others.is_empty()));
            let given = study.given(query);
            assert_eq!(stories(&list(given.timelines(&limits))), stories(kept.iter().copied()), "{query}");
            let count = given.count(&limits).unwrap();
            let won = kept.iter().filter(|timeline| timeline.won()).count();
            assert_eq!((count.timelines, count.winning), (kept.len().into(), won.into()), "{query}");
            let drawn = given.samples(1, &limits).unwrap().next().map(|timeline| Story::from(&timeline.unwrap()));
            assert!(drawn.map_or(kept.is_empty(), |drawn| stories(kept.iter().copied()).contains(&drawn)), "{query}");

            let (always, sometimes) = (study.always(query, &limits).unwrap(), study.sometimes(query, &limits).unwrap());
            assert_eq!(
                (always.holds, sometimes.holds),
                (others.is_empty() && !all.is_empty(), !kept.is_empty()),
                "{query}"
            );
            for finding in [always, sometimes] {
                let side = stories(if finding.holds { &kept } else { &others }.iter().copied());
                assert!(
                    finding.timeline.map_or(all.is_empty(), |shown| side.contains(&Story::from(&shown))),
                    "{query}"
                );
            }
        }
        let values = |timeline| claims.iter().map(|claim| claim.holds(&level, timeline, 0)).collect::<Vec<_>>();
        let values_of: BTreeMap<_, _> = all.iter().map(|timeline| (Story::from(timeline), values(timeline))).collect();
        let mut shown: Vec<_> =
            list(study.distinct(&queries, &limits)).iter().map(|found| &values_of[&Story::from(found)]).collect();
        shown.sort();
        assert_eq!(shown, Vec::from_iter(values_of.values().collect::<BTreeSet<_>>()));
    });
    assert!(splitting.get() > 50, "only {} queries told timelines apart", splitting.get());
}

#[test]
fn consequences_agree_with_the_listed_timelines() {
    let limits = Limits::default();
    for_all(300, cases(), |Case { level, program }| {
        let Some(all) = oracle::timelines(&level, &program) else { return };
        let program = Program::parse(&program.formatted()).unwrap();
        let study = Study::new(&level, &program, &limits).unwrap();
        let found = study.consequences(&limits).unwrap();
        assert_eq!(found.is_none(), all.is_empty());
        for consequence in found.into_iter().flatten() {
            let ever = |claim| Claim::Exists(-400, 400, Box::new(claim));
            let claim = match consequence.subject {
                Subject::SignalOn { signal } => ever(Claim::Signal(signal, 0)),
                Subject::DoorOpens { cell } => ever(Claim::Open(cell, 0)),
                Subject::DoorCloses { cell } => ever(Claim::Not(Box::new(Claim::Open(cell, 0)))),
                Subject::DoorPassed { cell } | Subject::TargetReached { cell } => Claim::Visits(cell),
                _ => continue,
            };
            let expected = match all.iter().filter(|timeline| claim.holds(&level, timeline, 0)).count() {
                0 => Holds::Never,
                some if some < all.len() => Holds::Sometimes,
                _ => Holds::Always,
            };
            assert_eq!(consequence.holds, expected, "{consequence:?}");
        }
    });
}

#[test]
fn a_line_that_holds_one_action_runs_where_a_step_comes_from_it() {
    let limits = Limits::default();
    for_all(150, cases(), |Case { level, program }| {
        if oracle::timelines(&level, &program).is_none() {
            return;
        }
        let program = Program::parse(&program.formatted().replace("{ ", "{\n").replace("; }", ";\n}")).unwrap();
        let study = Study::new(&level, &program, &limits).unwrap();
        let all = list(study.timelines(&limits));
        for (_, line) in
            program.source().lines().zip(1..).filter(|(text, _)| ["fd;", "lt;", "look;"].contains(&text.trim()))
        {
            let runs = |timeline: &&Timeline| {
                timeline
                    .robots()
                    .iter()
                    .flat_map(|robot| &robot.steps)
                    .any(|step| step.span.is_some_and(|span| span.line == line))
            };
            assert_eq!(count(&study, &format!("runs({line})")), all.iter().filter(runs).count().into(), "line {line}");
        }
    });
}

#[test]
fn a_conditional_runs_when_it_is_tested() {
    let study = study("$R:3,|:0:--:++", "look;\nifOpen {\nstop;\n}\nlt;\ndef(f) {\nfd;\n}");
    assert_eq!(
        [1, 2, 3, 4, 5, 6, 7].map(|line| count(&study, &format!("runs({line})"))),
        [2u8, 2, 1, 0, 1, 1, 0].map(BigUint::from)
    );
}

#[test]
fn huge_families_are_counted_exactly() {
    let everything = "win | !win";
    assert_eq!(count(&study_of(families::loops(1000).parse()), everything), two_to(1000));
    assert_eq!(count(&study_of(families::ring(300).parse()), everything), two_to(1));
    assert_eq!(count(&study_of(families::liar(300).parse()), everything), BigUint::ZERO);
    assert_eq!(count(&study_of(families::one_bit_maze(200).parse()), everything), two_to(201));
    assert_eq!(count(&study_of(families::loops(100).parse()), "signal(3, 500) & !signal(4, 500)"), two_to(98));
    let pairs_far_apart: Vec<_> = (0..200).map(|door| 199 - door).collect();
    assert_eq!(count(&study_of(families::wired(&pairs_far_apart, None).parse()), everything), two_to(100));
    let forks = study_of(families::forks(100).parse());
    assert_eq!(count(&forks, everything), two_to(100));
    // The short way takes 4 ticks and the detour 10, so arriving just then takes 2 detours out of 100.
    assert_eq!(count(&forks, "at(302, 1, 413) & !at(302, 1, 412)"), 4950u32.into());
}

#[test]
fn counting_follows_the_structure_and_not_the_layout() {
    let limits = Limits::default().with_budget(32 << 20);
    let timelines = |case: families::Case| study_of(case.parse()).count(&limits).unwrap().timelines;
    let fibonacci = |n| (0..n).fold((BigUint::ZERO, two_to(0)), |(a, b), _| (b.clone(), a + b)).0;
    assert_eq!(timelines(families::path(400)), fibonacci(402));
    assert_eq!(timelines(families::grid(6)), 5_598_861u32.into());
    let ends = Query::parse_list("signal(0, 1), signal(1, 1)").unwrap();
    let marginals = study_of(families::path(400).parse()).marginals(&ends, &limits).unwrap();
    assert_eq!(marginals, [fibonacci(400), fibonacci(399)]);
}

#[test]
fn listing_finds_each_of_many_timelines_once() {
    for (case, expected) in [(families::loops(8), 256), (families::forks(8), 256), (families::ring(200), 2)] {
        let listed = list(study_of(case.parse()).timelines(&Limits::default()));
        assert_eq!((listed.len(), stories(&listed).into_iter().collect::<BTreeSet<_>>().len()), (expected, expected));
    }
}

#[test]
fn samples_are_uniform_and_follow_the_seed() {
    // The robot stops at the first closed door, so fair coins would give these five timelines 1/2, 1/4, ... each.
    let study = study("$R:9,|:0:--:++,|:1:--:++,|:2:--:++,|:3:--:++", "repeat(4) { look; ifClosed { stop; } fd; }");
    let draw = |seed, count| -> Vec<Vec<_>> {
        study
            .samples(seed, &Limits::default())
            .unwrap()
            .take(count)
            .map(|timeline| timeline.unwrap().bits().collect())
            .collect()
    };
    let mut tally = BTreeMap::new();
    draw(7, 5000).into_iter().for_each(|bits| *tally.entry(bits).or_insert(0) += 1);
    assert_eq!(tally.len(), 5);
    // The standard deviation is 28.
    assert!(tally.values().all(|seen| (880..1120).contains(seen)), "{tally:?}");
    assert_eq!(draw(1, 30), draw(1, 30));
    assert_ne!(draw(1, 30), draw(2, 30));
}

#[test]
fn weighted_samples_follow_the_chances() {
    let study = study("$R:3,|:0:--:++,|:1:--:++,@", "fd; fd; fd;").with_chance(0, "1/5".parse().unwrap()).unwrap();
    let mut tally = [0; 3];
    for timeline in study.weighted_samples(7, &Limits::default()).unwrap().take(2500).map(Result::unwrap) {
        tally[timeline.bits().filter(|&(_, is_one)| !is_one).count()] += 1;
    }
    // The standard deviations are 20, 24 and 24.
    assert!(tally.iter().zip([500, 1000, 1000]).all(|(seen, due): (&i32, _)| seen.abs_diff(due) < 100), "{tally:?}");
}

#[test]
fn a_range_of_billions_of_ticks_is_skipped_through() {
    let study = study("$R:1000000,>:1000000000,^:0", "fd; fd;");
    assert_eq!(count(&study, "forall t in 1000000001..1000999999: signal(0, t) & at(2, 0, t)"), two_to(0));
    assert_eq!(count(&study, "exists t in -9000000000..9000000000: signal(0, t) & selves(t) >= 2"), BigUint::ZERO);
}

#[test]
fn a_robot_that_idles_on_a_time_portal_does_not_slow_questions_about_other_cells() {
    assert_eq!(count(&study("$R:1000000000,*:+1,.", "fd;"), "exists t in 0..1000000000: at(2, 0, t)"), BigUint::ZERO);
}

#[test]
fn nothing_holds_in_a_paradox() {
    let (study, limits) = (study("$R:9,]:0,>:-5,+:0,@", "repeat(4) { fd; }"), Limits::default());
    let finding = study.always(&"win | !win".parse().unwrap(), &limits).unwrap();
    assert_eq!((finding.holds, finding.timeline), (false, None));
    let proof = study.proof(&limits).unwrap();
    assert_eq!((proof.verdict, proof.witness), (Verdict::Paradox, None));
    assert_eq!(proof.drat.unwrap().lines().last(), Some("0"));
}

#[test]
fn exactly_the_models_of_the_export_read_back() {
    let limits = Limits::default();
    for_all(200, cases(), |Case { level, program }| {
        let study = Study::new(&level, &program, &limits).unwrap();
        let dimacs = study.dimacs(&limits).unwrap();
        let numbers = |start: &str| -> Vec<i32> {
            let line = dimacs.lines().find_map(|line| line.strip_prefix(start)).unwrap();
            line.split(' ').map(|number| number.parse().unwrap()).collect()
        };
        assert_eq!(dimacs.lines().filter(|line| line.starts_with("c var ")).count(), numbers("p cnf ")[0] as usize);
        let shown: Vec<_> = numbers("c p show ").into_iter().filter(|&variable| variable != 0).collect();
        if shown.len() > 6 {
            return;
        }
        let model = |signs: u32| -> String {
            shown
                .iter()
                .zip(0..)
                .map(|(variable, place)| format!("v {}\n", if signs >> place & 1 == 1 { *variable } else { -variable }))
                .collect()
        };
        let read = (0..1 << shown.len()).filter_map(|signs| {
            match study.read_models(model(signs).as_bytes(), &limits).unwrap().next().unwrap() {
                Err(Error::Input(_)) => None,
                other => Some(other.unwrap()),
            }
        });
        assert_eq!(stories(&read.collect::<Vec<_>>()), stories(&list(study.timelines(&limits))));
    });
}

#[test]
fn connectives_bind_as_documented() {
    let printed = |text: &str| Query::parse(text).unwrap().to_string();
    assert_eq!(printed("((!win) & crash) | (win) -> (win -> crash)"), "!win & crash | win -> win -> crash");
    assert_eq!(
        printed("win & exists a in 0..3: crash | forall b in a..a+2: at(1,1,b-1)"),
        "win & (exists t in 0..3: crash | (forall t2 in t..t + 2: at(1, 1, t2 - 1)))"
    );
}

#[test]
fn query_errors_name_the_place_and_the_mend() {
    let cases = [
        (
            "win & singal(0, 5)",
            7,
            "expected a statement, such as `win` or `signal(0, 5)`, found `singal`",
            Some("did you mean `signal(ID, TICK)`?"),
        ),
        ("at(1, 2)", 8, "expected `,`, found `)`", Some("it is written `at(X, Y, TICK)`")),
        (
            "win and crash",
            5,
            "expected `&`, `|`, `->` or the end, found `and`",
            Some("the connectives are `!`, `&`, `|` and `->`"),
        ),
        ("(win", 5, "expected `&`, `|`, `->` or `)`, but the query ends", None),
        ("bit(0) = 2", 10, "a bit is 0 or 1", None),
        ("signal(0, 99999999999999999999)", 11, "this number is too large", None),
    ];
    for (text, column, message, help) in cases {
        let error = Query::parse(text).unwrap_err();
        assert_eq!((error.column(), error.message(), error.help()), (Some(column), message, help));
    }
    assert_eq!(
        Query::parse("(exists t in 0..1: win) & signal(0, t)").unwrap_err().message(),
        "no quantifier gives `t` a value"
    );
    assert!(Query::parse(&("!".repeat(200_000) + "win")).unwrap_err().message().contains("limit of 256"));
}

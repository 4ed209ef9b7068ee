//! How an answer is held to the right one.

use novikov::testing::{Answer, Case, Difference, Feature, Generator, Life, Move, Run, Turn, assert_engine};
use novikov::{Limits, Verdict};

use crate::USUAL;

fn case_with(feature: Feature) -> &'static Case {
    USUAL.iter().find(|case| case.features.contains(&feature)).unwrap()
}

#[test]
fn a_case_answers_itself_in_any_order_and_in_any_detail() {
    for case in USUAL.iter() {
        assert_eq!(case.compare(&Answer::from_json(&serde_json::to_string(case).unwrap()).unwrap()), None);
        let bare = |life: &Life| Life::new(life.steps.iter().map(|step| Move::new(step.tick, step.cell)));
        let runs =
            case.runs().iter().rev().map(|run| Run::new(None, run.robots.iter().rev().map(bare))).collect::<Vec<_>>();
        assert_eq!(case.compare(&runs.into()), None);
    }
}

#[test]
fn each_part_of_an_answer_is_compared() {
    let case = case_with(Feature::Loop);
    let (count, winning) = (case.timelines.len(), case.winning());
    let changed = |change: fn(&mut Vec<Run>)| {
        let mut runs = case.runs();
        change(&mut runs);
        case.compare(&runs.into())
    };
    assert!(matches!(case.compare(&Answer::default()), Some(Difference::NoAnswer { .. })));
    assert!(matches!(case.compare(&Verdict::Paradox.into()), Some(Difference::Verdict { .. })));
    assert!(matches!(case.compare(&Answer::counts(count + 1, winning)), Some(Difference::Timelines { .. })));
    assert!(matches!(case.compare(&Answer::counts(count, winning + 1)), Some(Difference::Winning { .. })));
    assert!(matches!(changed(|runs| runs.push(runs[0].clone())), Some(Difference::Timelines { parting: None, .. })));
    assert!(matches!(changed(|runs| runs.truncate(1)), Some(Difference::Timelines { parting: Some(_), .. })));
    assert!(matches!(changed(|runs| runs[0].won = runs[0].won.map(|won| !won)), Some(Difference::Winning { .. })));
    assert!(changed(|runs| runs[0].robots[0].ending = None).is_some());
    assert!(changed(|runs| runs[0].robots[0].steps[0].heading = None).is_some());
    assert!(Answer::from_json(r#"[{"robots": [{"steps": [], "endng": "spent"}]}]"#).is_err());
}

#[test]
fn the_first_step_that_differs_is_named() {
    let case = USUAL
        .iter()
        .find(|case| matches!(&case.runs()[..], [run] if run.robots.len() == 1 && run.robots[0].steps.len() > 4))
        .unwrap();
    let mut runs = case.runs();
    let right = runs[0].robots[0].steps[2];
    runs[0].robots[0].steps[2..].iter_mut().for_each(|step| step.tick += 1);
    let difference = case.compare(&runs.into()).unwrap();
    assert!(difference.to_string().contains("They part at step 3 of the robot from start 0"), "{difference}");
    let Difference::Timelines { parting: Some(parting), .. } = difference else { panic!("{difference}") };
    assert!(matches!(parting.expected, Some(Turn::Step(step)) if step.tick == right.tick));
    assert!(matches!(parting.given, Some(Turn::Step(step)) if step.tick == right.tick + 1));
}

#[test]
fn the_assertion_shows_a_small_case_and_its_explanation() {
    let verdict = |level: &_, program: &_| novikov::check(level, program, &Limits::default()).unwrap().verdict;
    let unaware = || {
        assert_engine(&Generator::default(), |level, program| match verdict(level, program) {
            Verdict::Paradox => Verdict::Lose,
            other => other,
        })
    };
    let message = *std::panic::catch_unwind(unaware).unwrap_err().downcast::<String>().unwrap();
    let parts = ["of seed 0", "map = ", "The verdict is paradox, but the engine says lose.", "Suppose"];
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");

    let coverage = assert_engine(&Generator::default().tiles([]).rewinds(0).length(0..=3), verdict);
    assert!(coverage.cases == 256 && coverage.never.contains(&Feature::Paradox), "{coverage}");
}

#[test]
fn a_panic_fails_its_case() {
    let outcome = Generator::default().test(256, 0, |level, program| {
        assert!(!program.source().contains("rewind"), "no way back");
        novikov::check(level, program, &Limits::default()).unwrap().verdict
    });
    let failure = outcome.unwrap().failure.unwrap();
    assert_eq!(failure.case.program.source(), "rewind;\n");
    assert_eq!(failure.difference, Difference::NoAnswer { reason: "it panicked: no way back".into() });
}

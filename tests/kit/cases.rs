//! What the generator draws.

use std::collections::HashSet;
use std::mem::discriminant;
use std::time::Duration;

use novikov::testing::{Case, Coverage, Feature, Generator, Rule};
use novikov::{Action, Error, Limits, Sight, Statement, Tile, Verdict};

use crate::common::{compare, oracle};
use crate::faulty::steps_of;
use crate::{USUAL, draw};

fn tiles(case: &Case) -> impl Iterator<Item = Tile> {
    case.level.rows().flatten().copied()
}

#[test]
fn the_answers_are_those_of_the_oracle() {
    for case in USUAL.iter() {
        let expected = oracle::timelines(&case.level, &case.program).expect("a brute force can answer every case");
        assert_eq!(
            compare::stories(&case.timelines),
            compare::stories(&expected),
            "{:?}\n{}",
            case.level,
            case.program
        );
        assert_eq!(case.verdict(), oracle::verdict(&expected));
        assert_eq!(case.compare(&steps_of(&expected).into()), None, "{:?}\n{}", case.level, case.program);
    }
}

#[test]
fn the_cases_are_spread_over_what_can_happen() {
    for cases in [&USUAL[..], &USUAL[..100], &draw(&Generator::default(), 100, 1)] {
        let share = |has: fn(&Case) -> bool| 100 * cases.iter().filter(|case| has(case)).count() / cases.len();
        let shares = [share(|case| case.timelines.is_empty()), share(|case| case.timelines.len() > 1)];
        assert!(shares.iter().all(|&share| share >= 15), "{shares:?}");
    }
    let mut coverage = Coverage::default();
    USUAL.iter().for_each(|case| coverage.add(case));
    assert!(coverage.never.len() <= 2, "{coverage}");
    assert_eq!(USUAL.iter().flat_map(tiles).map(|tile| discriminant(&tile)).collect::<HashSet<_>>().len(), 22);
}

#[test]
fn a_seed_gives_the_same_cases_and_fewer_are_the_first_of_more() {
    let seed = crate::common::generate::seed();
    assert_eq!(draw(&Generator::every_rule(), 20, seed), USUAL[..20]);
    assert_ne!(draw(&Generator::every_rule(), 20, seed + 1), USUAL[..20]);
}

#[test]
fn the_default_has_no_rule_that_must_be_asked_for() {
    for Case { level, .. } in draw(&Generator::default(), 60, 2) {
        let settings = (level.gates().len(), level.deadline(), level.bumps(), level.compass(), level.initial_look());
        assert_eq!(settings, (0, None, false, false, Sight::Open));
    }
}

#[test]
fn a_kind_of_case_can_be_asked_for() {
    let only = |feature| draw(&Generator::every_rule().only(feature), 8, 3).into_iter();
    assert!(only(Feature::Paradox).all(|case| case.verdict() == Verdict::Paradox));
    assert!(only(Feature::Loop).all(|case| case.timelines.len() > 1));
    assert!(only(Feature::Copy).all(|case| case.runs().iter().any(|run| run.robots.len() > 1)));
    let holds_a_box = |case: Case| {
        case.runs()
            .iter()
            .flat_map(|run| &run.robots)
            .flat_map(|life| &life.steps)
            .any(|step| step.holding == Some(true))
    };
    assert!(only(Feature::BoxLoop).all(holds_a_box));
}

#[test]
fn cases_keep_to_what_an_engine_has() {
    let chosen = ["#", "+:0", "]:0", "A", "a"].map(|text| text.parse::<Tile>().unwrap());
    let generator =
        Generator::every_rule().tiles(chosen).actions([Action::Forward, Action::Rewind]).robots(2..=3).gates(0);
    let rules = [Rule::ControlFlow, Rule::Copies, Rule::Bumps, Rule::Deadlines];
    for case in draw(&rules.into_iter().fold(generator, Generator::without), 40, 4) {
        let count = |is: fn(&Tile) -> bool| tiles(&case).filter(is).count();
        assert!(tiles(&case).all(|tile| chosen.contains(&tile) || matches!(tile, Tile::Floor | Tile::Start { .. })));
        assert!((2..=3).contains(&count(|tile| matches!(tile, Tile::Start { .. }))));
        assert!(count(|tile| matches!(tile, Tile::Destination { .. })) <= 1);
        assert!(
            case.program
                .statements()
                .iter()
                .all(|step| matches!(step, Statement::Act(Action::Forward | Action::Rewind)))
        );
        assert!(!case.level.bumps() && case.level.deadline().is_none() && case.level.gates().is_empty());
    }
}

#[test]
fn choices_that_allow_one_case_give_it_again_and_those_that_allow_none_say_so() {
    let one = Generator::default().width(1).height(1).energy(1).rewinds(0).length(0);
    assert_eq!(draw(&one, 12, 0).len(), 12);
    let error = one.only(Feature::Paradox).draw(0).unwrap().next().unwrap().unwrap_err();
    assert!(error.to_string().contains("no case with `paradox`"), "{error}");

    let no_time = Limits::default().with_timeout(Duration::ZERO);
    assert!(matches!(Generator::default().draw(0).unwrap().next_within(&no_time), Err(Error::Stopped(_))));
}

#[test]
fn a_bad_choice_is_named() {
    for (json, part) in [
        (r#"{"only": "paradx"}"#, "did you mean `paradox`"),
        (r#"{"without": ["box"]}"#, "`boxes`"),
        (r#"{"tiles": "[:"}"#, "`tiles`"),
        (r#"{"actions": "fly"}"#, "`fd`"),
        (r#"{"width": -1}"#, "a whole number"),
        (r#"{"hight": 1}"#, "hight"),
    ] {
        let error = Generator::from_json(json).unwrap_err().to_string();
        assert!(error.contains(part), "{json}: {error}");
    }
}

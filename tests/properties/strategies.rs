//! The strategies and assertions that users get.

use std::collections::{BTreeSet, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use novikov::testing::{Generator, assert_always, assert_sometimes, assert_verdict, assert_wins};
use novikov::{Action, Level, Limits, Program, Query, Statement, Tile, Verdict};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestError;

use crate::common::generate::{for_all, runner};
use crate::common::{compare, oracle};

fn tiles(level: &Level) -> impl Iterator<Item = Tile> {
    level.rows().flatten().copied()
}

fn verdict(level: &Level, program: &Program) -> Verdict {
    novikov::check(level, program, &Limits::default()).unwrap().verdict
}

fn shrunk<S: Strategy>(strategy: S, fails: impl Fn(&S::Value) -> bool) -> S::Value {
    match runner(20_000).run(&strategy, |value| if fails(&value) { Err(TestCaseError::fail("")) } else { Ok(()) }) {
        Err(TestError::Fail(_, value)) => value,
        other => panic!("no failure was found: {other:?}"),
    }
}

#[test]
fn the_default_reaches_every_tile_statement_and_verdict() {
    let (mut runner, cases) = (runner(1), Generator::default().cases());
    let (mut kinds, mut verdicts, mut text, mut wins) = (HashSet::new(), HashSet::new(), String::new(), 0);
    for _ in 0..1000 {
        let (level, program) = cases.new_tree(&mut runner).unwrap().current();
        kinds.extend(tiles(&level).map(|tile| std::mem::discriminant(&tile)));
        verdicts.insert(verdict(&level, &program));
        wins += usize::from(verdict(&level, &program) == Verdict::Win);
        text += program.source();
    }
    assert_eq!((kinds.len(), verdicts.len()), (22, 3));
    assert!((200..800).contains(&wins), "{wins} wins");
    for word in "fd; lt; rt; look; sleep; record; rewind; grab; drop; repeat forever ifOpen ifClosed break continue stop def fun".split(' ') {
        assert!(text.contains(word), "no program has {word}");
    }
}

#[test]
fn default_cases_agree_with_the_oracle() {
    let compared = std::cell::Cell::new(0);
    for_all(300, Generator::default().energy(1..=8).cases(), |(level, program)| {
        if let Some(expected) = oracle::timelines(&level, &program) {
            compare::assert_agrees(&level, &program, &expected);
            compared.update(|count| count + 1);
        }
    });
    assert!(compared.get() >= 270, "only {} were small enough for the oracle", compared.get());
}

#[test]
fn cases_of_format_2_use_its_rules_and_agree_with_the_oracle() {
    let chosen = Generator::default().energy(1..=7).with_compass().with_bumps().gates(0..=3);
    let [compared, bumps, compass_moves, nones] = [0; 4].map(std::cell::Cell::new);
    for_all(300, chosen.clone().gates(1..=3).cases(), |(level, program)| {
        let Some(expected) = oracle::timelines(&level, &program) else { return };
        compare::assert_agrees(&level, &program, &expected);
        let steps = || expected.iter().flat_map(oracle::Timeline::steps);
        compared.update(|count| count + 1);
        bumps.update(|count| count + u32::from(steps().any(|step| step.bumped)));
        compass_moves.update(|count| count + u32::from(steps().any(|step| step.action == Action::West)));
        nones.update(|count| count + u32::from(level.gates().iter().any(|gate| !gate.none.is_empty())));
    });
    let counts = [compared, bumps, compass_moves, nones].map(std::cell::Cell::into_inner);
    assert!(counts[0] >= 270 && counts.iter().all(|&count| count >= 20), "{counts:?}");

    let (level, program) = shrunk(chosen.cases(), |(level, _)| !level.gates().is_empty());
    assert_eq!((level.gates().len(), level.gates()[0].all.len(), level.gates()[0].none.len()), (1, 1, 0));
    assert!(level.compass() && level.bumps() && program.statements().is_empty());
}

#[test]
fn drawn_and_shrunk_values_keep_to_the_choices() {
    let chosen = Generator::default().width(3..6).height(2..=3).tiles([Tile::Lava]).robots(2..=3).energy(4..=9);
    let chosen = chosen.rewinds(1..=2).actions([Action::Forward, Action::Look]).length(3..=7).without_control_flow();
    let seen = std::cell::RefCell::new(BTreeSet::new());
    let keeps = |(level, program): &(Level, Program)| {
        seen.borrow_mut().insert(level.width());
        let starts = tiles(level).filter(|tile| matches!(tile, Tile::Start { energy: 4..=9, .. })).count();
        let others = tiles(level).filter(|tile| matches!(tile, Tile::Floor | Tile::Lava)).count();
        let statements = program.statements();
        matches!((level.width(), level.height(), starts, level.rewinds()), (3..=5, 2..=3, 2..=3, 1..=2))
            && starts + others == level.width() * level.height()
            && (3..=7).contains(&statements.len())
            && statements.iter().all(|statement| matches!(statement, Statement::Act(Action::Forward | Action::Look)))
    };
    for_all(300, chosen.cases(), |case| assert!(keeps(&case)));
    assert_eq!(*seen.borrow(), BTreeSet::from([3, 4, 5]));

    let (level, program) = shrunk(chosen.cases(), |_| true);
    assert_eq!((level.width(), level.height(), level.rewinds(), program.statements().len()), (3, 2, 1, 3));
    assert!(tiles(&level).all(|tile| matches!(tile, Tile::Floor | Tile::Start { energy: 4, .. })));
    assert!(keeps(&(level, program)));
}

#[test]
fn a_paradox_shrinks_to_a_few_cells() {
    let tiles = ["]:0", "+:0", ">:-5"].map(|text| text.parse().unwrap());
    let cases = Generator::default().width(1..=8).height(1..=8).tiles(tiles).rewinds(0..=0).cases();
    let (level, program) = shrunk(cases, |(level, program)| verdict(level, program) == Verdict::Paradox);
    assert_eq!(verdict(&level, &program), Verdict::Paradox);
    assert!(level.width() * level.height() <= 6, "{level:?}\n{program}");
}

#[test]
fn each_part_of_a_tuple_shrinks() {
    let fails = |(level, program): &(Level, Program)| {
        tiles(level).any(|tile| tile == Tile::Lava) && program.source().contains("look")
    };
    let (level, program) = shrunk(any::<(Level, Program)>(), fails);
    assert_eq!((level.width() * level.height(), program.source()), (2, "look;\n"));
}

#[test]
#[allow(clippy::reversed_empty_ranges, reason = "that is the fault")]
fn choices_that_nothing_meets_abort_with_the_reason() {
    let any = Generator::default;
    let start = "$R:1".parse().unwrap();
    for (generator, reason) in [
        (any().width(0), "`width`"),
        (any().length(0..0), "`length`"),
        (any().energy(2..=1), "`energy`"),
        (any().robots(25..=30), "no room"),
        (any().actions([]), "`actions`"),
        (any().tiles([start]), "has a start"),
        (any().width(1..usize::MAX), "limit"),
        (any().energy(4_000_000_000), "the energy is over the limit"),
    ] {
        let Err(found) = generator.cases().new_tree(&mut runner(1)) else { panic!("{generator:?} gave a case") };
        assert!(found.message().contains(reason), "{found}");
    }
}

#[test]
fn an_assertion_fails_just_when_it_should_and_says_why() {
    let failure =
        |assertion: &dyn Fn()| *catch_unwind(AssertUnwindSafe(assertion)).unwrap_err().downcast::<String>().unwrap();
    let [plain, looped, paradox] =
        ["$R:9,,,,@", "$R:9,[:0,>:-5,+:0,@", "$R:9,]:0,>:-5,+:0,@"].map(|map| Level::parse(map).unwrap());
    let walk = Program::parse("repeat(4) { fd; }").unwrap();

    assert_wins(&plain, &walk);
    assert_verdict(&paradox, &walk, Verdict::Paradox);
    assert_always(&looped, &walk, Query::win().implies(Query::signal(0, 1)));
    assert_sometimes(&looped, &walk, "crash");

    for (message, parts) in [
        (failure(&|| assert_wins(&paradox, &walk)), ["but it is paradox", "Suppose door 0 is open", "repeat(4)"]),
        (failure(&|| assert_wins(&looped, &walk)), ["but it is lose", "nothing has turned signal 0 on", "map = "]),
        (failure(&|| assert_always(&looped, &walk, "win")), ["in every timeline", "✗", "crashes into"]),
        (failure(&|| assert_always(&paradox, &walk, "win | !win")), ["there is none", "Suppose", "map = "]),
        (failure(&|| assert_sometimes(&plain, &walk, "signal(7, 1)")), ["in some timeline", "warning", "signal 7"]),
        (failure(&|| assert_always(&plain, &walk, "wni")), ["there is no answer", "^^^", "did you mean `win`"]),
    ] {
        assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} are not all in:\n{message}");
    }
}

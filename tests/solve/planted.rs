//! Plants a winning program in a random level, and holds every claim of `solve` and `shortcuts` against it.
//!
//! The targets go where a random program happens to lead, so that it is a rival of any size. The oracle alone says
//! whether it wins, what it does without and what it costs. A search that reaches its limit has claimed nothing.

use std::cell::RefCell;
use std::collections::BTreeMap;

use itertools::Itertools;
use novikov::solve::{self, Mechanism, Options, Outcome};
use novikov::{Cell, Level, Program, Tile};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::Union;

use crate::common::generate::{Case, EVERYTHING, FLAVOURS, Flavour, for_all};
use crate::common::oracle::{self, cost_without};
use crate::judge::with_targets;
use crate::{quick_limits, unless_stopped};

/// How often each kind of answer was given.
#[derive(Debug, Default)]
struct Tally(RefCell<BTreeMap<&'static str, u32>>);

impl Tally {
    fn add(&self, kind: &'static str) {
        *self.0.borrow_mut().entry(kind).or_default() += 1;
    }

    fn of(&self, kind: &str) -> u32 {
        self.0.borrow().get(kind).copied().unwrap_or(0)
    }
}

/// A case whose program wins, unless the draw gives none. One target is the last new cell of a robot that gets some
/// way, so that what lies before it tends to matter.
pub fn plant(Case { level, program }: Case, [robot, other]: [Index; 2]) -> Option<Case> {
    let timelines = oracle::timelines(&level, &program)?;
    let way = |robot: &oracle::Robot| robot.steps.iter().map(|step| step.cell).unique().collect::<Vec<_>>();
    let ways: Vec<_> = timelines.first()?.robots.iter().map(way).filter(|way| way.len() > 2).collect();
    if ways.is_empty() || timelines.iter().any(oracle::Timeline::crashed) {
        return None;
    }
    let cells = ways.concat();
    let mut targets = vec![*robot.get(&ways).last()?];
    targets.extend(cells.get(other.index(2 * cells.len())));
    let level = with_targets(&level, &targets);
    cost_without(&level, &program, &[])?.map(|_| Case { level, program })
}

/// Every flavour, with its own rules and with bumps, and that with every tile as often as a third of the others.
fn planted_cases() -> impl Strategy<Value = Case> {
    let flavours = FLAVOURS.into_iter().chain(std::iter::repeat_n(EVERYTHING, FLAVOURS.len() / 3));
    let short = flavours.filter(|flavour| *flavour.energy.start() <= 10);
    let cases = short.flat_map(|flavour| [flavour.cases(), Flavour { bumps: true, ..flavour }.cases()]);
    (Union::new(cases), any::<[Index; 2]>()).prop_filter_map("it doesn't win", |(case, places)| plant(case, places))
}

/// All that one can ask to do without in `level`, sorted by kind.
pub fn mechanisms_of(level: &Level) -> Vec<Vec<Mechanism>> {
    let is_dispensable = |&(_, tile): &(Cell, Tile)| !matches!(tile, Tile::Start { .. } | Tile::Target);
    let cells = oracle::cells(level).filter(is_dispensable).map(|(cell, _)| Mechanism::Cells { cells: vec![cell] });
    let signals = oracle::cells(level).filter_map(|(_, tile)| match tile {
        Tile::OpeningDoor { signal } | Tile::ClosingDoor { signal } | Tile::Plate { signal } => Some(signal),
        _ => None,
    });
    let signals =
        signals.chain(level.gates().iter().map(|gate| gate.all[0])).map(|signal| Mechanism::Signal { signal });
    let time = (0..level.rewinds()).map(|beyond| Mechanism::Rewinds { beyond }).chain([Mechanism::GoingBack]);
    [cells.collect(), signals.collect(), time.collect::<Vec<_>>()].into_iter().filter(|kind| !kind.is_empty()).collect()
}

/// Holds an answer against the oracle, and against the planted program, which begins with the hint if there is one.
fn hold(Case { level, program }: &Case, without: &[Mechanism], outcome: Option<&Outcome>, tally: &Tally) {
    let rival = cost_without(level, program, without).flatten();
    match outcome {
        Some(Outcome::Solved(found)) => {
            let Some(judged) = cost_without(level, &found.program, without) else { return tally.add("unknown") };
            assert_eq!(judged, Some(found.cost), "without {without:?}: {found:?}");
            assert!(
                rival.is_none_or(|rival| found.lower_bound <= rival),
                "{rival:?} beats {found:?} without {without:?}"
            );
            assert_eq!(found.is_minimal, found.lower_bound == found.cost, "{found:?}");
            tally.add(if found.is_minimal && rival.is_some() { "minimal beside a rival" } else { "solved" });
        }
        Some(Outcome::Impossible) => {
            assert_eq!(rival, None, "it is called impossible without {without:?}");
            tally.add("impossible");
        }
        _ => tally.add("unknown"),
    }
}

#[test]
fn no_claim_of_solve_is_beaten_by_a_planted_program() {
    let tally = Tally::default();
    let picks = proptest::collection::vec(any::<[Index; 2]>(), 0..=2);
    for_all(200, (planted_cases(), picks, any::<Option<Index>>()), |(case, picks, cut)| {
        let (all, statements) = (mechanisms_of(&case.level), case.program.statements());
        let without: Vec<_> = picks.iter().map(|[kind, one]| one.get(&all[kind.index(all.len())]).clone()).collect();
        let hint = cut.and_then(|cut| Program::from_statements(&statements[..cut.index(statements.len() + 1)]).ok());
        let options = without.iter().cloned().fold(Options::default(), Options::without);
        let options = hint.iter().cloned().fold(options, Options::starting_with);
        let outcome = unless_stopped(solve::solve(&case.level, &options, &quick_limits()));
        if let (Some(hint), Some(Outcome::Solved(found))) = (&hint, &outcome) {
            assert!(found.program.statements().starts_with(&hint.statements()), "{found:?}");
        }
        hold(&case, &without, outcome.as_ref(), &tally);
        tally.add("asked");
    });
    println!("{tally:?}");
    let asked = tally.of("asked");
    assert!(2 * tally.of("minimal beside a rival") > asked && 20 * tally.of("impossible") > asked, "{tally:?}");
    assert!(10 * tally.of("unknown") < asked, "{tally:?}");
}

#[test]
fn no_claim_of_shortcuts_is_beaten_by_a_planted_program() {
    let tally = Tally::default();
    for_all(70, planted_cases(), |case| {
        let Some(found) = unless_stopped(solve::shortcuts(&case.level, &quick_limits())) else {
            return tally.add("unknown");
        };
        hold(&case, &[], Some(&found.whole), &Tally::default());
        for need in found.needs {
            assert_eq!(need.shortcut.is_some(), need.is_needed == Some(false), "{need:?}");
            let needed = (need.is_needed == Some(true)).then_some(Outcome::Impossible);
            hold(&case, &[need.mechanism], need.shortcut.map(Outcome::Solved).or(needed).as_ref(), &tally);
            tally.add("asked");
        }
    });
    println!("{tally:?}");
    let asked = tally.of("asked");
    assert!(asked > 100 && 50 * tally.of("impossible") > asked && 10 * tally.of("unknown") < asked, "{tally:?}");
}

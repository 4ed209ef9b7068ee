//! Lower bounds, "minimal" and "impossible" against programs that the oracle judges, on seeded random levels.

use std::cell::Cell as Counter;

use novikov::solve::{Options, Outcome};
use novikov::{Level, Program};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::Union;

use crate::common::generate::{self, Case, FLAVOURS, Flavour, for_all};
use crate::common::oracle;
use crate::judge::{SmallPrograms, judge, tiny_levels, with_targets};
use crate::solve_within;

/// Solves the level, and holds the answer against a rival that wins at the cost `rival`, if there is one.
/// Returns whether the answer was a proof.
fn assert_stands(level: &Level, options: &Options, rival: Option<u32>) -> bool {
    match solve_within(level, options, 24) {
        Some(Outcome::Solved(found)) => {
            let judged = judge(level, &found.program);
            assert!(judged.is_none_or(|cost| cost == Some(found.cost)), "{judged:?} for {found:?}");
            assert!(rival.is_none_or(|rival| found.lower_bound <= rival), "{rival:?} beats {found:?}");
            assert_eq!(found.is_minimal, found.lower_bound == found.cost, "{found:?}");
            found.is_minimal
        }
        Some(Outcome::Impossible) => {
            assert_eq!(rival, None, "it is called impossible");
            true
        }
        unanswered => {
            assert!(rival.is_none() || *options != Options::default(), "{unanswered:?}, though {rival:?} wins");
            false
        }
    }
}

/// Holds `solve` against every small program, on `count` tiny levels of these `flavours`.
fn assert_proofs_agree(count: u32, flavours: impl Iterator<Item = Flavour>) {
    let (programs, cases, proofs, wins) = (SmallPrograms::new(), Counter::new(0), Counter::new(0), Counter::new(0));
    for_all(count, tiny_levels(flavours), |level| {
        let cheapest = programs.for_level(&level).iter().filter_map(|program| judge(&level, program).flatten()).min();
        cases.set(cases.get() + 1);
        wins.set(wins.get() + u32::from(cheapest.is_some()));
        proofs.set(proofs.get() + u32::from(assert_stands(&level, &Options::default(), cheapest)));
    });
    let [cases, proofs, wins] = [cases, proofs, wins].map(Counter::into_inner);
    println!("{cases} levels, {proofs} proofs, {wins} won by a small program");
    assert!(10 * proofs >= 9 * cases && 0 < wins && wins < cases);
}

fn flavours_of_format(format: u32) -> impl Iterator<Item = Flavour> {
    FLAVOURS.into_iter().filter(move |flavour| (flavour.compass || flavour.bumps || flavour.has_none) == (format == 2))
}

#[test]
fn proofs_agree_with_trying_every_small_program() {
    assert_proofs_agree(24, flavours_of_format(1));
}

#[test]
fn proofs_agree_with_trying_every_small_program_in_format_2() {
    assert_proofs_agree(24, flavours_of_format(2));
}

#[test]
fn no_proof_is_beaten_by_a_planted_program() {
    assert_no_planted_program_beats_a_proof(1500, flavours_of_format(1));
}

#[test]
fn no_proof_is_beaten_by_a_planted_program_in_format_2() {
    assert_no_planted_program_beats_a_proof(700, flavours_of_format(2));
}

/// The targets go where a random program happens to lead, so that it is a rival of any size.
fn assert_no_planted_program_beats_a_proof(count: u32, flavours: impl Iterator<Item = Flavour>) {
    let (planted, proofs) = (Counter::new(0), Counter::new(0));
    let flavours = Union::new(flavours.map(|flavour| flavour.cases()));
    for_all(count, (flavours, any::<[Index; 3]>()), |(Case { level, program }, [first, second, cut])| {
        let timelines = oracle::timelines(&level, &program).unwrap_or_default();
        let steps: Vec<_> = timelines.iter().take(1).flat_map(oracle::Timeline::steps).map(|step| step.cell).collect();
        if steps.is_empty() || timelines.iter().any(oracle::Timeline::crashed) {
            return;
        }
        let level = with_targets(&level, &[*first.get(&steps), *second.get(&steps[steps.len() / 2..])]);
        let Some(Some(cost)) = judge(&level, &program) else { return };
        planted.set(planted.get() + 1);
        proofs.set(proofs.get() + u32::from(assert_stands(&level, &Options::default(), Some(cost))));
        let statements = program.statements();
        if let Ok(start) = Program::from_statements(&statements[..cut.index(statements.len() + 1)]) {
            assert_stands(&level, &Options::default().starting_with(start), Some(cost));
        }
    });
    println!("{} planted, {} proofs", planted.get(), proofs.get());
    assert!(planted.get() > 50 && 10 * proofs.get() >= 8 * planted.get());
}

/// A start that ends in `stop` leaves nothing to choose, so the search's own model of the world gives a verdict.
#[test]
fn a_finished_program_can_be_completed_exactly_if_it_wins() {
    let (wins, losses) = (Counter::new(0), Counter::new(0));
    for_all(800, (generate::cases(), any::<bool>()), |(Case { level, program }, keeps_targets)| {
        let level = if keeps_targets { level } else { with_targets(&level, &[]) };
        let Some(expected) = judge(&level, &program) else { return };
        let start = Program::parse(&format!("{program};stop;")).unwrap();
        if let Some(outcome) = solve_within(&level, &Options::default().starting_with(start), 16) {
            assert_eq!(outcome.solution().map(|found| found.cost), expected);
            assert!(outcome.solution().map_or(outcome == Outcome::Impossible, |found| found.is_minimal));
            if expected.is_some() { &wins } else { &losses }.update(|count| count + 1);
        }
    });
    println!("{} completed, {} impossible", wins.get(), losses.get());
    assert!(wins.get() >= 100 && losses.get() >= 100 && wins.get() + losses.get() >= 720);
}

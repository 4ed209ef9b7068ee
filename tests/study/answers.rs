//! Chances, tables, best timelines and evidence, against the same worked out from the oracle's list.

use std::collections::BTreeMap;

use novikov::{Best, BigUint, Chance, Level, Limits, Program, Proof, Query, Study, Tick, Verdict};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::compare::Story;
use crate::common::generate::{Case, cases, for_all};
use crate::common::oracle;
use crate::sentence::{Sentence, Specimen, sentences};

/// A chance is a number of these parts.
const PARTS: u32 = 6;
const BITS: usize = 8;

#[derive(Clone, Debug)]
struct Questions {
    /// Each with the value of its variable.
    sentences: Vec<(Sentence, Tick)>,
    condition: Option<Sentence>,
    /// For each bit, in how many parts it is 1, unless that is left a half.
    coins: Vec<Option<u32>>,
}

fn questions() -> impl Strategy<Value = Questions> {
    let coins = vec(proptest::option::of(0..=PARTS), BITS);
    (vec((sentences(), 0..4i64), 1..7), proptest::option::weighted(0.3, sentences()), coins)
        .prop_map(|(sentences, condition, coins)| Questions { sentences, condition, coins })
}

/// Levels with up to hundreds of timelines, where going through them all is no longer the cheapest way: loops that
/// cause themselves, hidden doors that are met only past other ones, and pairs of signals that arm a paradox.
fn wide_cases() -> impl Strategy<Value = Case> {
    (vec((0..4, 0..4), 1..3), vec((0..5u32, 1..5u32), 0..4)).prop_map(|(doors, clashes)| {
        let mut rows: Vec<_> = doors.iter().map(|(a, b)| format!("|:{a}:--:++ $L:5 |:{b}:++:-- >:-5")).collect();
        rows.extend((0..5).map(|signal| format!("[:{signal} $L:5 >:-5 +:{signal}")));
        rows.push("]:7 $L:5 >:-5 +:8".into());
        let mut gates = "[[gate]]\nsignal = 7\nall = [6, 8]\n".to_owned();
        gates.extend(clashes.iter().map(|(a, b)| format!("[[gate]]\nsignal = 6\nall = [{a}, {}]\n", (a + b) % 5)));
        let level = Level::from_toml(&format!("map = '''\n{}\n'''\n{gates}", rows.join("\n"))).unwrap();
        Case { level, program: Program::parse("look; ifOpen { rt; rt; fd; fd; }").unwrap() }
    })
}

/// What the oracle says of a timeline.
struct Row {
    story: Story,
    values: Vec<bool>,
    weight: BigUint,
    /// The least value of the variable for which the first sentence holds.
    earliest: Option<Tick>,
}

/// Returns how many of the queries told the timelines apart.
fn compare_with_the_oracle(Case { level, program }: &Case, questions: &Questions) -> Option<usize> {
    let Questions { sentences, condition, coins } = questions;
    let (limits, mut rows) = (Limits::default(), Vec::new());
    for timeline in &oracle::timelines(level, program)? {
        let specimen = Specimen { level, timeline, lives: timeline.lives(level, program)? };
        let parts = |bit: usize| match timeline.bits().iter().find(|met| met.0 as usize == bit) {
            Some((_, true)) => coins[bit].unwrap_or(PARTS / 2),
            Some((_, false)) => PARTS - coins[bit].unwrap_or(PARTS / 2),
            None => PARTS,
        };
        assert!(timeline.bits().iter().all(|met| (met.0 as usize) < BITS));
        rows.extend(condition.as_ref().is_none_or(|condition| condition.holds(&specimen, 0)).then(|| Row {
            story: timeline.into(),
            values: sentences.iter().map(|(sentence, t)| sentence.holds(&specimen, *t)).collect(),
            weight: (0..BITS).map(parts).product(),
            earliest: (-8..=12).find(|&t| sentences[0].0.holds(&specimen, t)),
        }));
    }
    let mut study = Study::new(level, program, &limits).unwrap();
    study = condition.iter().fold(study, |study, condition| study.given(&condition.for_some(0, 0)));
    for (bit, parts) in (0..).zip(coins).filter_map(|(bit, parts)| Some((bit, (*parts)?))) {
        study = study.with_chance(bit, Chance::new(parts, PARTS).unwrap()).unwrap_or(study);
    }
    let queries: Vec<_> = sentences.iter().map(|(sentence, t)| sentence.for_some(*t, *t)).collect();
    compare_tables(&study, &queries, &rows);
    compare_chances(&study, &queries, &rows);
    compare_best(&study, &queries, &sentences[0].0.for_some(-8, 12), &rows);
    compare_evidence(&study, (level, program), &queries[0], &rows);
    Some((0..queries.len()).filter(|&at| rows.iter().any(|row| row.values[at] != rows[0].values[at])).count())
}

fn row_of<'r>(timeline: &novikov::Timeline, rows: &'r [Row]) -> &'r Row {
    let story = Story::from(timeline);
    rows.iter().find(|row| row.story == story).expect("it is one of the oracle's timelines")
}

fn compare_tables(study: &Study, queries: &[Query], rows: &[Row]) {
    let (limits, mut groups) = (Limits::default(), BTreeMap::<_, BigUint>::new());
    let marginal = |at: usize| BigUint::from(rows.iter().filter(|row| row.values[at]).count());
    assert_eq!(study.marginals(queries, &limits).unwrap(), Vec::from_iter((0..queries.len()).map(marginal)));
    rows.iter().for_each(|row| *groups.entry(row.values.clone()).or_default() += 1u8);
    assert_eq!(study.count_distinct(queries, &limits).unwrap(), groups.len().into());
    let tallies = study.count_by(queries, &limits).unwrap().into_iter().map(|tally| (tally.values, tally.timelines));
    assert_eq!(Vec::from_iter(tallies), Vec::from_iter(groups));
    for timeline in study.distinct(queries, &limits).unwrap().take(4).map(Result::unwrap) {
        assert_eq!(timeline.values(queries, &limits).unwrap(), row_of(&timeline, rows).values);
    }
}

fn compare_chances(study: &Study, queries: &[Query], rows: &[Row]) {
    let (limits, whole) = (Limits::default(), rows.iter().map(|row| &row.weight).sum::<BigUint>());
    for (at, query) in queries.iter().enumerate() {
        let part: BigUint = rows.iter().filter(|row| row.values[at]).map(|row| &row.weight).sum();
        assert_eq!(study.chance(query, &limits).unwrap(), Chance::new(part, whole.clone()), "{query}");
    }
    let drawn: Vec<_> = study.weighted_samples(1, &limits).unwrap().take(3).map(Result::unwrap).collect();
    assert_eq!(drawn.is_empty(), whole == BigUint::ZERO);
    assert!(drawn.iter().all(|timeline| row_of(timeline, rows).weight > BigUint::ZERO));
}

fn compare_best(study: &Study, queries: &[Query], by_tick: &Query, rows: &[Row]) {
    let (limits, held) = (Limits::default(), |row: &Row| row.values.iter().filter(|&&value| value).count() as i64);
    let claimed_and_real = |best: Option<Best>, measure: &dyn Fn(&Row) -> Option<i64>| {
        best.map_or([None; 2], |best| [Some(best.value), measure(row_of(&best.timeline, rows))])
    };
    let (most, fewest) = (study.most(queries, &limits).unwrap(), study.fewest(queries, &limits).unwrap());
    assert_eq!(claimed_and_real(most, &|row| Some(held(row))), [rows.iter().map(held).max(); 2]);
    assert_eq!(claimed_and_real(fewest, &|row| Some(held(row))), [rows.iter().map(held).min(); 2]);
    let earliest = claimed_and_real(study.earliest(by_tick, &limits).unwrap(), &|row| row.earliest);
    assert_eq!(earliest, [rows.iter().filter_map(|row| row.earliest).min(); 2], "{by_tick}");
}

fn compare_evidence(study: &Study, (level, program): (&Level, &Program), claim: &Query, rows: &[Row]) {
    let (limits, mut witness) = (Limits::default(), Vec::new());
    let proof = study.proof_of(claim, &limits).unwrap();
    let verdict = match rows {
        [] => Verdict::Paradox,
        _ if rows.iter().all(|row| row.values[0]) => Verdict::Win,
        _ => Verdict::Lose,
    };
    assert_eq!(proof.verdict, verdict, "{claim}");
    proof.write_witness(&mut witness).unwrap();
    let mut read = Proof::from_files(proof.cnf, proof.witness.and(str::from_utf8(&witness).ok())).unwrap();
    for said in [Verdict::Win, Verdict::Lose, Verdict::Paradox] {
        read.verdict = said;
        assert_eq!(read.objection(level, program, &limits).unwrap().is_none(), said == verdict, "{claim}: {said}");
    }
}

fn compare_all(count: u32, cases: impl Strategy<Value = Case>, least_telling: usize) {
    let telling = std::cell::Cell::new(0);
    for_all(count, (cases, questions()), |(case, questions)| {
        telling.update(|count| count + compare_with_the_oracle(&case, &questions).unwrap_or(0));
    });
    assert!(telling.get() > least_telling, "only {} queries told timelines apart", telling.get());
}

#[test]
fn answers_about_any_level_equal_those_from_the_oracles_list() {
    compare_all(1000, cases(), 30);
}

#[test]
fn so_do_answers_about_levels_with_several_timelines() {
    let has_several = |case: &Case| oracle::timelines(&case.level, &case.program).is_some_and(|all| all.len() > 1);
    compare_all(450, cases().prop_filter("it has at most one timeline", has_several), 100);
}

#[test]
fn and_answers_about_levels_with_hundreds() {
    compare_all(60, wide_cases(), 30);
}

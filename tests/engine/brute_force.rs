//! Every question about random small worlds, against trying every value of every fact.

use std::cell::Cell as Counter;
use std::collections::{BTreeMap, BTreeSet};

use novikov::engine::{self, ClaimOf, Formula, Number, Occurrence, StudyOf, TimelineOf};
use novikov::{Aim, BigUint, Chance, Error, Holds, Limits, Measure, Objection, Verdict};
use proptest::prelude::*;
use proptest::{collection, option};

use crate::common::generate::for_all;
use crate::common::worlds::{Act, FACTS, Story, Table, Tree, tables, trees};

/// A study under a condition, and its timelines by brute force.
struct Trial {
    table: Table,
    study: StudyOf<Table>,
    expected: BTreeSet<Story>,
}

fn worlds() -> impl Strategy<Value = (Table, Option<Tree>)> {
    (prop_oneof![3 => tables(0.001), 1 => tables(0.3)], option::weighted(0.3, trees(FACTS)))
}

impl Trial {
    fn new((table, condition): (Table, Option<Tree>)) -> Trial {
        let mut expected = table.timelines();
        expected.retain(|story| condition.iter().all(|condition| story.bears_out(condition)));
        let all = StudyOf::new(table.clone(), &Limits::default()).unwrap();
        Trial { table, study: condition.map_or(all.clone(), |condition| all.given(&condition.formula())), expected }
    }

    /// The story of a timeline, which must be one of those expected.
    fn story(&self, timeline: &TimelineOf<Table>) -> Story {
        let story = Story::of(timeline);
        assert!(self.expected.contains(&story), "{story:?} is no timeline");
        story
    }

    fn stories(&self, list: impl Iterator<Item = Result<TimelineOf<Table>, Error>>) -> Vec<Story> {
        let mut stories: Vec<_> = list.map(|timeline| self.story(&timeline.unwrap())).collect();
        stories.sort();
        stories
    }

    fn verdict_on(&self, goal: &Tree) -> Verdict {
        match self.expected.iter().all(|story| story.bears_out(goal)) {
            _ if self.expected.is_empty() => Verdict::Paradox,
            true => Verdict::Win,
            false => Verdict::Lose,
        }
    }
}

fn formulas(trees: &[Tree]) -> Vec<Formula<Table>> {
    trees.iter().map(Tree::formula).collect()
}

fn values(story: &Story, trees: &[Tree]) -> Vec<bool> {
    trees.iter().map(|tree| story.bears_out(tree)).collect()
}

fn how_many(values: Vec<bool>) -> i64 {
    values.into_iter().map(i64::from).sum()
}

fn in_binary(values: Vec<bool>) -> i64 {
    values.into_iter().rev().fold(0, |high, bit| 2 * high + i64::from(bit))
}

#[test]
fn verdicts_claims_and_lists_are_those_of_brute_force() {
    let (limits, seen) = (Limits::default(), [(); 3].map(|()| Counter::new(0)));
    for_all(1500, (worlds(), trees(FACTS)), |(world, claim)| {
        let trial @ Trial { study, expected, table } = &Trial::new(world);
        seen[expected.len().min(2)].update(|count| count + 1);
        assert!(trial.stories(study.timelines(&limits).unwrap()).iter().eq(expected));
        let (count, winning) = (study.count(&limits).unwrap(), expected.iter().filter(|story| story.won).count());
        assert_eq!((count.timelines, count.winning), (expected.len().into(), winning.into()));
        assert_eq!(trial.stories(study.samples(1, &limits).unwrap().take(4)).len(), 4 * expected.len().min(1));

        let (report, verdict) = (study.check(&limits).unwrap(), trial.verdict_on(&table.won));
        let witness_wins = report.witness.map(|witness| trial.story(&witness).won);
        assert_eq!((report.verdict, witness_wins), (verdict, expected.first().map(|_| verdict == Verdict::Win)));

        let true_in = expected.iter().filter(|story| story.bears_out(&claim)).count();
        let findings =
            [study.always(&claim.formula(), &limits).unwrap(), study.sometimes(&claim.formula(), &limits).unwrap()];
        for (finding, holds) in findings.into_iter().zip([true_in > 0 && true_in == expected.len(), true_in > 0]) {
            let shown = finding.timeline.map(|shown| trial.story(&shown).bears_out(&claim));
            assert_eq!((finding.holds, shown), (holds, expected.first().map(|_| holds)));
        }

        let consequences = study.consequences(&limits).unwrap();
        assert_eq!(consequences.is_some(), !expected.is_empty());
        let sorted: BTreeMap<_, _> =
            consequences.into_iter().flatten().map(|each| (each.subject, each.holds)).collect();
        for event in 0..crate::common::worlds::EVENTS {
            let holds = match expected.iter().filter(|story| story.events.contains(&event)).count() {
                0 => Holds::Never,
                all if all == expected.len() => Holds::Always,
                _ => Holds::Sometimes,
            };
            assert_eq!(sorted.get(&event).copied().unwrap_or(Holds::Never), holds);
        }
    });
    assert!(seen.iter().all(|count| count.get() >= 100), "too few with no timeline, one or several: {seen:?}");
}

#[test]
fn tables_and_chances_are_those_of_brute_force() {
    let (limits, weighed) = (Limits::default(), Counter::new(0));
    for_all(
        1000,
        (worlds(), collection::vec(trees(FACTS), 0..4), proptest::array::uniform6(0..=4_u64)),
        |(world, trees, quarters)| {
            let (trial, queries) = (Trial::new(world), formulas(&trees));
            let mut study = trial.study.clone();
            for (fact, quarters) in quarters.into_iter().enumerate() {
                let is_met = trial.expected.iter().any(|story| story.coins.contains(&fact));
                match study.with_chance(fact, Chance::new(quarters, 4_u8).unwrap()) {
                    Ok(weighed) => study = weighed,
                    Err(_) => assert!(!is_met),
                }
            }
            let weight = |story: &Story| -> u64 {
                let of = |fact| if story.facts[fact] { quarters[fact] } else { 4 - quarters[fact] };
                (0..FACTS).map(|fact| if story.coins.contains(&fact) { of(fact) } else { 4 }).product()
            };
            let whole: u64 = trial.expected.iter().map(weight).sum();
            let row = |is_in: &dyn Fn(&Story) -> bool| {
                let stories = || trial.expected.iter().filter(|story| is_in(story));
                (BigUint::from(stories().count()), Chance::new(stories().map(weight).sum::<u64>(), whole))
            };
            weighed.update(|count| {
                count + u32::from(trial.expected.iter().map(weight).collect::<BTreeSet<_>>().len() > 1)
            });

            let (counts, chances): (Vec<_>, Vec<_>) =
                trees.iter().map(|tree| row(&|story| story.bears_out(tree))).unzip();
            assert_eq!(study.marginals(&queries, &limits).unwrap(), counts);
            assert_eq!(study.chances(&queries, &limits).unwrap(), chances.into_iter().collect());
            let combinations: BTreeSet<_> = trial.expected.iter().map(|story| values(story, &trees)).collect();
            let rows = combinations.iter().map(|key| (key.clone(), row(&|story| values(story, &trees) == *key)));
            let tallies = study.count_by(&queries, &limits).unwrap();
            assert!(tallies.into_iter().map(|tally| (tally.values, (tally.timelines, tally.chance))).eq(rows));
            assert_eq!(study.count_distinct(&queries, &limits).unwrap(), combinations.len().into());
            let mut distinct: Vec<_> = trial
                .stories(study.distinct(&queries, &limits).unwrap())
                .iter()
                .map(|story| values(story, &trees))
                .collect();
            distinct.sort();
            assert!(distinct.iter().eq(&combinations));

            let measures = [Measure::Count(queries.clone()), Number::from_bits(queries).into()];
            for (measure, value) in measures.iter().zip([how_many, in_binary]) {
                let keys: BTreeSet<_> = combinations.iter().cloned().map(value).collect();
                let rows = keys.into_iter().map(|key| (key, row(&|story| value(values(story, &trees)) == key)));
                let bins = study.histogram(measure, &limits).unwrap();
                assert!(bins.into_iter().map(|bin| (bin.value, (bin.timelines, bin.chance))).eq(rows));
            }
            let drawn = trial.stories(study.weighted_samples(2, &limits).unwrap().take(6));
            assert!(drawn.len() == 6 * whole.min(1) as usize && drawn.iter().all(|story| weight(story) > 0));
        },
    );
    assert!(weighed.get() >= 100, "only {weighed:?} had timelines of different weights");
}

#[test]
fn the_best_timelines_are_those_of_brute_force() {
    let limits = Limits::default();
    for_all(600, (worlds(), collection::vec(trees(FACTS), 0..6)), |(world, trees)| {
        let (trial, queries) = (Trial::new(world), formulas(&trees));
        let (count, binary) = (|| Measure::Count(queries.clone()), || Measure::Binary(queries.clone()));
        type Value = fn(Vec<bool>) -> Option<i64>;
        let aims: [(_, Value, _); 5] = [
            (Aim::Most(count()), |values| Some(how_many(values)), 1),
            (Aim::Least(count()), |values| Some(how_many(values)), -1),
            (Aim::Most(binary()), |values| Some(in_binary(values)), 1),
            (Aim::Least(binary()), |values| Some(in_binary(values)), -1),
            (
                Aim::Earliest(Formula::any(queries.clone())),
                |values| values.iter().position(|&holds| holds).map(|at| at as i64),
                -1,
            ),
        ];
        for (aim, value, sign) in aims {
            let optimum =
                trial.expected.iter().filter_map(|story| value(values(story, &trees))).max_by_key(|value| sign * value);
            let mut latest = None;
            let hear = |better: &novikov::engine::study::Best<_>| {
                assert_eq!(value(values(&trial.story(&better.timeline), &trees)), Some(better.value));
                assert!(latest.replace(sign * better.value) < Some(sign * better.value));
                assert!(sign * better.bound >= sign * optimum.unwrap());
            };
            let best = trial.study.best(&aim, hear, &limits).unwrap();
            assert_eq!(best.map(|best| (best.value, best.is_proved())), optimum.map(|value| (value, true)));
            assert_eq!(latest, optimum.map(|value| sign * value));
        }
    });
}

#[test]
fn evidence_is_upheld_only_for_what_it_shows() {
    let (limits, refused) = (Limits::default(), Counter::new(0));
    for_all(500, (worlds(), option::of(trees(FACTS)), worlds()), |(world, claim, other)| {
        let (trial, other, formula) = (Trial::new(world), Trial::new(other), claim.as_ref().map(Tree::formula));
        let (study, claimed) = (&trial.study, formula.as_ref());
        let proof = claimed.map_or_else(|| study.proof(&limits), |claim| study.proof_of(claim, &limits)).unwrap();
        let verdict = trial.verdict_on(claim.as_ref().unwrap_or(&trial.table.won));
        assert_eq!((proof.verdict, proof.drat.is_none()), (verdict, verdict == Verdict::Lose));
        assert_eq!(proof.objection(study, claimed, &limits), Ok(None));
        assert_eq!(proof.objection(study, Some(&Formula::fact(99)), &limits), Ok(Some(Objection::OtherQuestion)));
        for lie in [Verdict::Win, Verdict::Lose, Verdict::Paradox].into_iter().filter(|&lie| lie != verdict) {
            let forged = engine::ProofOf { verdict: lie, ..proof.clone() };
            assert!(forged.objection(study, claimed, &limits).unwrap().is_some());
        }
        if other.verdict_on(claim.as_ref().unwrap_or(&other.table.won)) != verdict {
            assert!(proof.objection(&other.study, claimed, &limits).unwrap().is_some());
            refused.update(|count| count + 1);
        }
    });
    assert!(refused.get() >= 100);
}

#[test]
fn the_exported_formula_has_the_timelines_as_its_models() {
    let limits = Limits::default();
    for_all(200, worlds(), |world| {
        let trial = Trial::new(world);
        let dimacs = trial.study.dimacs(&limits).unwrap();
        let shown = dimacs.lines().find_map(|line| line.strip_prefix("c p show ")?.strip_suffix(" 0")).unwrap();
        let shown: Vec<i32> = shown.split(' ').map(|number| number.parse().unwrap()).collect();
        let read = (0..1 << shown.len()).filter(|_| shown.len() <= 9).filter_map(|signs: u32| {
            let model =
                shown.iter().enumerate().map(|(at, number)| if signs >> at & 1 == 1 { *number } else { -number });
            let mut list = trial.study.read_models(format!("{:?}", Vec::from_iter(model)).as_bytes(), &limits).unwrap();
            list.next().filter(|read| !matches!(read, Err(Error::Input(_))))
        });
        let read = trial.stories(read);
        assert!(shown.len() > 9 || read.iter().eq(&trial.expected));
    });
}

#[test]
fn a_stored_timeline_opens_only_under_rules_that_have_it() {
    let limits = Limits::default();
    for_all(300, (worlds(), tables(0.3)), |(world, other)| {
        let trial = Trial::new(world);
        for timeline in trial.study.timelines(&limits).unwrap().take(3).map(Result::unwrap) {
            let json = serde_json::to_string(&timeline).unwrap();
            assert_eq!(TimelineOf::from_json(trial.table.clone(), &json, &limits), Ok(timeline));
            match TimelineOf::from_json(other.clone(), &json, &limits) {
                Ok(opened) => assert!(other.timelines().contains(&Story::of(&opened))),
                Err(error) => assert!(matches!(error, Error::NotATimeline(_))),
            }
        }
    });
}

#[test]
fn a_minimal_paradox_is_one_and_no_part_of_it_is() {
    let (limits, of_several) = (Limits::default(), Counter::new(0));
    for_all(3000, tables(0.02), |table| {
        let runs = table.runs();
        let has_run = |caused: &dyn Fn(&usize) -> bool| runs.iter().any(|(_, misread, _)| !misread.iter().any(caused));
        let Some(facts) = StudyOf::new(table, &limits).unwrap().minimal_paradox(&limits).unwrap() else {
            return assert!(has_run(&|_| true));
        };
        of_several.update(|count| count + u32::from(facts.len() > 1));
        assert!(!has_run(&|fact| facts.contains(fact)));
        for spared in &facts {
            assert!(has_run(&|fact| fact != spared && facts.contains(fact)), "{spared} isn't needed");
        }
    });
    assert!(of_several.get() >= 20);
}

#[test]
fn each_step_of_a_case_holds_in_every_run_and_the_cases_leave_none_out() {
    let (limits, steps) = (Limits::default(), Counter::new(0));
    for_all(2000, tables(0.001), |table| {
        let Some(paradox) = StudyOf::new(table.clone(), &limits).unwrap().explain_paradox(&limits).unwrap() else {
            return;
        };
        let (runs, pair) = (table.runs(), |claim: &ClaimOf<Table>| match *claim {
            ClaimOf::Fact(fact, value) => Some((fact, value)),
            ClaimOf::Choice(..) => None,
        });
        if table.acts.iter().any(|acts| acts.len() > 1) {
            return;
        }
        let agrees = |guesses: usize, claims: &[ClaimOf<Table>]| {
            claims
                .iter()
                .chain(&paradox.settled)
                .filter_map(pair)
                .all(|(fact, value)| (guesses >> fact & 1 == 1) == value)
        };
        // An unmet free fact counts as false, whatever is guessed.
        let runs = runs.iter().filter(|(story, _, guesses)| {
            (0..FACTS).all(|fact| table.definitions[fact].is_some() || story.facts[fact] == (guesses >> fact & 1 == 1))
        });
        for (story, _, guesses) in runs.filter(|(.., guesses)| agrees(*guesses, &[])) {
            let mut is_covered = !paradox.is_exhaustive;
            for case in &paradox.cases {
                let mut known = case.supposed.clone();
                is_covered |= agrees(*guesses, &known);
                for step in &case.consequences {
                    let (fact, value) = pair(&step.claim).unwrap();
                    assert!(step.because.iter().all(|claim| known.contains(claim)));
                    assert!(!agrees(*guesses, &step.because) || story.facts[fact] == value, "{paradox}");
                    known.push(step.claim.clone());
                    steps.update(|count| count + 1);
                }
                let last =
                    case.consequences.last().and_then(|step| pair(&step.claim)).map(|(fact, value)| (fact, !value));
                assert!(case.contradicted.as_ref().is_none_or(|claim| pair(claim) == last && known.contains(claim)));
                known.truncate(known.len() - usize::from(case.contradicted.is_some()));
                let mut events = case.consequences.iter().flat_map(|step| &step.events);
                assert!(
                    !agrees(*guesses, &known)
                        || events.all(|(event, happens)| story.events.contains(event) == *happens)
                );
            }
            assert!(is_covered, "{paradox}");
        }
        assert!(paradox.drawing.to_dot().matches("subgraph").count() == paradox.cases.len());
    });
    assert!(steps.get() >= 1000, "only {steps:?} steps were tried");
}

#[test]
fn a_causal_graph_has_the_causes_and_the_loop() {
    // Actor 0 reads fact 1, and if it holds causes event 0. Fact 1 is event 0, or event 3 which never happens.
    let (nothing, causes) = (Act::End(vec![], vec![]), Act::End(vec![0], vec![]));
    let acts = vec![
        vec![Act::Read(1, [nothing.clone(), causes].into())],
        vec![Act::Read(0, [nothing.clone(), nothing].into())],
    ];
    let definitions = vec![Some(Tree::Event(3)), Some(Tree::Any(vec![Tree::Fact(0), Tree::Event(0)]))];
    let limits = Limits::default();
    let study = StudyOf::new(
        Table { starts: vec![0, 1], acts, definitions, won: Tree::Event(0), never: Tree::Constant(false) },
        &limits,
    )
    .unwrap();
    let graph_where =
        |claim| study.sometimes(&claim, &limits).unwrap().timeline.unwrap().causal_graph(&limits).unwrap();

    let graph = graph_where(Formula::event(0));
    let [found] = &engine::loops(&graph, &limits).unwrap()[..] else { panic!("there is one loop") };
    let cycle: Vec<_> = found.cycle.iter().map(|&node| graph[node].clone()).collect();
    assert_eq!(cycle, [Occurrence::Fact(1, true), Occurrence::Act(0), Occurrence::Event(0)]);
    assert_eq!((graph.node_count(), graph.edge_count()), (5, 4));

    let graph = graph_where(!Formula::event(0));
    let edges: Vec<_> = graph.raw_edges().iter().map(|edge| (&graph[edge.source()], &graph[edge.target()])).collect();
    assert!(edges.contains(&(&Occurrence::Fact(0, false), &Occurrence::Fact(1, false))));
    assert!(engine::loops(&graph, &limits).unwrap().is_empty());
}

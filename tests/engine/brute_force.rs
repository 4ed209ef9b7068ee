//! Random small worlds, against trying every value of every fact.

use std::cell::Cell as Counter;
use std::collections::BTreeSet;

use novikov::engine::{self, Definition, Formula, Occurrence, Rules, Scene, StudyOf, TimelineOf};
use novikov::{Limits, Verdict};
use proptest::prelude::*;
use proptest::{collection, option};

use crate::common::generate::for_all;

const FACTS: usize = 6;
const EVENTS: usize = 4;
const ACTORS: usize = 5;

#[derive(Clone, Debug)]
enum Tree {
    Fact(usize),
    Event(usize),
    Not(Box<Tree>),
    Any(Vec<Tree>),
    All(Vec<Tree>),
    Xor(Box<Tree>, Box<Tree>),
}

/// What an actor does on one answer: an event, perhaps a second read that causes another, and who goes on.
type Reaction = (Option<usize>, Option<(usize, usize)>, Vec<usize>);

/// A fact names only lower ones, and an actor leads only to higher ones.
#[derive(Clone, Debug)]
struct Table {
    acts: Vec<(usize, [Reaction; 2])>,
    definitions: Vec<Option<Tree>>,
    won: Tree,
}

fn trees(facts: usize) -> impl Strategy<Value = Tree> {
    let atom = (0..EVENTS + facts / 2, 0..facts.max(1))
        .prop_map(|(event, fact)| if event < EVENTS { Tree::Event(event) } else { Tree::Fact(fact) });
    atom.prop_recursive(2, 6, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|tree| Tree::Not(tree.into())),
            collection::vec(inner.clone(), 0..3).prop_map(Tree::Any),
            collection::vec(inner.clone(), 0..3).prop_map(Tree::All),
            (inner.clone(), inner).prop_map(|(a, b)| Tree::Xor(a.into(), b.into())),
        ]
    })
}

fn tables() -> impl Strategy<Value = Table> {
    let reaction = || (option::of(0..EVENTS), option::of((0..FACTS, 0..EVENTS)), collection::vec(1..4_usize, 0..3));
    let acts = collection::vec((0..FACTS, [reaction(), reaction()]), ACTORS);
    let definitions: Vec<_> = (0..FACTS).map(|fact| option::weighted(0.7, trees(fact))).collect();
    (acts, definitions, trees(FACTS)).prop_map(|(acts, definitions, won)| Table { acts, definitions, won })
}

impl Tree {
    fn formula(&self) -> Formula<Table> {
        match self {
            Tree::Fact(fact) => Formula::fact(*fact),
            Tree::Event(event) => Formula::event(*event),
            Tree::Not(tree) => !tree.formula(),
            Tree::Any(trees) => Formula::any(trees.iter().map(Tree::formula)),
            Tree::All(trees) => Formula::all(trees.iter().map(Tree::formula)),
            Tree::Xor(a, b) => a.formula() ^ b.formula(),
        }
    }

    /// Its value. Every fact that it names is added to `named`.
    fn value(&self, facts: &[bool], events: &BTreeSet<usize>, named: &mut BTreeSet<usize>) -> bool {
        let mut count = |trees: &[Tree]| trees.iter().filter(|tree| tree.value(facts, events, named)).count();
        match self {
            Tree::Fact(fact) => {
                named.insert(*fact);
                facts[*fact]
            }
            Tree::Event(event) => events.contains(event),
            Tree::Not(tree) => !tree.value(facts, events, named),
            Tree::Any(trees) => count(trees) > 0,
            Tree::All(trees) => count(trees) == trees.len(),
            Tree::Xor(a, b) => a.value(facts, events, named) != b.value(facts, events, named),
        }
    }
}

impl Table {
    fn react(&self, actor: usize, mut read: impl FnMut(usize) -> bool) -> (Vec<usize>, Vec<usize>) {
        let (fact, reactions) = &self.acts[actor];
        let (event, second, steps) = &reactions[usize::from(read(*fact))];
        let events = event.iter().copied().chain(second.filter(|&(fact, _)| read(fact)).map(|(_, event)| event));
        (events.collect(), steps.iter().map(|step| actor + step).filter(|&next| next < ACTORS).collect())
    }
}

impl Rules for Table {
    type Actor = usize;
    type Fact = usize;
    type Event = usize;

    fn starts(&self) -> Vec<usize> {
        vec![0, 1]
    }

    fn act(&self, &actor: &usize, scene: &mut Scene<Self>) -> Vec<usize> {
        let (events, next) = self.react(actor, |fact| scene.read(fact));
        events.into_iter().for_each(|event| scene.cause(event));
        next
    }

    fn define(&self, &fact: &usize) -> Definition<Self> {
        self.definitions[fact].as_ref().map_or(Definition::Free, |tree| Definition::Is(tree.formula()))
    }

    fn won(&self) -> Formula<Self> {
        self.won.formula()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Story {
    facts: Vec<bool>,
    events: BTreeSet<usize>,
    actors: BTreeSet<usize>,
    won: bool,
}

impl Story {
    fn of(timeline: &TimelineOf<Table>) -> Story {
        Story {
            facts: (0..FACTS).map(|fact| timeline.holds(&Formula::fact(fact), &Limits::default()).unwrap()).collect(),
            events: (0..EVENTS).filter(|event| timeline.happened(event)).collect(),
            actors: timeline.acts().iter().map(|act| act.actor).collect(),
            won: timeline.is_won(),
        }
    }

    fn bears_out(&self, claim: &Tree) -> bool {
        claim.value(&self.facts, &self.events, &mut BTreeSet::new())
    }
}

/// The runs in which each fact that is read and `needs_cause` has one.
fn brute_force(table: &Table, needs_cause: impl Fn(usize) -> bool) -> BTreeSet<Story> {
    let story = |guesses: usize| {
        let guess = |fact: usize| guesses >> fact & 1 == 1;
        let (mut actors, mut events, mut read) = (BTreeSet::from([0, 1]), BTreeSet::new(), BTreeSet::new());
        for actor in 0..ACTORS {
            if actors.contains(&actor) {
                let (caused, next) = table.react(actor, |fact| {
                    read.insert(fact);
                    guess(fact)
                });
                events.extend(caused);
                actors.extend(next);
            }
        }
        let (mut met, mut facts) = (read.clone(), vec![false; FACTS]);
        table.won.value(&facts, &events, &mut met);
        for fact in (0..FACTS).rev() {
            if let Some(tree) = table.definitions[fact].as_ref().filter(|_| met.contains(&fact)) {
                tree.value(&facts, &events, &mut met);
            }
        }
        for (fact, definition) in table.definitions.iter().enumerate() {
            let if_free = guess(fact) && met.contains(&fact);
            facts[fact] = definition.as_ref().map_or(if_free, |tree| tree.value(&facts, &events, &mut BTreeSet::new()));
        }
        let won = table.won.value(&facts, &events, &mut met);
        read.iter().all(|&fact| !needs_cause(fact) || facts[fact] == guess(fact)).then_some(Story {
            facts,
            events,
            actors,
            won,
        })
    };
    (0..1 << FACTS).filter_map(story).collect()
}

#[test]
fn every_answer_is_that_of_brute_force() {
    let (limits, seen) = (Limits::default(), [(); 3].map(|()| Counter::new(0)));
    for_all(1500, (tables(), option::of(trees(FACTS)), trees(FACTS)), |(table, condition, claim)| {
        let mut expected = brute_force(&table, |_| true);
        expected.retain(|story| condition.iter().all(|condition| story.bears_out(condition)));
        seen[expected.len().min(2)].update(|count| count + 1);
        let all = StudyOf::new(table, &limits).unwrap();
        let study = condition.map_or(all.clone(), |condition| all.given(&condition.formula()));

        let mut listed: Vec<_> =
            study.timelines(&limits).unwrap().map(|timeline| Story::of(&timeline.unwrap())).collect();
        listed.sort();
        assert!(listed.iter().eq(&expected), "{listed:?} are not {expected:?}");
        let (count, winning) = (study.count(&limits).unwrap(), expected.iter().filter(|story| story.won).count());
        assert_eq!((count.timelines, count.winning), (expected.len().into(), winning.into()));
        let drawn: Vec<_> =
            study.samples(1, &limits).unwrap().take(4).map(|drawn| Story::of(&drawn.unwrap())).collect();
        assert!(drawn.is_empty() == expected.is_empty() && drawn.iter().all(|story| expected.contains(story)));

        let verdict = match expected.len() {
            0 => Verdict::Paradox,
            all if all == winning => Verdict::Win,
            _ => Verdict::Lose,
        };
        let (report, proof) = (study.check(&limits).unwrap(), study.proof(&limits).unwrap());
        assert_eq!((report.verdict, proof.verdict, proof.drat.is_none()), (verdict, verdict, verdict == Verdict::Lose));
        assert_eq!(
            report.witness.map(|witness| witness.is_won()),
            (verdict != Verdict::Paradox).then_some(verdict == Verdict::Win)
        );

        let true_in = expected.iter().filter(|story| story.bears_out(&claim)).count();
        let findings =
            [study.always(&claim.formula(), &limits).unwrap(), study.sometimes(&claim.formula(), &limits).unwrap()];
        for (finding, holds) in findings.into_iter().zip([true_in > 0 && true_in == expected.len(), true_in > 0]) {
            assert_eq!(finding.holds, holds);
            assert_eq!(
                finding.timeline.map(|shown| Story::of(&shown).bears_out(&claim)),
                (!expected.is_empty()).then_some(holds)
            );
        }
    });
    assert!(seen.iter().all(|count| count.get() >= 100), "too few with no timeline, one or several: {seen:?}");
}

#[test]
fn a_minimal_paradox_is_one_and_no_part_of_it_is() {
    let (limits, of_several) = (Limits::default(), Counter::new(0));
    for_all(3000, tables(), |table| {
        let Some(facts) = StudyOf::new(table.clone(), &limits).unwrap().minimal_paradox(&limits).unwrap() else {
            return assert!(!brute_force(&table, |_| true).is_empty());
        };
        of_several.update(|count| count + u32::from(facts.len() > 1));
        assert!(brute_force(&table, |fact| facts.contains(&fact)).is_empty());
        for spared in &facts {
            assert!(
                !brute_force(&table, |fact| fact != *spared && facts.contains(&fact)).is_empty(),
                "{spared} isn't needed"
            );
        }
    });
    assert!(of_several.get() >= 20);
}

#[test]
fn a_causal_graph_has_the_causes_and_the_loop() {
    // Actor 0 reads fact 1, and if it holds causes event 0. Fact 1 is event 0, or event 3 which never happens.
    let (nothing, causes) = ((None, None, vec![]), (Some(0), None, vec![]));
    let acts = vec![(1, [nothing.clone(), causes]), (0, [nothing.clone(), nothing])];
    let definitions = vec![Some(Tree::Event(3)), Some(Tree::Any(vec![Tree::Fact(0), Tree::Event(0)]))];
    let limits = Limits::default();
    let study = StudyOf::new(Table { acts, definitions, won: Tree::Event(0) }, &limits).unwrap();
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

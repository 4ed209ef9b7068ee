//! Random small worlds for the engine, and their timelines by trying every value of every fact and every choice.

use std::collections::{BTreeMap, BTreeSet};

use novikov::Limits;
use novikov::engine::{Definition, Formula, Number, Rules, Scene, TimelineOf};
use proptest::prelude::*;
use proptest::{collection, option};

pub const FACTS: usize = 6;
pub const EVENTS: usize = 4;
/// An actor's moment is half of it, and it leads only to later moments.
pub const ACTORS: usize = 8;

#[derive(Clone, Debug)]
pub enum Tree {
    Constant(bool),
    Fact(usize),
    Event(usize),
    Not(Box<Tree>),
    Any(Vec<Tree>),
    All(Vec<Tree>),
    Xor(Box<[Tree; 2]>),
    Implies(Box<[Tree; 2]>),
    Iff(Box<[Tree; 2]>),
    IfElse(Box<[Tree; 3]>),
    AtLeast(usize, Vec<Tree>),
    AtMost(usize, Vec<Tree>),
    Exactly(usize, Vec<Tree>),
    /// The first list as bits, times 1 plus how many of the second hold, plus 2, is less than, at most or equal to a number.
    Compares(Vec<Tree>, Vec<Tree>, usize, u8),
}

#[derive(Clone, Debug)]
pub enum Act {
    Read(usize, Box<[Act; 2]>),
    /// The events, and for each actor that goes on, how far it is from the first of the next moment.
    End(Vec<usize>, Vec<usize>),
}

/// A fact names only lower ones.
#[derive(Clone, Debug)]
pub struct Table {
    pub starts: Vec<usize>,
    /// With several acts, an actor has them as its choices.
    pub acts: Vec<Vec<Act>>,
    pub definitions: Vec<Option<Tree>>,
    pub won: Tree,
    pub never: Tree,
}

pub fn trees(facts: usize) -> BoxedStrategy<Tree> {
    let atom = (0..=2 * EVENTS + facts, 0..facts.max(1), any::<bool>()).prop_map(|(kind, fact, value)| match kind {
        0 => Tree::Constant(value),
        _ if kind <= 2 * EVENTS => Tree::Event(kind % EVENTS),
        _ => Tree::Fact(fact),
    });
    let tree = atom.prop_recursive(2, 6, 3, |inner| {
        let (list, pair) = (|| collection::vec(inner.clone(), 0..4), || [inner.clone(), inner.clone()].prop_map(Box::new));
        prop_oneof![
            4 => inner.clone().prop_map(|tree| Tree::Not(tree.into())),
            3 => list().prop_map(Tree::Any),
            3 => list().prop_map(Tree::All),
            2 => pair().prop_map(Tree::Xor),
            1 => pair().prop_map(Tree::Implies),
            1 => pair().prop_map(Tree::Iff),
            1 => [inner.clone(), inner.clone(), inner.clone()].prop_map(|parts| Tree::IfElse(parts.into())),
            3 => (0..3_usize, 0..4_usize, list()).prop_map(|(kind, count, list)| [Tree::AtLeast, Tree::AtMost, Tree::Exactly][kind](count, list)),
            1 => (collection::vec(inner.clone(), 1..4), list(), 0..3_usize, 0..12_u8).prop_map(|(bits, counted, kind, to)| Tree::Compares(bits, counted, kind, to)),
        ]
    });
    tree.boxed()
}

/// Each actor has choices by the chance `choosing`.
pub fn tables(choosing: f64) -> impl Strategy<Value = Table> {
    let next =
        prop_oneof![1 => Just(0), 6 => Just(1), 1 => Just(2)].prop_flat_map(|count| collection::vec(0..3_usize, count));
    let end = (collection::vec(0..EVENTS, 0..2), next).prop_map(|(events, next)| Act::End(events, next));
    let read = |inner: BoxedStrategy<Act>| {
        (0..FACTS, [inner.clone(), inner]).prop_map(|(fact, sides)| Act::Read(fact, sides.into()))
    };
    let act = read(end.prop_recursive(2, 4, 2, read).boxed()).boxed();
    let acts = (act.clone(), option::weighted(choosing, act))
        .prop_map(|(first, second)| [first].into_iter().chain(second).collect());
    let definitions: Vec<_> = (0..FACTS).map(|fact| option::weighted(0.7, trees(fact))).collect();
    let never =
        prop_oneof![3 => Just(Tree::Constant(false)), 1 => collection::vec(trees(FACTS), 2).prop_map(Tree::All)];
    (prop_oneof![Just(vec![0]), Just(vec![0, 1])], collection::vec(acts, ACTORS), definitions, trees(FACTS), never)
        .prop_map(|(starts, acts, definitions, won, never)| Table { starts, acts, definitions, won, never })
}

impl Tree {
    pub fn formula(&self) -> Formula<Table> {
        let all = |trees: &[Tree]| trees.iter().map(Tree::formula).collect::<Vec<_>>();
        match self {
            Tree::Constant(value) => Formula::constant(*value),
            Tree::Fact(fact) => Formula::fact(*fact),
            Tree::Event(event) => Formula::event(*event),
            Tree::Not(tree) => !tree.formula(),
            Tree::Any(trees) => Formula::any(all(trees)),
            Tree::All(trees) => Formula::all(all(trees)),
            Tree::Xor(pair) => pair[0].formula() ^ pair[1].formula(),
            Tree::Implies(pair) => pair[0].formula().implies(pair[1].formula()),
            Tree::Iff(pair) => pair[0].formula().iff(pair[1].formula()),
            Tree::IfElse(parts) => parts[0].formula().if_else(parts[1].formula(), parts[2].formula()),
            Tree::AtLeast(count, trees) => Formula::at_least(*count, all(trees)),
            Tree::AtMost(count, trees) => Formula::at_most(*count, all(trees)),
            Tree::Exactly(count, trees) => Formula::exactly(*count, all(trees)),
            Tree::Compares(bits, counted, kind, to) => {
                let factor = Number::count(all(counted)) + Number::constant(1_u8);
                let number = Number::from_bits(all(bits)) * factor + Number::constant(2_u8);
                [Number::less_than, Number::at_most, Number::equals][*kind](&number, &Number::constant(*to))
            }
        }
    }

    /// Its value. Every fact that it names is added to `named`.
    pub fn value(&self, facts: &[bool], events: &BTreeSet<usize>, named: &mut BTreeSet<usize>) -> bool {
        if let Tree::Fact(fact) = self {
            named.insert(*fact);
        }
        let mut values =
            |trees: &[Tree]| trees.iter().map(|tree| usize::from(tree.value(facts, events, named))).collect::<Vec<_>>();
        let mut count = |trees: &[Tree]| values(trees).into_iter().sum::<usize>();
        match self {
            Tree::Constant(value) => *value,
            Tree::Fact(fact) => facts[*fact],
            Tree::Event(event) => events.contains(event),
            Tree::Not(tree) => count(std::slice::from_ref(tree)) == 0,
            Tree::Any(trees) => count(trees) > 0,
            Tree::All(trees) => count(trees) == trees.len(),
            Tree::Xor(pair) => count(&pair[..]) == 1,
            Tree::Iff(pair) => count(&pair[..]) != 1,
            Tree::AtLeast(least, trees) => count(trees) >= *least,
            Tree::AtMost(most, trees) => count(trees) <= *most,
            Tree::Exactly(number, trees) => count(trees) == *number,
            Tree::Implies(pair) => values(&pair[..]) != [1, 0],
            Tree::IfElse(parts) => matches!(values(&parts[..])[..], [1, 1, _] | [0, _, 1]),
            Tree::Compares(bits, counted, kind, to) => {
                let factor = count(counted) + 1;
                let number = values(bits).iter().rev().fold(0, |high, bit| 2 * high + bit) * factor + 2;
                [usize::lt, usize::le, usize::eq][*kind](&number, &usize::from(*to))
            }
        }
    }
}

impl Table {
    fn react(&self, actor: usize, choice: usize, mut read: impl FnMut(usize) -> bool) -> (Vec<usize>, Vec<usize>) {
        let mut act = &self.acts[actor][choice];
        loop {
            match act {
                Act::Read(fact, sides) => act = &sides[usize::from(read(*fact))],
                Act::End(events, steps) => {
                    let next = steps.iter().map(|step| actor / 2 * 2 + 2 + step).filter(|&next| next < ACTORS);
                    return (events.clone(), next.collect());
                }
            }
        }
    }

    /// Every run in which nothing holds that never may, with the facts that it reads otherwise than they are, and the
    /// answers that it was given.
    pub fn runs(&self) -> Vec<(Story, BTreeSet<usize>, usize)> {
        let choosers: usize = (0..ACTORS).map(|actor| (self.acts[actor].len() - 1) << actor).sum();
        let plays = (0..1 << ACTORS).filter(|choices| choices & !choosers == 0);
        plays.flat_map(|choices| (0..1 << FACTS).filter_map(move |guesses| self.run(guesses, choices))).collect()
    }

    fn run(&self, guesses: usize, choices: usize) -> Option<(Story, BTreeSet<usize>, usize)> {
        let (guess, choice) = (|fact: usize| guesses >> fact & 1 == 1, |actor: usize| (actor, choices >> actor & 1));
        let mut acts: BTreeMap<_, _> = self.starts.iter().copied().map(choice).collect();
        let (mut events, mut read) = (BTreeSet::new(), BTreeSet::new());
        for actor in 0..ACTORS {
            let Some(&taken) = acts.get(&actor) else { continue };
            let (caused, next) = self.react(actor, taken, |fact| {
                read.insert(fact);
                guess(fact)
            });
            events.extend(caused);
            acts.extend(next.into_iter().map(choice));
        }
        let (mut met, mut facts) = (read.clone(), vec![false; FACTS]);
        [&self.won, &self.never].iter().for_each(|goal| _ = goal.value(&facts, &events, &mut met));
        for fact in (0..FACTS).rev() {
            if let Some(tree) = self.definitions[fact].as_ref().filter(|_| met.contains(&fact)) {
                tree.value(&facts, &events, &mut met);
            }
        }
        for (fact, definition) in self.definitions.iter().enumerate() {
            let if_free = guess(fact) && met.contains(&fact);
            facts[fact] = definition.as_ref().map_or(if_free, |tree| tree.value(&facts, &events, &mut BTreeSet::new()));
        }
        met.retain(|&fact| self.definitions[fact].is_none());
        read.retain(|&fact| facts[fact] != guess(fact));
        let story = Story { facts, events, acts, coins: met, won: false };
        (!story.bears_out(&self.never)).then(|| (Story { won: story.bears_out(&self.won), ..story }, read, guesses))
    }

    pub fn timelines(&self) -> BTreeSet<Story> {
        self.runs().into_iter().filter(|(_, misread, _)| misread.is_empty()).map(|(story, ..)| story).collect()
    }
}

impl Rules for Table {
    type Actor = usize;
    type Fact = usize;
    type Event = usize;

    fn starts(&self) -> Vec<usize> {
        self.starts.clone()
    }

    fn act(&self, &actor: &usize, scene: &mut Scene<Self>) -> Vec<usize> {
        let (events, next) = self.react(actor, usize::from(scene.choice() == "1"), |fact| scene.read(fact));
        events.into_iter().for_each(|event| scene.cause(event));
        next
    }

    fn define(&self, &fact: &usize) -> Definition<Self> {
        self.definitions[fact].as_ref().map_or(Definition::Free, |tree| Definition::Is(tree.formula()))
    }

    fn won(&self) -> Formula<Self> {
        self.won.formula()
    }

    fn never(&self) -> Formula<Self> {
        self.never.formula()
    }

    fn choices(&self, &actor: &usize) -> Vec<String> {
        if self.acts[actor].len() > 1 { vec!["0".into(), "1".into()] } else { Vec::new() }
    }

    fn moment(&self, &actor: &usize) -> Option<Vec<i64>> {
        Some(vec![actor as i64 / 2])
    }
}

/// All that can be seen of a timeline.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Story {
    pub facts: Vec<bool>,
    pub events: BTreeSet<usize>,
    /// Each actor with its choice.
    pub acts: BTreeMap<usize, usize>,
    /// The free facts that are met.
    pub coins: BTreeSet<usize>,
    pub won: bool,
}

impl Story {
    pub fn of(timeline: &TimelineOf<Table>) -> Story {
        Story {
            facts: timeline.values(&Vec::from_iter((0..FACTS).map(Formula::fact)), &Limits::default()).unwrap(),
            events: (0..EVENTS).filter(|event| timeline.happened(event)).collect(),
            acts: timeline
                .acts()
                .iter()
                .map(|act| (act.actor, usize::from(act.choice.as_deref() == Some("1"))))
                .collect(),
            coins: timeline.free_facts().map(|(&fact, _)| fact).collect(),
            won: timeline.is_won(),
        }
    }

    pub fn bears_out(&self, claim: &Tree) -> bool {
        claim.value(&self.facts, &self.events, &mut BTreeSet::new())
    }
}

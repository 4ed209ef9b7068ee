//! The generator as proptest's strategies.
//!
//! Proptest replays a failure from the seed of that one case, so a value must not depend on those drawn before it. A
//! generator therefore deals itself one deck, from a fixed seed, and each value is a random mutation of a random card.

use std::fmt::Debug;
use std::sync::Arc;

use proptest::arbitrary::Arbitrary;
use proptest::collection::SizeRange;
use proptest::prelude::any;
use proptest::strategy::{BoxedStrategy, NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::dice::Dice;
use super::draft::{Draft, Parts};
use super::generator::Generator;
use super::ranges::{Ranges, Share, Size};
use super::search;
use super::shrink::Shrinker;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::maze::lang::Program;
use crate::maze::level::Level;

const DECK: usize = 128;
/// Some drafts are no level: boxes beside a portal with two destinations, say.
const MOST_ATTEMPTS: usize = 1000;

impl From<SizeRange> for Size {
    fn from(range: SizeRange) -> Size {
        (range.start()..range.end_excl()).into()
    }
}

impl Generator {
    /// Random levels. They are not aimed, and their sizes are spread evenly.
    pub fn levels(&self) -> BoxedStrategy<Level> {
        let mut generator = self.clone();
        // Any program may be run on them.
        generator.ranges.compass = if self.ranges.compass == Share::None { Share::None } else { Share::All };
        generator.strategy(Parts::Level, Draft::level)
    }

    /// Random programs. They are not aimed.
    pub fn programs(&self) -> BoxedStrategy<Program> {
        self.strategy(Parts::Program, Draft::program)
    }

    /// Random levels, each with a program, spread over what can happen. The two shrink together, and so further than
    /// [`levels`](Generator::levels) and [`programs`](Generator::programs) side by side.
    pub fn cases(&self) -> BoxedStrategy<(Level, Program)> {
        self.strategy(Parts::Both, |draft| Ok((draft.level()?, draft.program()?)))
    }

    fn strategy<T: Clone + Debug + 'static>(&self, parts: Parts, build: Build<T>) -> BoxedStrategy<T> {
        Drafts { generator: Arc::new(self.clone()), parts, build }.boxed()
    }
}

type Build<T> = fn(&Draft) -> Result<T, Diagnostic>;

#[derive(Debug)]
struct Drafts<T> {
    generator: Arc<Generator>,
    parts: Parts,
    build: Build<T>,
}

impl<T> Drafts<T> {
    fn case(&self, dice: &mut Dice, meter: &Meter) -> Result<Draft, Error> {
        let deck = self.generator.deck.0.get_or_init(|| {
            let mut search = self.generator.search(0)?;
            (0..DECK).map(|_| search.deal(meter)).collect()
        });
        let card = &deck.as_ref().map_err(Error::clone)?[dice.below(DECK)];
        let varied = search::vary(card, &self.generator.ranges, dice, meter)?;
        Ok(varied.map_or_else(|| card.draft.clone(), |varied| varied.draft))
    }

    fn part(&self, dice: &mut Dice, meter: &Meter) -> Result<Draft, Error> {
        let ranges = &self.generator.ranges;
        ranges.check()?;
        for _ in 0..MOST_ATTEMPTS {
            let mut at_least =
                |range: &std::ops::RangeInclusive<usize>| dice.between(*range.start(), *range.end())..=*range.end();
            let (width, height) = (at_least(&ranges.width), at_least(&ranges.height));
            let length = at_least(&(*ranges.length.start()..=(*ranges.length.end()).min(ranges.length.start() + 64)));
            let mut draft = search::sketch(&Ranges { width, height, length, ..ranges.clone() }, dice, meter);
            if self.parts == Parts::Level {
                draft.statements.clear()
            } else {
                draft.rows.clear()
            }
            if draft.keeps_to(ranges, self.parts) && (self.build)(&draft).is_ok() {
                return Ok(draft);
            }
        }
        Err(Diagnostic::error(format!("{MOST_ATTEMPTS} draws in a row were not valid")).into())
    }
}

impl<T: Clone + Debug> Strategy for Drafts<T> {
    type Tree = Tree<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let (mut dice, meter) = (Dice::new(any::<u64>().new_tree(runner)?.current()), Meter::start(&Limits::default()));
        let draw = if self.parts == Parts::Both { Drafts::case } else { Drafts::part };
        let draft = draw(self, &mut dice, &meter).map_err(|error| error.to_string())?;
        let best = (self.build)(&draft).map_err(|error| error.to_string())?;
        let shrinker = Shrinker::new(draft, self.parts);
        Ok(Tree { generator: self.generator.clone(), build: self.build, shrinker, best, trial: None })
    }
}

struct Tree<T> {
    generator: Arc<Generator>,
    build: Build<T>,
    shrinker: Shrinker,
    /// The smallest value that is known to fail.
    best: T,
    /// The value that is being tested, if it is not the best.
    trial: Option<(Draft, T)>,
}

impl<T> Tree<T> {
    fn advance(&mut self) -> bool {
        let mut drafts = std::iter::from_fn(|| self.shrinker.propose(&self.generator.ranges));
        self.trial = drafts.find_map(|draft| (self.build)(&draft).ok().map(|value| (draft, value)));
        self.trial.is_some()
    }
}

impl<T: Clone + Debug> ValueTree for Tree<T> {
    type Value = T;

    fn current(&self) -> T {
        self.trial.as_ref().map_or(&self.best, |(_, value)| value).clone()
    }

    fn simplify(&mut self) -> bool {
        if let Some((draft, value)) = self.trial.take() {
            self.shrinker.keep(draft);
            self.best = value;
        }
        self.advance()
    }

    /// Going back to the best value counts as a change, or a tuple would stop before it shrinks its other parts.
    fn complicate(&mut self) -> bool {
        let had_trial = self.trial.is_some();
        if had_trial {
            self.advance();
        }
        had_trial
    }
}

impl Arbitrary for Level {
    type Parameters = Generator;
    type Strategy = BoxedStrategy<Level>;

    fn arbitrary_with(generator: Generator) -> BoxedStrategy<Level> {
        generator.levels()
    }
}

impl Arbitrary for Program {
    type Parameters = Generator;
    type Strategy = BoxedStrategy<Program>;

    fn arbitrary_with(generator: Generator) -> BoxedStrategy<Program> {
        generator.programs()
    }
}

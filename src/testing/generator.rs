//! The strategies, and the choices behind them.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use proptest::arbitrary::Arbitrary;
use proptest::collection::SizeRange;
use proptest::strategy::{BoxedStrategy, NewTree, Strategy};
use proptest::test_runner::TestRunner;

use super::draft::Draft;
use super::draw::Dice;
use super::ranges::Ranges;
use super::shrink::{Build, Shrinker};
use crate::maze::lang::{Action, Program};
use crate::maze::level::{Level, Tile};

const EVERY_KIND: &str = "# 1 2 @ @ A a (:3 ):4 *:-2 *:-5 *:+1 >:0 ^:0 +:0 -:0 ~:0:3 /:0 [:0 [:0 ]:0 ]:0 +:1 [:1 ]:1 \
                          |:0:--:++ |:1:-+:-- % _:0";

/// Some draws are no level: boxes beside a portal with two destinations, or a map too small for its robots.
const MOST_ATTEMPTS: usize = 1000;

/// Chooses the size and the parts of random levels and programs. Shrinking keeps to the same choices.
///
/// A size is a range or one number. Choices that no value meets, such as an empty range, abort the test with the reason.
///
/// ```
/// use novikov::testing::Generator;
/// use novikov::{Limits, Tile, Verdict};
/// use proptest::prelude::*;
///
/// // With no way back in time, there is no paradox.
/// let tiles = ["#", "@", "^:0", "+:0", "[:0"].map(|text| text.parse::<Tile>().unwrap());
/// let cases = Generator::default().tiles(tiles).robots(1..=3).rewinds(0).cases();
/// proptest!(|((level, program) in cases)| {
///     prop_assert_ne!(novikov::check(&level, &program, &Limits::default())?.verdict, Verdict::Paradox);
/// });
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator(Ranges);

impl Default for Generator {
    fn default() -> Generator {
        use Action::{Drop, Forward, Grab, Left, Look, Record, Rewind, Right, Sleep};
        Generator(Ranges {
            width: 1..=6,
            height: 1..=4,
            tiles: EVERY_KIND.split_whitespace().flat_map(str::parse).collect(),
            robots: 1..=2,
            energy: 1..=16,
            rewinds: 0..=1,
            gates: 0..=0,
            bumps: false,
            actions: vec![Forward, Left, Right, Look, Sleep, Record, Rewind, Grab, Drop],
            length: 0..=16,
            has_control_flow: true,
        })
    }
}

/// An empty range stays empty.
fn inclusive<N: Copy + TryFrom<usize>>(range: impl Into<SizeRange>, most: N) -> RangeInclusive<N> {
    let range = range.into();
    let [first, last] = range.end_excl().checked_sub(1).map_or([1, 0], |last| [range.start(), last]);
    first.try_into().unwrap_or(most)..=last.try_into().unwrap_or(most)
}

impl Generator {
    /// Sets the number of columns. The default is `1..=6`.
    pub fn width(self, width: impl Into<SizeRange>) -> Generator {
        Generator(Ranges { width: inclusive(width, usize::MAX), ..self.0 })
    }

    /// Sets the number of rows. The default is `1..=4`.
    pub fn height(self, height: impl Into<SizeRange>) -> Generator {
        Generator(Ranges { height: inclusive(height, usize::MAX), ..self.0 })
    }

    /// Sets the tiles that appear besides floor and starts. One that is listed twice is twice as likely. The default
    /// has every kind.
    pub fn tiles(self, tiles: impl IntoIterator<Item = Tile>) -> Generator {
        Generator(Ranges { tiles: tiles.into_iter().collect(), ..self.0 })
    }

    /// Sets the number of starts. The default is `1..=2`.
    pub fn robots(self, robots: impl Into<SizeRange>) -> Generator {
        Generator(Ranges { robots: inclusive(robots, usize::MAX), ..self.0 })
    }

    /// Sets each robot's energy. The default is `1..=16`.
    pub fn energy(self, energy: impl Into<SizeRange>) -> Generator {
        Generator(Ranges { energy: inclusive(energy, u32::MAX), ..self.0 })
    }

    /// Sets a level's rewinds. The default is `0..=1`.
    pub fn rewinds(self, rewinds: impl Into<SizeRange>) -> Generator {
        Generator(Ranges { rewinds: inclusive(rewinds, u32::MAX), ..self.0 })
    }

    /// Sets the number of gates, which may latch and may have `none` inputs. The default is 0.
    pub fn gates(self, gates: impl Into<SizeRange>) -> Generator {
        Generator(Ranges { gates: inclusive(gates, usize::MAX), ..self.0 })
    }

    /// Makes levels in which robots bump.
    pub fn with_bumps(self) -> Generator {
        Generator(Ranges { bumps: true, ..self.0 })
    }

    /// Adds the four compass moves to the [`actions`](Generator::actions) chosen so far.
    pub fn with_compass(mut self) -> Generator {
        self.0.actions.extend(Action::COMPASS);
        self
    }

    /// Sets the actions that programs use. The default is all but the compass moves. If one of those is among them,
    /// levels allow it.
    pub fn actions(self, actions: impl IntoIterator<Item = Action>) -> Generator {
        Generator(Ranges { actions: actions.into_iter().collect(), ..self.0 })
    }

    /// Sets the number of statements, counting those in blocks. The default is `0..=16`.
    pub fn length(self, length: impl Into<SizeRange>) -> Generator {
        Generator(Ranges { length: inclusive(length, usize::MAX), ..self.0 })
    }

    /// Makes programs plain lists of actions, with no conditionals, loops or functions.
    pub fn without_control_flow(self) -> Generator {
        Generator(Ranges { has_control_flow: false, ..self.0 })
    }

    /// Random levels.
    pub fn levels(&self) -> BoxedStrategy<Level> {
        self.strategy(|dice| dice.map(), Draft::level)
    }

    /// Random programs.
    pub fn programs(&self) -> BoxedStrategy<Program> {
        self.strategy(
            |dice| Draft { statements: dice.statements(&Draft::default()), ..Draft::default() },
            Draft::program,
        )
    }

    /// Random levels, each with a program that mostly keeps off its walls. The two shrink together, and so further
    /// than [`levels`](Generator::levels) and [`programs`](Generator::programs) side by side.
    pub fn cases(&self) -> BoxedStrategy<(Level, Program)> {
        let draw = |dice: &mut Dice| {
            let map = dice.map();
            Draft { statements: dice.statements(&map), ..map }
        };
        self.strategy(draw, |draft| Ok((draft.level()?, draft.program()?)))
    }

    fn strategy<T: Clone + Debug + 'static>(&self, draw: fn(&mut Dice) -> Draft, build: Build<T>) -> BoxedStrategy<T> {
        Drafts { ranges: Arc::new(self.0.clone()), draw, build }.boxed()
    }
}

#[derive(Debug)]
struct Drafts<T> {
    ranges: Arc<Ranges>,
    draw: fn(&mut Dice) -> Draft,
    build: Build<T>,
}

impl<T: Clone + Debug> Strategy for Drafts<T> {
    type Tree = Shrinker<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.ranges.check()?;
        let mut flaw = String::new();
        for _ in 0..MOST_ATTEMPTS {
            let draft = (self.draw)(&mut Dice { runner, ranges: &self.ranges });
            match (self.build)(&draft) {
                Ok(value) => return Ok(Shrinker::new(self.ranges.clone(), self.build, draft, value)),
                Err(error) => flaw = error.message().into(),
            }
        }
        Err(format!("{MOST_ATTEMPTS} draws in a row were not valid; in the last, {flaw}").into())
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

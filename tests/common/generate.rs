//! Seeded strategies for small levels and programs.
//!
//! `NOVIKOV_SCALE` multiplies the number of cases, and `NOVIKOV_SEED` picks other ones.

use std::fmt;

use novikov::{Gate, Heading, Level, Program, Sight, Tile};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use proptest::{collection, option};

pub use super::flavours::*;

#[derive(Clone)]
pub struct Case {
    pub level: Level,
    pub program: Program,
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{:?}\n{}", self.level, self.program)
    }
}

impl Flavour {
    /// A generator is kept for the whole binary, since its first case takes a search.
    #[cfg(feature = "proptest")]
    fn aimed(&self) -> Option<BoxedStrategy<Case>> {
        use novikov::testing::Generator;
        type Sizes = [std::ops::RangeInclusive<usize>; 2];
        static KEPT: std::sync::Mutex<Vec<(Sizes, Generator)>> = std::sync::Mutex::new(Vec::new());
        let mut kept = self.is_aimed.then(|| KEPT.lock().unwrap())?;
        let sizes = [self.robots.clone(), *self.energy.start() as usize..=*self.energy.end() as usize];
        let at = kept.iter().position(|(known, _)| *known == sizes).unwrap_or_else(|| {
            let [robots, energy] = sizes.clone();
            kept.push((sizes, Generator::every_rule().with_compass().robots(robots).energy(energy)));
            kept.len() - 1
        });
        Some(kept[at].1.cases().prop_map(|(level, program)| Case { level, program }).boxed())
    }

    #[cfg(not(feature = "proptest"))]
    fn aimed(&self) -> Option<BoxedStrategy<Case>> {
        None
    }

    pub fn cases(&self) -> BoxedStrategy<Case> {
        if let Some(aimed) = self.aimed() {
            return aimed;
        }
        (self.levels(), self.programs()).prop_map(|(level, program)| Case { level, program }).boxed()
    }

    pub fn levels(&self) -> BoxedStrategy<Level> {
        if let Some(aimed) = self.aimed() {
            return aimed.prop_map(|case| case.level).boxed();
        }
        let tile = (select(self.tiles.split(' ').collect::<Vec<_>>()), 0..self.signals, -1..=7_i64).prop_map(
            |(text, signal, tick)| {
                text.replace('S', &signal.to_string()).replace('T', &tick.to_string()).parse::<Tile>()
            },
        );
        let tiles = collection::vec(tile.prop_map(Result::unwrap), self.width.end() * self.height.end());
        let staples: Vec<_> =
            self.staples.split_whitespace().map(|text| (any::<Index>(), Just(text.parse().unwrap()))).collect();
        let starts = collection::vec((any::<Index>(), any::<bool>(), self.energy.clone()), self.robots.clone());
        let choice = |cells: &str| select(cells.split(',').map(|text| text.parse().unwrap()).collect::<Vec<Tile>>());
        let runway = option::weighted(0.7, self.runway.split_whitespace().map(choice).collect::<Vec<_>>());
        let map = (self.width.clone(), self.height.clone(), tiles, staples, runway, starts).prop_map(
            |(width, height, tiles, staples, runway, starts)| {
                lay_out(tiles[..width * height].to_vec(), width, &staples, &runway.unwrap_or_default(), &starts)
            },
        );
        let deadline = option::weighted(self.deadline_chance, 0..=9_i64);
        let gates = collection::vec(gate(self.signals, self.has_none), 0..=self.gates);
        let Flavour { compass, bumps, .. } = *self;
        (map, self.rewinds.clone(), deadline, gates, any::<bool>())
            .prop_map(move |(map, rewinds, deadline, gates, closed)| {
                let sight = if closed { Sight::Closed } else { Sight::Open };
                let builder = Level::builder(map).rewinds(rewinds).initial_look(sight).compass(compass).bumps(bumps);
                let builder = deadline.into_iter().fold(builder, |builder, tick| builder.deadline(tick));
                gates.into_iter().fold(builder, |builder, gate| builder.gate(gate)).build().unwrap()
            })
            .boxed()
    }

    pub fn programs(&self) -> BoxedStrategy<Program> {
        let one_of = |list: &str| select(list.split('|').map(|text| format!("{};", text.trim())).collect::<Vec<_>>());
        let statement = prop_oneof![6 => one_of(self.phrases), 1 => control_flow(one_of(self.phrases).boxed())];
        let body = collection::vec(statement, 1..=self.length).prop_map(|statements| statements.concat());
        (one_of(self.openings), body, proptest::bool::weighted(self.looping_chance))
            .prop_map(|(opening, body, looping)| opening + &if looping { format!("forever{{{body}}}") } else { body })
            .prop_filter_map("it is certain to fault", |text| Program::parse(&text).ok())
            .boxed()
    }
}

/// Puts the staples, the runway and then the robots on the map. Robots face inward, so that they get somewhere.
fn lay_out(
    mut tiles: Vec<Tile>,
    width: usize,
    staples: &[(Index, Tile)],
    runway: &[Tile],
    starts: &[(Index, bool, u32)],
) -> Vec<Vec<Tile>> {
    let height = tiles.len() / width;
    for (place, tile) in staples {
        *place.get_mut(&mut tiles) = *tile;
    }
    tiles[1..=runway.len()].copy_from_slice(runway);
    for (number, &(place, upright, energy)) in starts.iter().enumerate() {
        let on_runway = number == 0 && !runway.is_empty();
        let at = if on_runway { 0 } else { place.index(tiles.len()) };
        let heading = match (upright && height > 1 && !on_runway, 2 * (at % width) < width, 2 * (at / width) < height) {
            (false, true, _) => Heading::Right,
            (false, false, _) => Heading::Left,
            (true, _, true) => Heading::Down,
            (true, _, false) => Heading::Up,
        };
        tiles[at] = Tile::Start { heading, energy };
    }
    tiles.chunks(width).map(<[Tile]>::to_vec).collect()
}

/// A gate whose inputs have higher numbers than its signal, so that there is no cycle.
fn gate(signals: u32, has_none: bool) -> impl Strategy<Value = Gate> {
    let inputs = collection::vec(any::<Index>(), if has_none { 2..=3 } else { 1..=2 });
    (0..signals - 1, inputs, any::<bool>()).prop_map(move |(signal, inputs, latch)| {
        let higher = (signals - signal - 1) as usize;
        let mut all: Vec<_> = inputs.iter().map(|input| signal + 1 + input.index(higher) as u32).collect();
        let mut none = if has_none { all.split_off(1) } else { Vec::new() };
        none.retain(|input| !all.contains(input));
        let gate = Gate::new(signal, all).unless(none);
        if latch { gate.latching() } else { gate }
    })
}

/// Statements of every kind around `phrase`: these can recurse, stall and fault.
pub fn control_flow(phrase: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let jump = select(&["break;", "continue;", "stop;", "fun(f);", "fun(f);", "fun(g);", "look;"][..]);
    let openings = ["repeat(2)", "repeat(3)", "repeat(0)", "forever", "ifOpen", "ifClosed", "def(f)", "def(g)"];
    prop_oneof![2 => phrase, 1 => jump.prop_map(String::from)]
        .prop_recursive(3, 10, 3, move |inner| {
            let parts = (select(openings.to_vec()), collection::vec(inner, 0..=3), any::<bool>());
            parts.prop_map(|(opening, body, call)| {
                let call = opening.strip_prefix("def").filter(|_| call).map(|name| format!("fun{name};"));
                format!("{opening}{{{}}}{}", body.concat(), call.unwrap_or_default())
            })
        })
        .boxed()
}

/// Cases of every flavour. About one in five is aimed.
pub fn cases() -> BoxedStrategy<Case> {
    let weighted = FLAVOURS.iter().map(|flavour| (if flavour.is_aimed { 6 } else { 1 }, flavour.cases()));
    proptest::strategy::Union::new_weighted(weighted.collect()).boxed()
}

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

pub fn seed() -> u64 {
    setting("NOVIKOV_SEED", 0).into()
}

/// A seeded runner of `cases` cases.
pub fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases: cases * setting("NOVIKOV_SCALE", 1),
        rng_seed: RngSeed::Fixed(seed()),
        failure_persistence: None,
        max_local_rejects: u32::MAX,
        max_shrink_iters: 2_000,
        ..Config::default()
    })
}

/// Runs `test` on `cases` values, and panics with the smallest one that it can find on which `test` panics.
#[track_caller]
pub fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let outcome = runner(cases).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

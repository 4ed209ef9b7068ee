//! Random queries, and their meaning on the oracle's timelines.

use std::collections::BTreeSet;

use novikov::{Action, Cell, Heading, Level, Moment, Query, Tick, Tile};
use proptest::prelude::*;

use crate::common::oracle::{self, Ending};

/// A query that the test can evaluate by itself. Inside a quantifier, a tick is an offset from its variable.
#[derive(Clone, Debug)]
pub enum Claim {
    Win,
    Crash,
    Signal(u32, Tick),
    Open(Cell, Tick),
    At(Cell, Tick),
    Visits(Cell),
    Box(Cell, Tick),
    Selves(Tick, u32),
    Bit(u32, bool),
    Not(Box<Claim>),
    And(Box<[Claim; 2]>),
    Or(Box<[Claim; 2]>),
    Implies(Box<[Claim; 2]>),
    Exists(Tick, Tick, Box<Claim>),
    Forall(Tick, Tick, Box<Claim>),
}

pub fn claims() -> impl Strategy<Value = Claim> {
    let (cell, tick) = (|| (0..5, 0..4).prop_map(|(x, y)| Cell::new(x, y)), || -3..9i64);
    let atom = prop_oneof![
        Just(Claim::Win),
        Just(Claim::Crash),
        (0..3u32, tick()).prop_map(|(signal, tick)| Claim::Signal(signal, tick)),
        (cell(), tick()).prop_map(|(cell, tick)| Claim::Open(cell, tick)),
        (cell(), tick()).prop_map(|(cell, tick)| Claim::At(cell, tick)),
        cell().prop_map(Claim::Visits),
        (cell(), tick()).prop_map(|(cell, tick)| Claim::Box(cell, tick)),
        (tick(), 0..4u32).prop_map(|(tick, count)| Claim::Selves(tick, count)),
        (0..3u32, any::<bool>()).prop_map(|(bit, value)| Claim::Bit(bit, value)),
    ];
    atom.prop_recursive(2, 6, 2, |inner| {
        let pair = || [inner.clone(), inner.clone()].prop_map(Box::new);
        let ranged = || (-6..4i64, 0..16i64, inner.clone().prop_map(Box::new));
        prop_oneof![
            inner.clone().prop_map(|claim| Claim::Not(Box::new(claim))),
            pair().prop_map(Claim::And),
            pair().prop_map(Claim::Or),
            pair().prop_map(Claim::Implies),
            ranged().prop_map(|(first, last, body)| Claim::Exists(first, last, body)),
            ranged().prop_map(|(first, last, body)| Claim::Forall(first, last, body)),
        ]
    })
}

/// Where a robot is: its tick, cell, heading and energy, and whether it is only passing through a portal.
type Place = (Tick, Cell, Heading, u32, bool);

fn places(level: &Level, timeline: &oracle::Timeline) -> Vec<Place> {
    let mut places: Vec<Place> = Vec::new();
    for (cell, tile) in oracle::cells(level) {
        if let Tile::Start { heading, energy } = tile {
            places.push((0, cell, heading, energy, false));
        }
    }
    for robot in &timeline.robots {
        for step in &robot.steps[..robot.steps.len() - usize::from(robot.ending == Ending::Crashed)] {
            let by_portal = matches!(level.tile(step.cell), Tile::Portal { .. }) && step.action != Action::Rewind;
            places.push((step.tick, step.cell, step.heading, step.energy, by_portal && step.landing.is_some()));
            places.extend(step.landing.map(|(cell, tick)| (tick, cell, step.heading, step.energy, false)));
        }
    }
    places
}

fn is_open(level: &Level, timeline: &oracle::Timeline, cell: Cell, now: Tick) -> bool {
    match level.tile(cell) {
        Tile::Wall | Tile::Lava => false,
        Tile::OpeningTimedDoor { tick } => now >= tick,
        Tile::ClosingTimedDoor { tick } => now < tick,
        Tile::OpeningDoor { signal } => timeline.signal(signal, now),
        Tile::ClosingDoor { signal } => !timeline.signal(signal, now),
        Tile::HiddenDoor { bit, when_0, when_1 } => match timeline.bits().iter().find(|met| met.0 == bit) {
            Some(&(_, value)) => !(if value { when_1 } else { when_0 }).deadly,
            None => !when_0.deadly && !when_1.deadly,
        },
        _ => !timeline.has_box(cell, now),
    }
}

impl Claim {
    pub fn holds(&self, level: &Level, timeline: &oracle::Timeline, base: Tick) -> bool {
        let holds = |claim: &Claim| claim.holds(level, timeline, base);
        let at = |tick: Tick| places(level, timeline).into_iter().filter(move |place| place.0 == base + tick);
        match self {
            Claim::Win => timeline.won(),
            Claim::Crash => timeline.crashed(),
            Claim::Signal(signal, tick) => timeline.signal(*signal, base + tick),
            Claim::Open(cell, tick) => is_open(level, timeline, *cell, base + tick),
            Claim::At(cell, tick) => at(*tick).any(|place| place.1 == *cell),
            Claim::Visits(cell) => places(level, timeline).iter().any(|place| place.1 == *cell),
            Claim::Box(cell, tick) => timeline.has_box(*cell, base + tick),
            Claim::Selves(tick, count) => {
                at(*tick).filter(|place| !place.4).collect::<BTreeSet<_>>().len() >= *count as usize
            }
            Claim::Bit(bit, value) => timeline.bits().contains(&(*bit, *value)),
            Claim::Not(claim) => !holds(claim),
            Claim::And(pair) => pair.iter().all(holds),
            Claim::Or(pair) => pair.iter().any(holds),
            Claim::Implies(pair) => !holds(&pair[0]) || holds(&pair[1]),
            Claim::Exists(first, last, body) => (base + first..=*last).any(|tick| body.holds(level, timeline, tick)),
            Claim::Forall(first, last, body) => (base + first..=*last).all(|tick| body.holds(level, timeline, tick)),
        }
    }

    pub fn query(&self, base: Moment) -> Query {
        match self {
            Claim::Win => Query::win(),
            Claim::Crash => Query::crash(),
            Claim::Signal(signal, tick) => Query::signal(*signal, base + *tick),
            Claim::Open(cell, tick) => Query::open(*cell, base + *tick),
            Claim::At(cell, tick) => Query::at(*cell, base + *tick),
            Claim::Visits(cell) => Query::visits(*cell),
            Claim::Box(cell, tick) => Query::box_at(*cell, base + *tick),
            Claim::Selves(tick, count) => Query::selves_at_least(base + *tick, *count),
            Claim::Bit(bit, value) => Query::bit(*bit, *value),
            Claim::Not(claim) => !claim.query(base),
            Claim::And(pair) => pair[0].query(base) & pair[1].query(base),
            Claim::Or(pair) => pair[0].query(base) | pair[1].query(base),
            Claim::Implies(pair) => pair[0].query(base).implies(pair[1].query(base)),
            Claim::Exists(first, last, body) => Query::exists(base + *first, *last, |tick| body.query(tick)),
            Claim::Forall(first, last, body) => Query::forall(base + *first, *last, |tick| body.query(tick)),
        }
    }
}

//! When a cell is deadly, and when it looks closed.

use super::facts::{Fact, Surroundings};
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::level::{Face, Level, Tile};

/// Something that is settled by the map alone, or by one fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Fixed(bool),
    /// Holds when the fact has this value.
    When(Fact, bool),
}

impl Condition {
    #[inline]
    pub fn holds(self, world: &mut impl Surroundings) -> bool {
        match self {
            Condition::Fixed(holds) => holds,
            Condition::When(fact, value) => world.read(fact) == value,
        }
    }
}

#[inline]
pub(crate) fn deadly(level: &Level, cell: Cell, tick: Tick) -> Condition {
    blocked(level, cell, tick, |face| face.deadly)
}

#[inline]
pub(crate) fn looks_closed(level: &Level, cell: Cell, tick: Tick) -> Condition {
    blocked(level, cell, tick, |face| face.looks == Sight::Closed)
}

/// Whether `cell`, which a robot has just found deadly, also looks closed. No fact is read twice.
pub(crate) fn is_solid(level: &Level, cell: Cell, tick: Tick, world: &mut impl Surroundings) -> bool {
    match (deadly(level, cell, tick), looks_closed(level, cell, tick)) {
        (Condition::When(read, value), Condition::When(fact, closes)) if read == fact => value == closes,
        (_, looks_closed) => looks_closed.holds(world),
    }
}

/// Most tiles are deadly exactly when they look closed. For the others, `sign` picks which is meant.
#[inline]
#[deny(clippy::wildcard_enum_match_arm)]
fn blocked(level: &Level, cell: Cell, now: Tick, sign: impl Fn(Face) -> bool) -> Condition {
    match level.tile(cell) {
        Tile::Wall => Condition::Fixed(true),
        Tile::Lava => Condition::Fixed(sign(Face { deadly: true, looks: Sight::Open })),
        Tile::Hologram => Condition::Fixed(sign(Face { deadly: false, looks: Sight::Closed })),
        Tile::OpeningTimedDoor { tick } => Condition::Fixed(now < tick),
        Tile::ClosingTimedDoor { tick } => Condition::Fixed(now >= tick),
        Tile::OpeningDoor { signal } => Condition::When(Fact::Signal { signal, tick: now }, false),
        Tile::ClosingDoor { signal } => Condition::When(Fact::Signal { signal, tick: now }, true),
        Tile::HiddenDoor { when_0, when_1, .. } if sign(when_0) == sign(when_1) => Condition::Fixed(sign(when_0)),
        Tile::HiddenDoor { bit, when_1, .. } => Condition::When(Fact::Bit { bit }, sign(when_1)),
        tile @ (Tile::Floor
        | Tile::Start { .. }
        | Tile::Target
        | Tile::Box
        | Tile::Plate { .. }
        | Tile::Portal { .. }
        | Tile::Destination { .. }
        | Tile::TimePortal { .. }
        | Tile::TimeGate { .. }
        | Tile::Button { .. }
        | Tile::TimedButton { .. }
        | Tile::OnToggle { .. }
        | Tile::OffToggle { .. }
        | Tile::Switch { .. }) => {
            if level.has_boxes() && tile.takes_boxes() {
                Condition::When(Fact::Box { cell, tick: now }, true)
            } else {
                Condition::Fixed(false)
            }
        }
    }
}

/// The next tick after `now` at which `cell` may turn deadly or safe. `of_fact` gives the same for a fact.
pub(crate) fn next_change(
    level: &Level,
    cell: Cell,
    now: Tick,
    of_fact: impl FnOnce(Fact) -> Option<Tick>,
) -> Option<Tick> {
    match deadly(level, cell, now) {
        Condition::When(fact, _) => of_fact(fact),
        Condition::Fixed(_) => level.tile(cell).changes_at().filter(|&tick| tick > now),
    }
}

//! The value of every fact in one timeline.

use serde::{Deserialize, Serialize};

use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::engine::encode::logic::Plain;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::level::{Level, Tile};
use crate::maze::rules::facts::{Fact, WorldEvent};
use crate::maze::rules::ledger::Ledger;
use crate::maze::rules::track::Track;

/// Answers the reads of one run.
pub(crate) trait Answers {
    fn holds(&self, fact: Fact) -> bool;
    /// The next tick after that of `fact` at which an idle robot must read its cell again.
    fn next_change(&self, fact: Fact) -> Option<Tick>;
}

/// The value of every fact at every tick.
///
/// In a normal form, so that equal histories compare equal: every list is sorted, and lists only what changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(crate) struct History {
    pub bits: Vec<Bit>,
    pub signals: Vec<SignalFlips>,
    pub boxes: Vec<BoxFlips>,
    pub clashes: Vec<Clash>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(crate) struct Bit {
    pub bit: u32,
    pub value: bool,
}

impl Bit {
    /// The bit that is met by reading `fact` as `value`, if that is a hidden bit.
    pub fn read(fact: Fact, value: bool) -> Option<Bit> {
        if let Fact::Bit { bit } = fact { Some(Bit { bit, value }) } else { None }
    }
}

/// A signal starts off, and changes at each of `changes`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(crate) struct SignalFlips {
    pub signal: u32,
    pub changes: Vec<Tick>,
}

/// A cell starts as the map has it, and gains or loses a box at each of `changes`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(crate) struct BoxFlips {
    pub cell: Cell,
    pub changes: Vec<Tick>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(crate) struct Clash {
    pub cell: Cell,
    pub tick: Tick,
}

impl History {
    /// What `events` make true.
    pub fn of(
        level: &Level,
        events: impl Iterator<Item = WorldEvent>,
        bits: impl Iterator<Item = Bit>,
        meter: &Meter,
    ) -> Result<History, Stop> {
        let ledger = Ledger::of(level, &mut Plain, events.map(|event| (event, true)).collect(), meter)?;
        let changes = |track: &Track<bool>| {
            Some(track.changes.iter().map(|&(tick, _)| tick).collect::<Vec<_>>()).filter(|ticks| !ticks.is_empty())
        };
        let signals =
            ledger.signals().filter_map(|(signal, track)| Some(SignalFlips { signal, changes: changes(track)? }));
        let boxes = ledger.boxes().filter_map(|(cell, track)| Some(BoxFlips { cell, changes: changes(track)? }));
        let clashes = ledger.clashes().filter(|&(_, clashed)| clashed).map(|((cell, tick), _)| Clash { cell, tick });
        let history = History {
            bits: bits.collect(),
            signals: signals.collect(),
            boxes: boxes.collect(),
            clashes: clashes.collect(),
        };
        Ok(history.normalized())
    }

    /// Adds what the events of another group make true. The result has yet to be [normalized](History::normalized).
    pub fn append(&mut self, other: &History) {
        self.signals.extend_from_slice(&other.signals);
        self.boxes.extend_from_slice(&other.boxes);
        self.clashes.extend_from_slice(&other.clashes);
    }

    pub fn normalized(mut self) -> History {
        self.bits.sort();
        self.signals.sort_unstable();
        self.boxes.sort_unstable();
        self.clashes.order();
        self
    }

    pub fn bit(&self, bit: u32) -> Option<bool> {
        self.bits.binary_search_by_key(&bit, |met| met.bit).ok().map(|at| self.bits[at].value)
    }

    /// Each fact that is not what it was a tick before, or that is a clash.
    pub fn changes(&self) -> impl Iterator<Item = Fact> {
        let signals = self
            .signals
            .iter()
            .flat_map(|flips| flips.changes.iter().map(|&tick| Fact::Signal { signal: flips.signal, tick }));
        let boxes =
            self.boxes.iter().flat_map(|flips| flips.changes.iter().map(|&tick| Fact::Box { cell: flips.cell, tick }));
        signals.chain(boxes).chain(self.clashes.iter().map(|&Clash { cell, tick }| Fact::Clash { cell, tick }))
    }

    /// The changes to the signal or cell of `fact`, split after its tick.
    fn changes_around(&self, fact: Fact) -> (&[Tick], &[Tick]) {
        let changes = match fact {
            Fact::Signal { signal, .. } => self
                .signals
                .binary_search_by_key(&signal, |flips| flips.signal)
                .ok()
                .map(|at| &self.signals[at].changes),
            Fact::Box { cell, .. } => {
                self.boxes.binary_search_by_key(&cell, |flips| flips.cell).ok().map(|at| &self.boxes[at].changes)
            }
            Fact::Bit { .. } | Fact::Clash { .. } => None,
        };
        changes
            .map_or((&[], &[]), |changes| changes.split_at(changes.partition_point(|&tick| Some(tick) <= fact.tick())))
    }

    /// The history together with the level that its boxes start in.
    pub fn on<'h>(&'h self, level: &'h Level) -> Past<'h> {
        Past { history: self, level }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Past<'h> {
    history: &'h History,
    level: &'h Level,
}

impl Answers for Past<'_> {
    /// A bit that no robot meets reads as 0.
    fn holds(&self, fact: Fact) -> bool {
        let flipped = || self.history.changes_around(fact).0.len() % 2 == 1;
        match fact {
            Fact::Signal { .. } => flipped(),
            Fact::Box { cell, .. } => flipped() != (self.level.tile(cell) == Tile::Box),
            Fact::Bit { bit } => self.history.bit(bit) == Some(true),
            Fact::Clash { cell, tick } => self.history.clashes.binary_search(&Clash { cell, tick }).is_ok(),
        }
    }

    fn next_change(&self, fact: Fact) -> Option<Tick> {
        self.history.changes_around(fact).1.first().copied()
    }
}

//! What robots read, and what they cause.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::maze::geometry::{Cell, Tick};
use crate::maze::level::{Level, names};

/// Something about the world that is true or false in a timeline, and that a robot's fate can depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "fact", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text says what its fields are")]
pub enum Fact {
    /// `signal` is on at `tick`.
    Signal { signal: u32, tick: Tick },
    /// The hidden `bit` is 1. It needs no cause.
    Bit { bit: u32 },
    /// A box rests on `cell` at `tick`.
    Box { cell: Cell, tick: Tick },
    /// More than one robot reaches for `cell` at `tick`.
    Clash { cell: Cell, tick: Tick },
}

impl Fact {
    /// The tick that it is about. A hidden bit has none.
    pub fn tick(self) -> Option<Tick> {
        match self {
            Fact::Signal { tick, .. } | Fact::Box { tick, .. } | Fact::Clash { tick, .. } => Some(tick),
            Fact::Bit { .. } => None,
        }
    }

    /// The same fact about another tick.
    pub(crate) fn retimed(mut self, change: impl FnOnce(Tick) -> Tick) -> Fact {
        if let Fact::Signal { tick, .. } | Fact::Box { tick, .. } | Fact::Clash { tick, .. } = &mut self {
            *tick = change(*tick);
        }
        self
    }

    /// The name that `level` gives its signal, if it is about one.
    pub(crate) fn signal_name(self, level: &Level) -> Option<&str> {
        if let Fact::Signal { signal, .. } = self { level.signal_name(signal) } else { None }
    }
}

impl Claim {
    pub(crate) fn negated(self) -> Claim {
        Claim { value: !self.value, ..self }
    }

    /// The same for claims that differ only in their tick.
    pub(crate) fn without_tick(mut self) -> Claim {
        if let Fact::Signal { tick, .. } | Fact::Box { tick, .. } | Fact::Clash { tick, .. } = &mut self.fact {
            *tick = 0;
        }
        self
    }

    /// As a clause, for a signal that has this `name`.
    pub(crate) fn in_words(self, name: Option<&str>) -> String {
        match (self.fact, self.value) {
            (Fact::Signal { signal, tick }, on) => {
                format!("{} is {} at tick {tick}", names::called("signal", signal, name), if on { "on" } else { "off" })
            }
            (fact, true) => fact.to_string(),
            (Fact::Bit { bit }, false) => format!("hidden bit {bit} is 0"),
            (Fact::Box { cell, tick }, false) => format!("no box is on {cell} at tick {tick}"),
            (Fact::Clash { cell, tick }, false) => format!("no robots clash over {cell} at tick {tick}"),
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fact::Signal { signal, tick } => write!(f, "signal {signal} is on at tick {tick}"),
            Fact::Bit { bit } => write!(f, "hidden bit {bit} is 1"),
            Fact::Box { cell, tick } => write!(f, "a box rests on {cell} at tick {tick}"),
            Fact::Clash { cell, tick } => write!(f, "robots clash over {cell} at tick {tick}"),
        }
    }
}

/// A fact with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Claim {
    /// The fact.
    pub fact: Fact,
    /// Whether it is true.
    pub value: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Trigger {
    Press,
    Set,
    Clear,
    Flip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Handling {
    Reach,
    Take,
    Put,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Effect {
    /// Acts on a signal at every tick from the event's own to `until`.
    Signal {
        signal: u32,
        trigger: Trigger,
        until: Tick,
    },
    Box {
        cell: Cell,
        handling: Handling,
    },
}

/// Something a robot does that can make a fact true or false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct WorldEvent {
    pub tick: Tick,
    pub effect: Effect,
}

/// The world as one acting robot meets it.
pub(crate) trait Surroundings {
    fn read(&mut self, fact: Fact) -> bool;
    fn cause(&mut self, event: WorldEvent);
    fn hit_target(&mut self, _cell: Cell) {}
}

/// A world in which actions are only tried out: one function answers the reads, and another is told the events.
pub(crate) struct Sandbox<R: FnMut(Fact) -> bool, C: FnMut(WorldEvent)> {
    pub read: R,
    pub cause: C,
}

impl<R: FnMut(Fact) -> bool, C: FnMut(WorldEvent)> Surroundings for Sandbox<R, C> {
    #[inline]
    fn read(&mut self, fact: Fact) -> bool {
        (self.read)(fact)
    }

    #[inline]
    fn cause(&mut self, event: WorldEvent) {
        (self.cause)(event);
    }
}

//! What a cell can hold.

use serde::{Deserialize, Serialize};

use crate::maze::geometry::{Heading, Sight, Tick};

/// What is in one cell. It parses from, and displays as, the cell's text in a level file.
///
/// ```
/// use novikov::Tile;
///
/// assert_eq!("[:1".parse::<Tile>()?, Tile::OpeningDoor { signal: 1 });
/// assert_eq!(Tile::TimePortal { shift: -2 }.to_string(), "*:-2");
/// # Ok::<(), novikov::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text says what its fields are")]
pub enum Tile {
    /// `.` or nothing.
    #[default]
    Floor,
    /// `$R:50`: floor with a robot on it at tick 0.
    Start { heading: Heading, energy: u32 },
    /// `#` or `0`: deadly, and looks closed.
    Wall,
    /// `1`: deadly, but looks open.
    Lava,
    /// `2`: safe, but looks closed.
    Hologram,
    /// `@`: must be stood on to win.
    Target,
    /// `A` to `Z`: moves a robot to every destination of its `letter`, which is upper case.
    Portal { letter: char },
    /// `a` to `z`: where the portal of its `letter`, which is upper case, leads.
    Destination { letter: char },
    /// `(:5`: a wall before `tick`, open from then on.
    OpeningTimedDoor { tick: Tick },
    /// `):5`: open before `tick`, a wall from then on.
    ClosingTimedDoor { tick: Tick },
    /// `*:-2`: adds `shift` to a robot's tick.
    TimePortal { shift: Tick },
    /// `>:4`: sets a robot's tick.
    TimeGate { tick: Tick },
    /// `^:1`: presses `signal` while a robot stands on it.
    Button { signal: u32 },
    /// `+:1`: sets the latch of `signal`.
    OnToggle { signal: u32 },
    /// `-:1`: clears the latch of `signal`.
    OffToggle { signal: u32 },
    /// `[:1`: open while `signal` is on.
    OpeningDoor { signal: u32 },
    /// `]:1`: a wall while `signal` is on.
    ClosingDoor { signal: u32 },
    /// `|:1:--:++`: has one of two faces, by the value of a hidden `bit`.
    HiddenDoor { bit: u32, when_0: Face, when_1: Face },
    /// `%`: floor with a box on it.
    Box,
    /// `_:1`: presses `signal` under a box, resting or held.
    Plate { signal: u32 },
    /// `~:1:5`: presses `signal` for `ticks` ticks, from each tick at which a robot stands on it.
    TimedButton { signal: u32, ticks: u32 },
    /// `/:1`: flips the latch of `signal` when a robot walks in.
    Switch { signal: u32 },
}

/// How a hidden door behaves for one value of its bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Face {
    /// Whether a robot in it crashes.
    pub deadly: bool,
    /// What `look` sees.
    pub looks: Sight,
}

impl Tile {
    /// Whether it is a timed, signal or hidden door.
    pub(crate) fn is_door(self) -> bool {
        self.changes_at().is_some()
            || matches!(self, Tile::OpeningDoor { .. } | Tile::ClosingDoor { .. } | Tile::HiddenDoor { .. })
    }

    /// The tick at which it opens or closes by the clock.
    pub(crate) fn changes_at(self) -> Option<Tick> {
        if let Tile::OpeningTimedDoor { tick } | Tile::ClosingTimedDoor { tick } = self { Some(tick) } else { None }
    }

    /// The signal that it acts on, or that moves it.
    pub(crate) fn signal(self) -> Option<u32> {
        match self {
            Tile::Button { signal }
            | Tile::OnToggle { signal }
            | Tile::OffToggle { signal }
            | Tile::Switch { signal }
            | Tile::Plate { signal }
            | Tile::TimedButton { signal, .. }
            | Tile::OpeningDoor { signal }
            | Tile::ClosingDoor { signal } => Some(signal),
            _ => None,
        }
    }

    /// Whether a box can rest here.
    pub(crate) fn takes_boxes(self) -> bool {
        matches!(self, Tile::Floor | Tile::Start { .. } | Tile::Box | Tile::Plate { .. })
    }

    /// How it looks while it is deadly, unless a hidden bit decides that. What looks open then is lava to a player.
    pub(crate) fn looks_when_deadly(self) -> Option<Sight> {
        match self {
            Tile::Lava => Some(Sight::Open),
            Tile::HiddenDoor { when_0, when_1, .. } => match (when_0.deadly, when_1.deadly) {
                (true, true) => (when_0.looks == when_1.looks).then_some(when_0.looks),
                (true, false) => Some(when_0.looks),
                (false, _) => Some(when_1.looks),
            },
            _ => Some(Sight::Closed),
        }
    }
}

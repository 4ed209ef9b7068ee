//! What each tile and each action can do, as far as any reduction cares.
//!
//! The matches here name every variant, so a new tile or action does not compile until it has said what it does. In
//! debug builds, what a tile says is also held against what the rules do on it.

use crate::maze::geometry::Tick;
use crate::maze::lang::Action;
use crate::maze::level::Tile;

/// What a tile can do to a robot that stands on it. The default is nothing. To claim too much only costs time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TileEffects {
    /// Whether it is safe depends on what robots do.
    pub reacts: bool,
    /// It opens or closes by the clock, at this tick.
    pub changes_at: Option<Tick>,
    /// What a robot does on it reaches other ticks than the one at which it stands there.
    pub spans_ticks: bool,
    /// It sends robots to one particular tick.
    pub sets_clock: bool,
    /// It can send a robot to an earlier tick, though never to one before this.
    pub goes_back_to: Option<Tick>,
    /// It can put a robot on a cell where something more happens, so that an idle robot travels on. A portal doesn't:
    /// its destination is inert.
    pub carries_on: bool,
    /// It can change a robot's heading.
    pub turns: bool,
    /// It can take a box from a cell, or put one there.
    pub moves_boxes: bool,
}

impl TileEffects {
    #[inline]
    pub fn of(tile: Tile) -> TileEffects {
        let none = TileEffects::default();
        match tile {
            Tile::Floor
            | Tile::Start { .. }
            | Tile::Wall
            | Tile::Lava
            | Tile::Hologram
            | Tile::Target
            | Tile::Portal { .. }
            | Tile::Destination { .. }
            | Tile::Button { .. }
            | Tile::OnToggle { .. }
            | Tile::OffToggle { .. }
            | Tile::Switch { .. }
            | Tile::Plate { .. }
            | Tile::HiddenDoor { .. } => none,
            Tile::Box | Tile::OpeningDoor { .. } | Tile::ClosingDoor { .. } => TileEffects { reacts: true, ..none },
            Tile::OpeningTimedDoor { tick } | Tile::ClosingTimedDoor { tick } => {
                TileEffects { changes_at: Some(tick), ..none }
            }
            Tile::TimedButton { .. } => TileEffects { spans_ticks: true, ..none },
            Tile::TimePortal { shift } => {
                TileEffects { spans_ticks: true, goes_back_to: (shift < 0).then_some(Tick::MIN), ..none }
            }
            Tile::TimeGate { tick } => TileEffects { sets_clock: true, goes_back_to: Some(tick), ..none },
        }
    }

    /// What either can do.
    pub fn or(self, other: TileEffects) -> TileEffects {
        TileEffects {
            reacts: self.reacts | other.reacts,
            changes_at: self.changes_at.max(other.changes_at),
            spans_ticks: self.spans_ticks | other.spans_ticks,
            sets_clock: self.sets_clock | other.sets_clock,
            goes_back_to: self.goes_back_to.into_iter().chain(other.goes_back_to).min(),
            carries_on: self.carries_on | other.carries_on,
            turns: self.turns | other.turns,
            moves_boxes: self.moves_boxes | other.moves_boxes,
        }
    }
}

/// What an action is for, beyond the moving and turning of step 2, which every reduction takes from the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Nothing more.
    Motion,
    /// It sets the latest look.
    Senses,
    /// It sets the record to where and when the robot is.
    Records,
    /// It sends the robot to its record.
    GoesBack,
    /// It can take a box from the cell ahead.
    TakesBox,
    /// It can put a box on the cell ahead.
    PutsBox,
}

impl Purpose {
    pub fn of(action: Action) -> Purpose {
        match action {
            Action::Forward | Action::Left | Action::Right | Action::Sleep => Purpose::Motion,
            Action::North | Action::South | Action::East | Action::West => Purpose::Motion,
            Action::Look => Purpose::Senses,
            Action::Record => Purpose::Records,
            Action::Rewind => Purpose::GoesBack,
            Action::Grab => Purpose::TakesBox,
            Action::Drop => Purpose::PutsBox,
        }
    }
}

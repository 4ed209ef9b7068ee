//! Places, directions and moments.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A moment of world time. Robots start at tick 0 and can travel to negative ticks.
pub type Tick = i64;

/// Of `count` ticks that start at `first` and lie `stride` apart, the numbers of those that are `tick`.
pub(crate) fn repeats_at(first: Tick, stride: Tick, count: u32, tick: Tick) -> Range<u32> {
    let gap = tick.saturating_sub(first);
    match gap.checked_div(stride).and_then(|number| u32::try_from(number).ok()) {
        Some(number) if number < count && gap % stride == 0 => number..number + 1,
        _ if gap == 0 && stride == 0 => 0..count,
        _ => 0..0,
    }
}

/// A place on the map, or outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Cell {
    /// The column, from 0 at the left.
    pub x: i32,
    /// The row, from 0 at the top.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Cell {
        Cell { x, y }
    }

    /// The number of moves to `other` on an empty map.
    pub(crate) fn distance(self, other: Cell) -> u64 {
        u64::from(self.x.abs_diff(other.x)) + u64::from(self.y.abs_diff(other.y))
    }

    pub(crate) fn ahead(self, heading: Heading) -> Cell {
        let Cell { x, y } = self;
        match heading {
            Heading::Right => Cell::new(x + 1, y),
            Heading::Up => Cell::new(x, y - 1),
            Heading::Left => Cell::new(x - 1, y),
            Heading::Down => Cell::new(x, y + 1),
        }
    }

    pub(crate) fn behind(self, heading: Heading) -> Cell {
        self.ahead(heading.turned_left().turned_left())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// The way a robot faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Heading {
    /// Toward larger `x`.
    Right,
    /// Toward smaller `y`.
    Up,
    /// Toward smaller `x`.
    Left,
    /// Toward larger `y`.
    Down,
}

impl Heading {
    pub(crate) const ALL: [Heading; 4] = [Heading::Right, Heading::Up, Heading::Left, Heading::Down];

    pub(crate) fn turned_left(self) -> Heading {
        match self {
            Heading::Right => Heading::Up,
            Heading::Up => Heading::Left,
            Heading::Left => Heading::Down,
            Heading::Down => Heading::Right,
        }
    }

    pub(crate) fn turned_right(self) -> Heading {
        self.turned_left().turned_left().turned_left()
    }
}

/// What `look` sees in the cell ahead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Sight {
    /// The way looks free.
    #[default]
    Open,
    /// The way looks blocked.
    Closed,
}

impl fmt::Display for Sight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Sight::Open => "open",
            Sight::Closed => "closed",
        })
    }
}

//! The bounds that drawn values keep to, and shrunk ones too.

use std::ops::{Range, RangeInclusive, RangeTo, RangeToInclusive};

use crate::base::bounds;
use crate::base::diagnostic::Diagnostic;
use crate::maze::lang::Action;
use crate::maze::level::Tile;

/// A range of sizes, or one size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Size(RangeInclusive<usize>);

impl Size {
    /// An end that doesn't fit becomes `most`.
    pub(super) fn within<N: Copy + TryFrom<usize>>(self, most: N) -> RangeInclusive<N> {
        let (first, last) = self.0.into_inner();
        first.try_into().unwrap_or(most)..=last.try_into().unwrap_or(most)
    }
}

impl From<usize> for Size {
    fn from(size: usize) -> Size {
        Size(size..=size)
    }
}

impl From<RangeInclusive<usize>> for Size {
    fn from(range: RangeInclusive<usize>) -> Size {
        Size(range)
    }
}

impl From<Range<usize>> for Size {
    fn from(range: Range<usize>) -> Size {
        let (first, last) = range.end.checked_sub(1).map_or((1, 0), |last| (range.start, last));
        Size(first..=last)
    }
}

impl From<RangeTo<usize>> for Size {
    fn from(range: RangeTo<usize>) -> Size {
        (0..range.end).into()
    }
}

impl From<RangeToInclusive<usize>> for Size {
    fn from(range: RangeToInclusive<usize>) -> Size {
        Size(0..=range.end)
    }
}

/// How many levels have a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Share {
    None,
    Some,
    All,
}

#[derive(Clone, Debug)]
pub(super) struct Ranges {
    pub width: RangeInclusive<usize>,
    pub height: RangeInclusive<usize>,
    pub tiles: Vec<Tile>,
    pub robots: RangeInclusive<usize>,
    pub energy: RangeInclusive<u32>,
    pub rewinds: RangeInclusive<u32>,
    pub gates: RangeInclusive<usize>,
    pub bumps: Share,
    /// With [`Share::Some`], a level allows compass moves if its program has one.
    pub compass: Share,
    pub has_deadlines: bool,
    pub has_initial_looks: bool,
    pub has_copies: bool,
    pub actions: Vec<Action>,
    pub length: RangeInclusive<usize>,
    pub has_control_flow: bool,
}

impl Ranges {
    pub fn check(&self) -> Result<(), Diagnostic> {
        let most_cells = self.width.end().saturating_mul(*self.height.end());
        let flaws = [
            (self.width.is_empty() || *self.width.start() == 0, "`width` must be a range from at least 1"),
            (self.height.is_empty() || *self.height.start() == 0, "`height` must be a range from at least 1"),
            (most_cells > bounds::CELLS, "`width` times `height` can pass the limit on a map's cells"),
            (self.robots.is_empty() || *self.robots.start() == 0, "`robots` must be a range from at least 1"),
            (*self.robots.start() > most_cells, "the largest map has no room for the fewest `robots`"),
            (self.energy.is_empty(), "`energy` is an empty range"),
            (*self.energy.start() > bounds::ENERGY, "the energy is over the limit on a robot's"),
            (self.rewinds.is_empty(), "`rewinds` is an empty range"),
            (self.gates.is_empty(), "`gates` is an empty range"),
            (*self.gates.start() > MOST_PARTS, "the fewest `gates` are too many for a test case"),
            (self.length.is_empty(), "`length` is an empty range"),
            (*self.length.start() > MOST_PARTS, "the least `length` is too long for a test case"),
            (self.actions.is_empty(), "`actions` is empty"),
            (
                self.tiles.iter().any(|tile| matches!(tile, Tile::Start { .. })),
                "`tiles` has a start; set `robots` and `energy` instead",
            ),
        ];
        flaws.into_iter().find(|&(is_flawed, _)| is_flawed).map_or(Ok(()), |(_, flaw)| Err(Diagnostic::error(flaw)))
    }
}

/// Of gates, and of statements.
const MOST_PARTS: usize = 10_000;

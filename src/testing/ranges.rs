//! The bounds that drawn values keep to, and shrunk ones too.

use std::ops::RangeInclusive;

use proptest::test_runner::Reason;

use crate::base::bounds;
use crate::maze::lang::Action;
use crate::maze::level::Tile;

#[derive(Clone, Debug)]
pub(super) struct Ranges {
    pub width: RangeInclusive<usize>,
    pub height: RangeInclusive<usize>,
    pub tiles: Vec<Tile>,
    pub robots: RangeInclusive<usize>,
    pub energy: RangeInclusive<u32>,
    pub rewinds: RangeInclusive<u32>,
    pub gates: RangeInclusive<usize>,
    pub bumps: bool,
    pub actions: Vec<Action>,
    pub length: RangeInclusive<usize>,
    pub has_control_flow: bool,
}

impl Ranges {
    pub fn check(&self) -> Result<(), Reason> {
        let most_cells = self.width.end().saturating_mul(*self.height.end());
        let flaws = [
            (self.width.is_empty() || *self.width.start() == 0, "`width` must be a range from at least 1"),
            (self.height.is_empty() || *self.height.start() == 0, "`height` must be a range from at least 1"),
            (most_cells > bounds::CELLS, "`width` times `height` can pass the limit on a map's cells"),
            (self.robots.is_empty() || *self.robots.start() == 0, "`robots` must be a range from at least 1"),
            (*self.robots.start() > most_cells, "the largest map has no room for the fewest `robots`"),
            (self.energy.is_empty(), "`energy` is an empty range"),
            (self.rewinds.is_empty(), "`rewinds` is an empty range"),
            (self.gates.is_empty(), "`gates` is an empty range"),
            (self.length.is_empty(), "`length` is an empty range"),
            (self.actions.is_empty(), "`actions` is empty"),
            (
                self.tiles.iter().any(|tile| matches!(tile, Tile::Start { .. })),
                "`tiles` has a start; set `robots` and `energy` instead",
            ),
        ];
        flaws.into_iter().find(|&(is_flawed, _)| is_flawed).map_or(Ok(()), |(_, flaw)| Err(flaw.into()))
    }
}

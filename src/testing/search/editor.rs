//! A draft that is being changed, with a run of it to aim the changes.

use std::sync::Arc;

use crate::base::limits::Meter;
use crate::maze::geometry::{Cell, Heading};
use crate::maze::lang::Program;
use crate::maze::level::Tile;
use crate::testing::dice::Dice;
use crate::testing::draft::Draft;
use crate::testing::ranges::Ranges;
use crate::testing::trace::Trace;

/// A map grows past this many cells only to reach the least size that was asked for.
const ROOMY: usize = 12;
/// A run that needs more memory than this is too long to aim by.
const RUN_BUDGET: usize = 1 << 20;

/// One mutation. It gives `None`, having changed little or nothing, if the draft or the ranges leave no room for it.
pub(super) type Edit = fn(&mut Editor) -> Option<()>;

pub(super) struct Editor<'e> {
    pub draft: Draft,
    pub dice: &'e mut Dice,
    pub ranges: &'e Ranges,
    pub meter: &'e Meter,
    /// These two are kept while the edits leave them about right.
    pub program: Option<Program>,
    pub trace: Option<Arc<Trace>>,
}

impl Editor<'_> {
    pub fn program(&mut self) -> Option<Program> {
        if self.program.is_none() {
            self.program = self.draft.program().ok();
        }
        self.program.clone()
    }

    /// Where the robots go.
    pub fn trace(&mut self) -> Option<Arc<Trace>> {
        if self.trace.is_none() {
            let (level, program) = (self.draft.level().ok()?, self.program()?);
            let runs = self.meter.within(RUN_BUDGET, || Trace::reruns(&level, &program, 1, self.meter));
            self.trace = runs.ok()?.pop().map(Arc::new);
        }
        self.trace.clone()
    }

    /// One of the chosen tiles that `fits`.
    pub fn tile(&mut self, fits: impl Fn(Tile) -> bool) -> Option<Tile> {
        self.dice.pick(self.ranges.tiles.iter().copied().filter(|&tile| fits(tile)))
    }

    pub fn is_start(&self, cell: Cell) -> bool {
        matches!(self.draft.tile(cell), Some(Tile::Start { .. }))
    }

    /// How much an edit would like to put a tile on `cell`: it spares other tiles, and can't replace a start.
    pub fn vacancy(&self, cell: Cell) -> usize {
        match self.draft.tile(cell) {
            Some(Tile::Start { .. }) => 0,
            Some(Tile::Floor) => 8,
            Some(_) => 1,
            None => 5,
        }
    }

    /// Puts `tiles` on the map, which grows to hold them.
    pub fn place(&mut self, tiles: &[(Cell, Tile)]) -> Option<()> {
        let (width, height) = (self.draft.width() as i32, self.draft.rows.len() as i32);
        let span = |size: i32, of: fn(Cell) -> i32| {
            tiles.iter().map(|&(cell, _)| of(cell)).fold((0, size), |(from, to), at| (from.min(at), to.max(at + 1)))
        };
        let ((left, right), (top, bottom)) = (span(width, |cell| cell.x), span(height, |cell| cell.y));
        let (columns, rows) = ((right - left) as usize, (bottom - top) as usize);
        if tiles.iter().any(|&(cell, _)| self.is_start(cell)) {
            return None;
        }
        if columns * rows > self.draft.area() {
            let Ranges { width, height, .. } = self.ranges;
            if columns > *width.end()
                || rows > *height.end()
                || columns * rows > ROOMY.max(2 * width.start() * height.start())
            {
                return None;
            }
            let row = |y| (left..right).map(|x| self.draft.tile(Cell::new(x, y)).unwrap_or_default()).collect();
            self.draft.rows = (top..bottom).map(row).collect();
            self.trace.take_if(|_| (left, top) != (0, 0));
        }
        tiles.iter().for_each(|&(cell, tile)| self.draft.put(Cell::new(cell.x - left, cell.y - top), tile));
        Some(())
    }

    /// Grows the map under each robot that walks off it, since a crash into the edge tests little.
    pub fn pave(&mut self) -> Option<()> {
        loop {
            let trace = self.trace()?;
            let falls = trace.acts.iter().filter(|act| self.draft.tile(act.cell).is_none());
            let floors: Vec<_> = falls.map(|act| (act.cell, Tile::Floor)).collect();
            if floors.is_empty() {
                return Some(());
            }
            self.place(&floors).or_else(|| self.place(&floors[..1]))?;
            self.trace = None;
        }
    }

    /// A cell of the map, or one just outside it.
    pub fn any_cell(&mut self) -> Option<Cell> {
        let (width, height) = (self.draft.width() as i32, self.draft.rows.len() as i32);
        let inside = self.draft.tiles().map(|(cell, _)| (self.vacancy(cell), cell));
        let outside = [Cell::new(-1, 0), Cell::new(width, 0), Cell::new(0, -1), Cell::new(width - 1, height)];
        let cells: Vec<_> = inside.chain(outside.map(|cell| (2, cell))).collect();
        self.dice.weighted(cells)
    }

    /// Adds a start. Beside another, it most often faces the same way or the opposite one, so that both fit the map.
    pub fn add_robot(&mut self) -> Option<()> {
        let (least, most) = self.ranges.energy.clone().into_inner();
        let (heading, energy) = match self.dice.pick(self.draft.starts()) {
            Some((_, Tile::Start { heading, energy })) => {
                let opposite = heading.turned_left().turned_left();
                let headings = [(4, heading), (4, opposite), (1, heading.turned_left()), (1, heading.turned_right())];
                (self.dice.weighted(headings)?, energy.saturating_sub(self.dice.below(3) as u32))
            }
            _ => (self.dice.pick(Heading::ALL)?, (self.draft.length() + self.dice.below(3)) as u32),
        };
        let cell = if self.draft.starts().next().is_none() && self.draft.area() == 1 {
            Cell::new(0, 0)
        } else {
            self.any_cell()?
        };
        (self.draft.starts().count() < *self.ranges.robots.end()).then_some(())?;
        self.place(&[(cell, Tile::Start { heading, energy: energy.clamp(least, most) })])?;
        self.trace = None;
        Some(())
    }
}

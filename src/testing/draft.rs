//! A level and a program in a form that is easy to change, and may not be valid.

use super::ranges::{Ranges, Share};
use crate::base::diagnostic::Diagnostic;
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::lang::{Program, Statement};
use crate::maze::level::{Gate, Level, LevelBuilder, Tile};

/// A strategy for levels alone leaves the statements empty, and one for programs the rows.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub(super) struct Draft {
    pub rows: Vec<Vec<Tile>>,
    pub rewinds: u32,
    /// Whether it allows compass moves even if the program has none.
    pub compass: bool,
    pub bumps: bool,
    pub deadline: Option<Tick>,
    pub initial_look: Sight,
    pub gates: Vec<Gate>,
    pub statements: Vec<Statement>,
}

impl Draft {
    /// The smallest map of bare floor that `ranges` allow, with no robot.
    pub fn blank(ranges: &Ranges) -> Draft {
        Draft {
            rows: vec![vec![Tile::Floor; *ranges.width.start()]; *ranges.height.start()],
            rewinds: *ranges.rewinds.start(),
            compass: ranges.compass == Share::All,
            bumps: ranges.bumps == Share::All,
            ..Draft::default()
        }
    }

    pub fn level(&self) -> Result<Level, Diagnostic> {
        let steers = |statement: &&Statement| matches!(statement, Statement::Act(action) if action.bearing().is_some());
        let compass = self.compass || flattened(&self.statements).iter().any(steers);
        let builder = Level::builder(self.rows.iter().map(|row| row.iter().copied())).rewinds(self.rewinds);
        let builder = builder.compass(compass).bumps(self.bumps).initial_look(self.initial_look);
        let builder = self.deadline.into_iter().fold(builder, LevelBuilder::deadline);
        self.gates.iter().cloned().fold(builder, LevelBuilder::gate).build()
    }

    pub fn program(&self) -> Result<Program, Diagnostic> {
        Program::from_statements(&self.statements)
    }

    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
    }

    pub fn area(&self) -> usize {
        self.width() * self.rows.len()
    }

    /// The number of statements, with those in blocks.
    pub fn length(&self) -> usize {
        flattened(&self.statements).len()
    }

    /// Whether its sizes are within `ranges`. The ranges of a part that it doesn't have are not asked.
    pub fn keeps_to(&self, ranges: &Ranges, parts: Parts) -> bool {
        let map_fits = || {
            let is_exit = |tile: &Tile| matches!(tile, Tile::Destination { .. });
            let exits = || self.rows.iter().flatten().copied().filter(is_exit);
            ranges.width.contains(&self.width())
                && ranges.height.contains(&self.rows.len())
                && ranges.robots.contains(&self.starts().count())
                && ranges.rewinds.contains(&self.rewinds)
                && ranges.gates.contains(&self.gates.len())
                && (ranges.has_copies || itertools::Itertools::all_unique(&mut exits()))
        };
        (parts == Parts::Program || map_fits()) && (parts == Parts::Level || ranges.length.contains(&self.length()))
    }

    pub fn tiles(&self) -> impl Iterator<Item = (Cell, Tile)> {
        let rows = (0..).zip(&self.rows);
        rows.flat_map(|(y, row)| (0..).zip(row).map(move |(x, &tile)| (Cell::new(x, y), tile)))
    }

    pub fn starts(&self) -> impl Iterator<Item = (Cell, Tile)> {
        self.tiles().filter(|(_, tile)| matches!(tile, Tile::Start { .. }))
    }

    pub fn tile(&self, cell: Cell) -> Option<Tile> {
        self.rows.get(usize::try_from(cell.y).ok()?)?.get(usize::try_from(cell.x).ok()?).copied()
    }

    /// The cell must be on the map.
    pub fn put(&mut self, cell: Cell, tile: Tile) {
        self.rows[cell.y as usize][cell.x as usize] = tile;
    }

    /// Gives each robot `more` energy, or less, as far as `ranges` allow.
    pub fn add_energy(&mut self, more: i32, ranges: &Ranges) {
        for tile in self.rows.iter_mut().flatten() {
            if let Tile::Start { energy, .. } = tile {
                *energy = energy.saturating_add_signed(more).clamp(*ranges.energy.start(), *ranges.energy.end());
            }
        }
    }

    /// The block at this path of indices.
    pub fn block(&mut self, path: &[usize]) -> Option<&mut Vec<Statement>> {
        path.iter().try_fold(&mut self.statements, |block, &index| body_of_mut(block.get_mut(index)?))
    }

    /// Each block with its path, the whole program first.
    pub fn blocks(&self) -> Vec<(Vec<usize>, &[Statement])> {
        let mut blocks = vec![(Vec::new(), &self.statements[..])];
        let mut next = 0;
        while let Some((path, block)) = blocks.get(next).cloned() {
            let bodies = block.iter().enumerate().filter_map(|(index, statement)| Some((index, body_of(statement)?)));
            blocks.extend(bodies.map(|(index, body)| ([&path[..], &[index]].concat(), body)));
            next += 1;
        }
        blocks
    }
}

/// Which parts of a draft are in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "proptest"), allow(dead_code, reason = "only strategies draw one part alone"))]
pub(super) enum Parts {
    Level,
    Program,
    Both,
}

pub(super) fn body_of(statement: &Statement) -> Option<&[Statement]> {
    match statement {
        Statement::Repeat(_, body) | Statement::Forever(body) | Statement::If(_, body) | Statement::Define(_, body) => {
            Some(body)
        }
        Statement::Act(_) | Statement::Break | Statement::Continue | Statement::Stop | Statement::Call(_) => None,
    }
}

fn body_of_mut(statement: &mut Statement) -> Option<&mut Vec<Statement>> {
    match statement {
        Statement::Repeat(_, body) | Statement::Forever(body) | Statement::If(_, body) | Statement::Define(_, body) => {
            Some(body)
        }
        Statement::Act(_) | Statement::Break | Statement::Continue | Statement::Stop | Statement::Call(_) => None,
    }
}

/// Every statement, with those in blocks.
pub(super) fn flattened(statements: &[Statement]) -> Vec<&Statement> {
    let (mut all, mut next): (Vec<_>, _) = (statements.iter().collect(), 0);
    while let Some(&statement) = all.get(next) {
        all.extend(body_of(statement).unwrap_or_default());
        next += 1;
    }
    all
}

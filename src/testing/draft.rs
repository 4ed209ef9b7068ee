//! A level and a program in a form that is easy to change, and may not be valid.

use crate::base::diagnostic::Diagnostic;
use crate::maze::geometry::Cell;
use crate::maze::lang::{Program, Statement};
use crate::maze::level::{Gate, Level, LevelBuilder, Tile};

/// A strategy for levels alone leaves the statements empty, and one for programs the rows.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub rows: Vec<Vec<Tile>>,
    pub rewinds: u32,
    pub compass: bool,
    pub bumps: bool,
    pub gates: Vec<Gate>,
    pub statements: Vec<Statement>,
}

impl Draft {
    pub fn level(&self) -> Result<Level, Diagnostic> {
        let builder = Level::builder(self.rows.clone()).rewinds(self.rewinds).compass(self.compass).bumps(self.bumps);
        self.gates.iter().cloned().fold(builder, LevelBuilder::gate).build()
    }

    pub fn program(&self) -> Result<Program, Diagnostic> {
        Program::from_statements(&self.statements)
    }

    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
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
}

pub(super) fn body_of(statement: &mut Statement) -> Option<&mut Vec<Statement>> {
    match statement {
        Statement::Repeat(_, body) | Statement::Forever(body) | Statement::If(_, body) | Statement::Define(_, body) => {
            Some(body)
        }
        Statement::Act(_) | Statement::Break | Statement::Continue | Statement::Stop | Statement::Call(_) => None,
    }
}

/// The number of statements, with those in blocks.
pub(super) fn length(statements: &mut [Statement]) -> usize {
    statements.iter_mut().map(|statement| 1 + body_of(statement).map_or(0, |body| length(body))).sum()
}

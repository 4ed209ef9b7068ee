//! Where in its file each part of a level stands, for errors and warnings.

use crate::base::diagnostic::Diagnostic;
use crate::maze::geometry::Cell;

/// What a reader knows of its file, so that messages can speak of it.
pub(super) struct Provenance<'r> {
    /// Points a message at its site in the file.
    pub locate: &'r dyn Fn(Diagnostic, Site) -> Diagnostic,
    /// How far from the top left of a spreadsheet the map starts.
    pub corner: Cell,
    /// The names of the warnings that the file says are meant.
    pub allowed: &'r [String],
}

impl Provenance<'_> {
    /// For a level that comes from no file, or from one in which its parts have no place.
    pub const NONE: Provenance<'static> =
        Provenance { locate: &|diagnostic, _| diagnostic, corner: Cell::new(0, 0), allowed: &[] };

    /// Names a cell as a spreadsheet's user counts, from 1.
    pub fn row_and_column(&self, cell: Cell) -> String {
        format!(" in row {}, column {}", self.corner.y + cell.y + 1, self.corner.x + cell.x + 1)
    }
}

/// The part of a level that an error is about, so that a reader can point into its file.
#[derive(Clone, Copy)]
pub(super) enum Site {
    Map,
    Cell(Cell),
    Gate(usize),
    /// The name of this signal.
    Name(u32),
    Deadline,
}

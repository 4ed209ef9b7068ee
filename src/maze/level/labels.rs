//! The row and column numbers that pandas and its like save round a table. `0`, `1` and `2` are cells too.

use crate::base::diagnostic::Diagnostic;

/// How many numbers from 0 are also cells: wall, lava and hologram.
const NUMBERED_CELLS: usize = 3;

/// Which edges of a table hold numbers that count from 0, and are no part of the map.
#[derive(Clone, Copy, Default)]
pub(super) struct Labels {
    pub top_row: bool,
    pub left_column: bool,
}

/// The fields along the top or the left of a table, from the corner on.
#[derive(Clone, Copy, Default)]
pub(super) struct Margin {
    has_empty_corner: bool,
    numbers: usize,
    has_others: bool,
}

impl Margin {
    /// Takes the next field, and says whether the edge still counts from 0.
    pub fn push(&mut self, field: &str) -> bool {
        match field {
            "" if self.numbers == 0 && !self.has_empty_corner => self.has_empty_corner = true,
            _ if field == self.numbers.to_string() => self.numbers += 1,
            _ => self.has_others = true,
        }
        !self.has_others
    }

    /// How far it counts, if that is all that it does and its corner is as asked.
    fn count(self, has_empty_corner: bool) -> usize {
        if self.has_others || self.has_empty_corner != has_empty_corner { 0 } else { self.numbers }
    }
}

impl Labels {
    /// The warning says what was made of the edges. It is also given for one that may just as well be cells.
    pub fn find(top: Margin, left: Margin) -> (Labels, Option<Diagnostic>) {
        let are_both = top.count(true) > 1 && left.count(true) > 0;
        let (columns, rows) = (top.count(false), left.count(false));
        let labels =
            Labels { top_row: are_both || columns > NUMBERED_CELLS, left_column: are_both || rows > NUMBERED_CELLS };
        let message = match (labels.top_row, labels.left_column) {
            (true, true) => "the first row and column count from 0, so they are skipped as labels",
            (true, false) => "the first row counts from 0, so it is skipped as labels",
            (false, true) => "the first column counts from 0, so it is skipped as labels",
            _ if columns == NUMBERED_CELLS => "the first row looks like labels, but is read as wall, lava and hologram",
            _ if rows == NUMBERED_CELLS => "the first column looks like labels, but is read as wall, lava and hologram",
            _ => return (labels, None),
        };
        let help = "save the table without labels (in pandas, `header=False, index=False`); if they are cells, write \
                    the wall as `#`";
        (labels, Some(Diagnostic::warning(message).with_help(help)))
    }
}

//! Small things that every picture needs: its units, its colours, and text that stays text.

use std::fmt::{self, Display};

use crate::maze::geometry::Cell;

/// The side of a cell, in the units of the sprites.
pub(super) const CELL: i32 = 40;

pub(super) const SPRITES: &str = include_str!("assets/sprites.svg");
pub(super) const BOARD_STYLE: &str = include_str!("assets/board.css");

/// Each colour stands out on both the light and the dark floor, and carries white text.
const WIRING_COLOURS: [&str; 6] = ["#c97a06", "#0d9494", "#d1478c", "#6f9416", "#4f86c6", "#b2623f"];
pub(super) const SELF_COLOURS: [&str; 6] = ["#2f74e8", "#d6409f", "#0e9384", "#d9640d", "#8257e6", "#6b8a12"];

/// The colour of a signal, a hidden bit or a portal's letter.
pub(super) fn wiring_colour(number: u32) -> &'static str {
    WIRING_COLOURS[number as usize % WIRING_COLOURS.len()]
}

pub(super) fn self_colour(number: usize) -> &'static str {
    SELF_COLOURS[number % SELF_COLOURS.len()]
}

pub(super) fn centre(cell: Cell) -> (i32, i32) {
    (cell.x * CELL + CELL / 2, cell.y * CELL + CELL / 2)
}

/// Displays as text that is safe in an HTML or XML element or quoted attribute.
pub(super) struct Escaped<'t>(pub &'t str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            // XML has no way to write most of these.
            _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => f.write_str(" "),
            _ => c.fmt(f),
        })
    }
}

/// Appends formatted text to a `String`, which can't fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {
        _ = std::fmt::Write::write_fmt(&mut $out, format_args!($($format)*))
    };
}
pub(super) use put;

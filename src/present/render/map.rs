//! The map as text, with a timeline's paths drawn on it.

use std::fmt;

use anstyle::{AnsiColor, Style};
use rustc_hash::FxHashMap;

use crate::maze::geometry::{Cell, Heading};
use crate::maze::level::{Level, Tile};
use crate::maze::timeline::{Ending, Timeline};

/// The map in the cells' own notation. An arrow follows each cell that a robot walked out of, `•` one that it only
/// stood on, and `✗` the place of a crash.
///
/// With `{:#}` it is coloured by ANSI escape codes.
pub fn path_map(level: &Level, timeline: Option<&Timeline>) -> impl fmt::Display + use<> {
    PathMap { level: level.clone(), marks: timeline.map(marks).unwrap_or_default() }
}

struct PathMap {
    level: Level,
    marks: FxHashMap<Cell, Mark>,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    /// One bit for each heading in which a robot left the cell.
    exits: u8,
    crash: bool,
}

impl Mark {
    fn symbol(self) -> char {
        let leaves = |heading: Heading| self.exits >> heading as u8 & 1 == 1;
        match [Heading::Right, Heading::Left, Heading::Up, Heading::Down].map(leaves) {
            _ if self.crash => '✗',
            [false, false, false, false] => '•',
            [true, false, false, false] => '→',
            [false, true, false, false] => '←',
            [false, false, true, false] => '↑',
            [false, false, false, true] => '↓',
            [_, _, false, false] => '↔',
            [false, false, _, _] => '↕',
            _ => '┼',
        }
    }
}

fn marks(timeline: &Timeline) -> FxHashMap<Cell, Mark> {
    let mut marks = FxHashMap::<Cell, Mark>::default();
    for robot in timeline.robots() {
        let mut from = robot.first.cell;
        marks.entry(from).or_default();
        for step in &robot.steps {
            if step.enters() && step.cell != from {
                marks.entry(from).or_default().exits |= 1 << step.heading as u8;
            }
            from = step.landing().0;
            marks.entry(step.cell).or_default();
            marks.entry(from).or_default();
        }
        marks.entry(from).or_default().crash |= matches!(robot.ending, Ending::Crashed { .. });
    }
    marks
}

fn colour(tile: Tile) -> AnsiColor {
    match tile {
        Tile::Floor | Tile::Wall | Tile::Hologram => AnsiColor::BrightBlack,
        Tile::Lava => AnsiColor::Red,
        Tile::Start { .. } | Tile::Target => AnsiColor::Green,
        Tile::Portal { .. } | Tile::Destination { .. } | Tile::TimePortal { .. } | Tile::TimeGate { .. } => {
            AnsiColor::Magenta
        }
        _ => AnsiColor::Yellow,
    }
}

impl fmt::Display for PathMap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (PathMap { level, marks }, coloured) = (self, out.alternate());
        let style = |colour: AnsiColor| if coloured { colour.on_default() } else { Style::new() };
        let parts = |x: usize, y: usize, tile: Tile| {
            let mark = marks.get(&Cell::new(x as i32, y as i32));
            (if mark.is_some() && tile == Tile::Floor { String::new() } else { tile.to_string() }, mark)
        };
        let mut widths = vec![0; level.width()];
        for (y, row) in level.rows().enumerate() {
            for (x, &tile) in row.iter().enumerate() {
                let (text, mark) = parts(x, y, tile);
                widths[x] = widths[x].max(text.len() + usize::from(mark.is_some()));
            }
        }
        for (y, row) in level.rows().enumerate() {
            for (x, &tile) in row.iter().enumerate() {
                let ((text, mark), ink) = (parts(x, y, tile), style(colour(tile)));
                write!(out, "{ink}{text}{ink:#}")?;
                if let Some(mark) = mark {
                    let ink = style(if mark.crash { AnsiColor::BrightRed } else { AnsiColor::BrightCyan });
                    write!(out, "{ink}{}{ink:#}", mark.symbol())?;
                }
                let padding =
                    if x + 1 < row.len() { widths[x] + 1 - text.len() - usize::from(mark.is_some()) } else { 0 };
                out.write_str(&" ".repeat(padding))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

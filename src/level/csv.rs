//! Paradox Maze's own format, as its author and as spreadsheets write it.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::builder::{Site, check_area, row_and_column};
use super::notation::{self, Misspelling};
use super::{Level, Tile};
use crate::diagnostic::{Diagnostic, quoted};
use crate::geometry::{Cell, Sight};
use crate::text;

pub(super) fn read(source: &str) -> Result<Level, Diagnostic> {
    let is_filled = |&(_, line): &(usize, &str)| !line.trim().is_empty();
    let content = source.trim_end();
    let mut lines = text::lines(&source[..content.len() + line_rest(&source[content.len()..])]).peekable();
    let mut splitter = Splitter::new(source);
    while lines.next_if(|line| !is_filled(line)).is_some() {}
    lines.next_if(|(_, line)| line.starts_with("sep=") && line.len() == "sep=,".len());

    let mut builder = Level::builder(Vec::<Vec<Tile>>::new());
    if let Some((title, range)) = lines.peek().and_then(|&line| splitter.title(line)) {
        let warning = Diagnostic::warning(format!("{} is no cell, so this line is read as a title", quoted(&title)));
        builder.warnings.push(warning.at(source, range));
        builder.settings.title = Some(title);
        lines.next();
        while lines.next_if(|line| !is_filled(line)).is_some() {}
    }

    let mut width = 0;
    for (y, line) in lines.clone().enumerate() {
        let mut row = Vec::with_capacity(width);
        splitter.split(line, |field, range| {
            let cell = Cell::new(row.len() as i32, y as i32);
            let describe = |flaw: Misspelling| flaw.describe(field, &row_and_column(cell)).at(source, range);
            row.push(notation::parse(field).map_err(describe)?);
            check_area(row.len().max(width), y + 1)
        })?;
        width = width.max(row.len());
        builder.rows.push(row);
    }
    builder.rows.iter_mut().for_each(|row| row.resize(width, Tile::Floor));
    builder.finish().map_err(|(error, site)| match site {
        Site::Cell(cell) => match lines.nth(cell.y as usize).and_then(|line| splitter.place_of(line, cell.x)) {
            Some(range) => error.at(source, range),
            None => error,
        },
        _ => error,
    })
}

/// The length of the first line of `tail`. Tabs there still separate the last row's cells.
fn line_rest(tail: &str) -> usize {
    tail.find(['\n', '\r']).unwrap_or(tail.len())
}

/// Splits one line at a time, since a CSV reader would drop the blank lines that are rows of floor.
struct Splitter {
    reader: Reader,
    buffer: Vec<u8>,
}

impl Splitter {
    fn new(source: &str) -> Splitter {
        // No cell holds a separator, but a title may, so the first line counts only if nothing else tells.
        let below_first_line = source.trim_start().split_once(['\n', '\r']).map_or("", |(_, rest)| rest);
        let separator = [below_first_line, source].into_iter().find_map(|part| {
            let count = |separator: u8| part.bytes().filter(|&byte| byte == separator).count();
            match (count(b','), count(b';')) {
                (0, 0) => part.contains('\t').then_some(b'\t'),
                (commas, semicolons) => Some(if commas >= semicolons { b',' } else { b';' }),
            }
        });
        Splitter { reader: ReaderBuilder::new().delimiter(separator.unwrap_or(b',')).build(), buffer: Vec::new() }
    }

    /// Calls `visit` with each field, without quotes or padding, and its place in the file.
    fn split<E>(
        &mut self,
        (offset, line): (usize, &str),
        mut visit: impl FnMut(&str, Range<usize>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.reader.reset();
        self.buffer.resize(line.len() + 1, 0);
        let (mut start, mut read, mut written) = (0, 0, 0);
        loop {
            let (result, consumed, produced) =
                self.reader.read_field(&line.as_bytes()[read..], &mut self.buffer[written..]);
            (read, written) = (read + consumed, written + produced);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::End | ReadFieldResult::OutputFull => return Ok(()),
                ReadFieldResult::Field { record_end } => {
                    let field = std::str::from_utf8(&self.buffer[..written]).unwrap_or("\u{fffd}").trim();
                    // A quote opens a quoted field only as its first byte, so padding leaves the quotes in.
                    let unquoted =
                        field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(field, str::trim);
                    visit(unquoted, offset + start..offset + read - usize::from(!record_end))?;
                    (start, written) = (read, 0);
                }
            }
        }
    }

    fn place_of(&mut self, line: (usize, &str), column: i32) -> Option<Range<usize>> {
        let mut columns = 0..column;
        self.split(line, |_, range| columns.next().map(drop).ok_or(range)).err()
    }

    /// The title on `line`, if it is one. A spreadsheet pads a title with empty cells, but a row whose one entry
    /// starts like a cell is a row with a mistake in it.
    fn title(&mut self, line: (usize, &str)) -> Option<(String, Range<usize>)> {
        let (mut first, mut padded) = (None, false);
        let only_entry = self.split(line, |field, range| {
            padded = first.is_some();
            first.get_or_insert_with(|| (field.to_owned(), range));
            if padded && !field.is_empty() { Err(()) } else { Ok(()) }
        });
        let (title, range) = only_entry.ok().and(first)?;
        let reads_as_words = title.contains(char::is_alphabetic) && !title.starts_with(['$', '#', '=']);
        (notation::parse(&title).is_err() && (!padded || reads_as_words)).then_some((title, range))
    }
}

pub(super) fn write(level: &Level) -> Result<String, Diagnostic> {
    let mut out = level.title().map_or(String::new(), |title| format!("\"{}\"\n", title.replace('"', "\"\"")));
    for row in level.rows() {
        let cell = |tile: &Tile| match tile {
            Tile::Wall => "0".to_owned(),
            // A row of one empty cell would be a blank line, which is skipped above and below the map.
            Tile::Floor if row.len() > 1 => String::new(),
            _ => tile.to_string(),
        };
        out += &(row.iter().map(cell).collect::<Vec<_>>().join(",") + "\n");
    }
    let keeps_title = level.title().is_none() || Level::parse(&out).is_ok_and(|again| again.title() == level.title());
    let lost: Vec<_> = [
        (level.rewinds() > 0, "rewinds"),
        (level.deadline().is_some(), "deadline"),
        (level.initial_look() != Sight::Open, "initial look"),
        (!level.gates().is_empty(), "gates"),
        (level.solution().is_some(), "solution"),
        (!keeps_title, "title"),
    ]
    .into_iter()
    .filter_map(|(present, name)| present.then_some(name))
    .collect();
    if lost.is_empty() {
        return Ok(out);
    }
    Err(Diagnostic::error(format!("CSV can't hold this level's {}", lost.join(", "))).with_help("keep it as TOML"))
}

//! Paradox Maze's own format, as its author and as spreadsheets write it.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::Arc;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::builder::{LevelBuilder, check_area};
use super::labels::{Labels, Margin};
use super::level::Settings;
use super::notation::{self, Misspelling};
use super::source::{Provenance, Site};
use super::{Level, Tile};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::text;
use crate::maze::geometry::{Cell, Sight};

/// A line, with the offset at which it starts.
type Line<'s> = (usize, &'s str);

pub(super) fn read(source: &str) -> Result<Level, Diagnostic> {
    let named = named_separator(source);
    let separator = named.map_or_else(|| likely_separator(source), |(separator, _)| separator);
    let (mut splitter, shared) = (Splitter::new(separator), Arc::<str>::from(source));
    // Where tabs separate cells, a line of them is a row of floor.
    let is_padding = |c: char| c.is_whitespace() && !(separator == b'\t' && c == '\t');
    let is_blank = |&(_, line): &Line| line.chars().all(is_padding);
    // A spreadsheet doesn't show the line that names the separator.
    let shown =
        text::lines(source.trim_end_matches(is_padding)).filter(|&(start, _)| Some(start) != named.map(|(_, at)| at));
    let mut lines = shown.clone().peekable();
    while lines.next_if(is_blank).is_some() {}

    let (mut settings, mut warnings) = (Settings::default(), Vec::new());
    if let Some((title, range)) = lines.peek().and_then(|&line| splitter.title(line)) {
        let warning = Diagnostic::warning(format!("{} is no cell, so this line is read as a title", quoted(&title)));
        warnings.push(warning.at(shared.clone(), range));
        settings.title = Some(title);
        lines.next();
        while lines.next_if(is_blank).is_some() {}
    }
    check_area(1, lines.clone().count())?;
    let (labels, warning) = splitter.labels(lines.clone());
    warnings.extend(
        warning
            .zip(lines.peek())
            .map(|(warning, &(start, line))| warning.at(shared.clone(), start..start + line.len())),
    );
    lines.next_if(|_| labels.top_row);

    let corner = Cell::new(labels.left_column.into(), (shown.count() - lines.clone().count()) as i32);
    let locate = |diagnostic: Diagnostic, site| {
        let Site::Cell(cell) = site else { return diagnostic };
        let line = lines.clone().nth(cell.y as usize);
        let place = line.and_then(|line| Splitter::new(separator).place_of(line, corner.x + cell.x));
        place.map_or(diagnostic.clone(), |place| diagnostic.at(shared.clone(), place))
    };
    let provenance = Provenance { locate: &locate, corner, ..Provenance::NONE };
    let rows = read_rows(lines.clone(), &mut splitter, &provenance, &mut warnings)?;
    let mut level = LevelBuilder::new(rows, settings).finish(&provenance)?;
    level.origin_mut().warnings.splice(..0, warnings);
    Ok(level)
}

fn read_rows<'s>(
    lines: impl Iterator<Item = Line<'s>>,
    splitter: &mut Splitter,
    provenance: &Provenance,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Vec<Tile>>, Diagnostic> {
    let (left, top) = (provenance.corner.x as usize, provenance.corner.y as usize);
    // Spreadsheets leave stray empty rows and columns, which look just like floor.
    let (mut rows, mut width, mut filled_width, mut empty_row) = (Vec::new(), 0, 0, None);
    for (y, line) in lines.enumerate() {
        let (mut row, mut filled, mut labels) = (Vec::with_capacity(width), 0, 0..left);
        splitter.split(line, |field, _| {
            if labels.next().is_some() {
                return Ok(());
            }
            let cell = Cell::new(row.len() as i32, y as i32);
            let describe = |flaw: Misspelling| {
                (provenance.locate)(flaw.describe(field, &provenance.row_and_column(cell)), Site::Cell(cell))
            };
            row.push(notation::parse(field).map_err(describe)?);
            filled = if field.is_empty() { filled } else { row.len() };
            check_area(row.len().max(width), y + 1)
        })?;
        (width, filled_width) = (width.max(row.len()), filled_width.max(filled));
        empty_row = empty_row.or((filled == 0).then_some(top + y + 1));
        rows.push(row);
    }
    let empty =
        [empty_row.map(|row| format!("row {row}")), (filled_width < width).then(|| format!("column {}", left + width))];
    warnings.extend(empty.into_iter().flatten().map(|part| {
        Diagnostic::warning(format!("{part} is empty, so it is read as floor"))
            .with_help("delete it if it is not part of the map, or write `.` in one of its cells")
    }));
    check_area(width, rows.len())?;
    rows.iter_mut().for_each(|row| row.resize(width, Tile::Floor));
    Ok(rows)
}

/// The separator that a first line such as `sep=;` names, and where that line starts.
fn named_separator(source: &str) -> Option<(u8, usize)> {
    let (start, line) = text::lines(source).find(|(_, line)| !line.trim().is_empty())?;
    let &[separator] = line.strip_prefix("sep=")?.as_bytes() else { return None };
    Some((separator, start))
}

/// Of the separators that occur, the one that makes the most sense of the cells. A slip in one cell can't outvote it.
fn likely_separator(source: &str) -> u8 {
    // No cell holds a separator, but a title may, so the first line counts only if nothing else tells.
    let below_first_line = source.trim_start().split_once(['\n', '\r']).map_or("", |(_, rest)| rest);
    let found_in =
        |part: &str| b",;\t".iter().copied().filter(|byte| part.as_bytes().contains(byte)).collect::<Vec<_>>();
    let candidates = [below_first_line, source].into_iter().map(found_in).find(|found| !found.is_empty());
    let bad_less_good = |&separator: &u8| {
        let (mut splitter, mut balance) = (Splitter::new(separator), 0i64);
        for line in text::lines(source) {
            let Ok(()) = splitter.split::<Infallible>(line, |field, _| {
                balance += if notation::parse(field).is_err() { 1 } else { -i64::from(!field.is_empty()) };
                Ok(())
            });
        }
        balance
    };
    match candidates.as_deref() {
        Some(&[only]) => only,
        several => several.unwrap_or_default().iter().copied().min_by_key(bad_less_good).unwrap_or(b','),
    }
}

/// Splits one line at a time, since a CSV reader would drop the blank lines that are rows of floor.
struct Splitter {
    reader: Reader,
    buffer: Vec<u8>,
}

impl Splitter {
    fn new(separator: u8) -> Splitter {
        Splitter { reader: ReaderBuilder::new().delimiter(separator).build(), buffer: Vec::new() }
    }

    /// Calls `visit` with each field, without quotes or padding, and its place in the file.
    fn split<E>(
        &mut self,
        (offset, line): Line,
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

    fn place_of(&mut self, line: Line, column: i32) -> Option<Range<usize>> {
        let mut columns = 0..column;
        self.split(line, |_, range| columns.next().map(drop).ok_or(range)).err()
    }

    fn labels<'s>(&mut self, lines: impl Iterator<Item = Line<'s>> + Clone) -> (Labels, Option<Diagnostic>) {
        let (mut top, mut left) = (Margin::default(), Margin::default());
        if let Some(line) = lines.clone().next() {
            _ = self.split(line, |field, _| top.push(field).then_some(()).ok_or(()));
        }
        for line in lines {
            let first_fits = self.split(line, |field, _| Err(left.push(field))).err();
            if !first_fits.unwrap_or_else(|| left.push("")) {
                break;
            }
        }
        Labels::find(top, left)
    }

    /// The title on `line`, if it is one. A spreadsheet pads a title with empty cells, but a row whose one entry
    /// starts like a cell is a row with a mistake in it.
    fn title(&mut self, line: Line) -> Option<(String, Range<usize>)> {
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
    let ends_in_floor = level.rows().all(|row| row.last() == Some(&Tile::Floor));
    let map_start = out.len();
    for row in level.rows() {
        // A row or last column with nothing written in it would draw a warning, or be taken for a blank line.
        let marks_end = ends_in_floor || row.iter().all(|&tile| tile == Tile::Floor);
        let cell = |(x, tile): (usize, &Tile)| match tile {
            Tile::Wall => "0".to_owned(),
            Tile::Floor if !(marks_end && x + 1 == row.len()) => String::new(),
            _ => tile.to_string(),
        };
        out += &(row.iter().enumerate().map(cell).collect::<Vec<_>>().join(",") + "\n");
    }
    // A wall that is written as `0` could start a row or column of labels.
    let (_, doubt) = Splitter::new(b',').labels(text::lines(&out[map_start..]));
    if let Some(wall) = doubt.and_then(|_| out[map_start..].find('0')) {
        out.replace_range(map_start + wall..=map_start + wall, "#");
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
    .chain(level.keys_of_format_2().filter(|&key| key != "none"))
    .collect();
    if lost.is_empty() {
        return Ok(out);
    }
    Err(Diagnostic::error(format!("CSV can't hold this level's {}", lost.join(", "))).with_help("keep it as TOML"))
}

//! The TOML format. Through serde, a level takes the same shape in any other format.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::builder::{LevelBuilder, check_area};
use super::literal::Literal;
use super::maze::Settings;
use super::source::{Provenance, Site};
use super::{Gate, Level, Tile, notation, toml_text};
use crate::diagnostic::{Diagnostic, in_plain_words, nearest, quoted};
use crate::geometry::{Cell, Sight, Tick};
use crate::{bounds, input, text};

/// A maze with its robots and settings.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Document {
    /// The version of this format.
    #[cfg_attr(feature = "schemars", schemars(range(min = 1, max = bounds::FORMAT)))]
    format: Option<u32>,
    title: Option<String>,
    /// How many times each robot may rewind.
    #[serde(default)]
    rewinds: u32,
    /// The tick at which robots leave the world.
    deadline: Option<Tick>,
    /// What conditionals test before the first `look`.
    #[serde(default)]
    initial_look: Sight,
    /// The text of the program to use when none is given.
    solution: Option<String>,
    /// One row a line, with white space between the cells.
    map: String,
    #[serde(default)]
    gate: Vec<Gate>,
}

const KEYS: [&str; 8] = ["format", "title", "rewinds", "deadline", "initial_look", "solution", "map", "gate"];
const GATE_KEYS: [&str; 3] = ["signal", "all", "latch"];

/// The cells of each row. Blank lines hold none and are no rows.
fn rows(map: &str) -> impl Iterator<Item = std::str::SplitWhitespace<'_>> {
    text::lines(map).filter(|(_, line)| !line.trim().is_empty()).map(|(_, line)| line.split_whitespace())
}

impl Document {
    fn tiles(&self, provenance: &Provenance) -> Result<Vec<Vec<Tile>>, (Diagnostic, Site)> {
        let mut tiles = Vec::new();
        for (y, fields) in rows(&self.map).enumerate() {
            let mut row = Vec::new();
            for (x, field) in fields.enumerate() {
                let cell = Cell::new(x as i32, y as i32);
                check_area(x + 1, y + 1).map_err(|error| (error, Site::Map))?;
                if field.contains(',') {
                    let error =
                        Diagnostic::error(format!("unknown cell {}{}", quoted(field), provenance.row_and_column(cell)));
                    return Err((
                        error.with_help("in TOML, spaces separate the cells, and floor is `.`"),
                        Site::Cell(cell),
                    ));
                }
                row.push(
                    notation::parse(field)
                        .map_err(|flaw| (flaw.describe(field, &provenance.row_and_column(cell)), Site::Cell(cell)))?,
                );
            }
            tiles.push(row);
        }
        Ok(tiles)
    }

    fn build(&self, provenance: &Provenance) -> Result<Level, Diagnostic> {
        let tiles = self.tiles(provenance).map_err(|(error, site)| (provenance.locate)(error, site))?;
        let settings = Settings {
            title: self.title.clone(),
            rewinds: self.rewinds,
            deadline: self.deadline,
            initial_look: self.initial_look,
            solution: self.solution.clone(),
            gates: self.gate.clone(),
        };
        LevelBuilder::new(tiles, settings).finish(provenance)
    }

    fn into_level(self) -> Result<Level, Diagnostic> {
        self.format.map_or(Ok(()), input::check_format)?;
        self.build(&Provenance::NONE)
    }

    /// Finds `cell` in `literal`, the map's string as the file spells it, by matching the cells before it in turn.
    fn find(&self, cell: Cell, literal: &str) -> Option<Range<usize>> {
        let mut found = 0..0;
        for (y, fields) in rows(&self.map).enumerate().take(cell.y as usize + 1) {
            for field in fields.take(if y == cell.y as usize { cell.x as usize + 1 } else { usize::MAX }) {
                let start = found.end + literal[found.end..].find(field)?;
                found = start..start + field.len();
            }
        }
        Some(found)
    }
}

pub(super) fn read_json(source: &str) -> Result<Level, Diagnostic> {
    #[derive(Deserialize)]
    struct Spelling<'s> {
        #[serde(borrow)]
        solution: &'s RawValue,
    }
    let mut level = input::from_json::<Document>(source, "level")?.into_level()?;
    if let Ok(Spelling { solution }) = serde_json::from_str(source) {
        let start = solution.get().as_ptr().addr() - source.as_ptr().addr();
        level.origin_mut().solution =
            Some(Literal { source: source.into(), range: start..start + solution.get().len() });
    }
    Ok(level)
}

pub(super) fn read(source: &str) -> Result<Level, Diagnostic> {
    let located = |error: toml::de::Error| match error.span() {
        Some(span) if span != (0..0) => Diagnostic::error(in_plain_words(error.message())).at(source, span),
        _ => Diagnostic::error(in_plain_words(error.message())),
    };
    // TOML forbids a lone CR. The mended text has the same length, so places in it hold for `source`.
    let mended = if source.contains('\n') { source.into() } else { source.replace('\r', "\n") };
    toml_text::check_bounds(&mended)?;
    let table = DeTable::parse(&mended)
        .map_err(|error| error.span().and_then(|place| slip_at(source, place)).unwrap_or_else(|| located(error)))?;
    let value = |key: &str| table.get_ref().get(key);
    if let Some(format) = value("format")
        && let Some(number) = format.get_ref().as_integer()
        && let Ok(number) = u32::from_str_radix(number.as_str(), number.radix())
    {
        input::check_format(number).map_err(|error| error.at(source, format.span()))?;
    }
    let gates: &[Spanned<DeValue>] =
        value("gate").and_then(|gates| gates.get_ref().as_array()).map_or(&[], |gates| gates);
    check_keys(table.get_ref(), &KEYS, source)?;
    gates
        .iter()
        .filter_map(|gate| gate.get_ref().as_table())
        .try_for_each(|gate| check_keys(gate, &GATE_KEYS, source))?;

    let mut document = Document::deserialize(toml::de::Deserializer::from(table.clone())).map_err(located)?;
    let span = |key: &str| value(key).map(Spanned::span);
    for (key, text) in [("title", &mut document.title), ("solution", &mut document.solution)] {
        *text = span(key).and_then(|span| with_lf(&mended[span])).or(text.take());
    }
    let shared: Arc<str> = source.into();
    let locate = |diagnostic: Diagnostic, site| {
        let place = match site {
            Site::Map => span("map"),
            Site::Deadline => span("deadline"),
            Site::Gate(number) => gates.get(number).map(Spanned::span),
            Site::Cell(cell) => span("map").map(|map| match document.find(cell, &source[map.clone()]) {
                Some(found) => map.start + found.start..map.start + found.end,
                None => map,
            }),
        };
        place.map_or(diagnostic.clone(), |place| diagnostic.at(shared.clone(), place))
    };
    let allowed = toml_text::allowed_warnings(&mended);
    let mut level = document.build(&Provenance { locate: &locate, allowed: &allowed, ..Provenance::NONE })?;
    level.origin_mut().solution = span("solution").map(|range| Literal { source: shared, range });
    Ok(level)
}

/// The value of a string that runs over CRLF line breaks, as if they were LF. A `\r` that is spelled out stays.
fn with_lf(literal: &str) -> Option<String> {
    let literal = literal.contains("\r\n").then(|| literal.replace("\r\n", "\n"))?;
    DeValue::parse(&literal).ok()?.get_ref().as_str().map(str::to_owned)
}

/// The likely cause of a syntax error, where the parser's own words would mislead. It takes `The maze` for a boolean.
fn slip_at(source: &str, place: Range<usize>) -> Option<Diagnostic> {
    input::lookalike(source, place.clone()).or_else(|| {
        let (before, value) = (source.get(..place.start)?, source.get(place.clone())?);
        let is_bare_word =
            before.trim_end_matches([' ', '\t']).ends_with('=') && value.starts_with(char::is_alphabetic);
        let is_boolean = ["true", "false"].iter().any(|word| value.eq_ignore_ascii_case(word));
        let help = "a value without quotes is a number, `true` or `false`";
        (is_bare_word && !is_boolean)
            .then(|| Diagnostic::error("text must be quoted").with_help(help).at(source, place))
    })
}

fn check_keys(table: &DeTable, known: &[&str], source: &str) -> Result<(), Diagnostic> {
    let unknown = table.keys().filter(|key| !known.contains(&&**key.get_ref())).min_by_key(|key| key.span().start);
    let Some(key) = unknown else { return Ok(()) };
    let name: &str = key.get_ref();
    let help = match nearest(name, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if KEYS.contains(&name) => "move it above the first `[[gate]]`".into(),
        None => format!("the keys here are {}", known.join(", ")),
    };
    Err(Diagnostic::error(format!("unknown key {}", quoted(name))).with_help(help).at(source, key.span()))
}

/// The map with one row a line, its columns lined up if `aligned`.
fn map_text(level: &Level, aligned: bool) -> String {
    let mut widths = vec![0; level.width()];
    for row in level.rows().filter(|_| aligned) {
        widths.iter_mut().zip(row).for_each(|(width, tile)| *width = tile.to_string().len().max(*width));
    }
    let mut out = String::new();
    for row in level.rows() {
        for (tile, width) in row.iter().zip(&widths) {
            let end = out.len() + width;
            _ = write!(out, "{tile}");
            out.extend(std::iter::repeat_n(' ', end.saturating_sub(out.len()) + 1));
        }
        out.truncate(out.trim_end().len());
        out.push('\n');
    }
    out
}

pub(super) fn write(level: &Level) -> String {
    let string = |text: &str| toml::Value::from(text).to_string();
    let mut lines = vec![format!("format = {}", bounds::FORMAT)];
    lines.extend(level.title().map(|title| format!("title = {}", string(title))));
    lines.extend((level.rewinds() > 0).then(|| format!("rewinds = {}", level.rewinds())));
    lines.extend(level.deadline().map(|tick| format!("deadline = {tick}")));
    lines.extend((level.initial_look() != Sight::Open).then(|| format!("initial_look = \"{}\"", level.initial_look())));
    lines.push(format!("map = \"\"\"\n{}\"\"\"", map_text(level, true)));
    lines.extend(level.solution().map(|solution| format!("solution = {}", string(solution))));
    for Gate { signal, all, latch } in level.gates() {
        lines.push(format!("\n[[gate]]\nsignal = {signal}\nall = {all:?}"));
        lines.extend(latch.then(|| "latch = true".into()));
    }
    lines.join("\n") + "\n"
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Settings { title, rewinds, deadline, initial_look, solution, gates: gate } = self.0.settings.clone();
        let (format, map) = (Some(bounds::FORMAT), map_text(self, false));
        Document { format, title, rewinds, deadline, initial_look, solution, map, gate }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Level, D::Error> {
        Document::deserialize(deserializer)?.into_level().map_err(de::Error::custom)
    }
}

#[cfg(feature = "schemars")]
crate::schema::stored_as!(Level, Document);

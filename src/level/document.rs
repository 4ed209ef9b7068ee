//! The TOML format. Through serde, a level takes the same shape in any other format.

use std::fmt::Write;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::{Token, TokenKind};

use super::builder::{LevelBuilder, Settings, Site, check_area, row_and_column};
use super::{Gate, Level, notation};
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
    fn build(&self) -> Result<Level, (Diagnostic, Site)> {
        let mut tiles = Vec::new();
        for (y, fields) in rows(&self.map).enumerate() {
            let mut row = Vec::new();
            for (x, field) in fields.enumerate() {
                let cell = Cell::new(x as i32, y as i32);
                check_area(x + 1, y + 1).map_err(|error| (error, Site::Map))?;
                if field.contains(',') {
                    let error = Diagnostic::error(format!("unknown cell {}{}", quoted(field), row_and_column(cell)));
                    return Err((
                        error.with_help("in TOML, spaces separate the cells, and floor is `.`"),
                        Site::Cell(cell),
                    ));
                }
                row.push(
                    notation::parse(field)
                        .map_err(|flaw| (flaw.describe(field, &row_and_column(cell)), Site::Cell(cell)))?,
                );
            }
            tiles.push(row);
        }
        let settings = Settings {
            title: self.title.clone(),
            rewinds: self.rewinds,
            deadline: self.deadline,
            initial_look: self.initial_look,
            solution: self.solution.clone(),
            gates: self.gate.clone(),
        };
        LevelBuilder { rows: tiles, settings, warnings: Vec::new() }.finish()
    }

    fn into_level(self) -> Result<Level, Diagnostic> {
        self.format.map_or(Ok(()), input::check_format)?;
        self.build().map_err(|(error, _)| error)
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
    input::from_json::<Document>(source, "level")?.into_level()
}

pub(super) fn read(source: &str) -> Result<Level, Diagnostic> {
    let located = |error: toml::de::Error| match error.span() {
        Some(span) if span != (0..0) => Diagnostic::error(in_plain_words(error.message())).at(source, span),
        _ => Diagnostic::error(in_plain_words(error.message())),
    };
    // TOML forbids a lone CR. The mended text has the same length, so places in it hold for `source`.
    let mended = if source.contains('\n') { source.into() } else { source.replace('\r', "\n") };
    let is_content =
        |token: &Token| !matches!(token.kind(), TokenKind::Whitespace | TokenKind::Newline | TokenKind::Comment);
    if toml_parser::Source::new(&mended).lex().filter(is_content).nth(bounds::TOML_TOKENS).is_some() {
        return Err(Diagnostic::error(format!(
            "the file is over the limit of {} keys, values and marks",
            bounds::TOML_TOKENS
        )));
    }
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

    let document = Document::deserialize(toml::de::Deserializer::from(table.clone())).map_err(located)?;
    document.build().map_err(|(error, site)| {
        let map = value("map").map(Spanned::span);
        let place = match site {
            Site::Map => map,
            Site::Deadline => value("deadline").map(Spanned::span),
            Site::Gate(number) => gates.get(number).map(Spanned::span),
            Site::Cell(cell) => map.map(|map| match document.find(cell, &source[map.clone()]) {
                Some(found) => map.start + found.start..map.start + found.end,
                None => map,
            }),
        };
        place.map_or(error.clone(), |place| error.at(source, place))
    })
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

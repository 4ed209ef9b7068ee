//! The TOML format. Through serde, a level takes the same shape in any other format.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::builder::{LevelBuilder, check_area};
use super::level::Settings;
use super::literal::Literal;
use super::meta::Meta;
use super::source::{Provenance, Site};
use super::{Gate, Level, Tile, names, notation, toml_text};
use crate::base::diagnostic::{Diagnostic, in_plain_words, nearest, quoted};
use crate::base::input;
use crate::base::text;
use crate::maze::geometry::{Cell, Sight, Tick};

/// A maze with its robots and settings.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Document {
    /// The version of this format.
    #[cfg_attr(feature = "schemars", schemars(range(min = 1, max = crate::base::bounds::FORMAT)))]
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
    // The keys of format 2 are written only where they are used, so that format 1 stays as it is.
    /// Whether programs may use `north`, `south`, `east` and `west`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    compass: bool,
    /// Whether what is deadly and looks closed stops a robot unharmed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    bumps: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    author: Option<String>,
    /// What to tell a player at the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    /// What to tell a player who is stuck.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    /// What messages call each signal, by its number.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "schemars", schemars(with = "BTreeMap<u32, String>"))]
    names: BTreeMap<String, String>,
    /// The author's own data, with no null in it.
    #[serde(default, skip_serializing_if = "Meta::is_empty")]
    #[cfg_attr(feature = "schemars", schemars(with = "serde_json::Map<String, serde_json::Value>"))]
    meta: Meta,
}

const KEYS: [&str; 15] = [
    "format",
    "title",
    "author",
    "description",
    "hint",
    "compass",
    "bumps",
    "rewinds",
    "deadline",
    "initial_look",
    "solution",
    "map",
    "gate",
    "names",
    "meta",
];
const GATE_KEYS: [&str; 4] = ["signal", "all", "none", "latch"];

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
        let names = self.names.iter().map(|(key, name)| Ok((names::signal_of(key)?, name.clone())));
        let settings = Settings {
            title: self.title.clone(),
            rewinds: self.rewinds,
            deadline: self.deadline,
            initial_look: self.initial_look,
            solution: self.solution.clone(),
            gates: self.gate.clone(),
            compass: self.compass,
            bumps: self.bumps,
            author: self.author.clone(),
            description: self.description.clone(),
            hint: self.hint.clone(),
            names: names.collect::<Result<_, Diagnostic>>()?,
            meta: self.meta.clone(),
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
    let named = value("names").and_then(|names| names.get_ref().as_table());
    for key in named.into_iter().flat_map(DeTable::keys) {
        names::signal_of(key.get_ref()).map_err(|error| error.at(source, key.span()))?;
    }

    let mut document = Document::deserialize(toml::de::Deserializer::from(table.clone())).map_err(located)?;
    let span = |key: &str| value(key).map(Spanned::span);
    let Document { title, solution, author, description, hint, .. } = &mut document;
    for (key, text) in
        [("title", title), ("solution", solution), ("author", author), ("description", description), ("hint", hint)]
    {
        *text = span(key).and_then(|span| with_lf(&mended[span])).or(text.take());
    }
    let shared: Arc<str> = source.into();
    let locate = |diagnostic: Diagnostic, site| {
        let place = match site {
            Site::Map => span("map"),
            Site::Deadline => span("deadline"),
            Site::Gate(number) => gates.get(number).map(Spanned::span),
            Site::Name(signal) => named.and_then(|names| names.get(&*signal.to_string())).map(Spanned::span),
            Site::Cell(cell) => span("map").map(|map| match document.find(cell, &source[map.clone()]) {
                Some(found) => map.start + found.start..map.start + found.end,
                None => map,
            }),
        };
        place.map_or(diagnostic.clone(), |place| diagnostic.at(shared.clone(), place))
    };
    let allowed = toml_text::allowed_warnings(&mended);
    let mut level = document.build(&Provenance { locate: &locate, allowed: &allowed, ..Provenance::NONE })?;
    let newer_key = level.keys_of_format_2().next();
    if let (Some(1), Some(place), Some(key)) = (document.format, span("format"), newer_key) {
        let warning = Diagnostic::warning(format!("format 1 has no `{key}`, so this is read as format 2"));
        level.origin_mut().warnings.push(warning.with_help("write `format = 2`").at(shared.clone(), place));
    }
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
    let mut lines = vec![format!("format = {}", level.format())];
    let texts = [
        ("title", level.title()),
        ("author", level.author()),
        ("description", level.description()),
        ("hint", level.hint()),
    ];
    lines.extend(texts.into_iter().filter_map(|(key, text)| Some(format!("{key} = {}", string(text?)))));
    lines.extend(level.compass().then(|| "compass = true".into()));
    lines.extend(level.bumps().then(|| "bumps = true".into()));
    lines.extend((level.rewinds() > 0).then(|| format!("rewinds = {}", level.rewinds())));
    lines.extend(level.deadline().map(|tick| format!("deadline = {tick}")));
    lines.extend((level.initial_look() != Sight::Open).then(|| format!("initial_look = \"{}\"", level.initial_look())));
    lines.push(format!("map = \"\"\"\n{}\"\"\"", map_text(level, true)));
    lines.extend(level.solution().map(|solution| format!("solution = {}", string(solution))));
    lines.extend((!level.signal_names().is_empty()).then(|| "\n[names]".into()));
    lines.extend(level.signal_names().iter().map(|(signal, name)| format!("{signal} = {}", string(name))));
    for Gate { signal, all, none, latch } in level.gates() {
        lines.push(format!("\n[[gate]]\nsignal = {signal}\nall = {all:?}"));
        lines.extend((!none.is_empty()).then(|| format!("none = {none:?}")));
        lines.extend(latch.then(|| "latch = true".into()));
    }
    let meta = &level.0.settings.meta;
    lines.extend((!meta.is_empty()).then(|| format!("\n{}", meta.to_toml().trim_end())));
    lines.join("\n") + "\n"
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Settings {
            title,
            rewinds,
            deadline,
            initial_look,
            solution,
            gates: gate,
            compass,
            bumps,
            author,
            description,
            hint,
            names,
            meta,
        } = self.0.settings.clone();
        let (format, map) = (Some(self.format()), map_text(self, false));
        let names = names.into_iter().map(|(signal, name)| (signal.to_string(), name)).collect();
        Document {
            format,
            title,
            rewinds,
            deadline,
            initial_look,
            solution,
            map,
            gate,
            compass,
            bumps,
            author,
            description,
            hint,
            names,
            meta,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Level, D::Error> {
        Document::deserialize(deserializer)?.into_level().map_err(de::Error::custom)
    }
}

#[cfg(feature = "schemars")]
crate::base::schema::stored_as!(Level, Document);

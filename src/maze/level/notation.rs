//! The text of one cell, in both directions.

use std::fmt;
use std::str::FromStr;

use super::tile::{Face, Tile};
use crate::base::bounds;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::maze::geometry::{Heading, Sight};

const HEADINGS: [(char, Heading); 4] =
    [('R', Heading::Right), ('U', Heading::Up), ('L', Heading::Left), ('D', Heading::Down)];

/// Why a text is no cell.
pub(super) enum Misspelling {
    /// It doesn't start like any cell.
    Unknown,
    /// It starts like the cell that this describes.
    Malformed(&'static str),
    /// A number in it is too large to hold.
    Overflow,
}

impl Misspelling {
    /// `place` is empty, or reads as " in row 2, column 3".
    pub fn describe(&self, text: &str, place: &str) -> Diagnostic {
        let error = Diagnostic::error(format!("unknown cell {}{place}", quoted(text)));
        match self {
            Misspelling::Malformed(form) => error.with_help(*form),
            Misspelling::Overflow => Diagnostic::error(format!("a number in {}{place} is too large", quoted(text)))
                .with_help(format!(
                    "the limit is {} for ticks and energy, and {} for signals and bits",
                    bounds::TICK,
                    u32::MAX
                )),
            Misspelling::Unknown => error.with_help(likely_cause(text).map_or_else(all_cells, String::from)),
        }
    }
}

fn likely_cause(text: &str) -> Option<&'static str> {
    let starts_with_digit = text.starts_with(|c: char| c.is_ascii_digit());
    Some(
        if (text.starts_with('#') && text.ends_with(['?', '!', 'A']))
            || text.starts_with("Err:")
            || text.starts_with('=')
        {
            "a spreadsheet took this cell for a formula; format the cells as text and type it again"
        } else if starts_with_digit && text.contains([':', '/', '-']) {
            "a spreadsheet turned this cell into a time or date; format the cells as text and type it again"
        } else if starts_with_digit && text.contains(['.', ',']) {
            "a spreadsheet gave this number decimals; format the cells as text, and write `0`, `1` or `2`"
        } else if text.contains('\u{fffd}') {
            "save the file as UTF-8"
        } else if text.starts_with(['\u{2013}', '\u{2014}', '\u{2212}']) {
            "write the minus sign as a plain `-`"
        } else if text.contains(char::is_whitespace) {
            "in a CSV level, commas separate the cells"
        } else {
            return None;
        },
    )
}

fn all_cells() -> String {
    let symbols: Vec<_> = READERS.iter().map(|reader| reader.symbol.to_string()).collect();
    format!("a cell is one of . # 0 1 2 @ % A-Z a-z, or starts with one of {}", symbols.join(" "))
}

pub(super) fn parse(text: &str) -> Result<Tile, Misspelling> {
    match *text.as_bytes() {
        [] | [b'.'] => Ok(Tile::Floor),
        [b'0' | b'#'] => Ok(Tile::Wall),
        [b'1'] => Ok(Tile::Lava),
        [b'2'] => Ok(Tile::Hologram),
        [b'@'] => Ok(Tile::Target),
        [b'%'] => Ok(Tile::Box),
        [letter @ b'A'..=b'Z'] => Ok(Tile::Portal { letter: letter.into() }),
        [letter @ b'a'..=b'z'] => Ok(Tile::Destination { letter: letter.to_ascii_uppercase().into() }),
        _ => parse_with_fields(text),
    }
}

/// How to read the cells that start with `symbol`.
struct CellReader {
    symbol: char,
    /// The help for a malformed one.
    form: &'static str,
    read: fn(&mut Fields) -> Result<Tile, Misspelling>,
}

/// Makes [`READERS`] from a row for each tile. They also form a match, so that a tile with no row doesn't compile.
macro_rules! readers {
    ($one_character:pat, $($symbol:literal => $tile:ident { $($field:ident: $kind:ident),* }, $form:literal;)*) => {
        const READERS: &[CellReader] = &[$(CellReader {
            symbol: $symbol,
            form: $form,
            read: |fields| Ok(Tile::$tile { $($field: fields.$kind()?),* }),
        }),*];

        const _: fn(Tile) = |tile| match tile {
            $one_character $(| Tile::$tile { .. })* => {}
        };
    };
}

readers! {
    // `parse` reads these itself.
    Tile::Floor | Tile::Wall | Tile::Lava | Tile::Hologram | Tile::Target | Tile::Box
        | Tile::Portal { .. } | Tile::Destination { .. },
    '$' => Start { heading: heading, energy: number }, "a start is written `$R:50`: R, U, L or D, then the energy";
    '(' => OpeningTimedDoor { tick: number }, "an opening timed door is written `(:5`";
    ')' => ClosingTimedDoor { tick: number }, "a closing timed door is written `):5`";
    '*' => TimePortal { shift: number }, "a time portal is written `*:-2` or `*:+3`";
    '>' => TimeGate { tick: number }, "a time gate is written `>:4`";
    '^' => Button { signal: number }, "a button is written `^:1`";
    '+' => OnToggle { signal: number }, "an on toggle is written `+:1`";
    '-' => OffToggle { signal: number }, "an off toggle is written `-:1`";
    '[' => OpeningDoor { signal: number }, "an opening door is written `[:1`";
    ']' => ClosingDoor { signal: number }, "a closing door is written `]:1`";
    '|' => HiddenDoor { bit: number, when_0: face, when_1: face },
        "a hidden door is written `|:1:--:++`: the bit, then two pairs of signs";
    '_' => Plate { signal: number }, "a plate is written `_:1`";
    '~' => TimedButton { signal: number, ticks: number },
        "a timed button is written `~:1:5`: the signal, then the ticks";
    '/' => Switch { signal: number }, "a switch is written `/:1`";
}

fn parse_with_fields(text: &str) -> Result<Tile, Misspelling> {
    let &CellReader { symbol, form, read } =
        READERS.iter().find(|reader| text.starts_with(reader.symbol)).ok_or(Misspelling::Unknown)?;
    let mut fields = Fields { rest: text[symbol.len_utf8()..].split(':'), form };
    if symbol != '$' && !fields.next()?.is_empty() {
        return Err(fields.malformed());
    }
    let tile = read(&mut fields)?;
    if fields.rest.next().is_some() { Err(fields.malformed()) } else { Ok(tile) }
}

/// What follows a cell's symbol, split at the colons.
struct Fields<'t> {
    rest: std::str::Split<'t, char>,
    form: &'static str,
}

impl<'t> Fields<'t> {
    fn malformed(&self) -> Misspelling {
        Misspelling::Malformed(self.form)
    }

    fn next(&mut self) -> Result<&'t str, Misspelling> {
        self.rest.next().map(str::trim).ok_or(self.malformed())
    }

    fn number<N: FromStr<Err = std::num::ParseIntError>>(&mut self) -> Result<N, Misspelling> {
        use std::num::IntErrorKind::{NegOverflow, PosOverflow};
        self.next()?.parse().map_err(|error: N::Err| match error.kind() {
            PosOverflow | NegOverflow => Misspelling::Overflow,
            _ => self.malformed(),
        })
    }

    fn heading(&mut self) -> Result<Heading, Misspelling> {
        let written = self.next()?.parse::<char>().map(|letter| letter.to_ascii_uppercase());
        HEADINGS.iter().find(|(letter, _)| Ok(*letter) == written).map(|&(_, heading)| heading).ok_or(self.malformed())
    }

    fn face(&mut self) -> Result<Face, Misspelling> {
        match *self.next()?.as_bytes() {
            [deadly @ (b'+' | b'-'), looks @ (b'+' | b'-')] => {
                Ok(Face { deadly: deadly == b'+', looks: if looks == b'+' { Sight::Closed } else { Sight::Open } })
            }
            _ => Err(self.malformed()),
        }
    }
}

impl FromStr for Tile {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Tile, Diagnostic> {
        parse(text.trim()).map_err(|misspelling| misspelling.describe(text, ""))
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signs =
            |face: Face| [face.deadly, face.looks == Sight::Closed].map(|plus| if plus { "+" } else { "-" }).concat();
        match *self {
            Tile::Floor => f.write_str("."),
            Tile::Wall => f.write_str("#"),
            Tile::Lava => f.write_str("1"),
            Tile::Hologram => f.write_str("2"),
            Tile::Target => f.write_str("@"),
            Tile::Box => f.write_str("%"),
            Tile::Start { heading, energy } => write!(f, "${}:{energy}", HEADINGS[heading as usize].0),
            Tile::Portal { letter } => write!(f, "{letter}"),
            Tile::Destination { letter } => write!(f, "{}", letter.to_ascii_lowercase()),
            Tile::OpeningTimedDoor { tick } => write!(f, "(:{tick}"),
            Tile::ClosingTimedDoor { tick } => write!(f, "):{tick}"),
            Tile::TimePortal { shift } => write!(f, "*:{shift:+}"),
            Tile::TimeGate { tick } => write!(f, ">:{tick}"),
            Tile::Button { signal } => write!(f, "^:{signal}"),
            Tile::OnToggle { signal } => write!(f, "+:{signal}"),
            Tile::OffToggle { signal } => write!(f, "-:{signal}"),
            Tile::OpeningDoor { signal } => write!(f, "[:{signal}"),
            Tile::ClosingDoor { signal } => write!(f, "]:{signal}"),
            Tile::HiddenDoor { bit, when_0, when_1 } => write!(f, "|:{bit}:{}:{}", signs(when_0), signs(when_1)),
            Tile::Plate { signal } => write!(f, "_:{signal}"),
            Tile::TimedButton { signal, ticks } => write!(f, "~:{signal}:{ticks}"),
            Tile::Switch { signal } => write!(f, "/:{signal}"),
        }
    }
}

//! Turns the bytes of a file, as editors and spreadsheets save them, into text, and JSON text into values.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::diagnostic::{Diagnostic, in_plain_words};
use crate::{bounds, text};

/// Reads the file at `path` with `parse`, and names the file in any error.
pub(crate) fn load<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    File::open(path)
        .map_err(unreadable)
        .and_then(read)
        .and_then(|text| parse(&text))
        .map_err(|error| error.in_file(path.display().to_string()))
}

pub(crate) fn read(source: impl Read) -> Result<String, Diagnostic> {
    let mut bytes = Vec::new();
    source.take(bounds::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(bytes.len())?;
    decode(bytes)
}

pub(crate) fn check_size(bytes: usize) -> Result<(), Diagnostic> {
    if bytes > bounds::FILE_BYTES {
        return Err(Diagnostic::error(format!("the input is over the limit of {} MiB", bounds::FILE_BYTES >> 20)));
    }
    Ok(())
}

pub(crate) fn check_format(format: u32) -> Result<(), Diagnostic> {
    match format {
        0 => Err(Diagnostic::error("there is no format 0").with_help("formats are numbered from 1")),
        1..=bounds::FORMAT => Ok(()),
        _ => Err(Diagnostic::error(format!("format {format} is newer than this version of novikov reads"))
            .with_help(format!("upgrade novikov; this version reads up to format {}", bounds::FORMAT))),
    }
}

/// No program or map opens with `{"`.
pub(crate) fn is_json(text: &str) -> bool {
    let opening = text.trim_start_matches('\u{feff}').trim_start();
    opening.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// Reads a `kind` of input. An error points at its place, unless the reason is a newer format.
pub(crate) fn from_json<T: DeserializeOwned>(json: &str, kind: &str) -> Result<T, Diagnostic> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    check_size(json.len())?;
    let json = json.trim_start_matches('\u{feff}');
    serde_json::from_str(json).or_else(|error| {
        if let Ok(Version { format }) = serde_json::from_str(json) {
            check_format(format)?;
        }
        let message = in_plain_words(&error.to_string());
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        let line_start: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = text::boundary_before(json, line_start + error.column().saturating_sub(1));
        let place = offset..offset + 1;
        let cause = error.is_syntax().then(|| lookalike(json, place.clone())).flatten();
        Err(cause.unwrap_or_else(|| Diagnostic::error(format!("this {kind} can't be read: {message}")).at(json, place)))
    })
}

/// The cause of a syntax error at `place` in TOML or JSON, if it is a character that only looks like the right one.
/// Text that was pasted from a page or a word processor has them.
pub(crate) fn lookalike(source: &str, place: Range<usize>) -> Option<Diagnostic> {
    // A parser may point at the character, or at the gap on either side of it.
    let (from, to) = (text::boundary_before(source, place.start.saturating_sub(1)), place.end.max(place.start + 1));
    let mut near = source[from..].char_indices().map(|(at, c)| (from + at, c)).take_while(|&(at, _)| at < to);
    near.find_map(|(at, c)| {
        let (kind, mend) = match c {
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "delete it"),
            '‘' | '’' | '“' | '”' | '„' if at == place.start => ("a curly quote", "write `\"` at both ends"),
            _ if c.is_whitespace() && !c.is_ascii() => ("a no-break or other special space", "type a plain space"),
            _ => return None,
        };
        let error = Diagnostic::error(format!("{kind} (U+{:04X}) can't stand here", u32::from(c)));
        Some(error.with_help(mend).at(source, at..at + c.len_utf8()))
    })
}

fn unreadable(error: std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("can't read it: {error}"))
}

const SAVE_AS_TEXT: &str = "save a level as CSV or TOML, and a program as plain text";

fn decode(bytes: Vec<u8>) -> Result<String, Diagnostic> {
    let text = match bytes[..] {
        [b'P', b'K', 3, 4, ..] => return Err(not_text("a zip archive, such as an .xlsx, .ods or .numbers workbook")),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => return Err(not_text("an Office file, such as an .xls workbook")),
        [b'{', b'\\', b'r', b't', b'f', ..] => return Err(not_text("a rich-text (RTF) document")),
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => decode_utf16(&bytes, u16::from_be_bytes)?,
        // A legacy code page spoils only comments and titles. Anywhere else, the reader rejects the stand-in.
        _ => String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    };
    if text.contains('\0') {
        return Err(not_text("binary data"));
    }
    Ok(match text.strip_prefix('\u{feff}') {
        Some(rest) => rest.to_owned(),
        None => text,
    })
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Diagnostic> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return Err(not_text("binary data")) };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().map_err(|_| not_text("binary data"))
}

fn not_text(kind: &str) -> Diagnostic {
    Diagnostic::error(format!("this is {kind}, not plain text")).with_help(SAVE_AS_TEXT)
}

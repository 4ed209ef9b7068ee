//! Turns the bytes of a file, as editors and spreadsheets save them, into text, and JSON text into values.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::bounds;
use super::diagnostic::{Diagnostic, in_plain_words};
use super::respell::Respelled;
use super::text;

/// What a file says.
pub(crate) struct Decoded<'b> {
    pub text: Cow<'b, str>,
    /// A warning that some bytes could not be read. U+FFFD stands in for them.
    pub garbled: Option<Diagnostic>,
}

/// The one place where bytes become text: UTF-8, unless a byte-order mark says UTF-16. The mark is dropped.
pub(crate) fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, encoding, is_garbled) = encoding_rs::UTF_8.decode(bytes);
    let garbled = is_garbled.then(|| {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        Diagnostic::warning(format!("this character can't be read, because it is not in {}", encoding.name()))
            .with_help("save the file as UTF-8; until then its text can't be written back without loss")
            .at(&*text, at..at + char::REPLACEMENT_CHARACTER.len_utf8())
    });
    Decoded { text, garbled }
}

/// Reads the file at `path` as [`read_with`] does, and names the file in any error.
pub(crate) fn load<T>(path: &Path, parse: impl FnOnce(Decoded) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    let name = path.display().to_string();
    let parse_named = |Decoded { text, garbled }: Decoded| {
        parse(Decoded { text, garbled: garbled.map(|warning| warning.in_file(&name)) })
    };
    File::open(path)
        .map_err(unreadable)
        .and_then(|file| read_with(file, parse_named))
        .map_err(|error| error.in_file(&name))
}

/// Gives the text of `source` to `parse`, or refuses what is no plain text.
pub(crate) fn read_with<T>(
    source: impl Read,
    parse: impl FnOnce(Decoded) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let mut bytes = Vec::new();
    source.take(bounds::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(bytes.len())?;
    let decoded = decode(&bytes);
    if decoded.text.contains('\0') || decoded.text.starts_with("{\\rtf") {
        let message = "this is not plain text, but binary data, rich text, a workbook such as .xlsx, or UTF-16 with \
                       no byte-order mark";
        return Err(Diagnostic::error(message)
            .with_help("save it in UTF-8: a level as CSV or TOML, and anything else as plain text"));
    }
    parse(decoded)
}

/// For text that is never written back.
pub(crate) fn read(source: impl Read) -> Result<String, Diagnostic> {
    read_with(source, |decoded| Ok(decoded.text.into_owned()))
}

pub(crate) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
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

fn starts_with_comment(text: &str) -> bool {
    ["//", "/*", "#"].iter().any(|opening| text.starts_with(opening))
}

/// No program or map opens with `{"`, even below some comments.
pub(crate) fn is_json(text: &str) -> bool {
    let code = text::lines(text).find(|(_, line)| !line.trim().is_empty() && !starts_with_comment(line.trim_start()));
    let inside = code.and_then(|(start, _)| text[start..].trim_start().strip_prefix('{'));
    inside.map(str::trim_start).is_some_and(|inside| inside.starts_with('"') || starts_with_comment(inside))
}

/// Reads any of this library's values from JSON, as game engines write it. An error names its place.
///
/// Unlike plain serde, it takes `3.0` as 3, and a key whose value is null as absent. Every call that takes JSON as text
/// reads it this way.
///
/// ```
/// use novikov::{Action, Cell, Logged};
///
/// let json = r#"{"time": 0.5, "action": "FD", "cell": {"x": 1.0, "y": 0.0}, "saw": null}"#;
/// assert_eq!(novikov::read_json::<Logged>(json)?, Logged::new(0.5, Action::Forward).cell(Cell::new(1, 0)));
/// # Ok::<(), novikov::Diagnostic>(())
/// ```
pub fn read_json<T: DeserializeOwned>(text: &str) -> Result<T, Diagnostic> {
    from_json(text, "JSON")
}

/// Reads a `kind` of input, as [`read_json`] says. An error points at its place, unless the reason is a newer format.
pub(crate) fn from_json<T: DeserializeOwned>(json: &str, kind: &str) -> Result<T, Diagnostic> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let json = json.strip_prefix('\u{feff}').unwrap_or(json);
    if json.trim().is_empty() {
        return Err(Diagnostic::error(format!("this is empty, so it holds no {kind}")));
    }
    serde_json::from_str(json).or_else(|error| {
        let plain = Respelled::of(json);
        let error = match plain.is_changed().then(|| serde_json::from_str(&plain.text)) {
            Some(Ok(value)) => return Ok(value),
            Some(Err(error)) => error,
            None => error,
        };
        if let Ok(Version { format }) = serde_json::from_str(&plain.text) {
            check_format(format)?;
        }
        let message = in_plain_words(&error.to_string());
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        let unreadable = |reason: &str| Diagnostic::error(format!("this {kind} can't be read: {reason}"));
        // Line 0 stands for a fault in the value as a whole.
        let Some(lines_above) = error.line().checked_sub(1) else { return Err(unreadable(message)) };
        let line_start: usize = plain.text.split_inclusive('\n').take(lines_above).map(str::len).sum();
        let offset = text::boundary_before(json, plain.original_offset(line_start + error.column().saturating_sub(1)));
        let place = offset..offset + 1;
        if error.is_syntax() && starts_with_comment(&json[offset..]) {
            return Err(unreadable("JSON has no comments").with_help("delete the comment").at(json, place));
        }
        let cause = error.is_syntax().then(|| lookalike(json, place.clone())).flatten();
        Err(cause.unwrap_or_else(|| unreadable(message).at(json, place)))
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

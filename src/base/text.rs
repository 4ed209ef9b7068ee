//! Lines, offsets and lists in text. A line ends at LF, CRLF or a lone CR.

use std::borrow::Cow;

/// The nearest character boundary at or before `offset`.
pub(crate) fn boundary_before(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1)
}

/// Each line without its ending, with the offset at which it starts.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = rest.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(rest.len());
        let line = (start, &rest[..length]);
        start += length + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        Some(line)
    })
}

/// How the first line ends, or LF if it doesn't.
pub(crate) fn line_ending(text: &str) -> &'static str {
    let rest = text.trim_start_matches(|c| c != '\n' && c != '\r');
    ["\r\n", "\r"].into_iter().find(|ending| rest.starts_with(ending)).unwrap_or("\n")
}

/// Finds the lines of offsets that never decrease, in one pass over the text.
pub(crate) struct LineCounter<'t> {
    text: &'t [u8],
    offset: usize,
    line: u32,
}

impl<'t> LineCounter<'t> {
    pub fn new(text: &'t str) -> LineCounter<'t> {
        LineCounter { text: text.as_bytes(), offset: 0, line: 1 }
    }

    pub fn line_at(&mut self, offset: usize) -> u32 {
        while self.offset < offset {
            let byte = self.text[self.offset];
            self.offset += 1;
            self.line += u32::from(byte == b'\n' || (byte == b'\r' && self.text.get(self.offset) != Some(&b'\n')));
        }
        self.line
    }
}

/// A number with commas between its thousands.
pub(crate) fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// A number as "1st", "2nd" and so on.
pub(crate) fn ordinal(number: u64) -> String {
    let suffix = match (number % 10, number % 100) {
        (_, 11..=13) | (0 | 4.., _) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
    };
    format!("{number}{suffix}")
}

/// "a", "a and b", "a, b and c".
pub(crate) fn and_list(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// `text` as it is safe to show on a terminal: each control character, but for tabs and line breaks, becomes a picture
/// of itself, such as `␛`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |(at, c): (usize, char)| c.is_control() && !matches!(c, '\t' | '\n') && !text[at..].starts_with("\r\n");
    if !text.char_indices().any(is_unsafe) {
        return text.into();
    }
    let picture = |c: char| match c {
        '\0'..' ' => char::from_u32(u32::from('␀') + u32::from(c)),
        '\x7f' => Some('␡'),
        _ => None,
    };
    let shown = |(at, c)| if is_unsafe((at, c)) { picture(c).unwrap_or(char::REPLACEMENT_CHARACTER) } else { c };
    text.char_indices().map(shown).collect()
}

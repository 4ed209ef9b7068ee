//! Finds a place in a string's value again in the TOML or JSON that spells the string.

use std::ops::Range;
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;

/// A well-formed string, with its quotes, in the text of a file.
#[derive(Clone)]
pub(super) struct Literal {
    pub source: Arc<str>,
    pub range: Range<usize>,
}

impl Literal {
    /// Moves `diagnostic`, which points into the string's `value`, to the same place in the file.
    pub fn locate(&self, diagnostic: Diagnostic, value: &str) -> Diagnostic {
        let place = diagnostic.span().map_or(self.range.clone(), |span| {
            let Range { start, end } = span.range();
            self.offset(value, start)..self.offset(value, end)
        });
        diagnostic.at(self.source.clone(), place)
    }

    /// Where the file spells the character at `offset` of `value`.
    fn offset(&self, value: &str, offset: usize) -> usize {
        let spelling = &self.source[self.range.clone()];
        let has_escapes = spelling.starts_with('"');
        let mut rest = match spelling.strip_prefix("\"\"\"").or(spelling.strip_prefix("'''")) {
            // TOML drops a line break that follows three quotes.
            Some(rest) => ["\r\n", "\n", "\r"].iter().find_map(|ending| rest.strip_prefix(ending)).unwrap_or(rest),
            None => &spelling[1..],
        };
        for (at, c) in value.char_indices() {
            while let Some(next_line) =
                rest.strip_prefix('\\').filter(|after| has_escapes && after.starts_with(char::is_whitespace))
            {
                rest = next_line.trim_ascii_start();
            }
            if at >= offset {
                break;
            }
            let length = match rest.as_bytes() {
                [b'\\', b'x', ..] if has_escapes => "\\x00".len(),
                [b'\\', b'u', ..] if has_escapes => "\\u0000".len() * c.len_utf16(),
                [b'\\', b'U', ..] if has_escapes => "\\U00000000".len(),
                [b'\\', ..] if has_escapes => 2,
                [b'\r', b'\n', ..] => 2,
                _ => c.len_utf8(),
            };
            rest = rest.get(length..).unwrap_or_default();
        }
        self.range.end - rest.len()
    }
}

//! Errors and warnings that point into a text.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use super::text::{self, printable};

/// A stretch of source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Span {
    /// The offset of its first byte.
    pub start: u32,
    /// The offset just past its last byte.
    pub end: u32,
    /// The line on which it starts, from 1.
    pub line: u32,
}

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Whether a [`Diagnostic`] stops the input from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The input is refused.
    Error,
    /// The input is used, but may not mean what its author intended.
    Warning,
}

/// Something wrong or doubtful in an input. Its `Display` shows the line with the place underlined.
///
/// ```
/// let error = novikov::Program::parse("look;\nifOpne { fd; }").unwrap_err();
/// assert_eq!(error.span().map(|span| span.line), Some(2));
/// assert_eq!(error.help(), Some("did you mean `ifOpen`?"));
/// ```
#[derive(Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Diagnostic(Box<Details>);

#[cfg(feature = "schemars")]
super::schema::stored_as!(Diagnostic, Details);

/// An error or a warning about an input.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Details {
    severity: Severity,
    /// What is wrong, in one line.
    message: String,
    /// How to mend it.
    help: Option<String>,
    file: Option<String>,
    span: Option<Span>,
    /// In characters, from 1.
    column: Option<u32>,
    #[serde(skip)]
    source: Option<Arc<str>>,
}

/// The most characters of the input that a message repeats.
const QUOTED_CHARS: usize = 40;
/// The most bytes of a line that are shown after the place.
const CONTEXT_BYTES: usize = 2000;

/// `input` in backticks, shortened and with invisible characters spelled out.
pub(crate) fn quoted(input: &str) -> String {
    let mut shown = String::from("`");
    for c in input.chars().take(QUOTED_CHARS) {
        match c {
            '"' | '\'' | '\\' => shown.push(c),
            _ => shown.extend(c.escape_debug()),
        }
    }
    shown + if input.chars().nth(QUOTED_CHARS).is_some() { "...`" } else { "`" }
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, message.into())
    }

    pub(crate) fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, message.into())
    }

    /// Names, before the message, a part of the input that has no place in a text.
    pub(crate) fn about(mut self, part: &str) -> Diagnostic {
        self.0.message = format!("{part}: {}", self.0.message);
        self
    }

    fn new(severity: Severity, message: String) -> Diagnostic {
        let details = Details { severity, message, help: None, file: None, span: None, column: None, source: None };
        Diagnostic(Box::new(details))
    }

    /// Points at the bytes `range` of `source`.
    pub(crate) fn at(mut self, source: impl Into<Arc<str>>, range: Range<usize>) -> Diagnostic {
        let source = source.into();
        let start = text::boundary_before(&source, range.start);
        let end = text::boundary_before(&source, range.end).max(start);
        let line = text::LineCounter::new(&source).line_at(start);
        self.0.column = Some(source[text::line_start(&source, start)..start].chars().count() as u32 + 1);
        self.0.span = Some(Span { start: start as u32, end: end as u32, line });
        self.0.source = Some(source);
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Diagnostic {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn into_error(mut self) -> Diagnostic {
        self.0.severity = Severity::Error;
        self
    }

    /// Names the file that the input came from.
    #[must_use]
    pub fn in_file(mut self, name: impl Into<String>) -> Diagnostic {
        self.0.file = Some(name.into());
        self
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend it, where that is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The file that the input came from, where that is known.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The place in the text, if the fault has one.
    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    /// The column of the place, in characters from 1.
    pub fn column(&self) -> Option<u32> {
        self.0.column
    }

    /// The same text as `Display` gives, coloured with ANSI escape codes.
    pub fn to_ansi(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let Details { severity, message, help, file, span, source, .. } = &*self.0;
        let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let (message, file) = (printable(message), file.as_deref().map(printable));
        let mut group = match (span, source, file) {
            (Some(span), Some(source), file) => {
                let (line, range) = excerpt(source, span.range());
                let snippet = Snippet::source(line).line_start(span.line as usize).path(file);
                level.primary_title(message).element(snippet.annotation(AnnotationKind::Primary.span(range)))
            }
            (_, _, Some(file)) => Group::with_title(level.primary_title(format!("{file}: {message}"))),
            _ => Group::with_title(level.primary_title(message)),
        };
        if let Some(help) = help {
            group = group.element(Level::HELP.message(printable(help)));
        }
        renderer.render(&[group])
    }
}

/// The first line of `range` in printable form, and the part of `range` within it.
fn excerpt(source: &str, range: Range<usize>) -> (String, Range<usize>) {
    let start = text::line_start(source, range.start);
    let end = source[range.start..].find(['\n', '\r']).map_or(source.len(), |length| range.start + length);
    let end = text::boundary_before(source, end.min(range.start + CONTEXT_BYTES));
    let up_to = |offset: usize| printable(&source[start..offset.min(end)]);
    (up_to(end).into_owned(), up_to(range.start).len()..up_to(range.end).len())
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// Shows the rendered text, which is what the reader of a failed `unwrap` needs.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

/// A message from serde, with Rust's words put into the user's.
pub(crate) fn in_plain_words(message: &str) -> String {
    let words = [
        ("expected u32", "expected a whole number from 0 to 4294967295"),
        ("expected usize", "expected a whole number from 0 up"),
        ("expected i64", "expected a whole number"),
        ("expected i32", "expected a whole number"),
        ("expected f64", "expected a number"),
        ("expected a sequence", "expected a list"),
        ("unknown variant", "unknown value"),
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
    ];
    words.iter().fold(message.into(), |message: String, (serde, plain)| message.replace(serde, plain))
}

/// The one of `candidates` that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > 4 * QUOTED_CHARS {
        return None;
    }
    let word = word.to_lowercase();
    let tolerated = word.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= tolerated)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerated)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

//! Standard output. No escape code in a user's text gets through it to a terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::time::Instant;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Reset};
use novikov::{Level, Timeline, Verdict, render};
use schemars::JsonSchema;
use serde::Serialize;
use tabwriter::TabWriter;

use crate::failure::Failure;
use crate::timed::Timed;

/// Answers only gain keys and values, which leaves this as it is.
const FORMAT: u32 = 1;

#[derive(Serialize, JsonSchema)]
pub struct Versioned<A> {
    /// The version of this format.
    #[schemars(range(min = 1, max = FORMAT))]
    format: u32,
    #[serde(flatten)]
    answer: A,
}

/// [`Output::paint`] marks text with these, and they become escape codes only after a user's own have been made
/// harmless. Unicode sets them aside for such use inside a program.
const INKS: [(char, AnsiColor); 3] =
    [('\u{fdd0}', AnsiColor::Green), ('\u{fdd1}', AnsiColor::Red), ('\u{fdd2}', AnsiColor::Magenta)];
const END_OF_INK: char = '\u{fdd3}';

type Stream = BufWriter<Timed<AutoStream<StdoutLock<'static>>>>;

/// Standard output. Once its reader has gone, writing does nothing, so the exit code still gives the answer.
pub struct Output {
    stream: Stream,
    coloured: bool,
    is_terminal: bool,
    closed: bool,
}

impl Output {
    pub fn new() -> Output {
        Output::until(None)
    }

    pub fn until(deadline: Option<Instant>) -> Output {
        let choice = AutoStream::choice(&io::stdout());
        let coloured = choice != ColorChoice::Never;
        // Without colour nothing is painted, and a stream that strips would also take control characters out of a
        // user's own text.
        let stream = AutoStream::new(io::stdout().lock(), if coloured { choice } else { ColorChoice::AlwaysAnsi });
        Output {
            stream: Timed::buffered(stream, deadline),
            coloured,
            is_terminal: io::stdout().is_terminal(),
            closed: false,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    fn write(&mut self, write: impl FnOnce(&mut Stream) -> io::Result<()>) -> Result<(), Failure> {
        match write(&mut self.stream).and_then(|()| self.stream.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.closed = true,
            Err(error) => return Err(Failure::of_writing("the output", error)),
            Ok(()) => {}
        }
        Ok(())
    }

    /// For what may be saved as a file, such as a program. It is passed on exactly, unless it goes to a terminal.
    pub fn text(&mut self, text: impl Display) -> Result<(), Failure> {
        if self.is_terminal { self.prose(text) } else { self.write(|stream| write!(stream, "{text}")) }
    }

    /// For words that are only read by people, perhaps through a pipe. Only these may be [painted](Output::paint).
    pub fn prose(&mut self, text: impl Display) -> Result<(), Failure> {
        let text = self.inked(&text.to_string());
        self.write(|stream| stream.write_all(text.as_bytes()))
    }

    /// Rows of [`prose`](Output::prose), in columns.
    pub fn table(&mut self, rows: impl IntoIterator<Item = Vec<String>>) -> Result<(), Failure> {
        let cell = |text: &String| self.inked(text).replace(['\t', '\r', '\n'], " ");
        let text: String =
            rows.into_iter().map(|row| row.iter().map(|it| cell(it) + "\t").collect::<String>() + "\n").collect();
        self.write(|stream| {
            let mut aligned = Vec::new();
            let mut columns = TabWriter::new(&mut aligned).minwidth(0).ansi(true);
            columns.write_all(text.as_bytes()).and_then(|()| columns.flush())?;
            String::from_utf8_lossy(&aligned).lines().try_for_each(|line| writeln!(stream, "{}", line.trim_end()))
        })
    }

    /// Rows as CSV. No field may begin as a spreadsheet's formula does.
    pub fn csv(&mut self, rows: impl IntoIterator<Item = Vec<String>>) -> Result<(), Failure> {
        let (mut writer, mut text) = (csv_core::Writer::new(), Vec::new());
        for row in rows {
            // At worst each byte is doubled, and each field gains two quotes and what ends it.
            let mut end = text.len();
            text.resize(end + row.iter().map(|field| 2 * field.len() + 4).sum::<usize>(), 0);
            for (field, number) in row.iter().zip(1..) {
                end += writer.field(field.as_bytes(), &mut text[end..]).2;
                let rest = &mut text[end..];
                end += if number < row.len() { writer.delimiter(rest) } else { writer.terminator(rest) }.1;
            }
            text.truncate(end);
        }
        self.text(String::from_utf8_lossy(&text))
    }

    fn inked(&self, text: &str) -> String {
        let mut text = render::printable(text).into_owned();
        if self.coloured {
            for (mark, colour) in INKS {
                text = text.replace(mark, &colour.on_default().bold().to_string());
            }
            text = text.replace(END_OF_INK, &Reset.to_string());
        }
        text
    }

    /// A line of [`prose`](Output::prose).
    pub fn line(&mut self, text: impl Display) -> Result<(), Failure> {
        self.prose(format_args!("{text}\n"))
    }

    /// Writes `answer` as one line, with the version of its format.
    pub fn json(&mut self, answer: &impl Serialize) -> Result<(), Failure> {
        self.stored(&Versioned { format: FORMAT, answer })
    }

    /// Writes a value that has a version of its own as one line.
    pub fn stored(&mut self, value: &impl Serialize) -> Result<(), Failure> {
        let is_terminal = self.is_terminal;
        self.write(|stream| {
            if is_terminal {
                // serde leaves the control characters from U+007F up as they are.
                let escaped = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
                stream.write_all(serde_json::to_string(value)?.chars().map(escaped).collect::<String>().as_bytes())?;
            } else {
                serde_json::to_writer(&mut *stream, value)?;
            }
            writeln!(stream)
        })
    }

    pub fn map(&mut self, level: &Level, timeline: Option<&Timeline>) -> Result<(), Failure> {
        let (map, coloured) = (render::path_map(level, timeline), self.coloured);
        self.write(|stream| if coloured { write!(stream, "\n{map:#}") } else { write!(stream, "\n{map}") })
    }

    /// `word` in the colour of `verdict`.
    pub fn paint(&self, word: impl Display, verdict: Verdict) -> String {
        let [green, red, magenta] = INKS.map(|(mark, _)| mark);
        let ink = match verdict {
            Verdict::Win => green,
            Verdict::Lose => red,
            Verdict::Paradox => magenta,
        };
        if self.coloured { format!("{ink}{word}{END_OF_INK}") } else { word.to_string() }
    }

    /// A timeline for people: how it ends, its hidden bits and its map.
    pub fn timeline(&mut self, heading: impl Display, timeline: &Timeline) -> Result<(), Failure> {
        let result =
            if timeline.is_won() { self.paint("won", Verdict::Win) } else { self.paint("lost", Verdict::Lose) };
        self.line(format_args!("{heading}, {result}: {}", render::summary(timeline)))?;
        let bits: Vec<_> = timeline.bits().map(|(bit, value)| format!("bit {bit} = {}", u8::from(value))).collect();
        if !bits.is_empty() {
            self.line(bits.join(", "))?;
        }
        self.map(timeline.level(), Some(timeline))
    }
}

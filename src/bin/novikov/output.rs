//! Standard output.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::time::Instant;

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use novikov::{Level, Timeline, Verdict, render};
use schemars::JsonSchema;
use serde::Serialize;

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

type Stream = BufWriter<Timed<AutoStream<StdoutLock<'static>>>>;

/// Standard output. Once its reader has gone, writing does nothing, so the exit code still gives the answer.
pub struct Output {
    stream: Stream,
    coloured: bool,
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
        Output { stream: Timed::buffered(stream, deadline), coloured, closed: false }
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

    pub fn text(&mut self, text: impl Display) -> Result<(), Failure> {
        self.write(|stream| write!(stream, "{text}"))
    }

    pub fn line(&mut self, text: impl Display) -> Result<(), Failure> {
        self.text(format_args!("{text}\n"))
    }

    /// Writes `answer` as one line, with the version of its format.
    pub fn json(&mut self, answer: &impl Serialize) -> Result<(), Failure> {
        self.stored(&Versioned { format: FORMAT, answer })
    }

    /// Writes a value that has a version of its own as one line.
    pub fn stored(&mut self, value: &impl Serialize) -> Result<(), Failure> {
        self.write(|stream| {
            serde_json::to_writer(&mut *stream, value)?;
            writeln!(stream)
        })
    }

    pub fn map(&mut self, level: &Level, timeline: Option<&Timeline>) -> Result<(), Failure> {
        let draw = if self.coloured { render::path_map_ansi } else { render::path_map };
        self.text(format_args!("\n{}", draw(level, timeline)))
    }

    /// `word` in the colour of `verdict`.
    pub fn paint(&self, word: impl Display, verdict: Verdict) -> String {
        let colour = match verdict {
            Verdict::Win => AnsiColor::Green,
            Verdict::Lose => AnsiColor::Red,
            Verdict::Paradox => AnsiColor::Magenta,
        };
        let style = colour.on_default().bold();
        if self.coloured { format!("{style}{word}{style:#}") } else { word.to_string() }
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

//! Reads and writes a level in whichever format.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use super::level::Level;
use super::{csv, document};
use crate::base::diagnostic::Diagnostic;
use crate::base::input::{self, Decoded};
use crate::base::text;

impl Level {
    /// Reads Paradox Maze's CSV format.
    pub fn from_csv(text: &str) -> Result<Level, Diagnostic> {
        Level::read_with(csv::read, input::decode(text.as_bytes()))
    }

    /// Reads the TOML format.
    pub fn from_toml(text: &str) -> Result<Level, Diagnostic> {
        Level::read_with(document::read, input::decode(text.as_bytes()))
    }

    /// Reads any format. The text is the serialized form in JSON if it opens with `{"`, TOML if a line starts with a
    /// key and `=`, apart from a CSV's title, and otherwise CSV.
    pub fn parse(text: &str) -> Result<Level, Diagnostic> {
        Level::read_with(read_any, input::decode(text.as_bytes()))
    }

    /// Reads a file in UTF-8, or in UTF-16 with a byte-order mark. A name that ends in `.toml` is TOML; otherwise the
    /// text decides.
    pub fn load(path: impl AsRef<Path>) -> Result<Level, Diagnostic> {
        let path = path.as_ref();
        let read = if input::has_extension(path, "toml") { document::read } else { read_any };
        let mut level = input::load(path, |decoded| Level::read_with(read, decoded))?;
        level.origin_mut().file = Some(path.display().to_string());
        Ok(level)
    }

    /// Reads a stream of bytes as [`load`](Level::load) does a file. The text decides the format.
    pub fn read(bytes: impl Read) -> Result<Level, Diagnostic> {
        input::read_with(bytes, |decoded| Level::read_with(read_any, decoded))
    }

    fn read_with(
        read: fn(&str) -> Result<Level, Diagnostic>,
        Decoded { text, garbled }: Decoded,
    ) -> Result<Level, Diagnostic> {
        input::check_size(text.len())?;
        let mut level = read(&text).map_err(|error| {
            let has_code = ["fd;", "fd ;", "lt;", "rt;", "look;", "repeat(", "forever", "\"tick_length\""]
                .iter()
                .any(|code| text.contains(code));
            if has_code && !text.contains('$') && !text.contains("map") {
                return Diagnostic::error("this looks like a program, not a level")
                    .with_help("give the level first and the program second");
            }
            error
        })?;
        level.origin_mut().garbled = garbled;
        Ok(level)
    }

    /// The level as TOML, which holds all of it. Before saving that of a file, call [`check_intact`](Level::check_intact).
    pub fn to_toml(&self) -> String {
        document::write(self)
    }

    /// The level as CSV, or an error that says what would be lost. CSV holds the map and a title.
    pub fn to_csv(&self) -> Result<String, Diagnostic> {
        self.check_intact()?;
        csv::write(self)
    }
}

fn read_any(text: &str) -> Result<Level, Diagnostic> {
    if input::is_json(text) {
        return document::read_json(text);
    }
    let is_toml = text::lines(text.trim_start()).any(|(offset, line)| {
        let key = line.split_once('=').map(|(key, _)| key.trim().trim_matches(['"', '\'']));
        key.is_some_and(|key| {
            key == "map" || (offset > 0 && key.len() > 1 && key.chars().all(|c| c.is_ascii_lowercase()))
        })
    });
    if is_toml { document::read(text) } else { csv::read(text) }
}

impl FromStr for Level {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Level, Diagnostic> {
        Level::parse(text)
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_toml())
    }
}

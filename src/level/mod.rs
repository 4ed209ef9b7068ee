//! Levels: their cells, their settings and their file formats.

mod builder;
mod csv;
mod document;
mod gate;
pub(crate) mod index;
mod labels;
mod lint;
mod literal;
mod notation;
mod tile;
mod toml_text;

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

pub use builder::LevelBuilder;
pub use gate::Gate;
pub use tile::{Face, Tile};

use crate::diagnostic::Diagnostic;
use crate::geometry::{Cell, Sight, Tick};
use crate::input::{self, Decoded};
use crate::text;
use builder::Settings;
use index::Index;
use literal::Literal;

/// A checked maze, with its robots and settings. Clones are cheap.
///
/// ```
/// use novikov::{Heading, Level, Tile};
///
/// let read = Level::from_csv("$R:5,,@")?;
/// let start = Tile::Start { heading: Heading::Right, energy: 5 };
/// let built = Level::builder([[start, Tile::Floor, Tile::Target]]).build()?;
/// assert_eq!(read, built);
/// # Ok::<(), novikov::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Level(Arc<Parts>);

#[derive(Clone)]
struct Parts {
    width: usize,
    height: usize,
    tiles: Vec<Tile>,
    settings: Settings,
    index: Index,
    origin: Origin,
}

/// What reading a level left to say about its file. It is no part of the level's value.
#[derive(Clone, Default)]
struct Origin {
    file: Option<String>,
    warnings: Vec<Diagnostic>,
    /// The warning that some bytes could not be read.
    garbled: Option<Diagnostic>,
    solution: Option<Literal>,
}

impl Level {
    /// Starts a level from its rows, top first. They must be equally long.
    pub fn builder<R: IntoIterator<Item = Tile>>(rows: impl IntoIterator<Item = R>) -> LevelBuilder {
        LevelBuilder::new(rows.into_iter().map(|row| row.into_iter().collect()).collect(), Settings::default())
    }

    /// A builder that holds this level, for making a variant of it.
    pub fn to_builder(&self) -> LevelBuilder {
        LevelBuilder::new(self.rows().map(<[Tile]>::to_vec).collect(), self.0.settings.clone())
    }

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

    fn origin_mut(&mut self) -> &mut Origin {
        &mut Arc::make_mut(&mut self.0).origin
    }

    /// Fails if the title or the solution had bytes that could not be read, which writing the level would lose.
    pub fn check_intact(&self) -> Result<(), Diagnostic> {
        let mut texts = self.title().into_iter().chain(self.solution());
        match &self.0.origin.garbled {
            Some(warning) if texts.any(|text| text.contains(char::REPLACEMENT_CHARACTER)) => {
                Err(warning.clone().into_error())
            }
            _ => Ok(()),
        }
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

    /// The same level with no stored solution.
    #[must_use]
    pub fn without_solution(mut self) -> Level {
        Arc::make_mut(&mut self.0).settings.solution = None;
        self.origin_mut().solution = None;
        self
    }

    /// The same level with another initial look.
    #[must_use]
    pub fn with_initial_look(mut self, sight: Sight) -> Level {
        Arc::make_mut(&mut self.0).settings.initial_look = sight;
        self
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.0.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.0.height
    }

    /// What is in `cell`. Everything outside the map is wall.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Tile {
        let Parts { width, height, tiles, .. } = &*self.0;
        match (usize::try_from(cell.x), usize::try_from(cell.y)) {
            (Ok(x), Ok(y)) if x < *width && y < *height => tiles[y * width + x],
            _ => Tile::Wall,
        }
    }

    /// The rows, top first.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Tile]> {
        self.0.tiles.chunks(self.0.width)
    }

    /// The level's name.
    pub fn title(&self) -> Option<&str> {
        self.0.settings.title.as_deref()
    }

    /// How many times each robot may rewind.
    pub fn rewinds(&self) -> u32 {
        self.0.settings.rewinds
    }

    /// The tick at which robots leave the world.
    #[inline]
    pub fn deadline(&self) -> Option<Tick> {
        self.0.settings.deadline
    }

    /// What conditionals test before the first `look`.
    pub fn initial_look(&self) -> Sight {
        self.0.settings.initial_look
    }

    /// The text of the program to use when none is given.
    pub fn solution(&self) -> Option<&str> {
        self.0.settings.solution.as_deref()
    }

    /// The gates between signals.
    pub fn gates(&self) -> &[Gate] {
        &self.0.settings.gates
    }

    /// What the reader skipped or doubted in the file, and the first 20 parts of the level that do nothing.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let Origin { garbled, warnings, .. } = &self.0.origin;
        garbled.iter().chain(warnings).map(|warning| self.in_own_file(warning.clone())).collect()
    }

    /// Moves an error or a warning about the text of the [`solution`](Level::solution) to its place in the level's file.
    ///
    /// ```
    /// use novikov::{Level, Program};
    ///
    /// let level = Level::parse("map = '$R:1 @'\nsolution = 'fdd;'")?;
    /// let error = level.locate_in_solution(Program::parse(level.solution().unwrap()).unwrap_err());
    /// assert_eq!((error.span().map(|span| span.line), error.column()), (Some(2), Some(13)));
    /// # Ok::<(), novikov::Diagnostic>(())
    /// ```
    #[must_use]
    pub fn locate_in_solution(&self, diagnostic: Diagnostic) -> Diagnostic {
        match (&self.0.origin.solution, self.solution()) {
            (Some(literal), Some(solution)) => self.in_own_file(literal.locate(diagnostic, solution)),
            _ => diagnostic,
        }
    }

    fn in_own_file(&self, diagnostic: Diagnostic) -> Diagnostic {
        match &self.0.origin.file {
            Some(file) => diagnostic.in_file(file),
            None => diagnostic,
        }
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        (0..self.0.width as i32).contains(&cell.x) && (0..self.0.height as i32).contains(&cell.y)
    }

    #[inline]
    pub(crate) fn index(&self) -> &Index {
        &self.0.index
    }

    #[inline]
    pub(crate) fn has_boxes(&self) -> bool {
        !self.0.index.boxes.is_empty()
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

impl PartialEq for Level {
    fn eq(&self, other: &Level) -> bool {
        self.0.width == other.0.width && self.0.tiles == other.0.tiles && self.0.settings == other.0.settings
    }
}

impl Eq for Level {}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_toml())
    }
}

//! A checked level, and what can be asked of it.

use std::sync::Arc;

use super::gate::Gate;
use super::index::Index;
use super::literal::Literal;
use super::meta::Meta;
use super::names::{self, SignalNames};
use super::tile::Tile;
use crate::base::diagnostic::Diagnostic;
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::lang::{Action, Program};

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
pub struct Level(pub(super) Arc<Parts>);

#[derive(Clone)]
pub(super) struct Parts {
    pub width: usize,
    pub height: usize,
    pub tiles: Vec<Tile>,
    pub settings: Settings,
    pub index: Index,
    pub origin: Origin,
}

/// Everything about a level but its map.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Settings {
    pub title: Option<String>,
    pub rewinds: u32,
    pub deadline: Option<Tick>,
    pub initial_look: Sight,
    pub solution: Option<String>,
    pub gates: Vec<Gate>,
    pub compass: bool,
    pub bumps: bool,
    pub author: Option<String>,
    pub description: Option<String>,
    pub hint: Option<String>,
    pub names: SignalNames,
    pub meta: Meta,
}

/// What reading a level left to say about its file. It is no part of the level's value.
#[derive(Clone, Default)]
pub(super) struct Origin {
    pub file: Option<String>,
    pub warnings: Vec<Diagnostic>,
    /// The warning that some bytes could not be read.
    pub garbled: Option<Diagnostic>,
    pub solution: Option<Literal>,
}

impl Level {
    pub(super) fn origin_mut(&mut self) -> &mut Origin {
        &mut Arc::make_mut(&mut self.0).origin
    }

    /// Fails if some text of the level had bytes that could not be read, which writing the level would lose.
    pub fn check_intact(&self) -> Result<(), Diagnostic> {
        match &self.0.origin.garbled {
            Some(warning) if self.texts().any(|text| text.contains(char::REPLACEMENT_CHARACTER)) => {
                Err(warning.clone().into_error())
            }
            _ => Ok(()),
        }
    }

    fn texts(&self) -> impl Iterator<Item = String> {
        let Settings { title, solution, author, description, hint, names, meta, .. } = &self.0.settings;
        let single = [title, solution, author, description, hint].into_iter().flatten();
        single.chain(names.values()).cloned().chain([meta.to_toml()])
    }

    /// Fails if `program` has an action that this level doesn't allow: a compass move, without [`compass`](Level::compass).
    ///
    /// Every call that runs a program checks this first.
    pub fn check_program(&self, program: &Program) -> Result<(), Diagnostic> {
        let Some((action, span)) = program.first_compass_move() else { return Ok(()) };
        self.check_action(action).map_err(|error| program.point_at(error, span))
    }

    pub(crate) fn check_action(&self, action: Action) -> Result<(), Diagnostic> {
        if action.bearing().is_none() || self.compass() {
            return Ok(());
        }
        Err(Diagnostic::error(format!("`{action}` is a compass move, which this level doesn't allow"))
            .with_help("use `lt`, `rt` and `fd`, or set `compass = true` in the level"))
    }

    /// The lowest format that holds it.
    pub(crate) fn format(&self) -> u32 {
        if self.keys_of_format_2().next().is_some() { 2 } else { 1 }
    }

    /// Those that it uses.
    pub(super) fn keys_of_format_2(&self) -> impl Iterator<Item = &'static str> {
        let Settings { compass, bumps, gates, author, description, hint, names, meta, .. } = &self.0.settings;
        let keys = [
            (*compass, "compass"),
            (*bumps, "bumps"),
            (gates.iter().any(|gate| !gate.none.is_empty()), "none"),
            (author.is_some(), "author"),
            (description.is_some(), "description"),
            (hint.is_some(), "hint"),
            (!names.is_empty(), "names"),
            (!meta.is_empty(), "meta"),
        ];
        keys.into_iter().filter_map(|(is_used, key)| is_used.then_some(key))
    }

    /// Whether every program has the same timelines in both. They may differ in all that is only words for people.
    pub(crate) fn plays_like(&self, other: &Level) -> bool {
        let rules = |level: &Level| {
            // Each field is named, so that a new setting must be put on one side or the other.
            let Settings {
                rewinds,
                deadline,
                initial_look,
                ref gates,
                compass,
                bumps,
                title: _,
                solution: _,
                author: _,
                description: _,
                hint: _,
                names: _,
                meta: _,
            } = level.0.settings;
            (level.width(), rewinds, deadline, initial_look, gates.clone(), compass, bumps)
        };
        self.0.tiles == other.0.tiles && rules(self) == rules(other)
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

    /// Who made it.
    pub fn author(&self) -> Option<&str> {
        self.0.settings.author.as_deref()
    }

    /// What it tells a player at the start.
    pub fn description(&self) -> Option<&str> {
        self.0.settings.description.as_deref()
    }

    /// What it tells a player who is stuck.
    pub fn hint(&self) -> Option<&str> {
        self.0.settings.hint.as_deref()
    }

    /// The `[meta]` table, which is the author's own. A TOML date is given as its text.
    pub fn meta(&self) -> &serde_json::Map<String, serde_json::Value> {
        &self.0.settings.meta.json
    }

    /// The name that messages use for `signal`, if it has one.
    pub fn signal_name(&self, signal: u32) -> Option<&str> {
        self.0.settings.names.get(&signal).map(String::as_str)
    }

    pub(crate) fn signal_names(&self) -> &SignalNames {
        &self.0.settings.names
    }

    /// What to call a `thing` of `signal`, such as its "door", its "button" or the "signal" itself.
    pub(crate) fn called(&self, thing: &str, signal: u32) -> String {
        names::called(thing, signal, self.signal_name(signal))
    }

    /// Whether programs may use `north`, `south`, `east` and `west`.
    pub fn compass(&self) -> bool {
        self.0.settings.compass
    }

    /// Whether a robot stays where it is, unharmed, when it walks into what is deadly and looks closed.
    #[inline]
    pub fn bumps(&self) -> bool {
        self.0.settings.bumps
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

    /// The same level, ending at `tick` if not before.
    pub(crate) fn with_deadline(&self, tick: Tick) -> Level {
        let mut level = self.clone();
        Arc::make_mut(&mut level.0).settings.deadline = Some(self.deadline().map_or(tick, |own| own.min(tick)));
        level
    }

    /// Every cell with its tile, in reading order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Cell, Tile)> {
        self.rows().zip(0..).flat_map(|(row, y)| row.iter().zip(0..).map(move |(&tile, x)| (Cell::new(x, y), tile)))
    }

    /// The gate that drives `signal`, if nothing else acts on it.
    pub(crate) fn sole_gate(&self, signal: u32) -> Option<&Gate> {
        let wiring = self.index().signals.get(&signal).filter(|wiring| !wiring.has_tiles)?;
        if let [gate] = wiring.gates[..] { self.gates().get(gate) } else { None }
    }

    /// The same map with only so many `rewinds`, and with no gate or box driving the `silenced` signals. Whoever runs
    /// robots in it must also drop their events on those signals, so it is not for `check`.
    pub(crate) fn deprived(&self, rewinds: u32, silenced: &[u32]) -> Level {
        let mut parts = Parts::clone(&self.0);
        parts.settings.rewinds = rewinds;
        for (_, wiring) in parts.index.signals.iter_mut().filter(|(signal, _)| silenced.contains(signal)) {
            (wiring.gates, wiring.plates, wiring.can_be_pressed, wiring.can_be_latched) = Default::default();
        }
        Level(Arc::new(parts))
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

impl PartialEq for Level {
    fn eq(&self, other: &Level) -> bool {
        self.0.width == other.0.width && self.0.tiles == other.0.tiles && self.0.settings == other.0.settings
    }
}

impl Eq for Level {}

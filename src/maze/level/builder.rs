//! Checks a level. Every way of making one ends here, so all get the same checks.

use std::sync::Arc;

use super::gate::{Gate, rank_signals};
use super::index::Index;
use super::level::{Level, Origin, Parts, Settings};
use super::meta::Meta;
use super::source::{Provenance, Site};
use super::tile::Tile;
use super::{lint, names};
use crate::base::bounds;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::maze::geometry::{Cell, Sight, Tick};

/// A level in the making. See [`Level::builder`].
///
/// ```
/// use novikov::{Gate, Level};
///
/// let level = Level::parse("$R:9,^:0,[:1,@")?.to_builder().rewinds(1).gate(Gate::new(1, [0]).latching()).build()?;
/// assert_eq!((level.rewinds(), level.gates().len()), (1, 1));
/// # Ok::<(), novikov::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct LevelBuilder {
    rows: Vec<Vec<Tile>>,
    settings: Settings,
    /// A table to put in place of the one in `settings`, once it is checked.
    meta: Option<serde_json::Map<String, serde_json::Value>>,
}

pub(super) fn check_area(width: usize, height: usize) -> Result<(), Diagnostic> {
    if width.max(1).saturating_mul(height) > bounds::CELLS {
        return Err(Diagnostic::error(format!("the map is over the limit of {} cells", bounds::CELLS)));
    }
    Ok(())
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
}

impl LevelBuilder {
    pub(super) fn new(rows: Vec<Vec<Tile>>, settings: Settings) -> LevelBuilder {
        LevelBuilder { rows, settings, meta: None }
    }

    /// Names the level.
    pub fn title(mut self, title: impl Into<String>) -> LevelBuilder {
        self.settings.title = Some(title.into());
        self
    }

    /// Says who made the level.
    pub fn author(mut self, author: impl Into<String>) -> LevelBuilder {
        self.settings.author = Some(author.into());
        self
    }

    /// Sets what it tells a player at the start.
    pub fn description(mut self, text: impl Into<String>) -> LevelBuilder {
        self.settings.description = Some(text.into());
        self
    }

    /// Sets what it tells a player who is stuck.
    pub fn hint(mut self, text: impl Into<String>) -> LevelBuilder {
        self.settings.hint = Some(text.into());
        self
    }

    /// Names a signal. With the name "vault", messages speak of "the vault door".
    pub fn signal_name(mut self, signal: u32, name: impl Into<String>) -> LevelBuilder {
        self.settings.names.insert(signal, name.into());
        self
    }

    /// Sets the `[meta]` table. It may hold whatever TOML can too, so no null.
    pub fn meta(mut self, table: serde_json::Map<String, serde_json::Value>) -> LevelBuilder {
        self.meta = Some(table);
        self
    }

    /// Allows or forbids `north`, `south`, `east` and `west`. The default forbids them.
    pub fn compass(mut self, is_allowed: bool) -> LevelBuilder {
        self.settings.compass = is_allowed;
        self
    }

    /// Sets whether walls, closed doors and boxes stop a robot unharmed. By default it crashes.
    pub fn bumps(mut self, stops: bool) -> LevelBuilder {
        self.settings.bumps = stops;
        self
    }

    /// Lets each robot rewind this many times. The default is 0.
    pub fn rewinds(mut self, rewinds: u32) -> LevelBuilder {
        self.settings.rewinds = rewinds;
        self
    }

    /// Makes robots leave the world at `tick`. The default is no deadline.
    pub fn deadline(mut self, tick: Tick) -> LevelBuilder {
        self.settings.deadline = Some(tick);
        self
    }

    /// Sets what conditionals test before the first `look`. The default is open.
    pub fn initial_look(mut self, sight: Sight) -> LevelBuilder {
        self.settings.initial_look = sight;
        self
    }

    /// Stores the text of the program to use when none is given.
    pub fn solution(mut self, text: impl Into<String>) -> LevelBuilder {
        self.settings.solution = Some(text.into());
        self
    }

    /// Adds a gate.
    pub fn gate(mut self, gate: Gate) -> LevelBuilder {
        self.settings.gates.push(gate);
        self
    }

    /// Checks the level as a file would be checked.
    pub fn build(self) -> Result<Level, Diagnostic> {
        self.finish(&Provenance::NONE)
    }

    pub(super) fn finish(self, provenance: &Provenance) -> Result<Level, Diagnostic> {
        let locate = |(diagnostic, site)| (provenance.locate)(diagnostic, site);
        let mut level = self.check(provenance).map_err(locate)?;
        level.origin_mut().warnings = lint::warnings(&level, provenance).into_iter().map(locate).collect();
        Ok(level)
    }

    fn check(self, provenance: &Provenance) -> Result<Level, (Diagnostic, Site)> {
        let LevelBuilder { rows, mut settings, meta } = self;
        if let Some(table) = meta {
            settings.meta = Meta::from_json(table).map_err(|error| (error, Site::Map))?;
        }
        names::check(&settings.names)?;
        let (width, height) = (rows.first().map_or(0, Vec::len), rows.len());
        check_area(width, height).map_err(|error| (error, Site::Map))?;
        if let Some((y, row)) = rows.iter().enumerate().find(|(_, row)| row.len() != width) {
            let error = Diagnostic::error(format!("row {} is {} wide, but row 1 is {width} wide", y + 1, row.len()));
            let last = Cell::new(row.len().min(width + 1).saturating_sub(1) as i32, y as i32);
            return Err((
                error.with_help("every row needs the same number of cells; write floor as `.`"),
                Site::Cell(last),
            ));
        }
        if settings.deadline.is_some_and(|tick| !(0..=bounds::TICK).contains(&tick)) {
            let message = format!("the deadline must be from 0 to the limit of {}", bounds::TICK);
            return Err((Diagnostic::error(message), Site::Deadline));
        }
        let mut index = Index::wire(&settings.gates, check_gates(&settings)?);
        for (y, row) in rows.iter().enumerate() {
            for (x, &tile) in row.iter().enumerate().filter(|(_, tile)| !matches!(tile, Tile::Floor | Tile::Wall)) {
                let cell = Cell::new(x as i32, y as i32);
                if let Some(flaw) = flaw_in(tile) {
                    let message = format!("{}{}: {flaw}", quoted(&tile.to_string()), provenance.row_and_column(cell));
                    return Err((Diagnostic::error(message), Site::Cell(cell)));
                }
                index.add(cell, tile);
            }
        }
        check_cast(&index, provenance)?;
        Ok(Level(Arc::new(Parts { width, height, tiles: rows.concat(), settings, index, origin: Origin::default() })))
    }
}

fn flaw_in(tile: Tile) -> Option<String> {
    match tile {
        Tile::Start { energy, .. } if energy > bounds::ENERGY => {
            Some(format!("the energy is over the limit of {}", bounds::ENERGY))
        }
        Tile::Portal { letter } | Tile::Destination { letter } if !letter.is_ascii_uppercase() => {
            Some("the letter must be from `A` to `Z`".into())
        }
        Tile::OpeningTimedDoor { tick }
        | Tile::ClosingTimedDoor { tick }
        | Tile::TimeGate { tick }
        | Tile::TimePortal { shift: tick }
            if !(-bounds::TICK..=bounds::TICK).contains(&tick) =>
        {
            Some(format!("the number is past the limit of plus or minus {} ticks", bounds::TICK))
        }
        Tile::TimedButton { ticks, .. } if !(1..=bounds::TICK).contains(&ticks.into()) => {
            Some(format!("the length must be from 1 to the limit of {} ticks", bounds::TICK))
        }
        _ => None,
    }
}

fn check_gates(
    Settings { gates, names, .. }: &Settings,
) -> Result<rustc_hash::FxHashMap<u32, u32>, (Diagnostic, Site)> {
    let driven = |&Gate { signal, .. }| names::called("signal", signal, names.get(&signal).map(String::as_str));
    if let Some(empty) = gates.iter().position(|gate| gate.all.is_empty()) {
        let lacking = if gates[empty].none.is_empty() { "no inputs" } else { "no inputs but those in `none`" };
        let error = Diagnostic::error(format!("the gate for {} has {lacking}", driven(&gates[empty])));
        return Err((error.with_help("list at least one signal in `all`"), Site::Gate(empty)));
    }
    rank_signals(gates).map_err(|looped| {
        let error = Diagnostic::error(format!("the gate for {} is on a cycle of gates", driven(&gates[looped])));
        (error.with_help("a gate may feed other gates, but never itself"), Site::Gate(looped))
    })
}

/// Checks the robots and boxes.
fn check_cast(index: &Index, provenance: &Provenance) -> Result<(), (Diagnostic, Site)> {
    if index.starts.is_empty() {
        let error = Diagnostic::error("the level has no robot");
        return Err((error.with_help("add a start cell, such as `$R:50`: facing right, with 50 energy"), Site::Map));
    }
    match index.copying_portal() {
        Some(portal) if !index.boxes.is_empty() => {
            let error =
                Diagnostic::error(format!("the portal{} has several destinations", provenance.row_and_column(portal)));
            Err((error.with_help("in a level with boxes, a portal may have only one"), Site::Cell(portal)))
        }
        _ => Ok(()),
    }
}

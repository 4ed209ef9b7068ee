//! Warnings about a level that is legal, but has a part that does nothing.

use super::Level;
use super::source::{Provenance, Site};
use super::tile::Tile;
use crate::base::bounds;
use crate::base::diagnostic::Diagnostic;
use crate::maze::geometry::Cell;

#[derive(Clone, Copy)]
enum Lint {
    Target,
    Source(u32),
    Effect(u32),
    Destination(char),
    Portal(char),
    Signal,
}

impl Lint {
    /// What a TOML file calls it, to say that it is meant.
    fn name(self) -> &'static str {
        match self {
            Lint::Target => "no-target",
            Lint::Source(_) => "no-source",
            Lint::Effect(_) => "no-effect",
            Lint::Destination(_) => "no-destination",
            Lint::Portal(_) => "no-portal",
            Lint::Signal => "no-signal",
        }
    }

    fn describe(self, level: &Level, subject: &str) -> Diagnostic {
        let (flaw, mend) = match self {
            Lint::Target => ("has no target, so a robot wins by doing nothing".into(), "add an `@`".into()),
            Lint::Source(signal) => (
                format!("depends on {}, which nothing turns on", level.called("signal", signal)),
                format!("add a trigger, such as `^:{signal}`"),
            ),
            Lint::Effect(signal) => (
                format!("has nothing to act on: no door or gate depends on {}", level.called("signal", signal)),
                format!("add a door, such as `[:{signal}`"),
            ),
            Lint::Destination(letter) => (
                "is a portal with no destination, so a robot that enters it leaves the world".into(),
                format!("add `{}` where it should lead", letter.to_ascii_lowercase()),
            ),
            Lint::Portal(letter) => {
                ("is a destination with no portal".into(), format!("add `{letter}` where the way to it should start"))
            }
            Lint::Signal => ("is never used: no cell or gate has that signal".into(), "check its number".into()),
        };
        Diagnostic::warning(format!("{subject} {flaw}"))
            .with_help(format!("{mend}; or if it is meant, say so in TOML with the comment `# allow: {}`", self.name()))
    }
}

/// The first few warnings that the file doesn't allow.
pub(super) fn warnings(level: &Level, provenance: &Provenance) -> Vec<(Diagnostic, Site)> {
    let of_map = level.index().targets.is_empty().then_some((Lint::Target, Site::Map));
    let of_gates = level.gates().iter().enumerate().flat_map(|(number, gate)| {
        let inputs = gate.inputs().filter_map(|(input, _)| lacking_source(level, input));
        inputs.chain(lacking_effect(level, gate.signal)).map(move |lint| (lint, Site::Gate(number)))
    });
    let unused = level.signal_names().keys().filter(|signal| !level.index().signals.contains_key(signal));
    let of_names = unused.map(|&signal| (Lint::Signal, Site::Name(signal)));
    let subject = |site| match site {
        Site::Cell(cell) => format!("`{}`{}", level.tile(cell), provenance.row_and_column(cell)),
        Site::Gate(number) => format!("the gate for {}", level.called("signal", level.gates()[number].signal)),
        Site::Name(signal) => format!("the name of signal {signal}"),
        Site::Map | Site::Deadline => "the level".into(),
    };
    let found = of_map.into_iter().chain(of_cells(level)).chain(of_gates).chain(of_names);
    let unmeant = found.filter(|(lint, _)| !provenance.allowed.iter().any(|name| name == lint.name()));
    unmeant.take(bounds::WARNINGS).map(|(lint, site)| (lint.describe(level, &subject(site)), site)).collect()
}

fn of_cells(level: &Level) -> impl Iterator<Item = (Lint, Site)> {
    let cells = level.rows().zip(0..).flat_map(|(row, y)| row.iter().zip(0..).map(move |(&tile, x)| (tile, x, y)));
    let mut has_portal = [false; 128];
    for &tile in level.rows().flatten() {
        if let Tile::Portal { letter } = tile {
            has_portal[letter as usize] = true;
        }
    }
    cells.filter_map(move |(tile, x, y)| {
        let lint = match tile {
            Tile::OpeningDoor { signal } | Tile::ClosingDoor { signal } => lacking_source(level, signal),
            Tile::Button { signal }
            | Tile::TimedButton { signal, .. }
            | Tile::Plate { signal }
            | Tile::OnToggle { signal }
            | Tile::OffToggle { signal }
            | Tile::Switch { signal } => lacking_effect(level, signal),
            Tile::Portal { letter } => {
                level.index().destinations(letter).is_empty().then_some(Lint::Destination(letter))
            }
            Tile::Destination { letter } => (!has_portal[letter as usize]).then_some(Lint::Portal(letter)),
            _ => None,
        };
        Some((lint?, Site::Cell(Cell::new(x, y))))
    })
}

fn lacking_source(level: &Level, signal: u32) -> Option<Lint> {
    let wiring = level.index().signals.get(&signal)?;
    (!wiring.can_be_pressed && !wiring.can_be_latched).then_some(Lint::Source(signal))
}

fn lacking_effect(level: &Level, signal: u32) -> Option<Lint> {
    let wiring = level.index().signals.get(&signal)?;
    (wiring.doors == 0 && wiring.feeds.is_empty()).then_some(Lint::Effect(signal))
}

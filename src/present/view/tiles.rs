//! How each tile is drawn and named. A new tile needs a line here and a sprite in `assets/sprites.svg`.

use std::collections::BTreeSet;

use super::markup::wiring_colour;
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::level::{Level, Tile};
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::Timeline;
use crate::maze::timeline::history::Answers;

const PLAIN: &str = "#7d879c";
const TIME: &str = "#8a5cf0";

pub(super) struct Appearance {
    /// What the key calls every tile of this kind.
    pub kind: &'static str,
    pub sprite: &'static str,
    pub colour: &'static str,
    /// A few characters that tell it from others of its kind.
    pub label: String,
    /// What it does.
    pub hint: String,
}

/// Floor has no look. Nor has a box's first place, since the box is drawn wherever it is.
pub(super) fn look(level: &Level, tile: Tile) -> Option<Appearance> {
    let fixed = |kind, sprite, hint: &str| (kind, sprite, PLAIN, String::new(), hint.to_owned());
    let wired = |kind, sprite, signal: u32, hint| (kind, sprite, wiring_colour(signal), signal.to_string(), hint);
    let called = |signal| level.called("signal", signal);
    let (kind, sprite, colour, label, hint) = match tile {
        Tile::Floor | Tile::Box => return None,
        Tile::Start { energy, .. } => fixed("start", "start", &format!("{energy} energy")),
        Tile::Wall => fixed("wall", "wall", "deadly"),
        Tile::Lava => fixed("lava", "lava", "deadly, but looks open"),
        Tile::Hologram => fixed("hologram", "hologram", "safe, but looks closed"),
        Tile::Target => fixed("target", "target", "must be stood on"),
        Tile::Portal { letter } => {
            let hint = format!("leads to every {}", letter.to_ascii_lowercase());
            ("portal", "portal", wiring_colour(letter.into()), letter.into(), hint)
        }
        Tile::Destination { letter } => {
            let hint = format!("where portal {letter} leads");
            ("destination", "destination", wiring_colour(letter.into()), letter.to_ascii_lowercase().into(), hint)
        }
        Tile::OpeningTimedDoor { tick } => {
            ("timed door", "door-shut", PLAIN, format!("t≥{}", brief(tick)), format!("open from tick {tick}"))
        }
        Tile::ClosingTimedDoor { tick } => {
            ("timed door", "door-shut", PLAIN, format!("t<{}", brief(tick)), format!("open before tick {tick}"))
        }
        Tile::TimePortal { shift } => {
            let label = format!("{}{}", if shift < 0 { "" } else { "+" }, brief(shift));
            ("time portal", "time-portal", TIME, label, format!("adds {shift} to the tick"))
        }
        Tile::TimeGate { tick } => {
            ("time gate", "time-gate", TIME, format!("t={}", brief(tick)), format!("leads to tick {tick}"))
        }
        Tile::Button { signal } => wired("button", "button", signal, format!("presses {}", called(signal))),
        Tile::OnToggle { signal } => wired("on toggle", "set", signal, format!("latches {} on", called(signal))),
        Tile::OffToggle { signal } => wired("off toggle", "clear", signal, format!("unlatches {}", called(signal))),
        Tile::Switch { signal } => wired("switch", "switch", signal, format!("flips {}", called(signal))),
        Tile::Plate { signal } => wired("plate", "plate", signal, format!("presses {} under a box", called(signal))),
        Tile::TimedButton { signal, ticks } => {
            wired("timed button", "timed-button", signal, format!("presses {} for {ticks} ticks", called(signal)))
        }
        Tile::OpeningDoor { signal } => {
            wired("door", "door-shut", signal, format!("open while {} is on", called(signal)))
        }
        Tile::ClosingDoor { signal } => {
            let hint = format!("closed while {} is on", called(signal));
            ("closing door", "door-open", wiring_colour(signal), format!("¬{signal}"), hint)
        }
        Tile::HiddenDoor { bit, .. } => (
            "hidden door",
            "door-unknown",
            wiring_colour(bit),
            format!("?{bit}"),
            format!("decided by hidden bit {bit}"),
        ),
    };
    Some(Appearance { kind, sprite, colour, label, hint })
}

/// What one tile is called, such as "door 3".
pub(super) fn name(level: &Level, tile: Tile) -> String {
    let Some(Appearance { kind, label, .. }) = look(level, tile) else { return "floor".into() };
    match tile.signal().and_then(|signal| level.signal_name(signal)) {
        Some(name) => format!("{name} {kind}"),
        None => format!("{kind} {label}").trim_end().to_owned(),
    }
}

/// A tick in few enough characters to fit on a tile.
pub(super) fn brief(tick: Tick) -> String {
    let sign = if tick < 0 { "−" } else { "" };
    match tick.unsigned_abs() {
        size @ ..10_000 => format!("{sign}{size}"),
        size => format!("{sign}{:.0e}", size as f64),
    }
}

/// Whether the tile's sprite depends on the timeline.
pub(super) fn can_change(tile: Tile) -> bool {
    tile.is_door() || tile.signal().is_some() || tile == Tile::Target
}

/// The facts of a supposed run that are as its robots read them, and not as its events make them.
pub(super) type Unfounded = BTreeSet<Fact>;

/// The sprite of the tile in `cell` at `tick`. Doors are as robots find them, and buttons as robots press them.
pub(super) fn sprite_at(timeline: &Timeline, unfounded: &Unfounded, cell: Cell, tick: Tick) -> String {
    let tile = timeline.level().tile(cell);
    if tile.is_door() {
        let door = timeline.door_at(cell, tick);
        return match (door.open, door.looks) {
            (Some(true), Some(Sight::Open)) => "door-open",
            (Some(true), Some(Sight::Closed)) => "door-illusion",
            (Some(false), Some(Sight::Open)) => "door-trap",
            (Some(false), Some(Sight::Closed)) => "door-shut",
            _ => "door-unknown",
        }
        .into();
    }
    let is_on = |signal| {
        let fact = Fact::Signal { signal, tick };
        timeline.fact(fact) == Some(!unfounded.contains(&fact))
    };
    let suffix = match tile {
        Tile::Target if timeline.first_hit(cell).is_some_and(|hit| hit <= tick) => "-hit",
        _ if tile.signal().is_some_and(is_on) => "-on",
        _ => "",
    };
    format!("{}{suffix}", look(timeline.level(), tile).map_or("nothing", |look| look.sprite))
}

/// The ticks, in order, at which the sprite of the tile in `cell` may change.
pub(super) fn changes(timeline: &Timeline, cell: Cell) -> impl Iterator<Item = Tick> {
    let (level, tile) = (timeline.level(), timeline.level().tile(cell));
    let next_flip =
        move |&tick: &Tick| timeline.history().on(level).next_change(Fact::Signal { signal: tile.signal()?, tick });
    std::iter::successors(next_flip(&Tick::MIN), next_flip).chain(tile.changes_at()).chain(timeline.first_hit(cell))
}

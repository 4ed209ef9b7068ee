//! A level's map with no run on it, for a page that edits the level or plays a game on it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::board::Board;
use super::markup::{SELF_COLOURS, SPRITES, wiring_colour};
use super::tiles;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::base::sort::CompactSort;
use crate::base::text::and_list;
use crate::maze::geometry::Cell;
use crate::maze::level::{Level, Tile};

const MOST_NAMED_CELLS: usize = 4;

/// The viewer's picture of a level alone, and what is wired to what.
///
/// Like a [`Page`](super::Page), it serializes as data for the viewer's scripts, whose form may change between versions.
///
/// ```
/// use novikov::{Level, Limits, view::Chart};
///
/// let chart = Chart::new(&Level::parse("$R:3,+:0,[:0,@")?, &Limits::default())?;
/// assert!(serde_json::to_string(&chart)?.contains("on toggle 0 at (1, 0) works door 0 at (2, 0)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Chart {
    board: Board,
    markup: String,
    self_colours: &'static [&'static str],
    connections: Vec<Connection>,
}

/// The triggers that bear on the doors of one signal, or the portals and destinations of one letter.
#[derive(Clone, Debug, Serialize)]
struct Connection {
    from: Vec<Cell>,
    to: Vec<Cell>,
    colour: &'static str,
    text: String,
}

impl Chart {
    /// Draws the level. It solves nothing.
    pub fn new(level: &Level, limits: &Limits) -> Result<Chart, Error> {
        let meter = Meter::start(limits);
        let board = Board::new(level, &meter)?;
        Ok(Chart {
            markup: SPRITES.to_owned() + &board.draw(level, |_| None, &meter)?,
            self_colours: &SELF_COLOURS,
            connections: connections(level, &board, &meter)?,
            board,
        })
    }
}

fn connections(level: &Level, board: &Board, meter: &Meter) -> Result<Vec<Connection>, Stop> {
    let (mut triggers, mut doors) = (BTreeMap::<u32, Vec<Cell>>::new(), BTreeMap::<u32, Vec<Cell>>::new());
    let (mut portals, mut inputs) = (BTreeMap::<char, Vec<Cell>>::new(), BTreeMap::<u32, Vec<u32>>::new());
    for cell in board.fixtures.iter().map(|fixture| fixture.cell) {
        match (level.tile(cell), level.tile(cell).signal()) {
            (Tile::Portal { letter }, _) => portals.entry(letter).or_default().push(cell),
            (tile, Some(signal)) if tile.is_door() => doors.entry(signal).or_default().push(cell),
            (_, Some(signal)) => triggers.entry(signal).or_default().push(cell),
            _ => {}
        }
    }
    for gate in level.gates() {
        inputs.entry(gate.signal).or_default().extend(gate.inputs().map(|(input, _)| input));
    }
    let mut found = Vec::new();
    for (signal, to) in doors {
        let (mut upstream, mut open, mut from) = (BTreeSet::from([signal]), vec![signal], Vec::new());
        while let Some(next) = open.pop() {
            let (cells, feeding) = (triggers.get(&next).map_or(&[][..], |it| it), inputs.get(&next));
            meter.work(8 + cells.len() + feeding.map_or(0, Vec::len))?;
            meter.hold(64 * cells.len())?;
            from.extend(cells);
            open.extend(feeding.into_iter().flatten().filter(|&&input| upstream.insert(input)));
        }
        from.order();
        let verb = if from.len() > 1 { "work" } else { "works" };
        let by_gate = if upstream.len() > 1 && !from.is_empty() { ", by way of a gate" } else { "" };
        let text = format!("{} {verb} {}{by_gate}", named(level, &from), named(level, &to));
        found.push(Connection { from, to, colour: wiring_colour(signal), text });
    }
    for (letter, from) in portals {
        let to = level.index().destinations(letter).to_vec();
        let verb = if from.len() > 1 { "lead" } else { "leads" };
        let text = format!("{} {verb} to {}", named(level, &from), named(level, &to));
        found.push(Connection { from, to, colour: wiring_colour(letter.into()), text });
    }
    Ok(found)
}

fn named(level: &Level, cells: &[Cell]) -> String {
    let name = |&cell: &Cell| format!("{} at {cell}", tiles::name(level, level.tile(cell)));
    let mut names: Vec<_> = cells.iter().take(MOST_NAMED_CELLS).map(name).collect();
    names.extend((cells.len() > MOST_NAMED_CELLS).then(|| format!("{} more", cells.len() - MOST_NAMED_CELLS)));
    if names.is_empty() { "nothing".into() } else { and_list(&names) }
}

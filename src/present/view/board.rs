//! The map as SVG, for the page and the still picture alike.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::markup::{CELL, Escaped, centre, put};
use super::tiles::{self, Appearance};
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::Cell;
use crate::maze::level::{Level, Tile};

/// The width of the wall that is drawn round the map.
pub(super) const BORDER: i32 = 12;

/// Tiles that come in large areas are drawn as one shape each, with these attributes.
const AREAS: [(Tile, &str); 3] = [
    (Tile::Wall, r##"class="nv-wall" fill="#3b4254""##),
    (Tile::Lava, r#"fill="url(#nv-lava-fill)""#),
    (Tile::Hologram, r#"fill="url(#nv-hologram-fill)""#),
];

/// What the markup of one fixture and its copies take, by a cautious estimate.
const FIXTURE_BYTES: usize = 2048;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Board {
    pub width: usize,
    pub height: usize,
    /// Every tile that is drawn by itself, in reading order.
    pub fixtures: Vec<Fixture>,
    /// One tile of each kind in the level.
    pub key: Vec<KeyEntry>,
    /// A cell for each track. Equal tiles always look alike, so they share one, but for targets.
    #[serde(skip)]
    pub tracked: Vec<Cell>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Fixture {
    pub cell: Cell,
    name: String,
    colour: &'static str,
    track: Option<usize>,
    /// The tick that a timed door counts down to.
    timer: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct KeyEntry {
    pub name: &'static str,
    pub sprite: &'static str,
    pub colour: &'static str,
}

impl Board {
    pub fn new(level: &Level, meter: &Meter) -> Result<Board, Stop> {
        let (width, height) = (level.width(), level.height());
        let mut board = Board { width, height, fixtures: Vec::new(), key: Vec::new(), tracked: Vec::new() };
        let mut tracks = FxHashMap::default();
        for (row, y) in level.rows().zip(0..) {
            for (&tile, x) in row.iter().zip(0..) {
                meter.work(2)?;
                let Some(Appearance { kind, sprite, colour, .. }) = tiles::look(level, tile) else { continue };
                if board.key.iter().all(|entry| entry.name != kind) {
                    board.key.push(KeyEntry { name: kind, sprite, colour });
                }
                if AREAS.iter().any(|&(area, _)| area == tile) {
                    continue;
                }
                meter.hold(FIXTURE_BYTES)?;
                let cell = Cell::new(x, y);
                let track = tiles::can_change(tile).then(|| {
                    *tracks.entry((tile, (tile == Tile::Target).then_some(cell))).or_insert_with(|| {
                        board.tracked.push(cell);
                        board.tracked.len() - 1
                    })
                });
                let name = tiles::name(level, tile);
                let timer = tile.changes_at().map(|tick| tick.to_string());
                board.fixtures.push(Fixture { cell, name, colour, track, timer });
            }
        }
        if level.has_boxes() {
            board.key.push(KeyEntry { name: "box", sprite: "box", colour: "none" });
        }
        Ok(board)
    }

    /// The floor and the fixtures. Those that can change have the sprite that `sprite_of` gives their cell, if any.
    pub fn draw(
        &self,
        level: &Level,
        sprite_of: impl Fn(Cell) -> Option<String>,
        meter: &Meter,
    ) -> Result<String, Stop> {
        let (width, height) = self.size();
        let mut out = String::new();
        put!(out, r##"<rect class="nv-wall" fill="#3b4254" x="-{BORDER}" y="-{BORDER}" rx="10" "##);
        put!(out, "width=\"{}\" height=\"{}\"/>\n", width + 2 * BORDER, height + 2 * BORDER);
        // The floor stops short of the edge, or it would show through the seam between the border and a wall.
        for paint in [r##"class="nv-floor" fill="#f7f6f1""##, r#"fill="url(#nv-grid)""#] {
            put!(out, "<rect {paint} x=\"1\" y=\"1\" width=\"{}\" height=\"{}\"/>\n", width - 2, height - 2);
        }
        for (tile, paint) in AREAS {
            let outline = outline(level, tile, meter)?;
            if !outline.is_empty() {
                put!(out, "<path {paint} d=\"{outline}\"/>\n");
            }
        }
        for fixture in &self.fixtures {
            meter.work(32)?;
            let tile = level.tile(fixture.cell);
            let Some(look) = tiles::look(level, tile) else { continue };
            let (x, y) = centre(fixture.cell);
            let sprite = fixture.track.and_then(|_| sprite_of(fixture.cell)).unwrap_or_else(|| look.sprite.into());
            put!(out, r#"<g transform="translate({x} {y})" color="{}">"#, look.colour);
            put!(
                out,
                r##"<title>{} at {}: {}</title><use href="#nv-{sprite}""##,
                look.kind,
                fixture.cell,
                Escaped(&look.hint)
            );
            match (tile, fixture.track) {
                (Tile::Start { heading, .. }, _) => put!(out, r#" transform="rotate({})""#, -90 * heading as i32),
                (_, Some(track)) => put!(out, r#" data-track="{track}""#),
                _ => {}
            }
            put!(out, "/>{}</g>\n", label(tile, &look));
        }
        Ok(out)
    }

    /// Where to draw a robot in `cell`, in cells. Just off the map, that is the part of the cell that the border covers.
    pub fn spot(&self, cell: Cell) -> (f64, f64) {
        let within = |at: i32, cells: usize| f64::from(at).clamp(-0.625, cells as f64 - 0.375);
        (within(cell.x, self.width), within(cell.y, self.height))
    }

    /// The size of the floor, in the units of the sprites.
    pub fn size(&self) -> (i32, i32) {
        (self.width as i32 * CELL, self.height as i32 * CELL)
    }
}

/// Path data that covers every cell that holds `tile`.
fn outline(level: &Level, tile: Tile, meter: &Meter) -> Result<String, Stop> {
    let mut path = String::new();
    for (row, y) in level.rows().zip(0..) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| (*a == tile) == (*b == tile)) {
            meter.work(4 + run.len() / 8)?;
            let length = run.len() as i32 * CELL;
            if run[0] == tile {
                meter.hold(128)?;
                put!(path, "M{x} {}h{length}v{CELL}h-{length}z", y * CELL);
            }
            x += length;
        }
    }
    Ok(path)
}

/// A portal's letter is in its middle. Any other label is on a tag, which is in the corner if robots linger there.
fn label(tile: Tile, look: &Appearance) -> String {
    let text = Escaped(&look.label);
    let centred = r#"text-anchor="middle" font-weight="700""#;
    match tile {
        _ if look.label.is_empty() => String::new(),
        Tile::Portal { .. } => format!(r##"<text y="5.5" font-size="15" {centred} fill="#fff">{text}</text>"##),
        Tile::Destination { .. } => {
            format!(r#"<text y="5" font-size="15" {centred} fill="currentColor">{text}</text>"#)
        }
        _ => {
            let half = 2 + 3 * look.label.chars().count() as i32;
            let is_time_tile = matches!(tile, Tile::TimePortal { .. } | Tile::TimeGate { .. });
            let (x, y) = if is_time_tile { (0, 4) } else { ((19 - half).max(0), 9) };
            format!(
                r##"<rect x="{}" y="{y}" width="{}" height="10" rx="4" fill="#1d2230" stroke="currentColor"/><text x="{x}" y="{y}" dy="7.8" font-size="8" {centred} fill="#fff">{text}</text>"##,
                x - half,
                2 * half
            )
        }
    }
}

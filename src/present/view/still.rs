//! A whole timeline in one picture.

use rustc_hash::FxHashMap;

use super::board::{BORDER, Board};
use super::markup::{BOARD_STYLE, CELL, Escaped, SPRITES, centre, put};
use super::route::{self, Route, RouteEnd};
use super::tiles::{self, Unfounded};
use super::trail;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::Timeline;
use crate::present::render;

/// The map is drawn this much larger than its sprites' units.
const ZOOM: f64 = 1.7;
const MARGIN: i32 = 20;
const CAPTION_WIDTH: i32 = 384;
/// How many characters surely fit on a line of the caption, and of its title.
const LINE: usize = 52;
const TITLE_LINE: usize = 30;
const MOST_CAPTIONED_LEGS: usize = 6;
/// With more moves than this, their ticks would hide the map.
const MOST_NUMBERED_MOVES: usize = 120;
const LANDING_SPOTS: [(i32, i32); 4] = [(-20, -7), (20, -7), (-20, 11), (20, 11)];
const DASHES: [&str; 3] = ["none", "6 4", "1 5"];
const INK: &str = r##"class="nv-ink" fill="#1d2230""##;
const FAINT: &str = r##"class="nv-faint" fill="#5b6478""##;

/// Draws a timeline as one self-contained SVG document: the map, the way of each self, and a caption with a key.
///
/// Each move carries the tick at which it ends. A tile is shown as it is when a robot first stands on it, and a
/// door that no robot enters as it is at tick 0.
///
/// ```
/// use novikov::{Level, Limits, Program};
///
/// let (level, program, limits) = (Level::parse("$R:2,,@")?, Program::parse("fd; fd;")?, Limits::default());
/// let timeline = novikov::check(&level, &program, &limits)?.witness.expect("a win has a witness");
/// assert!(novikov::view::still(&timeline, &limits)?.starts_with("<svg"));
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn still(timeline: &Timeline, limits: &Limits) -> Result<String, Error> {
    let (meter, level) = (Meter::start(limits), timeline.level());
    let (board, legs) = (Board::new(level, &meter)?, route::legs(timeline, &meter)?);
    let mut visits = FxHashMap::<Cell, Tick>::default();
    for frame in legs.iter().flat_map(|leg| &leg.frames) {
        visits.entry(frame.cell).or_insert(frame.tick);
    }
    let sprite_of = |cell| {
        let tick = visits.get(&cell).copied().or(level.tile(cell).is_door().then_some(0))?;
        Some(tiles::sprite_at(timeline, &Unfounded::new(), cell, tick))
    };
    let mut map = board.draw(level, sprite_of, &meter)?;
    for cell in timeline.box_places() {
        meter.work(8)?;
        meter.hold(256)?;
        let is_there = |tick| timeline.fact(Fact::Box { cell, tick }) == Some(true);
        let ((x, y), sprite) = (centre(cell), if is_there(Tick::MIN) { "box" } else { "box-later" });
        put!(map, "<use href=\"#nv-{sprite}\" x=\"{x}\" y=\"{y}\"/>\n");
    }
    legs.iter().for_each(|leg| map += &way(leg));
    map += &ends(&board, &legs);
    map += &coordinates(&board);
    map += &tick_beads(&legs);
    meter.poll()?;

    let zoomed = |length: i32| (f64::from(length + 2 * BORDER) * ZOOM) as i32;
    let (map_width, map_height) = (zoomed(board.size().0), zoomed(board.size().1));
    let (caption, caption_height) = caption(timeline, &board, &legs);
    // The caption goes under a map that is wide, and beside any other.
    let (x, y) = if map_width > 2 * map_height {
        (MARGIN, map_height + 2 * MARGIN)
    } else {
        (map_width + 2 * MARGIN + 8, MARGIN + ((map_height - caption_height) / 2).max(0))
    };
    let (width, height) =
        ((x + CAPTION_WIDTH).max(MARGIN + map_width) + MARGIN, (y + caption_height).max(MARGIN + map_height) + MARGIN);
    let summary = render::summary(timeline);
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="system-ui, Helvetica, Arial, sans-serif">
<title>{title}: {summary}</title>
<style>
{BOARD_STYLE}</style>
{SPRITES}<rect class="nv-paper" fill="#fff" width="{width}" height="{height}" rx="16"/>
<g transform="translate({MARGIN} {MARGIN}) scale({ZOOM}) translate({BORDER} {BORDER})">
{map}</g>
<g transform="translate({x} {y})" font-size="13.5">
{caption}</g>
</svg>
"##,
        title = Escaped(level.title().unwrap_or("A timeline")),
        summary = Escaped(&summary),
    ))
}

/// The number of each column and row, on the border.
fn coordinates(board: &Board) -> String {
    let mut out = String::from(r##"<g font-size="7" text-anchor="middle" fill="#c9cfdc">"##);
    let (middle, edge) = (|number: usize| number as i32 * CELL + CELL / 2, BORDER / 2);
    (0..board.width).for_each(|x| put!(out, r#"<text x="{}" y="{}">{x}</text>"#, middle(x), 3 - edge));
    (0..board.height).for_each(|y| put!(out, r#"<text x="-{edge}" y="{}">{y}</text>"#, middle(y) + 3));
    out + "</g>\n"
}

fn stroke(leg: &Route) -> String {
    let dashes = DASHES[leg.self_number % DASHES.len()];
    format!(
        r#"fill="none" stroke="{}" stroke-width="2.4" stroke-linecap="round" stroke-dasharray="{dashes}""#,
        leg.colour
    )
}

fn way(leg: &Route) -> String {
    Some(trail::path(leg))
        .filter(|path| !path.is_empty())
        .map_or(String::new(), |path| format!("<path {} d=\"{path}\"/>\n", stroke(leg)))
}

fn robot(leg: &Route, (x, y): (i32, i32), degrees: i32, scale: f64) -> String {
    let size = if leg.badge.len() > 2 { 9 } else { 13 };
    format!(
        r##"<g transform="translate({x} {y}) scale({scale})" color="{}"><use href="#nv-robot" transform="rotate({degrees})"/><text y="{}" font-size="{size}" font-weight="700" text-anchor="middle" fill="#fff">{}</text></g>
"##,
        leg.colour,
        size / 3,
        leg.badge
    )
}

/// Each self where it begins, and each crash.
fn ends(board: &Board, legs: &[Route]) -> String {
    let (mut out, mut arrivals) = (String::new(), FxHashMap::<Cell, usize>::default());
    for leg in legs {
        let (first, (x, y)) = (leg.first(), centre(leg.first().cell));
        // Those that land stand round the edge, so that the tile and the others can be seen.
        let (place, scale) = if first.step.is_none() {
            ((x, y), 0.9)
        } else {
            let count = arrivals.entry(first.cell).or_default();
            let (dx, dy) = LANDING_SPOTS[*count % LANDING_SPOTS.len()];
            *count += 1;
            ((x + dx, y + dy), 0.55)
        };
        out += &robot(leg, place, -90 * first.heading as i32, scale);
        if leg.exit == RouteEnd::Harm {
            let (x, y) = board.spot(leg.last().cell);
            let [x, y] = [x, y].map(|cells| (cells + 0.5) * f64::from(CELL));
            put!(out, "<use href=\"#nv-crash\" transform=\"translate({x} {y}) scale(.8)\"/>\n");
        }
    }
    out
}

/// The tick of each move, on the edge that it crosses. An edge has room for two each way.
fn tick_beads(legs: &[Route]) -> String {
    let moves = || legs.iter().flat_map(|leg| trail::strides(leg).map(move |stride| (leg, stride)));
    let mut out = String::new();
    if moves().count() > MOST_NUMBERED_MOVES {
        return out;
    }
    let mut crossings = FxHashMap::<_, Vec<Tick>>::default();
    for (leg, stride) in moves() {
        let earlier = crossings.entry((stride.from, stride.to)).or_default();
        if earlier.len() < 2 && !(leg.exit == RouteEnd::Harm && stride.tick == leg.last().tick) {
            let ((x, y), text) = (stride.point(CELL / 2 + 12 * earlier.len() as i32), tiles::brief(stride.tick));
            let half = 3 + 2 * text.chars().count() as i32;
            put!(
                out,
                r#"<g transform="translate({x} {y})"><rect x="-{half}" y="-5" width="{}" height="10" rx="5" "#,
                2 * half
            );
            put!(
                out,
                r##"fill="{}"/><text y="2.4" font-size="6.5" font-weight="700" text-anchor="middle" fill="#fff">"##,
                leg.colour
            );
            put!(out, "{text}</text></g>\n");
        }
        earlier.push(stride.tick);
    }
    out
}

/// The caption's markup and its height.
fn caption(timeline: &Timeline, board: &Board, legs: &[Route]) -> (String, i32) {
    let mut page = Caption { out: String::new(), y: 0 };
    if let Some(title) = timeline.level().title() {
        page.text(0, title, TITLE_LINE, 28, &format!(r#"{INK} font-size="21" font-weight="700""#));
        page.y += 4;
    }
    let outcome = if timeline.is_won() { "Won" } else { "Lost" };
    page.text(0, &format!("{outcome}: {}.", render::summary(timeline)), LINE, 19, FAINT);
    for leg in legs.iter().take(MOST_CAPTIONED_LEGS) {
        page.y += 12;
        put!(page.out, "<path {} d=\"M28 {}h24\"/>\n", stroke(leg), page.y + 14);
        page.out += &robot(leg, (12, page.y + 14), 0, 0.85);
        let story = format!("{}, ticks {} to {},", leg.name, leg.first().tick, leg.last().tick);
        for line in [story, format!("then {}", leg.exit_text)] {
            page.text(62, &line.replace(" -", " −"), LINE - 8, 19, INK);
        }
    }
    if legs.len() > MOST_CAPTIONED_LEGS {
        page.y += 8;
        page.text(62, &format!("and {} more", legs.len() - MOST_CAPTIONED_LEGS), LINE, 19, FAINT);
    }
    page.y += 8;
    page.text(0, "A number on a path is the tick of that move.", LINE, 19, FAINT);
    page.y += 14;
    for row in board.key.chunks(3) {
        for (entry, column) in row.iter().zip(0..) {
            let (x, y) = (column * CAPTION_WIDTH / 3, page.y + 15);
            put!(page.out, r##"<use href="#nv-{}" color="{}" "##, entry.sprite, entry.colour);
            put!(page.out, r#"transform="translate({} {y}) scale(.6)"/>"#, x + 12);
            put!(page.out, "<text x=\"{}\" y=\"{}\" font-size=\"12.5\" {FAINT}>{}</text>\n", x + 31, y + 4, entry.name);
        }
        page.y += 32;
    }
    (page.out, page.y)
}

struct Caption {
    out: String,
    y: i32,
}

impl Caption {
    /// Writes up to four lines of at most `width` characters, broken between words where there is a way to.
    fn text(&mut self, x: i32, text: &str, width: usize, leading: i32, style: &str) {
        let mut rest = text.trim();
        for lines_left in (0..4).rev() {
            let end =
                rest.char_indices().nth(width).map_or(rest.len(), |(end, _)| rest[..end].rfind(' ').unwrap_or(end));
            let (line, after) = rest.split_at(end);
            rest = after.trim_start();
            let more = if lines_left == 0 && !rest.is_empty() { "…" } else { "" };
            self.y += leading;
            put!(self.out, "<text x=\"{x}\" y=\"{}\" {style}>{}{more}</text>\n", self.y, Escaped(line));
            if rest.is_empty() {
                break;
            }
        }
    }
}

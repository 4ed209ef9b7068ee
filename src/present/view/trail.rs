//! The line that a leg draws on the map. It keeps to the right, so that the way back is beside the way there.

use super::markup::{CELL, centre, put};
use super::route::Route;
use crate::maze::geometry::{Cell, Tick};

/// How far from a cell's centre a straight stretch begins. The bends are in between.
const BEND: i32 = 13;

/// A move into the next cell.
pub(super) struct Stride {
    pub from: Cell,
    pub to: Cell,
    pub tick: Tick,
    side: i32,
}

impl Stride {
    /// The point on the trail that is `distance` along from the centre of the first cell.
    pub fn point(&self, distance: i32) -> (i32, i32) {
        let ((x, y), dx, dy) = (centre(self.from), self.to.x - self.from.x, self.to.y - self.from.y);
        (x + dx * distance - dy * self.side, y + dy * distance + dx * self.side)
    }
}

pub(super) fn strides(leg: &Route) -> impl Iterator<Item = Stride> {
    let side = [6, 8, 7][leg.self_number % 3];
    leg.frames
        .windows(2)
        .map(move |pair| Stride {
            from: pair[0].cell,
            to: pair[1].via.unwrap_or(pair[1].cell),
            tick: pair[1].tick,
            side,
        })
        .filter(|stride| stride.from != stride.to)
}

/// SVG path data for the leg's walk, which breaks off at each portal.
pub(super) fn path(leg: &Route) -> String {
    let (mut path, mut previous) = (String::new(), None::<Stride>);
    let pair = |(x, y)| format!("{x} {y}");
    for stride in strides(leg) {
        let start = pair(stride.point(BEND));
        match previous.filter(|previous| previous.to == stride.from) {
            Some(previous) => put!(path, "C{} {} {start}", pair(previous.point(CELL - 3)), pair(stride.point(3))),
            None => put!(path, "M{start}"),
        }
        put!(path, "L{}", pair(stride.point(CELL - BEND)));
        previous = Some(stride);
    }
    path
}

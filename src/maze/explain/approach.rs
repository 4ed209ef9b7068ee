//! Which robot comes nearest to some cells, by a breadth-first search back from them along the ways that robots can walk.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::{Cell, Heading};
use crate::maze::level::{Level, Tile};
use crate::maze::timeline::{Robot, StepId};

pub(super) struct Approach {
    pub robot: usize,
    /// Its first step that is so near, unless it never again comes as near as where it starts.
    pub step: Option<StepId>,
    pub goal: Cell,
    /// In moves, with every door open.
    pub distance: usize,
}

/// Of robots that come equally near to one of the `goals`, it is one that comes to harm, or else the `favourite`.
/// None may be able to get there.
pub(super) fn nearest(
    level: &Level,
    robots: &[Robot],
    favourite: Option<usize>,
    goals: Vec<Cell>,
    meter: &Meter,
) -> Result<Option<Approach>, Stop> {
    let mut first_visits: FxHashMap<Cell, ([bool; 2], usize, usize)> = FxHashMap::default();
    for (number, robot) in robots.iter().enumerate() {
        meter.work(robot.steps.len())?;
        for (cell, step) in robot.steps.iter().map(|step| step.cell).zip(0..).chain([(robot.first.cell, usize::MAX)]) {
            let visit = ([!robot.ending.loses(), favourite != Some(number)], number, step);
            first_visits.entry(cell).and_modify(|first| *first = visit.min(*first)).or_insert(visit);
        }
    }
    let mut seen: FxHashSet<Cell> = goals.iter().copied().collect();
    let (mut frontier, mut distance): (Vec<_>, _) = (goals.into_iter().map(|goal| (goal, goal)).collect(), 0);
    while !frontier.is_empty() {
        meter.work(8 * frontier.len())?;
        meter.afford((seen.len() + first_visits.len()) * 64)?;
        let visits = frontier.iter().filter_map(|&(cell, goal)| Some((*first_visits.get(&cell)?, goal)));
        if let Some(((_, robot, step), goal)) = visits.min_by_key(|&(visit, _)| visit) {
            return Ok(Some(Approach {
                robot,
                step: (step < usize::MAX).then_some(StepId { robot, step }),
                goal,
                distance,
            }));
        }
        for (cell, goal) in std::mem::take(&mut frontier) {
            let mut before = Vec::from(Heading::ALL.map(|heading| cell.ahead(heading)));
            // No robot walks on from a portal.
            before.retain(|&cell| !matches!(level.tile(cell), Tile::Wall | Tile::Lava | Tile::Portal { .. }));
            if let Tile::Destination { letter } = level.tile(cell) {
                meter.work(level.width() * level.height())?;
                before.extend(level.cells().filter(|&(_, tile)| tile == Tile::Portal { letter }).map(|(cell, _)| cell));
            }
            frontier.extend(before.into_iter().filter(|&cell| seen.insert(cell)).map(|cell| (cell, goal)));
        }
        distance += 1;
    }
    Ok(None)
}

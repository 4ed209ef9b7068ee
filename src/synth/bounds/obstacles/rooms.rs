//! The parts of the map between which no robot and no box can pass, and how many selves each can hold at one tick.

use rustc_hash::{FxHashMap, FxHashSet};

use super::flood::{self, Flood, around};
use crate::base::limits::Stop;
use crate::maze::analysis::trial::DAWN;
use crate::maze::geometry::Cell;
use crate::synth::bounds::tuning::TUNING;
use crate::synth::problem::Problem;

#[derive(Clone, Copy, Default)]
pub(super) struct Room {
    pub starts: usize,
    /// There is no such bound where a tile leads back, or copies can be copied without end.
    pub most_selves: Option<usize>,
}

/// The connected components of the cells that robots visit or reach for, with portals as links both ways.
pub(super) struct Rooms {
    /// A start from which each cell can be come to. It is empty if there is only one.
    found_from: FxHashMap<Cell, u32>,
    /// A union-find forest on the starts. A room is known by the number of its first.
    leaders: Vec<u32>,
    /// By the number of each start. Those that lead no room have none in it.
    pub all: Vec<Room>,
}

/// The cells on which a robot can be after it has stood on `cell`.
pub(super) fn exits(problem: &Problem, flood: &Flood, cell: Cell) -> Vec<Cell> {
    let landings = flood.stood.get(&cell).and_then(|_| flood::landings(problem, cell, DAWN));
    landings.into_iter().flatten().map(|(exit, _)| exit).collect()
}

impl Rooms {
    pub fn new(problem: &Problem, flood: &Flood) -> Result<Rooms, Stop> {
        let Problem { level, ref analysis, meter, .. } = *problem;
        let starts = &level.index().starts;
        let leaders = (0..starts.len() as u32).collect();
        let empty = Room { starts: 0, most_selves: Some(0) };
        let mut rooms = Rooms { found_from: FxHashMap::default(), leaders, all: vec![empty; starts.len()] };
        let mut open: Vec<_> = starts.iter().copied().zip(0..).filter(|_| starts.len() > 1).collect();
        while let Some((cell, start)) = open.pop() {
            meter.work(4)?;
            meter.afford(flood.bytes())?;
            if let Some(&other) = rooms.found_from.get(&cell) {
                let [one, two] = [start, other].map(|start| rooms.leader(start));
                for member in [one, two, start, other] {
                    rooms.leaders[member as usize] = one.min(two);
                }
                continue;
            }
            rooms.found_from.insert(cell, start);
            let is_linked = |&next: &Cell| flood.visits(next) || (flood.visits(cell) && level.tile(next).takes_boxes());
            let links = around(cell).into_iter().filter(is_linked).chain(exits(problem, flood, cell));
            open.extend(links.map(|next| (next, start)));
        }
        // A robot's life is one run in tick order, and one more for each rewind. Each stands on one cell at a tick.
        for (&cell, start) in starts.iter().zip(0..) {
            let copies = match analysis.has_copies() {
                false => Some(1),
                true if level.rewinds() > 0 || starts.len() > TUNING.starts_with_copies => None,
                true => most_copies(problem, flood, cell, TUNING.copy_depth)?,
            };
            let leader = rooms.leader(start);
            rooms.leaders[start as usize] = leader;
            let room = &mut rooms.all[leader as usize];
            let selves = copies.map(|copies| copies.saturating_mul(level.rewinds() as usize + 1));
            room.starts += 1;
            room.most_selves = room.most_selves.zip(selves).map(|(so_far, more)| so_far.saturating_add(more));
        }
        for &cell in flood.stood.keys().filter(|&&cell| analysis.earliest_landing(cell).is_some()) {
            let room = rooms.of(cell).unwrap_or(0);
            rooms.all[room].most_selves = None;
        }
        Ok(rooms)
    }

    fn leader(&self, mut start: u32) -> u32 {
        while self.leaders[start as usize] != start {
            start = self.leaders[start as usize];
        }
        start
    }

    /// The room of a cell that a robot visits or reaches for. Any other may have none.
    pub fn of(&self, cell: Cell) -> Option<usize> {
        let start = if self.leaders.len() == 1 { 0 } else { *self.found_from.get(&cell)? };
        Some(self.leader(start) as usize)
    }

    /// All rooms as one.
    pub fn whole(&self) -> Room {
        let most_selves = self.all.iter().try_fold(0_usize, |sum, room| Some(sum.saturating_add(room.most_selves?)));
        Room { starts: self.leaders.len(), most_selves }
    }
}

/// How many robots one on `from` can become, with no rewinds. It enters one copying portal first, if any, and then
/// each copy does so by itself. There is no answer if that can go on more than `depth` times.
fn most_copies(problem: &Problem, flood: &Flood, from: Cell, depth: u32) -> Result<Option<usize>, Stop> {
    let (mut most, mut seen, mut open) = (1, FxHashSet::from_iter([from]), vec![from]);
    let mut first_exits = Vec::new();
    while let Some(cell) = open.pop() {
        problem.meter.work(8)?;
        for exits in around(cell).map(|next| exits(problem, flood, next)) {
            match exits[..] {
                [exit] => open.extend(seen.insert(exit).then_some(exit)),
                [first, ..] if !first_exits.contains(&first) => {
                    first_exits.push(first);
                    let mut sum = 0_usize;
                    for exit in exits {
                        let Some(depth) = depth.checked_sub(1) else { return Ok(None) };
                        let Some(copies) = most_copies(problem, flood, exit, depth)? else { return Ok(None) };
                        sum = sum.saturating_add(copies);
                    }
                    most = most.max(sum);
                }
                _ => {}
            }
        }
    }
    Ok(Some(most))
}

//! Says what made a graph grow, and what would help, in the level's own terms.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::base::text::grouped;
use crate::engine::unroll::Graph;
use crate::maze::geometry::Cell;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{Move, Passage, Vehicle};
use crate::maze::rules::facts::{Fact, WorldEvent};

/// A graph with fewer forks than one in this many moves has grown by the length of its runs, not by their number.
const MOVES_PER_FORK: usize = 50;
/// A way back that fewer runs have come to is not yet what they part over.
const MANY_RUNS: usize = 100;

/// How often each way of multiplying runs or robots has been taken.
#[derive(Default)]
pub(super) struct Growth {
    ways_back: FxHashMap<Option<Cell>, usize>,
    copies: FxHashMap<Cell, usize>,
}

impl Growth {
    pub fn note(&mut self, moved: &Move, passage: &Passage) {
        if passage.state.tick < moved.state.tick {
            let tile = Some(moved.state.cell).filter(|_| passage.vehicle != Some(Vehicle::Rewind));
            *self.ways_back.entry(tile).or_default() += 1;
        } else if passage.arrivals().nth(1).is_some() {
            *self.copies.entry(moved.state.cell).or_default() += 1;
        }
    }

    pub fn advice(&self, level: &Level, graph: &Graph<Fact, WorldEvent>, moves: usize) -> String {
        let robot = if level.index().starts.len() == 1 { "the robot" } else { "a robot" };
        let shorter =
            if level.deadline().is_some() { "lower its energy" } else { "lower its energy or set a deadline" };
        let has_many_runs = graph.forked_facts().count() * MOVES_PER_FORK > moves;
        match (most(self.ways_back.iter()).filter(|&(_, times)| times >= MANY_RUNS), most(self.copies.iter())) {
            (Some((Some(cell), times)), _) if has_many_runs => {
                let tile = if matches!(level.tile(cell), Tile::TimeGate { .. }) { "time gate" } else { "time portal" };
                format!("{robot} can pass the {tile} at {cell} on {} different runs; {shorter}", grouped(times))
            }
            (Some((None, times)), _) if has_many_runs => {
                format!("{robot} can rewind on {} different runs; give it fewer rewinds, or {shorter}", grouped(times))
            }
            (_, Some((cell, times))) if !has_many_runs || times * MOVES_PER_FORK > moves => {
                format!(
                    "the portal at {cell} copies {robot} {} times or more; give the portal one destination, or {shorter}",
                    grouped(times)
                )
            }
            _ if has_many_runs => format!("{}; {shorter}", busiest_fork(level, graph)),
            _ => format!("{robot} takes {} actions or more; {shorter}", grouped(moves)),
        }
    }
}

fn most<'c, K: Copy + Ord + 'c>(counts: impl Iterator<Item = (&'c K, &'c usize)>) -> Option<(K, usize)> {
    counts.map(|(&key, &count)| (key, count)).max_by_key(|&(key, count)| (count, Reverse(key)))
}

/// Names what runs most often part over.
pub(crate) fn busiest_fork(level: &Level, graph: &Graph<Fact, WorldEvent>) -> String {
    let mut forks = FxHashMap::<Fact, usize>::default();
    graph.forked_facts().for_each(|fact| *forks.entry(fact.retimed(|_| 0)).or_default() += 1);
    let door_where = |is_it: &dyn Fn(Tile) -> bool| {
        let door = level.index().doors.iter().find(|&&cell| is_it(level.tile(cell)));
        door.map_or("a door".into(), |cell| format!("the door at {cell}"))
    };
    let subject = match most(forks.iter()) {
        None => return "there is one run, and it is long".into(),
        Some((Fact::Box { cell, .. } | Fact::Clash { cell, .. }, _)) => format!("whether a box is on {cell}"),
        Some((Fact::Bit { bit }, _)) => {
            door_where(&|tile| matches!(tile, Tile::HiddenDoor { bit: its, .. } if its == bit))
        }
        Some((Fact::Signal { signal, .. }, _)) => door_where(
            &|tile| matches!(tile, Tile::OpeningDoor { signal: its } | Tile::ClosingDoor { signal: its } if its == signal),
        ),
    };
    format!("runs part at {} points, most often over {subject}", grouped(forks.values().sum()))
}

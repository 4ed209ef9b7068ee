//! A graph's trace, indexed for the atoms that ask where robots are and what they run.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::engine::unroll::NodeId;
use crate::maze::geometry::{Cell, Tick, repeats_at};
use crate::maze::reduce::lives::Lives;
use crate::maze::reduce::trace::{Trace, Visit};

#[derive(Default)]
pub(crate) struct Whereabouts {
    /// The visits of one moment, by tick.
    moments: FxHashMap<Tick, Vec<Visit>>,
    ticks: Vec<Tick>,
    /// Those of idle robots, which last.
    stays: Vec<Visit>,
    visitors: FxHashMap<Cell, Vec<NodeId>>,
    runners: FxHashMap<u32, Vec<NodeId>>,
    /// From the first query in a robot's own time on.
    pub lives: OnceLock<Lives>,
}

fn push_new(nodes: &mut Vec<NodeId>, node: NodeId) {
    if nodes.last() != Some(&node) {
        nodes.push(node);
    }
}

impl Whereabouts {
    pub fn new(trace: Trace, meter: &Meter) -> Result<Whereabouts, Stop> {
        let mut index =
            Whereabouts { lives: trace.lives.map_or_else(OnceLock::new, OnceLock::from), ..Whereabouts::default() };
        for visit in trace.visits {
            meter.work(2)?;
            meter.hold_items::<Visit>(1)?;
            push_new(index.visitors.entry(visit.cell).or_default(), visit.node);
            if visit.count == 1 {
                index.moments.entry(visit.tick).or_insert_with(|| Vec::with_capacity(1)).push(visit);
            } else {
                index.stays.push(visit);
            }
        }
        for (line, node) in trace.lines {
            meter.work(1)?;
            push_new(index.runners.entry(line).or_default(), node);
        }
        index.ticks = index.moments.keys().copied().collect();
        index.ticks.order();
        Ok(index)
    }

    pub fn visitors(&self, cell: Cell) -> &[NodeId] {
        self.visitors.get(&cell).map_or(&[], Vec::as_slice)
    }

    pub fn runners(&self, line: u32) -> &[NodeId] {
        self.runners.get(&line).map_or(&[], Vec::as_slice)
    }

    /// The work of one call of [`at`](Whereabouts::at) or [`next_change`](Whereabouts::next_change).
    pub fn cost(&self, tick: Tick) -> usize {
        1 + self.stays.len() + self.moments.get(&tick).map_or(0, Vec::len)
    }

    /// Each visit that includes `tick`, with the numbers of its repeats that fall on it.
    pub fn at(&self, tick: Tick) -> impl Iterator<Item = (&Visit, Range<u32>)> {
        let moments = self.moments.get(&tick).into_iter().flatten().map(|visit| (visit, 0..1));
        moments.chain(
            self.stays
                .iter()
                .map(move |stay| (stay, repeats_at(stay.tick, stay.stride, stay.count, tick)))
                .filter(|(_, repeats)| !repeats.is_empty()),
        )
    }

    /// The next tick at which who is where may differ from `tick`, in `cell` or else anywhere.
    pub fn next_change(&self, tick: Tick, cell: Option<Cell>) -> Option<Tick> {
        let soon = tick.saturating_add(1);
        let by_moments = self.ticks.get(self.ticks.partition_point(|&at| at < tick)).map(|&at| at.max(soon));
        let by_stay = |stay: &Visit| {
            let end = stay.tick + Tick::from(stay.count - 1) * stay.stride;
            let (first, last) = (stay.tick.min(end), stay.tick.max(end));
            let within = if stay.stride == 1 { last + 1 } else { soon };
            (tick <= last).then_some(if tick < first { first } else { within })
        };
        self.stays
            .iter()
            .filter(|stay| cell.is_none_or(|cell| cell == stay.cell))
            .filter_map(by_stay)
            .chain(by_moments)
            .min()
    }
}

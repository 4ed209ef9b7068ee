//! Decides whether some program wins at a cost within a bound, by a best-first AND/OR search that can be paused.
//!
//! A *region* is an A* search from one belief through the steps that leave one belief. A step that leaves several is
//! a *fork*, which is solved once a region from each of them is. Forks wait in their region's queue like any step.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::mem::take;

use itertools::Itertools;
use la_arena::{Arena, Idx, RawIdx};
use rustc_hash::FxHashMap;

use super::belief::{Belief, HashedBelief, MOST_BRANCHES, Order, Orders, SubBelief, Successors};
use super::config::{NoveltyCounts, PLAIN, Penalty, SearchConfig};
use super::context::SearchContext;
use crate::base::limits::Stop;
use crate::synth::problem::restriction::Worlds;

/// The most forks on one way through a program. It bounds the recursion here and in the printer.
const MOST_FORKS: u32 = 300;
const MOST_FREED_IN_PLACE: usize = 16 << 20;

/// The region that holds only the forks with which the search begins.
pub(super) const OUTERMOST: Idx<Region> = Idx::from_raw(RawIdx::from_u32(0));

pub(super) enum SearchStatus {
    Unfinished,
    Found,
    /// No program wins within the bound.
    Refuted,
    /// Nothing was found, but a wider search might.
    TooNarrow,
    /// Nothing was found, and no width would prove that there is nothing.
    Inconclusive,
}

/// A step from a node. A region's first node and the search's first fork have none.
#[derive(Clone, Copy)]
pub(super) struct SearchEdge {
    pub from: Idx<SearchNode>,
    pub orders: Orders,
}

pub(super) struct SearchNode {
    pub belief: HashedBelief,
    pub depth: u32,
    pub edge: Option<SearchEdge>,
    penalty: Penalty,
}

/// It has a region for each part of its step's successors, in order. A step that ends the program has none.
pub(super) struct Fork {
    pub edge: Option<SearchEdge>,
    pub regions: Vec<Idx<Region>>,
    delay: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Fork(Idx<Fork>),
    Node(Idx<SearchNode>),
}

/// The weighted guess at the whole cost, and then the guess at what is left.
type Rank = (u64, u32);

/// It has failed when it is not solved and its queue is empty.
#[derive(Default)]
pub(super) struct Region {
    pub solved_by: Option<Idx<Fork>>,
    queue: BinaryHeap<Reverse<(Rank, Item)>>,
    /// That of its first node.
    depth: u32,
    owes_timeline: bool,
    energy_only_helps: bool,
    /// The forks on the way here that met no new hidden bit.
    time_forks: u32,
    /// The least depth of each belief. Where the dominance rule doesn't apply, the depth is in the key.
    seen: FxHashMap<(HashedBelief, u32), u32>,
    novelty: NoveltyCounts,
}

pub(super) struct Search<'s> {
    pub context: &'s SearchContext<'s>,
    pub bound: u32,
    config: SearchConfig,
    pub nodes: Arena<SearchNode>,
    pub forks: Arena<Fork>,
    pub regions: Arena<Region>,
    region_of: FxHashMap<(HashedBelief, u32), Idx<Region>>,
    was_narrowed: bool,
    was_cut: bool,
    /// The steps taken by scenarios.
    pub effort: u64,
    pub bytes: usize,
}

impl Drop for Search<'_> {
    /// Freeing millions of beliefs takes longer than a call may overrun its time-out, so a thread does it. Where there
    /// are no threads, the failed spawn frees them here.
    fn drop(&mut self) {
        if self.bytes > MOST_FREED_IN_PLACE {
            let parts =
                (take(&mut self.nodes), take(&mut self.forks), take(&mut self.regions), take(&mut self.region_of));
            _ = std::thread::Builder::new().spawn(move || drop(parts));
        }
    }
}

impl<'s> Search<'s> {
    pub fn new(
        context: &'s SearchContext<'s>,
        first: Option<Successors>,
        bound: u32,
        config: SearchConfig,
    ) -> Search<'s> {
        let mut search = Search {
            context,
            bound,
            config,
            nodes: Arena::new(),
            forks: Arena::new(),
            regions: Arena::from_iter([Region { owes_timeline: true, ..Region::default() }]),
            region_of: FxHashMap::default(),
            was_narrowed: false,
            was_cut: false,
            effort: 0,
            bytes: 0,
        };
        if let Some(Successors { parts, has_timeline }) = first {
            search.add_forks(OUTERMOST, None, parts, context.problem.worlds.without(has_timeline), 0, false);
        }
        search
    }

    /// Goes on for about `effort` more.
    pub fn run(&mut self, effort: u64) -> Result<SearchStatus, Stop> {
        let until = self.effort + effort;
        while self.regions[OUTERMOST].solved_by.is_none() {
            if self.regions[OUTERMOST].queue.is_empty() {
                return Ok(match (self.was_narrowed, self.was_cut) {
                    (true, _) => SearchStatus::TooNarrow,
                    (_, true) => SearchStatus::Inconclusive,
                    _ => SearchStatus::Refuted,
                });
            }
            if self.effort >= until {
                return Ok(SearchStatus::Unfinished);
            }
            self.advance(OUTERMOST, 0)?;
        }
        Ok(SearchStatus::Found)
    }

    /// Works on the best item of a region that lies `nesting` forks deep.
    fn advance(&mut self, region: Idx<Region>, nesting: u32) -> Result<(), Stop> {
        self.context.meter.work(4)?;
        match self.regions[region].queue.pop() {
            Some(Reverse((_, Item::Node(node)))) => self.expand(region, node)?,
            Some(Reverse((_, Item::Fork(_)))) if nesting > MOST_FORKS => self.was_cut = true,
            Some(Reverse((_, Item::Fork(fork)))) => {
                if let Some(Some((_, hardest))) = self.prospects(fork) {
                    self.advance(hardest, nesting + 1)?;
                }
                self.requeue(region, fork);
            }
            None => {}
        }
        if self.regions[region].solved_by.is_some() || self.regions[region].queue.is_empty() {
            let Region { queue, seen, novelty, .. } = &mut self.regions[region];
            (*queue, *seen, *novelty) = Default::default();
        }
        Ok(())
    }

    /// `None` if a region of `fork` has failed. Otherwise its rank and the region to work on, unless all are solved.
    ///
    /// The region that owes a timeline comes first: the bound limits it, but not branches that never run.
    fn prospects(&self, fork: Idx<Fork>) -> Option<Option<(Rank, Idx<Region>)>> {
        let (mut worst, mut hardest) = ((0, 0), None);
        for &number in &self.forks[fork].regions {
            let region = &self.regions[number];
            if region.solved_by.is_none() {
                let &Reverse((rank, _)) = region.queue.peek()?;
                worst = worst.max(rank);
                hardest = hardest.max(Some((region.owes_timeline, rank, number)));
            }
        }
        Some(hardest.map(|(.., number)| ((worst.0 + self.forks[fork].delay, worst.1), number)))
    }

    fn requeue(&mut self, region: Idx<Region>, fork: Idx<Fork>) {
        match self.prospects(fork) {
            Some(Some((rank, _))) => self.regions[region].queue.push(Reverse((rank, Item::Fork(fork)))),
            Some(None) => _ = self.regions[region].solved_by.get_or_insert(fork),
            None => {}
        }
    }

    fn expand(&mut self, region: Idx<Region>, node: Idx<SearchNode>) -> Result<(), Stop> {
        let (belief, depth) = (self.nodes[node].belief.clone(), self.nodes[node].depth);
        if self.regions[region].seen.get(&self.key(region, &belief, depth)).is_some_and(|&least| least < depth) {
            return Ok(());
        }
        if !self.config.admits(self.context, &belief, &mut self.regions[region].novelty) {
            self.was_narrowed = true;
            return Ok(());
        }
        let options = belief.options(self.context, |order, states| {
            let is_allowed = self.config.allows(self.context, order, states);
            self.was_narrowed |= !is_allowed;
            is_allowed
        });
        if options.len() > MOST_BRANCHES {
            self.was_cut = true;
            return Ok(());
        }
        for mut number in 0..options.iter().map(Vec::len).product() {
            let mut orders = [Order::Stop; MOST_BRANCHES];
            for (order, options) in orders.iter_mut().zip(&options) {
                (*order, number) = (options[number % options.len()], number / options.len());
            }
            self.effort += belief.scenarios.iter().map(|scenario| scenario.robots.len() as u64).sum::<u64>();
            // The allocator rounds each of a belief's small lists up.
            self.context.meter.afford(self.bytes + self.bytes / 8)?;
            let Some(Successors { mut parts, has_timeline }) =
                belief.after(self.context, &orders, depth, self.bound)?
            else {
                continue;
            };
            let (edge, owes_timeline) =
                (Some(SearchEdge { from: node, orders }), belief.owes_timeline.without(has_timeline));
            if parts.len() != 1 {
                let meets_bit = parts.iter().any(|part| part.belief.bits_met() > belief.bits_met());
                let is_time_fork = !parts.is_empty() && !meets_bit && self.context.analysis.is_reactive();
                self.add_forks(region, edge, parts, owes_timeline, depth + 1, is_time_fork);
            } else if let Some(part) = parts.pop().filter(|part| owes_timeline.without(part.can_win).is_empty()) {
                self.add_node(
                    region,
                    HashedBelief::from(Belief { owes_timeline, ..part.belief }),
                    part.estimate,
                    depth + 1,
                    edge,
                );
            }
            if self.regions[region].solved_by.is_some() {
                break;
            }
        }
        Ok(())
    }

    fn key(&self, region: Idx<Region>, belief: &HashedBelief, depth: u32) -> (HashedBelief, u32) {
        let tells_depths_apart = !self.regions[region].energy_only_helps && self.config.width.is_none();
        (belief.clone(), if tells_depths_apart { depth } else { 0 })
    }

    fn add_node(
        &mut self,
        region: Idx<Region>,
        belief: HashedBelief,
        estimate: u32,
        depth: u32,
        edge: Option<SearchEdge>,
    ) {
        let (key, region) = (self.key(region, &belief, depth), &mut self.regions[region]);
        match region.seen.entry(key) {
            Entry::Occupied(least) if *least.get() <= depth => {
                self.was_cut |= *least.get() < depth && !region.energy_only_helps;
                return;
            }
            entry => {
                self.was_cut |= matches!(entry, Entry::Occupied(_)) && !region.energy_only_helps;
                entry.insert_entry(depth);
            }
        }
        let step = edge.map(|edge| (&*self.nodes[edge.from].belief, self.nodes[edge.from].penalty, edge.orders));
        let penalty = self.config.penalty(self.context, &belief, step);
        let taken = if self.config.commits { depth - region.depth } else { depth };
        let rank = (self.config.weigh(taken, estimate, penalty), estimate);
        self.bytes += belief.bytes() + 2 * size_of::<(SearchNode, Rank, Item, [usize; 7])>();
        let node = self.nodes.alloc(SearchNode { belief, depth, edge, penalty });
        region.queue.push(Reverse((rank, Item::Node(node))));
    }

    /// Adds a fork for each way to give every owed timeline to a part that could have it.
    fn add_forks(
        &mut self,
        region: Idx<Region>,
        edge: Option<SearchEdge>,
        parts: Vec<SubBelief>,
        owed: Worlds,
        depth: u32,
        in_time: bool,
    ) {
        let time_forks = self.regions[region].time_forks + u32::from(in_time);
        if !self.config.allows_time_forks(time_forks) {
            self.was_narrowed = true;
            return;
        }
        let parts = &parts;
        let debtors_in = |world| (0..parts.len()).filter(move |&at| parts[at].can_win.contains(world));
        // The product of no lists has one member.
        for debtors in owed.iter().map(debtors_in).multi_cartesian_product() {
            let region_for = |(at, part): (usize, &SubBelief)| {
                let owes = owed.iter().zip(&debtors).filter_map(|(world, &debtor)| (debtor == at).then_some(world));
                let belief = HashedBelief::from(Belief { owes_timeline: owes.collect(), ..part.belief.clone() });
                self.region_from(belief, part.estimate, depth, time_forks)
            };
            let regions = parts.iter().enumerate().map(region_for).collect();
            self.bytes += 4 * size_of::<Fork>();
            let fork =
                self.forks.alloc(Fork { edge, regions, delay: u64::from(in_time) * self.config.fork_delay * PLAIN });
            self.requeue(region, fork);
        }
    }

    fn region_from(&mut self, belief: HashedBelief, estimate: u32, depth: u32, time_forks: u32) -> Idx<Region> {
        let place = match self.region_of.entry((belief.clone(), depth)) {
            Entry::Occupied(known) => return *known.get(),
            Entry::Vacant(place) => place,
        };
        let (owes_timeline, energy_only_helps) =
            (!belief.owes_timeline.is_empty(), self.context.energy_only_helps(&belief.scenarios));
        let region = Region { depth, owes_timeline, energy_only_helps, time_forks, ..Region::default() };
        let region = *place.insert(self.regions.alloc(region));
        self.bytes += 4 * size_of::<Region>();
        self.add_node(region, belief, estimate, depth, None);
        region
    }
}

//! Proves a target out of reach by counting ticks, selves and boxes: a label-correcting search for earliest arrival
//! times, which alternates with bounds on when each door can open.
//!
//! The invariant is that no robot of a won timeline stands on a cell before its bound. At first every door is taken to
//! be open at all times, so that loops which cause themselves are allowed for, and the invariant holds. Given that, a
//! signal is not on before one of its causes can be reached, nor ever if it takes more selves or boxes at one tick than
//! there can be. So the next round, which keeps each door shut until then, has the invariant too, and it is sound to
//! stop after any round. A rewind returns to a cell and a tick that were reached before, so it lowers no bound.
//!
//! A target with no bound is stood on in no won timeline. Then none is won, and so no program wins.

use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::tuning::TUNING;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::maze::analysis::trial::{self, DAWN};
use crate::maze::geometry::{Cell, Heading, Tick};
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{self, State};
use crate::maze::rules::facts::{Fact, Trigger};
use crate::maze::rules::terrain::{self, Condition};
use crate::synth::problem::Problem;
use crate::synth::problem::restriction::World;

const NEVER: Tick = Tick::MAX;

/// Why a door is not passed, or not sooner.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hindrance {
    NoSource { signal: u32 },
    Selves { signal: u32, needed: usize },
    Boxes { signal: u32, needed: usize, from: Tick },
    Timer { signal: u32 },
    Unseen { bit: u32 },
    Shut { at: Tick, reached: Tick },
    Deadline { reached: Tick },
    Leaves,
}

#[derive(Clone, Copy)]
struct Arrival {
    tick: Tick,
    /// The last door that a lack of boxes kept shut on the way.
    held_up_by: Option<Hindrance>,
}

pub(crate) struct Obstacles<'l> {
    problem: &'l Problem<'l>,
    level: &'l Level,
    /// Where robots stand, before any jump.
    stood: FxHashMap<Cell, Tick>,
    /// Where they are, after it.
    arrivals: FxHashMap<Cell, Arrival>,
    barred: FxHashMap<Cell, (Hindrance, Option<Hindrance>)>,
    /// For each signal with a door, a tick before which it is not on, and why if a sentence can say so.
    first_on: FxHashMap<u32, (Tick, Option<Hindrance>)>,
    sources: FxHashMap<u32, Vec<Cell>>,
    unseen_bits: FxHashSet<u32>,
    /// How many selves can be in the world at one tick, unless tiles that lead back or copies leave that open.
    most_selves: Option<usize>,
}

impl<'l> Obstacles<'l> {
    /// With `is_blind`, the robots know of hidden bits only what they see.
    pub fn new(problem: &'l Problem<'l>, is_blind: bool) -> Result<Obstacles<'l>, Stop> {
        let Problem { level, ref analysis, meter, .. } = *problem;
        let mut sources = FxHashMap::<_, Vec<_>>::default();
        for (cell, tile) in level.cells() {
            meter.work(1)?;
            if let Some((signal, _, _)) =
                action::trigger(tile, Action::Forward, true).filter(|it| it.1 != Trigger::Clear)
                && level.index().signals[&signal].can_be_on()
            {
                meter.push(sources.entry(signal).or_default(), cell)?;
            }
        }
        // Where nothing reacts, each value of a bit has its timeline, and a robot that can't see the bit acts alike in
        // both. So the first time that it steps where the bit matters, one of them is lost.
        let mut unseen_bits = FxHashSet::default();
        if is_blind && !analysis.is_reactive() && !level.bumps() {
            unseen_bits.extend(level.index().bits.keys());
            for &cell in &level.index().doors {
                if let Condition::When(Fact::Bit { bit }, _) = terrain::looks_closed(level, cell, 0) {
                    unseen_bits.remove(&bit);
                }
            }
        }
        let travels = analysis.has_copies() || analysis.tile_goes_back();
        let most_selves = (!travels).then(|| level.index().starts.len().saturating_mul(level.rewinds() as usize + 1));
        let (stood, arrivals, barred, first_on) = Default::default();
        let mut obstacles =
            Obstacles { problem, level, stood, arrivals, barred, first_on, sources, unseen_bits, most_selves };
        for _ in 0..TUNING.arrival_rounds {
            obstacles.spread(meter)?;
            let signals: FxHashSet<_> =
                level.index().doors.iter().filter_map(|&cell| obstacles.opened_by(cell)).collect();
            let bound = |signal| Ok((signal, obstacles.opening(signal, meter)?));
            let first_on = signals.into_iter().map(bound).collect::<Result<_, Stop>>()?;
            if std::mem::replace(&mut obstacles.first_on, first_on) == obstacles.first_on {
                break;
            }
        }
        meter.hold_items::<(Cell, Tick, Cell, Arrival)>(obstacles.arrivals.len())?;
        Ok(obstacles)
    }

    pub fn can_be_reached(&self, cell: Cell) -> bool {
        self.stood.contains_key(&cell)
    }

    fn spread(&mut self, meter: &Meter) -> Result<(), Stop> {
        let start = Arrival { tick: 0, held_up_by: None };
        let mut queue: VecDeque<_> = self.level.index().starts.iter().map(|&cell| (cell, start)).collect();
        (self.stood, self.arrivals, self.barred) = Default::default();
        while let Some((from, arrival)) = queue.pop_front() {
            meter.work(8)?;
            meter.afford(self.arrivals.len() * 4 * size_of::<(Cell, Arrival)>())?;
            if self.arrivals.get(&from).is_some_and(|known| known.tick <= arrival.tick) {
                continue;
            }
            self.arrivals.insert(from, arrival);
            for cell in Heading::ALL.map(|heading| from.ahead(heading)).into_iter().chain([from]) {
                let Some(stand) = self.stand(cell, arrival) else { continue };
                let Some(landings) = self.landings(cell, stand.tick) else { continue };
                if landings.is_empty() {
                    self.barred.insert(cell, (Hindrance::Leaves, None));
                }
                self.stood.entry(cell).and_modify(|tick| *tick = stand.tick.min(*tick)).or_insert(stand.tick);
                queue.extend(landings.into_iter().map(|(cell, tick)| (cell, Arrival { tick, ..stand })));
            }
        }
        Ok(())
    }

    /// Where a robot that stands on `cell` at `tick` or later can be after that action, each with the earliest tick. It
    /// is `None` if standing there is a use, which it then is at any later tick too.
    fn landings(&self, cell: Cell, tick: Tick) -> Option<Vec<(Cell, Tick)>> {
        let Problem { restriction, ref analysis, .. } = *self.problem;
        if action::ride(self.level.tile(cell)).is_none() {
            return Some(vec![(cell, tick)]);
        }
        let robot = action::starts(restriction.level_in(World::Deprived)).next()?;
        let sleep = trial::unscripted(State { cell, tick: tick - 1, energy: 1, ..robot }, Action::Sleep);
        let Some(passage) = trial::unharmed(self.level, &sleep, 1).0 else { return Some(Vec::new()) };
        // A robot that stays on a tile rides it again and again.
        let earliest = analysis.earliest_landing(cell).map_or(NEVER, |tick| tick.max(DAWN));
        let landings = passage.arrivals().map(|arrival| (arrival.cell, arrival.tick.min(earliest)));
        (!restriction.is_use(World::Deprived, &sleep, &passage.state)).then(|| landings.collect())
    }

    /// The earliest that a robot which is beside `cell` from `beside` on stands on it unharmed.
    fn stand(&mut self, cell: Cell, beside: Arrival) -> Option<Arrival> {
        if self.problem.restriction.is_off_limits(cell) {
            return None;
        }
        // After a tile that leads back without end, ticks are no longer counted.
        let mut stand = Arrival { tick: if beside.tick < DAWN / 2 { DAWN } else { beside.tick + 1 }, ..beside };
        let mut hindrance = None;
        match (terrain::deadly(self.level, cell, stand.tick), self.level.tile(cell).changes_at()) {
            (Condition::Fixed(true), Some(at)) if at > stand.tick => stand.tick = at,
            (Condition::Fixed(true), Some(at)) => hindrance = Some(Hindrance::Shut { at, reached: stand.tick }),
            (Condition::Fixed(true), None) => return None,
            (Condition::When(Fact::Bit { bit }, _), _) if self.unseen_bits.contains(&bit) => {
                hindrance = Some(Hindrance::Unseen { bit });
            }
            (Condition::When(Fact::Signal { signal, .. }, false), _) => match self.first_on.get(&signal) {
                Some(&(NEVER, why)) => hindrance = why,
                Some(&(tick, why)) if tick > stand.tick => {
                    stand = Arrival { tick, held_up_by: why.or(stand.held_up_by) }
                }
                _ => {}
            },
            _ => {}
        }
        let is_late = self.level.deadline().is_some_and(|deadline| stand.tick > deadline);
        let Some(why) = hindrance.or(is_late.then_some(Hindrance::Deadline { reached: stand.tick })) else {
            return Some(stand);
        };
        self.barred.insert(cell, (why, stand.held_up_by));
        None
    }

    /// A tick before which no robot stands in a door that `signal` opens.
    fn opening(&self, signal: u32, meter: &Meter) -> Result<(Tick, Option<Hindrance>), Stop> {
        let (tick, mut at_once) = (self.first_cause(signal, TUNING.gate_depth, meter)?, FxHashSet::default());
        if tick == NEVER {
            return Ok((NEVER, Some(Hindrance::NoSource { signal })));
        }
        let Some(most_selves) = self.most_selves else { return Ok((tick, None)) };
        self.add_needed_at_once(signal, TUNING.gate_depth, &mut at_once, meter)?;
        let held_by = |is_it: fn(Tile) -> bool| {
            let has_only_those = |signal: &&u32| {
                self.level.index().signals[signal].gates.is_empty()
                    && self
                        .sources
                        .get(signal)
                        .is_some_and(|cells| cells.iter().all(|&cell| is_it(self.level.tile(cell))))
            };
            at_once.iter().filter(has_only_those).count()
        };
        let needed = held_by(|tile| matches!(tile, Tile::Button { .. })) + 1;
        if needed > most_selves {
            return Ok((NEVER, Some(Hindrance::Selves { signal, needed })));
        }
        for &timed in at_once.iter().filter(|_| most_selves == 1) {
            if self.runs_out_on_the_way(timed, signal, meter)? {
                return Ok((NEVER, Some(Hindrance::Timer { signal: timed })));
            }
        }
        // The boxes in play at a tick are those that have left their places by then, and one for each rewind.
        let needed = held_by(|tile| matches!(tile, Tile::Plate { .. }));
        let mut freed: Vec<_> = self.level.index().boxes.iter().map(|&cell| self.first_reach(cell)).collect();
        meter.work(4 * freed.len())?;
        freed.order();
        let from_the_map = needed.saturating_sub(most_selves - self.level.index().starts.len());
        let from = from_the_map.checked_sub(1).map_or(DAWN, |last| freed.get(last).copied().unwrap_or(NEVER));
        Ok(if from > tick { (from, Some(Hindrance::Boxes { signal, needed, from })) } else { (tick, None) })
    }

    /// Whether only timed buttons turn `timed` on, and none for long enough to walk from it into a door of `signal`.
    fn runs_out_on_the_way(&self, timed: u32, signal: u32, meter: &Meter) -> Result<bool, Stop> {
        let (index, mut queue) = (self.level.index(), BinaryHeap::new());
        for &cell in self.sources.get(&timed).into_iter().flatten() {
            let Tile::TimedButton { ticks, .. } = self.level.tile(cell) else { return Ok(false) };
            queue.push((ticks, cell));
        }
        let mut seen = FxHashSet::default();
        while let Some((ticks_left, cell)) = queue.pop() {
            meter.work(4)?;
            if ticks_left == 0 || !seen.insert(cell) {
                continue;
            }
            if self.opened_by(cell) == Some(signal) {
                return Ok(false);
            }
            let landings = self.landings(cell, DAWN).into_iter().flatten();
            queue.extend(landings.filter(|&(exit, _)| exit != cell).map(|(exit, _)| (ticks_left, exit)));
            let around = Heading::ALL.map(|heading| cell.ahead(heading));
            queue.extend(
                around.into_iter().filter(|&next| self.can_be_reached(next)).map(|next| (ticks_left - 1, next)),
            );
        }
        Ok(index.signals[&timed].gates.is_empty())
    }

    /// The signal that must be on for `cell` to be safe.
    fn opened_by(&self, cell: Cell) -> Option<u32> {
        match terrain::deadly(self.level, cell, 0) {
            Condition::When(Fact::Signal { signal, .. }, false) => Some(signal),
            _ => None,
        }
    }

    /// A tick before which no robot stands on `cell` or moves a box there.
    fn first_reach(&self, cell: Cell) -> Tick {
        if self.problem.restriction.is_off_limits(cell) {
            return NEVER;
        }
        let beside = Heading::ALL.iter().filter_map(|&heading| self.stood.get(&cell.ahead(heading)));
        beside.chain(self.stood.get(&cell)).copied().min().unwrap_or(NEVER)
    }

    /// A tick before which `signal` is not on.
    fn first_cause(&self, signal: u32, depth: u32, meter: &Meter) -> Result<Tick, Stop> {
        let of_tile = |&cell: &Cell| match self.level.tile(cell) {
            Tile::Plate { .. } if self.level.has_boxes() => self.first_reach(cell),
            Tile::Plate { .. } => NEVER,
            _ => self.stood.get(&cell).copied().unwrap_or(NEVER),
        };
        let tiles = self.sources.get(&signal).map_or(&[][..], Vec::as_slice);
        meter.work(1 + tiles.len())?;
        let mut first = tiles.iter().map(of_tile).min().unwrap_or(NEVER);
        for &gate in &self.level.index().signals[&signal].gates {
            let mut last = DAWN;
            for &input in self.level.gates()[gate].all.iter().filter(|_| depth > 0) {
                last = last.max(self.first_cause(input, depth - 1, meter)?);
            }
            first = first.min(last);
        }
        Ok(first)
    }

    /// Adds signals that are on at every tick at which `signal` is.
    fn add_needed_at_once(&self, signal: u32, depth: u32, all: &mut FxHashSet<u32>, meter: &Meter) -> Result<(), Stop> {
        meter.work(1)?;
        match self.level.sole_gate(signal).filter(|gate| !gate.latch && depth > 0) {
            Some(gate) => gate.all.iter().try_for_each(|&input| self.add_needed_at_once(input, depth - 1, all, meter)),
            None => Ok(_ = all.insert(signal)),
        }
    }

    /// Why some target can't be reached, as a sentence in lower case with no full stop.
    pub fn proof(&self, meter: &Meter) -> Result<Option<String>, Stop> {
        let Some(&target) = self.level.index().targets.iter().find(|&&cell| !self.can_be_reached(cell)) else {
            return Ok(None);
        };
        let (mut seen, mut queue) = (FxHashSet::from_iter([target]), VecDeque::from([target]));
        while let Some(cell) = queue.pop_front() {
            meter.work(4)?;
            meter.afford(seen.len() * 4 * size_of::<Cell>())?;
            if let Some(&(why, held_up_by)) = self.barred.get(&cell) {
                let delay = held_up_by.filter(|_| matches!(why, Hindrance::Shut { .. } | Hindrance::Deadline { .. }));
                let delay = delay.map_or(String::new(), |delay| format!(", as {}", self.words(delay, cell)));
                return Ok(Some(format!("the target at {target} is out of reach: {}{delay}", self.words(why, cell))));
            }
            let is_floor = |&next: &Cell| {
                let can_be_safe = self.level.tile(next).changes_at().is_some()
                    || terrain::deadly(self.level, next, 0) != Condition::Fixed(true);
                can_be_safe && !self.problem.restriction.is_off_limits(next)
            };
            let around = Heading::ALL.into_iter().map(|heading| cell.ahead(heading)).filter(is_floor);
            queue.extend(around.filter(|&next| seen.insert(next)));
        }
        Ok(Some(format!("the target at {target} is out of reach: no open way leads there")))
    }

    fn words(&self, why: Hindrance, cell: Cell) -> String {
        let door = |signal| self.level.called("door", signal);
        match why {
            Hindrance::NoSource { signal } => format!("no robot can get to what opens {} at {cell}", door(signal)),
            Hindrance::Selves { signal, needed } => format!(
                "passing {} at {cell} takes {needed} selves at one tick, and there can be only {}",
                door(signal),
                self.most_selves.unwrap_or(0)
            ),
            Hindrance::Boxes { signal, needed, from } => {
                let until =
                    if from == NEVER { "there are never".into() } else { format!("before tick {from} there are not") };
                let boxes = if needed == 1 { "a box".into() } else { format!("{needed} boxes at once") };
                format!("{} takes {boxes}, and {until} enough in play", door(signal))
            }
            Hindrance::Timer { signal } => {
                format!("{} runs out before the only robot can get to {cell}", self.level.called("signal", signal))
            }
            Hindrance::Unseen { bit } => {
                format!("hidden bit {bit} can make {cell} deadly, and no robot can see that bit")
            }
            Hindrance::Shut { at, reached } => {
                format!("the door at {cell} shuts at tick {at}, and no robot gets there before tick {reached}")
            }
            Hindrance::Leaves => format!("a robot that steps on {cell} leaves the world"),
            Hindrance::Deadline { reached } => {
                format!("no robot gets to {cell} before tick {reached}, which is after the deadline")
            }
        }
    }
}

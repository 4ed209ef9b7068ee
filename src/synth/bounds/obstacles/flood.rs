//! Earliest arrival times, by a label-correcting search over cells. Turns and energy cost nothing here.
//!
//! A rewind returns to a cell and a tick that were reached before, so it lowers no bound.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::limits::Stop;
use crate::maze::analysis::trial::{self, DAWN};
use crate::maze::geometry::{Cell, Heading, Tick};
use crate::maze::lang::Action;
use crate::maze::level::Level;
use crate::maze::rules::action::{self, State};
use crate::maze::rules::facts::Fact;
use crate::maze::rules::terrain::{self, Condition};
use crate::synth::problem::Problem;
use crate::synth::problem::restriction::World;

pub(super) const NEVER: Tick = Tick::MAX;

/// How the world is taken to be. The default allows all that the rules do.
#[derive(Clone, Default)]
pub(super) struct Premise {
    /// The signals that are never on.
    pub dark: FxHashSet<u32>,
    /// Whether no box ever leaves its place, and there is no other.
    pub boxes_stay: bool,
    /// The hidden bits that are 0, and those that are 1.
    pub fixed: [FxHashSet<u32>; 2],
    /// The hidden bits whose cells kill if either value would have them. That overrides a fixed value.
    pub unseen: FxHashSet<u32>,
}

impl Premise {
    pub fn fix(&mut self, bit: u32, value: bool) {
        self.fixed[usize::from(value)].insert(bit);
    }
}

/// Why a cell is not stood on, or not sooner.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hindrance {
    NoSource { door: u32 },
    Dark { door: u32 },
    Selves { door: u32, needed: usize, most: usize, passes: bool },
    Boxes { door: u32, needed: usize, from: Tick },
    Timer { signal: u32 },
    Unseen { bit: u32 },
    Fixed { bit: u32 },
    Shut { at: Tick, reached: Tick },
    Deadline { reached: Tick },
    Leaves,
}

/// A tick before which something can't be, with the reason if a sentence can give it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bound {
    pub tick: Tick,
    pub why: Option<Hindrance>,
}

impl Bound {
    pub const fn at(tick: Tick) -> Bound {
        Bound { tick, why: None }
    }

    pub fn never(why: Hindrance) -> Bound {
        Bound { tick: NEVER, why: Some(why) }
    }

    /// For needing both. Of two equal ticks it keeps this one's reason.
    pub fn and(self, other: Bound) -> Bound {
        if other.tick > self.tick { other } else { self }
    }
}

/// For each signal, when a robot can first stand in a door that it opens. One that is missing may always be open.
pub(super) type Openings = FxHashMap<u32, Bound>;

#[derive(Default)]
pub(super) struct Flood {
    /// Where robots stand, before any jump.
    pub stood: FxHashMap<Cell, Tick>,
    /// Where they are, after it, each with the last door that a lack of boxes kept shut on the way.
    pub landed: FxHashMap<Cell, Bound>,
    /// The cells that stopped a robot, each with why, and with what had held it up.
    pub barred: FxHashMap<Cell, (Hindrance, Option<Hindrance>)>,
}

/// A cell and its four neighbours.
pub(super) fn around(cell: Cell) -> [Cell; 5] {
    let [a, b, c, d] = Heading::ALL.map(|heading| cell.ahead(heading));
    [a, b, c, d, cell]
}

/// The signal that must be on for `cell` to be safe.
pub(super) fn opened_by(level: &Level, cell: Cell) -> Option<u32> {
    match terrain::deadly(level, cell, 0) {
        Condition::When(Fact::Signal { signal, .. }, false) => Some(signal),
        _ => None,
    }
}

/// Where a robot that stands on `cell` at `tick` or later can be after that action, each with the earliest tick. It is
/// `None` if standing there is a use, which it then is at any later tick too.
pub(super) fn landings(problem: &Problem, cell: Cell, tick: Tick) -> Option<Vec<(Cell, Tick)>> {
    let Problem { level, restriction, ref analysis, .. } = *problem;
    if action::ride(level.tile(cell)).is_none() {
        return Some(vec![(cell, tick)]);
    }
    let robot = action::starts(restriction.level_in(World::Deprived)).next()?;
    let sleep = trial::unscripted(State { cell, tick: tick - 1, energy: 1, ..robot }, Action::Sleep);
    let Some(passage) = trial::unharmed(level, &sleep, 1).0 else { return Some(Vec::new()) };
    // A robot that stays on a tile rides it again and again.
    let earliest = analysis.earliest_landing(cell).map_or(NEVER, |tick| tick.max(DAWN));
    let landings = passage.arrivals().map(|arrival| (arrival.cell, arrival.tick.min(earliest)));
    (!restriction.is_use(World::Deprived, &sleep, &passage.state)).then(|| landings.collect())
}

impl Flood {
    /// That of the robots as they start.
    pub fn of_starts(problem: &Problem, premise: &Premise, openings: &Openings) -> Result<Flood, Stop> {
        let mut flood = Flood::default();
        flood.spread(
            problem,
            premise,
            openings,
            problem.level.index().starts.iter().map(|&cell| (cell, 0)).collect(),
        )?;
        Ok(flood)
    }

    /// Adds the robots that are on these cells from these ticks on. Returns whether that has lowered a bound.
    pub fn spread(
        &mut self,
        problem: &Problem,
        premise: &Premise,
        openings: &Openings,
        seeds: Vec<(Cell, Tick)>,
    ) -> Result<bool, Stop> {
        let mut queue: VecDeque<_> = seeds.into_iter().map(|(cell, tick)| (cell, Bound::at(tick))).collect();
        let mut has_lowered = false;
        while let Some((from, arrival)) = queue.pop_front() {
            problem.meter.work(8)?;
            problem.meter.afford(2 * self.bytes())?;
            if self.landed.get(&from).is_some_and(|known| known.tick <= arrival.tick) {
                continue;
            }
            self.landed.insert(from, arrival);
            has_lowered = true;
            for cell in around(from) {
                let Some(stand) = self.stand(problem, premise, openings, cell, arrival) else { continue };
                let Some(landings) = landings(problem, cell, stand.tick) else { continue };
                if landings.is_empty() {
                    self.barred.insert(cell, (Hindrance::Leaves, None));
                }
                self.stood.entry(cell).and_modify(|tick| *tick = stand.tick.min(*tick)).or_insert(stand.tick);
                queue.extend(landings.into_iter().map(|(cell, tick)| (cell, Bound { tick, ..stand })));
            }
        }
        Ok(has_lowered)
    }

    /// The earliest that a robot which is beside `cell` from `beside` on stands on it unharmed.
    fn stand(
        &mut self,
        problem: &Problem,
        premise: &Premise,
        openings: &Openings,
        cell: Cell,
        beside: Bound,
    ) -> Option<Bound> {
        let level = problem.level;
        if problem.restriction.is_off_limits(cell) {
            return None;
        }
        // After a tile that leads back without end, ticks are no longer counted.
        let mut stand = Bound { tick: if beside.tick < DAWN / 2 { DAWN } else { beside.tick + 1 }, ..beside };
        let mut hindrance = None;
        match (terrain::deadly(level, cell, stand.tick), level.tile(cell).changes_at()) {
            (Condition::Fixed(true), Some(at)) if at > stand.tick => stand.tick = at,
            (Condition::Fixed(true), Some(at)) => hindrance = Some(Hindrance::Shut { at, reached: stand.tick }),
            (Condition::Fixed(true), None) => return None,
            (Condition::When(Fact::Bit { bit }, _), _) if premise.unseen.contains(&bit) => {
                hindrance = Some(Hindrance::Unseen { bit });
            }
            (Condition::When(Fact::Bit { bit }, kills), _) if premise.fixed[usize::from(kills)].contains(&bit) => {
                hindrance = Some(Hindrance::Fixed { bit });
            }
            (Condition::When(Fact::Signal { signal, .. }, false), _) => match openings.get(&signal) {
                Some(&Bound { tick: NEVER, why }) => hindrance = why.or(Some(Hindrance::NoSource { door: signal })),
                Some(&Bound { tick, why }) if tick > stand.tick => stand = Bound { tick, why: why.or(stand.why) },
                _ => {}
            },
            _ => {}
        }
        let is_late = level.deadline().is_some_and(|deadline| stand.tick > deadline);
        let Some(why) = hindrance.or(is_late.then_some(Hindrance::Deadline { reached: stand.tick })) else {
            return Some(stand);
        };
        self.barred.insert(cell, (why, stand.why));
        None
    }

    /// Whether a robot can be on `cell`, before or after a jump.
    pub fn visits(&self, cell: Cell) -> bool {
        self.stood.contains_key(&cell) || self.landed.contains_key(&cell)
    }

    /// Whether a robot can be on `cell` or beside it, and so look at it, reach for it or bump into it.
    pub fn comes_near(&self, cell: Cell) -> bool {
        around(cell).into_iter().any(|near| self.visits(near))
    }

    pub fn bytes(&self) -> usize {
        2 * self.landed.len() * size_of::<(Cell, Tick, Cell, Bound)>()
    }
}

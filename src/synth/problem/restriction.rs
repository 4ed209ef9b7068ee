//! What it means to do without some mechanisms. Every search, bound and validation takes that from here.
//!
//! An action is a *use* if the robot
//! - stands or lands on a cell that is to be done without, or takes a box from it or puts one on it,
//! - comes to an earlier tick, where going back is to be done without, or
//! - rewinds more often than is allowed, though the level has a rewind left for it.
//!
//! To look at a cell, to bump into it or to reach for it in vain is no use. A run with a use counts as lost.
//!
//! A program *does without* the mechanisms if it wins in two worlds, which have the same tiles and the same rules:
//! - In the *real* world a use takes effect, and every signal works.
//! - In the *deprived* world a use ends the robot and causes nothing, and the signals to be done without are never on.
//!
//! Its cost is the higher of its costs in the two. Neither world would do alone. In the real one, Newcomb's level is
//! won with no timeline going back, because the branch that goes back contradicts itself; the deprived one shows that
//! the program leans on it. And the deprived one knows nothing of a door that the signal shuts, nor of a timeline in
//! which a use is its own cause.

use rustc_hash::FxHashSet;

use super::mechanism::Mechanism;
use crate::base::diagnostic::Diagnostic;
use crate::maze::analysis::trial;
use crate::maze::geometry::Cell;
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{self, Move, State};
use crate::maze::rules::facts::Effect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum World {
    Real,
    Deprived,
}

impl World {
    pub const ALL: [World; 2] = [World::Real, World::Deprived];
}

/// A set of worlds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Worlds(u8);

impl Worlds {
    pub const NONE: Worlds = Worlds(0);
    pub const BOTH: Worlds = Worlds(0b11);

    pub fn contains(self, world: World) -> bool {
        self.0 & Worlds::from(world).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self == Worlds::NONE
    }

    pub fn without(self, others: Worlds) -> Worlds {
        Worlds(self.0 & !others.0)
    }

    pub fn insert(&mut self, world: World) {
        self.0 |= Worlds::from(world).0;
    }

    pub fn iter(self) -> impl Iterator<Item = World> + Clone {
        World::ALL.into_iter().filter(move |&world| self.contains(world))
    }
}

impl From<World> for Worlds {
    fn from(world: World) -> Worlds {
        Worlds(1 << world as u8)
    }
}

impl FromIterator<World> for Worlds {
    fn from_iter<I: IntoIterator<Item = World>>(worlds: I) -> Worlds {
        Worlds(worlds.into_iter().fold(0, |set, world| set | Worlds::from(world).0))
    }
}

/// A level with the mechanisms that a program is to do without.
pub(crate) struct Restriction {
    real: Level,
    /// It has only the rewinds that are allowed, and nothing drives the silenced signals.
    deprived: Level,
    /// The cells that were named, and those on which no robot can stand without a use.
    off_limits: FxHashSet<Cell>,
    silenced: Vec<u32>,
    allows_going_back: bool,
    is_empty: bool,
}

impl Restriction {
    pub fn none(level: &Level) -> Restriction {
        let (real, deprived, off_limits, silenced) = (level.clone(), level.clone(), FxHashSet::default(), Vec::new());
        Restriction { real, deprived, off_limits, silenced, allows_going_back: true, is_empty: true }
    }

    pub fn new(level: &Level, without: &[Mechanism]) -> Result<Restriction, Diagnostic> {
        let (mut restriction, mut rewinds) = (Restriction::none(level), level.rewinds());
        if without.is_empty() {
            return Ok(restriction);
        }
        for mechanism in without {
            match *mechanism {
                Mechanism::Cells { ref cells } => {
                    cells.iter().try_for_each(|&cell| check_dispensable(level, cell))?;
                    restriction.off_limits.extend(cells);
                }
                Mechanism::Signal { signal } if !level.index().signals.contains_key(&signal) => {
                    return Err(Diagnostic::error(format!("the level has no signal {signal}")));
                }
                Mechanism::Signal { signal } => restriction.silenced.push(signal),
                Mechanism::Rewinds { beyond } => rewinds = rewinds.min(beyond),
                // Until a robot has gone back, its record is in its past.
                Mechanism::GoingBack => (rewinds, restriction.allows_going_back) = (0, false),
            }
        }
        restriction.deprived = level.deprived(rewinds, &restriction.silenced);
        let rides: Vec<_> = level.cells().map(|(cell, _)| cell).filter(|&cell| restriction.ride_is_use(cell)).collect();
        restriction.off_limits.extend(rides);
        Ok(Restriction { is_empty: false, ..restriction })
    }

    /// Whether the tile on `cell` takes every robot where or when it may not go. It is tried at tick 1, before which
    /// no robot stands anywhere without going back.
    fn ride_is_use(&self, cell: Cell) -> bool {
        let robot = action::ride(self.real.tile(cell)).and_then(|_| action::starts(&self.real).next());
        robot.is_some_and(|robot| {
            let sleep = trial::unscripted(State { cell, energy: 1, ..robot }, Action::Sleep);
            let passage = trial::unharmed(&self.real, &sleep, 1).0;
            let is_use = |after: State| self.is_off_limits(after.cell) || self.is_use(World::Real, &sleep, &after);
            passage.is_some_and(|passage| passage.arrivals().any(is_use))
        })
    }

    /// Whether an action is a use. `moved` is as the rules leave it, so past any bump, and `after` is where the robot
    /// has landed or ended.
    #[inline]
    pub fn is_use(&self, world: World, moved: &Move, after: &State) -> bool {
        if self.is_empty {
            return false;
        }
        let stood = &moved.state;
        let rewinds_made = self.level_in(world).rewinds() - stood.rewinds;
        self.is_off_limits(stood.cell)
            || (after.holding != stood.holding && self.is_off_limits(stood.cell.ahead(stood.heading)))
            || (after.tick < stood.tick && !self.allows_going_back)
            || (moved.action == Action::Rewind
                && (self.deprived.rewinds()..self.real.rewinds()).contains(&rewinds_made))
    }

    /// Whether an event with this `effect` comes to nothing in `world`.
    #[inline]
    pub fn mutes(&self, world: World, effect: Effect) -> bool {
        world == World::Deprived && matches!(effect, Effect::Signal { signal, .. } if self.silences(signal))
    }

    #[inline]
    pub fn level_in(&self, world: World) -> &Level {
        match world {
            World::Real => &self.real,
            World::Deprived => &self.deprived,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// Whether it is a use to stand on `cell` or to move a box there, at whatever tick.
    #[inline]
    pub fn is_off_limits(&self, cell: Cell) -> bool {
        self.off_limits.contains(&cell)
    }

    pub fn silences(&self, signal: u32) -> bool {
        self.silenced.contains(&signal)
    }

    pub fn silences_any(&self) -> bool {
        !self.silenced.is_empty()
    }

    pub fn allows_going_back(&self) -> bool {
        self.allows_going_back
    }
}

fn check_dispensable(level: &Level, cell: Cell) -> Result<(), Diagnostic> {
    match level.tile(cell) {
        _ if !level.contains(cell) => Err(Diagnostic::error(format!("{cell} is not on the map"))),
        Tile::Start { .. } | Tile::Target => {
            Err(Diagnostic::error(format!("{cell} is a start or a target, so no program can do without it")))
        }
        _ => Ok(()),
    }
}

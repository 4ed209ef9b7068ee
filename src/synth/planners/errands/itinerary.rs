//! Lists of errands, and the annealer's neighbourhood: the random changes that it makes to them.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::initial_state::InitialState;
use super::routes::{Routes, toll};
use super::tuning::{Change, TUNING};
use crate::base::sort::CompactSort;
use crate::maze::geometry::{Cell, Heading};
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action;
use crate::maze::rules::facts::{Effect, Fact};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Chore {
    Visit,
    Grab,
    Drop,
    Record,
    /// It is done wherever the robot is.
    Rewind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Errand {
    pub chore: Chore,
    pub cell: Cell,
    /// The way to face while doing it, if not that of the shortest route.
    pub heading: Option<Heading>,
}

impl Errand {
    pub fn new(chore: Chore, cell: Cell) -> Errand {
        Errand { chore, cell, heading: None }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Itinerary {
    /// For each robot.
    pub errands: Vec<Vec<Errand>>,
    /// Two bits for each read, which decide what the scheduler tries first.
    pub tie_breaks: u64,
}

/// A cell that a robot passes on the way to one of its errands.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    pub robot: usize,
    pub errand: usize,
    pub cell: Cell,
}

/// What the last look at an itinerary has found, to guide the next change.
#[derive(Default)]
pub(super) struct Leads {
    pub unmet: Vec<Fact>,
    pub trail: Vec<Footprint>,
}

pub(super) struct Mutator<'l> {
    level: &'l Level,
    random: ChaCha8Rng,
    /// The cells that are worth a visit, and those where boxes lie or belong.
    sites: Vec<Cell>,
    pub box_places: Vec<Cell>,
    can_rewind: bool,
}

impl<'l> Mutator<'l> {
    pub fn new(level: &'l Level, initial: &InitialState, routes: &Routes) -> Mutator<'l> {
        let floor = || routes.floor.iter().copied();
        let is_site = |&cell: &Cell| {
            (toll(level.tile(cell)) > 0 && level.tile(cell) != Tile::Box) || initial.targets.contains(&cell)
        };
        let mut box_places: Vec<_> = floor()
            .filter(|&cell| level.has_boxes() && matches!(level.tile(cell), Tile::Box | Tile::Plate { .. }))
            .collect();
        let owed = initial.kept.iter().filter_map(|claim| match claim.fact {
            Fact::Box { cell, .. } if claim.value => Some(cell),
            _ => None,
        });
        box_places.extend(owed.chain(initial.events.iter().filter_map(|event| match event.effect {
            Effect::Box { cell, .. } => Some(cell),
            Effect::Signal { .. } => None,
        })));
        box_places.order();
        box_places.dedup();
        let can_rewind = initial.robots.iter().any(|(robot, _)| robot.rewinds > 0);
        Mutator {
            level,
            random: ChaCha8Rng::seed_from_u64(0),
            sites: floor().filter(is_site).collect(),
            box_places,
            can_rewind,
        }
    }

    /// How many kinds of errand there are to choose from.
    pub fn variety(&self) -> usize {
        self.sites.len() + 2 * self.box_places.len() + 2 * usize::from(self.can_rewind)
    }

    /// A number under `bound`, or 0.
    pub fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound.max(1)
    }

    pub fn draw<const N: usize>(&mut self, counts: &[usize; N]) -> usize {
        counts[self.below(N)]
    }

    fn any_change(&mut self) -> Option<Change> {
        let at = self.below(TUNING.changes.iter().map(|&(_, weight)| weight).sum());
        TUNING.changes.iter().flat_map(|&(change, weight)| std::iter::repeat_n(change, weight)).nth(at)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    /// Changes a little, or leaves it as it is where the change that was drawn doesn't apply.
    pub fn change(&mut self, itinerary: &mut Itinerary, leads: &Leads) -> Option<()> {
        let [robot, other] = [(); 2].map(|()| self.below(itinerary.errands.len()));
        let errands = itinerary.errands.get_mut(robot)?;
        let (at, gap) = (self.below(errands.len()), self.below(errands.len() + 1));
        match self.any_change()? {
            Change::HelpRead => {
                let helping = self.pick(&leads.unmet).and_then(|fact| self.help_with(fact))?;
                self.insert(errands, gap, helping)?;
            }
            Change::InsertVisit => {
                let site = self.any_site()?;
                self.insert(errands, gap, site)?;
            }
            Change::InsertDrop => {
                let place = self.any_box_place()?;
                self.insert(errands, gap, Errand::new(Chore::Drop, place))?;
            }
            Change::InsertRewind if self.can_rewind => errands.insert(gap, Errand::new(Chore::Rewind, Cell::default())),
            Change::InsertRecord if self.can_rewind => {
                let Footprint { robot, errand, cell } = self.pick(&leads.trail)?;
                let errands = &mut itinerary.errands[robot];
                errands.insert(errand.min(errands.len()), Errand::new(Chore::Record, cell));
            }
            Change::Remove => {
                let count = self.draw(&TUNING.removed).min(errands.len().checked_sub(at + 1)? + 1);
                errands.drain(at..at + count);
            }
            Change::Relocate => {
                let count = self.draw(&TUNING.relocated).min(errands.len().checked_sub(at + 1)? + 1);
                let moved: Vec<_> = errands.drain(at..at + count).collect();
                let gap = self.below(itinerary.errands[other].len() + 1);
                itinerary.errands[other].splice(gap..gap, moved);
            }
            Change::Swap if gap < errands.len() => errands.swap(at, gap),
            Change::Reorient => {
                errands.get_mut(at)?.heading =
                    Heading::ALL.get(self.below(Heading::ALL.len() + TUNING.open_heading)).copied()
            }
            Change::FlipTieBreak => itinerary.tie_breaks ^= 1 << self.below(64),
            _ => {
                let errand = errands.get_mut(at)?;
                errand.cell = match errand.chore {
                    Chore::Visit => self.any_site()?.cell,
                    Chore::Grab => self.any_box_place()?,
                    Chore::Drop if self.below(TUNING.stray_drop) > 0 => self.any_box_place()?,
                    _ => errand.cell.ahead(self.pick(&Heading::ALL)?),
                };
            }
        }
        Some(())
    }

    fn any_site(&mut self) -> Option<Errand> {
        let at = self.below(self.sites.len());
        Some(Errand::new(Chore::Visit, *self.sites.get(at)?))
    }

    fn any_box_place(&mut self) -> Option<Cell> {
        let at = self.below(self.box_places.len());
        self.box_places.get(at).copied()
    }

    /// An errand that acts on `fact`.
    fn help_with(&mut self, fact: Fact) -> Option<Errand> {
        let signal = match fact {
            Fact::Signal { signal, .. } => signal,
            Fact::Box { cell, .. } => return Some(Errand::new(self.pick(&[Chore::Grab, Chore::Drop])?, cell)),
            Fact::Bit { .. } | Fact::Clash { .. } => return None,
        };
        let level = self.level;
        let acts_on_it =
            |&&cell: &&Cell| action::trigger(level.tile(cell), Action::Forward, true).is_some_and(|it| it.0 == signal);
        let tiles: Vec<Cell> = self.sites.iter().filter(acts_on_it).copied().collect();
        let gates = &level.index().signals.get(&signal)?.gates;
        match tiles.get(self.below(tiles.len() + gates.len())) {
            Some(&cell) if matches!(level.tile(cell), Tile::Plate { .. }) => {
                self.help_with(Fact::Box { cell, tick: 0 })
            }
            Some(&cell) => Some(Errand::new(Chore::Visit, cell)),
            None => {
                let inputs: Vec<_> = level.gates()[self.pick(gates)?].inputs().collect();
                self.pick(&inputs).and_then(|(signal, _)| self.help_with(Fact::Signal { signal, tick: 0 }))
            }
        }
    }

    /// Inserts `errand` with what it mostly needs: a box to drop, a place for the box, or a way back in time.
    fn insert(&mut self, errands: &mut Vec<Errand>, gap: usize, errand: Errand) -> Option<()> {
        let last_handling = errands[..gap].iter().rfind(|earlier| matches!(earlier.chore, Chore::Grab | Chore::Drop));
        let (holds_box, last_place) =
            (last_handling.is_some_and(|last| last.chore == Chore::Grab), last_handling.map(|last| last.cell));
        let place = last_place.filter(|_| self.below(2) == 0).or_else(|| self.any_box_place());
        let mut added = match errand.chore {
            Chore::Drop if holds_box => vec![errand, Errand::new(Chore::Grab, errand.cell)],
            Chore::Drop => vec![Errand::new(Chore::Grab, place?), errand],
            Chore::Grab if self.below(2) == 0 => vec![errand, Errand::new(Chore::Drop, self.any_box_place()?)],
            _ => vec![errand],
        };
        let level = self.level;
        let goes_back = |&&cell: &&Cell| action::ride(level.tile(cell)).is_some();
        let mut ways_back: Vec<_> =
            self.sites.iter().filter(goes_back).map(|&cell| Errand::new(Chore::Visit, cell)).collect();
        ways_back.extend(self.can_rewind.then_some(Errand::new(Chore::Rewind, Cell::default())));
        if let Some(way_back) = self.pick(&ways_back).filter(|_| self.below(2) == 0) {
            added.insert(1 + self.below(added.len()), way_back);
            if way_back.chore == Chore::Rewind && self.below(TUNING.recorded_rewind) == 0 {
                added.insert(1, Errand::new(Chore::Record, added[0].cell));
            }
        }
        errands.splice(gap..gap, added);
        Some(())
    }
}

//! The annealer's neighbourhood: random changes to an itinerary, many of them aimed at one of its flaws.

use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::assessment::{Lead, Leads};
use super::initial_state::InitialState;
use super::itinerary::{Chore, Errand, Itinerary, Place};
use super::knowledge::{Bit, Knowledge};
use super::routes::{Routes, shown_by, toll};
use super::tuning::{Change, TUNING};
use crate::base::sort::CompactSort;
use crate::maze::geometry::{Cell, Heading, Sight};
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{self, Ride};
use crate::maze::rules::facts::{Claim, Effect, Fact};

/// The dice that the annealer throws. They are seeded, so it always goes the same way.
pub(super) struct Dice(ChaCha8Rng);

impl Dice {
    /// A number under `bound`, or 0.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound.max(1)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }
}

/// A place in an itinerary: the number of a rota, and of the errands that come before.
type Gap = (usize, usize);

pub(super) struct Mutator<'l> {
    level: &'l Level,
    pub dice: Dice,
    /// The kinds of change that make sense in the level, each as often as its weight.
    changes: Vec<Change>,
    /// The cells that are worth a visit, and those where boxes lie or belong.
    sites: Vec<Cell>,
    pub box_places: Vec<Cell>,
    /// Rewinding, and the visits to time tiles.
    ways_back: Vec<Errand>,
    /// The hidden doors that show a bit.
    indicators: Vec<(Bit, Cell)>,
    /// The doors and the places for boxes whose looks robots can change.
    lamps: Vec<Cell>,
    bits: usize,
    can_rewind: bool,
}

impl<'l> Mutator<'l> {
    pub fn new(level: &'l Level, initial: &InitialState, routes: &Routes) -> Mutator<'l> {
        let floor = || routes.floor.iter().copied();
        let copies = |cell| matches!(action::ride(level.tile(cell)), Some(Ride::Portal { letter }) if level.index().destinations(letter).len() > 1);
        let is_site = |&cell: &Cell| {
            (toll(level.tile(cell)) > 0 && level.tile(cell) != Tile::Box)
                || initial.targets.contains(&cell)
                || copies(cell)
        };
        let sites = floor().filter(is_site).collect_vec();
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
        let time_tiles = sites.iter().filter(|&&cell| action::ride(level.tile(cell)).is_some() && !copies(cell));
        let rewind = can_rewind.then_some(Errand::new(Chore::Rewind, Cell::default()));
        let ways_back = time_tiles.map(|&cell| Errand::new(Chore::Visit, cell)).chain(rewind).collect();

        let sights = routes.sights().unique().filter_map(|cell| Some((cell, shown_by(level, cell)?.0))).collect_vec();
        let indicators =
            sights.iter().filter_map(|&(cell, fact)| Some((routes.bits.behind(fact)?, cell))).collect_vec();
        let is_lamp =
            |&&(cell, fact): &&(Cell, Fact)| matches!(fact, Fact::Signal { .. }) || box_places.contains(&cell);
        let lamps = sights.iter().filter(is_lamp).map(|&(cell, _)| cell).collect_vec();

        let (bits, is_team) = (routes.bits.count(), initial.robots.len() > 1 || floor().any(copies));
        let applies = |change| match change {
            Change::InsertDrop => !box_places.is_empty(),
            Change::InsertRewind | Change::InsertRecord => can_rewind,
            Change::InsertLook => !indicators.is_empty(),
            Change::Reguard => bits > 0,
            Change::SendMessage => is_team && !indicators.is_empty() && !lamps.is_empty(),
            Change::Threaten | Change::Contradict => initial.allows_paradoxes,
            _ => true,
        };
        let changes = TUNING.changes.iter().filter(|&&(change, _)| applies(change));
        let changes = changes.flat_map(|&(change, weight)| std::iter::repeat_n(change, weight)).collect();
        let dice = Dice(ChaCha8Rng::seed_from_u64(initial.allows_paradoxes.into()));
        Mutator { level, dice, changes, sites, box_places, ways_back, indicators, lamps, bits, can_rewind }
    }

    /// How many kinds of errand there are to choose from, or of guard if those are more.
    pub fn variety(&self) -> usize {
        (self.sites.len() + 2 * (self.box_places.len() + usize::from(self.can_rewind))).max(2 * self.bits)
    }

    /// Goal regression: inserts an errand that acts on the first unmet read, just before the errand that needs it.
    pub fn regress(&mut self, itinerary: &mut Itinerary, leads: &Leads) -> Option<()> {
        let lead = leads.unmet.first()?;
        let (helping, gap) = (self.help_with(lead.what)?, gap_at(itinerary, leads, lead.place)?);
        let added = self.with_boxes(&itinerary.rotas[gap.0].errands[..gap.1], helping)?;
        splice(itinerary, gap, added, 0)
    }

    /// Changes a little, or leaves it as it is where the change that was drawn doesn't apply.
    pub fn change(&mut self, itinerary: &mut Itinerary, leads: &Leads) -> Option<()> {
        let gap @ (rota, before) = self.any_gap(itinerary);
        let errands = &mut itinerary.rotas.get_mut(rota)?.errands;
        let at = self.dice.below(errands.len());
        let run = |count: Option<usize>| Some(at..(at + count?).min(errands.len())).filter(|run| !run.is_empty());
        match self.dice.pick(&self.changes)? {
            Change::HelpRead => self.help(itinerary, leads, gap)?,
            Change::InsertVisit => {
                let site = self.any_site(leads)?;
                self.insert(itinerary, gap, site, None)?;
            }
            Change::InsertDrop => {
                let drop = Errand::new(Chore::Drop, self.dice.pick(&self.box_places)?);
                self.insert(itinerary, gap, drop, None)?;
            }
            Change::InsertRewind => {
                self.put(itinerary, gap, vec![Errand::new(Chore::Rewind, Cell::default())], None)?
            }
            Change::InsertRecord => {
                let footprint = self.dice.pick(&leads.trail)?;
                let gap = gap_at(itinerary, leads, footprint.place)?;
                self.put(itinerary, gap, vec![Errand::new(Chore::Record, footprint.cell)], None)?;
            }
            Change::InsertLook => {
                let looks = self.looks(None);
                self.put(itinerary, gap, looks, None)?;
            }
            Change::SendMessage => self.send_message(itinerary, leads, gap)?,
            Change::Threaten => self.threaten(itinerary, leads)?,
            Change::Contradict => {
                let lead = self.dice.pick(&leads.uncontradicted)?;
                let (gap, denied) = (gap_at(itinerary, leads, lead.place)?, self.dice.pick(&leads.deniable));
                self.contradict(itinerary, gap, denied, lead.what)?;
            }
            Change::Reguard => {
                let (run, guard) = (run(self.dice.pick(&TUNING.removed))?, errands[at].guard);
                let (bit, value) = (self.dice.below(self.bits) as Bit, self.dice.one_in(2));
                let none = Knowledge::default();
                let guard =
                    self.dice.pick(&[none, none.with(bit, value), none.with(bit, value), guard.with(bit, value)])?;
                errands[run].iter_mut().for_each(|errand| errand.guard = guard);
            }
            Change::Remove => {
                let run = run(self.dice.pick(&TUNING.removed))?;
                errands.drain(run);
            }
            Change::Relocate => {
                let run = run(self.dice.pick(&TUNING.relocated))?;
                let moved = errands.drain(run).collect_vec();
                let (rota, before) = self.any_gap(itinerary);
                itinerary.rotas[rota].errands.splice(before..before, moved);
            }
            Change::Swap => (before < errands.len()).then(|| errands.swap(at, before))?,
            Change::Reorient => {
                errands.get_mut(at)?.heading =
                    Heading::ALL.get(self.dice.below(Heading::ALL.len() + TUNING.open_heading)).copied()
            }
            Change::FlipTieBreak => itinerary.tie_breaks ^= 1 << self.dice.below(64),
            Change::Retarget => {
                let errand = errands.get_mut(at)?;
                errand.cell = match errand.chore {
                    Chore::Visit => self.any_site(leads)?.cell,
                    Chore::Grab => self.dice.pick(&self.box_places)?,
                    Chore::Drop if !self.dice.one_in(TUNING.stray_errand) => self.dice.pick(&self.box_places)?,
                    Chore::Look => self.dice.pick(&self.indicators)?.1,
                    Chore::Listen { .. } | Chore::Threat { .. } => self.dice.pick(&self.lamps)?,
                    Chore::Drop | Chore::Record | Chore::Rewind => errand.cell.ahead(self.dice.pick(&Heading::ALL)?),
                };
            }
        }
        Some(())
    }

    fn any_gap(&mut self, itinerary: &Itinerary) -> Gap {
        let rota = self.dice.below(itinerary.rotas.len());
        (rota, self.dice.below(itinerary.rotas.get(rota).map_or(0, |rota| rota.errands.len()) + 1))
    }

    /// Mostly a tile that matters. Otherwise it is a cell beside some route, which makes the robot take another way or
    /// step off a button.
    fn any_site(&mut self, leads: &Leads) -> Option<Errand> {
        let cell = if self.dice.one_in(2 * TUNING.stray_errand) {
            self.dice.pick(&leads.trail)?.cell.ahead(self.dice.pick(&Heading::ALL)?)
        } else {
            self.dice.pick(&self.sites)?
        };
        Some(Errand::new(Chore::Visit, cell))
    }

    /// A look at `bit`, or at any, or now and then one at each.
    fn looks(&mut self, bit: Option<Bit>) -> Vec<Errand> {
        let first = self.dice.below(self.indicators.len());
        let (earlier, later) = self.indicators.split_at(first);
        let one = later.iter().chain(earlier).filter(|shown| bit.is_none_or(|bit| bit == shown.0)).take(1);
        let look = |&(_, cell): &(Bit, Cell)| Errand::new(Chore::Look, cell);
        if self.dice.one_in(3) { self.indicators.iter().map(look).collect() } else { one.map(look).collect() }
    }

    /// Inserts an errand that reaches a missed target or acts on an unmet read, perhaps only in timelines like its own.
    fn help(&mut self, itinerary: &mut Itinerary, leads: &Leads, gap: Gap) -> Option<()> {
        let (helping, bits) = match self.dice.pick(&leads.missed) {
            Some(Lead { what, bits, .. }) => (Errand::new(Chore::Visit, what), bits),
            None => {
                let Lead { what, bits, .. } = self.dice.pick(&leads.unmet).or_else(|| self.dice.pick(&leads.debts))?;
                (self.help_with(what)?, bits)
            }
        };
        let literal = bits.literals().nth(self.dice.below(2 * bits.known.count_ones() as usize));
        let guard = literal.map_or(Knowledge::default(), |(bit, value)| Knowledge::default().with(bit, value));
        self.insert(itinerary, gap, Errand { guard, ..helping }, None)
    }

    /// An errand that acts on the fact of `claim`.
    fn help_with(&mut self, claim: Claim) -> Option<Errand> {
        let signal = match claim.fact {
            Fact::Signal { signal, .. } => signal,
            Fact::Box { cell, .. } => {
                let brings_box = claim.value != self.dice.one_in(TUNING.stray_errand);
                return Some(Errand::new(if brings_box { Chore::Drop } else { Chore::Grab }, cell));
            }
            Fact::Bit { .. } | Fact::Clash { .. } => return None,
        };
        let level = self.level;
        let acts_on_it =
            |&&cell: &&Cell| action::trigger(level.tile(cell), Action::Forward, true).is_some_and(|it| it.0 == signal);
        let tiles: Vec<Cell> = self.sites.iter().filter(acts_on_it).copied().collect();
        let gates = &level.index().signals.get(&signal)?.gates;
        match tiles.get(self.dice.below(tiles.len() + gates.len())) {
            Some(&cell) if matches!(level.tile(cell), Tile::Plate { .. }) => {
                self.help_with(Claim { fact: Fact::Box { cell, tick: 0 }, ..claim })
            }
            Some(&cell) => Some(Errand::new(Chore::Visit, cell)),
            None => {
                let inputs: Vec<_> = level.gates()[self.dice.pick(gates)?].inputs().collect();
                let (signal, is_on) = self.dice.pick(&inputs)?;
                self.help_with(Claim { fact: Fact::Signal { signal, tick: 0 }, value: is_on == claim.value })
            }
        }
    }

    /// Has a robot that needs a bit listen at a lamp, and the robot at `sender` change the lamp for one value of it.
    fn send_message(&mut self, itinerary: &mut Itinerary, leads: &Leads, sender: Gap) -> Option<()> {
        let (bit, (rota, needed_at)) = match self.dice.pick(&leads.guesses) {
            Some(guess) => (guess.what, gap_at(itinerary, leads, guess.place)?),
            None => (self.dice.below(self.bits) as Bit, self.any_gap(itinerary)),
        };
        let (lamp, sent_if) = (self.dice.pick(&self.lamps).filter(|_| rota != sender.0)?, self.dice.one_in(2));
        let (fact, closes) = shown_by(self.level, lamp)?;
        let changed = self.level.tile(lamp) != Tile::Box;
        let listen = Errand::new(Chore::Listen { bit, open_if: sent_if == (closes != changed) }, lamp);
        let helping = self.help_with(Claim { fact, value: changed })?;
        let before = if self.dice.one_in(2) { needed_at } else { self.dice.below(needed_at + 1) };
        self.put(itinerary, (rota, before), vec![listen], None)?;
        self.insert(itinerary, sender, Errand { guard: Knowledge::default().with(bit, sent_if), ..helping }, None)?;
        let (looks, before) = (self.looks(Some(bit)), self.dice.below(sender.1 + 1));
        if self.dice.one_in(2) { self.put(itinerary, (sender.0, before), looks, None) } else { Some(()) }
    }

    /// Has a robot look before it counts on a debt, and cause a paradox if it sees otherwise.
    fn threaten(&mut self, itinerary: &mut Itinerary, leads: &Leads) -> Option<()> {
        let debt = self.dice.pick(&leads.debts).or_else(|| self.dice.pick(&leads.unmet))?;
        let shows_it =
            |&lamp: &Cell| shown_by(self.level, lamp).is_some_and(|it| it.0 == debt.what.without_tick().fact);
        let fitting = self.lamps.iter().copied().filter(shows_it).collect_vec();
        let (lamp, value) = match self.dice.pick(&fitting).filter(|_| !self.dice.one_in(TUNING.stray_errand)) {
            Some(lamp) => (lamp, debt.what.value),
            None => (self.dice.pick(&self.lamps)?, !self.dice.one_in(TUNING.stray_errand)),
        };
        let (rota, needed_at) = gap_at(itinerary, leads, debt.place)?;
        let depth = itinerary.rotas[rota].errands.get(needed_at).map_or(0, |errand| errand.depth);
        let before = if self.dice.one_in(2) { needed_at } else { self.dice.below(needed_at + 1) };
        let (threat, claim) = self.threat(lamp, value)?;
        splice(itinerary, (rota, before), vec![threat], depth)?;
        // The change stands even if no contradiction comes to mind.
        self.contradict(itinerary, (rota, before + 1), Some(claim.negated()), depth + 1).or(Some(()))
    }

    /// The threat that insists on the fact behind `lamp` having `value`, and that claim.
    fn threat(&self, lamp: Cell, value: bool) -> Option<(Errand, Claim)> {
        let (fact, closes) = shown_by(self.level, lamp)?;
        let wanted = if closes == value { Sight::Closed } else { Sight::Open };
        Some((Errand::new(Chore::Threat { wanted }, lamp), Claim { fact, value }))
    }

    /// Inserts errands at `depth` that undo what has been read: `denied`, or a door that they first go through, or a
    /// lamp that they light just if it was dark.
    fn contradict(&mut self, itinerary: &mut Itinerary, gap: Gap, denied: Option<Claim>, depth: u8) -> Option<()> {
        if let Some(denied) = denied.filter(|_| self.dice.one_in(2)) {
            let helping = self.help_with(denied.negated())?;
            return self.insert(itinerary, gap, helping, Some(depth));
        }
        let lamp = self.dice.pick(&self.lamps).filter(|_| depth < TUNING.deepest_errand)?;
        let (threat, lit) = self.threat(lamp, true)?;
        let (helping, is_liar) = (self.help_with(lit)?, self.dice.one_in(2));
        self.insert(itinerary, gap, helping, Some(depth + u8::from(is_liar)))?;
        splice(itinerary, gap, vec![if is_liar { threat } else { Errand::new(Chore::Visit, lamp) }], depth)
    }

    /// `errand` with what it mostly needs after `earlier` ones: a box to drop, or a place for the box.
    fn with_boxes(&mut self, earlier: &[Errand], errand: Errand) -> Option<Vec<Errand>> {
        let last_handling = earlier.iter().rfind(|earlier| matches!(earlier.chore, Chore::Grab | Chore::Drop));
        let holds_box = last_handling.is_some_and(|last| last.chore == Chore::Grab);
        let last_place = last_handling.map(|last| last.cell).filter(|_| self.dice.one_in(2));
        let place = last_place.or_else(|| self.dice.pick(&self.box_places));
        let guard = if self.dice.one_in(2) { errand.guard } else { Knowledge::default() };
        let beside = |chore, cell| Errand { guard, ..Errand::new(chore, cell) };
        Some(match errand.chore {
            Chore::Drop if holds_box => vec![errand, beside(Chore::Grab, errand.cell)],
            Chore::Drop => vec![beside(Chore::Grab, place?), errand],
            Chore::Grab if self.dice.one_in(2) => vec![errand, beside(Chore::Drop, self.dice.pick(&self.box_places)?)],
            _ => vec![errand],
        })
    }

    /// Inserts `errand` with its boxes, and every other time with a way back in time.
    fn insert(&mut self, itinerary: &mut Itinerary, gap: Gap, errand: Errand, depth: Option<u8>) -> Option<()> {
        let mut added = self.with_boxes(&itinerary.rotas[gap.0].errands[..gap.1], errand)?;
        if let Some(way_back) = self.dice.pick(&self.ways_back).filter(|_| self.dice.one_in(2)) {
            // A ghost does its errand and then goes back. A message or a paradox goes back first.
            let first = usize::from(depth.is_none() && errand.guard.known == 0);
            let at = first + self.dice.below(added.len() + 1 - first);
            added.insert(at, way_back);
            if way_back.chore == Chore::Rewind && at > 0 && self.dice.one_in(TUNING.recorded_rewind) {
                added.insert(1, Errand::new(Chore::Record, added[0].cell));
            }
        }
        self.put(itinerary, gap, added, depth)
    }

    /// Inserts `added` at `depth`, or else at that of a neighbour.
    fn put(&mut self, itinerary: &mut Itinerary, gap: Gap, added: Vec<Errand>, depth: Option<u8>) -> Option<()> {
        let neighbour = itinerary.rotas[gap.0].errands.get(gap.1.wrapping_sub(self.dice.below(2)));
        splice(itinerary, gap, added, depth.unwrap_or(neighbour.map_or(0, |errand| errand.depth)))
    }
}

/// The gap before the errand at `place`. An earlier change of the same step may have moved it a little.
fn gap_at(itinerary: &Itinerary, leads: &Leads, place: Place) -> Option<Gap> {
    let rota = itinerary.rotas.iter().position(|rota| rota.role == place.role)?;
    Some((rota, leads.usage.renumbered(place).errand.min(itinerary.rotas[rota].errands.len())))
}

fn splice(itinerary: &mut Itinerary, (rota, before): Gap, added: Vec<Errand>, depth: u8) -> Option<()> {
    let added = added.into_iter().map(|errand| Errand { depth, ..errand });
    itinerary.rotas.get_mut(rota)?.errands.splice(before..before, added);
    Some(())
}

//! Mutations of a level. Chance alone seldom puts a door where a robot goes, and hardly ever puts its trigger a tick
//! before, so these look at a run first.

use std::mem::discriminant;

use itertools::Itertools;

use super::editor::Editor;
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::lang::Action;
use crate::maze::level::{Gate, Tile};
use crate::maze::rules::action::{Ride, ride, trigger};
use crate::testing::ranges::Share;
use crate::testing::trace::Trace;

/// Gates have these signals to choose from beside those of the map.
const SPARE_SIGNALS: u32 = 3;

/// A cell that an act reads, and when.
#[derive(Clone, Copy)]
struct Visit {
    act: usize,
    cell: Cell,
    tick: Tick,
    /// Whether the robot is on the cell, and not before it.
    stands: bool,
}

fn visits(trace: &Trace) -> impl Iterator<Item = Visit> {
    trace.acts.iter().enumerate().flat_map(|(number, act)| {
        let faced = act.faces().map(|(cell, tick)| Visit { act: number, cell, tick, stands: false });
        [Visit { act: number, cell: act.cell, tick: act.tick, stands: true }].into_iter().chain(faced)
    })
}

fn door_signal(tile: Tile) -> Option<u32> {
    tile.signal().filter(|_| tile.is_door())
}

fn trigger_signal(tile: Tile) -> Option<u32> {
    tile.signal().filter(|_| !tile.is_door())
}

/// Causes and effects that are close in time tell most.
fn closeness(cause: Tick, effect: Tick) -> usize {
    match effect - cause {
        0 | 1 => 8,
        2 => 5,
        -1 => 2,
        3.. => 3,
        _ => 0,
    }
}

impl Editor<'_> {
    /// A visit to a cell that can take a tile, with a chance in proportion to `weight`.
    fn visit(&mut self, trace: &Trace, weight: impl Fn(Visit) -> usize) -> Option<Visit> {
        let weighted: Vec<_> = visits(trace).map(|visit| (self.vacancy(visit.cell) * weight(visit), visit)).collect();
        self.dice.weighted(weighted)
    }

    /// A trigger that would act on `signal` in `visit`.
    fn trigger(&mut self, trace: &Trace, visit: Visit, signal: Option<u32>) -> Option<Tile> {
        let act = &trace.acts[visit.act];
        let weight = |tile| match tile {
            _ if trigger_signal(tile).is_none() || signal.is_some_and(|signal| tile.signal() != Some(signal)) => 0,
            Tile::Plate { .. } if act.held || act.holding => 8,
            _ if trigger(tile, act.action, act.holding).is_some() => 3,
            _ => 1,
        };
        self.dice.weighted(self.ranges.tiles.iter().map(|&tile| (weight(tile), tile)))
    }

    /// A door for `signal` where a robot meets it soon after `cause`. One that is met earlier in the same life closes
    /// a loop.
    fn door_after(&mut self, trace: &Trace, cause: Visit, signal: u32, taken: Cell) -> Option<(Cell, Tile)> {
        let weight = |visit: Visit| {
            let bonus = if trace.precedes(visit.act, cause.act) { 3 } else { 1 } * if visit.stands { 1 } else { 2 };
            usize::from(![cause.cell, taken].contains(&visit.cell)) * closeness(cause.tick, visit.tick) * bonus
        };
        Some((self.visit(trace, weight)?.cell, self.tile(|tile| door_signal(tile) == Some(signal))?))
    }

    /// Adds a trigger and its door.
    pub fn wire(&mut self) -> Option<()> {
        let trace = self.trace()?;
        let is_later_self = |visit: Visit| trace.past(visit.act).any(|act| act.goes_back());
        let cause = self.visit(&trace, |visit| usize::from(visit.stands) * if is_later_self(visit) { 3 } else { 1 })?;
        let tile = self.trigger(&trace, cause, None)?;
        let door = self.door_after(&trace, cause, tile.signal()?, cause.cell)?;
        self.place(&[(cause.cell, tile), door])
    }

    /// Adds two triggers of one signal that are stood on in one tick, and a door if they have none.
    pub fn tie(&mut self) -> Option<()> {
        let trace = self.trace()?;
        let rivals = |a: Visit, b: Visit| usize::from(a.stands && b.stands && a.tick == b.tick && a.cell != b.cell);
        let free: Vec<_> = visits(&trace).filter(|visit| !self.is_start(visit.cell)).take(64).collect();
        let first = self.visit(&trace, |visit| usize::from(free.iter().any(|&other| rivals(visit, other) > 0)))?;
        let second = self.visit(&trace, |visit| rivals(first, visit))?;
        let known = self.dice.pick(self.draft.tiles().filter_map(|(_, tile)| door_signal(tile)));
        let tile = self.trigger(&trace, first, known)?;
        let rival = self.trigger(&trace, second, tile.signal())?;
        let door = self.door_after(&trace, first, tile.signal()?, second.cell).filter(|_| known.is_none());
        self.place(&[(first.cell, tile), (second.cell, rival)].into_iter().chain(door).collect_vec())
    }

    /// Adds a door for a signal that a trigger or a gate acts on.
    pub fn add_door(&mut self) -> Option<()> {
        let trace = self.trace()?;
        let signal_at = |cell| self.draft.tile(cell).and_then(trigger_signal);
        let reached =
            trace.acts.iter().enumerate().filter_map(|(number, act)| {
                Some(Visit { act: number, cell: act.reach()?, tick: act.tick, stands: true })
            });
        let causes = visits(&trace).filter(|visit| visit.stands).chain(reached);
        let (cause, signal) = self.dice.pick(causes.filter_map(|visit| Some((visit, signal_at(visit.cell)?))))?;
        let fed = self.draft.gates.iter().filter(|gate| gate.inputs().any(|(input, _)| input == signal));
        let signal = self.dice.pick(fed.map(|gate| gate.signal).chain([signal]))?;
        let door = self.door_after(&trace, cause, signal, cause.cell)?;
        self.place(&[door])
    }

    /// Adds a trigger for a door that is met, or for a gate before it.
    pub fn add_trigger(&mut self) -> Option<()> {
        let trace = self.trace()?;
        let met = visits(&trace).filter_map(|visit| Some((visit, door_signal(self.draft.tile(visit.cell)?)?)));
        let (effect, signal) = self.dice.pick(met)?;
        let gates = self.draft.gates.iter().filter(|gate| gate.signal == signal);
        let signal = self.dice.pick(gates.flat_map(Gate::inputs).map(|(input, _)| input).chain([signal]))?;
        let weight =
            |visit: Visit| usize::from(visit.stands && visit.cell != effect.cell) * closeness(visit.tick, effect.tick);
        let cause = self.visit(&trace, weight)?;
        let tile = self.trigger(&trace, cause, Some(signal))?;
        self.place(&[(cause.cell, tile)])
    }

    /// Adds a timed door that changes just as a robot meets it, or just after.
    pub fn add_timed_door(&mut self) -> Option<()> {
        let trace = self.trace()?;
        let visit = self.visit(&trace, |_| 1)?;
        let is_close = |tile: Tile| tile.changes_at().is_some_and(|tick| matches!(tick - visit.tick, 0 | 1));
        let tile = self.tile(is_close).or_else(|| self.tile(|tile| tile.changes_at().is_some()))?;
        self.place(&[(visit.cell, tile)])
    }

    fn add_met(&mut self, fits: fn(Tile) -> bool) -> Option<()> {
        let trace = self.trace()?;
        let (visit, tile) = (self.visit(&trace, |visit| if visit.stands { 1 } else { 3 })?, self.tile(fits)?);
        self.place(&[(visit.cell, tile)])
    }

    pub fn add_hidden_door(&mut self) -> Option<()> {
        self.add_met(|tile| matches!(tile, Tile::HiddenDoor { .. }))
    }

    pub fn add_scenery(&mut self) -> Option<()> {
        self.add_met(|tile| matches!(tile, Tile::Wall | Tile::Lava | Tile::Hologram | Tile::Target | Tile::Box))
    }

    pub fn add_any_tile(&mut self) -> Option<()> {
        self.add_met(|_| true)
    }

    /// Adds a tile where no robot may ever come.
    pub fn scatter(&mut self) -> Option<()> {
        let (cell, tile) = (self.any_cell()?, self.tile(|_| true)?);
        self.place(&[(cell, tile)])
    }

    /// Adds a time portal or a time gate, most often one that leads back to when something happened.
    pub fn add_time_tile(&mut self) -> Option<()> {
        let trace = self.trace()?;
        // A look and a record come after the jump, which is easily got wrong.
        let comes_after = |visit: Visit| matches!(trace.acts[visit.act].action, Action::Look | Action::Record);
        let visit = self.visit(&trace, |visit| usize::from(visit.stands) * if comes_after(visit) { 2 } else { 1 })?;
        let weight = |tile| {
            let landing = match ride(tile) {
                Some(Ride::TimePortal { shift }) => visit.tick + shift,
                Some(Ride::TimeGate { tick }) => tick,
                _ => return 0,
            };
            if (-2..visit.tick).contains(&landing) { 3 } else { 1 }
        };
        let tile = self.dice.weighted(self.ranges.tiles.iter().map(|&tile| (weight(tile), tile)))?;
        self.place(&[(visit.cell, tile)])?;
        self.trace = None;
        Some(())
    }

    /// Adds a portal that a robot enters, with up to three destinations.
    pub fn add_portal(&mut self) -> Option<()> {
        let trace = self.trace()?;
        let visit = self.visit(&trace, |visit| usize::from(visit.stands))?;
        let portal @ Tile::Portal { letter } = self.tile(|tile| matches!(tile, Tile::Portal { .. }))? else {
            return None;
        };
        let exit = Tile::Destination { letter };
        let may_copy = self.ranges.has_copies && self.draft.tiles().all(|(_, tile)| tile != Tile::Box);
        let wanted = self.dice.weighted([
            (1, 0_usize),
            (4, 1),
            (6 * usize::from(may_copy), 2),
            (2 * usize::from(may_copy), 3),
        ])?;
        let missing = wanted.saturating_sub(self.draft.tiles().filter(|&(_, tile)| tile == exit).count());
        let mut tiles = Vec::new();
        for _ in 0..if self.ranges.tiles.contains(&exit) { missing } else { 0 } {
            tiles.push((self.any_cell()?, exit));
        }
        self.place(&[&tiles[..], &[(visit.cell, portal)]].concat())?;
        self.trace = None;
        Some(())
    }

    /// Puts a box before a robot that grabs, or a plate or floor before one that drops.
    pub fn furnish(&mut self) -> Option<()> {
        let trace = self.trace()?;
        let reaches = trace.acts.iter().filter_map(|act| Some((act.reach()?, act.action == Action::Grab)));
        let reaches: Vec<_> = reaches.map(|(cell, grabs)| (self.vacancy(cell), (cell, grabs))).collect();
        let (cell, grabs) = self.dice.weighted(reaches)?;
        let fits = if grabs != self.dice.one_in(6) {
            |tile| tile == Tile::Box
        } else {
            |tile| matches!(tile, Tile::Plate { .. })
        };
        let tile = self.tile(fits).filter(|_| !self.dice.one_in(6)).unwrap_or_default();
        self.place(&[(cell, tile)])?;
        self.trace = None;
        Some(())
    }

    /// Moves a box out of the way. The level keeps the rules of boxes, so one may now cause itself.
    pub fn move_box(&mut self) -> Option<()> {
        let (from, _) = self.dice.pick(self.draft.tiles().filter(|&(_, tile)| tile == Tile::Box))?;
        let to = self.any_cell()?;
        self.place(&[(from, Tile::Floor), (to, Tile::Box)])
    }

    fn signals(&self) -> Vec<u32> {
        let of_gates = self.draft.gates.iter().map(|gate| gate.signal);
        self.draft
            .tiles()
            .filter_map(|(_, tile)| tile.signal())
            .chain(of_gates)
            .chain(0..SPARE_SIGNALS)
            .unique()
            .collect()
    }

    /// Adds a gate between signals that the map has, if possible.
    pub fn add_gate(&mut self) -> Option<()> {
        (self.draft.gates.len() < *self.ranges.gates.end()).then_some(())?;
        let (signals, tiles) = (self.signals(), self.draft.tiles().map(|(_, tile)| tile).collect_vec());
        let weight = |of: fn(Tile) -> Option<u32>, signal| {
            if tiles.iter().any(|&tile| of(tile) == Some(signal)) { 8 } else { 1 }
        };
        let signal = self.dice.weighted(signals.iter().map(|&signal| (weight(door_signal, signal), signal)))?;
        // A gate's inputs are never fed by its own signal.
        let mut fed = vec![signal];
        for _ in &self.draft.gates {
            let next = self.draft.gates.iter().filter(|gate| gate.inputs().any(|(input, _)| fed.contains(&input)));
            fed = next.map(|gate| gate.signal).chain(fed.iter().copied()).unique().collect();
        }
        let inputs = signals.iter().filter(|input| !fed.contains(input));
        let input = self.dice.weighted(inputs.map(|&input| (weight(trigger_signal, input), input)))?;
        let gate = Gate { latch: self.dice.one_in(2), ..Gate::new(signal, [input]) };
        self.draft.gates.insert(self.dice.between(0, self.draft.gates.len()), gate);
        Some(())
    }

    /// Puts a gate between a door and its triggers.
    pub fn interpose_gate(&mut self) -> Option<()> {
        (self.draft.gates.len() < *self.ranges.gates.end()).then_some(())?;
        let (cell, door) = self.dice.pick(self.draft.tiles().filter(|&(_, tile)| door_signal(tile).is_some()))?;
        let input = door.signal()?;
        let is_input = |signal| self.draft.gates.iter().flat_map(Gate::inputs).any(|(input, _)| Some(input) == signal);
        let fits =
            |tile: &&Tile| discriminant(*tile) == discriminant(&door) && **tile != door && !is_input(tile.signal());
        let new = *self.dice.pick(self.ranges.tiles.iter().filter(fits))?;
        self.draft.put(cell, new);
        let gate = Gate { latch: self.dice.one_in(2), ..Gate::new(new.signal()?, [input]) };
        self.draft.gates.insert(self.dice.between(0, self.draft.gates.len()), gate);
        Some(())
    }

    /// Gives a gate one more input, or changes whether it latches.
    pub fn alter_gate(&mut self) -> Option<()> {
        let (signals, number) = (self.signals(), self.dice.below(self.draft.gates.len()));
        let has_trigger = |signal| self.draft.tiles().any(|(_, tile)| trigger_signal(tile) == Some(signal));
        let gate = self.draft.gates.get(number)?;
        let is_new = |signal: &u32| *signal != gate.signal && gate.inputs().all(|(input, _)| input != *signal);
        let spare = signals.into_iter().chain([SPARE_SIGNALS]).filter(is_new);
        let input = self.dice.weighted(spare.map(|signal| {
            (
                if has_trigger(signal) {
                    12
                } else if signal < SPARE_SIGNALS {
                    3
                } else {
                    1
                },
                signal,
            )
        }));
        let gate = &mut self.draft.gates[number];
        match self.dice.below(5) {
            0 => gate.latch = !gate.latch,
            1 => gate.all.push(input?),
            2 => gate.all.insert(0, input?),
            _ => gate.none.push(input?),
        }
        Some(())
    }

    pub fn remove_gate(&mut self) -> Option<()> {
        let count = self.draft.gates.len();
        (count > *self.ranges.gates.start()).then(|| drop(self.draft.gates.remove(self.dice.below(count))))
    }

    /// Sets the deadline at a tick at which something happens, most often late in a life or at a jump.
    pub fn set_deadline(&mut self) -> Option<()> {
        self.ranges.has_deadlines.then_some(())?;
        if self.draft.deadline.take().is_some() && self.dice.one_in(2) {
            return Some(());
        }
        let trace = self.trace()?;
        let ticks = trace.acts.iter().flat_map(|act| {
            let (weight, latest) = (if act.vehicle.is_some() { 4 } else { 1 }, act.tick.max(act.landing.1));
            [
                (weight * latest.clamp(0, 8) as usize, latest),
                (weight * usize::from(act.landing.1 > act.tick), latest - 1),
            ]
        });
        self.draft.deadline = Some(self.dice.weighted(ticks)?.max(0));
        Some(())
    }

    pub fn toggle_bumps(&mut self) -> Option<()> {
        (self.ranges.bumps == Share::Some).then(|| (self.draft.bumps, self.trace) = (!self.draft.bumps, None))
    }

    pub fn toggle_initial_look(&mut self) -> Option<()> {
        let other = if self.draft.initial_look == Sight::Open { Sight::Closed } else { Sight::Open };
        self.ranges.has_initial_looks.then(|| (self.draft.initial_look, self.trace) = (other, None))
    }

    pub fn change_rewinds(&mut self) -> Option<()> {
        let (least, most) = self.ranges.rewinds.clone().into_inner();
        (self.draft.rewinds, self.trace) = (self.dice.between(least as usize, most as usize) as u32, None);
        Some(())
    }

    pub fn change_energy(&mut self) -> Option<()> {
        let (cell, Tile::Start { heading, energy }) = self.dice.pick(self.draft.starts())? else { return None };
        let (least, most) = self.ranges.energy.clone().into_inner();
        let energy = energy.saturating_add_signed(self.dice.pick([-3, -2, -1, -1, 1, 1, 2, 3])?).clamp(least, most);
        self.draft.put(cell, Tile::Start { heading, energy });
        self.trace = None;
        Some(())
    }

    /// Changes a tile's numbers, or makes it another trigger or another door of the same signal.
    pub fn vary_tile(&mut self) -> Option<()> {
        let is_special = |&(_, tile): &(Cell, Tile)| !matches!(tile, Tile::Floor | Tile::Start { .. });
        let (cell, old) = self.dice.pick(self.draft.tiles().filter(is_special))?;
        let is_akin = |tile: Tile| match old.signal() {
            Some(_) => tile.signal() == old.signal() && tile.is_door() == old.is_door(),
            None => discriminant(&tile) == discriminant(&old),
        };
        let new = self.tile(|tile| tile != old && is_akin(tile))?;
        self.draft.put(cell, new);
        self.trace.take_if(|_| ride(old).is_some());
        Some(())
    }

    pub fn clear_cell(&mut self) -> Option<()> {
        let keeps_robots = self.draft.starts().count() <= *self.ranges.robots.start();
        let is_spare =
            |&(_, tile): &(Cell, Tile)| tile != Tile::Floor && !(keeps_robots && matches!(tile, Tile::Start { .. }));
        let (cell, _) = self.dice.pick(self.draft.tiles().filter(is_spare))?;
        self.draft.put(cell, Tile::Floor);
        self.trace = None;
        Some(())
    }
}

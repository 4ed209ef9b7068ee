//! What events make true: signals, latches, gates, boxes and clashes, by a discrete-event simulation that is generic
//! over its logic.
//!
//! Only ticks at which something starts or stops are visited, so a gap of a billion ticks costs nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Effect, Fact, Handling, Trigger, WorldEvent};
use super::latch;
use super::track::Track;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::logic::Logic;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::level::index::Wiring;
use crate::maze::level::{Level, Tile};

/// Whether a box rests on a cell after one tick.
#[inline]
pub(crate) fn box_after_tick<L: Logic>(logic: &mut L, before: L::Value, taken: L::Value, put: L::Value) -> L::Value {
    let stays = logic.and(before, L::not(taken));
    logic.or(put, stays)
}

/// How one signal follows from the robots that act on it, and from its plates and gates.
pub(crate) struct SignalRule<'l> {
    level: &'l Level,
    wiring: &'l Wiring,
}

impl<'l> SignalRule<'l> {
    #[inline]
    pub fn of(level: &'l Level, signal: u32) -> SignalRule<'l> {
        SignalRule { level, wiring: &level.index().signals[&signal] }
    }

    /// The facts that it reads at `tick`.
    pub fn inputs(&self, tick: Tick) -> impl Iterator<Item = Fact> {
        let signals = self.wiring.gates.iter().flat_map(|&number| self.level.gates()[number].inputs());
        let boxes = self.wiring.plates.iter().map(move |&cell| Fact::Box { cell, tick });
        boxes.chain(signals.map(move |(signal, _)| Fact::Signal { signal, tick }))
    }

    /// The latch and the signal at `tick`, given the latch `before` it, and the operands that this took. `acting` lists
    /// the conditions under which robots apply a trigger, in `causes`, which is only scratch.
    #[inline]
    pub fn after_tick<L: Logic>(
        &self,
        logic: &mut L,
        (tick, before): (Tick, L::Value),
        acting: impl Fn(Trigger, &mut Vec<L::Value>),
        value: impl Fn(Fact) -> L::Value,
        causes: &mut Vec<L::Value>,
    ) -> ([L::Value; 2], usize) {
        let mut cost = 1;
        let [pressed, set, cleared, flipped] =
            [Trigger::Press, Trigger::Set, Trigger::Clear, Trigger::Flip].map(|trigger| {
                causes.clear();
                acting(trigger, causes);
                if trigger == Trigger::Press {
                    causes.extend(self.wiring.plates.iter().map(|&cell| value(Fact::Box { cell, tick })));
                }
                for gate in self.wiring.gates.iter().map(|&number| &self.level.gates()[number]) {
                    if trigger == Trigger::of_gate(gate) {
                        cost += gate.all.len() + gate.none.len();
                        causes.push(logic.all(gate.inputs().map(|(signal, must_be_on)| {
                            let on = value(Fact::Signal { signal, tick });
                            if must_be_on { on } else { L::not(on) }
                        })));
                    }
                }
                cost += causes.len();
                if let [] | [_] = causes[..] { causes.pop().unwrap_or(L::constant(false)) } else { logic.any(causes) }
            });
        let latched = latch::after_tick(logic, before, set, cleared, flipped);
        ([latched, logic.or(pressed, latched)], cost)
    }
}

/// A trigger that is acting on a signal, if `when` is true.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Acting<V> {
    trigger: Trigger,
    when: V,
    until: Reverse<Tick>,
    from: Tick,
}

struct Account<V> {
    on: Track<V>,
    latch: Track<V>,
    acting: Vec<Acting<V>>,
    /// The latest tick for which it was worked out.
    opened: Tick,
}

/// The value of every fact but the hidden bits, given events that each happen when some value is true.
pub(crate) struct Ledger<L: Logic> {
    level: Level,
    signals: FxHashMap<u32, Account<L::Value>>,
    boxes: FxHashMap<Cell, Track<L::Value>>,
    clashes: FxHashMap<(Cell, Tick), L::Value>,
    /// The signals that may also change between the ticks that are listed for them.
    unsteady: FxHashSet<u32>,
    /// The ticks at which a trigger has just stopped acting on a signal.
    releases: BinaryHeap<Reverse<(Tick, u32)>>,
    /// The latest tick entered, and what was worked out for it: the signals with their ranks, and the cells.
    open_tick: Tick,
    open_signals: Vec<(u32, u32)>,
    open_cells: Vec<Cell>,
    scratch: Vec<L::Value>,
}

impl<L: Logic> Ledger<L> {
    pub fn new(level: &Level) -> Ledger<L> {
        Ledger {
            level: level.clone(),
            signals: FxHashMap::default(),
            boxes: FxHashMap::default(),
            clashes: FxHashMap::default(),
            unsteady: FxHashSet::default(),
            releases: BinaryHeap::new(),
            open_tick: Tick::MIN,
            open_signals: Vec::new(),
            open_cells: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// The complete ledger of `events`, which may come in any order.
    pub fn of(
        level: &Level,
        logic: &mut L,
        events: Vec<(WorldEvent, L::Value)>,
        meter: &Meter,
    ) -> Result<Ledger<L>, Stop> {
        let mut ledger = Ledger::begun_with(level, logic, events, meter)?;
        ledger.enter(logic, Tick::MAX, &mut [], meter)?;
        Ok(ledger)
    }

    /// A ledger of `events`, which may come in any order, in which later ticks can still be entered.
    pub fn begun_with(
        level: &Level,
        logic: &mut L,
        mut events: Vec<(WorldEvent, L::Value)>,
        meter: &Meter,
    ) -> Result<Ledger<L>, Stop> {
        let mut ledger = Ledger::new(level);
        events.sort_unstable_by_key(|(event, _)| event.tick);
        for same_tick in events.chunk_by_mut(|a, b| a.0.tick == b.0.tick) {
            ledger.enter(logic, same_tick[0].0.tick, same_tick, meter)?;
        }
        Ok(ledger)
    }

    /// The value of `fact`, which must not lie after the latest tick entered. A hidden bit reads as false.
    pub fn value(&self, fact: Fact) -> L::Value {
        match fact {
            Fact::Signal { signal, tick } => {
                self.signals.get(&signal).map_or(L::constant(false), |account| account.on.at(tick))
            }
            Fact::Box { cell, tick } => {
                self.boxes.get(&cell).map_or_else(|| self.box_at_first(cell), |track| track.at(tick))
            }
            Fact::Clash { cell, tick } => self.clashes.get(&(cell, tick)).copied().unwrap_or(L::constant(false)),
            Fact::Bit { .. } => L::constant(false),
        }
    }

    /// Notes that `event` may really end at any of its ticks, so that its signal, and those that it feeds, may
    /// change where no change is listed.
    pub fn allow_early_end(&mut self, event: WorldEvent) {
        let Effect::Signal { signal, .. } = event.effect else { return };
        let mut reached = vec![signal];
        while let Some(signal) = reached.pop() {
            if self.unsteady.insert(signal) {
                reached.extend(self.level.index().signals.get(&signal).into_iter().flat_map(|wiring| &wiring.feeds));
            }
        }
    }

    /// The same fact at the tick of its latest change, which therefore has the same value.
    pub fn since_last_change(&self, fact: Fact) -> Fact {
        let since =
            |track: Option<&Track<L::Value>>, tick| track.and_then(|track| track.last_change(tick)).unwrap_or(tick);
        match fact {
            Fact::Signal { signal, .. } if self.unsteady.contains(&signal) => fact,
            Fact::Signal { signal, tick } => {
                Fact::Signal { signal, tick: since(self.signals.get(&signal).map(|account| &account.on), tick) }
            }
            Fact::Box { cell, tick } => Fact::Box { cell, tick: since(self.boxes.get(&cell), tick) },
            Fact::Clash { .. } | Fact::Bit { .. } => fact,
        }
    }

    /// The latch of `signal` over time, if anything acts on that signal.
    pub fn latch(&self, signal: u32) -> Option<&Track<L::Value>> {
        self.signals.get(&signal).map(|account| &account.latch)
    }

    /// The first tick after that of `fact` at which its signal or box may change.
    pub fn next_change(&self, fact: Fact) -> Option<Tick> {
        match fact {
            Fact::Signal { signal, tick } => self.signals.get(&signal)?.on.next_change(tick),
            Fact::Box { cell, tick } => self.boxes.get(&cell)?.next_change(tick),
            Fact::Clash { .. } | Fact::Bit { .. } => None,
        }
    }

    /// The signals that something may act on, in no particular order. So are the two below.
    pub fn signals(&self) -> impl Iterator<Item = (u32, &Track<L::Value>)> {
        self.signals.iter().map(|(&signal, account)| (signal, &account.on))
    }

    pub fn boxes(&self) -> impl Iterator<Item = (Cell, &Track<L::Value>)> {
        self.boxes.iter().map(|(&cell, track)| (cell, track))
    }

    pub fn clashes(&self) -> impl Iterator<Item = ((Cell, Tick), L::Value)> {
        self.clashes.iter().map(|(&place, &value)| (place, value))
    }

    fn box_at_first(&self, cell: Cell) -> L::Value {
        L::constant(self.level.tile(cell) == Tile::Box)
    }

    /// Enters all the events that start at `tick`. Ticks may not fall; entering one again replaces its events.
    pub fn enter(
        &mut self,
        logic: &mut L,
        tick: Tick,
        events: &mut [(WorldEvent, L::Value)],
        meter: &Meter,
    ) -> Result<(), Stop> {
        if tick == self.open_tick {
            self.withdraw();
        } else {
            while let Some(&Reverse((release, _))) = self.releases.peek().filter(|next| next.0.0 < tick) {
                self.open(release);
                self.settle_signals(logic, meter)?;
            }
            self.open(tick);
        }
        meter.work(events.len())?;
        meter.afford(4 * events.len() * size_of::<Acting<L::Value>>())?;
        let subjects = self.signals.len() + self.boxes.len();
        events.sort_unstable();
        let (triggers, handlings) =
            events.split_at(events.partition_point(|(event, _)| matches!(event.effect, Effect::Signal { .. })));
        for &(event, when) in triggers {
            if let Effect::Signal { signal, trigger, until } = event.effect {
                self.touch(signal).acting.push(Acting { trigger, when, until: Reverse(until), from: tick });
                // A latch that nothing can clear is the same after its toggle lets go.
                if trigger != Trigger::Set || !self.level.index().signals[&signal].latch_is_permanent() {
                    self.releases.push(Reverse((until + 1, signal)));
                }
            }
        }
        let cell_of = |&(event, _): &(WorldEvent, L::Value)| match event.effect {
            Effect::Box { cell, .. } => cell,
            Effect::Signal { .. } => Cell::default(),
        };
        for same_cell in handlings.chunk_by(|a, b| cell_of(a) == cell_of(b)) {
            self.settle_cell(logic, cell_of(&same_cell[0]), same_cell);
        }
        self.settle_signals(logic, meter)?;
        meter.hold_items::<(Account<L::Value>, Acting<L::Value>)>(self.signals.len() + self.boxes.len() - subjects)?;
        meter.hold(handlings.len() * (2 * size_of::<(Tick, L::Value)>() + 4 * L::BYTES_PER_OPERAND))
    }

    fn open(&mut self, tick: Tick) {
        self.open_tick = tick;
        self.open_signals.clear();
        self.open_cells.clear();
        while let Some(&Reverse((_, signal))) = self.releases.peek().filter(|next| next.0.0 == tick) {
            self.releases.pop();
            self.touch(signal);
        }
    }

    /// Takes back the events of the open tick. Its signals stay open, to be worked out again.
    fn withdraw(&mut self) {
        let tick = self.open_tick;
        for (_, signal) in &self.open_signals {
            self.signals.entry(*signal).and_modify(|account| account.acting.retain(|acting| acting.from != tick));
        }
        for cell in self.open_cells.drain(..) {
            self.clashes.remove(&(cell, tick));
            self.boxes.entry(cell).and_modify(|track| _ = track.changes.pop_if(|&mut (from, _)| from == tick));
        }
    }

    /// Marks `signal` to be worked out for the open tick.
    fn touch(&mut self, signal: u32) -> &mut Account<L::Value> {
        let off = || Track::new(L::constant(false));
        let new = || Account { on: off(), latch: off(), acting: Vec::with_capacity(1), opened: Tick::MIN };
        let account = self.signals.entry(signal).or_insert_with(new);
        if std::mem::replace(&mut account.opened, self.open_tick) != self.open_tick {
            self.open_signals.push((self.level.index().signals.get(&signal).map_or(0, |wiring| wiring.rank), signal));
            // Of two like triggers, only the one that lasts longer still matters.
            account.acting.retain(|acting| acting.until.0 >= self.open_tick);
            account.acting.sort_unstable();
            account.acting.dedup_by_key(|acting| (acting.trigger, acting.when));
        }
        account
    }

    fn settle_cell(&mut self, logic: &mut L, cell: Cell, events: &[(WorldEvent, L::Value)]) {
        let tick = self.open_tick;
        let [reaches, takes, puts] = [Handling::Reach, Handling::Take, Handling::Put].map(|handling| {
            let wanted = Effect::Box { cell, handling };
            events.iter().filter(|(event, _)| event.effect == wanted).map(|&(_, when)| when).collect::<Vec<_>>()
        });
        self.open_cells.push(cell);
        if reaches.len() > 1 {
            self.clashes.insert((cell, tick), logic.at_least_two(&reaches));
        }
        if takes.is_empty() && puts.is_empty() {
            return;
        }
        let at_first = self.box_at_first(cell);
        let track = self.boxes.entry(cell).or_insert_with(|| Track::new(at_first));
        let (taken, put) = (logic.any(&takes), logic.any(&puts));
        if track.set::<L>(tick, box_after_tick(logic, track.at(tick - 1), taken, put))
            && let Tile::Plate { signal } = self.level.tile(cell)
        {
            self.touch(signal);
        }
    }

    /// Works out the open signals by rising rank. One that changes opens those it feeds, which rank higher.
    fn settle_signals(&mut self, logic: &mut L, meter: &Meter) -> Result<(), Stop> {
        if self.level.gates().is_empty() {
            return (0..self.open_signals.len())
                .try_for_each(|at| self.settle_signal(logic, self.open_signals[at].1, meter).map(drop));
        }
        let level = self.level.clone();
        let mut waiting: BinaryHeap<_> = self.open_signals.iter().copied().map(Reverse).collect();
        while let Some(Reverse((_, signal))) = waiting.pop() {
            if self.settle_signal(logic, signal, meter)? {
                let (fed, already_open) = (&level.index().signals[&signal].feeds, self.open_signals.len());
                meter.hold_items::<(Tick, L::Value)>(2 * fed.len())?;
                fed.iter().for_each(|&fed| _ = self.touch(fed));
                waiting.extend(self.open_signals[already_open..].iter().copied().map(Reverse));
            }
        }
        Ok(())
    }

    fn settle_signal(&mut self, logic: &mut L, signal: u32, meter: &Meter) -> Result<bool, Stop> {
        let tick = self.open_tick;
        let mut causes = std::mem::take(&mut self.scratch);
        let account = &self.signals[&signal];
        let acting = |trigger, causes: &mut Vec<_>| {
            causes.extend(account.acting.iter().filter(|acting| acting.trigger == trigger).map(|acting| acting.when));
        };
        let (rule, before) = (SignalRule::of(&self.level, signal), account.latch.at(tick - 1));
        let ([latched, on], cost) =
            rule.after_tick(logic, (tick, before), acting, |fact| self.value(fact), &mut causes);
        self.scratch = causes;
        meter.work(cost)?;
        meter.hold(cost * L::BYTES_PER_OPERAND)?;

        let Some(account) = self.signals.get_mut(&signal) else { return Ok(false) };
        let changes = [account.latch.set::<L>(tick, latched), account.on.set::<L>(tick, on)];
        meter.hold_items::<(Tick, L::Value)>(changes.into_iter().map(usize::from).sum())?;
        Ok(changes[1])
    }
}

//! What a run's events make true.

use std::collections::{BTreeMap, BTreeSet};

use novikov::{Cell, Level, Tick, Tile};

/// Something that a robot reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Bit(u32),
    Signal(u32, Tick),
    Box(Cell, Tick),
    /// More than one robot reaches for the cell.
    Clash(Cell, Tick),
}

pub type Guesses = BTreeMap<Fact, bool>;

/// Something that a robot causes at one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Hit(Cell),
    /// Presses a signal for a number of ticks.
    Press(u32, Tick),
    Set(u32),
    Clear(u32),
    Flip(u32),
    Reach(Cell),
    Take(Cell),
    Put(Cell),
}

/// The world at one tick.
#[derive(Clone, Debug, Default)]
struct Moment {
    boxes: BTreeSet<Cell>,
    latches: BTreeSet<u32>,
    on: BTreeSet<u32>,
}

#[derive(Clone, Debug)]
pub struct History {
    events: Vec<(Tick, Event)>,
    /// Each moment lasts until the next one.
    moments: BTreeMap<Tick, Moment>,
}

impl History {
    /// Plays the events in tick order, skipping the ticks at which no event starts or ends.
    /// The `dead` signals stay off.
    pub fn of(level: &Level, events: &[(Tick, Event)], dead: &[u32]) -> History {
        let boxes = super::cells(level).filter(|(_, tile)| *tile == Tile::Box).map(|(cell, _)| cell).collect();
        let mut moment = Moment { boxes, ..Moment::default() };
        let mut moments = BTreeMap::from([(Tick::MIN, moment.clone())]);
        let length = |event| if let Event::Press(_, ticks) = event { ticks } else { 1 };
        let ticks: BTreeSet<Tick> = events.iter().flat_map(|&(tick, event)| [tick, tick + length(event)]).collect();
        for tick in ticks {
            let lasting = events.iter().filter(|&&(from, event)| (from..from + length(event)).contains(&tick));
            moment = moment.after(level, lasting.map(|&(_, event)| event).collect(), dead);
            moments.insert(tick, moment.clone());
        }
        History { events: events.to_vec(), moments }
    }

    fn at(&self, tick: Tick) -> &Moment {
        self.moments.range(..=tick).next_back().expect("the first moment is before every tick").1
    }

    pub fn signal(&self, signal: u32, tick: Tick) -> bool {
        self.at(tick).on.contains(&signal)
    }

    pub fn has_box(&self, cell: Cell, tick: Tick) -> bool {
        self.at(tick).boxes.contains(&cell)
    }

    /// Whether every guess about a tick up to `until` is right. A hidden bit needs no cause.
    pub fn bears_out(&self, guesses: &Guesses, until: Tick) -> bool {
        let reaching = |cell, tick| self.events.iter().filter(|&&event| event == (tick, Event::Reach(cell))).count();
        guesses.iter().all(|(&fact, &guess)| match fact {
            Fact::Bit(_) => true,
            Fact::Signal(signal, tick) => tick > until || guess == self.signal(signal, tick),
            Fact::Box(cell, tick) => tick > until || guess == self.has_box(cell, tick),
            Fact::Clash(cell, tick) => tick > until || guess == (reaching(cell, tick) > 1),
        })
    }
}

impl Moment {
    /// The next moment, in which `events` happen.
    fn after(mut self, level: &Level, mut events: Vec<Event>, dead: &[u32]) -> Moment {
        for event in &events {
            match *event {
                Event::Take(cell) => drop(self.boxes.remove(&cell)),
                Event::Put(cell) => drop(self.boxes.insert(cell)),
                _ => {}
            }
        }
        for &cell in &self.boxes {
            if let Tile::Plate { signal } = level.tile(cell) {
                events.push(Event::Press(signal, 1));
            }
        }
        let touched = events.iter().filter_map(|event| match *event {
            Event::Press(signal, _) | Event::Set(signal) | Event::Clear(signal) | Event::Flip(signal) => Some(signal),
            _ => None,
        });
        let gated = level.gates().iter().map(|gate| gate.signal);
        let signals: BTreeSet<u32> = touched.chain(gated).chain(self.latches.iter().copied()).collect();
        let wiring = Wiring { level, events: &events, latched_before: &self.latches, dead };
        Moment {
            latches: signals.iter().copied().filter(|&signal| wiring.latched(signal)).collect(),
            on: signals.iter().copied().filter(|&signal| wiring.on(signal)).collect(),
            boxes: self.boxes,
        }
    }
}

/// The signals at one tick. Gates form no cycle, so the recursion ends.
struct Wiring<'w> {
    level: &'w Level,
    events: &'w [Event],
    latched_before: &'w BTreeSet<u32>,
    dead: &'w [u32],
}

impl Wiring<'_> {
    fn on(&self, signal: u32) -> bool {
        let pressed = self.events.iter().any(|event| matches!(*event, Event::Press(pressed, _) if pressed == signal));
        !self.dead.contains(&signal) && (pressed || self.latched(signal) || self.gate_holds(signal, false))
    }

    fn latched(&self, signal: u32) -> bool {
        if self.events.contains(&Event::Set(signal)) || self.gate_holds(signal, true) {
            true
        } else if self.events.contains(&Event::Clear(signal)) {
            false
        } else {
            self.latched_before.contains(&signal) != self.events.contains(&Event::Flip(signal))
        }
    }

    fn gate_holds(&self, signal: u32, latching: bool) -> bool {
        let mut gates = self.level.gates().iter().filter(|gate| gate.signal == signal && gate.latch == latching);
        gates.any(|gate| gate.all.iter().all(|&input| self.on(input)) && !gate.none.iter().any(|&input| self.on(input)))
    }
}

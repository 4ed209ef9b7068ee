//! An incremental ledger: the events of a game so far, and what they make true, kept up by change propagation.
//!
//! A game's events come in the order lived, not in tick order. So everything is stored as a [`Line`], a truth value
//! over all time, and a new event has the lines that depend on it worked out again, by rising rank. Each is swept from
//! the event's tick until it rejoins its old course. The cost is that of what changes, however much came before.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use itertools::Itertools;
use rpds::RedBlackTreeMapSync;

use crate::engine::encode::logic::Plain;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::level::{Level, Tile};
use crate::maze::rules::facts::{Effect, Fact, Handling, Trigger, WorldEvent};
use crate::maze::rules::ledger::{SignalRule, box_after_tick};

/// In the order of their numbers.
const TRIGGERS: [Trigger; 4] = [Trigger::Press, Trigger::Set, Trigger::Clear, Trigger::Flip];

/// Something that is true or false at each tick. It is stored as its *flips*, the ticks at which it changes, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Line {
    Signal(u32),
    Box(Cell),
    Clash(Cell),
    Latch(u32),
    /// Some robot acts on the signal in this way.
    Acting(u32, Trigger),
    /// Some robot does this at the cell.
    Handled(Cell, Handling),
}

impl Line {
    fn of(fact: Fact) -> Option<(Line, Tick)> {
        match fact {
            Fact::Signal { signal, tick } => Some((Line::Signal(signal), tick)),
            Fact::Box { cell, tick } => Some((Line::Box(cell), tick)),
            Fact::Clash { cell, tick } => Some((Line::Clash(cell), tick)),
            Fact::Bit { .. } => None,
        }
    }

    fn fact_at(self, tick: Tick) -> Option<Fact> {
        match self {
            Line::Signal(signal) => Some(Fact::Signal { signal, tick }),
            Line::Box(cell) => Some(Fact::Box { cell, tick }),
            Line::Clash(cell) => Some(Fact::Clash { cell, tick }),
            Line::Latch(_) | Line::Acting(..) | Line::Handled(..) => None,
        }
    }

    /// Facts are looked up far more often than their causes, so they have a map to themselves.
    fn shelf(self) -> usize {
        usize::from(self.fact_at(0).is_none())
    }
}

/// The flips that one line has gained or lost, in order. To make the same change again takes it back.
#[derive(Clone)]
pub(super) struct Change(Line, Vec<Tick>);

impl Change {
    /// The stretches of facts that have changed their value. Facts sort by subject and then by tick, so each is a range.
    pub fn facts(&self) -> impl Iterator<Item = Range<Fact>> {
        stretches(&self.1).filter_map(|ticks| Some(self.0.fact_at(ticks.start)?..self.0.fact_at(ticks.end)?))
    }

    /// What it takes in the ledger and in the game's record, by a cautious estimate.
    pub fn bytes(&self) -> usize {
        2 * (size_of::<Change>() + size_of::<Tick>() * self.1.capacity())
    }
}

/// From each odd flip to the next.
fn stretches(flips: &[Tick]) -> impl Iterator<Item = Range<Tick>> {
    flips.chunks(2).map(|ends| ends[0]..ends.get(1).copied().unwrap_or(Tick::MAX))
}

/// A line at one tick, with its later flips.
struct Cursor<'l> {
    value: bool,
    ahead: &'l [Tick],
}

/// A clone shares each line until it changes that one.
#[derive(Clone)]
pub(super) struct IncrementalLedger {
    level: Level,
    /// Only lines that have flips.
    shelves: [RedBlackTreeMapSync<Line, Vec<Tick>>; 2],
}

impl IncrementalLedger {
    pub fn new(level: &Level) -> IncrementalLedger {
        IncrementalLedger { level: level.clone(), shelves: Default::default() }
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    fn flips_of(&self, line: Line) -> &[Tick] {
        self.shelves[line.shelf()].get(&line).map_or(&[], |flips| flips)
    }

    fn cursor(&self, line: Line, tick: Tick) -> Cursor<'_> {
        let flips = self.flips_of(line);
        let past = flips.partition_point(|&flip| flip <= tick);
        let at_first = matches!(line, Line::Box(cell) if self.level.tile(cell) == Tile::Box);
        Cursor { value: at_first != (past % 2 == 1), ahead: &flips[past..] }
    }

    /// A hidden bit reads as false.
    pub fn holds(&self, fact: Fact) -> bool {
        Line::of(fact).is_some_and(|(line, tick)| self.cursor(line, tick).value)
    }

    /// For each signal or cell of which a fact ever changes, that fact at `tick`.
    pub fn changing(&self, tick: Tick) -> impl Iterator<Item = Fact> {
        self.shelves[0].keys().filter_map(move |line| line.fact_at(tick))
    }

    /// Each fact whose value is not that of the tick before.
    pub fn flips(&self) -> impl Iterator<Item = Fact> {
        self.shelves[0].iter().flat_map(|(line, flips)| flips.iter().filter_map(|&tick| line.fact_at(tick)))
    }

    /// Events that make the same facts true as those entered. A long wait on a button is one.
    pub fn events(&self) -> Vec<WorldEvent> {
        let mut events = Vec::new();
        for (&line, flips) in self.shelves.iter().flatten() {
            for ticks in stretches(flips) {
                let effect_at = |tick| match line {
                    Line::Acting(signal, trigger @ Trigger::Flip) => {
                        Some(Effect::Signal { signal, trigger, until: tick })
                    }
                    Line::Acting(signal, trigger) => {
                        (tick == ticks.start).then_some(Effect::Signal { signal, trigger, until: ticks.end - 1 })
                    }
                    Line::Handled(cell, handling) => Some(Effect::Box { cell, handling }),
                    Line::Clash(cell) => Some(Effect::Box { cell, handling: Handling::Reach }),
                    Line::Signal(_) | Line::Box(_) | Line::Latch(_) => None,
                };
                events.extend(ticks.clone().map_while(|tick| Some(WorldEvent { tick, effect: effect_at(tick)? })));
            }
        }
        events
    }

    /// For each trigger, its latest stretch on the signal of `fact` that has begun by that tick.
    pub fn latest_triggers(&self, fact: Fact) -> impl Iterator<Item = WorldEvent> {
        TRIGGERS.into_iter().filter_map(move |trigger| {
            let Fact::Signal { signal, tick } = fact else { return None };
            let flips = self.flips_of(Line::Acting(signal, trigger));
            let start = flips.partition_point(|&flip| flip <= tick).checked_sub(1)? & !1;
            let effect = Effect::Signal { signal, trigger, until: flips[start + 1] - 1 };
            Some(WorldEvent { tick: flips[start], effect })
        })
    }

    /// Adds `event`, and appends to `changes` all that follows, with each line once. Returns the units of work done.
    pub fn enter(&mut self, WorldEvent { tick, effect }: WorldEvent, changes: &mut Vec<Change>) -> usize {
        let (mut stale, mut work) = (tick..tick + 1, 0);
        let signal = match effect {
            Effect::Signal { signal, trigger, until } => {
                stale.end = until + 1;
                self.raise(Line::Acting(signal, trigger), &stale, changes).then_some(signal)
            }
            Effect::Box { cell, handling: Handling::Reach } => {
                if !self.raise(Line::Handled(cell, Handling::Reach), &stale, changes) {
                    self.raise(Line::Clash(cell), &stale, changes);
                }
                None
            }
            Effect::Box { cell, handling } => {
                self.raise(Line::Handled(cell, handling), &stale, changes);
                let flips = self.sweep_box(cell, &stale, &mut work);
                match (self.record(Change(Line::Box(cell), flips), &mut stale, changes), self.level.tile(cell)) {
                    (true, Tile::Plate { signal }) => Some(signal),
                    _ => None,
                }
            }
        };
        // A signal ranks above those that feed it, so it is swept once, after all of them.
        let (mut waiting, mut next) = (BinaryHeap::new(), signal);
        while let Some(signal) = next {
            let [latch, on] = self.sweep_signal(signal, &stale, &mut work);
            self.record(Change(Line::Latch(signal), latch), &mut stale.clone(), changes);
            if self.record(Change(Line::Signal(signal), on), &mut stale, changes) {
                let wirings = &self.level.index().signals;
                wirings[&signal].feeds.iter().for_each(|fed| waiting.push(Reverse((wirings[fed].rank, *fed))));
            }
            next = std::iter::from_fn(|| waiting.pop()).map(|Reverse((_, fed))| fed).find(|&fed| fed != signal);
        }
        work
    }

    /// Makes a change, or takes it back.
    pub fn toggle(&mut self, Change(line, ticks): &Change) {
        let shelf = &mut self.shelves[line.shelf()];
        let Some(flips) = shelf.get_mut(line) else { return shelf.insert_mut(*line, ticks.clone()) };
        let rest = flips.split_off(flips.partition_point(|&flip| flip < ticks[0]));
        let (among, later) = rest.split_at(rest.partition_point(|flip| Some(flip) <= ticks.last()));
        for &tick in among.iter().merge(ticks) {
            if flips.pop_if(|last| *last == tick).is_none() {
                flips.push(tick);
            }
        }
        flips.extend_from_slice(later);
        if flips.is_empty() {
            shelf.remove_mut(line);
        }
    }

    /// Makes a change unless it is empty, and lets `stale` last to its end. Returns whether it did.
    fn record(&mut self, change: Change, stale: &mut Range<Tick>, changes: &mut Vec<Change>) -> bool {
        let Some(last) = stretches(&change.1).last() else { return false };
        stale.end = stale.end.max(last.end);
        self.toggle(&change);
        changes.push(change);
        true
    }

    /// Makes `line` true at all of `ticks`. Returns whether it was false at any.
    fn raise(&mut self, line: Line, ticks: &Range<Tick>, changes: &mut Vec<Change>) -> bool {
        let Cursor { value, ahead } = self.cursor(line, ticks.start);
        let mut flips = Vec::from_iter((!value).then_some(ticks.start));
        flips.extend(ahead.iter().take_while(|&&flip| flip < ticks.end));
        flips.extend((flips.len() % 2 == 1).then_some(ticks.end));
        self.record(Change(line, flips), &mut ticks.clone(), changes)
    }

    fn sweep_box(&self, cell: Cell, stale: &Range<Tick>, work: &mut usize) -> Vec<Tick> {
        let inputs = [Handling::Take, Handling::Put].map(|handling| Line::Handled(cell, handling));
        let [flips, _] = self.sweep([Line::Box(cell); 2], &inputs, stale, work, &mut |_, before, inputs| {
            [box_after_tick(&mut Plain, before, inputs[0].value, inputs[1].value); 2]
        });
        flips
    }

    fn sweep_signal(&self, signal: u32, stale: &Range<Tick>, work: &mut usize) -> [Vec<Tick>; 2] {
        let (rule, mut scratch) = (SignalRule::of(&self.level, signal), Vec::new());
        let mut inputs = TRIGGERS.map(|trigger| Line::Acting(signal, trigger)).to_vec();
        rule.inputs(0).filter_map(Line::of).for_each(|(line, _)| inputs.push(line));
        self.sweep([Line::Latch(signal), Line::Signal(signal)], &inputs, stale, work, &mut |tick, before, inputs| {
            let acting = |trigger, causes: &mut Vec<_>| causes.push(inputs[trigger as usize].value);
            rule.after_tick(&mut Plain, (tick, before), acting, |fact| self.holds(fact), &mut scratch).0
        })
    }

    /// The flips that two lines gain or lose, now that their `inputs` have changed within `stale`.
    ///
    /// `rule` gives both at a tick, from the inputs there and from the first line, which is their only memory, a tick
    /// before. So nothing happens while that and the inputs stand still, and past `stale`, the old course is rejoined
    /// for good at the first tick at which both lines are on it.
    fn sweep(
        &self,
        lines: [Line; 2],
        inputs: &[Line],
        stale: &Range<Tick>,
        work: &mut usize,
        rule: &mut Rule,
    ) -> [Vec<Tick>; 2] {
        let mut cursors: Vec<_> = lines.iter().chain(inputs).map(|&line| self.cursor(line, stale.start - 1)).collect();
        let (mut changes, mut before, mut next) = ([Vec::new(), Vec::new()], cursors[0].value, Some(stale.start));
        while let Some(tick) = next {
            *work += cursors.len();
            for cursor in cursors.iter_mut().filter(|cursor| cursor.ahead.first() == Some(&tick)) {
                *cursor = Cursor { value: !cursor.value, ahead: &cursor.ahead[1..] };
            }
            let values = rule(tick, before, &cursors[2..]);
            let departs = [0, 1].map(|line| values[line] != cursors[line].value);
            for (flips, departs) in changes.iter_mut().zip(departs) {
                if departs != (flips.len() % 2 == 1) {
                    flips.push(tick);
                }
            }
            next = match std::mem::replace(&mut before, values[0]) {
                _ if tick >= stale.end && departs == [false; 2] => None,
                earlier if earlier != before => Some(tick + 1),
                _ => cursors.iter().filter_map(|cursor| cursor.ahead.first().copied()).min(),
            };
        }
        changes
    }
}

type Rule<'r> = dyn FnMut(Tick, bool, &[Cursor]) -> [bool; 2] + 'r;

#[cfg(test)]
mod tests {
    use proptest::collection::vec;

    use super::*;
    use crate::base::limits::{Limits, Meter};
    use crate::maze::timeline::history::{Answers, History};
    use crate::test_cases::generate::for_all;

    const LEVEL: &str = "map = '$R:9 % _:0 _:1 ^:0 +:0 -:0 /:0 ^:1 +:1 -:1 /:1 ^:2 +:2 -:2 /:2 ^:3 +:3'
        gate = [{signal = 2, all = [0], none = [1], latch = true}, {signal = 3, all = [1, 2]},
                {signal = 3, all = [0], none = [2]}, {signal = 4, all = [3], none = [0]}]";

    fn event((kind, subject, tick, lasts): (usize, u32, Tick, Tick)) -> WorldEvent {
        let (cell, signal) = (Cell::new(subject as _, 0), subject);
        let effect = match TRIGGERS.get(kind) {
            Some(&trigger @ Trigger::Flip) => Effect::Signal { signal: signal % 3, trigger, until: tick },
            Some(&trigger @ Trigger::Clear) => Effect::Signal { signal: signal % 3, trigger, until: tick + lasts },
            Some(&trigger) => Effect::Signal { signal, trigger, until: tick + lasts },
            None => Effect::Box { cell, handling: [Handling::Reach, Handling::Take, Handling::Put][kind - 4] },
        };
        WorldEvent { tick, effect }
    }

    fn facts() -> impl Iterator<Item = Fact> {
        (-6..16).cartesian_product(0..5).flat_map(|(tick, signal)| {
            let cell = Cell::new(signal as _, 0);
            [Fact::Signal { signal, tick }, Fact::Box { cell, tick }, Fact::Clash { cell, tick }]
        })
    }

    #[test]
    fn events_in_any_order_give_the_facts_of_the_whole_ledger() {
        let (level, meter) = (Level::parse(LEVEL).unwrap(), Meter::start(&Limits::default()));
        let history =
            |events: &[WorldEvent]| History::of(&level, events.iter().copied(), [].into_iter(), &meter).unwrap();
        for_all(150, vec((0..7usize, 0..4u32, -4..10i64, 0..4i64), 0..30), |events| {
            let events: Vec<_> = events.into_iter().map(event).collect();
            let (mut ledger, mut trail) = (IncrementalLedger::new(&level), Vec::new());
            for count in 1..=events.len() {
                let (before, mut changes, expected) = (ledger.clone(), Vec::new(), history(&events[..count]));
                ledger.enter(events[count - 1], &mut changes);
                let changed: Vec<_> = changes.iter().flat_map(Change::facts).collect();
                for fact in facts() {
                    let value = expected.on(&level).holds(fact);
                    assert_eq!(ledger.holds(fact), value, "{fact} after {count} events");
                    let mentions = changed.iter().filter(|stretch| stretch.contains(&fact)).count();
                    assert_eq!(mentions, usize::from(before.holds(fact) != value), "{fact} after {count} events");
                }
                assert_eq!(history(&ledger.events()), expected);
                trail.push((before, changes));
            }
            for (before, changes) in trail.iter().rev() {
                changes.iter().for_each(|change| ledger.toggle(change));
                assert_eq!(ledger.shelves, before.shelves);
            }
        });
    }

    #[test]
    fn an_event_costs_no_more_for_those_that_it_leaves_alone() {
        let mut ledger = IncrementalLedger::new(&Level::parse(LEVEL).unwrap());
        let mut work = |kind, tick| ledger.enter(event((kind, 1, tick, 0)), &mut Vec::new());
        let flips: Vec<_> = (0..1000).map(|number| work(3, 2 * number)).collect();
        assert_eq!(flips[2..4], flips[998..]);
        // A press in the past, while the latch is off.
        assert_eq!(work(0, 7), work(0, 1803));
    }
}

//! An incremental ledger: the events of a game so far, and what they make true, in persistent maps.
//!
//! A game's events come in the order lived, and the ledger needs them in tick order. So a new event has the ledger of
//! its [group](crate::maze::rules::groups) worked out again, and no other.

use std::ops::Range;
use std::sync::Arc;

use rpds::{ListSync, RedBlackTreeMapSync};

use crate::base::limits::{Limits, Meter, Stop};
use crate::base::sort::CompactSort;
use crate::maze::geometry::Tick;
use crate::maze::level::Level;
use crate::maze::rules::facts::{Effect, Fact, Trigger, WorldEvent};
use crate::maze::rules::groups::{Group, Groups};
use crate::maze::timeline::history::{Answers, History};

#[derive(Clone)]
pub(super) struct IncrementalLedger {
    groups: Arc<Groups>,
    by_group: RedBlackTreeMapSync<Group, Arc<GroupLedger>>,
}

/// One group's events, newest first, and what they make true.
#[derive(Default)]
struct GroupLedger {
    events: ListSync<WorldEvent>,
    facts: History,
}

/// The events that one group had, to go back to.
#[derive(Clone)]
pub(super) struct Checkpoint(Group, ListSync<WorldEvent>);

impl IncrementalLedger {
    pub fn new(level: &Level) -> IncrementalLedger {
        IncrementalLedger { groups: Arc::new(Groups::new(level)), by_group: RedBlackTreeMapSync::new_sync() }
    }

    pub fn level(&self) -> &Level {
        &self.groups.level
    }

    fn ledger_of(&self, fact: Fact) -> Option<&Arc<GroupLedger>> {
        self.by_group.get(&self.groups.of_fact(fact)?)
    }

    /// A hidden bit reads as false.
    pub fn holds(&self, fact: Fact) -> bool {
        let untouched = History::default();
        self.ledger_of(fact).map_or(&untouched, |ledger| &ledger.facts).on(self.level()).holds(fact)
    }

    pub fn events(&self) -> impl Iterator<Item = WorldEvent> {
        self.by_group.values().flat_map(|ledger| &ledger.events).copied()
    }

    /// The events of the group that `fact` is in.
    pub fn events_near(&self, fact: Fact) -> impl Iterator<Item = &WorldEvent> {
        self.ledger_of(fact).into_iter().flat_map(|ledger| &ledger.events)
    }

    /// What the events make true, group by group.
    pub fn histories(&self) -> impl Iterator<Item = &History> {
        self.by_group.values().map(|ledger| &ledger.facts)
    }

    /// Adds `event`. Returns the way back, and the stretches of facts whose value it has changed.
    pub fn enter(&mut self, event: WorldEvent, meter: &Meter) -> Result<(Checkpoint, Vec<Range<Fact>>), Stop> {
        let group = self.groups.of_effect(event.effect);
        let old = self.by_group.get(&group).cloned().unwrap_or_default();
        let events = match old.events.first().and_then(|&latest| prolonged(latest, event)).zip(old.events.drop_first())
        {
            Some((longer, earlier)) => earlier.push_front(longer),
            None => old.events.push_front(event),
        };
        let new = self.work_out(events, meter)?;
        let changed = differences(&old.facts, &new.facts);
        self.by_group.insert_mut(group, Arc::new(new));
        Ok((Checkpoint(group, old.events.clone()), changed))
    }

    pub fn return_to(&mut self, Checkpoint(group, events): &Checkpoint) {
        let unlimited = Meter::start(&Limits::default().with_budget(usize::MAX));
        let ledger = self.work_out(events.clone(), &unlimited).expect("with no limit, nothing stops a ledger");
        self.by_group.insert_mut(*group, Arc::new(ledger));
    }

    fn work_out(&self, events: ListSync<WorldEvent>, meter: &Meter) -> Result<GroupLedger, Stop> {
        let facts = meter.scoped(|| History::of(self.level(), events.iter().copied(), std::iter::empty(), meter))?;
        Ok(GroupLedger { events, facts })
    }
}

/// The two as one event, if `next` only carries `latest` on. So a long wait on a button stays one event.
fn prolonged(latest: WorldEvent, next: WorldEvent) -> Option<WorldEvent> {
    let Effect::Signal { signal, trigger, until } = latest.effect else { return None };
    let Effect::Signal { until: next_until, .. } = next.effect else { return None };
    let is_alike = trigger != Trigger::Flip && next.effect == Effect::Signal { signal, trigger, until: next_until };
    (is_alike && (latest.tick..=until + 1).contains(&next.tick))
        .then(|| WorldEvent { effect: Effect::Signal { signal, trigger, until: until.max(next_until) }, ..latest })
}

/// The same fact about another tick.
pub(super) fn at_tick(fact: Fact, tick: Tick) -> Fact {
    match fact {
        Fact::Signal { signal, .. } => Fact::Signal { signal, tick },
        Fact::Box { cell, .. } => Fact::Box { cell, tick },
        Fact::Clash { cell, .. } => Fact::Clash { cell, tick },
        Fact::Bit { .. } => fact,
    }
}

/// Each fact whose value is not that of the tick before.
pub(super) fn flips(history: &History) -> impl Iterator<Item = Fact> {
    let signals = history
        .signals
        .iter()
        .flat_map(|flips| flips.changes.iter().map(|&tick| Fact::Signal { signal: flips.signal, tick }));
    let boxes =
        history.boxes.iter().flat_map(|flips| flips.changes.iter().map(|&tick| Fact::Box { cell: flips.cell, tick }));
    let clashes = history
        .clashes
        .iter()
        .flat_map(|clash| [clash.tick, clash.tick + 1].map(|tick| Fact::Clash { cell: clash.cell, tick }));
    signals.chain(boxes).chain(clashes)
}

/// The flips in order, without the pairs that undo each other.
pub(super) fn net_flips(flips: impl Iterator<Item = Fact>) -> Vec<Fact> {
    let mut flips: Vec<Fact> = flips.collect();
    flips.order();
    flips.chunk_by(Fact::eq).filter(|same| same.len() % 2 == 1).map(|same| same[0]).collect()
}

/// Two histories part at a flip that only one of them has, and meet again at the next. Facts sort by their subject
/// and then by their tick, so each such stretch is a range.
fn differences(old: &History, new: &History) -> Vec<Range<Fact>> {
    let unshared = net_flips(flips(old).chain(flips(new)));
    let end_of_time = |fact| at_tick(fact, Tick::MAX);
    let stretches = unshared.chunk_by(|&a, &b| end_of_time(a) == end_of_time(b)).flat_map(|subject| subject.chunks(2));
    stretches.map(|ends| ends[0]..ends.get(1).copied().unwrap_or(end_of_time(ends[0]))).collect()
}

//! The events of a scenario so far, in a normal form, so that scenarios with the same future compare equal.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::base::limits::{Meter, Stop};
use crate::engine::encode::logic::Plain;
use crate::maze::analysis::trial::DAWN;
use crate::maze::geometry::Tick;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::facts::{Effect, Fact, Handling, Trigger, WorldEvent};
use crate::maze::rules::ledger::Ledger;
use crate::maze::timeline::history::History;

/// Events at [`DAWN`] stand for the latches and boxes that forgotten events left behind.
#[derive(Default)]
pub(super) struct PastEvents {
    pub events: Vec<WorldEvent>,
    /// What the events make true if no more come.
    pub history: History,
}

impl PartialEq for PastEvents {
    fn eq(&self, other: &PastEvents) -> bool {
        self.events == other.events
    }
}

impl Eq for PastEvents {}

impl Hash for PastEvents {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.events.hash(hasher);
    }
}

impl PastEvents {
    /// This past with `caused` added.
    pub fn with(
        self: &Arc<PastEvents>,
        level: &Level,
        caused: &[WorldEvent],
        meter: &Meter,
    ) -> Result<Arc<PastEvents>, Stop> {
        if caused.is_empty() {
            return Ok(self.clone());
        }
        self.replaced(level, [&self.events, caused].concat(), meter)
    }

    /// This past with no more than facts from `horizon` on depend on, and then made `shift` ticks later. No event at
    /// or before the horizon may be still to come.
    pub fn folded(
        self: &Arc<PastEvents>,
        level: &Level,
        horizon: Tick,
        shift: Tick,
        meter: &Meter,
    ) -> Result<Arc<PastEvents>, Stop> {
        let Some(oldest) = self.events.iter().map(|event| event.tick).find(|&tick| tick > DAWN) else {
            return Ok(self.clone());
        };
        if oldest > horizon && shift == 0 {
            return Ok(self.clone());
        }
        let remains = if oldest > horizon { None } else { self.stable_remains(level, horizon, meter)? };
        let horizon = if remains.is_some() { horizon } else { DAWN };
        let later = |event: &WorldEvent| {
            let mut effect = event.effect;
            let last = if let Effect::Signal { until, .. } = effect { until } else { event.tick };
            if let Effect::Signal { until, .. } = &mut effect {
                *until += shift;
            }
            (last > horizon.max(DAWN)).then(|| WorldEvent { tick: event.tick.max(horizon + 1) + shift, effect })
        };
        let mut events: Vec<_> = self.events.iter().filter_map(later).collect();
        match remains {
            Some(remains) => events.extend(remains),
            None => events.extend(self.events.iter().take_while(|event| event.tick == DAWN)),
        }
        self.replaced(level, events, meter)
    }

    /// What can stand for all events up to `tick`, if anything can. The remains have no presses, and a press may be
    /// all that keeps a gate with `none` from setting a latch. Then the events have to stay.
    fn stable_remains(&self, level: &Level, tick: Tick, meter: &Meter) -> Result<Option<Vec<WorldEvent>>, Stop> {
        let left = remains(level, &self.events, tick, meter)?;
        let is_monotone = level.gates().iter().all(|gate| gate.none.is_empty());
        Ok((is_monotone || remains(level, &left, DAWN, meter)?.len() == left.len()).then_some(left))
    }

    fn replaced(
        self: &Arc<PastEvents>,
        level: &Level,
        mut events: Vec<WorldEvent>,
        meter: &Meter,
    ) -> Result<Arc<PastEvents>, Stop> {
        // Nothing is read after the deadline.
        for WorldEvent { tick, effect } in &mut events {
            if let (Effect::Signal { until, .. }, Some(deadline)) = (effect, level.deadline()) {
                *until = deadline.max(*tick).min(*until);
            }
        }
        events.sort_unstable();
        // Two reaches are a clash. But of like triggers from one tick only the longest counts, which is sorted last, and
        // setting a latch that nothing clears counts once.
        let kind = |event: &WorldEvent| match event.effect {
            Effect::Signal { signal, trigger, .. } => Some((event.tick, signal, trigger)),
            Effect::Box { .. } => None,
        };
        events.dedup_by(|later, kept| {
            let is_like = kind(later).is_some() && kind(later) == kind(kept);
            if is_like {
                *kept = *later;
            }
            is_like
        });
        let mut set_for_good = Vec::new();
        events.retain(|event| match event.effect {
            Effect::Signal { signal, trigger, .. } => {
                let is_news = !set_for_good.contains(&signal);
                if is_news && trigger == Trigger::Set && level.index().signals[&signal].latch_is_permanent() {
                    set_for_good.push(signal);
                }
                is_news
            }
            Effect::Box { .. } => true,
        });
        meter.work(1 + events.len())?;
        if events == self.events {
            return Ok(self.clone());
        }
        let history = meter.scoped(|| History::of(level, events.iter().copied(), std::iter::empty(), meter))?;
        Ok(Arc::new(PastEvents { events, history }))
    }
}

/// Events at [`DAWN`] that bring the latches and boxes to how `events` have them at `tick`.
fn remains(level: &Level, events: &[WorldEvent], tick: Tick, meter: &Meter) -> Result<Vec<WorldEvent>, Stop> {
    let events = events.iter().map(|&event| (event, true)).collect();
    let ledger = meter.scoped(|| Ledger::of(level, &mut Plain, events, meter))?;
    let latched = ledger.signals().filter(|&(signal, _)| ledger.latch(signal).is_some_and(|latch| latch.at(tick)));
    let sets = latched.map(|(signal, _)| Effect::Signal { signal, trigger: Trigger::Set, until: DAWN });
    let handlings = ledger.boxes().filter_map(|(cell, _)| {
        let rests = ledger.value(Fact::Box { cell, tick });
        let handling = if rests { Handling::Put } else { Handling::Take };
        (rests != (level.tile(cell) == Tile::Box)).then_some(Effect::Box { cell, handling })
    });
    Ok(sets.chain(handlings).map(|effect| WorldEvent { tick: DAWN, effect }).collect())
}

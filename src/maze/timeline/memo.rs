//! What the replays of one list share. It is a memo of the rules alone: nothing in it comes from a formula.

use rustc_hash::FxHashMap;

use super::history::{Bit, History};
use super::passages::{Life, Passages, Traces};
use crate::base::limits::{Meter, Phase, Stop};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::WorldEvent;
use crate::maze::rules::groups::Groups;

/// How many replays go without the memo after it has filled up and not paid.
const REST: u32 = 1024;

/// When the passages or the histories take this much, the memo is full.
const MOST_BYTES: usize = 1 << 20;

/// For one level and program. It is emptied when it is full, so its memory does not grow with the list.
#[derive(Default)]
pub struct Memo {
    kept: Option<Kept>,
    resting_for: u32,
}

struct Kept {
    passages: Passages,
    groups: Groups,
    /// What each set of events of one group makes true.
    histories: FxHashMap<Box<[WorldEvent]>, History>,
    history_bytes: usize,
}

impl Memo {
    /// For a replay that no other follows.
    pub(crate) fn unused() -> Memo {
        Memo { kept: None, resting_for: REST }
    }

    /// What `events` make true, and what the robots then do. It is `None` if the memo doesn't suit.
    pub(super) fn run(
        &mut self,
        (level, program): (&Level, &Program),
        events: &[WorldEvent],
        bits: &[Bit],
        meter: &Meter,
    ) -> Result<Option<(History, Vec<Life>, Traces)>, Stop> {
        // Passages keep neither the outcomes of a recording's steps nor copies. Nor should a memo fill a small budget.
        let suits = || program.recording().is_none() && level.index().copying_portal().is_none();
        if self.resting_for > 0 || !(self.kept.is_some() || suits()) || meter.afford(8 * MOST_BYTES).is_err() {
            self.resting_for = self.resting_for.saturating_sub(1);
            return Ok(None);
        }
        meter.report(Phase::Replaying, None);
        let mut kept = self.kept.take().unwrap_or_else(|| Kept::new(level));
        meter.hold(kept.passages.bytes + kept.history_bytes)?;
        let history = kept.history_of(events, bits, meter)?;
        let (lives, traces) = kept.passages.follow((level, program), history.on(level), meter)?;
        if kept.passages.bytes.max(kept.history_bytes) < MOST_BYTES {
            self.kept = Some(kept);
        } else if kept.passages.gain < 0 {
            self.resting_for = REST;
        }
        Ok(Some((history, lives, traces)))
    }
}

impl Kept {
    fn new(level: &Level) -> Kept {
        Kept {
            passages: Passages::default(),
            groups: Groups::new(level),
            histories: FxHashMap::default(),
            history_bytes: 0,
        }
    }

    /// As [`History::of`], but group by group, since an event changes only facts of its own.
    fn history_of(&mut self, events: &[WorldEvent], bits: &[Bit], meter: &Meter) -> Result<History, Stop> {
        meter.work(events.len())?;
        meter.hold_items::<[WorldEvent; 2]>(events.len())?;
        let mut grouped: Vec<_> = events.iter().map(|&event| (self.groups.of_effect(event.effect), event)).collect();
        grouped.sort_by_key(|&(group, _)| group);
        let signals = Vec::with_capacity(grouped.len());
        let (mut whole, mut own) = (History { bits: bits.to_vec(), signals, ..History::default() }, Vec::new());
        for group in grouped.chunk_by(|a, b| a.0 == b.0) {
            own.clear();
            own.extend(group.iter().map(|&(_, event)| event));
            if let Some(part) = self.histories.get(&own[..]) {
                whole.append(part);
                continue;
            }
            let part = History::of(&self.groups.level, own.iter().copied(), std::iter::empty(), meter)?;
            whole.append(&part);
            if self.history_bytes < MOST_BYTES {
                self.history_bytes += 4 * size_of::<History>() + size_of_val(&own[..]) + 64 * part.changes().count();
                self.histories.insert(own[..].into(), part);
            }
        }
        Ok(whole.normalized())
    }
}

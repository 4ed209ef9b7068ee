//! Whether a read gets its answer under a timetable, and if not, which changes of order would give it that.
//!
//! This regresses the read through gates to its causes. It takes a latching gate for a plain one, and two flips at one
//! tick for two. Where that is wrong, the plan fails its validation and the search goes on.

use std::ops::Range;

use super::sketch::Cause;
use super::timetable::{OpenTick, Timetable};
use super::tuning::TUNING;
use crate::maze::geometry::Cell;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::facts::{Effect, Fact, Handling, Trigger};
use crate::maze::rules::latch;

/// Two pairs of ticks, in each of which the first is to be no later than the second.
pub(super) type Reordering = [(OpenTick, OpenTick); 2];

fn before(earlier: OpenTick, later: OpenTick) -> Reordering {
    [(earlier.plus(1), later); 2]
}

/// The causes that count for one read.
pub(super) struct Supply<'s> {
    pub level: &'s Level,
    pub timetable: &'s Timetable,
    pub causes: &'s [Cause],
    pub ignored: Range<usize>,
    pub at: OpenTick,
}

impl Supply<'_> {
    /// Whether `fact` has the `wanted` value. If not, it adds to `remedies` the reorderings that would help.
    pub fn gives(&self, fact: Fact, wanted: bool, remedies: &mut Vec<Reordering>) -> bool {
        match fact {
            Fact::Signal { signal, .. } => self.signal_is(signal, wanted, TUNING.gate_depth, remedies),
            Fact::Box { cell, .. } => self.box_is(cell, wanted, remedies),
            Fact::Bit { .. } | Fact::Clash { .. } => true,
        }
    }

    fn counted(&self) -> impl Iterator<Item = &Cause> + Clone {
        self.causes[..self.ignored.start].iter().chain(&self.causes[self.ignored.end..])
    }

    fn signal_is(&self, signal: u32, wanted: bool, depth: u32, remedies: &mut Vec<Reordering>) -> bool {
        let Some(wiring) = self.level.index().signals.get(&signal).filter(|wiring| wiring.can_be_on()) else {
            return !wanted;
        };
        let of_signal = |cause: &Cause| match cause.effect {
            Effect::Signal { signal: own, trigger, .. } if own == signal => Some(trigger),
            _ => None,
        };
        // Any one source turns it on. So one that is as wanted is enough for on, and one that isn't spoils off.
        let decides = |is_as_wanted: bool| is_as_wanted == wanted;
        let presses = self.counted().filter(|cause| of_signal(cause) == Some(Trigger::Press));
        let latchings =
            self.counted().filter_map(|cause| Some((cause, of_signal(cause).filter(|&it| it != Trigger::Press)?)));
        let gates = wiring.gates.iter().map(|&gate| &self.level.gates()[gate]).filter(|_| depth > 0);
        let is_on = { presses }.any(|press| decides(self.press_is(press, wanted, remedies)))
            || (wiring.can_be_latched && decides(self.latch_is(latchings, false, wanted, remedies)))
            || wiring.plates.iter().any(|&cell| decides(self.box_is(cell, wanted, remedies)))
            || { gates }.any(|gate| {
                let mut inputs = gate.inputs();
                let mut is_as_wanted = |(input, on)| self.signal_is(input, on == wanted, depth - 1, remedies);
                if wanted { inputs.all(is_as_wanted) } else { !inputs.any(&mut is_as_wanted) }
            });
        is_on == wanted
    }

    fn press_is(&self, &Cause { from, until, .. }: &Cause, wanted: bool, remedies: &mut Vec<Reordering>) -> bool {
        let tick = |at| self.timetable.tick(at);
        match ((tick(from)..=tick(until)).contains(&tick(self.at)), wanted) {
            (false, true) => remedies.push([(from, self.at), (self.at, until)]),
            (true, false) => remedies.extend([before(self.at, from), before(until, self.at)]),
            _ => return true,
        }
        false
    }

    /// A place for a box is a latch that puts set and takes clear.
    fn box_is(&self, cell: Cell, wanted: bool, remedies: &mut Vec<Reordering>) -> bool {
        let handlings = self.counted().filter_map(|cause| match cause.effect {
            Effect::Box { cell: own, handling: Handling::Put } if own == cell => Some((cause, Trigger::Set)),
            Effect::Box { cell: own, handling: Handling::Take } if own == cell => Some((cause, Trigger::Clear)),
            _ => None,
        });
        self.latch_is(handlings, self.level.tile(cell) == Tile::Box, wanted, remedies)
    }

    fn latch_is<'c>(
        &self,
        acts: impl Iterator<Item = (&'c Cause, Trigger)> + Clone,
        at_first: bool,
        wanted: bool,
        remedies: &mut Vec<Reordering>,
    ) -> bool {
        let (tick, now) = (|at| self.timetable.tick(at), self.timetable.tick(self.at));
        let timed = acts.clone().map(|(cause, trigger)| (cause, trigger, tick(cause.from)..=tick(cause.until)));
        let (value, spoiler) = latch::last_word(timed, at_first, now);
        if value == wanted {
            return true;
        }
        let helpers = acts.filter(|&(cause, trigger)| {
            trigger.latch_after(!wanted) == wanted && (trigger != Trigger::Flip || tick(cause.from) > now)
        });
        for (helper, _) in helpers {
            let in_time = (helper.from, self.at);
            remedies.push([in_time, spoiler.map_or(in_time, |spoiler| (spoiler.until.plus(1), helper.from))]);
        }
        remedies.extend(spoiler.map(|spoiler| before(self.at, spoiler.from)));
        false
    }
}

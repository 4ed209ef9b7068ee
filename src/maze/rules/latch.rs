//! The latch of a signal, which is a set-dominant flip-flop with a toggle input, and what each trigger does to it.
//!
//! [`after_tick`] is the rule. All else here follows from it, for code that reasons from a value back to its causes.

use std::ops::RangeInclusive;

use super::facts::Trigger;
use crate::engine::encode::logic::{Logic, Plain};
use crate::maze::geometry::Tick;
use crate::maze::level::Gate;

/// A latch after one tick. Setting comes before clearing, and that before flipping.
pub(crate) fn after_tick<L: Logic>(
    logic: &mut L,
    before: L::Value,
    set: L::Value,
    cleared: L::Value,
    flipped: L::Value,
) -> L::Value {
    let after_switches = logic.xor(before, flipped);
    let kept = logic.and(L::not(cleared), after_switches);
    logic.or(set, kept)
}

impl Trigger {
    /// Those that act on a latch. Of several in one tick, the first here decides.
    pub const BY_PRECEDENCE: [Trigger; 3] = [Trigger::Set, Trigger::Clear, Trigger::Flip];

    /// What `gate` does to its signal while it holds.
    #[inline]
    pub fn of_gate(gate: &Gate) -> Trigger {
        if gate.latch { Trigger::Set } else { Trigger::Press }
    }

    /// A latch after this trigger alone has acted on it.
    #[inline]
    pub fn latch_after(self, before: bool) -> bool {
        let is = |trigger| self == trigger;
        after_tick(&mut Plain, before, is(Trigger::Set), is(Trigger::Clear), is(Trigger::Flip))
    }

    /// The value that it gives a latch whatever that was before, if it does.
    #[inline]
    pub fn forces_latch(self) -> Option<bool> {
        Some(self.latch_after(false)).filter(|&after| after == self.latch_after(true))
    }

    /// Whether the signal is on while this acts, whatever else does.
    pub fn forces_on(self) -> bool {
        self == Trigger::Press || self.forces_latch() == Some(true)
    }
}

/// A latch at the tick `now`, and which of the `acts` on it had the last word. Each comes with its trigger and its
/// ticks, in any order. Two flips at one tick count as two, where the rule takes them for one.
#[inline]
pub(crate) fn last_word<A>(
    acts: impl Iterator<Item = (A, Trigger, RangeInclusive<Tick>)> + Clone,
    at_first: bool,
    now: Tick,
) -> (bool, Option<A>) {
    let past = acts.filter(|(_, _, ticks)| *ticks.start() <= now);
    let forcing =
        past.clone().filter_map(|(act, trigger, ticks)| Some((act, trigger.forces_latch()?, now.min(*ticks.end()))));
    let forced = forcing.max_by_key(|&(_, value, tick)| (tick, value));
    let (value, since) = forced.as_ref().map_or((at_first, Tick::MIN), |&(_, value, tick)| (value, tick));
    let flips = past.filter(|(_, trigger, ticks)| *trigger == Trigger::Flip && *ticks.start() > since);
    let value = flips.clone().fold(value, |value, (_, flip, _)| flip.latch_after(value));
    let last_flip = flips.max_by_key(|(_, _, ticks)| *ticks.start()).map(|(act, ..)| act);
    (value, last_flip.or(forced.map(|(act, ..)| act)))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn reasoning_backwards_agrees_with_the_rule() {
        let triggers_of_a_tick = || Trigger::BY_PRECEDENCE.into_iter().powerset();
        for ticks in (0..3).map(|_| triggers_of_a_tick()).multi_cartesian_product() {
            let acts =
                ticks.iter().zip(0..).flat_map(|(all, tick)| all.iter().map(move |&it| ((it, tick), it, tick..=tick)));
            for at_first in [false, true] {
                let (mut value, mut decider) = (at_first, None);
                for (acting, now) in ticks.iter().zip(0..) {
                    let [set, cleared, flipped] =
                        [Trigger::Set, Trigger::Clear, Trigger::Flip].map(|it| acting.contains(&it));
                    let after = after_tick(&mut Plain, value, set, cleared, flipped);
                    assert_eq!(acting.first().map_or(value, |first| first.latch_after(value)), after);
                    (value, decider) = (after, acting.first().map(|&first| (first, now)).or(decider));
                    assert_eq!(last_word(acts.clone(), at_first, now), (value, decider), "{ticks:?}");
                }
            }
        }
    }
}

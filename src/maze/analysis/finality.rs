//! Whether an assumption can still come true, part-way through a run.
//!
//! A game, and any search that follows a life forwards, takes reads on trust and has only the events so far. A fact's
//! value under those events is *final* if no further action can change it. An assumption of the other value is then
//! refuted, and that is the only sound reason to give one up: that it has no cause *yet* is none.
//!
//! Each reason rests on two things: further actions only add events, and no event changes a fact of an earlier tick.

use rustc_hash::FxHashSet;

use super::effects::TileEffects;
use crate::base::sort::CompactSort;
use crate::maze::geometry::Tick;
use crate::maze::level::Level;
use crate::maze::level::index::Wiring;
use crate::maze::rules::action::State;
use crate::maze::rules::facts::{Claim, Effect, Fact, WorldEvent};

/// What a level alone tells of which values are final.
pub(crate) struct Finality {
    level: Level,
    monotone_signals: FxHashSet<u32>,
    /// No tile sends a robot back to a tick before this.
    earliest_landing: Tick,
}

impl Finality {
    pub fn new(level: &Level) -> Finality {
        let landings = level.rows().flatten().filter_map(|&tile| TileEffects::of(tile).goes_back_to);
        let earliest_landing = landings.min().unwrap_or(Tick::MAX);
        Finality { level: level.clone(), monotone_signals: monotone_signals(level), earliest_landing }
    }

    /// The robot never comes to a tick before this, so all its further events are after it. A later record is made
    /// at a tick that it has come to.
    pub fn horizon(&self, robot: &State) -> Tick {
        let by_rewind = if robot.rewinds > 0 { robot.record.1 } else { Tick::MAX };
        robot.tick.min(by_rewind).min(self.earliest_landing)
    }

    /// Whether `so_far`, a fact with the value that the events so far give it, stays so under any further events, all
    /// of which come after the tick `horizon`.
    ///
    /// `events` are any of those so far. With fewer, or with an earlier horizon, the answer is no more often.
    #[inline]
    pub fn is_final(&self, so_far: Claim, horizon: Tick, events: impl IntoIterator<Item = WorldEvent>) -> bool {
        let wiring = |signal| self.level.index().signals.get(&signal);
        match so_far.fact {
            fact if fact.tick().is_some_and(|tick| tick <= horizon) => true,
            Fact::Signal { signal, .. } if !so_far.value => !wiring(signal).is_some_and(Wiring::can_be_on),
            Fact::Signal { signal, tick } => {
                let keeps_it_on = |event: WorldEvent| match event.effect {
                    Effect::Signal { signal: acted_on, trigger, until } if acted_on == signal && event.tick <= tick => {
                        let lasts = || {
                            trigger.forces_latch().is_some() && wiring(signal).is_some_and(Wiring::latch_is_permanent)
                        };
                        trigger.forces_on() && (tick <= until || lasts())
                    }
                    Effect::Signal { .. } | Effect::Box { .. } => false,
                };
                self.monotone_signals.contains(&signal) || events.into_iter().any(keeps_it_on)
            }
            // A reach is never taken back.
            Fact::Clash { .. } => so_far.value,
            Fact::Box { .. } | Fact::Bit { .. } => false,
        }
    }
}

/// The signals that more events can only turn on: at a tick where one is on, it stays so.
///
/// More presses and sets never turn a signal off. A clear or a flip can, so can taking a box from a plate, and a
/// gate passes that on from its inputs. A gate with `none` is turned off by the very press that turns an input on.
fn monotone_signals(level: &Level) -> FxHashSet<u32> {
    let mut by_rank: Vec<_> = level.index().signals.iter().collect();
    by_rank.order_by_key(|(_, wiring)| wiring.rank);
    let mut monotone = FxHashSet::default();
    for (&signal, wiring) in by_rank {
        let mut inputs = wiring.gates.iter().flat_map(|&gate| level.gates()[gate].inputs());
        let has_box_plates = level.has_boxes() && !wiring.plates.is_empty();
        if wiring.latch_is_permanent()
            && !has_box_plates
            && inputs.all(|(input, must_be_on)| must_be_on && monotone.contains(&input))
        {
            monotone.insert(signal);
        }
    }
    monotone
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gate_with_none_is_not_monotone() {
        let gates = "[[gate]]\nsignal = 2\nall = [0]\nnone = [1]\n[[gate]]\nsignal = 3\nall = [2]";
        let monotone = monotone_signals(&format!("map = '$R:9 ^:0 ^:1'\n{gates}").parse().unwrap());
        assert_eq!(monotone, FxHashSet::from_iter([0, 1]));
    }

    #[test]
    fn a_gate_is_monotone_only_if_its_inputs_are() {
        let gates =
            "[[gate]]\nsignal = 3\nall = [0]\n[[gate]]\nsignal = 4\nall = [3, 1]\n[[gate]]\nsignal = 5\nall = [2]";
        let monotone = monotone_signals(&format!("map = '$R:9 ^:0 /:1 _:2 %'\n{gates}").parse().unwrap());
        assert_eq!(monotone, FxHashSet::from_iter([0, 3]));
    }
}

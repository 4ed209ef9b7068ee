//! The events of a graph as what must and what may happen, in Kleene's three-valued logic.

use super::task::Task;
use crate::base::limits::Stop;
use crate::engine::encode::logic::{Kleene, Maybe};
use crate::engine::unroll::NodeId;
use crate::maze::rules::facts::{Effect, Trigger, WorldEvent};
use crate::maze::rules::ledger::Ledger;

pub(super) fn prospects(events: &[(WorldEvent, NodeId)]) -> impl Iterator<Item = (WorldEvent, Maybe)> {
    events.iter().map(|&(event, node)| (event, if node == NodeId::ROOT { Maybe::Yes } else { Maybe::Unknown }))
}

/// Joins the presses of a signal that one node makes at adjoining ticks. They happen together or not at all, so the
/// signal can't change between them. That is not so in an over-approximation, whose guessed selves may be spent sooner.
pub(super) fn join_presses(events: &[(WorldEvent, NodeId)]) -> Vec<(WorldEvent, NodeId)> {
    let pressed = |event: &WorldEvent| match event.effect {
        Effect::Signal { signal, trigger: Trigger::Press, .. } => Some(signal),
        _ => None,
    };
    let (mut presses, others): (Vec<_>, Vec<_>) =
        events.iter().copied().partition(|(event, _)| pressed(event).is_some());
    presses.sort_unstable_by_key(|(event, node)| (*node, pressed(event), event.tick));
    presses.dedup_by(|(later, later_node), (earlier, node)| {
        let same_source = node == later_node && pressed(earlier) == pressed(later);
        match (&mut earlier.effect, later.effect) {
            (Effect::Signal { until, .. }, Effect::Signal { until: end, .. })
                if same_source && later.tick <= *until + 1 =>
            {
                *until = end.max(*until);
                true
            }
            _ => false,
        }
    });
    presses.extend(others);
    presses
}

/// What follows from the `events` of a graph, and from others that are only `possible`.
pub(super) fn ledger(
    task: &Task,
    events: &[(WorldEvent, NodeId)],
    possible: impl Iterator<Item = WorldEvent>,
) -> Result<Ledger<Kleene>, Stop> {
    task.meter.afford(3 * size_of_val(events))?;
    let all = prospects(events).chain(possible.map(|event| (event, Maybe::Unknown))).collect();
    Ledger::of(task.level, &mut Kleene, all, task.meter)
}

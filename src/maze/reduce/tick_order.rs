//! Constant propagation in three-valued logic: works out the facts of a tick before robots read them, in a pass that
//! goes by rising tick.
//!
//! All earlier events are in the ledger by then. Those of the tick itself can depend on its own facts: one robot steps
//! on a button as another steps into its door. So the tick's moves are first tried for their events alone, with every
//! fact of the tick open. That covers all that may happen, and so does each further try, narrowed by the one before.

use super::idlers::Idlers;
use super::knowledge::{MoveUnroller, PendingMove, Probed, SoFar};
use super::prospects::prospects;
use super::task::Task;
use super::tuning::TUNING;
use crate::base::limits::Stop;
use crate::engine::encode::logic::{Kleene, Maybe};
use crate::engine::unroll::Script;
use crate::maze::geometry::Tick;
use crate::maze::rules::action;
use crate::maze::rules::ledger::Ledger;

/// Enters in the pass's ledger what `round` may and must cause, and what the parked robots may, apart from the first
/// `entered` events of theirs.
pub(super) fn settle(
    task: &Task,
    tick: Tick,
    round: &[PendingMove],
    (idlers, entered): (&Idlers, usize),
    unroller: &mut MoveUnroller,
) -> Result<(), Stop> {
    let possible = |&event| (event, Maybe::Unknown);
    if unroller.knowledge.so_far.is_none() {
        let earlier = prospects(&unroller.graph.events).chain(idlers.events[..entered].iter().map(possible)).collect();
        let ledger = Ledger::begun_with(task.level, &mut Kleene, earlier, task.meter)?;
        unroller.knowledge.so_far = Some(SoFar { ledger, through: Tick::MIN });
    }
    let before = unroller.graph.extent();
    let (mut forks, mut previous) = (Script::default(), Vec::new());
    for _ in 0..TUNING.tries_per_tick {
        for pending in round.iter().filter(|pending| task.analysis.may_cause(&pending.actor)) {
            task.meter.work(1)?;
            let (count, mut next) = (idlers.stretch(task, &pending.actor), Some(pending.way));
            while let Some(way) = next {
                let mut world = Probed { probe: unroller.probe(&mut forks, way), targets: None };
                _ = action::stand(task.level, &mut { pending.actor }, count, &mut world);
                next = forks.next_run();
            }
        }
        let parked = idlers.events[entered..].iter().map(possible);
        let mut events: Vec<_> = prospects(&unroller.graph.events[before.events..]).chain(parked).collect();
        let forked = unroller.graph.extent().nodes > before.nodes;
        unroller.graph.cut_back(before);
        if let Some(so_far) = &mut unroller.knowledge.so_far {
            debug_assert!(so_far.through <= tick, "ticks rise");
            so_far.ledger.enter(&mut Kleene, tick, &mut events, task.meter)?;
            so_far.through = tick;
        }
        if !forked || events == previous {
            break;
        }
        previous = events;
    }
    Ok(())
}

//! Case splitting by model enumeration: unrolls each consistent past by itself, once no one can come back to change it.
//!
//! Let the *horizon* be the last tick at which a robot that may still rewind can act. Whatever happens later changes
//! no fact up to the horizon. So a timeline is a *past*, which is a timeline of the level with its deadline at the
//! horizon, and then a future in which causes run forward.
//!
//! Unrolled together, two pasts that leave a box in different places make every later read of it a fork, and each fork
//! moves more boxes. Apart, each future is all but one run. The graph first forks on facts that tell the pasts apart,
//! and each leaf of that tree is the root of one past's own graph. That graph takes the facts of its past as known,
//! which is sound because its events then are just that past's, and make them so.

use super::known_facts::KnownFacts;
use super::pass::Pass;
use super::runs::RunGraph;
use super::schedule::Schedule;
use super::task::Task;
use crate::base::limits::Stop;
use crate::engine::unroll::NodeId;
use crate::maze::geometry::Tick;
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::history::{Answers, History};

/// Every run that has one of `pasts`, which are all that there are up to `horizon`.
pub(super) fn unroll(task: &Task, horizon: Tick, pasts: &[History]) -> Result<RunGraph, Stop> {
    let mut runs = RunGraph::new(task.tracing);
    if pasts.is_empty() {
        runs.marks.dead_ends.push(NodeId::ROOT);
        return Ok(runs);
    }
    let mut groups = vec![(NodeId::ROOT, pasts.iter().collect::<Vec<_>>(), Vec::new())];
    while let Some((mut node, group, forked_on)) = groups.pop() {
        if let Some(fact) = telling_fact(task, horizon, &group) {
            let (with, without) = group.iter().partition(|past| past.on(task.level).holds(fact));
            let [if_false, if_true] = runs.graph.fork(node, fact);
            let forked_on = [&forked_on[..], &[fact]].concat();
            groups.extend([(if_true, with, forked_on.clone()), (if_false, without, forked_on)]);
            continue;
        }
        debug_assert_eq!(group.len(), 1, "pasts with the same facts are the same");
        // A bit counts as met only where the graph forks on it, even if just one of its values has a timeline.
        for met in group[0].bits.iter().filter(|met| !forked_on.contains(&Fact::Bit { bit: met.bit })) {
            let sides = runs.graph.fork(node, Fact::Bit { bit: met.bit });
            runs.marks.dead_ends.push(sides[usize::from(!met.value)]);
            node = sides[usize::from(met.value)];
        }
        let known = KnownFacts::new(task).with_past(group[0].clone(), task.level, horizon);
        let future = task.meter.scoped(|| {
            task.meter.hold(runs.bytes())?;
            Pass::run(task, &known, Schedule::AfterPast { horizon }, task.tracing)?.finish(None)
        })?;
        runs.graft(future.0, node);
    }
    Ok(runs)
}

/// A fact on which the pasts of `group` differ, if there are several.
///
/// If they agree on all that events decide, their robots act alike until they meet a bit on which they differ. So there
/// is a bit that all of them meet, and forking on it meets no bit that a robot doesn't.
fn telling_fact(task: &Task, horizon: Tick, group: &[&History]) -> Option<Fact> {
    let [first, _, ..] = group else { return None };
    let differs =
        |&fact: &Fact| group.iter().any(|past| past.on(task.level).holds(fact) != first.on(task.level).holds(fact));
    let changes = group.iter().flat_map(|past| past.changes()).filter(|fact| fact.tick() <= Some(horizon));
    let met_by_all = first.bits.iter().filter(|met| group.iter().all(|past| past.bit(met.bit).is_some()));
    changes.chain(met_by_all.map(|met| Fact::Bit { bit: met.bit })).find(differs)
}

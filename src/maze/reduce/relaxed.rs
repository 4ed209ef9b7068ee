//! Every run that there would be if facts needed no causes, for asking what rules a run out.

use super::known_facts::KnownFacts;
use super::narrowing::{self, Unrolled};
use super::pass::Pass;
use super::prospects;
use super::runs::RunGraph;
use super::schedule::Schedule;
use super::strategy::Strategy;
use super::task::{Approach, Task, Tracing};
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::logic::Kleene;
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::Fact;
use crate::maze::rules::ledger::Ledger;

/// A fact that nothing could ever change keeps its value: a signal with no source is off, and no box is on a cell
/// to which no run can bring one.
pub(crate) struct RelaxedGraph {
    pub runs: RunGraph,
    known: KnownFacts,
    changes: Option<Ledger<Kleene>>,
}

impl RelaxedGraph {
    pub fn unroll(level: &Level, program: &Program, meter: &Meter) -> Result<RelaxedGraph, Stop> {
        let strategy = Strategy { split_after: None, ..Strategy::TUNED };
        let task = Task::new(level, program, Approach { strategy, ..Approach::USUAL }, meter)?;
        let mut known = KnownFacts::new(&task);
        if task.analysis.can_relocate_boxes()
            && let Unrolled::Whole(runs) = narrowing::unroll(&task, &mut known)?
        {
            known.narrow(prospects::ledger(&task, &[], runs.graph.events.into_iter().map(|(event, _)| event))?);
        }
        let known = known.into_timeless();
        let (runs, changes) = Pass::run(&task, &known, Schedule::ByEnergy, Tracing::Off)?.finish(None)?;
        meter.hold(runs.bytes())?;
        Ok(RelaxedGraph { runs, known, changes })
    }

    /// The value of a fact on which the graph never forks because it can't vary.
    pub fn fixed(&self, fact: Fact) -> Option<bool> {
        self.known.value(fact)
    }

    /// The next tick at which an idle robot that has read `fact` reads its cell again.
    pub fn next_change(&self, fact: Fact) -> Option<Tick> {
        self.changes.as_ref()?.next_change(fact)
    }
}

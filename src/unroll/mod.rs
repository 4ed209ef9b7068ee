//! Unrolls a level and a program into the graph of every run, up to the horizon that the robots' energy sets.

mod agenda;
pub(crate) mod graph;
mod memory;
mod merge;
mod outlook;
mod pass;
mod probe;
mod prospects;
mod returns;
mod tracer;

use agenda::Order;
use graph::Graph;
use memory::Slots;
use outlook::Outlook;
use pass::Pass;
use prospects::Surveyed;
use returns::Returns;

use crate::geometry::Tick;
use crate::lang::{Action, Program};
use crate::level::Level;
use crate::limits::{Meter, Stop};
use crate::rules::facts::Fact;
use crate::rules::ledger::Ledger;
use crate::rules::logic::{Kleene, Maybe};

/// With fewer forks than this, the solver settles facts faster than another pass would.
const FORKS_WORTH_NARROWING: usize = 32;

/// Every run that can be a timeline. `traced` keeps what queries need.
pub(crate) fn unroll(level: &Level, program: &Program, traced: bool, meter: &Meter) -> Result<Graph, Stop> {
    let graph = meter.scoped(|| narrowed(level, program, &mut Outlook::new(level, program), traced, meter))?;
    meter.hold(graph.bytes())?;
    Ok(graph)
}

fn narrowed(
    level: &Level,
    program: &Program,
    outlook: &mut Outlook,
    traced: bool,
    meter: &Meter,
) -> Result<Graph, Stop> {
    let index = level.index();
    let rewinds = level.rewinds() > 0 && program.code().uses(Action::Rewind);
    let forward_only = !index.has_way_back && !rewinds;
    let alone = forward_only && index.starts.len() == 1 && index.copying_portal().is_none();
    let needs_survey = rewinds && !index.has_way_back && outlook.can_drop_boxes();
    let surveyed = if needs_survey { survey(level, program, outlook, meter)? } else { None };
    let order = match surveyed {
        Some(_) => Order::SelfBySelf,
        None if forward_only => Order::RisingTick,
        None => Order::FallingEnergy,
    };
    loop {
        let mut pass = Pass::new(level, program, outlook, order, Slots::new(level, true, alone), traced, meter);
        pass.surveyed = surveyed.clone().unwrap_or_default();
        pass.run()?;
        let timed_forks = || pass.forked_facts().filter(|fact| fact.tick().is_some());
        let forks = timed_forks().count();
        if forward_only || forks < FORKS_WORTH_NARROWING {
            return Ok(pass.finish(None)?.0);
        }
        let possibilities = pass.possibilities()?;
        let settled = timed_forks().filter(|&fact| possibilities.value(fact).known().is_some()).count();
        if settled * 4 < forks {
            return Ok(pass.finish(Some(possibilities))?.0);
        }
        outlook.narrow(possibilities);
    }
}

/// Finds where and when boxes can be, without first supposing a box on every floor cell. See [`returns`].
fn survey(
    level: &Level,
    program: &Program,
    outlook: &mut Outlook,
    meter: &Meter,
) -> Result<Option<Vec<Surveyed>>, Stop> {
    let mut pass = Pass::new(level, program, outlook, Order::RisingTick, Slots::new(level, true, false), false, meter);
    pass.returns = Some(Returns::default());
    pass.run()?;
    if !pass.returns.as_ref().is_some_and(Returns::are_complete) {
        return Ok(None);
    }
    let (possibilities, surveyed) = (pass.possibilities()?, std::mem::take(&mut pass.surveyed));
    outlook.narrow(possibilities);
    Ok(Some(surveyed))
}

/// Every run that there would be if facts needed no causes, for asking what rules a run out.
///
/// A fact that nothing could ever change keeps its value: a signal with no source is off, and no box is on a cell
/// to which no run can bring one.
pub(crate) struct Supposing {
    pub graph: Graph,
    outlook: Outlook,
    changes: Option<Ledger<Kleene>>,
}

impl Supposing {
    pub fn unroll(level: &Level, program: &Program, traced: bool, meter: &Meter) -> Result<Supposing, Stop> {
        let mut outlook = Outlook::new(level, program);
        if outlook.can_drop_boxes() {
            let graph = narrowed(level, program, &mut outlook, false, meter)?;
            let possible = graph.events.iter().map(|&(event, _)| (event, Maybe::Unknown)).collect();
            outlook.narrow(Ledger::of(level, &mut Kleene, possible, meter)?);
        }
        let outlook = outlook.into_timeless();
        let mut pass =
            Pass::new(level, program, &outlook, Order::FallingEnergy, Slots::new(level, false, false), traced, meter);
        pass.run()?;
        let (graph, changes) = pass.finish(None)?;
        meter.hold(graph.bytes())?;
        Ok(Supposing { graph, outlook, changes })
    }

    /// The value of a fact on which the graph never forks because it can't vary.
    pub fn fixed(&self, fact: Fact) -> Option<bool> {
        self.outlook.value(fact)
    }

    /// The next tick at which an idle robot that has read `fact` reads its cell again.
    pub fn next_change(&self, fact: Fact) -> Option<Tick> {
        self.changes.as_ref()?.next_change(fact)
    }
}

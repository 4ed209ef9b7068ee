//! The formula in DIMACS, for outside solvers, counters and proof checkers.

use super::Study;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::engine::encode::circuit::Lit;
use crate::engine::study::export::{Named, WireNames};
use crate::maze::check::problem::Problem;
use crate::maze::rules::facts::Fact;

impl Study {
    /// The formula whose models are the study's timelines, one to one, as DIMACS text.
    ///
    /// A `c var` line names each variable. The projection, one `c p show` line, lists the facts that robots read;
    /// they determine all other variables, so projected and plain counts are equal.
    pub fn dimacs(&self, limits: &Limits) -> Result<String, Error> {
        let meter = Meter::start(limits);
        Ok(self.ask(&[], &meter)?.0.dimacs(&self.remarks(), &meter)?)
    }

    /// The conditions, for the comments of a formula.
    pub(super) fn remarks(&self) -> Vec<String> {
        self.conditions.iter().map(|condition| format!("where {condition}")).collect()
    }
}

impl Named for Problem {
    fn wire_names(&self, admitted: Lit, meter: &Meter) -> Result<WireNames, Stop> {
        let targets = self.wires.targets.iter().map(|&(cell, hit)| (hit, format!("visits{cell}")));
        let logged =
            self.wires.outcomes.iter().map(|&(index, lit)| (lit, format!("actions[{index}] turns out as logged")));
        let outputs = [(self.wires.crashed, "crash".into()), (admitted, "the conditions hold".into())];
        let outputs = outputs.into_iter().chain(targets).chain(logged);
        WireNames::new((&self.runs.graph, &self.encoding), ("a robot", atom), outputs, meter)
    }
}

/// Facts are named as the query language writes them.
fn atom(fact: Fact) -> String {
    match fact {
        Fact::Signal { signal, tick } => format!("signal({signal}, {tick})"),
        Fact::Bit { bit } => format!("bit({bit}) = 1"),
        Fact::Box { cell, tick } => format!("box({}, {}, {tick})", cell.x, cell.y),
        Fact::Clash { cell, tick } => format!("clash({}, {}, {tick})", cell.x, cell.y),
    }
}

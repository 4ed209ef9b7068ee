//! What the maze adds to the engine's encoding: the ledger that defines its facts, and what wins.

use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::encode::encoding::{Encoding, find};
use crate::engine::encode::logic::Logic;
use crate::engine::unroll::NodeId;
use crate::maze::geometry::Cell;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::reduce::{RunGraph, Strategy};
use crate::maze::rules::facts::Fact;
use crate::maze::rules::ledger::Ledger;

/// The wires that mean something in a maze.
pub(crate) struct Wires {
    /// Any fact but a hidden bit, read or not.
    pub ledger: Ledger<Circuit>,
    /// Whether each target is stood on, in reading order.
    pub targets: Vec<(Cell, Lit)>,
    pub crashed: Lit,
    /// For a recording, whether each logged outcome is borne out, with its index, in the order of play.
    pub outcomes: Vec<(usize, Lit)>,
}

pub(crate) fn encode(
    level: &Level,
    program: &Program,
    runs: &RunGraph,
    strategy: Strategy,
    meter: &Meter,
) -> Result<(Encoding<Fact>, Wires), Stop> {
    let RunGraph { graph, marks } = runs;
    let mut encoding = Encoding::new(graph, meter)?;
    let events = graph.events.iter().map(|&(event, node)| (event, encoding.reaches(node))).collect();
    let ledger = Ledger::of(level, &mut encoding.circuit, events, meter)?;
    encoding.define(|fact| fact.tick().map(|_| ledger.value(fact)));

    let hits = targets_hit(&mut encoding, runs, strategy);
    let targets: Vec<_> = level.index().targets.iter().map(|&cell| (cell, find(&hits, cell))).collect();
    let borne_out = encoding.reaches_by_key(marks.borne_out.iter().copied());
    let outcomes: Vec<_> = program.expectations().map(|index| (index, find(&borne_out, index))).collect();
    let crashed = encoding.reaches_any(marks.crashes.iter().copied());
    let faulted = encoding.reaches_any(marks.faults.iter().copied());
    encoding.won = encoding.circuit.all(targets.iter().map(|&(_, hit)| hit).chain([!crashed, !faulted]));
    let alive = !encoding.reaches_any(marks.dead_ends.iter().copied());
    encoding.required = outcomes.iter().map(|&(_, borne_out)| borne_out).chain([alive]).collect();
    Ok((encoding, Wires { ledger, targets, crashed, outcomes }))
}

/// Whether each target that some run reaches is stood on, sorted by cell.
fn targets_hit(encoding: &mut Encoding<Fact>, runs: &RunGraph, strategy: Strategy) -> Vec<(Cell, Lit)> {
    let mut hits = runs.marks.targets.clone();
    hits.order_by_key(|&(cell, _)| cell);
    // All targets together may cost a few walks over the graph.
    let mut allowance = if strategy.inevitable_targets { 4 * runs.graph.nodes().len() } else { 0 };
    let is_hit = |same_cell: &[(Cell, NodeId)]| {
        let nodes = || same_cell.iter().map(|&(_, node)| node);
        let is_inevitable = runs.graph.is_inevitable(nodes(), &mut allowance);
        (same_cell[0].0, if is_inevitable { Lit::TRUE } else { encoding.reaches_any(nodes()) })
    };
    hits.chunk_by(|a, b| a.0 == b.0).map(is_hit).collect()
}

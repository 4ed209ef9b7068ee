//! A name for every wire of a circuit, for the reader of an exported formula.

use rustc_hash::FxHashMap;

use crate::encode::circuit::Lit;
use crate::limits::{Meter, Stop};
use crate::rules::facts::Fact;
use crate::unroll::graph::{Node, NodeId};
use crate::verify::problem::Problem;

/// Facts are named as the query language writes them.
fn atom(fact: Fact) -> String {
    match fact {
        Fact::Signal { signal, tick } => format!("signal({signal}, {tick})"),
        Fact::Bit { bit } => format!("bit({bit}) = 1"),
        Fact::Box { cell, tick } => format!("box({}, {}, {tick})", cell.x, cell.y),
        Fact::Clash { cell, tick } => format!("clash({}, {}, {tick})", cell.x, cell.y),
    }
}

/// The names of the wires that mean something by themselves. A wire with several meanings gets the first.
pub(super) fn names(problem: &Problem, admitted: Lit, meter: &Meter) -> Result<FxHashMap<usize, String>, Stop> {
    let Problem { graph, encoding, .. } = problem;
    let mut names = FxHashMap::default();
    let mut name = |lit: Lit, text: String| {
        names.entry(lit.wire()).or_insert_with(|| if lit.is_negated() { format!("not: {text}") } else { text });
        meter.work(8).and_then(|()| meter.hold(200))
    };
    name(Lit::FALSE, "false".into())?;
    encoding.unknowns.iter().try_for_each(|unknown| name(unknown.input, atom(unknown.fact)))?;
    name(encoding.won, "win".into())?;
    name(encoding.crashed, "crash".into())?;
    name(admitted, "the conditions hold".into())?;
    encoding.targets.iter().try_for_each(|&(cell, hit)| name(hit, format!("visits{cell}")))?;
    encoding
        .outcomes
        .iter()
        .try_for_each(|&(index, lit)| name(lit, format!("actions[{index}] turns out as logged")))?;
    for (node, number) in graph.nodes.iter().zip(0..) {
        let how = match node {
            Node::Root => continue,
            Node::Read { parent, fact, value } => format!("way {} reads {} as {value}", parent.0, atom(*fact)),
            Node::Join(ways) => format!("ways {:?} meet", ways.iter().map(|way| way.0).collect::<Vec<_>>()),
        };
        name(encoding.reaches(NodeId(number)), format!("a robot takes way {number}, where {how}"))?;
    }
    for unknown in &encoding.unknowns {
        name(unknown.is_read, format!("a robot reads {}", atom(unknown.fact)))?;
        unknown
            .definition
            .map_or(Ok(()), |definition| name(definition, format!("the events cause {}", atom(unknown.fact))))?;
    }
    Ok(names)
}

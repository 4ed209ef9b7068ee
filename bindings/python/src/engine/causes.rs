//! A causal graph in the node-link form that networkx reads.

use novikov::engine::{CausalGraphOf, Occurrence, TimelineOf};
use pyo3::exceptions::PyNotImplementedError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::world::{PythonRules, World};

/// A `flat` one leaves out the user's own objects, which networkx's writers refuse.
pub fn node_link<'py>(
    py: Python<'py>,
    (timeline, graph): (&TimelineOf<PythonRules>, &CausalGraphOf<PythonRules>),
    world: &World,
    flat: bool,
) -> PyResult<Bound<'py, PyDict>> {
    let node = |(id, occurrence): (usize, &Occurrence<PythonRules>)| {
        let (kind, subject, truth) = match *occurrence {
            Occurrence::Act(actor) => ("act", actor, None),
            Occurrence::Event(event) => ("event", event, None),
            Occurrence::Fact(fact, truth) => ("fact", fact, Some(truth)),
            _ => return Err(PyNotImplementedError::new_err("the graph has a node of an unknown kind")),
        };
        let (node, subject) = (PyDict::new(py), world.object(py, subject)?);
        node.set_item("id", id)?;
        node.set_item("kind", kind)?;
        node.set_item("text", subject.repr()?)?;
        node.set_item("label", timeline.words(occurrence))?;
        truth.map(|truth| node.set_item("value", truth)).transpose()?;
        if !flat {
            node.set_item("subject", subject)?;
        }
        Ok(node)
    };
    let edge = |(source, target): (usize, usize)| {
        let edge = PyDict::new(py);
        edge.set_item("source", source)?;
        edge.set_item("target", target)?;
        Ok(edge)
    };
    let ends = graph.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index()));
    let data = PyDict::new(py);
    data.set_item("directed", true)?;
    data.set_item("multigraph", false)?;
    data.set_item("nodes", graph.node_weights().enumerate().map(node).collect::<PyResult<Vec<_>>>()?)?;
    data.set_item("edges", ends.map(edge).collect::<PyResult<Vec<_>>>()?)?;
    Ok(data)
}

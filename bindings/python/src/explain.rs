//! Explanations, and the page that plays them.

use novikov::Verdict;
use novikov::explain::{Diagram, flat_node_link, node_link};
use pyo3::prelude::*;

use crate::convert::{Object, PickledResult, pickle, to_data};
use crate::inputs::{Given, Level, program_for};
use crate::limits::{Keywords, run};
use crate::timeline::Timeline;

/// Gives the verdict with its reasons.
#[pyfunction]
#[pyo3(signature = (level, program=None, **limits))]
pub fn explain(py: Python, level: &Level, program: Given, limits: Option<&Keywords>) -> PyResult<Explanation> {
    let program = program_for(py, level, program)?;
    run(py, limits, |limits| novikov::explain::explain(&level.0, &program, limits)).map(Explanation)
}

/// Why a program has its verdict in a level. It prints as its text, and is true for a win.
#[pyclass(module = "novikov", frozen)]
pub struct Explanation(pub novikov::explain::Explanation);

#[pymethods]
impl Explanation {
    /// "win", "lose" or "paradox".
    #[getter]
    fn verdict(&self) -> String {
        self.0.verdict.to_string()
    }

    /// A won timeline for a win, and a lost one for a loss.
    #[getter]
    fn timeline(&self) -> Option<Timeline> {
        self.0.timeline.clone().map(Timeline)
    }

    /// That timeline's causal graph, for `networkx.node_link_graph`. A paradox has one in each case of `to_dict()`.
    #[getter]
    fn graph<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &node_link(&self.0.graph))
    }

    /// The timeline's graph, or that of each case of a paradox, with nothing nested, for networkx's writers.
    #[getter]
    fn flat_graphs<'py>(&self, py: Python<'py>) -> Object<'py> {
        let graphs: Vec<_> = match self.0.timeline {
            Some(_) => vec![flat_node_link(&self.0.graph)],
            None => self.0.refutation.cases.iter().map(|case| flat_node_link(&case.graph)).collect(),
        };
        to_data(py, &graphs)
    }

    /// The whole explanation as plain data.
    fn to_dict<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0)
    }

    /// The causal graphs for Graphviz.
    fn to_dot(&self) -> String {
        Diagram::of_explanation(&self.0).to_dot()
    }

    /// The causal graphs as a Mermaid flowchart. Past Mermaid's limits, it has the part that matters and says so.
    fn to_mermaid(&self) -> String {
        Diagram::of_explanation(&self.0).to_mermaid()
    }

    /// The account in words.
    #[getter]
    fn text(&self) -> String {
        novikov::explain::text(&self.0)
    }

    fn __repr__(&self) -> String {
        self.text()
    }

    fn __bool__(&self) -> bool {
        self.0.verdict == Verdict::Win
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PickledResult<'py> {
        pickle(py, "Explanation", &self.0)
    }
}

/// Makes the page that plays the timelines, or the cases of a paradox.
#[pyfunction]
#[pyo3(signature = (level, program=None, **limits))]
pub fn view(py: Python, level: &Level, program: Given, limits: Option<&Keywords>) -> PyResult<Page> {
    let program = program_for(py, level, program)?;
    run(py, limits, |limits| novikov::view::Page::new(&level.0, &program, limits)).map(Page)
}

/// The viewer. In a notebook it shows itself.
#[pyclass(module = "novikov", frozen)]
pub struct Page(novikov::view::Page);

#[pymethods]
impl Page {
    /// One HTML file, which loads nothing.
    fn to_html(&self) -> String {
        self.0.to_html()
    }

    fn _repr_html_(&self, py: Python) -> PyResult<String> {
        let page = py.import("html")?.call_method1("escape", (self.0.to_html(),))?;
        let style = "width: 100%; height: 800px; border: 0";
        Ok(format!(r#"<iframe title="novikov" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>"#))
    }

    fn __repr__(&self) -> String {
        format!("<Page of the verdict {}>", self.0.verdict())
    }
}

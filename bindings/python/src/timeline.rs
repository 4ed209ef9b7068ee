//! One timeline, and what can be asked of it.

use novikov::explain::{self, Question};
use novikov::{Action, Heading, Query, Sight, Step, Tick, Vehicle, render, view};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use serde::Serialize;

use crate::convert::{Object, Pickled, PickledResult, hash_of, pickle, to_cell, to_data, to_json, to_pairs};
use crate::errors::{OrRaise, warn};
use crate::inputs::{Given, Level, Program, program_for};
use crate::limits::{Keywords, run};

/// A complete run that is consistent with itself. In a notebook it draws itself.
#[pyclass(module = "novikov", frozen, eq)]
#[derive(PartialEq)]
pub struct Timeline(pub novikov::Timeline);

/// A step with nothing nested and no key left out, as a table's row.
#[derive(Serialize)]
struct Record {
    robot: usize,
    step: usize,
    action: Action,
    tick: Tick,
    x: i32,
    y: i32,
    heading: Heading,
    energy: u32,
    holding: bool,
    saw: Option<Sight>,
    line: Option<u32>,
    jump: Option<Vehicle>,
    jump_tick: Option<Tick>,
    jump_x: Option<i32>,
    jump_y: Option<i32>,
    repeats: u32,
    bumped: bool,
}

impl Record {
    fn new(robot: usize, index: usize, step: &Step) -> Record {
        let (&Step { action, tick, cell, heading, energy, holding, saw, repeats, bumped, .. }, jump) =
            (step, step.jump.as_ref());
        Record {
            robot,
            step: index,
            action,
            tick,
            x: cell.x,
            y: cell.y,
            heading,
            energy,
            holding,
            saw,
            line: step.span.map(|span| span.line),
            jump: jump.map(|jump| jump.by),
            jump_tick: jump.map(|jump| jump.tick),
            jump_x: jump.map(|jump| jump.cell.x),
            jump_y: jump.map(|jump| jump.cell.y),
            repeats,
            bumped,
        }
    }
}

#[pymethods]
impl Timeline {
    /// Reads what `to_json` or the command wrote, and replays it against the rules.
    #[staticmethod]
    fn from_json(py: Python, text: &str) -> PyResult<Timeline> {
        py.detach(|| novikov::Timeline::from_json(text)).or_raise(py).map(Timeline)
    }

    /// The stored form, which every later version reads.
    fn to_json(&self) -> PyResult<String> {
        to_json(&self.0)
    }

    /// The stored form as plain data.
    fn to_dict<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0)
    }

    /// Whether no robot crashed or faulted, and every target was stood on.
    #[getter]
    fn won(&self) -> bool {
        self.0.is_won()
    }

    /// Whether a query is true of it.
    #[pyo3(signature = (query, **limits))]
    fn holds(&self, py: Python, query: &str, limits: Option<&Keywords>) -> PyResult<bool> {
        let query = Query::parse(query).or_raise(py)?;
        warn(py, query.warnings(self.0.level(), self.0.program()))?;
        run(py, limits, |limits| self.0.holds(&query, limits))
    }

    /// The targets that no robot stood on, as (x, y).
    #[getter]
    fn missed_targets(&self) -> Vec<(i32, i32)> {
        to_pairs(self.0.missed_targets())
    }

    /// The value, 0 or 1, of each hidden bit that some robot met.
    #[getter]
    fn bits(&self) -> std::collections::BTreeMap<u32, u32> {
        self.0.bits().map(|(bit, is_one)| (bit, is_one.into())).collect()
    }

    /// From the first to the last tick at which a robot is in the world.
    #[getter]
    fn ticks<'py>(&self, py: Python<'py>) -> Object<'py> {
        let ticks = self.0.ticks();
        py.import("builtins")?.call_method1("range", (ticks.start(), ticks.end() + 1))
    }

    /// The level that it is a timeline of.
    #[getter]
    fn level(&self) -> Level {
        Level(self.0.level().clone())
    }

    /// The program that its robots ran.
    #[getter]
    fn program(&self) -> Program {
        Program(self.0.program().clone())
    }

    /// Every robot's steps in the order lived, as records for `pandas.DataFrame`.
    fn steps<'py>(&self, py: Python<'py>) -> Object<'py> {
        let lives = self.0.robots().iter().enumerate();
        let records = lives.flat_map(|(robot, life)| {
            life.steps.iter().enumerate().map(move |(index, step)| Record::new(robot, index, step))
        });
        to_data(py, &records.collect::<Vec<_>>())
    }

    /// The whole world at a tick: selves, boxes, signals, doors and targets.
    fn world_at<'py>(&self, py: Python<'py>, tick: Tick) -> Object<'py> {
        to_data(py, &self.0.world_at(tick))
    }

    /// Each self's place at a fractional tick.
    fn positions_at<'py>(&self, py: Python<'py>, time: f64) -> Object<'py> {
        to_data(py, &self.0.positions_at(time))
    }

    /// What led to what, in the form that `networkx.node_link_graph` reads. Its writers need the `flat` form.
    #[pyo3(signature = (*, flat=false, **limits))]
    fn causal_graph<'py>(&self, py: Python<'py>, flat: bool, limits: Option<&Keywords>) -> Object<'py> {
        let graph = run(py, limits, |limits| explain::causal_graph(&self.0, limits))?;
        if flat { to_data(py, &explain::flat_node_link(&graph)) } else { to_data(py, &explain::node_link(&graph)) }
    }

    /// Says why one signal, or the door or box at one (x, y), is as it is at a tick.
    #[pyo3(signature = (tick, *, signal=None, door=None, r#box=None, **limits))]
    fn why(
        &self,
        py: Python,
        tick: Tick,
        signal: Option<u32>,
        door: Option<&Bound<PyAny>>,
        r#box: Option<&Bound<PyAny>>,
        limits: Option<&Keywords>,
    ) -> PyResult<Why> {
        let question = match (signal, door, r#box) {
            (Some(signal), None, None) => Question::Signal(signal),
            (None, Some(cell), None) => Question::Door(to_cell(cell)?),
            (None, None, Some(cell)) => Question::Box(to_cell(cell)?),
            _ => return Err(PyTypeError::new_err("give exactly one of signal, door and box")),
        };
        run(py, limits, |limits| {
            let why = explain::why(&self.0, question, tick, limits)?;
            Ok(Why { text: explain::why_text(&self.0, &why), why })
        })
    }

    /// Raises ReplayError unless this is a timeline of that level and program.
    #[pyo3(signature = (level, program=None, **limits))]
    fn replay(&self, py: Python, level: &Level, program: Given, limits: Option<&Keywords>) -> PyResult<()> {
        let program = program_for(py, level, program)?;
        run(py, limits, |limits| novikov::replay(&level.0, &program, &self.0, limits))
    }

    /// A still picture.
    #[pyo3(signature = (**limits))]
    fn to_svg(&self, py: Python, limits: Option<&Keywords>) -> PyResult<String> {
        run(py, limits, |limits| view::still(&self.0, limits))
    }

    fn _repr_svg_(&self, py: Python) -> PyResult<String> {
        self.to_svg(py, None)
    }

    fn __str__(&self) -> String {
        format!("{}\n{}", render::summary(&self.0), render::path_map(self.0.level(), Some(&self.0)))
    }

    fn __repr__(&self) -> String {
        format!("<Timeline in which {}>", render::summary(&self.0))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Pickled<'py> {
        Ok((py.get_type::<Timeline>().getattr("from_json")?, (self.to_json()?,)))
    }

    fn __hash__(&self) -> PyResult<u64> {
        Ok(hash_of(&self.to_json()?))
    }
}

/// The answer of `Timeline.why`. It prints as its text, and is true if the thing is on, open or there.
#[pyclass(module = "novikov", frozen)]
pub struct Why {
    pub why: explain::Why,
    /// The account in words.
    #[pyo3(get)]
    pub text: String,
}

#[pymethods]
impl Why {
    /// Whether it is on, open or there, unless a hidden bit that no robot meets decides that.
    #[getter]
    fn holds(&self) -> Option<bool> {
        self.why.holds
    }

    /// Whether it is among its own causes.
    #[getter]
    fn circular(&self) -> bool {
        self.why.circular
    }

    /// The whole answer as plain data.
    fn to_dict<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.why)
    }

    fn __repr__(&self) -> &str {
        &self.text
    }

    fn __bool__(&self) -> bool {
        self.why.holds == Some(true)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PickledResult<'py> {
        pickle(py, "Why", &(&self.why, &self.text))
    }
}

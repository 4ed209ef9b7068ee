//! Turns the Python package's `Formula`, a tree with shared parts, into the library's.

use novikov::engine::{Formula, Rules};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple, PyType};

use super::session::Session;
use super::world::{Kind, Value};

/// A part whose operands are being converted.
struct Part<'py, R: Rules> {
    operator: Bound<'py, PyString>,
    operands: Bound<'py, PyTuple>,
    converted: Vec<Formula<R>>,
}

impl<'py, R: Rules<Fact = Value, Event = Value>> Part<'py, R> {
    fn of(formula: &Bound<'py, PyAny>) -> PyResult<Self> {
        let py = formula.py();
        Ok(Part {
            operator: formula.getattr(intern!(py, "_operator"))?.cast_into()?,
            operands: formula.getattr(intern!(py, "_operands"))?.cast_into()?,
            converted: Vec::new(),
        })
    }

    fn next_operand(&self) -> PyResult<Option<Bound<'py, PyAny>>> {
        let is_atom = matches!(self.operator.to_str()?, "fact" | "event");
        (!is_atom && self.converted.len() < self.operands.len())
            .then(|| self.operands.get_item(self.converted.len()))
            .transpose()
    }

    fn finish(self, session: &Session) -> PyResult<Formula<R>> {
        let atom = |kind| session.world.value(kind, &self.operands.get_item(0)?);
        Ok(match self.operator.to_str()? {
            "fact" => Formula::fact(atom(Kind::Fact)?),
            "event" => Formula::event(atom(Kind::Event)?),
            "all" => Formula::all(self.converted),
            "any" => Formula::any(self.converted),
            "not" => !self.converted.into_iter().reduce(|a, b| a | b).unwrap_or(Formula::constant(false)),
            "xor" => self.converted.into_iter().reduce(|a, b| a ^ b).unwrap_or(Formula::constant(false)),
            other => return Err(PyValueError::new_err(format!("a Formula has no operator '{other}'"))),
        })
    }
}

/// `demand` begins the error for what is no formula, as in "a claim must be a Formula".
pub fn to_formula<R: Rules<Fact = Value, Event = Value>>(
    given: &Bound<PyAny>,
    demand: &str,
    session: &Session,
) -> PyResult<Formula<R>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let py = given.py();
    if !given.is_instance(CLASS.import(py, "novikov._formula", "Formula")?)? {
        return Err(PyTypeError::new_err(format!("{demand}, not {}", given.get_type().name()?)));
    }
    // Without recursion: a formula that is built in a loop is as deep as the loop is long.
    let (mut part, mut outer) = (Part::of(given)?, Vec::new());
    loop {
        session.check(py)?;
        if let Some(operand) = part.next_operand()? {
            outer.push(std::mem::replace(&mut part, Part::of(&operand)?));
            continue;
        }
        let formula = part.finish(session)?;
        let Some(parent) = outer.pop() else { return Ok(formula) };
        part = parent;
        part.converted.push(formula);
    }
}

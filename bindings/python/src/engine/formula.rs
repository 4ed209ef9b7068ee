//! Turns the Python package's `Formula` and `Number`, which only record their operations, into the library's.

use novikov::BigUint;
use novikov::engine::{Formula, Number};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple, PyType};

use super::session::Session;
use super::world::{Kind, PythonRules};

/// A node keeps its conversion once that has taken so many others. So a part that is used again costs at most this
/// much, and the many small formulas that are used once cost nothing extra.
const NODES_PER_CHECKPOINT: usize = 32;

#[derive(Clone)]
pub enum Part {
    Formula(Formula<PythonRules>),
    Number(Number<PythonRules>),
}

impl Part {
    pub fn bits(&self) -> &[Formula<PythonRules>] {
        match self {
            Part::Formula(formula) => std::slice::from_ref(formula),
            Part::Number(number) => number.bits(),
        }
    }
}

/// A conversion, which holds only for one world.
#[pyclass(module = "novikov._native", frozen)]
struct Checkpoint(u64, Part);

/// A node whose operands are being converted.
struct Frame<'py> {
    object: Bound<'py, PyAny>,
    /// Its operator, its parameter, its operands, and perhaps a [`Checkpoint`].
    node: Bound<'py, PyTuple>,
    operands: Bound<'py, PyTuple>,
    formulas: Vec<Formula<PythonRules>>,
    numbers: Vec<Number<PythonRules>>,
    cost: usize,
}

impl<'py> Frame<'py> {
    fn of(object: Bound<'py, PyAny>) -> PyResult<Frame<'py>> {
        let node: Bound<PyTuple> = object.getattr(intern!(object.py(), "_node"))?.cast_into()?;
        let operands = node.get_item(2)?.cast_into()?;
        Ok(Frame { object, node, operands, formulas: Vec::new(), numbers: Vec::new(), cost: 1 })
    }

    fn checkpoint(&self, session: &Session) -> Option<Part> {
        let kept = self.node.iter().nth(3)?.cast_into::<Checkpoint>().ok()?;
        (kept.get().0 == session.world.id).then(|| kept.get().1.clone())
    }

    /// Returns what is left of its cost.
    fn finish(self, session: &Session) -> PyResult<(Part, usize)> {
        let (operator, parameter) = (self.node.get_item(0)?.cast_into::<PyString>()?, self.node.get_item(1)?);
        let (formulas, numbers) = (self.formulas, self.numbers);
        let number = |number| Ok::<_, PyErr>(Part::Number(number));
        let part = match (operator.to_str()?, &formulas[..], &numbers[..]) {
            ("number", ..) => number(Number::constant(BigUint::from_bytes_le(parameter.extract()?))),
            ("from_bits", ..) => number(Number::from_bits(formulas)),
            ("count", ..) => number(Number::count(formulas)),
            ("+", _, [a, b]) => number(a.clone() + b.clone()),
            ("*", _, [a, b]) => number(a.clone() * b.clone()),
            other => Ok(Part::Formula(match other {
                ("fact", ..) => Formula::fact(session.world.value(Kind::Fact, &parameter)?),
                ("event", ..) => Formula::event(session.world.value(Kind::Event, &parameter)?),
                ("constant", ..) => Formula::constant(parameter.is_truthy()?),
                ("~", [a], _) => !a.clone(),
                ("^", [a, b], _) => a.clone() ^ b.clone(),
                ("if_else", [a, b, c], _) => a.clone().if_else(b.clone(), c.clone()),
                ("&", ..) => Formula::all(formulas),
                ("|", ..) => Formula::any(formulas),
                ("at_least", ..) => Formula::at_least(parameter.extract()?, formulas),
                ("at_most", ..) => Formula::at_most(parameter.extract()?, formulas),
                ("exactly", ..) => Formula::exactly(parameter.extract()?, formulas),
                ("bit", _, [a]) => a.bit(parameter.extract()?),
                ("==", _, [a, b]) => a.equals(b),
                ("<", _, [a, b]) => a.less_than(b),
                (other, ..) => {
                    return Err(PyValueError::new_err(format!("a Formula has no such operator as '{other}'")));
                }
            })),
        }?;
        if self.cost < NODES_PER_CHECKPOINT && numbers.is_empty() {
            return Ok((part, self.cost));
        }
        let kept = (operator, parameter, self.operands, Checkpoint(session.world.id, part.clone()));
        self.object.setattr(intern!(self.object.py(), "_node"), kept).map(|()| (part, 1))
    }
}

/// `demand` begins the error for what is no formula, as in "a claim must be a Formula".
pub fn to_formula(
    given: &Bound<PyAny>,
    demand: impl FnOnce() -> String,
    session: &Session,
) -> PyResult<Formula<PythonRules>> {
    match is_node(given)?.then(|| to_part(given, session)).transpose()? {
        Some(Part::Formula(formula)) => Ok(formula),
        _ => Err(PyTypeError::new_err(format!("{}, not {}", demand(), given.get_type().name()?))),
    }
}

pub fn is_node(given: &Bound<PyAny>) -> PyResult<bool> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    given.is_instance(CLASS.import(given.py(), "novikov._formula", "Node")?)
}

pub fn to_part(given: &Bound<PyAny>, session: &Session) -> PyResult<Part> {
    if !is_node(given)? {
        return Err(PyTypeError::new_err(format!("expected a Formula or a Number, not {}", given.get_type().name()?)));
    }
    // Without recursion: a formula that is built in a loop is as deep as the loop is long.
    let (mut frame, mut outer) = (Frame::of(given.clone())?, Vec::new());
    loop {
        let done = frame.formulas.len() + frame.numbers.len();
        let (part, cost) = match frame.checkpoint(session) {
            Some(part) => (part, 1),
            None if done < frame.operands.len() => {
                let operand = Frame::of(frame.operands.get_item(done)?)?;
                outer.push(std::mem::replace(&mut frame, operand));
                continue;
            }
            None => {
                (frame.cost >= NODES_PER_CHECKPOINT).then(|| session.check(given.py())).transpose()?;
                frame.finish(session)?
            }
        };
        let Some(parent) = outer.pop() else { return Ok(part) };
        frame = Frame { cost: parent.cost + cost, ..parent };
        match part {
            Part::Formula(formula) => frame.formulas.push(formula),
            Part::Number(number) => frame.numbers.push(number),
        }
    }
}

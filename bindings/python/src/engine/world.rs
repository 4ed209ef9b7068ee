//! A user's rules, and a number for each of their values.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use pyo3::{PyTraverseError, PyVisit};

use crate::convert::Object;

/// Each kind is numbered apart, so that the actor `1` never comes back in place of the fact `True`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Actor,
    Fact,
    Event,
}

/// An actor, a fact or an event. Equal objects are one value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(usize);

#[pyclass(module = "novikov._native", frozen)]
pub struct World {
    pub rules: Py<PyAny>,
    objects: Py<PyList>,
    /// For each [`Kind`], the places of its objects.
    places: [Py<PyDict>; 3],
}

impl World {
    pub fn new(rules: &Bound<PyAny>) -> PyResult<Py<World>> {
        let py = rules.py();
        if rules.is_instance_of::<pyo3::types::PyType>() {
            return Err(PyTypeError::new_err("the rules must be an instance, not a class"));
        }
        for method in ["starts", "act", "define", "won"] {
            if !rules.hasattr(method)? {
                let class = rules.get_type().name()?;
                return Err(PyTypeError::new_err(format!(
                    "rules need the methods starts, act, define and won, and {class} has no {method}"
                )));
            }
        }
        let places = std::array::from_fn(|_| PyDict::new(py).unbind());
        Py::new(py, World { rules: rules.clone().unbind(), objects: PyList::empty(py).unbind(), places })
    }

    /// The value of `object`, if it has one yet.
    pub fn find(&self, kind: Kind, object: &Bound<PyAny>) -> PyResult<Option<Value>> {
        let place = self.places[kind as usize].bind(object.py()).get_item(object)?;
        place.map(|place| place.extract().map(Value)).transpose()
    }

    pub fn value(&self, kind: Kind, object: &Bound<PyAny>) -> PyResult<Value> {
        if let Some(value) = self.find(kind, object)? {
            return Ok(value);
        }
        let objects = self.objects.bind(object.py());
        let place = objects.len();
        objects.append(object)?;
        // Another thread may add an equal object while this one is hashed.
        self.places[kind as usize].bind(object.py()).call_method1("setdefault", (object, place))?.extract().map(Value)
    }

    pub fn object<'py>(&self, py: Python<'py>, value: Value) -> Object<'py> {
        self.objects.bind(py).get_item(value.0)
    }

    pub fn objects<'py>(&self, py: Python<'py>, values: &[Value]) -> PyResult<Vec<Bound<'py, PyAny>>> {
        values.iter().map(|&value| self.object(py, value)).collect()
    }

    /// A dict from facts to their truth, in order.
    pub fn truths<'py>(
        &self,
        py: Python<'py>,
        facts: impl IntoIterator<Item = (Value, bool)>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let truths = PyDict::new(py);
        facts.into_iter().try_for_each(|(fact, truth)| truths.set_item(self.object(py, fact)?, truth))?;
        Ok(truths)
    }
}

#[pymethods]
impl World {
    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.rules)?;
        visit.call(&self.objects)?;
        self.places.iter().try_for_each(|places| visit.call(places))
    }
}

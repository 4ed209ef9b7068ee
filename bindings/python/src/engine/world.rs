//! A user's rules, and a number for each of their values.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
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

/// The rules of the current session, and which of the optional methods they have.
#[derive(Clone, Copy)]
pub struct PythonRules {
    pub has_never: bool,
    pub has_describe: bool,
    pub has_choices: bool,
    pub has_moment: bool,
}

#[pyclass(module = "novikov._native", frozen)]
pub struct World {
    pub rules: Py<PyAny>,
    pub methods: PythonRules,
    /// No other world has had it.
    pub id: u64,
    /// No Python code runs under this lock. Without a GIL, only it keeps two threads from taking the same place.
    objects: Mutex<Vec<Py<PyAny>>>,
    /// For each [`Kind`], the places of its objects.
    places: [Py<PyDict>; 3],
    /// Each choice by its name.
    choices: Py<PyDict>,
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
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        let methods = PythonRules {
            has_never: rules.hasattr("never")?,
            has_describe: rules.hasattr("describe")?,
            has_choices: rules.hasattr("choices")?,
            has_moment: rules.hasattr("moment")?,
        };
        let (id, dict) = (WORLDS.fetch_add(1, Ordering::Relaxed), || PyDict::new(py).unbind());
        let (objects, places) = (Mutex::default(), std::array::from_fn(|_| dict()));
        Py::new(py, World { rules: rules.clone().unbind(), methods, id, objects, places, choices: dict() })
    }

    fn locked(&self) -> MutexGuard<'_, Vec<Py<PyAny>>> {
        self.objects.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The library knows a choice by a name: a string is its own, and anything else has its repr.
    pub fn name_of(&self, choice: &Bound<PyAny>) -> PyResult<String> {
        let name = choice.cast::<PyString>().cloned().or_else(|_| choice.repr())?;
        let known = self.choices.bind(choice.py()).call_method1("setdefault", (&name, choice))?;
        if known.eq(choice)? {
            name.extract()
        } else {
            Err(PyTypeError::new_err(format!("two choices are both written {name}")))
        }
    }

    pub fn choice<'py>(&self, py: Python<'py>, name: Option<&str>) -> PyResult<Option<Bound<'py, PyAny>>> {
        name.map_or(Ok(None), |name| self.choices.bind(py).get_item(name))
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
        let place = {
            let mut objects = self.locked();
            objects.push(object.clone().unbind());
            objects.len() - 1
        };
        // Another thread may add an equal object while this one is hashed.
        self.places[kind as usize].bind(object.py()).call_method1("setdefault", (object, place))?.extract().map(Value)
    }

    pub fn object<'py>(&self, py: Python<'py>, value: Value) -> Object<'py> {
        self.locked()
            .get(value.0)
            .map(|object| object.bind(py).clone())
            .ok_or_else(|| PyTypeError::new_err("a value is of other rules"))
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
        visit.call(&self.choices)?;
        self.objects.try_lock().iter().flat_map(|objects| objects.iter()).try_for_each(|object| visit.call(object))?;
        self.places.iter().try_for_each(|places| visit.call(places))
    }
}

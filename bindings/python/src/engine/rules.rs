//! The library's functions, answered by a user's methods.

use novikov::engine::{self, Atom, Definition, Formula, Rules};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString, PyTuple};

use super::formula::to_formula;
use super::scene::Scene;
use super::session::Session;
use super::world::{Kind, PythonRules, Value};

/// Once the current [`Session`] has failed, they answer with whatever ends the work soonest.
impl Rules for PythonRules {
    type Actor = Value;
    type Fact = Value;
    type Event = Value;

    fn starts(&self) -> Vec<Value> {
        let starts = Session::call_back(|py, session| {
            to_actors(&session.world.rules.bind(py).call_method0("starts")?, "starts", session)
        });
        starts.unwrap_or_default()
    }

    fn act(&self, &actor: &Value, scene: &mut engine::Scene<Self>) -> Vec<Value> {
        let next = Session::call_back(|py, session| {
            let (rules, actor) = (session.world.rules.bind(py), session.world.object(py, actor)?);
            let next = Scene::lend(scene, session, |scene| rules.call_method1(intern!(py, "act"), (&actor, scene)));
            noted(next.and_then(|next| to_actors(&next, "act", session)), "act", &actor)
        });
        next.unwrap_or_default()
    }

    fn define(&self, &fact: &Value) -> Definition<Self> {
        static FREE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let definition = Session::call_back(|py, session| {
            let (rules, fact) = (session.world.rules.bind(py), session.world.object(py, fact)?);
            let free = FREE.import(py, "novikov._formula", "FREE")?;
            let definition = rules.call_method1(intern!(py, "define"), (&fact,)).and_then(|definition| {
                let demand = || format!("define({fact:?}) must return a Formula or FREE");
                if definition.is(free) {
                    Ok(Definition::Free)
                } else {
                    to_formula(&definition, demand, session).map(Definition::Is)
                }
            });
            noted(definition, "define", &fact)
        });
        definition.unwrap_or(Definition::Free)
    }

    fn won(&self) -> Formula<Self> {
        goal("won")
    }

    fn never(&self) -> Formula<Self> {
        if self.has_never { goal("never") } else { Formula::constant(false) }
    }

    fn describe(&self, (Atom::Fact(&atom) | Atom::Event(&atom)): Atom<&Value, &Value>) -> Option<String> {
        optional(self.has_describe, "describe", atom, |words, _| words.extract())
    }

    fn choices(&self, &actor: &Value) -> Vec<String> {
        let names = |choices: &Bound<PyAny>, session: &Session| {
            choices.try_iter()?.map(|choice| session.world.name_of(&choice?)).collect()
        };
        optional(self.has_choices, "choices", actor, names).unwrap_or_default()
    }

    fn moment(&self, &actor: &Value) -> Option<Vec<i64>> {
        optional(self.has_moment, "moment", actor, |moment, _| {
            let mut key = Vec::new();
            flatten(moment, &mut key).map(|()| key)
        })
    }
}

fn goal(method: &str) -> Formula<PythonRules> {
    let goal = Session::call_back(|py, session| {
        let demand = || format!("{method}() must return a Formula");
        to_formula(&session.world.rules.bind(py).call_method0(method)?, demand, session)
    });
    goal.unwrap_or(Formula::constant(false))
}

/// What an optional `method` gives for `argument`, unless it isn't there or returns None.
fn optional<T>(
    is_there: bool,
    method: &str,
    argument: Value,
    convert: impl FnOnce(&Bound<PyAny>, &Session) -> PyResult<T>,
) -> Option<T> {
    let call = |py: Python, session: &Session| {
        let argument = session.world.object(py, argument)?;
        let returned = session.world.rules.bind(py).call_method1(method, (&argument,));
        noted(
            returned.and_then(|returned| (!returned.is_none()).then(|| convert(&returned, session)).transpose()),
            method,
            &argument,
        )
    };
    is_there.then(|| Session::call_back(call))??
}

/// An exception comes back as the same object, so the call that raised it is named in a note.
fn noted<T>(result: PyResult<T>, method: &str, argument: &Bound<PyAny>) -> PyResult<T> {
    result.inspect_err(|error| {
        let add = || {
            argument
                .py()
                .import("novikov._errors")?
                .call_method1("note", (error.value(argument.py()), method, argument))
        };
        // What can't take a note is better raised without one.
        _ = add();
    })
}

/// Integers in the order of `moment`, which is a number, a string, or a tuple or list of such.
fn flatten(moment: &Bound<PyAny>, key: &mut Vec<i64>) -> PyResult<()> {
    if let Ok(text) = moment.cast::<PyString>() {
        key.extend(text.to_str()?.bytes().map(i64::from).chain([i64::MIN]));
    } else if moment.is_instance_of::<PyTuple>() || moment.is_instance_of::<PyList>() {
        moment.try_iter()?.try_for_each(|part| flatten(&part?, key))?;
        key.push(i64::MIN);
    } else {
        let number: f64 =
            moment.extract().map_err(|_| PyTypeError::new_err("a moment is a number, a string or a tuple of those"))?;
        let size = number.abs().to_bits().cast_signed();
        key.push(if number < 0.0 { -size } else { size });
    }
    Ok(())
}

/// Only a list will do: a tuple or a string is more likely one actor than several.
fn to_actors(returned: &Bound<PyAny>, method: &str, session: &Session) -> PyResult<Vec<Value>> {
    let Ok(actors) = returned.cast::<PyList>() else {
        let class = returned.get_type().name()?;
        return Err(PyTypeError::new_err(format!("{method}() must return a list of actors, not {class}")));
    };
    actors.iter().map(|actor| session.world.value(Kind::Actor, &actor)).collect()
}

//! The library's four functions, answered by a user's four methods.

use novikov::engine::{self, Definition, Formula, Rules};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;

use super::formula::to_formula;
use super::scene::Scene;
use super::session::Session;
use super::world::{Kind, Value};

/// The rules of the current [`Session`]. Once that has failed, they answer with whatever ends the work soonest.
pub struct PythonRules;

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
            let next = Scene::lend(scene, session, |scene| rules.call_method1(intern!(py, "act"), (actor, scene)))?;
            to_actors(&next, "act", session)
        });
        next.unwrap_or_default()
    }

    fn define(&self, &fact: &Value) -> Definition<Self> {
        static FREE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let definition = Session::call_back(|py, session| {
            let (rules, fact) = (session.world.rules.bind(py), session.world.object(py, fact)?);
            let definition = rules.call_method1(intern!(py, "define"), (fact,))?;
            if definition.is(FREE.import(py, "novikov._formula", "FREE")?) {
                return Ok(Definition::Free);
            }
            to_formula(&definition, "define() must return a Formula or FREE", session).map(Definition::Is)
        });
        definition.unwrap_or(Definition::Free)
    }

    fn won(&self) -> Formula<Self> {
        let won = Session::call_back(|py, session| {
            to_formula(&session.world.rules.bind(py).call_method0("won")?, "won() must return a Formula", session)
        });
        won.unwrap_or(Formula::constant(false))
    }
}

/// Only a list will do: a tuple or a string is more likely one actor than several.
fn to_actors(returned: &Bound<PyAny>, method: &str, session: &Session) -> PyResult<Vec<Value>> {
    let Ok(actors) = returned.cast::<PyList>() else {
        let class = returned.get_type().name()?;
        return Err(PyTypeError::new_err(format!("{method}() must return a list of actors, not {class}")));
    };
    actors.iter().map(|actor| session.world.value(Kind::Actor, &actor)).collect()
}

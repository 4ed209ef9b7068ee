//! The library's scene, lent to Python for one act.

use std::sync::atomic::{AtomicU64, Ordering};

use novikov::engine::{self, Rules};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use scoped_tls_hkt::scoped_thread_local;

use super::session::Session;
use super::world::{Kind, Value};
use crate::convert::Object;

/// The library's scene, without its type's parameters.
trait Stage {
    fn read(&mut self, fact: Value) -> bool;
    fn cause(&mut self, event: Value);
    fn choice(&self) -> &str;
}

impl<R: Rules<Fact = Value, Event = Value>> Stage for engine::Scene<'_, R> {
    fn read(&mut self, fact: Value) -> bool {
        engine::Scene::read(self, fact)
    }

    fn cause(&mut self, event: Value) {
        engine::Scene::cause(self, event);
    }

    fn choice(&self) -> &str {
        engine::Scene::choice(self)
    }
}

// A Python object may outlive any borrow, so it holds only the number of its act, and finds the rest here.
scoped_thread_local!(static ACT: for<'a> (u64, &'a Session<'a>));
scoped_thread_local!(static mut STAGE: for<'a> &'a mut (dyn Stage + 'a));

/// The world as one actor meets it in one act. It is of no use once that act has returned.
#[pyclass(module = "novikov.engine", frozen)]
pub struct Scene {
    act: u64,
}

impl Scene {
    pub(super) fn lend<'py, R: Rules<Fact = Value, Event = Value>>(
        scene: &mut engine::Scene<R>,
        session: &Session,
        job: impl FnOnce(Scene) -> Object<'py>,
    ) -> Object<'py> {
        static ACTS: AtomicU64 = AtomicU64::new(0);
        let act = ACTS.fetch_add(1, Ordering::Relaxed);
        ACT.set((act, session), || STAGE.set(scene, || job(Scene { act })))
    }

    fn on_stage<T>(
        &self,
        kind: Kind,
        object: &Bound<PyAny>,
        job: impl FnOnce(&mut dyn Stage, Value) -> T,
    ) -> PyResult<T> {
        self.in_act(|session| {
            let value = session.world.value(kind, object)?;
            let result = STAGE.with(|stage| job(stage, value));
            session.check(object.py()).map(|()| result)
        })
    }

    fn in_act<T>(&self, job: impl FnOnce(&Session) -> PyResult<T>) -> PyResult<T> {
        // The stage is taken while a read is being answered, as when `define` runs.
        if !(ACT.is_set() && ACT.with(|(act, _)| act == self.act) && STAGE.is_set()) {
            return Err(PyRuntimeError::new_err("a scene can be used only by its own act, until that returns"));
        }
        ACT.with(|(_, session)| job(session))
    }
}

#[pymethods]
impl Scene {
    /// Whether a fact is true in this timeline, even if its cause has yet to happen.
    fn read(&self, fact: &Bound<PyAny>) -> PyResult<bool> {
        self.on_stage(Kind::Fact, fact, |stage, fact| stage.read(fact))
    }

    /// Which of the actor's choices it takes, or None if it has none.
    fn choice<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.in_act(|session| STAGE.with(|stage| session.world.choice(py, Some(stage.choice()))))
    }

    /// Makes an event happen in this timeline.
    fn cause(&self, event: &Bound<PyAny>) -> PyResult<()> {
        self.on_stage(Kind::Event, event, |stage, event| stage.cause(event))
    }
}

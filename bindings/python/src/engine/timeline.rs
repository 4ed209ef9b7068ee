//! One timeline under a user's rules, and lazy lists of them.

use novikov::engine::{self, ActOf};
use novikov::{Error, Limits};
use pyo3::call::PyCallArgs;
use pyo3::exceptions::{PyRuntimeError, PyStopIteration};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};

use super::causes::node_link;
use super::formula::to_formula;
use super::rules::PythonRules;
use super::session::Session;
use super::world::{Kind, World};
use crate::convert::{Object, to_data};
use crate::limits::{Call, Keywords, run};
use crate::listing::Listing;

/// An instance of one of the data classes that the Python package defines.
pub fn record<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> Object<'py> {
    py.import("novikov._records")?.getattr(class)?.call1(fields)
}

/// A complete run in which every fact that was read is what the run's own events make it.
#[pyclass(module = "novikov.engine", frozen, eq)]
pub struct TimelineOf {
    timeline: engine::TimelineOf<PythonRules>,
    world: Py<World>,
}

impl TimelineOf {
    pub(super) fn new(py: Python, timeline: engine::TimelineOf<PythonRules>, world: &Py<World>) -> TimelineOf {
        TimelineOf { timeline, world: world.clone_ref(py) }
    }
}

impl PartialEq for TimelineOf {
    fn eq(&self, other: &TimelineOf) -> bool {
        self.world.is(&other.world) && self.timeline == other.timeline
    }
}

#[pymethods]
impl TimelineOf {
    /// Whether the formula of the rules' `won` holds.
    #[getter]
    fn won(&self) -> bool {
        self.timeline.is_won()
    }

    /// What each actor did, the starts first, and each other one after an act that led to it.
    fn acts<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let world = self.world.get();
        let convert = |act: &ActOf<PythonRules>| {
            let (actor, reads) = (world.object(py, act.actor)?, world.truths(py, act.reads.iter().copied())?);
            record(py, "ActOf", (actor, reads, world.objects(py, &act.events)?, world.objects(py, &act.next)?))
        };
        self.timeline.acts().iter().map(convert).collect()
    }

    /// The free facts that were met, with their values.
    fn free_facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.world.get().truths(py, self.timeline.free_facts().map(|(&fact, truth)| (fact, truth)))
    }

    /// Whether some actor caused an event.
    fn happened(&self, event: &Bound<PyAny>) -> PyResult<bool> {
        Ok(self.world.get().find(Kind::Event, event)?.is_some_and(|event| self.timeline.happened(&event)))
    }

    /// Whether a formula is true here. It may name facts that no actor read.
    #[pyo3(signature = (claim, **limits))]
    fn holds(&self, py: Python, claim: &Bound<PyAny>, limits: Option<&Keywords>) -> PyResult<bool> {
        Session::with_limits(py, &self.world, limits, |session| {
            let claim = to_formula(claim, "a claim must be a Formula", session)?;
            session.run(py, |limits| self.timeline.holds(&claim, limits))
        })
    }

    /// What led to what, for `networkx.node_link_graph`. Its first nodes are the acts, in order.
    ///
    /// A node has a `kind` ("act", "event" or "fact"), a `subject` with its repr as `text`, and for a fact a `value`.
    /// With `flat` it has no `subject`, as networkx's writers need.
    #[pyo3(signature = (*, flat=false, **limits))]
    fn causal_graph<'py>(
        &self,
        py: Python<'py>,
        flat: bool,
        limits: Option<&Keywords>,
    ) -> PyResult<Bound<'py, PyDict>> {
        node_link(py, &run(py, limits, |limits| self.timeline.causal_graph(limits))?, self.world.get(), flat)
    }

    /// The loops of the causal graph, each with the ids of its `members` and of a shortest `cycle` among them.
    #[pyo3(signature = (**limits))]
    fn loops<'py>(&self, py: Python<'py>, limits: Option<&Keywords>) -> Object<'py> {
        to_data(py, &run(py, limits, |limits| engine::loops(&self.timeline.causal_graph(limits)?, limits))?)
    }

    fn __repr__(&self) -> String {
        let acts = self.timeline.acts().len();
        let (outcome, plural) = (if self.won() { "won" } else { "lost" }, if acts == 1 { "" } else { "s" });
        format!("<TimelineOf {acts} act{plural}, {outcome}>")
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.world)
    }
}

/// A lazy iterator of timelines. The list is complete if it ends without an exception.
#[pyclass(module = "novikov.engine", frozen)]
pub struct TimelinesOf {
    call: Call,
    listing: Listing<engine::TimelineOf<PythonRules>>,
    world: Py<World>,
}

impl TimelinesOf {
    pub(super) fn start(
        py: Python,
        world: &Py<World>,
        limits: Option<&Keywords>,
        start: impl Send + FnOnce(&Limits) -> Result<engine::TimelinesOf<PythonRules>, Error>,
    ) -> PyResult<TimelinesOf> {
        let call = Call::new(py, limits)?;
        let listing = Listing::new(Session::open(world, &call, |session| session.run(py, start))?);
        Ok(TimelinesOf { call, listing, world: world.clone_ref(py) })
    }
}

#[pymethods]
impl TimelinesOf {
    fn __iter__(this: PyRef<TimelinesOf>) -> PyRef<TimelinesOf> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<TimelineOf>> {
        match Session::open(&self.world, &self.call, |_| self.listing.next(py, &self.call)) {
            // Passed on, it would say that the list is complete. Generators wrap it in the same way.
            Err(stop) if stop.is_instance_of::<PyStopIteration>(py) => {
                let error = PyRuntimeError::new_err("the rules raised StopIteration");
                error.set_cause(py, Some(stop));
                Err(error)
            }
            next => Ok(next?.map(|timeline| TimelineOf::new(py, timeline, &self.world))),
        }
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.world)?;
        self.call.traverse(&visit)
    }
}

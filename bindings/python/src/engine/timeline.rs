//! One timeline under a user's rules.

use std::collections::HashMap;

use novikov::engine::{self, ActOf};
use novikov::{BigUint, Error, Limits};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};

use super::causes::node_link;
use super::formula::{Part, to_formula, to_part};
use super::session::Session;
use super::world::{Kind, PythonRules, World};
use crate::convert::{Object, record, to_data, to_int, to_json};
use crate::limits::Keywords;

type Timeline = engine::TimelineOf<PythonRules>;

/// The value of each fact that is read or free, and the choice of each actor that has any, which make a timeline.
type Answers<'py> = (Bound<'py, PyDict>, Bound<'py, PyDict>);

/// A complete run in which every fact that was read is what the run's own events make it.
#[pyclass(module = "novikov.engine", frozen)]
pub struct TimelineOf {
    timeline: Timeline,
    world: Py<World>,
}

impl TimelineOf {
    pub fn new(py: Python, timeline: Timeline, world: &Py<World>) -> TimelineOf {
        TimelineOf { timeline, world: world.clone_ref(py) }
    }

    fn run<T: Send>(
        &self,
        py: Python,
        limits: Option<&Keywords>,
        job: impl Send + FnOnce(&Timeline, &Limits) -> Result<T, Error>,
    ) -> PyResult<T> {
        Session::with_limits(py, &self.world, limits, |session| session.run(py, |limits| job(&self.timeline, limits)))
    }

    pub fn answers<'py>(&self, py: Python<'py>) -> PyResult<Answers<'py>> {
        let (world, choices) = (self.world.get(), PyDict::new(py));
        for act in self.timeline.acts().iter().filter(|act| act.choice.is_some()) {
            choices.set_item(world.object(py, act.actor)?, world.choice(py, act.choice.as_deref())?)?;
        }
        let reads = self.timeline.acts().iter().flat_map(|act| act.reads.iter().copied());
        Ok((world.truths(py, reads.chain(self.timeline.free_facts().map(|(&fact, truth)| (fact, truth))))?, choices))
    }
}

/// The timeline with these answers under the rules of `session`.
pub fn replay((facts, choices): &Answers, session: &Session) -> PyResult<Timeline> {
    let world = session.world;
    let fact = |(fact, truth): (Bound<PyAny>, Bound<PyAny>)| Ok((world.value(Kind::Fact, &fact)?, truth.is_truthy()?));
    let choice = |(actor, choice): (Bound<PyAny>, Bound<PyAny>)| {
        Ok((world.value(Kind::Actor, &actor)?, world.name_of(&choice)?))
    };
    let (py, facts) = (facts.py(), facts.iter().map(fact).collect::<PyResult<HashMap<_, _>>>()?);
    let (rules, choices) = (world.methods, choices.iter().map(choice).collect::<PyResult<HashMap<_, _>>>()?);
    session.run(py, |limits| {
        Timeline::replay(rules, |fact| facts.get(fact).copied(), |actor| choices.get(actor).cloned(), limits)
    })
}

/// The value of each Formula or Number among `claims`, from one call of `evaluate` on all their bits.
pub fn values_of<'py>(
    py: Python<'py>,
    claims: &[Bound<PyAny>],
    session: &Session,
    evaluate: impl Send + FnOnce(&[engine::Formula<PythonRules>], &Limits) -> Result<Vec<bool>, Error>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let parts = claims.iter().map(|claim| to_part(claim, session)).collect::<PyResult<Vec<_>>>()?;
    let bits: Vec<_> = parts.iter().flat_map(Part::bits).cloned().collect();
    let mut values = session.run(py, |limits| evaluate(&bits, limits))?.into_iter();
    let value = |part: &Part| {
        let digits: Vec<u8> = values.by_ref().take(part.bits().len()).map(u8::from).collect();
        match part {
            Part::Formula(_) => (digits == [1]).into_bound_py_any(py),
            Part::Number(_) => to_int(py, &BigUint::from_radix_le(&digits, 2).unwrap_or_default()),
        }
    };
    parts.iter().map(value).collect()
}

pub fn act_record<'py>(py: Python<'py>, act: &ActOf<PythonRules>, world: &World) -> Object<'py> {
    let (actor, reads) = (world.object(py, act.actor)?, world.truths(py, act.reads.iter().copied())?);
    let (events, next) = (world.objects(py, &act.events)?, world.objects(py, &act.next)?);
    record(py, "ActOf", (actor, reads, events, next, world.choice(py, act.choice.as_deref())?))
}

#[pymethods]
impl TimelineOf {
    /// Reads what `to_json` wrote, and replays it through the rules.
    #[staticmethod]
    #[pyo3(signature = (rules, text, **limits))]
    fn from_json(rules: &Bound<PyAny>, text: &str, limits: Option<&Keywords>) -> PyResult<TimelineOf> {
        let (py, world) = (rules.py(), World::new(rules)?);
        let methods = world.get().methods;
        let read = |session: &Session| session.run(py, |limits| Timeline::from_json(methods, text, limits));
        Ok(TimelineOf { timeline: Session::with_limits(py, &world, limits, read)?, world })
    }

    #[staticmethod]
    fn _of_answers(rules: &Bound<PyAny>, answers: Answers) -> PyResult<TimelineOf> {
        let world = World::new(rules)?;
        Ok(TimelineOf {
            timeline: Session::with_limits(rules.py(), &world, None, |session| replay(&answers, session))?,
            world,
        })
    }

    /// The stored form, which has each actor, fact and event as its repr.
    fn to_json(&self, py: Python) -> PyResult<String> {
        self.run(py, None, |timeline, _| Ok(to_json(timeline)))?
    }

    /// Whether the formula of the rules' `won` holds.
    #[getter]
    fn won(&self) -> bool {
        self.timeline.is_won()
    }

    /// What each actor did, the starts first, and each other one after an act that led to it.
    fn acts<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.timeline.acts().iter().map(|act| act_record(py, act, self.world.get())).collect()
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
            let claim = to_formula(claim, || "a claim must be a Formula".into(), session)?;
            session.run(py, |limits| self.timeline.holds(&claim, limits))
        })
    }

    /// The value here of each Formula or Number, all in one pass.
    #[pyo3(signature = (*claims, **limits))]
    fn values<'py>(
        &self,
        py: Python<'py>,
        claims: Vec<Bound<'py, PyAny>>,
        limits: Option<&Keywords>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        Session::with_limits(py, &self.world, limits, |session| {
            values_of(py, &claims, session, |bits, limits| self.timeline.values(bits, limits))
        })
    }

    /// What led to what, for `networkx.node_link_graph`. Its first nodes are the acts, in order.
    ///
    /// A node has a `kind` ("act", "event" or "fact"), a `subject` with its repr as `text`, a `label` in the rules' own
    /// words, and for a fact a `value`.
    /// With `flat` it has no `subject`, as networkx's writers need.
    #[pyo3(signature = (*, flat=false, **limits))]
    fn causal_graph<'py>(
        &self,
        py: Python<'py>,
        flat: bool,
        limits: Option<&Keywords>,
    ) -> PyResult<Bound<'py, PyDict>> {
        Session::with_limits(py, &self.world, limits, |session| {
            let graph = session.run(py, |limits| self.timeline.causal_graph(limits))?;
            let data = node_link(py, (&self.timeline, &graph), session.world, flat)?;
            session.check(py).map(|()| data)
        })
    }

    /// The causal graph for Graphviz, in the rules' own words.
    #[pyo3(signature = (**limits))]
    fn to_dot(&self, py: Python, limits: Option<&Keywords>) -> PyResult<String> {
        self.run(py, limits, |timeline, limits| Ok(timeline.drawing(limits)?.to_dot()))
    }

    /// The same as a Mermaid flowchart.
    #[pyo3(signature = (**limits))]
    fn to_mermaid(&self, py: Python, limits: Option<&Keywords>) -> PyResult<String> {
        self.run(py, limits, |timeline, limits| Ok(timeline.drawing(limits)?.to_mermaid()))
    }

    /// The loops of the causal graph, each with the ids of its `members` and of a shortest `cycle` among them.
    #[pyo3(signature = (**limits))]
    fn loops<'py>(&self, py: Python<'py>, limits: Option<&Keywords>) -> Object<'py> {
        to_data(py, &self.run(py, limits, |timeline, limits| engine::loops(&timeline.causal_graph(limits)?, limits))?)
    }

    fn __eq__(&self, py: Python, other: &TimelineOf) -> PyResult<bool> {
        if self.world.is(&other.world) {
            return Ok(self.timeline == other.timeline);
        }
        let all = |one: &TimelineOf| (one.won(), one.acts(py)?, one.free_facts(py)?).into_bound_py_any(py);
        all(self)?.eq(all(other)?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let restore = py.get_type::<TimelineOf>().getattr("_of_answers")?;
        (restore, (&self.world.get().rules, self.answers(py)?)).into_bound_py_any(py)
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

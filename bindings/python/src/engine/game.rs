//! A game in progress under a user's rules.

use novikov::engine::{self, DebtOf, DeedOf, Formula, KeyOf, Route, TurnOf};
use novikov::{Error, Limits};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};

use super::formula::{is_node, to_formula};
use super::session::Session;
use super::timeline::{TimelineOf, act_record, values_of};
use super::world::{Kind, PythonRules, Value, World};
use crate::convert::{Object, record, to_json};
use crate::errors::{OrRaise, warn};
use crate::limits::{Call, Keywords};

type Game = engine::GameOf<PythonRules>;
type Several<'py> = PyResult<Vec<Bound<'py, PyAny>>>;
type Assumed<'a, 'py> = Option<&'a Bound<'py, PyMapping>>;

/// A player's one life among the timelines of some rules, steered one choice at a time.
///
/// The first read of a fact gets what the events so far make it, or what the player assumes, and the game keeps that
/// answer. A kept answer that the events don't bear out is a debt.
#[pyclass(module = "novikov.engine")]
pub struct GameOf {
    game: Game,
    world: Py<World>,
}

fn debt_record<'py>(py: Python<'py>, debt: &DebtOf<PythonRules>, world: &World) -> Object<'py> {
    let deed = |deed: &Option<DeedOf<PythonRules>>| {
        let fields = |deed: &DeedOf<_>| {
            record(py, "DeedOf", (deed.key, world.object(py, deed.actor)?, world.choice(py, deed.choice.as_deref())?))
        };
        deed.as_ref().map(fields).transpose()
    };
    let fact = debt.fact.map(|fact| world.object(py, fact)).transpose()?;
    record(py, "DebtOf", (fact, debt.value, deed(&debt.read_by)?, deed(&debt.spoiled_by)?, &debt.text))
}

fn key_pair<'py>(py: Python<'py>, (choice, assumed): &KeyOf<PythonRules>, world: &World) -> Object<'py> {
    (world.choice(py, Some(choice))?, world.truths(py, assumed.iter().copied())?).into_bound_py_any(py)
}

impl GameOf {
    fn begin(
        rules: &Bound<PyAny>,
        limits: Option<&Keywords>,
        begin: impl Send + FnOnce(PythonRules, &Limits) -> Result<Game, Error>,
    ) -> PyResult<GameOf> {
        let (py, world) = (rules.py(), World::new(rules)?);
        let methods = world.get().methods;
        let game =
            Session::with_limits(py, &world, limits, |session| session.run(py, |limits| begin(methods, limits)))?;
        Ok(GameOf { game, world })
    }

    fn run<T: Send>(
        &self,
        py: Python,
        limits: Option<&Keywords>,
        job: impl Send + FnOnce(&Game, &Limits) -> Result<T, Error>,
    ) -> PyResult<T> {
        Session::with_limits(py, &self.world, limits, |session| session.run(py, |limits| job(&self.game, limits)))
    }

    fn take<'py>(
        &mut self,
        (choice, assumed): (&Bound<'py, PyAny>, Assumed),
        is_preview: bool,
        limits: Option<&Keywords>,
    ) -> Object<'py> {
        let keys = self.game.keys().len();
        let (py, world, game) = (choice.py(), self.world.get(), &mut self.game);
        let items = assumed
            .map_or(Ok(Vec::new()), |assumed| assumed.items()?.extract::<Vec<(Bound<PyAny>, Bound<PyAny>)>>())?;
        let claim =
            |(fact, value): &(Bound<PyAny>, Bound<PyAny>)| Ok((world.value(Kind::Fact, fact)?, value.is_truthy()?));
        let (choice, assumed) = (world.name_of(choice)?, items.iter().map(claim).collect::<PyResult<Vec<_>>>()?);
        let take = if is_preview { Game::preview } else { Game::act };
        let taken = Session::with_limits(py, &self.world, limits, |session| {
            session.run(py, |limits| take(game, &choice, &assumed, limits))
        });
        // `describe` may raise once the key has been taken.
        let TurnOf { acts, first_reads, new_debts, paid, is_over, is_won, .. } =
            taken.inspect_err(|_| _ = game.keys().len() > keys && game.undo())?;
        let acts = acts.iter().map(|act| act_record(py, act, world)).collect::<Several>()?;
        let new_debts = new_debts.iter().map(|debt| debt_record(py, debt, world)).collect::<Several>()?;
        record(
            py,
            "TurnOf",
            (acts, world.truths(py, first_reads)?, new_debts, world.objects(py, &paid)?, is_over, is_won),
        )
    }
}

#[pymethods]
impl GameOf {
    #[new]
    #[pyo3(signature = (rules, **limits))]
    fn new(rules: &Bound<PyAny>, limits: Option<&Keywords>) -> PyResult<GameOf> {
        GameOf::begin(rules, limits, Game::new)
    }

    /// Reads what `to_json` wrote, and takes its keys again under the rules.
    #[staticmethod]
    #[pyo3(signature = (rules, text, **limits))]
    fn from_json(rules: &Bound<PyAny>, text: &str, limits: Option<&Keywords>) -> PyResult<GameOf> {
        GameOf::begin(rules, limits, |rules, limits| Game::from_json(rules, text, limits))
    }

    /// The saved form: the keys, with each assumed fact as its repr.
    fn to_json(&self, py: Python) -> PyResult<String> {
        self.run(py, None, |game, _| Ok(to_json(game)))?
    }

    /// Has the player take a choice. `assumed` maps facts to the first answers that they are to get.
    #[pyo3(signature = (choice, assumed=None, **limits))]
    fn act<'py>(
        &mut self,
        choice: &Bound<'py, PyAny>,
        assumed: Option<&Bound<PyMapping>>,
        limits: Option<&Keywords>,
    ) -> Object<'py> {
        self.take((choice, assumed), false, limits)
    }

    /// What `act` would report.
    #[pyo3(signature = (choice, assumed=None, **limits))]
    fn preview<'py>(
        &mut self,
        choice: &Bound<'py, PyAny>,
        assumed: Option<&Bound<PyMapping>>,
        limits: Option<&Keywords>,
    ) -> Object<'py> {
        self.take((choice, assumed), true, limits)
    }

    /// Takes back the latest key. Returns whether there was one.
    fn undo(&mut self) -> bool {
        self.game.undo()
    }

    /// The rules that it is played under.
    #[getter]
    fn rules(&self) -> &Py<PyAny> {
        &self.world.get().rules
    }

    /// The actor whose choice is next, or None if the game is over.
    #[getter]
    fn player<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.game.player().map(|&player| self.world.get().object(py, player)).transpose()
    }

    /// What the player may do.
    #[getter]
    fn choices<'py>(&self, py: Python<'py>) -> PyResult<Vec<Option<Bound<'py, PyAny>>>> {
        self.game.choices().iter().map(|name| self.world.get().choice(py, Some(name))).collect()
    }

    /// Whether nobody is left to act.
    #[getter]
    fn over(&self) -> bool {
        self.game.is_over()
    }

    /// Whether it is over with no debt, and the formula of the rules' `won` holds.
    #[getter]
    fn won(&self) -> bool {
        self.game.is_won()
    }

    /// Every debt, the one that was read first coming first.
    fn debts<'py>(&self, py: Python<'py>) -> Several<'py> {
        self.run(py, None, |game, _| Ok(game.debts()))?
            .iter()
            .map(|debt| debt_record(py, debt, self.world.get()))
            .collect()
    }

    /// Every act so far, in the order lived.
    fn acts<'py>(&self, py: Python<'py>) -> Several<'py> {
        self.game.acts().iter().map(|act| act_record(py, act, self.world.get())).collect()
    }

    /// The keys so far, each as its choice and the assumptions that it took up.
    fn keys<'py>(&self, py: Python<'py>) -> Several<'py> {
        self.game.keys().map(|key| key_pair(py, key, self.world.get())).collect()
    }

    /// The value of each Formula or Number as the game stands. It keeps no answer.
    #[pyo3(signature = (*claims, **limits))]
    fn values<'py>(
        &mut self,
        py: Python<'py>,
        claims: Vec<Bound<'py, PyAny>>,
        limits: Option<&Keywords>,
    ) -> Several<'py> {
        let game = &mut self.game;
        Session::with_limits(py, &self.world, limits, |session| {
            values_of(py, &claims, session, |bits, limits| game.values(bits, limits))
        })
    }

    /// The same for plain facts, as a dict, so that a whole frame is one call.
    #[pyo3(signature = (facts, **limits))]
    fn facts<'py>(&mut self, facts: &Bound<'py, PyAny>, limits: Option<&Keywords>) -> PyResult<Bound<'py, PyDict>> {
        let (py, world, game) = (facts.py(), self.world.get(), &mut self.game);
        let facts = facts.try_iter()?.map(|fact| world.value(Kind::Fact, &fact?)).collect::<PyResult<Vec<Value>>>()?;
        let claims: Vec<_> = facts.iter().copied().map(Formula::fact).collect();
        let values = Session::with_limits(py, &self.world, limits, |session| {
            session.run(py, |limits| game.values(&claims, limits))
        })?;
        world.truths(py, facts.into_iter().zip(values))
    }

    /// The timeline that it is, or None unless it is over with no debt.
    #[pyo3(signature = (**limits))]
    fn timeline(&self, py: Python, limits: Option<&Keywords>) -> PyResult<Option<TimelineOf>> {
        Ok(self.run(py, limits, Game::timeline)?.map(|timeline| TimelineOf::new(py, timeline, &self.world)))
    }

    /// A list of (choice, assumed) that wins from here, or None if it is proved that there is none. `without` is an event
    /// that must not happen, or a Formula that must not hold. A LimitError has the fewest `keys` so far, if any win.
    #[pyo3(signature = (shortest=false, *, without=None, **limits))]
    fn walkthrough<'py>(
        &self,
        py: Python<'py>,
        shortest: bool,
        without: Option<&Bound<PyAny>>,
        limits: Option<&Keywords>,
    ) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        Session::open(&self.world, &Call::of_search(py, limits)?, |session| {
            let mut route = if shortest { Route::shortest() } else { Route::any() };
            if let Some(without) = without {
                route = route.without(match is_node(without)? {
                    true => to_formula(without, || "without must be an event or a Formula".into(), session)?,
                    false => Formula::event(session.world.value(Kind::Event, without)?),
                });
            }
            let found = session.run(py, |limits| self.game.walkthrough(&route, limits))?;
            warn(py, found.warnings)?;
            let pairs = |keys: Vec<_>| keys.iter().map(|key| key_pair(py, key, session.world)).collect::<PyResult<_>>();
            let keys = found.keys.map(pairs).transpose()?;
            match found.stopped.map_or(Ok(()), Err).or_raise(py) {
                Ok(()) => Ok(keys),
                Err(error) => error.value(py).setattr("keys", keys).and(Err(error)),
            }
        })
    }

    /// A game that goes on by itself from here.
    fn copy(&self, py: Python) -> GameOf {
        GameOf { game: self.game.clone(), world: self.world.clone_ref(py) }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        (py.import("novikov._records")?.getattr("_game_of")?, (self.rules(), self.keys(py)?)).into_bound_py_any(py)
    }

    fn __repr__(&self) -> String {
        let state = if self.won() {
            "won"
        } else if self.over() {
            "over"
        } else {
            "in progress"
        };
        format!("<GameOf {state}, at key {}>", self.game.keys().len())
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.world)
    }
}

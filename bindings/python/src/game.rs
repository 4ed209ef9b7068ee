//! A game in progress. It stays on this side, and only what is asked for crosses.

use std::collections::BTreeMap;

use novikov::Tick;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{Object, Pickled, to_data, to_json};
use crate::errors::{OrRaise, input_error, list_from_data};
use crate::inputs::{Level, program_from};
use crate::limits::{Call, Keywords, run};

/// One robot, steered one action at a time. Hidden bits are 0, or drawn from `seed`, unless `bits` gives them.
#[pyclass(module = "novikov", eq)]
#[derive(PartialEq)]
pub struct Game(novikov::Game);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (level, *, bits=None, seed=None))]
    fn new(py: Python, level: &Level, bits: Option<&Bound<PyDict>>, seed: Option<u64>) -> PyResult<Game> {
        let given: BTreeMap<u32, u32> = bits.map(|bits| bits.extract()).transpose()?.unwrap_or_default();
        if let Some((bit, value)) = given.iter().find(|&(_, &value)| value > 1) {
            return Err(PyValueError::new_err(format!("bit {bit} must be 0 or 1, not {value}")));
        }
        let drawn = seed.map(|seed| novikov::Game::seeded(&level.0, seed)).transpose().or_raise(py)?;
        let bits =
            drawn.iter().flat_map(novikov::Game::bits).chain(given.iter().map(|(&bit, &value)| (bit, value == 1)));
        novikov::Game::new(&level.0, bits).or_raise(py).map(Game)
    }

    /// Reads what `to_json` wrote, and plays it again.
    #[staticmethod]
    fn from_json(py: Python, text: &str) -> PyResult<Game> {
        py.detach(|| novikov::Game::from_json(text)).or_raise(py).map(Game)
    }

    /// This game in another edition of its level. Raises InputError if they differ in anything that bears on play.
    fn in_level(&self, py: Python, level: &Level) -> PyResult<Game> {
        py.detach(|| self.0.in_level(&level.0)).or_raise(py).map(Game)
    }

    /// Plays a recording as it was lived, assuming as little as will make each action turn out as logged.
    #[staticmethod]
    #[pyo3(signature = (level, recording, **limits))]
    fn from_recording(
        py: Python,
        level: &Level,
        recording: &Bound<PyAny>,
        limits: Option<&Keywords>,
    ) -> PyResult<Game> {
        let log = program_from(recording)?.recording().cloned();
        let log = log.ok_or_else(|| input_error(py, "this is a program, not a recording".into()))?;
        run(py, limits, |limits| novikov::Game::from_recording(&level.0, log, limits)).map(Game)
    }

    /// The saved form, with the assumptions, which every later version reads.
    fn to_json(&self) -> PyResult<String> {
        to_json(&self.0)
    }

    /// Takes an action, such as "fd", and reports what it read and did. `assume` is a list of claims.
    #[pyo3(signature = (action, assume=None))]
    fn act<'py>(&mut self, py: Python<'py>, action: &str, assume: Option<&Bound<PyAny>>) -> Object<'py> {
        to_data(py, &self.0.act_assuming(action.parse().or_raise(py)?, &list_from_data(assume)?).or_raise(py)?)
    }

    /// What `act` would report.
    #[pyo3(signature = (action, assume=None))]
    fn preview<'py>(&self, py: Python<'py>, action: &str, assume: Option<&Bound<PyAny>>) -> Object<'py> {
        to_data(py, &self.0.preview(action.parse().or_raise(py)?, &list_from_data(assume)?).or_raise(py)?)
    }

    /// Takes back the latest action. Returns whether there was one.
    fn undo(&mut self) -> bool {
        self.0.undo()
    }

    /// "consistent", "owing" or "broken".
    #[getter]
    fn status(&self) -> String {
        self.0.status().to_string()
    }

    /// Whether the robot has crashed, is spent, has left the world, or is at the deadline.
    #[getter]
    fn over(&self) -> bool {
        self.0.is_over()
    }

    /// Whether it is over with no debt and no crash, and every target has been stood on.
    #[getter]
    fn won(&self) -> bool {
        self.0.is_won()
    }

    /// The robot's tick, after any jump.
    #[getter]
    fn tick(&self) -> Tick {
        self.0.tick()
    }

    /// From the first to the last tick at which the robot has been in the world.
    #[getter]
    fn ticks<'py>(&self, py: Python<'py>) -> Object<'py> {
        let ticks = self.0.ticks();
        py.import("builtins")?.call_method1("range", (ticks.start(), ticks.end() + 1))
    }

    /// The value, 0 or 1, of every hidden bit, met or not.
    #[getter]
    fn bits(&self) -> BTreeMap<u32, u32> {
        self.0.bits().map(|(bit, is_one)| (bit, is_one.into())).collect()
    }

    /// The level that is being played.
    #[getter]
    fn level(&self) -> Level {
        Level(self.0.level().clone())
    }

    /// Every debt, the earliest tick first.
    fn debts<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0.debts())
    }

    /// The status, the debts and the robot, all at once.
    fn state<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0.state())
    }

    /// The world at the robot's own tick.
    fn world<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0.world())
    }

    /// The world at any tick, as it was lived.
    fn world_at<'py>(&self, py: Python<'py>, tick: Tick) -> Object<'py> {
        to_data(py, &self.0.world_at(tick))
    }

    /// Each self's place at a fractional tick.
    fn positions_at<'py>(&self, py: Python<'py>, time: f64) -> Object<'py> {
        to_data(py, &self.0.positions_at(time))
    }

    /// The actions so far with their outcomes, which `check` and `view` take as a program.
    fn recording<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0.recording())
    }

    /// Looks for keys that win from here, or else for how far to undo. With `debts` they may take more on trust, and its
    /// `text` is a hint for the player. The time-out is 60 seconds by default.
    #[pyo3(signature = (*, debts=false, **limits))]
    fn walkthrough<'py>(&self, py: Python<'py>, debts: bool, limits: Option<&Keywords>) -> Object<'py> {
        let search = |limits: &_| novikov::solve::walkthrough(&self.0, debts, limits);
        to_data(py, &Call::of_search(py, limits)?.run(py, search)?)
    }

    /// A game that goes its own way from here. It costs the same however long this one is.
    fn copy(&self) -> Game {
        Game(self.0.clone())
    }

    fn __copy__(&self) -> Game {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Game {
        self.copy()
    }

    fn __repr__(&self) -> String {
        format!("<Game at tick {}, {}>", self.0.tick(), self.0.status())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Pickled<'py> {
        Ok((py.get_type::<Game>().getattr("from_json")?, (self.to_json()?,)))
    }
}

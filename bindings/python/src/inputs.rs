//! Levels and programs.

use std::path::PathBuf;

use novikov::{Diagnostic, Gate, LevelBuilder, Tile};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString};
use serde_json::json;

use crate::convert::{Object, Pickled, hash_of, to_data, to_json};
use crate::errors::{OrRaise, if_missing, input_error, warn};
use crate::limits::run;

/// A checked maze, with its robots and settings.
#[pyclass(module = "novikov", frozen, eq)]
#[derive(PartialEq)]
pub struct Level(pub novikov::Level);

impl Level {
    fn read(py: Python, read: impl Send + FnOnce() -> Result<novikov::Level, Diagnostic>) -> PyResult<Level> {
        let level = py.detach(read).or_raise(py)?;
        warn(py, level.warnings())?;
        Ok(Level(level))
    }
}

fn to_tiles(row: &Bound<PyAny>, y: usize) -> PyResult<Vec<Tile>> {
    if row.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err(format!("rows[{y}] must be a list of cells, and not one str")));
    }
    let tile = |(x, cell): (usize, Object)| {
        let read = cell?.extract::<String>()?.parse();
        read.map_err(|error: Diagnostic| input_error(row.py(), format!("rows[{y}][{x}]: {}", error.message())))
    };
    row.try_iter()?.enumerate().map(tile).collect()
}

fn to_gate(given: &Bound<PyAny>) -> PyResult<Gate> {
    let (mut gate, mut signal) = (Gate::new(0, []), None);
    for item in given.cast::<PyMapping>()?.items()? {
        let (key, value): (String, Bound<PyAny>) = item.extract()?;
        let signals = || value.try_iter()?.map(|signal| signal?.extract()).collect::<PyResult<Vec<u32>>>();
        match &*key {
            "signal" => signal = Some(value.extract()?),
            "all" => gate.all = signals()?,
            "none" => gate.none = signals()?,
            "latch" => gate.latch = value.extract()?,
            _ => {
                return Err(PyTypeError::new_err(format!(
                    "unknown key `{key}`; the keys are signal, all, none and latch"
                )));
            }
        }
    }
    gate.signal = signal.ok_or_else(|| PyTypeError::new_err("it has no `signal`"))?;
    Ok(gate)
}

#[pymethods]
impl Level {
    /// Reads a level's text, in TOML, CSV or JSON.
    #[staticmethod]
    fn parse(py: Python, text: &str) -> PyResult<Level> {
        Level::read(py, || novikov::Level::parse(text))
    }

    /// Reads a file, in TOML, CSV or JSON.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Level> {
        Level::read(py, || novikov::Level::load(&path)).map_err(|error| if_missing(py, error, &path))
    }

    /// Makes a level from rows of cells, top first, and gates as dicts with the keys of a `[[gate]]` table.
    #[staticmethod]
    #[pyo3(signature = (rows, gates=None, *, title=None, rewinds=0, deadline=None, compass=false, bumps=false, solution=None))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn build(
        rows: &Bound<PyAny>,
        gates: Given,
        title: Option<String>,
        rewinds: u32,
        deadline: Option<i64>,
        compass: bool,
        bumps: bool,
        solution: Option<String>,
    ) -> PyResult<Level> {
        let tiles = rows.try_iter()?.enumerate().map(|(y, row)| to_tiles(&row?, y)).collect::<PyResult<Vec<_>>>()?;
        let mut builder = novikov::Level::builder(tiles).rewinds(rewinds).compass(compass).bumps(bumps);
        builder = title.into_iter().fold(builder, LevelBuilder::title);
        builder = deadline.into_iter().fold(builder, LevelBuilder::deadline);
        builder = solution.into_iter().fold(builder, LevelBuilder::solution);
        for (number, gate) in gates.map(|gates| gates.try_iter()).transpose()?.into_iter().flatten().enumerate() {
            let fault = |error: PyErr| input_error(rows.py(), format!("gates[{number}]: {}", error.value(rows.py())));
            builder = builder.gate(to_gate(&gate?).map_err(fault)?);
        }
        Level::read(rows.py(), || builder.build())
    }

    /// The gates, as `build` takes them.
    #[getter]
    fn gates<'py>(&self, py: Python<'py>) -> Object<'py> {
        let in_full =
            |gate: &Gate| json!({ "signal": gate.signal, "all": gate.all, "none": gate.none, "latch": gate.latch });
        to_data(py, &self.0.gates().iter().map(in_full).collect::<Vec<_>>())
    }

    /// The level's name.
    #[getter]
    fn title(&self) -> Option<&str> {
        self.0.title()
    }

    /// Who made it.
    #[getter]
    fn author(&self) -> Option<&str> {
        self.0.author()
    }

    /// What it tells a player at the start.
    #[getter]
    fn description(&self) -> Option<&str> {
        self.0.description()
    }

    /// What it tells a player who is stuck.
    #[getter]
    fn hint(&self) -> Option<&str> {
        self.0.hint()
    }

    /// Whether programs may use `north`, `south`, `east` and `west`.
    #[getter]
    fn compass(&self) -> bool {
        self.0.compass()
    }

    /// Whether walls, closed doors and boxes stop a robot unharmed.
    #[getter]
    fn bumps(&self) -> bool {
        self.0.bumps()
    }

    /// A copy of the `[meta]` table, which is the author's own.
    #[getter]
    fn meta<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, self.0.meta())
    }

    /// The name that messages use for a signal, if it has one.
    fn signal_name(&self, signal: u32) -> Option<&str> {
        self.0.signal_name(signal)
    }

    /// The cells' texts, row by row from the top.
    #[getter]
    fn rows(&self) -> Vec<Vec<String>> {
        self.0.rows().map(|row| row.iter().map(ToString::to_string).collect()).collect()
    }

    /// How many times each robot may rewind.
    #[getter]
    fn rewinds(&self) -> u32 {
        self.0.rewinds()
    }

    /// The tick at which robots leave the world.
    #[getter]
    fn deadline(&self) -> Option<i64> {
        self.0.deadline()
    }

    /// The text of the program to use when none is given.
    #[getter]
    fn solution(&self) -> Option<&str> {
        self.0.solution()
    }

    /// The level as TOML, which holds all of it. Raises InputError if some of its text could not be read.
    fn to_toml(&self, py: Python) -> PyResult<String> {
        self.0.check_intact().or_raise(py)?;
        Ok(self.0.to_toml())
    }

    /// The level as CSV. Raises InputError for a level that CSV can't hold.
    fn to_csv(&self, py: Python) -> PyResult<String> {
        self.0.to_csv().or_raise(py)
    }

    fn __repr__(&self) -> String {
        let title = self.0.title().map_or(String::new(), |title| format!("{title:?}, "));
        format!("<Level {title}{} by {}>", self.0.width(), self.0.height())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Pickled<'py> {
        Ok((py.get_type::<Level>().getattr("parse")?, (self.0.to_toml(),)))
    }

    fn __hash__(&self) -> u64 {
        // Equal levels may differ as TOML, where `meta` has a date in one and its text in the other.
        hash_of(&format!("{:?}", (self.0.title(), self.rows())))
    }
}

/// A checked program or recording. Wherever one is taken, so is its text, or a recording as a dict.
#[pyclass(module = "novikov", frozen, eq)]
#[derive(PartialEq)]
pub struct Program(pub novikov::Program);

#[pymethods]
impl Program {
    /// Reads a program's text, or a recording's JSON.
    #[staticmethod]
    fn parse(py: Python, text: &str) -> PyResult<Program> {
        py.detach(|| novikov::Program::parse(text)).or_raise(py).map(Program)
    }

    /// Reads a program or a recording from a file.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Program> {
        let program =
            py.detach(|| novikov::Program::load(&path)).or_raise(py).map_err(|error| if_missing(py, error, &path))?;
        // Other warnings wait to be asked for, but this one is about the file.
        if program.check_intact().is_err() {
            warn(py, program.warnings().into_iter().take(1).collect())?;
        }
        Ok(Program(program))
    }

    /// The text that every line number of this program points into.
    #[getter]
    fn source(&self) -> &str {
        self.0.source()
    }

    /// The text laid out with one statement a line, with its comments kept. Raises InputError if that would lose
    /// something: for a recording, or text that could not be read.
    fn formatted(&self, py: Python) -> PyResult<String> {
        run(py, None, |limits| self.0.try_formatted(limits))
    }

    /// The recording that this program was made from, if it was.
    #[getter]
    fn recording<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_data(py, &self.0.recording())
    }

    /// The places that are legal but doubtful.
    fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    /// The text from which `parse` makes this again, which for a recording is its JSON.
    fn __str__(&self) -> PyResult<String> {
        self.0.recording().map_or(Ok(self.0.source().into()), to_json)
    }

    fn __repr__(&self) -> String {
        format!("<Program {:?}>", self.0.source())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Pickled<'py> {
        Ok((py.get_type::<Program>().getattr("parse")?, (self.__str__()?,)))
    }

    fn __hash__(&self) -> u64 {
        hash_of(self.0.source())
    }
}

pub type Given<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

pub fn program_from(given: &Bound<PyAny>) -> PyResult<novikov::Program> {
    let py = given.py();
    if let Ok(program) = given.cast::<Program>() {
        Ok(program.get().0.clone())
    } else if let Ok(text) = given.cast::<PyString>() {
        Ok(Program::parse(py, text.to_str()?)?.0)
    } else if given.cast::<PyMapping>().is_ok() {
        let json: String =
            py.import("json")?.call_method1("dumps", (py.get_type::<PyDict>().call1((given,))?,))?.extract()?;
        Ok(Program::parse(py, &json)?.0)
    } else {
        let kind = given.get_type().name()?;
        Err(PyTypeError::new_err(format!("expected a Program, its text, or a recording as a dict, not {kind}")))
    }
}

/// The program that was given, or else the level's own.
pub fn program_for(py: Python, level: &Level, given: Given) -> PyResult<novikov::Program> {
    match (given, level.0.solution()) {
        (Some(given), _) => program_from(given),
        (None, Some(solution)) => py
            .detach(|| novikov::Program::parse(solution))
            .and_then(|program| level.0.check_program(&program).map(|()| program))
            .map_err(|error| level.0.locate_in_solution(error))
            .or_raise(py),
        (None, None) => Err(input_error(py, "no program was given, and the level has no `solution`".into())),
    }
}

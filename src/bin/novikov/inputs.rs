//! Finds and reads the level and the program that a command is given.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use novikov::{Diagnostic, Level, Program, Sight};

use crate::failure::Failure;
use crate::session::Session;

/// Where Paradox Maze keeps a level's program, beside its map.
pub const SOLUTION_FILE: &str = "solution.txt";

#[derive(clap::Args, Clone)]
pub struct LevelInput {
    /// The level, in CSV or TOML.
    #[arg(value_name = "LEVEL")]
    pub path: PathBuf,
    /// What conditionals test before the first `look`, in place of the level's own setting.
    #[arg(long, value_enum)]
    initial_look: Option<Look>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Look {
    Open,
    Closed,
}

#[derive(clap::Args, Clone)]
pub struct Inputs {
    #[command(flatten)]
    pub level: LevelInput,
    /// The program or recording; `-` reads standard input. The default is the level's `solution`, or the
    /// solution.txt beside it.
    pub program: Option<PathBuf>,
}

impl LevelInput {
    pub fn read(&self) -> Result<Level, Failure> {
        let level = Level::load(&self.path)?;
        let sight = match self.initial_look {
            None => return Ok(level),
            Some(Look::Open) => Sight::Open,
            Some(Look::Closed) => Sight::Closed,
        };
        Ok(level.with_initial_look(sight))
    }
}

impl Inputs {
    /// Reads both, and prints their warnings.
    pub fn load(&self, session: &Session) -> Result<(Level, Program), Failure> {
        let level = self.level.read()?;
        session.warn(level.warnings());
        let (program, warnings) = self.program_for(&level)?;
        session.warn(warnings);
        // Timelines carry their level, and should not give its solution away.
        Ok((level.without_solution(), program))
    }

    /// The files that may be read, which no output may replace.
    pub fn files(&self) -> Vec<PathBuf> {
        vec![self.level.path.clone(), self.program.clone().unwrap_or_else(|| self.beside())]
    }

    fn beside(&self) -> PathBuf {
        self.level.path.with_file_name(SOLUTION_FILE)
    }

    pub fn has_program_for(&self, level: &Level) -> bool {
        self.program.is_some() || level.solution().is_some() || self.beside().exists()
    }

    /// The program, with its warnings.
    pub fn program_for(&self, level: &Level) -> Result<(Program, Vec<Diagnostic>), Failure> {
        match (&self.program, level.solution()) {
            (Some(path), _) => read_program_for(level, path),
            (None, Some(text)) => {
                placed(allowed(level, Program::parse(text)), |diagnostic| level.locate_in_solution(diagnostic))
            }
            (None, None) if self.beside().exists() => read_program_for(level, &self.beside()),
            (None, None) => Err(Failure::Usage(format!(
                "no program: {} has no `solution` and no {SOLUTION_FILE} beside it, so name a program after it",
                self.level.path.display()
            ))),
        }
    }
}

/// What messages call the program at `path`.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = if path == Path::new("-") { io::stdin().lock().bytes().collect() } else { std::fs::read(path) };
    bytes.map_err(|error| Failure::Usage(format!("can't read {}: {error}", name_of(path))))
}

/// Refuses a hidden bit to which `--bit` gives two values.
pub fn check_bits<V: PartialEq>(given: &[(u32, V)]) -> Result<(), Failure> {
    let mut values = BTreeMap::new();
    match given.iter().find(|(bit, value)| *values.entry(bit).or_insert(value) != value) {
        Some((bit, _)) => Err(Failure::Usage(format!("--bit {bit} is given twice, with different values"))),
        None => Ok(()),
    }
}

/// Reads a file, or standard input for `-`. The program comes with its warnings.
pub fn read_program(path: &Path) -> Result<(Program, Vec<Diagnostic>), Failure> {
    let program = if path == Path::new("-") { Program::read(io::stdin().lock()) } else { Program::load(path) };
    placed(program, |diagnostic| diagnostic.in_file(name_of(path)))
}

/// The same, for a program that is to run in `level`.
fn read_program_for(level: &Level, path: &Path) -> Result<(Program, Vec<Diagnostic>), Failure> {
    let (program, warnings) = read_program(path)?;
    level.check_program(&program).map_err(|error| error.in_file(name_of(path)))?;
    Ok((program, warnings))
}

fn allowed(level: &Level, program: Result<Program, Diagnostic>) -> Result<Program, Diagnostic> {
    program.and_then(|program| level.check_program(&program).map(|()| program))
}

/// Reads a program whose text will be written out again.
pub fn read_intact_program(path: &Path) -> Result<Program, Failure> {
    let (program, _) = read_program(path)?;
    program.check_intact().map_err(|error| error.in_file(name_of(path)))?;
    Ok(program)
}

fn placed(
    program: Result<Program, Diagnostic>,
    place: impl Fn(Diagnostic) -> Diagnostic,
) -> Result<(Program, Vec<Diagnostic>), Failure> {
    let program = program.map_err(&place)?;
    let warnings = program.warnings().into_iter().map(place).collect();
    Ok((program, warnings))
}

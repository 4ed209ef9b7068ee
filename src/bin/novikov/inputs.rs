//! Finds and reads the level and the program that a command is given.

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
        let (program, name) = self.program_for(&level)?;
        session.warn(program.warnings().into_iter().map(|warning| warning.in_file(&name)));
        // Timelines carry their level, and should not give its solution away.
        Ok((level.without_solution(), program))
    }

    /// The program, with the name that messages give it.
    pub fn program_for(&self, level: &Level) -> Result<(Program, String), Failure> {
        let beside = self.level.path.with_file_name(SOLUTION_FILE);
        match (&self.program, level.solution()) {
            (Some(path), _) => read_program(path),
            (None, Some(text)) => named(Program::parse(text), format!("the solution in {}", self.level.path.display())),
            (None, None) if beside.exists() => read_program(&beside),
            (None, None) => Err(Failure::Usage(format!(
                "no program: {} has no `solution` and no {SOLUTION_FILE} beside it, so name a program after it",
                self.level.path.display()
            ))),
        }
    }
}

/// Reads a file, or standard input for `-`.
pub fn read_program(path: &Path) -> Result<(Program, String), Failure> {
    if path == Path::new("-") {
        return named(Program::read(std::io::stdin().lock()), "standard input".into());
    }
    named(Program::load(path), path.display().to_string())
}

fn named(program: Result<Program, Diagnostic>, name: String) -> Result<(Program, String), Failure> {
    Ok((program.map_err(|error| error.in_file(&name))?, name))
}

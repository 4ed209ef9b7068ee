//! `novikov convert`

use std::path::{Path, PathBuf};

use novikov::{Level, Program};

use crate::failure::{Answer, Failure};
use crate::files::Files;
use crate::inputs::{SOLUTION_FILE, read_intact_program};
use crate::session::Session;

#[derive(clap::Args)]
pub struct Convert {
    /// The level. A solution.txt beside a CSV level becomes the TOML's `solution`, and the other way round.
    level: PathBuf,
    /// The file to write. The default is standard output.
    output: Option<PathBuf>,
    /// The format to write. The default goes by the output's name, or is the one that the level is not in.
    #[arg(long, value_enum)]
    to: Option<LevelFormat>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum LevelFormat {
    Csv,
    Toml,
}

fn format_of(path: &Path) -> Option<LevelFormat> {
    clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
}

impl Convert {
    pub fn run(self, session: &Session) -> Answer {
        let mut files = Files::sparing(vec![self.level.clone(), self.level.with_file_name(SOLUTION_FILE)], session);
        self.output.iter().try_for_each(|path| files.check(path))?;
        let level = Level::load(&self.level)?;
        level.check_intact()?;
        session.warn(level.warnings());
        session.check_time()?;
        let is_toml = format_of(&self.level) == Some(LevelFormat::Toml);
        let whole = || if is_toml { Ok(level.clone()) } else { self.with_solution_beside(level.clone()) };
        let format = self.to.or(self.output.as_deref().and_then(format_of)).unwrap_or(if is_toml {
            LevelFormat::Csv
        } else {
            LevelFormat::Toml
        });
        let mut text = || match format {
            LevelFormat::Toml => Ok(whole()?.to_toml()),
            LevelFormat::Csv => self.to_csv(&level, &mut files),
        };
        match &self.output {
            Some(path) => text().and_then(|text| files.text(path, &text))?,
            None if session.json() => {}
            None => session.output().text(text()?)?,
        }
        let stored = session.json().then(whole).transpose()?;
        files.commit()?;
        if let Some(level) = stored {
            session.output().stored(&level)?;
        }
        Ok(true)
    }

    fn with_solution_beside(&self, level: Level) -> Result<Level, Failure> {
        let beside = self.level.with_file_name(SOLUTION_FILE);
        if level.solution().is_some() || !beside.exists() {
            return Ok(level);
        }
        Ok(level.to_builder().solution(as_solution(&read_intact_program(&beside)?)).build()?)
    }

    /// The CSV text, with the solution in a file of its own beside the output.
    fn to_csv(&self, level: &Level, files: &mut Files) -> Result<String, Failure> {
        let name = self.level.display().to_string();
        let map = level.clone().without_solution().to_csv().map_err(|error| error.in_file(name))?;
        let Some(solution) = level.solution() else { return Ok(map) };
        let Some(beside) = self.output.as_ref().map(|output| output.with_file_name(SOLUTION_FILE)) else {
            return Err(Failure::Usage(format!(
                "CSV can't hold this level's solution; name an output file, and it goes into {SOLUTION_FILE} beside that"
            )));
        };
        if self.output.as_ref() == Some(&beside) {
            return Err(Failure::Usage(format!(
                "the solution goes into {SOLUTION_FILE}, so the map needs another name"
            )));
        }
        if !beside.exists() {
            files.text(&beside, solution)?;
        } else if !holds(&beside, solution) {
            return Err(Failure::Usage(format!(
                "{} holds another program; write the level to another folder",
                beside.display()
            )));
        }
        Ok(map)
    }
}

/// The text of `program` for a level to hold, in which lines end in LF.
fn as_solution(program: &Program) -> String {
    let json = program.recording().and_then(|recording| serde_json::to_string(recording).ok());
    json.unwrap_or_else(|| program.source().replace("\r\n", "\n").replace('\r', "\n"))
}

/// Whether the file at `path` says what `solution` does, however it was saved.
fn holds(path: &Path, solution: &str) -> bool {
    match (read_intact_program(path), Program::parse(solution)) {
        (Ok(saved), Ok(solution)) => as_solution(&saved) == as_solution(&solution),
        _ => std::fs::read(path).is_ok_and(|saved| saved == solution.as_bytes()),
    }
}

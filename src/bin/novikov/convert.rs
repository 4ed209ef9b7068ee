//! `novikov convert`

use std::path::{Path, PathBuf};

use novikov::{Level, Program};

use crate::failure::{Answer, Failure};
use crate::inputs::SOLUTION_FILE;
use crate::output::{Output, write_file};
use crate::session::Session;

#[derive(clap::Args)]
pub struct Convert {
    /// The level. A solution.txt beside a CSV level becomes the TOML's `solution`, and the other way round.
    level: PathBuf,
    /// The file to write. The default is standard output.
    output: Option<PathBuf>,
    /// The format to write. The default goes by the output's name, or is the one that the level is not in.
    #[arg(long, value_enum)]
    to: Option<Format>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum Format {
    Csv,
    Toml,
}

fn format_of(path: &Path) -> Option<Format> {
    clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
}

impl Convert {
    pub fn run(self, session: &Session) -> Answer {
        let level = Level::load(&self.level)?;
        session.warn(level.warnings());
        let is_toml = format_of(&self.level) == Some(Format::Toml);
        let whole = || if is_toml { Ok(level.clone()) } else { self.with_solution_beside(level.clone()) };
        let format = self.to.or(self.output.as_deref().and_then(format_of)).unwrap_or(if is_toml {
            Format::Csv
        } else {
            Format::Toml
        });
        let text = || match format {
            Format::Toml => Ok(whole()?.to_toml()),
            Format::Csv => self.to_csv(&level),
        };
        match &self.output {
            Some(path) => write_file(path, text()?)?,
            None if session.json() => {}
            None => Output::new().text(text()?)?,
        }
        if session.json() {
            Output::new().stored(&whole()?)?;
        }
        Ok(true)
    }

    fn with_solution_beside(&self, level: Level) -> Result<Level, Failure> {
        let beside = self.level.with_file_name(SOLUTION_FILE);
        if level.solution().is_some() || !beside.exists() {
            return Ok(level);
        }
        let program = Program::load(beside)?;
        let text = program.recording().and_then(|recording| serde_json::to_string(recording).ok());
        Ok(level.to_builder().solution(text.as_deref().unwrap_or(program.source())).build()?)
    }

    /// The CSV text, once the solution is safe in its own file beside the output.
    fn to_csv(&self, level: &Level) -> Result<String, Failure> {
        let name = self.level.display().to_string();
        let map = level.clone().without_solution().to_csv().map_err(|error| error.in_file(name))?;
        let Some(solution) = level.solution() else { return Ok(map) };
        let Some(beside) = self.output.as_ref().map(|output| output.with_file_name(SOLUTION_FILE)) else {
            return Err(Failure::Usage(format!(
                "CSV can't hold this level's solution; name an output file, and it goes into {SOLUTION_FILE} beside that"
            )));
        };
        if !beside.exists() {
            write_file(&beside, solution)?;
        } else if !std::fs::read(&beside).is_ok_and(|existing| existing == solution.as_bytes()) {
            return Err(Failure::Usage(format!(
                "{} holds another program; write the level to another folder",
                beside.display()
            )));
        }
        Ok(map)
    }
}

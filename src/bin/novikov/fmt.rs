//! `novikov fmt`

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::inputs;
use crate::output::{self, Output};
use crate::session::Session;

#[derive(clap::Args)]
pub struct Fmt {
    /// The programs; `-` reads standard input. More than one needs --write or --check.
    #[arg(value_name = "PROGRAM", required = true)]
    paths: Vec<PathBuf>,
    /// Replace each file with its laid-out text.
    #[arg(long, conflicts_with = "check")]
    write: bool,
    /// Change nothing; name the files that are not laid out, and exit 1 if there are any.
    #[arg(long)]
    check: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Json<'j> {
    file: &'j str,
    /// Whether the file was laid out otherwise.
    changed: bool,
    /// The laid-out text.
    program: &'j str,
}

impl Fmt {
    pub fn run(self, session: &Session) -> Answer {
        if self.paths.len() > 1 && !self.write && !self.check {
            return Err(Failure::Usage("several programs need --write or --check".into()));
        }
        if self.write && self.paths.iter().any(|path| path == Path::new("-")) {
            return Err(Failure::Usage("--write needs files, and `-` is standard input".into()));
        }
        // All are read first, so that one bad file leaves every file as it was.
        let programs = self.paths.iter().map(|path| inputs::read_program(path)).collect::<Result<Vec<_>, _>>()?;
        if let Some((_, name)) = programs.iter().find(|(program, _)| program.recording().is_some()) {
            return Err(Failure::Usage(format!("{name} is a recording, and only programs can be laid out")));
        }
        let (mut out, mut all_laid_out) = (Output::new(), true);
        for (path, (program, name)) in self.paths.iter().zip(&programs) {
            let text = program.formatted();
            let changed = text != program.source();
            all_laid_out &= !changed;
            if self.write && changed {
                output::write_file(path, &text)?;
            }
            if session.json() {
                out.json(&Json { file: name, changed, program: &text })?;
            } else if self.check && changed {
                out.line(format_args!("{name} is not laid out"))?;
            } else if !self.check && !self.write {
                out.text(text)?;
            }
        }
        Ok(all_laid_out || !self.check)
    }
}

//! `novikov fmt`

use std::path::{Path, PathBuf};

use novikov::Program;
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::files::Files;
use crate::inputs;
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
pub struct FmtJson<'j> {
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
        // All are laid out first, so that one bad file leaves every file as it was.
        let (mut files, mut results) = (Files::sparing(Vec::new(), session), Vec::new());
        for path in &self.paths {
            let name = inputs::name_of(path);
            let (text, changed) = lay_out(path, session)?;
            if self.write && changed {
                // Indenting can take a program past the size that can be read.
                Program::parse(&text).map_err(|error| {
                    Failure::Usage(format!("{name} could not be read again once laid out: {}", error.message()))
                })?;
                files.text(path, &text)?;
            }
            results.push((name, changed, text));
        }
        files.commit()?;
        let mut out = session.output();
        for (name, changed, text) in &results {
            if session.json() {
                out.json(&FmtJson { file: name, changed: *changed, program: text })?;
            } else if self.check && *changed {
                out.line(format_args!("{name} is not laid out"))?;
            } else if !self.check && !self.write {
                out.text(text)?;
            }
        }
        Ok(!self.check || results.iter().all(|(_, changed, _)| !changed))
    }
}

/// The laid-out text, and whether the file has another.
fn lay_out(path: &Path, session: &Session) -> Result<(String, bool), Failure> {
    session.check_time()?;
    let (program, _) = inputs::read_program(path)?;
    let text =
        program.try_formatted(&session.limits()).map_err(|error| Failure::in_file(error, &inputs::name_of(path)))?;
    let changed = text != program.source();
    Ok((text, changed))
}

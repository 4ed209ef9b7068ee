//! `novikov view`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use novikov::view::{self, Page};
use novikov::{Level, Program, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::files::Files;
use crate::inputs::Inputs;
use crate::session::Session;

#[derive(clap::Args)]
pub struct View {
    #[command(flatten)]
    inputs: Inputs,
    /// Where to write: FILE.html for the page, or FILE.svg for a still picture of the verdict's witness.
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Which timelines the page shows, numbered as `timelines` lists them, such as 2,9-16. By default, the first 8.
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', value_parser = numbers)]
    timelines: Vec<RangeInclusive<usize>>,
}

fn numbers(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected a number, or a rising range such as 9-16".into()),
    }
}

/// A file's name without its extension. Paradox Maze calls every level `map.csv`, in a folder that has its name.
fn title_from(path: &Path) -> Option<String> {
    let folder = || Some(path.canonicalize().ok()?.parent()?.file_name()?.to_owned());
    let stem = path.file_stem()?;
    Some(stem.eq_ignore_ascii_case("map").then(folder).flatten().as_deref().unwrap_or(stem).to_string_lossy().into())
}

#[derive(Serialize, JsonSchema)]
pub struct ViewJson {
    verdict: Verdict,
    /// The path of the file that was written.
    output: String,
}

impl View {
    pub fn run(self, session: &Session) -> Answer {
        let path = self.output.display();
        let draw = match self.output.extension().and_then(|name| name.to_str()).map(str::to_lowercase).as_deref() {
            Some("html" | "htm") => View::page,
            Some("svg") if !self.timelines.is_empty() => {
                return Err(Failure::Usage("--timelines is for a page; a still picture shows the witness".into()));
            }
            Some("svg") => View::still,
            _ => {
                return Err(Failure::Usage(format!(
                    "can't tell what to write to {path}: end its name in .html or .svg"
                )));
            }
        };
        let mut files = Files::sparing(self.inputs.files(), session);
        files.check(&self.output)?;
        let (level, program) = self.inputs.load(session)?;
        let (verdict, content) = draw(&self, &level, &program, session)?;
        session.clear_progress();
        files.text(&self.output, &content)?;
        files.commit()?;
        let mut out = session.output();
        if session.json() {
            out.json(&ViewJson { verdict, output: path.to_string() })?;
        } else {
            out.line(format!("{}: wrote {path}", out.paint(verdict, verdict)))?;
        }
        Ok(true)
    }

    fn page(&self, level: &Level, program: &Program, session: &Session) -> Result<(Verdict, String), Failure> {
        let mut page =
            Page::with_timelines(level, program, self.timelines.iter().cloned().flatten(), &session.limits())?;
        if let (None, Some(name)) = (level.title(), title_from(&self.inputs.level.path)) {
            page = page.with_title(name);
        }
        Ok((page.verdict(), page.to_html()))
    }

    fn still(&self, level: &Level, program: &Program, session: &Session) -> Result<(Verdict, String), Failure> {
        let report = novikov::check(level, program, &session.limits())?;
        let witness = report.witness.ok_or_else(|| {
            Failure::Usage("a paradox has no timeline to draw; an output that ends in .html plays its cases".into())
        })?;
        Ok((report.verdict, view::still(&witness, &session.limits())?))
    }
}

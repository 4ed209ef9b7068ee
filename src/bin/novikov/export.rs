//! `novikov export`, `novikov import` and `novikov prove`: the exchange with outside tools.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use novikov::Verdict;
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::files::Files;
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    topic: Topic,
    /// The file to write. The default is standard output.
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct Formula {
    /// The formula whose models are the timelines.
    dimacs: String,
}

impl Export {
    pub fn run(self, session: &Session) -> Answer {
        let mut files = Files::sparing(self.topic.files(), session);
        self.output.iter().try_for_each(|path| files.check(path))?;
        let dimacs = self.topic.open(session)?.study()?.dimacs(&session.limits())?;
        session.clear_progress();
        match self.output {
            Some(path) => files.text(&path, &dimacs).and_then(|()| files.commit())?,
            None if session.json() => session.output().json(&Formula { dimacs })?,
            None => session.output().text(dimacs)?,
        }
        Ok(true)
    }
}

#[derive(clap::Args)]
pub struct Import {
    #[command(flatten)]
    topic: Topic,
    /// What the solver printed, with one model or several; `-` reads standard input.
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
}

impl Import {
    pub fn run(self, session: &Session) -> Answer {
        let study = self.topic.open(session)?.study()?;
        let (name, limits) = (self.model.display().to_string(), session.limits());
        let read = if self.model == Path::new("-") {
            study.read_models(std::io::stdin().lock(), &limits)
        } else {
            let file = std::fs::File::open(&self.model)
                .map_err(|error| Failure::Usage(format!("can't read {name}: {error}")))?;
            study.read_models(file, &limits)
        };
        let named = |error| Failure::in_file(error, &name);
        let mut out = session.output();
        for (timeline, number) in read.map_err(named)?.zip(1usize..) {
            let timeline = timeline.map_err(named)?;
            session.before_printing();
            match number {
                _ if session.json() => out.stored(&timeline),
                1 => out.timeline("the model's timeline", &timeline),
                _ => out.timeline(format!("\nthe timeline of model {number}"), &timeline),
            }?;
            if out.is_closed() {
                break;
            }
        }
        Ok(true)
    }
}

#[derive(clap::Args)]
pub struct Prove {
    #[command(flatten)]
    topic: Topic,
    /// Write STEM.cnf and STEM.drat for a win or a paradox, and STEM.witness.json for a win or a loss.
    /// Those of the three that an earlier run left are deleted.
    #[arg(long, short, value_name = "STEM")]
    output: PathBuf,
}

/// The verdict, and the paths of the files that were written.
#[derive(Serialize, JsonSchema)]
pub struct Evidence {
    verdict: Verdict,
    cnf: Option<String>,
    drat: Option<String>,
    witness: Option<String>,
}

const SCOPE: &str = "The proof covers the solver's answer: the formula has no model. It does not cover the encoding: \
                     that the formula says what the rules say.";

impl Prove {
    pub fn run(self, session: &Session) -> Answer {
        let mut files = Files::sparing(self.topic.files(), session);
        let [cnf, drat, witness] = [".cnf", ".drat", ".witness.json"].map(|ending| {
            let mut path = self.output.clone();
            path.as_mut_os_string().push(ending);
            path
        });
        [&cnf, &drat, &witness].into_iter().try_for_each(|path| files.check(path))?;
        let proof = self.topic.open(session)?.study()?.proof(&session.limits())?;
        session.clear_progress();
        let write_text = |file: &mut dyn Write, text: String| file.write_all(text.as_bytes());
        let cnf = renew(&mut files, &cnf, proof.cnf, write_text)?;
        let drat = renew(&mut files, &drat, proof.drat, write_text)?;
        let witness = renew(&mut files, &witness, proof.witness, |file, timeline| {
            serde_json::to_writer(&mut *file, &timeline)?;
            writeln!(file)
        })?;
        files.commit()?;
        let mut out = session.output();
        if session.json() {
            out.json(&Evidence { verdict: proof.verdict, cnf, drat, witness })?;
            return Ok(proof.verdict == Verdict::Win);
        }
        out.line(out.paint(proof.verdict, proof.verdict))?;
        if let Some(witness) = witness {
            out.line(format!(
                "{witness} is a {} timeline, replayed against the rules.",
                if cnf.is_some() { "won" } else { "lost" }
            ))?;
        }
        if let (Some(cnf), Some(drat)) = (cnf, drat) {
            let claim = if proof.verdict == Verdict::Win { "no timeline is lost" } else { "there is no timeline" };
            out.line(format!("{drat} refutes {cnf}, which shows that {claim}.\n{SCOPE}"))?;
        }
        Ok(proof.verdict == Verdict::Win)
    }
}

/// Writes `content` and gives its path, or else deletes the file, which would be evidence for another verdict.
fn renew<T>(
    files: &mut Files,
    path: &Path,
    content: Option<T>,
    write: impl FnOnce(&mut dyn Write, T) -> io::Result<()>,
) -> Result<Option<String>, Failure> {
    let Some(content) = content else { return files.remove(path).map(|()| None) };
    files.write(path, |file| write(file, content))?;
    Ok(Some(path.display().to_string()))
}

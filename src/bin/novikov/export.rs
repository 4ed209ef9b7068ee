//! `novikov export`, `novikov import` and `novikov prove`: the exchange with outside tools.

use std::path::{Path, PathBuf};

use novikov::{Error, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::output::{Output, write_file};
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
        let dimacs = self.topic.open(session)?.study()?.dimacs(&session.limits())?;
        session.clear_progress();
        match self.output {
            Some(path) => write_file(&path, dimacs)?,
            None if session.json() => Output::new().json(&Formula { dimacs })?,
            None => Output::new().text(dimacs)?,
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
        let named = |error| match error {
            Error::Input(error) => error.in_file(&name).into(),
            other => other,
        };
        let mut out = Output::new();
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
        let proof = self.topic.open(session)?.study()?.proof(&session.limits())?;
        session.clear_progress();
        let witness = proof.witness.map(|timeline| serde_json::json!(timeline).to_string() + "\n");
        let write = |ending: &str, content: Option<String>| {
            let mut path = self.output.clone();
            path.as_mut_os_string().push(ending);
            content.map(|content| write_file(&path, content).map(|()| path.display().to_string())).transpose()
        };
        let (cnf, drat, witness) =
            (write(".cnf", proof.cnf)?, write(".drat", proof.drat)?, write(".witness.json", witness)?);
        let mut out = Output::new();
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

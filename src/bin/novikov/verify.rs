//! `novikov verify`

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use novikov::{Objection, Proof, Query};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::prove::{Statement, paths_of};
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    topic: Topic,
    /// What `prove` was given as its --output.
    #[arg(long, value_name = "STEM")]
    evidence: PathBuf,
    /// Require that this is the evidence's claim. With this or --where, both must be just what `prove` was given.
    #[arg(long, value_name = "QUERY")]
    always: Option<String>,
}

/// What the evidence says, and whether it bears that out. The verdict is null unless it does, and unless its conditions
/// are those of `--where`.
#[derive(Serialize, JsonSchema)]
pub struct VerifyJson {
    valid: bool,
    /// Why not, in words.
    objection: Option<String>,
    #[serde(flatten)]
    statement: Statement,
}

impl Verify {
    pub fn run(self, session: &Session) -> Answer {
        let opened = self.topic.open(session)?;
        let claim = self.always.map(|text| opened.query("--always", &text)).transpose()?;
        let [cnf, drat, witness] = paths_of(&self.evidence);
        let proof = match (read_if_there(&cnf)?, read_if_there(&witness)?) {
            (None, None) => {
                return Err(Failure::Usage(format!("there is neither {} nor {}", cnf.display(), witness.display())));
            }
            (formula, timeline) => Proof::from_files(formula, timeline.as_deref())
                .map_err(|error| error.in_file(format!("{}.*", self.evidence.display())))?,
        };
        let mut statement = Statement::of(&proof);
        let asked = (opened.conditions().iter().map(Query::to_string).collect(), claim.as_ref().map(Query::to_string));
        let objection =
            if asked != (Vec::new(), None) && (&asked.0, &asked.1) != (&statement.conditions, &statement.claim) {
                Some(Objection::OtherQuestion.to_string())
            } else {
                proof.objection(opened.level(), opened.program(), &session.limits())?.as_ref().map(Objection::to_string)
            };
        session.clear_progress();
        let (mut out, valid) = (session.output(), objection.is_none());
        if session.json() {
            // A verdict is given only as borne out, and only over the timelines that were asked about.
            statement.verdict.take_if(|_| !valid || asked.0 != statement.conditions);
            return out.json(&VerifyJson { valid, objection, statement }).map(|()| valid);
        }
        if let Some(objection) = objection {
            out.line(format!("NOT valid: {objection}\nIt says: {}", statement.in_words(&out)))?;
            return Ok(false);
        }
        out.line(format!("valid: {}", statement.in_words(&out)))?;
        if proof.witness.is_some() {
            out.line(format!("{} was replayed in this level with this program.", witness.display()))?;
        }
        if proof.cnf.is_some() && proof.verdict != novikov::Verdict::Lose {
            out.line(format!("{} is their formula, and was found again to have no model.", cnf.display()))?;
            out.line(format!("{} was not read: give it and the formula to a DRAT checker.", drat.display()))?;
        }
        Ok(true)
    }
}

fn read_if_there(path: &Path) -> Result<Option<String>, Failure> {
    match std::fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| Failure::Usage(format!("can't read {}: {error}", path.display()))),
    }
}

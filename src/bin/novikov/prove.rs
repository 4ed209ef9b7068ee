//! `novikov prove`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use novikov::{Proof, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::files::Files;
use crate::output::Output;
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
pub struct Prove {
    #[command(flatten)]
    topic: Topic,
    /// Write STEM.cnf and STEM.drat for a win or a paradox, and STEM.witness.json for a win or a loss.
    /// Those of the three that an earlier run left are deleted.
    #[arg(long, short, value_name = "STEM")]
    output: PathBuf,
    /// Prove that this is true in every timeline, in place of proving that every timeline is won.
    #[arg(long, value_name = "QUERY")]
    always: Option<String>,
}

/// The verdict, and the paths of the files that were written.
#[derive(Serialize, JsonSchema)]
pub struct Evidence {
    #[serde(flatten)]
    statement: Statement,
    cnf: Option<String>,
    drat: Option<String>,
    witness: Option<String>,
}

/// What a proof says.
#[derive(Serialize, JsonSchema)]
pub struct Statement {
    /// Whether there is a timeline that meets the conditions, and the claim is true in each, or with no claim, each is won.
    holds: bool,
    /// Whether any timeline meets the conditions.
    has_timeline: bool,
    /// The verdict over those timelines. It is null if the evidence is for a claim, which says nothing of who wins.
    pub verdict: Option<Verdict>,
    /// The queries of `--where`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// The query of `--always`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<String>,
}

impl Statement {
    pub fn of(proof: &Proof) -> Statement {
        let asked = proof.thesis.as_ref().map(|thesis| (thesis.conditions.clone(), thesis.claim.clone()));
        let (conditions, claim) = asked.unwrap_or_default();
        let (holds, has_timeline) = (proof.verdict == Verdict::Win, proof.verdict != Verdict::Paradox);
        Statement { holds, has_timeline, verdict: claim.is_none().then_some(proof.verdict), conditions, claim }
    }

    /// Only a statement about all timelines and about winning is told as a bare verdict.
    pub fn in_words(&self, out: &Output) -> String {
        let conditions: Vec<_> = self.conditions.iter().map(|condition| format!("`{condition}`")).collect();
        let among = if conditions.is_empty() { String::new() } else { format!(" where {}", conditions.join(" and ")) };
        let verdict = match (self.holds, self.has_timeline) {
            (true, _) => Verdict::Win,
            (false, true) => Verdict::Lose,
            (false, false) => Verdict::Paradox,
        };
        let words = match (verdict, &self.claim) {
            (Verdict::Paradox, _) if !conditions.is_empty() => format!("there is no timeline{among}"),
            (Verdict::Win, Some(claim)) => format!("`{claim}` is true in every timeline{among}"),
            (Verdict::Lose, Some(claim)) => format!("`{claim}` is false in some timeline{among}"),
            (verdict, _) if conditions.is_empty() => verdict.to_string(),
            (verdict, _) => format!("{verdict}, among the timelines{among}"),
        };
        out.paint(words, verdict)
    }
}

/// The formula, the DRAT proof and the witness.
pub fn paths_of(stem: &Path) -> [PathBuf; 3] {
    [".cnf", ".drat", ".witness.json"].map(|ending| {
        let mut path = stem.to_path_buf();
        path.as_mut_os_string().push(ending);
        path
    })
}

const SCOPE: &str = "The proof covers the solver's answer: the formula has no model. It does not cover the encoding: \
                     that the formula says what the rules say.";

impl Prove {
    pub fn run(self, session: &Session) -> Answer {
        let mut files = Files::sparing(self.topic.files(), session);
        let [cnf, drat, witness] = paths_of(&self.output);
        [&cnf, &drat, &witness].into_iter().try_for_each(|path| files.check(path))?;
        let opened = self.topic.open(session)?;
        let claim = self.always.map(|text| opened.query("--always", &text)).transpose()?;
        let (study, limits) = (opened.study()?, session.limits());
        let proof = claim.as_ref().map_or_else(|| study.proof(&limits), |claim| study.proof_of(claim, &limits))?;
        session.clear_progress();
        let write_text = |file: &mut dyn Write, text: &String| file.write_all(text.as_bytes());
        let cnf = renew(&mut files, &cnf, proof.cnf.as_ref(), write_text)?;
        let drat = renew(&mut files, &drat, proof.drat.as_ref(), write_text)?;
        let witness = renew(&mut files, &witness, proof.witness.as_ref(), |file, _| {
            proof.write_witness(&mut *file)?;
            writeln!(file)
        })?;
        files.commit()?;
        let (mut out, statement, holds) = (session.output(), Statement::of(&proof), proof.verdict == Verdict::Win);
        if session.json() {
            return out.json(&Evidence { statement, cnf, drat, witness }).map(|()| holds);
        }
        out.line(statement.in_words(&out))?;
        let (shown, ruled_out) = match (claim.is_some(), holds) {
            (false, true) => ("a won timeline", "is lost"),
            (false, false) => ("a lost timeline", "exists"),
            (true, true) => ("an example", "is a counterexample"),
            (true, false) => ("a counterexample", "exists"),
        };
        if let Some(witness) = witness {
            out.line(format!("{witness} is {shown}, replayed against the rules."))?;
        }
        if let (Some(cnf), Some(drat)) = (cnf, drat) {
            let such = if statement.conditions.is_empty() { "" } else { " such" };
            out.line(format!("{drat} refutes {cnf}, which shows that no{such} timeline {ruled_out}.\n{SCOPE}"))?;
        }
        Ok(holds)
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

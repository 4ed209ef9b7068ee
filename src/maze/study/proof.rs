//! Evidence for a verdict that an outside checker can verify.

use serde::{Deserialize, Serialize};

use super::Study;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::input;
use crate::base::limits::{Limits, Meter};
use crate::base::text;
use crate::engine::study::export::Evidence;
use crate::maze::check::Verdict;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::query::Query;
use crate::maze::timeline::Timeline;

/// What opens each line of a formula that holds a piece of its [`Label`].
const LABEL_MARK: &str = "c about ";
/// Proof checkers refuse long comments.
const LABEL_BYTES: usize = 200;

/// Evidence for a verdict.
///
/// A DRAT proof covers the solver's answer: that the formula beside it has no model. It does not cover the encoding:
/// that the formula says what the rules say. A witness does not rest on the encoding, since it has been replayed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Proof {
    /// The verdict. If the thesis has a claim, a timeline counts as won where that holds.
    pub verdict: Verdict,
    /// A won timeline for a win, and a lost one for a loss.
    pub witness: Option<Timeline>,
    /// In DIMACS: for a paradox, the formula of all timelines; for a win, that of the lost ones. A loss needs none.
    pub cnf: Option<String>,
    /// In textual DRAT: the proof that `cnf` has no model.
    pub drat: Option<String>,
    /// What it is evidence about. Only a proof that an older version stored has none.
    #[serde(default)]
    pub thesis: Option<Thesis>,
}

/// What a [`Proof`] is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Thesis {
    /// The version of novikov that made it.
    pub version: String,
    /// The queries that a timeline must satisfy to count.
    pub conditions: Vec<String>,
    /// The query that takes the place of winning, if any does.
    pub claim: Option<String>,
    /// The program.
    pub program: Program,
    /// The level, without its solution.
    pub level: Level,
}

/// What each file of a proof says of the whole.
#[derive(PartialEq, Serialize, Deserialize)]
struct Label {
    verdict: Verdict,
    #[serde(flatten)]
    thesis: Thesis,
}

#[derive(Serialize, Deserialize)]
struct Labelled<T> {
    about: Option<Label>,
    #[serde(flatten)]
    witness: T,
}

/// Stands for a witness's own keys where only its label is read.
#[derive(Deserialize)]
struct Unread {}

impl Study {
    /// The verdict over the study's timelines, with its evidence.
    pub fn proof(&self, limits: &Limits) -> Result<Proof, Error> {
        self.prove(None, &Meter::start(limits))
    }

    /// The same with `claim` in the place of winning. So the verdict is a win just if the claim
    /// [`always`](Study::always) holds, and the witness of a loss is a counterexample.
    pub fn proof_of(&self, claim: &Query, limits: &Limits) -> Result<Proof, Error> {
        self.prove(Some(claim), &Meter::start(limits))
    }

    fn prove(&self, claim: Option<&Query>, meter: &Meter) -> Result<Proof, Error> {
        let (inquiry, goal) = self.ask(&[claim.cloned().unwrap_or_else(Query::win)], meter)?;
        let mut remarks = self.remarks();
        remarks.extend(claim.map(|claim| format!("the claim is {claim}")));
        let Evidence { verdict, witness, mut cnf, drat } = inquiry.prove(goal[0], &remarks, meter)?;
        let thesis = Thesis {
            version: env!("CARGO_PKG_VERSION").into(),
            conditions: self.conditions.iter().map(Query::to_string).collect(),
            claim: claim.map(Query::to_string),
            program: self.problem.program.clone(),
            level: self.problem.level.clone().without_solution(),
        };
        let label = Label { verdict, thesis };
        if let Some(cnf) = &mut cnf {
            let lines = comment_lines(&to_json(&label)?);
            meter.afford(2 * (cnf.len() + lines.len()))?;
            cnf.insert_str(cnf.find("\np cnf ").map_or(0, |end| end + 1), &lines);
        }
        Ok(Proof { verdict, witness, cnf, drat, thesis: Some(label.thesis) })
    }
}

fn to_json(value: &impl Serialize) -> Result<String, Error> {
    serde_json::to_string(value).map_err(|error| Error::Internal(error.to_string()))
}

fn comment_lines(mut json: &str) -> String {
    let mut lines = String::new();
    while !json.is_empty() {
        let piece;
        (piece, json) = json.split_at(text::boundary_before(json, LABEL_BYTES));
        lines.extend([LABEL_MARK, piece, "\n"]);
    }
    lines
}

impl Proof {
    /// The witness as a file: a stored timeline, with the verdict and the thesis under the key `about`. The
    /// [`cnf`](Proof::cnf) has the same in its comments.
    pub fn write_witness(&self, file: impl std::io::Write) -> std::io::Result<()> {
        let about = self.thesis.clone().map(|thesis| Label { verdict: self.verdict, thesis });
        Ok(serde_json::to_writer(file, &self.witness.as_ref().map(|witness| Labelled { about, witness }))?)
    }

    /// Reads a proof back, all but its DRAT, from those of its formula and its [witness](Proof::write_witness) that it
    /// has. They must be about the same thesis.
    pub fn from_files(cnf: Option<String>, witness: Option<&str>) -> Result<Proof, Diagnostic> {
        let unlabelled = |kind: &str| {
            Diagnostic::error(format!("the {kind} doesn't say what it is evidence about"))
                .with_help("make the proof again")
        };
        let of_formula = |cnf: &str| {
            let json: String = cnf.lines().filter_map(|line| line.strip_prefix(LABEL_MARK)).collect();
            if json.is_empty() {
                Err(unlabelled("formula"))
            } else {
                input::from_json(&json, "formula's `c about` text")
            }
        };
        let of_witness =
            |json| input::from_json::<Labelled<Unread>>(json, "witness")?.about.ok_or_else(|| unlabelled("witness"));
        let Label { verdict, thesis } =
            match (cnf.as_deref().map(of_formula).transpose()?, witness.map(of_witness).transpose()?) {
                (Some(one), Some(other)) if one != other => {
                    return Err(Diagnostic::error("the formula and the witness belong to different proofs"));
                }
                (one, other) => {
                    one.or(other).ok_or_else(|| Diagnostic::error("a proof needs a formula or a witness"))?
                }
            };
        Ok(Proof {
            verdict,
            witness: witness.map(Timeline::from_json).transpose()?,
            cnf,
            drat: None,
            thesis: Some(thesis),
        })
    }
}

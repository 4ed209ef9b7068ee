//! A maze's evidence as files, each of which says what it is about.

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::input;
use crate::base::text;
use crate::engine::study;
use crate::maze::check::Verdict;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::timeline::Timeline;

/// What opens each line of a formula that holds a piece of its [`Label`].
const LABEL_MARK: &str = "c about ";
/// Proof checkers refuse long comments.
const LABEL_BYTES: usize = 200;

/// Evidence for a verdict, or for a claim.
pub type Proof = study::Proof<Timeline, Setting>;
/// What a [`Proof`] is about.
pub type Thesis = study::Thesis<Setting>;

/// The world that a [`Thesis`] is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Setting {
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

pub(super) fn comment_lines(verdict: Verdict, thesis: Thesis) -> Result<String, Error> {
    let json = serde_json::to_string(&Label { verdict, thesis }).map_err(|error| Error::Internal(error.to_string()))?;
    let (mut json, mut lines) = (&*json, String::new());
    while !json.is_empty() {
        let piece;
        (piece, json) = json.split_at(text::boundary_before(json, LABEL_BYTES));
        lines.extend([LABEL_MARK, piece, "\n"]);
    }
    Ok(lines)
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

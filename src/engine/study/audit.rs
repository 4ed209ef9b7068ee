//! Checks evidence as a referee would, but for its DRAT, which is for a checker that shares nothing with this library.

use std::slice::from_ref;

use serde::{Deserialize, Serialize};

use super::proof::Proof;
use super::study::Study;
use super::world::World;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::engine::inference::decide::Verdict;

/// Why a [`Proof`] is no evidence for its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum Objection {
    #[error("it doesn't say what it is about")]
    NoThesis,
    #[error("it is about another level")]
    OtherLevel,
    #[error("it is about another program")]
    OtherProgram,
    #[error("it has other conditions or another claim")]
    OtherQuestion,
    #[error("its verdict needs a witness, and it has none")]
    NoWitness,
    #[error("its witness is no timeline of this level and program, or of these rules")]
    NotATimeline,
    #[error("its witness doesn't meet its conditions")]
    UnmetCondition,
    #[error("its witness goes against its verdict")]
    ContraryWitness,
    #[error("its verdict needs a formula, and it has none")]
    NoFormula,
    #[error("its formula is not that of this level and program, or of these rules, with its conditions and claim")]
    OtherFormula,
    #[error("another version of novikov made it, and this one writes another formula; check it with that version")]
    OtherVersion,
    #[error("its formula has a model")]
    Satisfiable,
}

/// What is wrong with `proof` as evidence that `claim`, or else winning, has its verdict in a `study`.
///
/// `test` replays a witness in the study's world. It gives whether that meets the conditions and whether the claim
/// holds in it. The study is made only if there is a formula to write again, compare, and solve again.
pub(crate) fn audit<W: World>(
    proof: &Proof<W::Timeline, W::Setting>,
    claim: Option<&W::Query>,
    test: impl FnOnce(&W::Timeline) -> Result<[bool; 2], Error>,
    study: impl FnOnce() -> Result<Study<W>, Error>,
    meter: &Meter,
) -> Result<Option<Objection>, Error> {
    match (meter.scoped(|| proof.witness.as_ref().map(test)), proof.verdict) {
        (Some(Err(Error::NotATimeline(_))), _) => return Ok(Some(Objection::NotATimeline)),
        (Some(Err(error)), _) => return Err(error),
        (Some(Ok([false, _])), _) => return Ok(Some(Objection::UnmetCondition)),
        (Some(Ok([true, false])), Verdict::Lose) => return Ok(None),
        (Some(Ok([true, true])), Verdict::Win) | (None, Verdict::Paradox) => {}
        (Some(_), _) => return Ok(Some(Objection::ContraryWitness)),
        (None, _) => return Ok(Some(Objection::NoWitness)),
    }
    let Some(cnf) = &proof.cnf else { return Ok(Some(Objection::NoFormula)) };
    let (mut formula, goal) = study()?.ask(claim.map_or(&[], from_ref), meter)?;
    let goal = goal.first().copied().unwrap_or(formula.encoding().won);
    let Some((impossible, _)) = formula.ruled_out_by(proof.verdict, goal) else { return Ok(None) };
    if !meter.scoped(|| formula.is_formula_of(impossible, cnf, meter))? {
        let is_ours = proof.thesis.iter().all(|thesis| thesis.version == env!("CARGO_PKG_VERSION"));
        return Ok(Some(if is_ours { Objection::OtherFormula } else { Objection::OtherVersion }));
    }
    Ok(formula.model(impossible, meter)?.map(|_| Objection::Satisfiable))
}

//! Evidence for a verdict that an outside checker can verify.

use serde::{Deserialize, Serialize};

use super::Study;
use crate::engine::export::Evidence;
use crate::error::Error;
use crate::limits::{Limits, Meter};
use crate::timeline::Timeline;
use crate::verify::Verdict;

/// Evidence for a verdict.
///
/// A DRAT proof covers the solver's answer: that the formula beside it has no model. It does not cover the encoding:
/// that the formula says what the rules say. A witness does not rest on the encoding, since it has been replayed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Proof {
    /// The verdict.
    pub verdict: Verdict,
    /// A won timeline for a win, and a lost one for a loss.
    pub witness: Option<Timeline>,
    /// In DIMACS: for a paradox, the formula of all timelines; for a win, that of the lost ones. A loss needs none.
    pub cnf: Option<String>,
    /// In textual DRAT: the proof that `cnf` has no model.
    pub drat: Option<String>,
}

impl Study {
    /// The verdict over the study's timelines, with its evidence.
    pub fn proof(&self, limits: &Limits) -> Result<Proof, Error> {
        let meter = Meter::start(limits);
        let Evidence { verdict, witness, cnf, drat } = self.ask(&[], &meter)?.0.prove(&self.conditions, &meter)?;
        Ok(Proof { verdict, witness, cnf, drat })
    }
}

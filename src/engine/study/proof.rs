//! The formula for outside tools, and evidence for a verdict that an outside checker can verify.

use std::slice::from_ref;

use serde::{Deserialize, Serialize};

use super::study::Study;
use super::world::World;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::engine::count::chance::Odds;
use crate::engine::inference::decide::{Conditioned, Verdict};
use crate::engine::inference::export::{Comments, Evidence, WireNames};

/// Evidence for a verdict, or for a claim.
///
/// A DRAT proof covers the solver's answer: that the formula beside it has no model. It does not cover the encoding:
/// that the formula says what the rules say. A witness does not rest on the encoding, since it has been replayed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Proof<T, S> {
    /// The verdict over the timelines that meet the thesis's conditions. If the thesis has a claim, a timeline counts
    /// as won where that holds, and this says nothing of who really wins.
    pub verdict: Verdict,
    /// A won timeline for a win, and a lost one for a loss.
    pub witness: Option<T>,
    /// In DIMACS: for a paradox, the formula of all timelines; for a win, that of the lost ones. A loss needs none.
    pub cnf: Option<String>,
    /// In textual DRAT: the proof that `cnf` has no model.
    pub drat: Option<String>,
    /// What it is evidence about. Only a proof that an older version stored has none.
    pub thesis: Option<Thesis<S>>,
}

/// What a [`Proof`] is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Thesis<S> {
    /// The version of novikov that made it.
    pub version: String,
    /// The queries that a timeline must satisfy to count.
    pub conditions: Vec<String>,
    /// The query that takes the place of winning, if any does.
    pub claim: Option<String>,
    /// In the maze, the level and the program.
    #[serde(flatten)]
    pub setting: S,
}

impl<S> Thesis<S> {
    pub(crate) fn new(conditions: &[String], claim: Option<&str>, setting: S) -> Thesis<S> {
        Thesis {
            version: env!("CARGO_PKG_VERSION").into(),
            conditions: conditions.into(),
            claim: claim.map(Into::into),
            setting,
        }
    }
}

impl<W: World> Study<W> {
    /// The formula whose models are the study's timelines, one to one, as DIMACS text.
    ///
    /// A `c var` line names each variable. The projection, one `c p show` line, lists the facts that are read; they
    /// determine all other variables, so projected and plain counts are equal.
    pub fn dimacs(&self, limits: &Limits) -> Result<String, Error> {
        self.export(None, limits)
    }

    /// The same with `c p weight` lines, as Ganak reads them. Its weighted count is the [weight](Study::chance) of the
    /// study's timelines.
    pub fn weighted_dimacs(&self, limits: &Limits) -> Result<String, Error> {
        self.export(Some(&|fact| self.chance_of(fact)), limits)
    }

    fn export(&self, odds: Odds<W::Fact>, limits: &Limits) -> Result<String, Error> {
        self.answer(&[], limits, |formula, _, meter| {
            let comments = self.comments(&formula, None, meter)?;
            Ok(formula.dimacs(comments, odds, meter)?)
        })
    }

    /// The verdict over the study's timelines, with its evidence.
    pub fn proof(&self, limits: &Limits) -> Result<Proof<W::Timeline, W::Setting>, Error> {
        self.prove(None, limits)
    }

    /// The same with `claim` in the place of winning. So the verdict is a win just if the claim
    /// [`always`](Study::always) holds, and the witness of a loss is a counterexample.
    pub fn proof_of(&self, claim: &W::Query, limits: &Limits) -> Result<Proof<W::Timeline, W::Setting>, Error> {
        self.prove(Some(claim), limits)
    }

    fn prove(&self, claim: Option<&W::Query>, limits: &Limits) -> Result<Proof<W::Timeline, W::Setting>, Error> {
        self.answer(claim.map_or(&[], from_ref), limits, |formula, goal, meter| {
            let (conditions, claim) = (self.quoted_conditions(), claim.map(W::quote));
            let (goal, claim) = (goal.first().copied().unwrap_or(formula.encoding().won), claim.as_deref());
            let comments = self.comments(&formula, claim, meter)?;
            let Evidence { verdict, witness, mut cnf, drat } = formula.prove(goal, &comments, meter)?;
            if let Some(cnf) = &mut cnf {
                let label = self.world.label(verdict, &conditions, claim)?;
                meter.afford(2 * (cnf.len() + label.len()))?;
                // It goes after the first comment and the header, as any text of a user's must.
                cnf.insert_str(cnf.split_inclusive('\n').take(2).map(str::len).sum(), &label);
            }
            Ok(Proof {
                verdict,
                witness,
                cnf,
                drat,
                thesis: Some(Thesis::new(&conditions, claim, self.world.setting())),
            })
        })
    }

    fn comments<'m>(
        &self,
        formula: &Conditioned<W>,
        claim: Option<&str>,
        meter: &'m Meter,
    ) -> Result<Comments<'m>, Stop> {
        let conditions = self.quoted_conditions().into_iter().map(|condition| format!("where {condition}"));
        let remarks = conditions.chain(claim.map(|claim| format!("the claim is {claim}"))).collect();
        let mut names = WireNames::new(meter);
        self.world.name_wires(formula.admitted, &mut names)?;
        Ok(Comments { remarks, names })
    }
}

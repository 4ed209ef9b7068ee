//! The verdict, and what holds in every timeline, in some, or in none.

use std::slice::from_ref;

use serde::{Deserialize, Serialize};

use super::study::Study;
use super::world::World;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::encode::circuit::Lit;
use crate::engine::inference::decide::{Conditioned, Encoded, Verdict};

/// A verdict and its evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "schemars",
    derive(schemars::JsonSchema),
    schemars(bound = "T: schemars::JsonSchema, D: schemars::JsonSchema")
)]
#[non_exhaustive]
pub struct Report<T, D> {
    /// The verdict.
    pub verdict: Verdict,
    /// A won timeline for a win, and a lost one for a loss.
    pub witness: Option<T>,
    /// For a recording that no timeline bears out, what turns out otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discrepancy: Option<D>,
}

impl<T, D> Report<T, D> {
    pub(crate) fn of_loss(lost: T) -> Report<T, D> {
        Report { verdict: Verdict::Lose, witness: Some(lost), discrepancy: None }
    }

    /// The verdict over the timelines of `formula`.
    pub(crate) fn on<W>(formula: &Conditioned<W>, meter: &Meter) -> Result<Report<T, D>, Error>
    where
        W: Encoded<Timeline = T, Discrepancy = D>,
    {
        let (verdict, witness) = formula.verdict_on(formula.encoding().won, meter)?;
        let has_no_timeline = witness.is_none() && formula.admitted == Lit::TRUE;
        let discrepancy = if has_no_timeline { formula.world.discrepancy(meter)? } else { None };
        Ok(Report { verdict, witness, discrepancy })
    }
}

/// The answer to "always?" or "sometimes?".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Finding<T> {
    /// Whether the claim holds. With no timeline at all, none does.
    pub holds: bool,
    /// A timeline that bears the claim out if it holds, and one that goes against it if not. There is none only if
    /// there is no timeline at all.
    pub timeline: Option<T>,
}

/// In how many of the timelines something happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Holds {
    /// In every one.
    Always,
    /// In some but not all.
    Sometimes,
    /// In none.
    Never,
}

/// A subject, and in how many timelines it happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Consequence<S> {
    /// What happens.
    pub subject: S,
    /// In how many timelines.
    pub holds: Holds,
}

impl<W: World> Study<W> {
    /// The verdict over the study's timelines, without listing them.
    pub fn check(&self, limits: &Limits) -> Result<Report<W::Timeline, W::Discrepancy>, Error> {
        self.answer(&[], limits, |formula, _, meter| Report::on(&formula, meter))
    }

    /// Whether there is a timeline and `claim` is true in every one.
    pub fn always(&self, claim: &W::Query, limits: &Limits) -> Result<Finding<W::Timeline>, Error> {
        self.look_for(claim, false, limits)
    }

    /// Whether `claim` is true in some timeline.
    pub fn sometimes(&self, claim: &W::Query, limits: &Limits) -> Result<Finding<W::Timeline>, Error> {
        self.look_for(claim, true, limits)
    }

    /// Finds a timeline in which `claim` is `preferred`, or else any.
    fn look_for(&self, claim: &W::Query, preferred: bool, limits: &Limits) -> Result<Finding<W::Timeline>, Error> {
        self.answer(from_ref(claim), limits, |formula, answers, meter| {
            let (holds, timeline) = formula.look_for(answers[0], preferred, meter)?.unzip();
            Ok(Finding { holds: holds == Some(true), timeline })
        })
    }

    /// Sorts what can happen by whether it does always, sometimes or never: in the maze every signal, door, target and
    /// program line, and under your own rules every event. It is `None` if there is no timeline.
    pub fn consequences(&self, limits: &Limits) -> Result<Option<Vec<Consequence<W::Subject>>>, Error> {
        let (subjects, queries): (Vec<_>, Vec<_>) = self.world.subjects().into_iter().unzip();
        let sort = |(subject, values): (_, [bool; 2])| {
            let holds = match values {
                [true, true] => Holds::Sometimes,
                [false, _] => Holds::Always,
                [_, false] => Holds::Never,
            };
            Consequence { subject, holds }
        };
        let backbone = self.answer(&queries, limits, |formula, answers, meter| formula.backbone(&answers, meter))?;
        Ok(backbone.map(|values| subjects.into_iter().zip(values).map(sort).collect()))
    }
}

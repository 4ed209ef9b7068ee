//! Win, lose or paradox, in at most two SAT calls.

use serde::{Deserialize, Serialize};

use super::discrepancy::Discrepancy;
use super::problem::Problem;
use super::scout::{self, Scouted};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::encode::circuit::Lit;
use crate::engine::study::conditioned::{Inquiry, Verdict};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::reduce::Strategy;
use crate::maze::timeline::Timeline;

/// A verdict and its evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Report {
    /// The verdict.
    pub verdict: Verdict,
    /// A won timeline for a win, and a lost one for a loss.
    pub witness: Option<Timeline>,
    /// For a recording that no timeline bears out, what turns out otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub discrepancy: Option<Discrepancy>,
}

impl Report {
    pub(super) fn of_loss(lost: Timeline) -> Report {
        Report { verdict: Verdict::Lose, witness: Some(lost), discrepancy: None }
    }
}

/// Gives the verdict over all timelines, without listing them.
///
/// ```
/// use novikov::{Level, Limits, Program, Verdict};
///
/// // Beyond the door, the robot goes back in time and closes it on itself.
/// let level = Level::parse("$R:9,]:0,>:-5,+:0,@")?;
/// let report = novikov::check(&level, &Program::parse("repeat(4) { fd; }")?, &Limits::default())?;
/// assert_eq!(report.verdict, Verdict::Paradox);
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn check(level: &Level, program: &Program, limits: &Limits) -> Result<Report, Error> {
    check_by(level, program, &Meter::start(limits))
}

pub(crate) fn check_by(level: &Level, program: &Program, meter: &Meter) -> Result<Report, Error> {
    match scout::unroll(level, program, Strategy::TUNED, meter)? {
        Scouted::All(all) => report(&all, meter),
        Scouted::Loss { lost, .. } => Ok(Report::of_loss(lost)),
    }
}

/// The verdict over the timelines that `inquiry` asks about.
pub(crate) fn report(inquiry: &Inquiry<Problem>, meter: &Meter) -> Result<Report, Error> {
    let (verdict, witness) = inquiry.verdict(meter)?;
    let (Problem { level, program, .. }, has_no_timeline) =
        (&*inquiry.world, witness.is_none() && inquiry.admitted == Lit::TRUE);
    let discrepancy = if has_no_timeline { Discrepancy::find(level, program, meter)? } else { None };
    Ok(Report { verdict, witness, discrepancy })
}

//! Win, lose or paradox, in at most two SAT calls.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::discrepancy::Discrepancy;
use super::problem::Problem;
use crate::encode::circuit::{Circuit, Lit};
use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Limits, Meter};
use crate::timeline::Timeline;

/// How a program fares in a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// There is at least one timeline, and all are won.
    Win,
    /// Some timeline is not won.
    Lose,
    /// There is no timeline.
    Paradox,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Win => "win",
            Verdict::Lose => "lose",
            Verdict::Paradox => "paradox",
        })
    }
}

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
    let meter = Meter::start(limits);
    let problem = Problem::new(level, program, false, &meter)?;
    problem.check(&problem.encoding.circuit, Lit::TRUE, &meter)
}

impl Problem {
    /// The verdict over the timelines in which `admitted` holds, with its witness.
    pub fn verdict(
        &self,
        circuit: &Circuit,
        admitted: Lit,
        meter: &Meter,
    ) -> Result<(Verdict, Option<Timeline>), Error> {
        for (verdict, wanted) in [(Verdict::Lose, !self.encoding.won), (Verdict::Win, Lit::TRUE)] {
            if let Some(values) = self.find(circuit, &[admitted, wanted], meter)? {
                return Ok((verdict, Some(self.timeline(&values, meter)?)));
            }
        }
        Ok((Verdict::Paradox, None))
    }

    pub fn check(&self, circuit: &Circuit, admitted: Lit, meter: &Meter) -> Result<Report, Error> {
        let (verdict, witness) = self.verdict(circuit, admitted, meter)?;
        let has_no_timeline = verdict == Verdict::Paradox && admitted == Lit::TRUE;
        let discrepancy = if has_no_timeline { Discrepancy::find(&self.level, &self.program, meter)? } else { None };
        Ok(Report { verdict, witness, discrepancy })
    }
}

//! Win, lose or paradox, in at most two SAT calls.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::discrepancy::Discrepancy;
use super::problem::Problem;
use crate::encode::circuit::Lit;
use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Limits, Meter};
use crate::timeline::Timeline;

/// How a program fares in a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    Problem::new(level, program, false, &meter)?.check(&meter)
}

impl Problem {
    pub fn check(&self, meter: &Meter) -> Result<Report, Error> {
        for (verdict, wanted) in [(Verdict::Lose, !self.encoding.won), (Verdict::Win, Lit::TRUE)] {
            if let Some(values) = self.find(&self.encoding.circuit, wanted, meter)? {
                return Ok(Report { verdict, witness: Some(self.timeline(&values, meter)?), discrepancy: None });
            }
        }
        let discrepancy = Discrepancy::find(&self.level, &self.program, meter)?;
        Ok(Report { verdict: Verdict::Paradox, witness: None, discrepancy })
    }
}

//! The verdict, with what an explanation wants to know of the other timelines.

use super::problem::Problem;
use super::scout::{self, Scouted};
use super::verdict::{Report, report};
use crate::engine::inquiry::{Encoded, Inquiry, Verdict};
use crate::engine::list::Walk;
use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Meter, Stop};
use crate::rules::facts::Fact;
use crate::shortcuts::Strategy;
use crate::timeline::Timeline;

/// Where the verdict has come without the graph of all runs, this is all that an explanation may spend on that graph.
pub(crate) const OPTIONAL_BYTES: usize = 64 << 20;

pub(crate) struct Findings {
    pub report: Report,
    /// For a loss, a timeline that is won.
    pub won: Option<Timeline>,
    /// The first timelines other than the witness.
    pub others: Vec<Timeline>,
    /// Whether all runs were gone through. If not, there may be more than `won` and `others` show.
    pub is_exhaustive: bool,
    /// Whether some run forks on a fact that needs a cause.
    pub is_in_doubt: bool,
    /// Whether the graph of all runs was too large to make, so that it was split by pasts.
    pub is_split: bool,
    /// For a paradox in such a graph, facts of it that can't all have causes.
    pub at_odds: Vec<Fact>,
}

impl Findings {
    pub fn new(level: &Level, program: &Program, most_others: usize, meter: &Meter) -> Result<Findings, Error> {
        let findings = meter.scoped(|| match scout::unroll(level, program, Strategy::TUNED, meter)? {
            Scouted::All(all) => Findings::of(&all, report(&all, meter)?, most_others, meter),
            Scouted::Loss { lost, won } => {
                let report = Report::of_loss(lost);
                let in_full = meter.within(OPTIONAL_BYTES, || {
                    Findings::of(
                        &Inquiry::new(Problem::new(level, program, false, meter)?),
                        report.clone(),
                        most_others,
                        meter,
                    )
                });
                if !matches!(in_full, Err(Error::Stopped(Stop::Budget { .. }))) {
                    return in_full;
                }
                let others = won.iter().take(most_others).cloned().collect();
                Ok(Findings {
                    report,
                    won,
                    others,
                    is_exhaustive: false,
                    is_in_doubt: true,
                    is_split: false,
                    at_odds: Vec::new(),
                })
            }
        })?;
        findings.others.iter().try_for_each(|timeline| meter.hold(timeline.bytes()))?;
        Ok(findings)
    }

    fn of(all: &Inquiry<Problem>, report: Report, most_others: usize, meter: &Meter) -> Result<Findings, Error> {
        let (encoding, is_split, mut walk) = (all.encoding(), all.world.is_split, Walk::new(None));
        let won = if report.verdict == Verdict::Lose { all.example(encoding.won, meter)? } else { None };
        let listed = std::iter::from_fn(|| walk.next_model(all, meter)).map(|model| all.world.replay(&model?, meter));
        let others = listed
            .filter(|timeline| timeline.as_ref().ok().is_none_or(|timeline| Some(timeline) != report.witness.as_ref()));
        let kept = |timeline: Result<Timeline, Error>| {
            timeline.and_then(|timeline| Ok(meter.hold(timeline.bytes()).map(|()| timeline)?))
        };
        let others = others.take(most_others).map(kept).collect::<Result<_, _>>()?;
        let at_odds = if is_split && report.verdict == Verdict::Paradox { all.minimal_paradox(meter)? } else { None };
        let is_in_doubt = encoding.unknowns.iter().any(|unknown| unknown.definition.is_some());
        Ok(Findings {
            report,
            won,
            others,
            is_exhaustive: true,
            is_in_doubt,
            is_split,
            at_odds: at_odds.unwrap_or_default(),
        })
    }
}

//! The verdict, with what an explanation wants to know of the other timelines.

use std::collections::BTreeSet;

use super::api::Report;
use super::counterexample::Counterexample;
use super::problem::Maze;
use super::scheduler::{self, Settled};
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::Lit;
use crate::engine::explain::relaxation::Relaxation;
use crate::engine::inference::decide::{Conditioned, Encoded, Verdict};
use crate::engine::inference::listing::Listing;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::reduce::{Strategy, Tracing};
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::Timeline;

/// Where the verdict has come without the graph of all runs, this is all that an explanation may spend on that graph.
pub(crate) const OPTIONAL_BYTES: usize = 64 << 20;
/// The list is gone through beyond what is wanted only to find the witness, and only this far: in timelines, and in
/// their size together.
const WITNESS_SEARCH: (usize, usize) = (1024, 16 << 20);

pub(crate) struct Findings {
    pub report: Report,
    /// For a loss, a timeline that is won.
    pub won: Option<Timeline>,
    pub selection: Selection,
    /// Whether all runs were gone through. If not, there may be more than `won` and `selection` show.
    pub is_exhaustive: bool,
    /// Whether some run forks on a fact that needs a cause.
    pub is_in_doubt: bool,
    /// Whether the graph of all runs was too large to make, so that it was split by pasts.
    pub is_split: bool,
    /// For a paradox in such a graph, facts of it that can't all have causes.
    pub at_odds: Vec<Fact>,
}

/// Some timelines, numbered from 1 as [`timelines`](super::timelines) lists them.
#[derive(Default)]
pub(crate) struct Selection {
    /// In order, and without the witness, which the report holds.
    pub timelines: Vec<(usize, Timeline)>,
    /// The witness's number, unless it is far down the list.
    pub witness: Option<usize>,
    /// How many timelines were gone through, and whether that is all.
    pub seen: usize,
    pub has_ended: bool,
}

impl Selection {
    fn from_list(
        mut list: impl Iterator<Item = Result<Timeline, Error>>,
        wanted: &BTreeSet<usize>,
        report: &Report,
        meter: &Meter,
    ) -> Result<Selection, Error> {
        let (mut found, mut bytes) = (Selection::default(), 0);
        let Some(&last) = wanted.last() else { return Ok(found) };
        while found.seen <= last
            || (found.witness.is_none() && found.seen < WITNESS_SEARCH.0 && bytes < WITNESS_SEARCH.1)
        {
            let Some(timeline) = meter.scoped(|| list.next()).transpose()? else {
                return Ok(Selection { has_ended: true, ..found });
            };
            (found.seen, bytes) = (found.seen + 1, bytes.saturating_add(timeline.bytes()));
            if report.witness.as_ref() == Some(&timeline) {
                found.witness = Some(found.seen);
            } else if wanted.contains(&found.seen) {
                meter.hold(timeline.bytes())?;
                found.timelines.push((found.seen, timeline));
            }
        }
        Ok(found)
    }
}

impl Findings {
    /// `wanted` are the numbers of the timelines to select.
    pub fn new(level: &Level, program: &Program, wanted: &BTreeSet<usize>, meter: &Meter) -> Result<Findings, Error> {
        let findings = meter.scoped(|| match scheduler::settle(level, program, Strategy::TUNED, meter)? {
            Settled::Formula(all) => Findings::of(&all, Report::on(&all, meter)?, &[], wanted, meter),
            Settled::Lost(found) => {
                let (first, Counterexample { lost, won }) = (found.timelines(), found);
                let report = Report::of_loss(lost);
                let in_full = meter.within(OPTIONAL_BYTES, || {
                    let all =
                        Conditioned::new(scheduler::encode(level, program, (Strategy::TUNED, Tracing::Off), meter)?);
                    Findings::of(&all, report.clone(), &first, wanted, meter)
                });
                if !matches!(in_full, Err(Error::Stopped(Stop::Budget { .. }))) {
                    return in_full;
                }
                let selection = Selection::from_list(first.into_iter().map(Ok), wanted, &report, meter)?;
                Ok(Findings {
                    report,
                    won,
                    selection: Selection { has_ended: false, ..selection },
                    is_exhaustive: false,
                    is_in_doubt: true,
                    is_split: false,
                    at_odds: Vec::new(),
                })
            }
        })?;
        findings.selection.timelines.iter().try_for_each(|(_, timeline)| meter.hold(timeline.bytes()))?;
        Ok(findings)
    }

    /// The `first` timelines head the list.
    fn of(
        all: &Conditioned<Maze>,
        report: Report,
        first: &[Timeline],
        wanted: &BTreeSet<usize>,
        meter: &Meter,
    ) -> Result<Findings, Error> {
        let (encoding, is_split) = (all.encoding(), all.world.is_split);
        let won = if report.verdict == Verdict::Lose { all.example(encoding.won, meter)? } else { None };
        let mut listing = (!wanted.is_empty()).then(|| Listing::new(all, None, meter)).transpose()?;
        let walked = std::iter::from_fn(|| {
            let model = listing.as_mut()?.next_model(all, meter).transpose()?;
            Some(model.map_err(Error::from).and_then(|model| all.world.replay(model, meter)))
        });
        let rest = walked.filter(|next| !next.as_ref().is_ok_and(|timeline| first.contains(timeline)));
        let selection = Selection::from_list(first.iter().cloned().map(Ok).chain(rest), wanted, &report, meter)?;
        let mut at_odds = None;
        if is_split && report.verdict == Verdict::Paradox {
            let (circuit, required) = (&encoding.circuit, &encoding.required);
            let switched = encoding.switched(circuit);
            at_odds = Relaxation::new((encoding, circuit, &switched), Lit::TRUE, required, meter)?
                .minimal_paradox(required)?;
        }
        let is_in_doubt = encoding.unknowns.iter().any(|unknown| unknown.definition.is_some());
        Ok(Findings {
            report,
            won,
            selection,
            is_exhaustive: true,
            is_in_doubt,
            is_split,
            at_odds: at_odds.unwrap_or_default(),
        })
    }
}

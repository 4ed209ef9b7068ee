//! What tells a timeline from the others on its page.

use indexmap::IndexMap;
use serde::Serialize;

use super::playback::Playback;
use crate::base::limits::{Meter, Stop};
use crate::base::text::and_list;
use crate::maze::explain::{self, Narrator};
use crate::maze::geometry::Cell;
use crate::maze::timeline::Timeline;

/// The first read that goes otherwise in some other timelines, with its moment and its robot's place.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Difference {
    text: String,
    at: usize,
    leg: Option<usize>,
    cell: Cell,
}

/// A timeline, with its number if that is known. Only the witness may have none.
pub(super) type Numbered<'t> = (Option<usize>, &'t Timeline);

/// Each of `all` but `timeline` itself is named in exactly one, so no two timelines get the same account.
pub(super) fn of(
    timeline: &Timeline,
    all: &[Numbered],
    playback: &Playback,
    narrator: &Narrator,
    meter: &Meter,
) -> Result<Vec<Difference>, Stop> {
    let others: Vec<_> = all.iter().filter(|(_, other)| !std::ptr::eq(*other, timeline)).collect();
    let divergences = explain::divergences(timeline, others.iter().map(|(_, other)| *other), meter)?;
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (divergence, (number, _)) in divergences.into_iter().zip(others) {
        divergence.into_iter().for_each(|divergence| groups.entry(divergence).or_default().push(*number));
    }
    let describe = |((claim, read_at), numbers): (explain::Divergence, Vec<Option<usize>>)| {
        let step = timeline.robots().get(read_at.robot)?.steps.get(read_at.step)?;
        let mut names: Vec<_> = numbers.iter().flatten().map(usize::to_string).collect();
        let noun = ["", "timeline ", "timelines "][names.len().min(2)];
        names.extend(numbers.contains(&None).then(|| "the witness".into()));
        let text = format!("Unlike in {noun}{}, {}.", and_list(&names), narrator.claims(&[claim]));
        let at = playback.clock.moment(claim.fact.tick().unwrap_or(step.tick));
        let leg = playback.legs.iter().position(|drawn| {
            let leg = &drawn.leg;
            leg.robot == read_at.robot
                && leg.last().step >= Some(read_at.step)
                && (leg.first().at..=leg.last().at).contains(&at)
        });
        Some(Difference { text, at, leg, cell: step.cell })
    };
    Ok(groups.into_iter().filter_map(describe).collect())
}

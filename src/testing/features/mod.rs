//! What a case exercises. The search is steered by this, and the report is made of it.
//!
//! A rule that merely applies proves little: an engine may press a button a tick late, and nothing shows it unless a
//! door is read in that tick. So each module here notes a rule only where breaking it would change some robot's steps.

mod catalogue;
mod notes;

mod causes;
mod flow;
mod steps;

use std::mem::discriminant;

pub use catalogue::Feature;
use itertools::Itertools;
pub(super) use notes::{Key, Notes, Worth, hash_of};

use super::trace::Trace;
use crate::base::limits::{Meter, Stop};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::timeline::Timeline;

/// The reruns of a paradox that are looked at. The first may go wrong only because the robots are run one by one.
const RERUNS: usize = 3;

/// What the case with all of these `timelines` exercises, and the runs that show it. A paradox has runs that
/// contradict themselves.
pub(super) fn observe(
    level: &Level,
    program: &Program,
    timelines: &[Timeline],
    meter: &Meter,
) -> Result<(Notes, Vec<Trace>), Stop> {
    let mut notes = Notes::default();
    if timelines.is_empty() {
        let traces = Trace::reruns(level, program, RERUNS, meter)?.split_off(1);
        notes.feature(Feature::Paradox);
        traces.iter().try_for_each(|trace| causes::note_contradiction(level, trace, &mut notes, meter))?;
        return Ok((notes, traces));
    }
    let traces: Vec<Trace> = timelines.iter().map(|timeline| Trace::of(timeline, meter)).try_collect()?;
    let mut conditionals = Vec::new();
    for (timeline, trace) in timelines.iter().zip(&traces) {
        steps::note(timeline, trace, &mut notes);
        conditionals.extend(flow::note(timeline, trace, &mut notes, meter)?);
        causes::note(level, trace, &mut notes, meter)?;
    }
    if conditionals.iter().any(|&(conditional, _)| !conditionals.contains(&(conditional, true))) {
        notes.clause(Feature::DeadBranch, notes.has(Feature::LaterCause));
    }
    note_outcome(level, timelines, &traces, &mut notes);
    Ok((notes, traces))
}

fn note_outcome(level: &Level, timelines: &[Timeline], traces: &[Trace], notes: &mut Notes) {
    let won = timelines.iter().filter(|timeline| timeline.is_won()).count();
    if timelines.len() > 1 {
        notes.clause(Feature::SeveralTimelines, (timelines.len().min(5), won > 0, won < timelines.len()));
    }
    for [a, b] in (0..timelines.len()).array_combinations() {
        let is_loop = !timelines[a].bits().any(|(bit, value)| timelines[b].bits().contains(&(bit, !value)));
        let path = |of: usize| traces[of].acts.iter().map(|act| (act.cell, act.tick));
        let feature = if is_loop { Feature::Loop } else { Feature::SeveralTimelines };
        notes.clause(feature, ("on one path", path(a).eq(path(b))));
        let parting = traces[a].reads.iter().zip(&traces[b].reads).find(|(a, b)| a.value != b.value);
        if let Some((read, _)) = parting.filter(|_| is_loop) {
            let act = &traces[a].acts[read.act];
            notes.pairing(feature, (discriminant(&read.fact), act.manner(), discriminant(&level.tile(act.cell))));
            notes.clause(feature, ("through", traces[a].acts.iter().find_map(|act| act.vehicle)));
        }
    }
    for timeline in timelines.iter().filter(|timeline| !timeline.robots().iter().any(|robot| robot.ending.loses())) {
        let (missed, all) = (timeline.missed_targets().len(), level.index().targets.len());
        if missed > 0 {
            notes.clause(Feature::MissedTarget, missed < all);
        } else {
            notes.key(Worth::Clause, ("targets", all.min(2), timeline.robots().len() > 1));
        }
    }
    if won < timelines.len() {
        return notes.feature(Feature::Lose);
    }
    // An engine that gives only its verdict shows a wrong step where it turns a win into a loss.
    let clauses: Vec<_> = notes.keys.iter().filter(|(_, worth)| *worth == Worth::Clause).map(|&(key, _)| key).collect();
    clauses.into_iter().for_each(|key| notes.key(Worth::Detail, ("won", key)));
    notes.feature(Feature::Win);
}

//! Assertions on a study of your own rules.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::answer::verdict_of;
use super::brute_force::{self, RunOf};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::{ActOf, Formula, Rules, StudyOf, TimelineOf};
use crate::maze::check::Verdict;

/// A failure lists no more acts of a timeline than this.
const MOST_ACTS: usize = 30;

/// What a test expects of a [`StudyOf`].
#[derive_where::derive_where(Clone, Debug)]
#[non_exhaustive]
pub enum Expectation<R: Rules> {
    /// This is the verdict.
    Verdict(Verdict),
    /// There is a timeline, and this holds in every one.
    Always(Formula<R>),
    /// This holds in some timeline.
    Sometimes(Formula<R>),
    /// Its timelines, their count and its verdict are those of a [`brute_force`](super::brute_force()).
    BruteForceAgrees,
}

/// Asserts `expectation` of `study`, within the default [`Limits`].
///
/// # Panics
///
/// With a timeline that speaks against it, or with the explanation of the paradox.
#[track_caller]
pub fn assert_study<R: Rules>(study: &StudyOf<R>, expectation: Expectation<R>) {
    let failure = expectation.refute(study, &Limits::default());
    if let Some(failure) = failure.unwrap_or_else(|error| Some(format!("there is no answer: {error}"))) {
        panic!("{failure}");
    }
}

impl<R: Rules> Expectation<R> {
    /// What speaks against it in `study`, in words, if anything does.
    pub fn refute(&self, study: &StudyOf<R>, limits: &Limits) -> Result<Option<String>, Error> {
        let (wanted, timeline) = match self {
            Expectation::BruteForceAgrees => return disagreement(study, limits),
            Expectation::Verdict(expected) => {
                let report = study.check(limits)?;
                let wanted = format!("expected the verdict {expected}, but it is {}", report.verdict);
                ((report.verdict != *expected).then_some(wanted), report.witness)
            }
            Expectation::Always(claim) => {
                let finding = study.always(claim, limits)?;
                ((!finding.holds).then(|| format!("expected {claim:?} to be true in every timeline")), finding.timeline)
            }
            Expectation::Sometimes(claim) => {
                let finding = study.sometimes(claim, limits)?;
                ((!finding.holds).then(|| format!("expected {claim:?} to be true in some timeline")), finding.timeline)
            }
        };
        let Some(wanted) = wanted else { return Ok(None) };
        let evidence = match timeline {
            Some(timeline) => format!("This timeline says otherwise. {}", story(&run_of(&timeline))),
            None => {
                study.explain_paradox(limits)?.map_or("No timeline meets the conditions.".into(), |why| why.to_string())
            }
        };
        Ok(Some(format!("{wanted}\n\n{evidence}")))
    }
}

fn run_of<R: Rules>(timeline: &TimelineOf<R>) -> RunOf<R> {
    let free_facts = timeline.free_facts().map(|(fact, value)| (fact.clone(), value)).collect();
    RunOf { acts: timeline.acts().to_vec(), free_facts, won: timeline.is_won() }
}

fn story<R: Rules>(RunOf { acts, free_facts, won }: &RunOf<R>) -> String {
    let line = |ActOf { actor, choice, reads, events, .. }: &ActOf<R>| {
        let choice = choice.iter().map(|choice| format!("chooses {choice}"));
        let reads = reads.iter().map(|(fact, value)| format!("reads {fact:?} as {value}"));
        let deeds = choice.chain(reads).chain(events.iter().map(|event| format!("causes {event:?}"))).join(", ");
        format!("  {actor:?} {}\n", if deeds.is_empty() { "acts" } else { &deeds })
    };
    let mut text = format!("It is {}.\n", if *won { "won" } else { "lost" });
    text.extend(acts.iter().take(MOST_ACTS).map(line));
    text.extend((acts.len() > MOST_ACTS).then(|| format!("  and {} more acts\n", acts.len() - MOST_ACTS)));
    text.extend(free_facts.iter().map(|(fact, value)| format!("  {fact:?} is free, and {value}\n")));
    text
}

fn disagreement<R: Rules>(study: &StudyOf<R>, limits: &Limits) -> Result<Option<String>, Error> {
    let expected = brute_force::satisfying(study.rules(), &study.conditions, &Meter::start(limits))?;
    let (count, winning) = (expected.len(), expected.iter().filter(|run| run.won).count());
    // The answers and the choices settle the acts.
    let key = |run: &RunOf<R>| run.acts.iter().map(|act| (act.choice.clone(), act.reads.clone())).collect_vec();
    let mut unmatched: FxHashMap<_, Vec<&RunOf<R>>> = FxHashMap::default();
    expected.iter().for_each(|run| unmatched.entry(key(run)).or_default().push(run));
    for timeline in study.timelines(limits)? {
        let listed = run_of(&timeline?);
        let alike = unmatched.entry(key(&listed)).or_default();
        let is_same = |run: &&RunOf<R>| {
            (&run.acts, run.won, run.free_facts.len()) == (&listed.acts, listed.won, listed.free_facts.len())
                && run.free_facts.iter().all(|met| listed.free_facts.contains(met))
        };
        match alike.iter().position(is_same) {
            Some(at) => _ = alike.swap_remove(at),
            None => {
                return Ok(Some(format!("the study lists a timeline that the brute force lacks. {}", story(&listed))));
            }
        }
    }
    if let Some(missing) = unmatched.values().flatten().next() {
        return Ok(Some(format!("the brute force finds a timeline that the study lacks. {}", story(missing))));
    }
    let (counted, verdict) = (study.count(limits)?, study.check(limits)?.verdict);
    let agrees =
        (&counted.timelines, &counted.winning, verdict) == (&count.into(), &winning.into(), verdict_of(count, winning));
    Ok((!agrees).then(|| {
        let (all, won) = (counted.timelines, counted.winning);
        format!("the brute force wins {winning} of {count} timelines, but the study counts {won} of {all} and says {verdict}")
    }))
}

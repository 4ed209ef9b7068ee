//! The objective: how far a scheduled sketch is from a cheap plan, and what its flaws suggest.

use super::itinerary::Place;
use super::knowledge::{Bit, Knowledge};
use super::scheduler::{Flaw, Scheduled};
use super::sketch::{Footprint, Sketch, Timeline};
use super::sketcher::Usage;
use super::tuning::TUNING;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::rules::facts::Claim;

/// Something wrong in a timeline with these `bits`, on the way to the errand at `place`.
#[derive(Clone, Copy)]
pub(super) struct Lead<T> {
    pub what: T,
    pub place: Place,
    pub bits: Knowledge,
}

/// What the last look at an itinerary has found, to guide the next change.
#[derive(Default)]
pub(super) struct Leads {
    pub unmet: Vec<Lead<Claim>>,
    pub debts: Vec<Lead<Claim>>,
    pub guesses: Vec<Lead<Bit>>,
    /// For each lost timeline that is consistent, the depth of the errands that are to contradict it.
    pub uncontradicted: Vec<Lead<u8>>,
    /// The reads of those timelines.
    pub deniable: Vec<Claim>,
    pub missed: Vec<Lead<Cell>>,
    pub trail: Vec<Footprint>,
    /// The places above are those before the itinerary was pruned by this.
    pub usage: Usage,
}

/// How one timeline fares.
pub(super) struct Score {
    pub bits: Knowledge,
    pub is_void: bool,
    /// Its flaws and its excess, in actions.
    penalty: f64,
    /// The most actions of one robot, and their mean.
    cost: Tick,
    mean_actions: f64,
}

impl Score {
    pub fn is_acceptable(&self, bound: u32) -> bool {
        self.penalty == 0.0 && (self.is_void || self.cost <= bound.into())
    }
}

#[derive(Default)]
pub(super) struct Assessment {
    pub badness: f64,
    /// One for each timeline. There are none if the sketch was not worth scheduling.
    pub scores: Vec<Score>,
    pub leads: Leads,
}

impl Assessment {
    /// That of a sketch which can't be a plan at any ticks, if it is one: it has lost timelines that it may not have,
    /// or no others, or copies that can't be steered.
    pub fn of_hopeless(sketch: &Sketch, allows_paradoxes: bool) -> Option<Assessment> {
        let (timelines, mut leads) = (&sketch.timelines, Leads::default());
        let void = timelines.iter().filter(|timeline| timeline.is_void()).count();
        if !sketch.has_twins && (void == 0 || (allows_paradoxes && void < timelines.len())) {
            return None;
        }
        for Timeline { missed, bits, .. } in timelines {
            leads.missed.extend(missed.iter().map(|&what| Lead { what, place: Place::default(), bits: *bits }));
        }
        let missed = leads.missed.len() as f64 / timelines.len() as f64 + f64::from(u8::from(sketch.has_twins));
        let actions = sketch.trail.len() as f64 / timelines.len() as f64;
        let badness = TUNING.per_missed_target * (1.0 + missed) + TUNING.per_errand * actions;
        Some(Assessment { badness, scores: Vec::new(), leads })
    }

    pub fn new(sketch: &Sketch, scheduled: &Scheduled) -> Assessment {
        let (mut leads, mut flaws, mut scores) = (Leads::default(), scheduled.flaws.iter().peekable(), Vec::new());
        for (number, timeline) in sketch.timelines.iter().enumerate() {
            let (bits, mut score) = (timeline.bits, measure(timeline, scheduled));
            leads.guesses.extend(timeline.guesses.iter().map(|&(what, place)| Lead { what, place, bits }));
            score.penalty += TUNING.per_guess * timeline.guesses.len() as f64;
            while let Some((_, flaw)) = flaws.next_if(|(at, _)| *at == number) {
                score.penalty += match *flaw {
                    Flaw::Unmet(read) => {
                        leads.unmet.push(Lead { what: read.claim, place: read.place, bits });
                        TUNING.per_flaw
                    }
                    Flaw::Debt(read) => {
                        leads.debts.push(Lead { what: read.claim, place: read.place, bits });
                        TUNING.per_debt
                    }
                    Flaw::Late(ticks) => TUNING.per_flaw / 2.0 + TUNING.per_excess * ticks as f64,
                    Flaw::Uncontradicted => {
                        leads.uncontradicted.extend(timeline.failure.map(|(place, what)| Lead { what, place, bits }));
                        leads.deniable.extend(timeline.reads().map(|read| read.claim));
                        if timeline.has_failed_threat { TUNING.per_empty_threat } else { TUNING.per_lost_timeline }
                    }
                };
            }
            scores.push(score);
        }
        // The worst timeline decides, and the mean shows progress in the others.
        let worst = |of: fn(&Score) -> f64| scores.iter().map(of).fold(0.0, f64::max);
        let mean = |of: fn(&Score) -> f64| scores.iter().map(of).sum::<f64>() / scores.len() as f64;
        let twice = worst(|score| if score.is_void { 0.0 } else { score.cost as f64 })
            + mean(|score| score.mean_actions)
            + worst(|score| score.penalty)
            + mean(|score| score.penalty);
        Assessment { badness: twice / 2.0, scores, leads }
    }

    /// No fewer than the actions of the longest courses of all timelines together.
    pub fn actions(&self) -> usize {
        self.scores.iter().fold(0, |sum, score| sum.saturating_add(score.cost.try_into().unwrap_or(usize::MAX)))
    }

    pub fn is_plan(&self, bound: u32) -> bool {
        !self.scores.is_empty() && self.scores.iter().all(|score| score.is_acceptable(bound))
    }
}

/// The score of `timeline` without its flaws.
fn measure(timeline: &Timeline, scheduled: &Scheduled) -> Score {
    let (mut totals, mut all_actions, mut excess) = (Vec::<Tick>::new(), 0.0, 0.0);
    for course in &timeline.courses {
        let sleeps = course.pauses.iter().flat_map(|pause| pause.sleeps(&scheduled.timetable));
        let length = sleeps.fold(course.actions.len() as Tick, |sum, (_, count)| sum.saturating_add(count));
        let before = course.parent.map_or(0, |parent| totals[parent]).saturating_add(course.lead_in.into());
        totals.push(before.saturating_add(length));
        all_actions += before.saturating_add(length) as f64;
        excess += (before.saturating_add(length) - Tick::from(course.energy)).max(0) as f64;
    }
    Score {
        bits: timeline.bits,
        is_void: timeline.is_void(),
        penalty: TUNING.per_excess * excess,
        cost: totals.iter().copied().max().unwrap_or(0),
        mean_actions: all_actions / totals.len() as f64,
    }
}

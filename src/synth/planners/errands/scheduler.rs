//! Gives a sketch its ticks, by ordering each read and its causes, as a partial-order planner resolves threats. It
//! takes the requirements in turn, with bounded backtracking, and gives up those that it can't meet beside the earlier.

use std::ops::Range;

use super::initial_state::InitialState;
use super::sketch::{Read, Requirement, Sketch, Timeline};
use super::supply::{Reordering, Supply};
use super::timetable::Timetable;
use super::tuning::TUNING;
use crate::maze::geometry::Tick;
use crate::maze::level::Level;
use crate::maze::rules::facts::Claim;

/// A requirement that is given up.
pub(super) enum Flaw<'s> {
    Unmet(&'s Read),
    /// A read that is met only by what its robot does later.
    Debt(&'s Read),
    /// A timed door or the deadline is missed by so many ticks.
    Late(Tick),
    /// A lost timeline is consistent.
    Uncontradicted,
}

pub(super) struct Scheduled<'s> {
    pub timetable: Timetable,
    /// Each with the number of its timeline, in order.
    pub flaws: Vec<(usize, Flaw<'s>)>,
    /// How many requirements of the first timeline come before one that is given up.
    pub met_in_a_row: usize,
    /// How many causes were looked at, roughly.
    pub effort: usize,
}

#[derive(Clone, Copy)]
struct Grant<'s> {
    timeline: &'s Timeline,
    requirement: &'s Requirement,
    /// The number of its remedies that are put last.
    put_last: usize,
    allows_debt: bool,
}

struct Scheduler<'s> {
    level: &'s Level,
    granted: Vec<Grant<'s>>,
    tries_left: usize,
    effort: usize,
}

impl<'s> Scheduled<'s> {
    pub fn new(level: &'s Level, sketch: &'s Sketch, initial: &InitialState, tie_breaks: u64) -> Scheduled<'s> {
        let mut scheduler = Scheduler { level, granted: Vec::new(), tries_left: 0, effort: 0 };
        let (mut timetable, mut given_up, mut met_in_a_row) = (sketch.timetable.clone(), Vec::new(), usize::MAX);
        for (at, timeline) in sketch.timelines.iter().enumerate() {
            for (number, requirement) in timeline.requirements.iter().enumerate() {
                let put_last = (tie_breaks >> (2 * (number % 32))) as usize % 4;
                let grant = Grant { timeline, requirement, put_last, allows_debt: initial.allows_debts };
                if !scheduler.grant(&mut timetable, grant) {
                    let may_owe =
                        initial.allows_paradoxes && matches!(requirement, Requirement::Read(_)) && !timeline.is_void();
                    let is_debt = may_owe && scheduler.grant(&mut timetable, Grant { allows_debt: true, ..grant });
                    given_up.push((at, requirement, is_debt));
                    met_in_a_row = met_in_a_row.min(if at == 0 { number } else { usize::MAX });
                }
            }
        }
        let flaw = |(at, requirement, is_debt): (usize, &'s Requirement, bool)| match *requirement {
            Requirement::Read(ref read) => Some((at, if is_debt { Flaw::Debt(read) } else { Flaw::Unmet(read) })),
            Requirement::NoLater(earlier, later) => Some(timetable.tick(earlier) - timetable.tick(later))
                .filter(|&it| it > 0)
                .map(|it| (at, Flaw::Late(it))),
            Requirement::Contradiction => Some((at, Flaw::Uncontradicted)),
        };
        let flaws = given_up.into_iter().filter_map(flaw).collect();
        Scheduled { timetable, flaws, met_in_a_row, effort: scheduler.effort }
    }
}

impl<'s> Scheduler<'s> {
    /// Returns whether `timetable` could be made to meet it, beside all that is granted already.
    fn grant(&mut self, timetable: &mut Timetable, grant: Grant<'s>) -> bool {
        self.granted.push(grant);
        self.tries_left = TUNING.reorderings;
        let Some(remedies) = self.remedies(timetable, grant) else { return true };
        match self.reorder(timetable, remedies) {
            Some(reordered) => *timetable = reordered,
            None => return self.granted.pop().is_none(),
        }
        true
    }

    /// What would help with a requirement, unless it is met.
    fn remedies(&mut self, timetable: &Timetable, grant: Grant) -> Option<Vec<Reordering>> {
        let Grant { timeline, requirement, put_last, allows_debt } = grant;
        let (level, effort, mut remedies) = (self.level, &mut self.effort, Vec::new());
        let mut gives = |claim: Claim, at, ignored: Range<usize>, remedies: &mut Vec<_>| {
            *effort += 4 + timeline.causes.len();
            Supply { level, timetable, causes: &timeline.causes, ignored, at }.gives(claim.fact, claim.value, remedies)
        };
        let own = |read: &Read| read.own.map_or(0..0, |own| own..own + 1);
        let is_met = match *requirement {
            Requirement::NoLater(earlier, later) => {
                return (timetable.tick(earlier) > timetable.tick(later)).then(|| vec![[(earlier, later); 2]]);
            }
            Requirement::Contradiction => {
                timeline.reads().rev().any(|read| gives(read.claim.negated(), read.at, own(read), &mut remedies))
            }
            // A read must hold without the causes that its robot brings about later, or the run in which the robot
            // crashes there would be a timeline too. That run is none if it leaves an earlier threat's look untrue.
            // And it must hold under all causes, unless the timeline is meant to contradict itself.
            Requirement::Read(ref read @ Read { claim, at, ref later, .. }) => {
                let has_later = later.len() > own(read).len();
                let mut threats = timeline.threats[read.threats.clone()].iter();
                let may_owe = allows_debt
                    || read.is_threat
                    || (!has_later && !timeline.is_void())
                    || threats.any(|&(claim, at)| !gives(claim, at, later.clone(), &mut Vec::new()));
                (may_owe || gives(claim, at, later.clone(), &mut remedies))
                    && (timeline.is_void() || gives(claim, at, own(read), &mut remedies))
            }
        };
        let put_last = put_last % remedies.len().max(1);
        remedies.rotate_left(put_last);
        (!is_met).then_some(remedies)
    }

    /// A timetable that has one of `remedies`, and whatever more it takes to meet all that is granted.
    fn reorder(&mut self, timetable: &Timetable, remedies: Vec<Reordering>) -> Option<Timetable> {
        for [first, second] in remedies {
            self.tries_left = self.tries_left.checked_sub(1)?;
            self.effort += 8 + timetable.points();
            let mut reordered = timetable.clone();
            if !reordered.order(first.0, first.1) || (second != first && !reordered.order(second.0, second.1)) {
                continue;
            }
            match (0..self.granted.len()).rev().find_map(|number| self.remedies(&reordered, self.granted[number])) {
                None => return Some(reordered),
                Some(more) => match self.reorder(&reordered, more) {
                    None => {}
                    found => return found,
                },
            }
        }
        None
    }
}

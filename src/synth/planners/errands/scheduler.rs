//! Gives a sketch its ticks, by ordering each read and its causes, as a partial-order planner resolves threats. It
//! takes the requirements in turn, with bounded backtracking, and gives up those that it can't meet beside the earlier.

use super::sketch::{Course, Requirement, Sketch};
use super::supply::{Reordering, Supply};
use super::timetable::{OpenTick, Timetable};
use super::tuning::TUNING;
use crate::maze::geometry::Tick;
use crate::maze::lang::Action;
use crate::maze::level::Level;
use crate::maze::rules::facts::Fact;

pub(super) struct Scheduled {
    timetable: Timetable,
    /// The reads that go without their answers.
    pub unmet: Vec<Fact>,
    /// For each timed door or deadline that is missed, by how many ticks.
    pub lateness: Vec<Tick>,
    /// How many requirements come before the first that is given up.
    pub met_in_a_row: usize,
    /// How many requirements were looked at.
    pub effort: usize,
}

struct Scheduler<'s> {
    level: &'s Level,
    sketch: &'s Sketch,
    allows_debts: bool,
    /// Each with the number of its remedies that are put last.
    granted: Vec<(&'s Requirement, usize)>,
    tries_left: usize,
    effort: usize,
}

impl Scheduled {
    pub fn new(level: &Level, sketch: &Sketch, allows_debts: bool, tie_breaks: u64) -> Scheduled {
        let in_time = |&end| Some(Requirement::NoLater(end, OpenTick::fixed(level.deadline()?)));
        let deadlines: Vec<_> = sketch.ends.iter().filter_map(in_time).collect();
        let mut scheduler = Scheduler { level, sketch, allows_debts, granted: Vec::new(), tries_left: 0, effort: 0 };
        let (mut timetable, mut unmet, mut late) = (sketch.timetable.clone(), Vec::new(), Vec::new());
        let mut met_in_a_row = usize::MAX;
        for (number, requirement) in sketch.requirements.iter().chain(&deadlines).enumerate() {
            scheduler.granted.push((requirement, (tie_breaks >> (2 * (number % 32))) as usize % 4));
            scheduler.tries_left = TUNING.reorderings;
            let Some(remedies) = scheduler.remedies(&timetable, scheduler.granted.len() - 1) else { continue };
            if let Some(reordered) = scheduler.reorder(&timetable, remedies) {
                timetable = reordered;
                continue;
            }
            scheduler.granted.pop();
            met_in_a_row = met_in_a_row.min(number);
            match *requirement {
                Requirement::Read { claim, .. } => unmet.push(claim.fact),
                Requirement::NoLater(earlier, later) => late.push((earlier, later)),
            }
        }
        let lateness = late.into_iter().map(|(earlier, later)| timetable.tick(earlier) - timetable.tick(later));
        Scheduled {
            lateness: lateness.filter(|&ticks| ticks > 0).collect(),
            timetable,
            unmet,
            met_in_a_row,
            effort: scheduler.effort,
        }
    }

    /// How many actions `course` has, with its sleeps.
    pub fn length(&self, course: &Course) -> Tick {
        let sleeps = course.pauses.iter().flat_map(|pause| pause.sleeps(&self.timetable));
        sleeps.fold(course.actions.len() as Tick, |sum, (_, count)| sum.saturating_add(count))
    }

    pub fn actions(&self, course: &Course) -> Vec<Action> {
        let mut sleeps = vec![0; course.actions.len()];
        for (before, count) in course.pauses.iter().flat_map(|pause| pause.sleeps(&self.timetable)) {
            sleeps.get_mut(before).into_iter().for_each(|sleeps| *sleeps += count as usize);
        }
        let with_sleeps = |(&action, count)| std::iter::repeat_n(Action::Sleep, count).chain([action]);
        course.actions.iter().zip(sleeps).flat_map(with_sleeps).collect()
    }
}

impl Scheduler<'_> {
    /// What would help with a granted requirement, unless it is met.
    ///
    /// A read must hold under all causes, or the run contradicts itself. It must also hold without those that its robot
    /// brings about later, or the run in which the robot crashes there would be a timeline too.
    fn remedies(&mut self, timetable: &Timetable, number: usize) -> Option<Vec<Reordering>> {
        self.effort += 1;
        let (claim, at, later, own) = match *self.granted[number].0 {
            Requirement::Read { claim, at, ref later, own } => (claim, at, later.clone(), own),
            Requirement::NoLater(earlier, later) => {
                return (timetable.tick(earlier) > timetable.tick(later)).then(|| vec![[(earlier, later); 2]]);
            }
        };
        let own = own.map_or(0..0, |own| own..own + 1);
        let stricter = (!self.allows_debts && later.len() > own.len()).then_some(later);
        stricter.into_iter().chain([own]).find_map(|ignored| {
            let (supply, mut remedies) =
                (Supply { level: self.level, timetable, causes: &self.sketch.causes, ignored, at }, Vec::new());
            let is_met = supply.gives(claim.fact, claim.value, &mut remedies);
            let put_last = self.granted[number].1 % remedies.len().max(1);
            remedies.rotate_left(put_last);
            (!is_met).then_some(remedies)
        })
    }

    /// A timetable that has one of `remedies`, and whatever more it takes to meet all that is granted.
    fn reorder(&mut self, timetable: &Timetable, remedies: Vec<Reordering>) -> Option<Timetable> {
        for [first, second] in remedies {
            self.tries_left = self.tries_left.checked_sub(1)?;
            self.effort += 2;
            let mut reordered = timetable.clone();
            if !reordered.order(first.0, first.1) || (second != first && !reordered.order(second.0, second.1)) {
                continue;
            }
            match (0..self.granted.len()).rev().find_map(|number| self.remedies(&reordered, number)) {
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

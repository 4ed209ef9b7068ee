//! Simulated annealing over itineraries. It is seeded and counts its own effort, so it always goes the same way.

use rustc_hash::FxHashSet;

use super::initial_state::InitialState;
use super::itinerary::{Chore, Errand, Itinerary, Leads, Mutator};
use super::routes::Routes;
use super::scheduler::Scheduled;
use super::sketch::Sketch;
use super::tuning::TUNING;
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Action;
use crate::maze::level::Level;

/// The actions of each robot.
type Courses = Vec<Vec<Action>>;

struct Candidate {
    itinerary: Itinerary,
    leads: Leads,
    badness: f64,
}

pub(crate) struct Annealer<'l> {
    level: &'l Level,
    initial: InitialState,
    routes: Routes<'l>,
    mutator: Mutator<'l>,
    current: Option<Candidate>,
    best: Option<(Itinerary, f64)>,
    /// The number of this run, and of changes in it so far.
    run: usize,
    changes: usize,
    /// In about the units of the exact search.
    pub effort: u64,
    /// The targets that some itinerary has come to before its first flaw.
    pub reached: FxHashSet<Cell>,
}

impl<'l> Annealer<'l> {
    /// There is none if some target has no route. `is_open` is false of cells that no plan can use.
    pub fn new(
        level: &'l Level,
        initial: InitialState,
        is_open: &dyn Fn(Cell) -> bool,
        meter: &Meter,
    ) -> Result<Option<Annealer<'l>>, Stop> {
        let routes = Routes::new(level, &initial, is_open, meter)?;
        if initial.targets.len() > TUNING.most_errands / 2
            || !initial.targets.iter().all(|cell| routes.floor.contains(cell))
        {
            return Ok(None);
        }
        let mutator = Mutator::new(level, &initial, &routes);
        Ok(Some(Annealer {
            level,
            initial,
            routes,
            mutator,
            current: None,
            best: None,
            run: 0,
            changes: 0,
            effort: 0,
            reached: FxHashSet::default(),
        }))
    }

    /// Whether it is unlikely by now to find what it has not.
    pub fn is_out_of_patience(&self) -> bool {
        let energy = self.initial.robots.iter().map(|(robot, _)| robot.energy).max().unwrap_or(0);
        let errands_in_reach = (self.mutator.variety() as u64).min(u64::from(energy) / 2);
        self.effort > (errands_in_reach + 1).min(TUNING.patient_errands).pow(4) * TUNING.patience
    }

    /// Goes on for about `effort`, or until it has a plan with no flaw at a cost of at most `bound`.
    pub fn run(&mut self, effort: u64, bound: u32, meter: &Meter) -> Result<Option<Courses>, Stop> {
        let until = self.effort + effort;
        while self.effort < until {
            let (itinerary, tolerance) = self.propose();
            let (candidate, plan) = self.judge(itinerary, bound, meter)?;
            if self.current.as_ref().is_none_or(|current| candidate.badness <= current.badness + tolerance) {
                if self.best.as_ref().is_none_or(|&(_, badness)| candidate.badness < badness) {
                    self.best = Some((candidate.itinerary.clone(), candidate.badness));
                }
                self.current = Some(candidate);
            }
            if plan.is_some() {
                return Ok(plan);
            }
        }
        Ok(None)
    }

    /// Has it leave the plan that it has just given, which did not pass its check.
    pub fn reject(&mut self) {
        (self.best, self.effort) = (None, self.effort + TUNING.validation_effort);
        self.current.iter_mut().for_each(|current| current.badness += TUNING.per_flaw);
    }

    /// The next itinerary to judge, and by how much it may be worse than the current one.
    fn propose(&mut self) -> (Itinerary, f64) {
        let growth = 2_usize.saturating_pow((self.run / TUNING.runs_per_length) as u32);
        let length = TUNING.shortest_run.saturating_mul(growth).min(TUNING.longest_run);
        self.changes += 1;
        if self.changes > length {
            (self.current, self.changes, self.run) = (None, 0, self.run + 1);
        }
        let polished = self.best.as_ref().filter(|_| (self.run + 1).is_multiple_of(TUNING.runs_per_length));
        let Some(current) = &self.current else {
            let visits = self.initial.targets.iter().map(|&cell| Errand::new(Chore::Visit, cell));
            let errands = vec![visits.collect(); self.initial.robots.len()];
            return (polished.map_or(Itinerary { errands, tie_breaks: 0 }, |(best, _)| best.clone()), 0.0);
        };
        let hot = if polished.is_some() { TUNING.warm } else { TUNING.hot };
        let temperature = hot * (TUNING.cold / hot).powf(self.changes as f64 / length as f64);
        let (mut itinerary, mut changes) = (current.itinerary.clone(), self.mutator.draw(&TUNING.changes_per_step));
        while changes > 0 {
            changes -= usize::from(self.mutator.change(&mut itinerary, &current.leads).is_some());
        }
        itinerary.errands.iter_mut().for_each(|errands| errands.truncate(TUNING.most_errands));
        // The Metropolis criterion.
        let luck = (self.mutator.below(1 << 20) + 1) as f64 / f64::from(1 << 20);
        (itinerary, -temperature * luck.ln())
    }

    fn judge(
        &mut self,
        mut itinerary: Itinerary,
        bound: u32,
        meter: &Meter,
    ) -> Result<(Candidate, Option<Courses>), Stop> {
        let Annealer { level, initial, mutator, routes, .. } = self;
        let sketch = Sketch::draw(level, initial, &mutator.box_places, &mut itinerary, routes, meter)?;
        self.effort += 1 + sketch.trail.len() as u64 / TUNING.actions_per_effort;
        if !sketch.missed.is_empty() {
            let badness = TUNING.per_missed_target * (sketch.missed.len() + sketch.requirements.len()) as f64;
            return Ok((Candidate { itinerary, leads: Leads::default(), badness }, None));
        }
        let scheduled = Scheduled::new(level, &sketch, initial.allows_debts, itinerary.tie_breaks);
        meter.work(scheduled.effort * (1 + sketch.causes.len() / 4))?;
        self.effort += (scheduled.effort * (4 + sketch.causes.len())) as u64 / TUNING.causes_per_effort;

        self.reached.extend(sketch.hits.iter().filter(|hit| hit.1 <= scheduled.met_in_a_row).map(|hit| hit.0));
        let (mut cost, mut all_actions, mut excess) =
            (0, 0.0, scheduled.lateness.iter().map(|&ticks| ticks as f64).sum::<f64>());
        for (course, &(robot, used)) in sketch.courses.iter().zip(&initial.robots) {
            let length = scheduled.length(course);
            cost = cost.max(length.saturating_add(used.into()));
            all_actions += length as f64;
            excess += (length - Tick::from(robot.energy)).max(0) as f64;
        }
        let errands: usize = itinerary.errands.iter().map(Vec::len).sum();
        let badness = (cost as f64 + all_actions / initial.robots.len() as f64) / 2.0
            + TUNING.per_excess * excess
            + TUNING.per_flaw * (scheduled.unmet.len() as f64 + scheduled.lateness.len() as f64 / 2.0)
            + TUNING.per_errand * errands as f64;
        let is_plan = scheduled.unmet.is_empty() && excess == 0.0 && cost <= bound.into();
        meter.afford(if is_plan { (all_actions as usize).saturating_mul(256) } else { 0 })?;
        let plan = is_plan.then(|| sketch.courses.iter().map(|course| scheduled.actions(course)).collect());
        Ok((Candidate { itinerary, leads: Leads { unmet: scheduled.unmet, trail: sketch.trail }, badness }, plan))
    }
}

//! Simulated annealing over itineraries, guided by counterexamples.
//!
//! An itinerary is judged on a sample of its timelines. Once it has no flaw there, all are drawn, and one that it loses
//! joins the sample. The annealer is seeded and counts its own effort, so it always goes the same way.

use rustc_hash::FxHashSet;

use super::assessment::{Assessment, Leads, Score};
use super::extract::extract;
use super::initial_state::InitialState;
use super::itinerary::{Chore, Errand, Itinerary, Rota};
use super::knowledge::BitSet;
use super::mutator::Mutator;
use super::routes::Routes;
use super::scheduler::Scheduled;
use super::sketcher::{Scope, Sketcher};
use super::tuning::TUNING;
use crate::base::limits::Stop;
use crate::maze::geometry::Cell;
use crate::synth::plan::Piece;
use crate::synth::problem::Problem;

/// What each robot does.
type Trees = Vec<Vec<Piece>>;

struct Candidate {
    itinerary: Itinerary,
    leads: Leads,
    badness: f64,
}

pub(crate) struct Annealer<'l> {
    problem: &'l Problem<'l>,
    sketcher: Sketcher<'l>,
    mutator: Mutator<'l>,
    /// Values for the bits. The first gives a timeline that can be won, if any is known to.
    sample: Vec<BitSet>,
    current: Option<Candidate>,
    best: Option<(Itinerary, f64)>,
    /// The steps of goal regression that may still come before the first run.
    regressions: usize,
    /// The number of this run, and of changes in it so far.
    run: usize,
    changes: usize,
    has_too_many_timelines: bool,
    /// In about the units of the exact search.
    pub effort: u64,
    /// The targets that some itinerary has come to before its first flaw.
    pub reached: FxHashSet<Cell>,
}

impl<'l> Annealer<'l> {
    /// There is none if some target has no route. `is_open` is false of cells that no plan can use.
    pub fn new(
        problem: &'l Problem<'l>,
        initial: InitialState,
        is_open: &dyn Fn(Cell) -> bool,
    ) -> Result<Option<Annealer<'l>>, Stop> {
        let routes = Routes::new(problem.level, &initial, is_open, problem.meter)?;
        if initial.targets.len() > TUNING.most_errands / 2
            || !initial.targets.iter().all(|cell| routes.floor.contains(cell))
        {
            return Ok(None);
        }
        let mutator = Mutator::new(problem.level, &initial, &routes);
        Ok(Some(Annealer {
            problem,
            sketcher: Sketcher::new(problem, initial, routes),
            sample: vec![0, BitSet::MAX],
            current: None,
            best: None,
            regressions: mutator.variety(),
            mutator,
            run: 0,
            changes: 0,
            has_too_many_timelines: false,
            effort: 0,
            reached: FxHashSet::default(),
        }))
    }

    /// Whether it is unlikely by now to find what it has not.
    pub fn is_out_of_patience(&self) -> bool {
        let energy = self.sketcher.initial.robots.iter().map(|(robot, _)| robot.energy).max().unwrap_or(0);
        let errands_in_reach = (self.mutator.variety() as u64).min(u64::from(energy) / 2);
        self.has_too_many_timelines
            || self.effort > (errands_in_reach + 1).min(TUNING.patient_errands).pow(4) * TUNING.patience
    }

    /// Goes on for about `effort`, or until it has a plan with no flaw at a cost of at most `bound`.
    pub fn run(&mut self, effort: u64, bound: u32) -> Result<Option<Trees>, Stop> {
        let until = self.effort + effort;
        while self.effort < until && !self.has_too_many_timelines {
            let (mut itinerary, tolerance) = self.propose();
            itinerary.rotas.iter_mut().for_each(|rota| rota.errands.truncate(TUNING.most_errands));
            let (candidate, plan) = self.judge(itinerary, bound)?;
            let found = plan.map(|plan| ((candidate.itinerary.clone(), candidate.badness), plan));
            if self.current.as_ref().is_none_or(|current| candidate.badness <= current.badness + tolerance) {
                if self.best.as_ref().is_none_or(|&(_, badness)| candidate.badness < badness) {
                    self.best = Some((candidate.itinerary.clone(), candidate.badness));
                }
                self.current = Some(candidate);
            }
            if let Some((found, plan)) = found {
                self.regressions = 0;
                return self.shed(found, plan, bound).map(Some);
            }
        }
        Ok(None)
    }

    /// The plan of an itinerary without the errands that it has picked up by chance and does better without.
    fn shed(
        &mut self,
        (mut itinerary, mut badness): (Itinerary, f64),
        mut plan: Trees,
        bound: u32,
    ) -> Result<Trees, Stop> {
        let lengths = itinerary.rotas.iter().map(|rota| rota.errands.len()).enumerate();
        let places: Vec<_> = lengths.flat_map(|(rota, length)| (0..length).map(move |at| (rota, at))).collect();
        let until = self.effort + TUNING.shedding_effort;
        for (rota, at) in places.into_iter().rev() {
            let mut fewer = itinerary.clone();
            let Some(rota) = fewer.rotas.get_mut(rota).filter(|rota| at < rota.errands.len()) else { continue };
            rota.errands.remove(at);
            if let (candidate, Some(leaner)) = self.judge(fewer, bound)?
                && candidate.badness < badness
            {
                (itinerary, badness, plan) = (candidate.itinerary, candidate.badness, leaner);
            }
            if self.effort > until {
                break;
            }
        }
        self.best = Some((itinerary, badness));
        Ok(plan)
    }

    /// Has it leave the plan that it has just given, which did not pass its check.
    pub fn reject(&mut self) {
        (self.best, self.effort) = (None, self.effort + TUNING.validation_effort);
        self.current.iter_mut().for_each(|current| current.badness += TUNING.per_flaw);
    }

    /// The itinerary in which every robot heads straight for the targets.
    fn first_itinerary(&self) -> Itinerary {
        let InitialState { robots, targets, .. } = &self.sketcher.initial;
        let visits = || targets.iter().map(|&cell| Errand::new(Chore::Visit, cell)).collect();
        Itinerary { rotas: (0..robots.len()).map(|role| Rota { role, errands: visits() }).collect(), tie_breaks: 0 }
    }

    /// The next itinerary to judge, and by how much it may be worse than the current one.
    fn propose(&mut self) -> (Itinerary, f64) {
        if let Some(current) = self.current.as_ref().filter(|_| self.regressions > 0) {
            let mut itinerary = current.itinerary.clone();
            self.regressions -= 1;
            if self.mutator.regress(&mut itinerary, &current.leads).is_some() && self.regressions > 0 {
                return (itinerary, f64::INFINITY);
            }
            (self.current, self.regressions) = (None, 0);
        }
        let growth = 2_usize.saturating_pow((self.run / TUNING.runs_per_length) as u32);
        let length = TUNING.shortest_run.saturating_mul(growth).min(TUNING.longest_run);
        self.changes += 1;
        if self.changes > length {
            (self.current, self.changes, self.run) = (None, 0, self.run + 1);
        }
        let polished = self.best.as_ref().filter(|_| (self.run + 1).is_multiple_of(TUNING.runs_per_length));
        let Some(current) = &self.current else {
            return (polished.map_or_else(|| self.first_itinerary(), |(best, _)| best.clone()), 0.0);
        };
        let hot = if polished.is_some() { TUNING.warm } else { TUNING.hot };
        let temperature = hot * (TUNING.cold / hot).powf(self.changes as f64 / length as f64);
        let mut itinerary = current.itinerary.clone();
        let mut changes = self.mutator.dice.pick(&TUNING.changes_per_step).unwrap_or(1);
        while changes > 0 {
            changes -= usize::from(self.mutator.change(&mut itinerary, &current.leads).is_some());
        }
        // The Metropolis criterion.
        let luck = (self.mutator.dice.below(1 << 20) + 1) as f64 / f64::from(1 << 20);
        (itinerary, -temperature * luck.ln())
    }

    fn judge(&mut self, mut itinerary: Itinerary, bound: u32) -> Result<(Candidate, Option<Trees>), Stop> {
        let (mut assessment, mut plan) = self.assess(&mut itinerary, false, bound)?;
        let fewest_bits = assessment.scores.iter().map(|score| score.bits.known.count_ones()).min();
        let depends_on_bits = assessment.scores.iter().any(|score| score.bits.known != 0);
        if plan.is_some() && depends_on_bits {
            self.has_too_many_timelines |= fewest_bits > Some(TUNING.most_timelines.ilog2());
            let all;
            (all, plan) = if self.has_too_many_timelines {
                Default::default()
            } else {
                self.assess(&mut itinerary.clone(), true, bound)?
            };
            let lost = all.scores.iter().filter(|score| !score.is_acceptable(bound)).map(|score: &Score| score.bits);
            let lost: Vec<_> = lost.chain(all.leads.missed.iter().map(|lead| lead.bits)).collect();
            let unsampled = lost.iter().filter(|bits| !self.sample.iter().any(|&values| bits.holds_under(values)));
            if let Some(bits) = self.mutator.dice.pick(&unsampled.collect::<Vec<_>>()) {
                let values = bits.values | (self.mutator.dice.bits() & !bits.known);
                self.add_to_sample(values);
                assessment = self.assess(&mut itinerary, false, bound)?.0;
            } else if plan.is_none() {
                assessment.badness += TUNING.per_flaw;
            }
        } else if self.current.is_none() && assessment.scores.is_empty() && self.sample_a_win(&itinerary, bound)? {
            assessment = self.assess(&mut itinerary, false, bound)?.0;
        }
        let Assessment { badness, leads, .. } = assessment;
        Ok((Candidate { itinerary, leads, badness }, plan))
    }

    /// Badness on one sample can't be compared with that on another, so it forgets what it has judged.
    fn add_to_sample(&mut self, values: BitSet) {
        if self.sample.len() >= TUNING.largest_sample {
            self.sample.remove(1);
        }
        self.sample.push(values);
        (self.current, self.best, self.changes) = (None, None, self.changes / 2);
    }

    /// Where a paradox is to pick the bits, the sample needs values that win. Returns whether it has found some.
    fn sample_a_win(&mut self, itinerary: &Itinerary, bound: u32) -> Result<bool, Stop> {
        if !self.sketcher.initial.allows_paradoxes || self.sketcher.routes.bits.count() == 0 {
            return Ok(false);
        }
        let all = self.assess(&mut itinerary.clone(), true, bound)?.0;
        let Some(won) = all.scores.iter().find(|score| !score.is_void) else { return Ok(false) };
        self.add_to_sample(self.sample[0]);
        self.sample[0] = won.bits.values;
        Ok(true)
    }

    /// Prunes `itinerary`, and gives its plan too if it has no flaw. That plan is whole only if it is drawn in full.
    fn assess(
        &mut self,
        itinerary: &mut Itinerary,
        in_full: bool,
        bound: u32,
    ) -> Result<(Assessment, Option<Trees>), Stop> {
        let Problem { level, meter, .. } = *self.problem;
        let scope = if in_full { Scope::All } else { Scope::Sample(&self.sample) };
        let drawn = self.sketcher.draw(itinerary, &self.mutator.box_places, scope)?;
        self.effort += 1 + std::mem::take(&mut self.sketcher.routes.effort) / TUNING.poses_per_effort;
        let Some((sketch, usage)) = drawn else {
            self.has_too_many_timelines |= in_full;
            self.effort += TUNING.most_timelines as u64;
            return Ok((Assessment { badness: f64::MAX, ..Assessment::default() }, None));
        };
        usage.prune(itinerary);
        self.effort += sketch.trail.len() as u64 / TUNING.actions_per_effort;
        let (initial, mut plan) = (&self.sketcher.initial, None);
        let mut assessment = match Assessment::of_hopeless(&sketch, initial.allows_paradoxes) {
            Some(hopeless) => hopeless,
            None => {
                let scheduled = Scheduled::new(level, &sketch, initial, itinerary.tie_breaks);
                meter.work(scheduled.effort / 4)?;
                self.effort += scheduled.effort as u64 / TUNING.causes_per_effort;
                let first = sketch.timelines.iter().take(1).filter(|it| it.guesses.is_empty() && it.threats.is_empty());
                let hits = first.flat_map(|timeline| &timeline.hits).filter(|hit| hit.1 <= scheduled.met_in_a_row);
                self.reached.extend(hits.map(|hit| hit.0));
                let assessment = Assessment::new(&sketch, &scheduled);
                if assessment.is_plan(bound) {
                    meter.afford(assessment.actions().saturating_mul(TUNING.bytes_per_action))?;
                    plan = Some(extract(&sketch, &scheduled.timetable, initial.robots.len()));
                }
                assessment
            }
        };
        assessment.badness +=
            TUNING.per_errand * itinerary.rotas.iter().map(|rota| rota.errands.len()).sum::<usize>() as f64;
        (assessment.leads.trail, assessment.leads.usage) = (sketch.trail, usage);
        Ok((assessment, plan))
    }
}

//! Gives the searches and the planners their turns, round robin, and lowers their bound when one finds a program.
//!
//! A program is *minimal* if a search refutes every lower cost, and a level is *impossible* if one refutes every cost.
//! Only `exact` can refute, and its header says why that holds against all programs.
//!
//! Where there is something to do without, the searches begin on the relaxed problem. Its refutations hold for the
//! whole one, but its plans may not. If one doesn't, they go over to the whole problem, and keep both bounds.

use super::schedule::SCHEDULE;
use super::simpler::SimplerSearch;
use super::validator::{PlanValidator, Validity};
use crate::base::error::Error;
use crate::base::limits::{Advise, Phase, Stop};
use crate::maze::lang::syntax::{Construct, walk};
use crate::maze::lang::{Action, Program};
use crate::maze::rules::action;
use crate::synth::bounds::obstacles::Obstacles;
use crate::synth::exact::config::SearchConfig;
use crate::synth::exact::context::SearchContext;
use crate::synth::exact::prefix::Prefix;
use crate::synth::exact::solitaire::Solitaire;
use crate::synth::exact::widening::{self, Finding, WideningSearch};
use crate::synth::planners::dispatch::{Offer, Planner};
use crate::synth::problem::options::Ambition;
use crate::synth::problem::outcome::{Outcome, Solution};

pub(super) struct Portfolio<'s> {
    validator: &'s PlanValidator<'s>,
    relaxed: &'s SearchContext<'s>,
    /// What the searches work on: the relaxed problem at first, and later perhaps the validator's.
    context: &'s SearchContext<'s>,
    prefix: Prefix,
    searches: Vec<WideningSearch<'s>>,
    simpler: Option<SimplerSearch<'s>>,
    /// Whether the best program has no rewind, and no other such program costs less.
    is_best_without_rewinds: bool,
    planners: Vec<Planner<'s>>,
    best: Option<Solution>,
    /// No program costs less.
    lower_bound: u32,
    /// The effort of the searches and of the planners since the best program was found.
    in_vain: [u64; 2],
    /// Whether a planner found that program, in a level where the searches are unlikely to better it.
    planners_lead: bool,
    out_of_memory: Option<Stop>,
    on_better: &'s mut dyn FnMut(&Solution),
}

impl<'s> Portfolio<'s> {
    pub fn solve(
        (relaxed, simpler): (&'s SearchContext<'s>, Option<SimplerSearch<'s>>),
        validator: &'s PlanValidator<'s>,
        obstacles: &Obstacles,
        ambition: Ambition,
        on_better: &'s mut dyn FnMut(&Solution),
    ) -> Result<Outcome, Error> {
        relaxed.meter.report(Phase::Searching, None);
        let mut portfolio = Portfolio {
            validator,
            relaxed,
            context: relaxed,
            prefix: Prefix::new(relaxed, validator.start)?,
            searches: searches_for(relaxed),
            simpler,
            is_best_without_rewinds: false,
            planners: Vec::new(),
            best: None,
            lower_bound: 0,
            in_vain: [0; 2],
            planners_lead: false,
            out_of_memory: None,
            on_better,
        };
        let is_proved =
            portfolio.search(obstacles, ambition).map(|is_refuted| is_refuted && !portfolio.prefix.hides_memory);
        let (is_proved, stopped) = match is_proved {
            Err(Error::Stopped(stop)) if portfolio.best.is_some() => (false, Some(stop)),
            is_proved => (is_proved.advised(|| portfolio.progress_in_words())?, None),
        };
        if !is_proved && portfolio.best.is_some() {
            // A limit only leaves the bound where it is.
            _ = portfolio.raise_lower_bound();
        }
        Ok(match portfolio.best {
            Some(best) => {
                let lower_bound = if is_proved { best.cost } else { portfolio.lower_bound };
                Outcome::Solved(Solution { is_minimal: lower_bound == best.cost, lower_bound, stopped, ..best })
            }
            None if is_proved => Outcome::Impossible,
            None => Outcome::Undecided,
        })
    }

    fn progress_in_words(&self) -> String {
        let SearchContext { level, reached, .. } = self.relaxed;
        let ruled_out = match self.lower_bound {
            0 => "no cost has been ruled out".into(),
            bound => format!("no program wins in fewer than {bound} actions"),
        };
        match level.index().targets.iter().find(|cell| !reached.borrow().contains(cell)) {
            Some(target) => format!("{ruled_out}, and none that was tried gets to the target at {target}"),
            None => {
                format!("{ruled_out}; each target was reached in some run, but no program won in all its timelines")
            }
        }
    }

    /// The most that a program may cost to be of interest, or `None` if the best can't be beaten.
    fn bound(&self) -> Option<u32> {
        let bound = self.best.as_ref().map_or(Some(u32::MAX), |best| best.cost.checked_sub(1))?;
        (bound >= self.lower_bound).then_some(bound)
    }

    /// Returns whether it was shown that no program beats the best.
    fn search(&mut self, obstacles: &Obstacles, ambition: Ambition) -> Result<bool, Error> {
        let mut solitaire = Solitaire::from_the_start(self.relaxed)?;
        for round in 0.. {
            solitaire.take_if(|_| self.best.is_some() || round > SCHEDULE.solitaire_rounds);
            if Solitaire::refutes(&mut solitaire, SCHEDULE.solitaire_share)? {
                return Ok(true);
            }
            let is_stuck = self.searches.iter().all(WideningSearch::is_retired);
            if round == SCHEDULE.head_start {
                let planners = self.raise_lower_bound().map_err(Error::from).and_then(|()| self.planners(obstacles));
                self.planners = self.unless_out_of_memory(planners)?.unwrap_or_default();
            } else if round > SCHEDULE.head_start && is_stuck && self.planners.is_empty() {
                break;
            }
            let haste = if self.is_best_without_rewinds { SCHEDULE.haste_with_spare_rewinds } else { 1 };
            let has_patience =
                |effort: u64, most: u64| self.best.is_none() || ambition == Ambition::Proof || effort <= most / haste;
            let [of_searches, of_planners] = self.in_vain;
            let planners_patience = if self.planners_lead {
                SCHEDULE.leading_planners_patience
            } else {
                SCHEDULE.trailing_planners_patience
            };
            let planners_go_on = has_patience(of_planners, planners_patience);
            // Where a proof is in sight, the planners take nothing from the searches.
            let is_near = self
                .best
                .as_ref()
                .is_some_and(|best| best.cost <= self.lower_bound.saturating_add(SCHEDULE.provable_gap));
            let of_all = of_searches + if is_near { 0 } else { of_planners };
            let searches_go_on = has_patience(of_all, SCHEDULE.searches_patience) && !is_stuck;
            if round > SCHEDULE.head_start && !searches_go_on && (!planners_go_on || self.planners.is_empty()) {
                return self.out_of_memory.take().filter(|_| is_stuck).map_or(Ok(false), |stop| Err(stop.into()));
            }
            let growth = if self.best.is_none() {
                SCHEDULE.haste_for_a_program
            } else {
                u64::from(self.planners_lead && !is_near)
            };
            let share = SCHEDULE.planners_share * (growth * round).max(1);
            if planners_go_on {
                self.turn_of_planners(share.min(SCHEDULE.planners_most_share))?;
            }
            if searches_go_on && (self.best.is_none() || ambition != Ambition::AnyProgram) {
                self.turn_of_simpler()?;
            }
            for turn in (0..self.searches.len()).filter(|_| searches_go_on) {
                if self.best.is_some() && ambition == Ambition::AnyProgram {
                    return Ok(self.bound().is_none());
                }
                if self.turn_of_search(turn)? {
                    return Ok(true);
                }
            }
        }
        self.out_of_memory.take().map_or(Ok(false), |stop| Err(stop.into()))
    }

    fn planners(&self, obstacles: &Obstacles) -> Result<Vec<Planner<'s>>, Error> {
        let (whole, start) = (self.validator.context.problem, self.validator.start);
        let mut planners = Planner::all(self.relaxed.problem, start, obstacles)?;
        // Those would walk into a door that a silenced signal shuts in the real world.
        if whole.restriction.silences_any() && whole.analysis.signals_can_obstruct() {
            planners.extend(Planner::all(whole, start, obstacles)?);
        }
        Ok(planners)
    }

    /// A search that outgrows the budget ends, and the others go on.
    fn unless_out_of_memory<T>(&mut self, result: Result<T, Error>) -> Result<Option<T>, Error> {
        match result {
            Err(Error::Stopped(stop @ Stop::Budget { .. })) => {
                self.out_of_memory = Some(stop);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Runs `job` beside what the searches hold, apart from the one numbered `own`.
    fn beside_searches<T>(
        &mut self,
        own: Option<usize>,
        job: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let others = self.searches.iter().enumerate().filter(|&(at, _)| Some(at) != own);
        let others = others.map(|(_, search)| search).chain(self.simpler.as_ref().map(|simpler| &simpler.search));
        let (held, meter) = (others.map(WideningSearch::bytes).sum(), self.context.meter);
        let result = meter.scoped(|| meter.hold(held).map_err(Error::from).and_then(|()| job(self)));
        self.unless_out_of_memory(result)
    }

    /// Returns whether no program beats the best.
    fn turn_of_search(&mut self, turn: usize) -> Result<bool, Error> {
        let Some(bound) = self.bound() else { return Ok(true) };
        if self.searches[turn].is_retired() {
            return Ok(false);
        }
        self.in_vain[0] += self.searches[turn].config.effort_per_turn;
        let finding =
            self.beside_searches(Some(turn), |this| this.searches[turn].advance(this.context, &this.prefix, bound))?;
        match finding {
            Some(Finding::Unfinished) => return Ok(false),
            Some(Finding::Refuted) => return Ok(true),
            _ => self.searches[turn].retire(),
        }
        let Some(Finding::Plan(plan)) = finding else { return Ok(false) };
        let whole = self.validator.context;
        match whole.meter.scoped(|| self.validator.validate(plan.into(), bound))? {
            Validity::Valid(found) => self.accept(found, false)?,
            Validity::Invalid(_) if self.context.problem.worlds != whole.problem.worlds => {
                // Robots can do more in the whole problem, so no configuration is lost, and `turn` stays in range.
                (self.context, self.searches) = (whole, searches_for(whole));
                self.prefix = Prefix::new(whole, self.validator.start)?;
            }
            Validity::Invalid(program) => {
                return Err(Error::Internal(format!("the search and the check disagree on:\n{program}")));
            }
        }
        Ok(self.bound().is_none())
    }

    /// It is dropped when it has nothing more to find, or has had its share.
    fn turn_of_simpler(&mut self) -> Result<(), Error> {
        let (Some(mut simpler), Some(bound)) = (self.simpler.take(), self.bound()) else { return Ok(()) };
        let (meter, was_out_of_memory) = (self.context.meter, self.out_of_memory.take());
        let finding =
            self.beside_searches(None, |_| meter.within(SCHEDULE.simpler_bytes, || simpler.advance(bound)))?;
        self.out_of_memory = was_out_of_memory;
        match finding {
            Some(Finding::Unfinished) => self.simpler = Some(simpler),
            Some(Finding::Plan(plan)) => {
                let validity = meter.scoped(|| self.validator.validate(plan.into(), bound));
                if let Some(Validity::Valid(found)) = self.unless_out_of_memory(validity)? {
                    self.accept(found, false)?;
                    self.simpler = Some(simpler);
                }
            }
            Some(Finding::Refuted) => {
                self.is_best_without_rewinds = self.best.as_ref().is_some_and(|best| !rewinds(&best.program));
            }
            Some(Finding::Exhausted) | None => {}
        }
        Ok(())
    }

    fn turn_of_planners(&mut self, share: u64) -> Result<(), Error> {
        let (weights, meter) = (self.planners.iter().map(Planner::weight).sum::<u64>(), self.context.meter);
        self.in_vain[1] += share;
        let mut waiting = std::mem::take(&mut self.planners);
        waiting.reverse();
        while let (Some(mut planner), Some(bound)) = (waiting.pop(), self.bound()) {
            // What a planner needs in one turn is little beside the margin that the searches keep.
            let offer = meter.scoped(|| planner.advance(share * planner.weight() / weights, bound));
            self.relaxed.reached.borrow_mut().extend(planner.reached());
            match self.unless_out_of_memory(offer.map_err(Error::from))? {
                Some(Offer::NothingYet) => {}
                Some(Offer::Proposal(proposal)) => {
                    let validity = meter.scoped(|| self.validator.validate(proposal, bound));
                    match self.unless_out_of_memory(validity)? {
                        Some(Validity::Valid(found)) => {
                            self.planners.iter_mut().chain(&mut waiting).for_each(|other| other.leads = false);
                            planner.leads = true;
                            self.accept(found, true)?;
                        }
                        _ => planner.reject(),
                    }
                }
                Some(Offer::GivesUp) | None => continue,
            }
            self.planners.push(planner);
        }
        Ok(())
    }

    fn accept(&mut self, found: Solution, was_planned: bool) -> Result<(), Stop> {
        let cost = found.cost;
        (self.on_better)(&found);
        let analysis = self.context.analysis;
        self.planners_lead = was_planned && (analysis.is_reactive() || !analysis.has_lone_robot());
        self.is_best_without_rewinds = false;
        (self.best, self.in_vain, self.out_of_memory) = (Some(found), [0; 2], None);
        self.searches.iter_mut().for_each(WideningSearch::restart);
        self.context.meter.announce(cost)
    }

    /// Bisects the range of costs, by whether the exact search refutes each at a glance.
    fn raise_lower_bound(&mut self) -> Result<(), Stop> {
        let context = self.context;
        let energy = action::starts(context.level).map(|start| start.energy).max().unwrap_or(0);
        let mut unrefuted = self.best.as_ref().map_or(energy, |best| best.cost);
        while self.lower_bound < unrefuted && !self.prefix.hides_memory {
            let bound = self.lower_bound.midpoint(unrefuted);
            let refutes = || widening::refutes(context, &self.prefix, bound, SCHEDULE.lower_bound_effort);
            if context.meter.scoped(refutes)? { self.lower_bound = bound + 1 } else { unrefuted = bound }
        }
        Ok(())
    }
}

fn rewinds(program: &Program) -> bool {
    let mut rewinds = false;
    walk(program.nodes(), &mut |node| rewinds |= node.kind == Construct::Act(Action::Rewind));
    rewinds
}

fn searches_for<'s>(context: &SearchContext) -> Vec<WideningSearch<'s>> {
    SearchConfig::all_for(context.analysis).into_iter().map(WideningSearch::new).collect()
}

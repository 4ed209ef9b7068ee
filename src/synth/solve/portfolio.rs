//! Runs several searches in turn, and lowers their bound each time that one finds a program.
//!
//! Turns are measured in effort, not in time, so the same level always gets the same answer.

use super::context::SearchContext;
use super::lanes::{LaneStatus, SearchLane};
use super::obstacles::Obstacles;
use super::opening::{Opening, Then};
use super::options::Ambition;
use super::outcome::{Outcome, Solution};
use super::planners::Planner;
use super::referee::{Referee, Ruling};
use super::search::{Search, SearchStatus};
use super::style::Style;
use crate::base::error::Error;
use crate::base::limits::{Advise, Phase, Stop};
use crate::maze::rules::action;

/// The effort of all, without a better program or a proof, after which the searches leave it at the best so far; and
/// the effort of their own after which the planners do.
const PATIENCE: u64 = 850_000;
const PLANNERS_PATIENCE: u64 = 400_000;
/// Small levels are settled in so many rounds, before the planners are even set up.
const HEAD_START: u64 = 4;
/// The longer there is no program, the less likely the searches are to find one, and the more the planners get.
const SHARE_PER_ROUND: u64 = 500;
const MOST_SHARE: u64 = 80_000;
/// The effort that each try at a lower bound gets.
const BOUND_EFFORT: u64 = 1000;

pub(super) struct Portfolio<'s> {
    referee: &'s Referee<'s>,
    opening: Opening,
    lanes: Vec<SearchLane<'s>>,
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
        referee: &'s Referee<'s>,
        obstacles: &Obstacles,
        ambition: Ambition,
        on_better: &'s mut dyn FnMut(&Solution),
    ) -> Result<Outcome, Error> {
        let context = referee.context;
        context.meter.report(Phase::Searching, None);
        let mut portfolio = Portfolio {
            referee,
            opening: Opening::run(context, referee.start, Then::Wait)?,
            lanes: SearchLane::all(context),
            planners: Vec::new(),
            best: None,
            lower_bound: 0,
            in_vain: [0; 2],
            planners_lead: false,
            out_of_memory: None,
            on_better,
        };
        let is_proved =
            portfolio.search(obstacles, ambition).map(|is_refuted| is_refuted && !portfolio.opening.hides_memory);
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
        let SearchContext { level, reached, .. } = self.referee.context;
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
        for round in 0.. {
            let is_stuck = self.lanes.iter().all(|lane| lane.is_retired);
            if round == HEAD_START {
                let planners = self
                    .raise_lower_bound()
                    .map_err(Error::from)
                    .and_then(|()| Planner::all(self.referee.context, self.referee.start, obstacles));
                self.planners = self.unless_out_of_memory(planners)?.unwrap_or_default();
            } else if round > HEAD_START && is_stuck && self.planners.is_empty() {
                break;
            }
            let has_patience =
                |effort: u64, most: u64| self.best.is_none() || ambition == Ambition::Proof || effort <= most;
            let [of_searches, of_planners] = self.in_vain;
            let planners_go_on = has_patience(of_planners, PLANNERS_PATIENCE / if self.planners_lead { 1 } else { 8 });
            let searches_go_on = has_patience(of_searches + of_planners, PATIENCE) && !is_stuck;
            if round > HEAD_START && !searches_go_on && (!planners_go_on || self.planners.is_empty()) {
                return self.out_of_memory.take().filter(|_| is_stuck).map_or(Ok(false), |stop| Err(stop.into()));
            }
            let share = SHARE_PER_ROUND * if self.best.is_none() || self.planners_lead { round } else { 1 };
            if planners_go_on {
                self.turn_of_planners(share.min(MOST_SHARE))?;
            }
            for turn in (0..self.lanes.len()).filter(|_| searches_go_on) {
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

    /// Runs `job` beside what the searches hold, apart from that of the lane `own`.
    fn beside_searches<T>(
        &mut self,
        own: Option<usize>,
        job: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let others = self.lanes.iter().enumerate().filter(|&(at, _)| Some(at) != own);
        let (held, meter) = (
            others.filter_map(|(_, lane)| lane.search.as_ref()).map(|search| search.bytes).sum(),
            self.referee.context.meter,
        );
        let result = meter.scoped(|| meter.hold(held).map_err(Error::from).and_then(|()| job(self)));
        self.unless_out_of_memory(result)
    }

    /// Returns whether no program beats the best.
    fn turn_of_search(&mut self, turn: usize) -> Result<bool, Error> {
        let Some(bound) = self.bound() else { return Ok(true) };
        if self.lanes[turn].is_retired {
            return Ok(false);
        }
        self.in_vain[0] += self.lanes[turn].share;
        let status = self
            .beside_searches(Some(turn), |this| this.lanes[turn].advance(this.referee.context, &this.opening, bound))?;
        match status {
            Some(LaneStatus::Unfinished) => return Ok(false),
            Some(LaneStatus::Refuted) => return Ok(true),
            _ => (self.lanes[turn].search, self.lanes[turn].is_retired) = (None, true),
        }
        let Some(LaneStatus::Proposes(proposal)) = status else { return Ok(false) };
        match self.referee.context.meter.scoped(|| self.referee.rule_on(proposal, bound))? {
            Ruling::Wins(found) => self.accept(found, false)?,
            Ruling::Fails(program) => {
                return Err(Error::Internal(format!("the search and the check disagree on:\n{program}")));
            }
            Ruling::IsNoShortcut => {}
        }
        Ok(self.bound().is_none())
    }

    fn turn_of_planners(&mut self, share: u64) -> Result<(), Error> {
        let (each, meter) = (share / self.planners.len().max(1) as u64, self.referee.context.meter);
        self.in_vain[1] += share;
        for mut planner in std::mem::take(&mut self.planners) {
            let Some(bound) = self.bound() else { break };
            // What a planner needs in one turn is little beside the margin that the searches keep.
            let status = meter.scoped(|| planner.advance(self.referee.context, each, bound));
            match self.unless_out_of_memory(status.map_err(Error::from))? {
                Some(LaneStatus::Unfinished) => {}
                Some(LaneStatus::Proposes(proposal)) => {
                    let ruling = meter.scoped(|| self.referee.rule_on(proposal, bound));
                    match self.unless_out_of_memory(ruling)? {
                        Some(Ruling::Wins(found)) => self.accept(found, true)?,
                        _ => planner.reject(),
                    }
                }
                _ => continue,
            }
            self.planners.push(planner);
        }
        Ok(())
    }

    fn accept(&mut self, found: Solution, was_planned: bool) -> Result<(), Stop> {
        let cost = found.cost;
        (self.on_better)(&found);
        let analysis = &self.referee.context.analysis;
        self.planners_lead = was_planned && (analysis.is_reactive() || !analysis.has_lone_robot());
        (self.best, self.in_vain, self.out_of_memory) = (Some(found), [0; 2], None);
        self.lanes.iter_mut().for_each(|lane| (lane.search, lane.is_retired) = (None, false));
        self.referee.context.meter.announce(cost)
    }

    /// Halves the range of costs, by whether the exact search refutes each at a glance.
    fn raise_lower_bound(&mut self) -> Result<(), Stop> {
        let context = self.referee.context;
        let energy = action::starts(context.level).map(|start| start.energy).max().unwrap_or(0);
        let mut unrefuted = self.best.as_ref().map_or(energy, |best| best.cost);
        while self.lower_bound < unrefuted && !self.opening.hides_memory {
            let bound = self.lower_bound.midpoint(unrefuted);
            let status = context.meter.scoped(|| {
                Search::new(context, self.opening.successors(context, bound)?, bound, Style::EXACT).run(BOUND_EFFORT)
            })?;
            if matches!(status, SearchStatus::Refuted) { self.lower_bound = bound + 1 } else { unrefuted = bound }
        }
        Ok(())
    }
}

//! The searches that take turns, each behind the same face.

use rustc_hash::FxHashSet;

use super::context::SearchContext;
use super::errands::{Annealer, Outset};
use super::obstacles::Obstacles;
use super::opening::Opening;
use super::parting::{Parted, Parting};
use super::plan::{self, Piece, Plan};
use super::policy::{MOST_REMEMBERED, Policy};
use super::search::{Search, SearchStatus};
use super::style::{PLAIN, Style};
use crate::error::Error;
use crate::game::Game;
use crate::geometry::Cell;
use crate::lang::Program;
use crate::limits::Stop;
use crate::rules::action;

const NARROW: Style = Style { width: Some(1), ..Style::EXACT };
const CURIOUS: Style = Style { is_curious: true, minds_ticks: true, time_forks: 0, ..NARROW };
/// A narrow search that fails at this width leaves the rest to the exact one.
const WIDEST: u32 = 1 << 16;
/// A policy is found in one go, so this bounds its time too.
const MOST_POLICY_BYTES: usize = 256 << 20;

/// A plan that has yet to be checked.
pub(super) struct Proposal {
    pub plan: Plan,
    /// Its cost and the cells that it touches, if its runs are too many to go through one by one.
    pub measured: Option<(u32, FxHashSet<Cell>)>,
}

pub(super) enum LaneStatus {
    Unfinished,
    Proposes(Proposal),
    /// No program wins within the bound.
    Refuted,
    /// It has nothing more to try at this bound.
    Exhausted,
}

/// A search action by action, which can prove.
pub(super) struct SearchLane<'s> {
    style: Style,
    pub share: u64,
    /// `None` until it is started at the present bound and width.
    pub search: Option<Search<'s>>,
    pub is_retired: bool,
}

impl<'s> SearchLane<'s> {
    /// The first leaves nothing out; the others find sooner.
    pub fn all(context: &SearchContext) -> Vec<SearchLane<'s>> {
        let mut styles =
            vec![(Style::EXACT, 4000), (Style { heuristic_weight: PLAIN * 3, commits: true, ..NARROW }, 500)];
        if context.analysis.is_reactive() {
            styles.extend([
                (NARROW, 1000),
                (CURIOUS, 1500),
                (Style { time_forks: 1, ..CURIOUS }, 700),
                (Style { minds_ticks: false, time_forks: 1, ..CURIOUS }, 700),
            ]);
            if !context.analysis.has_lone_robot() {
                styles.push((Style { width: None, is_curious: true, is_direct: true, ..Style::EXACT }, 2000));
            }
        } else {
            styles.push((Style { heuristic_weight: PLAIN + 2, ..NARROW }, 1500));
        }
        styles.into_iter().map(|(style, share)| SearchLane { style, share, search: None, is_retired: false }).collect()
    }

    pub fn advance(
        &mut self,
        context: &'s SearchContext<'s>,
        opening: &Opening,
        bound: u32,
    ) -> Result<LaneStatus, Error> {
        let search = match &mut self.search {
            Some(search) => search,
            none => none.insert(Search::new(context, opening.successors(context, bound)?, bound, self.style)),
        };
        Ok(match (search.run(self.share)?, self.style.width) {
            (SearchStatus::Unfinished, _) => LaneStatus::Unfinished,
            (SearchStatus::Refuted, _) => LaneStatus::Refuted,
            (SearchStatus::TooNarrow, Some(width @ ..WIDEST)) => {
                (self.search, self.style.width) = (None, Some(2 * width));
                LaneStatus::Unfinished
            }
            (SearchStatus::TooNarrow | SearchStatus::Inconclusive, _) => LaneStatus::Exhausted,
            (SearchStatus::Found, _) => {
                let first = opening.successors(context, bound)?.map_or_else(Vec::new, |successors| successors.parts);
                LaneStatus::Proposes(Proposal { plan: plan::extract(search, &first)?.into(), measured: None })
            }
        })
    }
}

/// A search that suits large levels of some kind, and only proposes.
pub(super) enum Planner<'s> {
    Policies { remembered: usize },
    Errands { annealer: Box<Annealer<'s>>, parting: Option<Parting> },
}

impl<'s> Planner<'s> {
    /// Those that apply to the rest of the program `start`.
    pub fn all(context: &SearchContext<'s>, start: &Program, obstacles: &Obstacles) -> Result<Vec<Planner<'s>>, Error> {
        let SearchContext { level, meter, .. } = *context;
        let (mut planners, mut outsets) = (Vec::new(), Vec::new());
        if start.nodes().is_empty() {
            planners.extend((!level.index().bits.is_empty()).then_some(Planner::Policies { remembered: 0 }));
            let may_be_copied = level.index().starts.len() == 1 && context.analysis.has_copies();
            for wants_copies in [false].into_iter().chain(may_be_copied.then_some(true)) {
                let mut parted = Parted::default();
                let parting =
                    Parting::find(level, (action::starts(level).collect(), 0), wants_copies, &mut parted, meter)?;
                let targets = level.index().targets.iter().copied().filter(|cell| !parted.visited.contains(cell));
                let outset = Outset { robots: parted.robots, targets: targets.collect(), ..Outset::default() };
                outsets.extend(parting.map(|parting| (outset, Some(parting))));
            }
        } else {
            outsets.extend(Game::running(level, start, meter)?.map(|game| (Outset::of_game(&game), None)));
        }
        for (outset, parting) in outsets {
            let annealer = Annealer::new(level, outset, &|cell| obstacles.can_be_reached(cell), meter)?;
            planners.extend(annealer.map(|annealer| Planner::Errands { annealer: Box::new(annealer), parting }));
        }
        Ok(planners)
    }

    pub fn advance(&mut self, context: &SearchContext, share: u64, bound: u32) -> Result<LaneStatus, Stop> {
        let SearchContext { level, meter, .. } = *context;
        match self {
            Planner::Policies { remembered: MOST_REMEMBERED.. } => Ok(LaneStatus::Exhausted),
            Planner::Policies { remembered } => meter.within(MOST_POLICY_BYTES, || {
                *remembered += 1;
                let Some(policy) = Policy::find(level, *remembered, meter)? else {
                    return Ok(if *remembered < level.index().bits.len() {
                        LaneStatus::Unfinished
                    } else {
                        LaneStatus::Exhausted
                    });
                };
                *remembered = MOST_REMEMBERED;
                let measured = Some((policy.cost(meter)?, policy.touched()));
                Ok(LaneStatus::Proposes(Proposal { plan: policy.plan(), measured }))
            }),
            Planner::Errands { annealer, parting } => {
                let found = annealer.run(share, bound, meter)?;
                context.reached.borrow_mut().extend(&annealer.reached);
                let Some(mut courses) = found.map(Vec::into_iter) else {
                    return Ok(if annealer.is_out_of_patience() {
                        LaneStatus::Exhausted
                    } else {
                        LaneStatus::Unfinished
                    });
                };
                let pieces: Vec<_> = match parting {
                    Some(parting) => parting.followed_by(&mut courses),
                    None => courses.flatten().map(Piece::Act).collect(),
                };
                Ok(LaneStatus::Proposes(Proposal { plan: pieces.into(), measured: None }))
            }
        }
    }

    /// Tells it that its proposal failed the check.
    pub fn reject(&mut self) {
        if let Planner::Errands { annealer, .. } = self {
            annealer.reject();
        }
    }
}

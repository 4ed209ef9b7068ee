//! The searches action by action that take turns, and what a turn comes to.

use rustc_hash::FxHashSet;

use super::context::SearchContext;
use super::opening::Opening;
use super::plan::{self, Plan};
use super::search::{Search, SearchStatus};
use super::style::{PLAIN, Style};
use crate::base::error::Error;
use crate::maze::geometry::Cell;

const NARROW: Style = Style { width: Some(1), ..Style::EXACT };
const CURIOUS: Style = Style { is_curious: true, minds_ticks: true, time_forks: 0, ..NARROW };
/// A narrow search that fails at this width leaves the rest to the exact one.
const WIDEST: u32 = 1 << 16;

/// A plan that has yet to be checked.
pub(super) struct Proposal {
    pub plan: Plan,
    /// Its cost and the cells that it touches, if its runs are too many to go through one by one.
    pub measured: Option<(u32, FxHashSet<Cell>)>,
}

impl From<Plan> for Proposal {
    fn from(plan: Plan) -> Proposal {
        Proposal { plan, measured: None }
    }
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
                LaneStatus::Proposes(Plan::from(plan::extract(search, &first)?).into())
            }
        })
    }
}

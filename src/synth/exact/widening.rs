//! Iterative widening: a search that has failed only for being narrow starts again at twice the width.

use super::config::SearchConfig;
use super::context::SearchContext;
use super::extract;
use super::prefix::Prefix;
use super::search::{Search, SearchStatus};
use crate::base::error::Error;
use crate::base::limits::Stop;
use crate::synth::plan::Plan;

/// What a turn of a search comes to.
pub(crate) enum Finding {
    Unfinished,
    Plan(Plan),
    /// No program wins within the bound.
    Refuted,
    /// It has nothing more to try at this bound.
    Exhausted,
}

/// The search in one configuration, which takes turns with others.
pub(crate) struct WideningSearch<'s> {
    pub config: SearchConfig,
    /// `None` until it is started at the present bound and width.
    search: Option<Search<'s>>,
    is_retired: bool,
}

impl<'s> WideningSearch<'s> {
    pub fn new(config: SearchConfig) -> WideningSearch<'s> {
        WideningSearch { config, search: None, is_retired: false }
    }

    /// Takes one turn. `context`, `prefix` and `bound` must be the same until it is restarted.
    pub fn advance(&mut self, context: &'s SearchContext<'s>, prefix: &Prefix, bound: u32) -> Result<Finding, Error> {
        let search = match &mut self.search {
            Some(search) => search,
            none => none.insert(Search::new(context, prefix.successors(context, bound)?, bound, self.config)),
        };
        Ok(match (search.run(self.config.effort_per_turn)?, self.config.width) {
            (SearchStatus::Unfinished, _) => Finding::Unfinished,
            (SearchStatus::Refuted, _) => Finding::Refuted,
            (SearchStatus::TooNarrow, Some(width)) if width < self.config.widest => {
                (self.search, self.config.width) = (None, Some(2 * width));
                Finding::Unfinished
            }
            (SearchStatus::TooNarrow | SearchStatus::Inconclusive, _) => Finding::Exhausted,
            (SearchStatus::Found, _) => {
                let first = prefix.successors(context, bound)?.map_or_else(Vec::new, |successors| successors.parts);
                Finding::Plan(extract::extract(search, &first)?.into())
            }
        })
    }

    /// Forgets all but its width.
    pub fn restart(&mut self) {
        (self.search, self.is_retired) = (None, false);
    }

    pub fn retire(&mut self) {
        (self.search, self.is_retired) = (None, true);
    }

    pub fn is_retired(&self) -> bool {
        self.is_retired
    }

    pub fn bytes(&self) -> usize {
        self.search.as_ref().map_or(0, |search| search.bytes)
    }
}

/// Whether so much `effort` shows that no program which begins with `prefix` wins within `bound`.
pub(crate) fn refutes(context: &SearchContext, prefix: &Prefix, bound: u32, effort: u64) -> Result<bool, Stop> {
    let mut search = Search::new(context, prefix.successors(context, bound)?, bound, SearchConfig::EXACT);
    Ok(matches!(search.run(effort)?, SearchStatus::Refuted))
}

//! The exact search on a simpler level: the same, without its rewinds.
//!
//! While a robot can still go back, every read of a box or a door is open, and the search drowns in scenarios. A program
//! that wins without rewinds wins with them, so this search finds it as fast as if the level had none. Its refutations
//! prove nothing about the level itself.

use crate::base::error::Error;
use crate::maze::lang::Program;
use crate::synth::exact::config::SearchConfig;
use crate::synth::exact::context::SearchContext;
use crate::synth::exact::prefix::Prefix;
use crate::synth::exact::widening::{Finding, WideningSearch};

pub(super) struct SimplerSearch<'s> {
    context: &'s SearchContext<'s>,
    prefix: Prefix,
    pub search: WideningSearch<'s>,
    /// The bound at which it was started.
    bound: u32,
}

impl<'s> SimplerSearch<'s> {
    pub fn new(context: &'s SearchContext<'s>, start: &Program) -> Result<SimplerSearch<'s>, Error> {
        let (prefix, search) = (Prefix::new(context, start)?, WideningSearch::new(SearchConfig::EXACT));
        Ok(SimplerSearch { context, prefix, search, bound: u32::MAX })
    }

    pub fn advance(&mut self, bound: u32) -> Result<Finding, Error> {
        if std::mem::replace(&mut self.bound, bound) != bound {
            self.search.restart();
        }
        self.search.advance(self.context, &self.prefix, bound)
    }
}

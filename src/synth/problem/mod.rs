//! What a search for a program is asked, and what it can answer.

pub(crate) mod mechanism;
pub(crate) mod options;
pub(crate) mod outcome;
pub(crate) mod restriction;

use crate::base::limits::{Meter, Stop};
use crate::maze::analysis::Analysis;
use crate::maze::level::Level;
use restriction::{Restriction, World, Worlds};

/// To win in some of the worlds of a restriction.
pub(crate) struct Problem<'a> {
    pub restriction: &'a Restriction,
    pub worlds: Worlds,
    /// The level as it is in the most permissive of those worlds. What robots can't do here, they can't do in any.
    pub level: &'a Level,
    /// Of that level, so it holds in all of them too.
    pub analysis: Analysis,
    pub meter: &'a Meter,
}

impl<'a> Problem<'a> {
    /// The problem as it was asked.
    pub fn whole(restriction: &'a Restriction, meter: &'a Meter) -> Result<Problem<'a>, Stop> {
        let level = restriction.level_in(World::Real);
        let worlds = if restriction.is_empty() { World::Real.into() } else { Worlds::BOTH };
        Ok(Problem { restriction, worlds, level, analysis: Analysis::new(level, None, meter)?, meter })
    }

    /// To win the deprived world alone. Every solution of the whole problem solves this one at no higher cost, so a
    /// proof about this one holds for that. It is the easier to search, since robots can do less in it.
    pub fn relaxed(restriction: &'a Restriction, meter: &'a Meter) -> Result<Problem<'a>, Stop> {
        if restriction.is_empty() {
            return Problem::whole(restriction, meter);
        }
        let level = restriction.level_in(World::Deprived);
        let mut analysis = Analysis::new(level, None, meter)?;
        analysis.confine(|cell| !restriction.is_off_limits(cell), restriction.allows_going_back(), meter)?;
        Ok(Problem { restriction, worlds: World::Deprived.into(), level, analysis, meter })
    }
}

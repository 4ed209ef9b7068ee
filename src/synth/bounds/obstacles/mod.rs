//! Proves, with no search over programs, that every program has a timeline which it loses, or has none that it wins.
//!
//! | module | shows |
//! | --- | --- |
//! | `flood`, `arrivals` | where and when robots can be in any timeline, given a *premise* about the world |
//! | `rooms`, `supply` | that a door takes more selves or boxes at one tick than there can be |
//! | `threats` | that robots which keep to those places can't make a paradox, so that some timeline exists |
//! | `witness` | that the timeline in which nothing causes itself misses a target, for some values of the hidden bits |
//! | `secrets` | that a robot must step where a hidden bit matters before word of that bit can reach it |
//!
//! With the empty premise, a target out of reach means that no timeline is won. Any other premise speaks of only some
//! timelines, and a program may rule those out by a paradox. So it proves nothing until `threats` has found none.

// A module imports only those above it.
mod flood;
mod rooms;

mod supply;

mod arrivals;

mod threats;
mod wording;

mod secrets;

mod witness;

use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::Cell;
use crate::maze::rules::facts::Fact;
use crate::maze::rules::terrain::{self, Condition};
use crate::synth::problem::Problem;
use arrivals::Arrivals;
use flood::Premise;

/// What holds of every won timeline of a problem.
pub(crate) struct Obstacles<'l> {
    arrivals: Arrivals<'l>,
    /// Whether it is about programs, which must win all timelines, and not about a game, which makes one.
    is_blind: bool,
}

impl<'l> Obstacles<'l> {
    /// With `is_blind`, the robots know of hidden bits only what they see.
    pub fn new(problem: &'l Problem<'l>, is_blind: bool) -> Result<Obstacles<'l>, Stop> {
        let (level, mut premise) = (problem.level, Premise::default());
        // Where nothing reacts, each value of a bit has its timeline, and a robot that can't see the bit acts alike in
        // both. So the first time that it steps where the bit matters, one of them is lost.
        if is_blind && !problem.analysis.is_reactive() && !level.bumps() {
            premise.unseen.extend(level.index().bits.keys());
            for &cell in &level.index().doors {
                if let Condition::When(Fact::Bit { bit }, _) = terrain::looks_closed(level, cell, 0) {
                    premise.unseen.remove(&bit);
                }
            }
        }
        Obstacles::under(problem, premise, is_blind)
    }

    /// For a game, whose hidden `bits` are fixed.
    pub fn of_game(problem: &'l Problem<'l>, bits: impl Iterator<Item = (u32, bool)>) -> Result<Obstacles<'l>, Stop> {
        let mut premise = Premise::default();
        bits.for_each(|(bit, value)| premise.fix(bit, value));
        Obstacles::under(problem, premise, false)
    }

    fn under(problem: &'l Problem<'l>, premise: Premise, is_blind: bool) -> Result<Obstacles<'l>, Stop> {
        let arrivals = Arrivals::new(problem, premise)?;
        problem.meter.hold(arrivals.flood.bytes())?;
        Ok(Obstacles { arrivals, is_blind })
    }

    pub fn can_be_reached(&self, cell: Cell) -> bool {
        self.arrivals.flood.stood.contains_key(&cell)
    }

    /// Why no program wins, or no keys, as a sentence in lower case with no full stop.
    pub fn proof(&self, meter: &Meter) -> Result<Option<String>, Stop> {
        match self.arrivals.missed_target() {
            Some(target) => wording::out_of_reach(&self.arrivals, target).map(Some),
            None if self.is_blind => meter.scoped(|| witness::lost_timeline(self.arrivals.problem)),
            None => Ok(None),
        }
    }
}

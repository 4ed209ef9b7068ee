//! The order in which a pass takes its moves. Each is a topological order: it sees every way into a move before it
//! takes that move.

use super::over_approximation::{Generations, OverApproximation};
use crate::maze::geometry::Tick;
use crate::maze::rules::action::Move;

pub(super) enum Schedule<'s> {
    /// By falling energy, which works for any level.
    ByEnergy,
    /// By rising tick. It is only for robots that never go back, but then the past is known when they read it.
    ByTick,
    /// By rising tick, with guesses in place of the selves that rewind.
    OverApproximation(OverApproximation),
    /// By rewinds left and then by energy, so that each self is done before the next begins.
    BySelf(Generations<'s>),
    /// By falling energy through a past whose facts are known, and after its last tick by rising tick.
    AfterPast { horizon: Tick },
}

const _: () = assert!(crate::base::bounds::ENERGY < 1 << 30, "a round's number keeps energy in 30 bits");

impl Schedule<'_> {
    #[inline]
    pub fn round_of(&self, &Move { state, .. }: &Move) -> i64 {
        match self {
            Schedule::ByTick | Schedule::OverApproximation(_) => state.tick,
            Schedule::AfterPast { horizon } if state.tick > *horizon => state.tick,
            Schedule::ByEnergy | Schedule::AfterPast { .. } => -i64::from(state.energy),
            Schedule::BySelf(_) => -(i64::from(state.rewinds) << 30 | i64::from(state.energy)),
        }
    }

    /// Whether the moves of `tick` are one round, which comes after all those of earlier ticks.
    #[inline]
    pub fn goes_by_tick(&self, tick: Tick) -> bool {
        match self {
            Schedule::ByTick | Schedule::OverApproximation(_) => true,
            Schedule::AfterPast { horizon } => tick > *horizon,
            Schedule::ByEnergy | Schedule::BySelf(_) => false,
        }
    }
}

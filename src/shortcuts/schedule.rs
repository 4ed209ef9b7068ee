//! The order in which a pass takes its moves. Each order sees every way into a move before it takes that move.

use super::survey::{Generations, Survey};
use crate::rules::action::Move;

pub(super) enum Schedule<'s> {
    /// By falling energy, which works for any level.
    ByEnergy,
    /// By rising tick. It is only for robots that never go back, but then the past is known when they read it.
    ByTick,
    /// By rising tick, with guesses in place of the selves that rewind.
    Survey(Survey),
    /// By rewinds left and then by energy, so that each self is done before the next begins.
    BySelf(Generations<'s>),
}

const _: () = assert!(crate::bounds::ENERGY < 1 << 30, "a round's number keeps energy in 30 bits");

impl Schedule<'_> {
    #[inline]
    pub fn round_of(&self, &Move { state, .. }: &Move) -> i64 {
        match self {
            Schedule::ByEnergy => -i64::from(state.energy),
            Schedule::ByTick | Schedule::Survey(_) => state.tick,
            Schedule::BySelf(_) => -(i64::from(state.rewinds) << 30 | i64::from(state.energy)),
        }
    }

    pub fn goes_by_tick(&self) -> bool {
        matches!(self, Schedule::ByTick | Schedule::Survey(_))
    }
}

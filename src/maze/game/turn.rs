//! What a game remembers of each action.

use rpds::RedBlackTreeMapSync;

use super::incremental::Change;
use crate::engine::play::accounts::Entry;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::ActionOutcome;
use crate::maze::rules::action::State;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::{Ending, Step};

/// What a game holds for each action, by a cautious estimate. Half of it is for the changes to the ledger.
pub(super) const ACTION_BYTES: usize = 1024;

/// The part of a game that is small, or seldom changes, so that each action can keep all of it for `undo`.
#[derive(Clone)]
pub(super) struct Standing {
    pub robot: State,
    pub ending: Option<Ending>,
    /// How many times the robot has gone back in time.
    pub generation: u32,
    /// How many of those times it only stayed on a time gate.
    pub stays: u32,
    /// The earliest tick at which each target has been stood on.
    pub first_hits: RedBlackTreeMapSync<Cell, Tick>,
}

/// One action as it was lived, with all that is needed to take it back.
pub(super) struct LivedAction {
    pub step: Step,
    pub outcome: ActionOutcome,
    /// The assumptions that a read took up.
    pub assumed: Vec<Claim>,
    pub before: Standing,
    pub entry: Entry<Fact>,
    pub changes: Vec<Change>,
}

impl LivedAction {
    pub fn jumps_in_time(&self) -> bool {
        self.step.landing().1 != self.step.tick
    }
}

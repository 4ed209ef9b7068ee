//! What a game remembers of each action and each read.

use rpds::RedBlackTreeMapSync;

use super::incremental::Checkpoint;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::ActionOutcome;
use crate::maze::rules::action::State;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::{Ending, Step};

/// What a game holds for each action, by a cautious estimate.
pub(super) const ACTION_BYTES: usize = 1024;

/// The answer that a fact got when it was first read.
#[derive(Clone, Copy)]
pub(super) struct KeptAnswer {
    pub value: bool,
    /// The index of the action that read it.
    pub reader: usize,
}

/// The part of a game that is small, or seldom changes, so that each action can keep all of it for `undo`.
#[derive(Clone)]
pub(super) struct Standing {
    pub robot: State,
    pub ending: Option<Ending>,
    /// How many times the robot has gone back in time.
    pub generation: u32,
    /// How many of those times it only stayed on a time gate.
    pub stays: u32,
    /// Exactly the kept answers that the events don't bear out, each with the action that made it so, if one did.
    pub debts: RedBlackTreeMapSync<Fact, Option<usize>>,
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
    pub first_reads: Vec<Fact>,
    pub checkpoints: Vec<Checkpoint>,
}

impl LivedAction {
    pub fn jumps_in_time(&self) -> bool {
        self.step.landing().1 != self.step.tick
    }
}

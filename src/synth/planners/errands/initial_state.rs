//! Where a plan begins.

use crate::maze::game::Game;
use crate::maze::geometry::Cell;
use crate::maze::rules::action::State;
use crate::maze::rules::facts::{Claim, WorldEvent};

#[derive(Clone, Default)]
pub(crate) struct InitialState {
    /// Robots that can be steered apart, each with the actions that it has already taken.
    pub robots: Vec<(State, u32)>,
    /// The targets that are still to be reached.
    pub targets: Vec<Cell>,
    pub events: Vec<WorldEvent>,
    /// What has been read, and must stay true or come true.
    pub kept: Vec<Claim>,
    /// The hidden bits that the planner may know.
    pub bits: Vec<(u32, bool)>,
    /// Whether a read may count on what its robot does later. A program can't: without that, the run would be lost.
    pub allows_debts: bool,
    /// Whether a timeline may be lost if it contradicts itself, so that the plan has branches that never run.
    pub allows_paradoxes: bool,
    /// Whether a time gate may only be taken forwards.
    pub keeps_tick_order: bool,
    /// Whether the robot may turn on the spot only where a compass move does that, by bumping into a box.
    pub turns_only_to_boxes: bool,
}

impl InitialState {
    /// The rest of `game`, with its hidden bits unknown.
    pub fn of_game(game: &Game) -> InitialState {
        let level = game.level();
        InitialState {
            robots: vec![(game.robot(), game.actions_taken() as u32)],
            targets: level.index().targets.iter().copied().filter(|&cell| !game.has_reached(cell)).collect(),
            events: game.events().collect(),
            kept: game.kept_answers().collect(),
            ..InitialState::default()
        }
    }
}

//! What a planner needs to know to go on with a game.

use super::Game;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::maze::geometry::Cell;
use crate::maze::lang::machine::Machine;
use crate::maze::lang::{Idle, Program};
use crate::maze::level::Level;
use crate::maze::rules::action::{self, Source, State};
use crate::maze::rules::facts::{Claim, WorldEvent};

impl Game {
    /// The game in which `program` is run to the end of its text with nothing assumed, if the level can be played
    /// and the robot gets so far.
    pub(crate) fn running(level: &Level, program: &Program, meter: &Meter) -> Result<Option<Game>, Error> {
        let Ok(mut game) = Game::new(level, []) else { return Ok(None) };
        let (mut machine, mut control) = (Machine::new(program.code()), game.robot().control);
        while let Ok(moved) = action::begin(level, &mut machine, State { control, ..game.robot() }, meter)? {
            match moved.source {
                _ if game.is_over() => break,
                Source::Idle(why) => return Ok((why == Idle::Finished).then_some(game)),
                Source::Statement(_) => game.advance(moved.action, &[], meter)?,
            }
            control = moved.state.control;
        }
        Ok(None)
    }

    pub(crate) fn robot(&self) -> State {
        self.now.robot
    }

    pub(crate) fn actions_taken(&self) -> usize {
        self.actions.len()
    }

    pub(crate) fn has_reached(&self, target: Cell) -> bool {
        self.now.first_hits.contains_key(&target)
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = WorldEvent> {
        self.ledger.events().into_iter()
    }

    pub(crate) fn kept_answers(&self) -> impl Iterator<Item = Claim> {
        self.accounts.all_kept().map(|(fact, kept)| Claim { fact, value: kept.value })
    }
}

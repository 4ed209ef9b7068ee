//! How a game stands.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Game;
use super::debt::Debt;
use crate::maze::geometry::{Cell, Heading, Tick};
use crate::maze::timeline::Ending;

/// Whether a game agrees with itself, or still can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum GameStatus {
    /// There is no debt.
    Consistent,
    /// There are debts, and none is known to be hopeless.
    Owing,
    /// It is certain that no further actions pay every debt.
    Broken,
}

impl fmt::Display for GameStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            GameStatus::Consistent => "consistent",
            GameStatus::Owing => "owing",
            GameStatus::Broken => "broken",
        })
    }
}

/// A game's status and debts, and its robot as it is after any jump.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GameState {
    /// Whether the game agrees with itself, or still can.
    pub status: GameStatus,
    /// Whether the robot has crashed, is spent, has left the world, or is at the deadline.
    pub over: bool,
    /// Whether the game is over with no debt and no crash, and every target has been stood on.
    pub won: bool,
    /// Whether every target has been stood on, with no debt and no crash. The game need not be over, unless it has no target.
    #[serde(default)]
    pub solved: bool,
    /// How the robot left the world, once the game is over.
    pub ending: Option<Ending>,
    /// Every debt, the earliest tick first.
    pub debts: Vec<Debt>,
    /// How many actions have been taken.
    pub actions: usize,
    /// The robot's tick.
    pub tick: Tick,
    /// Its cell.
    pub cell: Cell,
    /// The way it faces.
    pub heading: Heading,
    /// Whether it holds a box.
    pub holding: bool,
    /// The energy that it has left.
    pub energy: u32,
    /// The rewinds that it has left.
    pub rewinds: u32,
    /// How many targets have not been stood on at any tick.
    pub targets_left: usize,
}

impl Game {
    /// Whether the game agrees with itself, or still can.
    pub fn status(&self) -> GameStatus {
        if !self.accounts.has_debts() {
            GameStatus::Consistent
        } else if self.accounts.owed().any(|fact| self.is_hopeless(fact)) {
            GameStatus::Broken
        } else {
            GameStatus::Owing
        }
    }

    /// The status, the debts and the robot, all at once.
    pub fn state(&self) -> GameState {
        let robot = &self.now.robot;
        GameState {
            status: self.status(),
            over: self.is_over(),
            won: self.is_won(),
            solved: self.is_solved(),
            ending: self.now.ending,
            debts: self.debts(),
            actions: self.actions.len(),
            tick: robot.tick,
            cell: robot.cell,
            heading: robot.heading,
            holding: robot.holding,
            energy: robot.energy,
            rewinds: robot.rewinds,
            targets_left: self.level().index().targets.len() - self.now.first_hits.size(),
        }
    }
}

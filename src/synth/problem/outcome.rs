//! What a search for a program comes to.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::base::limits::Stop;
use crate::maze::geometry::Cell;
use crate::maze::lang::Program;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action;

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "outcome", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// A program wins.
    Solved(Solution),
    /// It is proved that no program wins with the level's energy.
    Impossible,
    /// None of the programs that the search can try wins, but there are others. It leaves out those that steer more
    /// than 8 groups of robots apart at once, fork more than 300 times in a row, or call functions that the start of a
    /// hint defines differently for different robots.
    Undecided,
}

impl Outcome {
    /// The solution, if one was found.
    pub fn solution(&self) -> Option<&Solution> {
        match self {
            Outcome::Solved(solution) => Some(solution),
            Outcome::Impossible | Outcome::Undecided => None,
        }
    }
}

/// A program that [`check`](crate::check) has confirmed to win, and what it tells the level's designer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Solution {
    /// The program.
    pub program: Program,
    /// The most actions that a robot takes before its program ends or it leaves the world, over all timelines.
    pub cost: u32,
    /// Whether it is proved that no program wins at a lower cost.
    #[serde(rename = "minimal")]
    pub is_minimal: bool,
    /// It is proved that no program wins at a lower cost than this.
    #[serde(default)]
    pub lower_bound: u32,
    /// The most energy that the level gives a robot.
    pub energy: u32,
    /// The tiles that no robot stands on, looks at or reaches for, even in a branch that never runs, in reading
    /// order. Floor, walls and lava are left out.
    pub unused: Vec<Cell>,
    /// The limit that ended the search for a cheaper program, if one did.
    pub stopped: Option<Stop>,
}

impl Solution {
    /// A win of which no more is known than its cost and the cells that it has `touched`.
    pub(crate) fn new(level: &Level, program: Program, cost: u32, touched: &FxHashSet<Cell>) -> Solution {
        let is_plain = |tile| matches!(tile, Tile::Start { .. } | Tile::Floor | Tile::Wall | Tile::Lava | Tile::Target);
        let unused = level.cells().filter(|&(cell, tile)| !is_plain(tile) && !touched.contains(&cell));
        let (energy, unused) = (most_energy(level), unused.map(|(cell, _)| cell).collect());
        Solution { program, cost, is_minimal: cost == 0, lower_bound: 0, energy, unused, stopped: None }
    }
}

pub(crate) fn most_energy(level: &Level) -> u32 {
    action::starts(level).map(|start| start.energy).max().unwrap_or(0)
}

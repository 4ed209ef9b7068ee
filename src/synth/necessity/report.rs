//! What an audit comes to.

use serde::{Deserialize, Serialize};

use crate::base::limits::Stop;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::synth::problem::mechanism::Mechanism;
use crate::synth::problem::outcome::{Outcome, Solution, most_energy};

/// The audit of a level. See [`shortcuts`](super::shortcuts).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Shortcuts {
    /// The cheapest win that is known, which may be the level's own solution, or that there is none. Unless a win is
    /// known, there are no `needs`.
    pub whole: Outcome,
    /// One for going back in time, for the last rewind, and for each signal, each box, and each sort of portal, time
    /// tile and timed door, as far as the level has them.
    pub needs: Vec<Need>,
    /// How the level's own solution does, if it has one.
    #[serde(default)]
    pub own: Option<OwnSolution>,
    /// A win that costs less than that solution, if one was found.
    #[serde(default)]
    pub cheaper: Option<CheaperWin>,
    /// The plain floor that none of the wins found stands on, looks at or reaches for, in reading order. There is no
    /// list if no win is known, or a limit kept one from being followed through all its runs.
    #[serde(default)]
    pub unused_floor: Option<Vec<Cell>>,
}

/// How the solution that came with a level does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct OwnSolution {
    /// Why it is not known to win, as a sentence in lower case with no full stop. Then there are no figures.
    pub flaw: Option<String>,
    /// The most actions that a robot takes, over all timelines. There is none if a limit came first.
    pub cost: Option<u32>,
    /// The most energy that the level gives a robot, less that cost.
    pub spare_energy: Option<u32>,
    /// It still wins if the deadline is so many ticks earlier. There is none if the level has no deadline.
    pub spare_ticks: Option<Tick>,
}

impl OwnSolution {
    pub(super) fn flawed(flaw: String) -> OwnSolution {
        OwnSolution { flaw: Some(flaw), cost: None, spare_energy: None, spare_ticks: None }
    }

    pub(super) fn set_cost(&mut self, cost: Option<u32>, level: &Level) {
        (self.cost, self.spare_energy) = (cost, cost.map(|cost| most_energy(level).saturating_sub(cost)));
    }
}

/// A program that wins at a lower cost than the level's own solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CheaperWin {
    /// The program.
    pub program: Program,
    /// Its cost.
    pub cost: u32,
    /// The `name` of each mechanism that it is known to do without.
    pub skips: Vec<String>,
}

/// Whether one mechanism is needed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Need {
    /// The mechanism.
    pub mechanism: Mechanism,
    /// What it is called in the level, such as "more than 2 rewinds". The wording may change between versions.
    pub name: String,
    /// True by a proof, false by a `shortcut`, and otherwise unknown.
    #[serde(rename = "needed")]
    pub is_needed: Option<bool>,
    /// A program that wins without it.
    pub shortcut: Option<Solution>,
    /// Why it is needed, if a sentence can say so.
    pub obstacle: Option<String>,
    /// The limit that left it unknown, if one did.
    pub stopped: Option<Stop>,
}

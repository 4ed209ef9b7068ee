//! Contingent plans: trees of actions that fork on looks. Every search gives one, and `script` makes it a program.

// A module imports only those above it.
mod tidy;

pub(crate) mod script;

pub(crate) mod commentary;

use rustc_hash::FxHashSet;

use crate::maze::geometry::Cell;
use crate::maze::lang::Action;

/// One piece of a branch. Whatever follows a fork follows both its sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Act(Action),
    Fault,
    /// A choice by the latest look.
    Fork {
        open: Vec<Piece>,
        closed: Vec<Piece>,
    },
    /// Goes on with a routine of the plan, to its end.
    Call(usize),
}

impl Piece {
    pub fn action(&self) -> Option<Action> {
        if let &Piece::Act(action) = self { Some(action) } else { None }
    }
}

pub(crate) struct Plan {
    pub main: Vec<Piece>,
    pub routines: Vec<Vec<Piece>>,
}

impl From<Vec<Piece>> for Plan {
    fn from(main: Vec<Piece>) -> Plan {
        Plan { main, routines: Vec::new() }
    }
}

/// A plan that has yet to be validated.
pub(crate) struct Proposal {
    pub plan: Plan,
    /// It is given if the plan's runs are too many to go through one by one. Every action of every run must then have
    /// been through the rules and been found no use, and none may read a silenced signal.
    pub measure: Option<Measure>,
}

impl From<Plan> for Proposal {
    fn from(plan: Plan) -> Proposal {
        Proposal { plan, measure: None }
    }
}

/// What the runs of a winning program come to.
pub(crate) struct Measure {
    pub cost: u32,
    /// The cells that a robot stands on, lands on, looks at or reaches for, in any run.
    pub touched: FxHashSet<Cell>,
}

/// One action of a plan for a game.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub action: Action,
    /// Whether the robot is meant to be stopped.
    pub bumps: bool,
}

impl From<Action> for Stroke {
    fn from(action: Action) -> Stroke {
        Stroke { action, bumps: false }
    }
}

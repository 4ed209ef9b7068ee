//! Itineraries: for each robot, a list of errands that serves it in every timeline.

use super::knowledge::{Bit, Knowledge};
use crate::maze::geometry::{Cell, Heading, Sight};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Chore {
    Visit,
    Grab,
    Drop,
    Record,
    /// It is done wherever the robot is.
    Rewind,
    /// Learns the bit that a hidden door shows, sooner than a route would need it.
    Look,
    /// Learns `bit` from a door or a box, which other errands must make look open exactly if the bit is `open_if`.
    Listen {
        bit: Bit,
        open_if: bool,
    },
    /// Looks at a door or a box, and fails unless it sees what is `wanted`. The timeline in which it fails has to
    /// contradict itself, and so the robot can count on what it will only later bring about.
    Threat {
        wanted: Sight,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Errand {
    pub chore: Chore,
    pub cell: Cell,
    /// The way to face while doing it, if not that of the shortest route.
    pub heading: Option<Heading>,
    /// It is run only where the bits are so. The robot first learns them, and skips the errand if it can't.
    pub guard: Knowledge,
    /// Errands at depth 0 are run in turn. When a threat fails or a target can't be reached, the robot goes on with the
    /// next errands that are one deeper, and ends with those. They are the branches that never run.
    pub depth: u8,
}

impl Errand {
    pub fn new(chore: Chore, cell: Cell) -> Errand {
        Errand { chore, cell, heading: None, guard: Knowledge::default(), depth: 0 }
    }
}

/// A robot that can be steered by itself. Those that a plan begins with come first, and then copies.
pub(super) type Role = usize;

/// The errands of one robot.
#[derive(Clone, Debug)]
pub(super) struct Rota {
    pub role: Role,
    pub errands: Vec<Errand>,
}

#[derive(Clone, Debug)]
pub(super) struct Itinerary {
    pub rotas: Vec<Rota>,
    /// Two bits for each read, which decide what the scheduler tries first.
    pub tie_breaks: u64,
}

/// An errand of an itinerary, or the gap before it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub role: Role,
    pub errand: usize,
}

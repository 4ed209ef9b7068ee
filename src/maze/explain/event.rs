//! The nodes and edges of a causal graph.

use petgraph::graph::DiGraph;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Span;
use crate::base::limits::{Meter, Stop};
use crate::engine::explain::cycles::{self, Loop};
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::lang::Idle;
use crate::maze::level::Tile;
use crate::maze::rules::action::Vehicle;
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::{Ending, Robot, StepId};

/// What led to what in one run. Every edge points from a cause to its effect.
///
/// A robot's events are numbered in the order in which it lived them.
pub type CausalGraph = DiGraph<Event, Link>;

/// The causal loops of `graph`, in the order of their first events.
pub(crate) fn loops_of(graph: &CausalGraph, meter: &Meter) -> Result<Vec<Loop>, Stop> {
    cycles::find(graph, |event| matches!(event.kind, Kind::Fact { .. }), meter)
}

/// Something that matters in a run. It displays as a one-line label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Event {
    /// What happens.
    #[serde(flatten)]
    pub kind: Kind,
    /// When. A hidden bit and a missed target have no tick.
    pub tick: Option<Tick>,
    /// Where the robot is, or the cell that the event is about. Signals and hidden bits have none.
    pub cell: Option<Cell>,
    /// The self that it happens to, unless it is a state of the world.
    pub actor: Option<Actor>,
    /// The step during or after which it happens. Before a robot's first action there is none.
    pub step: Option<StepId>,
    /// The statement that is running.
    pub span: Option<Span>,
}

/// One self of one robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Actor {
    /// The robot's index in its run.
    pub robot: usize,
    /// How many times it has gone back in time so far.
    pub generation: u32,
    /// How many of those times it only stayed on a time gate, as by turning round. In words, they begin no new self.
    #[serde(default)]
    pub stays: u32,
}

impl Actor {
    /// The self that takes the step `at`.
    pub(crate) fn at(at: StepId, robots: &[Robot]) -> Actor {
        Actor { robot: at.robot, generation: at.generation(robots), stays: at.stays(robots) }
    }

    /// Which self it is to a player, from 1.
    pub(crate) fn self_number(self) -> u64 {
        u64::from(self.generation.saturating_sub(self.stays)) + 1
    }
}

/// What an [`Event`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text says what its fields are")]
pub enum Kind {
    /// A robot begins: on its start, or as a `copy` at a portal's destination.
    #[non_exhaustive]
    Start { copy: bool },
    /// It looks at the `tile` in the cell `ahead`, and `saw` that.
    #[non_exhaustive]
    Look { ahead: Cell, tile: Tile, saw: Sight },
    /// It comes to a conditional that `tests` for a sight. The block runs if it is `taken`.
    #[non_exhaustive]
    Branch { tests: Sight, taken: bool },
    /// It stands safely on a `tile` that is deadly at other times: a door, or a place that a box has left.
    /// It has either just `entered`, or stays.
    #[non_exhaustive]
    Passage { tile: Tile, entered: bool },
    /// It acts on `signal` by standing on `tile`, at every tick from the event's own to `until`.
    #[non_exhaustive]
    Trigger { signal: u32, tile: Tile, until: Tick },
    /// It is moved `by` something `to` a cell, where it lands at the tick `arrives`.
    #[non_exhaustive]
    Jump { by: Vehicle, to: Cell, arrives: Tick },
    /// It reaches for the cell `ahead` and moves no box: by a `drop` if it `drops`, or else a `grab`. It may be `holding` one.
    #[non_exhaustive]
    Reach {
        ahead: Cell,
        #[serde(default)]
        drops: bool,
        #[serde(default)]
        holding: bool,
    },
    /// It picks up the box in the cell `ahead`.
    #[non_exhaustive]
    Grab { ahead: Cell },
    /// It puts its box down in the cell `ahead`.
    #[non_exhaustive]
    Drop { ahead: Cell },
    /// It stands on a target for the first time.
    Target,
    /// Its program is over, and it only sleeps from here on.
    Idle { why: Idle },
    /// It leaves the world, perhaps by a crash or a fault.
    End { ending: Ending },
    /// The latch of `signal` becomes `set`, or clear.
    Latch { signal: u32, set: bool },
    /// The run's events give `fact` this `value`.
    Fact { fact: Fact, value: bool },
    /// Robots act as if `fact` had this `value`, which the run's events don't bear out. No timeline has one.
    Supposed { fact: Fact, value: bool },
    /// Nothing acts on `fact`, so it keeps the `value` that it has when left alone.
    Absence { fact: Fact, value: bool },
    /// No robot ever stands on a target.
    Missed,
    /// A robot is stopped, unharmed, by the `tile` in the cell `ahead`, or by a box on it.
    #[non_exhaustive]
    Bump { ahead: Cell, tile: Tile },
}

/// How one [`Event`] leads to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Link {
    /// From a robot's event to its next, or to the start of its copy.
    Order,
    /// From a trigger to the signal that it presses, or to the latch that it changes.
    Trigger,
    /// From a latch to its signal, or to the flip that changes it next.
    Latch,
    /// From a gate's input to the signal or latch that the gate drives, or fails to.
    Gate,
    /// From the box on a plate, or the lack of one, to the plate's signal.
    Plate,
    /// From a grab, drop or reach to what it makes true of the cell.
    Handling,
    /// From a signal or hidden bit to the look, passage, bump or crash at a door that it controls.
    Door,
    /// From a fact about a box or a clash to the event of a robot that meets it.
    Box,
    /// From a look to a conditional that tests it.
    Sight,
    /// From what doesn't happen to its result: from an absence to its fact, or a robot's end to a missed target.
    Absence,
    /// From a fact to the supposition that it refutes.
    Contradiction,
}

impl Event {
    /// An event that happens to no robot.
    pub(super) fn of_world(kind: Kind, tick: Option<Tick>, cell: Option<Cell>) -> Event {
        Event { kind, tick, cell, actor: None, step: None, span: None }
    }

    /// Whether a robot changes the world by it.
    pub(super) fn acts(&self) -> bool {
        matches!(self.kind, Kind::Trigger { .. } | Kind::Grab { .. } | Kind::Drop { .. })
    }

    /// Whether it is a jump to an earlier tick.
    pub fn goes_back(&self) -> bool {
        matches!(self.kind, Kind::Jump { arrives, .. } if Some(arrives) < self.tick)
    }
}

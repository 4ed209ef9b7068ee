//! One action of one robot, in the seven steps of the rules. [`begin`] is steps 1 and 2, which need only the program,
//! and [`step`] is the rest, which meet the world. A bump ends step 2, but it takes a read, so it comes first in
//! [`step`].
//!
//! [`step`] is the transition function of replay, of games and of every search. Its halves, [`stand`] (3 to 6) and
//! [`land`] (7), are public only for the unroller, which forks between them so that the looks of copies add to its graph
//! and don't multiply it, and for whoever wants a move's events alone, since step 7 causes none.
//!
//! The steps are always inlined: passing a whole state in and out of each was half the time of a replay.

use serde::{Deserialize, Serialize};

use super::facts::{Effect, Fact, Handling, Surroundings, Trigger, WorldEvent};
use super::terrain;
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::{Cell, Heading, Sight, Tick};
use crate::maze::lang::code::Pc;
use crate::maze::lang::control::Control;
use crate::maze::lang::machine::{Machine, Next};
use crate::maze::lang::{Action, ActionOutcome, Fault, Idle};
use crate::maze::level::{Level, Tile};

/// Everything that decides what a robot does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub cell: Cell,
    pub tick: Tick,
    pub heading: Heading,
    pub energy: u32,
    pub sight: Sight,
    pub holding: bool,
    pub rewinds: u32,
    /// Where `rewind` leads. It is the default once no rewind is left, so that such states merge.
    pub record: (Cell, Tick),
    /// Which start it came from, where that matters: robots from two starts clash, however alike.
    pub origin: u32,
    pub control: Control,
}

/// The state of each robot at tick 0, in reading order.
pub(crate) fn starts(level: &Level) -> impl Iterator<Item = State> {
    level.index().starts.iter().zip(0..).filter_map(|(&cell, number)| {
        let Tile::Start { heading, energy } = level.tile(cell) else { return None };
        let mut state = State {
            cell,
            tick: 0,
            heading,
            energy,
            sight: level.initial_look(),
            holding: false,
            rewinds: level.rewinds(),
            record: Default::default(),
            origin: if level.has_boxes() { number } else { 0 },
            control: Control::default(),
        };
        state.save_record();
        Some(state)
    })
}

impl State {
    fn save_record(&mut self) {
        self.record = if self.rewinds > 0 { (self.cell, self.tick) } else { Default::default() };
    }
}

/// A robot part-way through an action: it has moved or turned, and has yet to meet its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    pub state: State,
    pub action: Action,
    pub source: Source,
    /// Whether it was stopped, and is back on the cell that it came from. Only [`stand`] finds that out.
    pub bumped: bool,
}

/// Why a robot takes an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Statement(Pc),
    Idle(Idle),
}

/// What a robot crashed into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hazard {
    /// A wall, or the edge of the map.
    Wall,
    /// Lava.
    Lava,
    /// A door that was deadly at that tick.
    Door,
    /// A resting box.
    Box,
    /// Another robot, or another self, that reached for the same cell.
    Clash,
}

/// How a robot leaves the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Spent,
    Deadline,
    NoExit,
    Crash(Hazard),
    Fault(Fault, Pc),
}

impl End {
    pub fn loses(self) -> bool {
        matches!(self, End::Crash(_) | End::Fault(..))
    }
}

/// What moved a robot in step 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Vehicle {
    /// A portal, to another cell in the same tick.
    Portal,
    /// A time portal.
    TimePortal,
    /// A time gate.
    TimeGate,
    /// The `rewind` action.
    Rewind,
}

/// Where a robot is after step 6.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage<'l> {
    pub vehicle: Option<Vehicle>,
    /// The robot, at the first destination if there are several.
    pub state: State,
    other_exits: &'l [Cell],
}

impl Passage<'_> {
    /// The robot and then its copies.
    pub fn arrivals(&self) -> impl Iterator<Item = State> {
        std::iter::once(self.state).chain(self.other_exits.iter().map(|&cell| State { cell, ..self.state }))
    }
}

/// A robot that has come through an action.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing<'l> {
    pub vehicle: Option<Vehicle>,
    pub robot: State,
    /// The cells on which a portal has put copies of it. They have yet to take step 7.
    pub copies: &'l [Cell],
    action: Action,
}

impl Landing<'_> {
    /// Takes the copy on `cell` through step 7, which overwrites all that it did to the robot itself.
    #[inline]
    pub fn copy_on(&self, level: &Level, cell: Cell, world: &mut impl Surroundings) -> State {
        land(level, State { cell, ..self.robot }, self.action, world)
    }
}

/// Why the robot runs no more code, if it is out of the world.
#[inline]
pub(crate) fn departure(level: &Level, state: &State) -> Option<End> {
    if state.energy == 0 {
        return Some(End::Spent);
    }
    level.deadline().filter(|&deadline| state.tick >= deadline).map(|_| End::Deadline)
}

/// Steps 1 and 2.
#[inline(always)]
pub(crate) fn begin(
    level: &Level,
    machine: &mut Machine,
    mut state: State,
    meter: &Meter,
) -> Result<Result<Move, End>, Stop> {
    if let Some(end) = departure(level, &state) {
        return Ok(Err(end));
    }
    let (action, source) = match machine.advance(&mut state.control, state.sight, meter)? {
        Next::Act(action, pc) => (action, Source::Statement(pc)),
        Next::Idle(why) => (Action::Sleep, Source::Idle(why)),
        Next::Fault(fault, pc) => return Ok(Err(End::Fault(fault, pc))),
    };
    Ok(Ok(start_move(state, action, source)))
}

/// Step 2, for a robot that has no [`departure`].
#[inline(always)]
pub(crate) fn start_move(mut state: State, action: Action, source: Source) -> Move {
    state.energy -= 1;
    state.tick += 1;
    match action {
        Action::Forward => state.cell = state.cell.ahead(state.heading),
        Action::Left => state.heading = state.heading.turned_left(),
        Action::Right => state.heading = state.heading.turned_right(),
        _ => {
            if let Some(heading) = action.bearing() {
                (state.heading, state.cell) = (heading, state.cell.ahead(heading));
            }
        }
    }
    Move { state, action, source, bumped: false }
}

impl Move {
    /// What steps 3 to 7 take it for: after a bump, a `sleep`.
    #[inline]
    pub fn goes_on_as(&self) -> Action {
        if self.bumped { Action::Sleep } else { self.action }
    }

    /// What it becomes if the cell that it heads for stops it, where that can happen at all.
    #[inline]
    pub fn after_bump(&self, level: &Level) -> Option<Move> {
        (level.bumps() && self.goes_on_as().walks()).then(|| {
            let cell = self.state.cell.behind(self.state.heading);
            Move { state: State { cell, ..self.state }, bumped: true, ..*self }
        })
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.source, Source::Idle(_))
    }

    /// How this action turned out, as a recording would log it, for a robot that is now in `after`.
    pub fn outcome(&self, after: &State, end: Option<End>) -> ActionOutcome {
        ActionOutcome {
            cell: after.cell,
            moved_box: after.holding != self.state.holding,
            saw: (self.action == Action::Look && end.is_none()).then_some(after.sight),
            crashed: end.is_some_and(End::loses),
        }
    }
}

/// What a tile does to a robot in step 6.
#[derive(Clone, Copy)]
pub(crate) enum Ride {
    Portal { letter: char },
    TimePortal { shift: Tick },
    TimeGate { tick: Tick },
}

#[inline(always)]
#[deny(clippy::wildcard_enum_match_arm)]
pub(crate) fn ride(tile: Tile) -> Option<Ride> {
    match tile {
        Tile::Portal { letter } => Some(Ride::Portal { letter }),
        Tile::TimePortal { shift } => Some(Ride::TimePortal { shift }),
        Tile::TimeGate { tick } => Some(Ride::TimeGate { tick }),
        Tile::Floor
        | Tile::Start { .. }
        | Tile::Wall
        | Tile::Lava
        | Tile::Hologram
        | Tile::Target
        | Tile::Destination { .. }
        | Tile::OpeningTimedDoor { .. }
        | Tile::ClosingTimedDoor { .. }
        | Tile::Button { .. }
        | Tile::OnToggle { .. }
        | Tile::OffToggle { .. }
        | Tile::OpeningDoor { .. }
        | Tile::ClosingDoor { .. }
        | Tile::HiddenDoor { .. }
        | Tile::Box
        | Tile::Plate { .. }
        | Tile::TimedButton { .. }
        | Tile::Switch { .. } => None,
    }
}

/// The ticks between one stand of an idle robot on `tile` and its next, if it stays there and faces the same way.
pub(crate) fn idle_stride(tile: Tile, tick: Tick) -> Option<Tick> {
    match ride(tile) {
        None => Some(1),
        Some(Ride::Portal { .. }) => None,
        Some(Ride::TimePortal { shift }) => Some(shift + 1),
        Some(Ride::TimeGate { tick: set_to }) => (tick == set_to + 1).then_some(0),
    }
}

/// How many actions, this one first, go exactly alike, so that [`step`] can take them as one. It is 1 unless the
/// robot idles. `next_change` gives the next tick at which a fact's subject may differ.
#[inline(always)]
pub(crate) fn stretch(level: &Level, moved: &Move, next_change: impl FnOnce(Fact) -> Option<Tick>) -> u32 {
    if moved.is_idle() { like_sleeps(level, &moved.state, next_change) } else { 1 }
}

fn like_sleeps(level: &Level, state: &State, next_change: impl FnOnce(Fact) -> Option<Tick>) -> u32 {
    let State { cell, tick, energy, .. } = *state;
    let tile = level.tile(cell);
    let Some(stride) = idle_stride(tile, tick) else { return 1 };
    let change = terrain::next_change(level, cell, tick, next_change);
    let last_tick = [change.map(|change| change - 1), level.deadline()].into_iter().flatten().min();
    let more = last_tick.filter(|_| stride > 0).map_or(Tick::MAX, |last| (last - tick) / stride);
    more.clamp(0, energy.into()) as u32 + 1
}

/// Steps 3 to 7, taken `count` times as [`stretch`] allows. If the robot ends, the state is where it did.
///
/// A bump changes `moved`, so that afterwards it has the cell on which the robot stood.
#[inline(always)]
pub(crate) fn step<'l>(
    level: &'l Level,
    moved: &mut Move,
    count: u32,
    world: &mut impl Surroundings,
) -> Result<Landing<'l>, (End, State)> {
    let Passage { vehicle, state, other_exits } = stand(level, moved, count, world)?;
    Ok(Landing { vehicle, robot: land(level, state, moved.action, world), copies: other_exits, action: moved.action })
}

/// Steps 3 to 6 of [`step`].
#[inline(always)]
pub(crate) fn stand<'l>(
    level: &'l Level,
    moved: &mut Move,
    count: u32,
    world: &mut impl Surroundings,
) -> Result<Passage<'l>, (End, State)> {
    let tick = moved.state.tick;
    let mut is_deadly = terrain::deadly(level, moved.state.cell, tick).holds(world);
    if is_deadly
        && let Some(stopped) = moved.after_bump(level)
        && terrain::is_solid(level, moved.state.cell, tick, world)
    {
        *moved = stopped;
        is_deadly = terrain::deadly(level, moved.state.cell, tick).holds(world);
    }
    let (mut state, action, tile) = (moved.state, moved.goes_on_as(), level.tile(moved.state.cell));
    if is_deadly {
        let hazard = match tile {
            Tile::Wall => Hazard::Wall,
            Tile::Lava => Hazard::Lava,
            _ if tile.takes_boxes() => Hazard::Box,
            _ => Hazard::Door,
        };
        return Err((End::Crash(hazard), state));
    }
    if matches!(action, Action::Grab | Action::Drop) && !handle_box(level, &mut state, action, world) {
        return Err((End::Crash(Hazard::Clash), state));
    }
    if count > 1 {
        state.energy -= count - 1;
        state.tick += Tick::from(count - 1) * idle_stride(tile, tick).unwrap_or(0);
    }
    if tile == Tile::Target {
        world.hit_target(state.cell);
    } else if let Some((signal, trigger, lingers)) = trigger(tile, action, state.holding) {
        world.cause(WorldEvent { tick, effect: Effect::Signal { signal, trigger, until: state.tick + lingers } });
    }
    travel(level, state, action, tile)
}

/// Step 4. Returns whether the robot survives.
fn handle_box(level: &Level, state: &mut State, action: Action, world: &mut impl Surroundings) -> bool {
    let (cell, tick) = (state.cell.ahead(state.heading), state.tick);
    if !level.has_boxes() || !level.tile(cell).takes_boxes() {
        return true;
    }
    world.cause(WorldEvent { tick, effect: Effect::Box { cell, handling: Handling::Reach } });
    if world.read(Fact::Clash { cell, tick }) {
        return false;
    }
    let grabs = action == Action::Grab;
    if state.holding != grabs && world.read(Fact::Box { cell, tick: tick - 1 }) == grabs {
        state.holding = grabs;
        world.cause(WorldEvent {
            tick,
            effect: Effect::Box { cell, handling: if grabs { Handling::Take } else { Handling::Put } },
        });
    }
    true
}

/// Step 5: the signal that standing on `tile` acts on, how, and for how many ticks after the robot's own.
#[inline]
#[deny(clippy::wildcard_enum_match_arm)]
pub(crate) fn trigger(tile: Tile, action: Action, holding: bool) -> Option<(u32, Trigger, Tick)> {
    match tile {
        Tile::Button { signal } => Some((signal, Trigger::Press, 0)),
        Tile::TimedButton { signal, ticks } => Some((signal, Trigger::Press, Tick::from(ticks) - 1)),
        Tile::Plate { signal } => holding.then_some((signal, Trigger::Press, 0)),
        Tile::OnToggle { signal } => Some((signal, Trigger::Set, 0)),
        Tile::OffToggle { signal } => Some((signal, Trigger::Clear, 0)),
        Tile::Switch { signal } => action.walks().then_some((signal, Trigger::Flip, 0)),
        Tile::Floor
        | Tile::Start { .. }
        | Tile::Wall
        | Tile::Lava
        | Tile::Hologram
        | Tile::Target
        | Tile::Box
        | Tile::Portal { .. }
        | Tile::Destination { .. }
        | Tile::TimePortal { .. }
        | Tile::TimeGate { .. }
        | Tile::OpeningTimedDoor { .. }
        | Tile::ClosingTimedDoor { .. }
        | Tile::OpeningDoor { .. }
        | Tile::ClosingDoor { .. }
        | Tile::HiddenDoor { .. } => None,
    }
}

/// Step 6.
#[inline(always)]
fn travel(level: &Level, stood: State, action: Action, tile: Tile) -> Result<Passage<'_>, (End, State)> {
    let by = |vehicle, state| Passage { vehicle: Some(vehicle), state, other_exits: &[] };
    let passage = match ride(tile) {
        _ if action == Action::Rewind && stood.rewinds > 0 => by(Vehicle::Rewind, rewound(stood)),
        Some(Ride::TimePortal { shift }) => by(Vehicle::TimePortal, State { tick: stood.tick + shift, ..stood }),
        Some(Ride::TimeGate { tick }) => by(Vehicle::TimeGate, State { tick, ..stood }),
        Some(Ride::Portal { letter }) => match level.index().destinations(letter) {
            [] => return Err((End::NoExit, stood)),
            [cell, other_exits @ ..] => Passage { other_exits, ..by(Vehicle::Portal, State { cell: *cell, ..stood }) },
        },
        None => return Ok(Passage { vehicle: None, state: stood, other_exits: &[] }),
    };
    match level.deadline() {
        Some(deadline) if passage.state.tick > deadline => Err((End::Deadline, stood)),
        _ => Ok(passage),
    }
}

/// The robot after it has spent one of its rewinds.
pub(crate) fn rewound(mut state: State) -> State {
    (state.cell, state.tick) = state.record;
    state.rewinds -= 1;
    state.save_record();
    state
}

/// Step 7.
#[inline(always)]
pub(crate) fn land(level: &Level, mut state: State, action: Action, world: &mut impl Surroundings) -> State {
    match action {
        Action::Look => {
            let closed = terrain::looks_closed(level, state.cell.ahead(state.heading), state.tick).holds(world);
            state.sight = if closed { Sight::Closed } else { Sight::Open };
        }
        Action::Record => state.save_record(),
        _ => {}
    }
    state
}

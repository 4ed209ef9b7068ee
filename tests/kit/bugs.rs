//! Bugs that an engine's author might make.

use novikov::{Action, Cell, Face, Gate, Heading, Level, Sight, Statement, Tick, Tile};

use crate::common::oracle::{self, Ending, Event, Fact};
use crate::faulty::{Bug, is_deadly, looks_closed, rebuilt};

pub type Bugs = &'static [(&'static str, Bug)];

/// A bug that reads the tiles of one pattern as others.
macro_rules! misread {
    ($($from:pat $(if $guard:expr)? => $to:expr),+) => {
        Bug::Tile(|tile| match tile { $($from $(if $guard)? => $to,)+ other => other })
    };
}

/// A bug that changes the events of one pattern, each with its tick.
macro_rules! mistime {
    ($from:pat $(if $guard:expr)? => $to:expr) => {
        Bug::Events(|_, events| events.iter_mut().for_each(|event| *event = match *event { $from $(if $guard)? => $to, other => other }))
    };
}

/// Removes each event that `loses` to another of its tick.
fn overrule(events: &mut Vec<(Tick, Event)>, loses: fn(Event, Event) -> bool) {
    let all = events.clone();
    events.retain(|&(tick, event)| !all.iter().any(|&(at, other)| at == tick && loses(event, other)));
}

fn is_press(event: &Event) -> bool {
    matches!(event, Event::Press(..))
}

fn is_signal(event: &Event) -> bool {
    matches!(event, Event::Press(..) | Event::Set(_) | Event::Clear(_) | Event::Flip(_))
}

fn is_time_tile(tile: Tile) -> bool {
    matches!(tile, Tile::TimePortal { .. } | Tile::TimeGate { .. })
}

fn start_of(level: &Level, start: usize) -> (Cell, Heading, u32) {
    let mut starts = oracle::cells(level).filter_map(|(cell, tile)| match tile {
        Tile::Start { heading, energy } => Some((cell, heading, energy)),
        _ => None,
    });
    starts.nth(start).unwrap()
}

#[rustfmt::skip]
pub const CLASSIC: Bugs = &[
    ("off beats on", Bug::Events(|_, events| overrule(events, |event, other| matches!((event, other), (Event::Set(a), Event::Clear(b)) if a == b)))),
    ("a switch flips under a robot that stays", Bug::Action(|s| s.cause(!s.enters() && !s.crashes() && matches!(s.tile, Tile::Switch { .. }), s.step.tick, s.before.stand(s.tile, true)))),
    ("an empty-handed robot presses a plate", Bug::Action(|s| s.cause(!s.crashes() && matches!(s.tile, Tile::Plate { .. }), s.step.tick, s.tile_signal().map(|signal| Event::Press(signal, 1))))),
    ("a box is lost on a jump back", Bug::Action(|s| s.after(s.goes_back(), |body, _| body.holding = false))),
    ("selves don't clash", Bug::Events(|level, events| events.retain(|(_, event)| !matches!(event, Event::Reach(_)) || oracle::Body::at_starts(level, &[]).len() > 1))),
    ("a time portal goes one tick too far", misread!(Tile::TimePortal { shift } => Tile::TimePortal { shift: shift + shift.signum() })),
    ("only the first timeline is found", Bug::Timelines(|_, _, timelines| timelines.truncate(1))),
    ("nothing is ever a paradox", Bug::Timelines(|level, _, timelines| if timelines.is_empty() { *timelines = oracle::timelines(level, &"".parse().unwrap()).unwrap() })),
    ("a robot that stands still is never crushed", Bug::Action(|s| s.redo_with(s.crashes() && !s.enters() && !s.reaches(), s.step.cell, Tile::Hologram))),
    ("a robot stops when its program ends", Bug::Action(|s| { if s.step.idle { s.end(true, Ending::Spent)?; s.turn.results[0].1 = None } Ok(()) })),
];

/// These were at hand while the search was tuned.
#[rustfmt::skip]
pub const FURTHER: Bugs = &[
    // Timers
    ("a timer is a tick long", misread!(Tile::TimedButton { signal, ticks } => Tile::TimedButton { signal, ticks: ticks + 1 })),
    ("a timer is a tick short", misread!(Tile::TimedButton { signal, ticks } if ticks > 1 => Tile::TimedButton { signal, ticks: ticks - 1 })),
    ("a timer never ends", misread!(Tile::TimedButton { signal, .. } => Tile::OnToggle { signal })),
    ("a timer starts a tick late", mistime!((tick, Event::Press(signal, ticks)) if ticks > 1 => (tick + 1, Event::Press(signal, ticks - 1)))),
    ("a timer starts only on entry", Bug::Action(|s| s.forget(!s.enters() && matches!(s.tile, Tile::TimedButton { .. }), is_press))),
    ("a timer ends with its robot", Bug::Action(|s| s.redo_with(s.step.energy == 0 && matches!(s.tile, Tile::TimedButton { .. }), s.step.cell, Tile::Button { signal: s.tile_signal().unwrap_or(0) }))),
    ("an opening timed door is late", misread!(Tile::OpeningTimedDoor { tick } => Tile::OpeningTimedDoor { tick: tick + 1 })),
    ("an opening timed door is early", misread!(Tile::OpeningTimedDoor { tick } => Tile::OpeningTimedDoor { tick: tick - 1 })),
    ("a closing timed door is late", misread!(Tile::ClosingTimedDoor { tick } => Tile::ClosingTimedDoor { tick: tick + 1 })),
    ("a closing timed door is early", misread!(Tile::ClosingTimedDoor { tick } => Tile::ClosingTimedDoor { tick: tick - 1 })),
    ("a timed door goes by the robot's own time", Bug::Action(|s| {
        let lag = s.step.tick - Tick::from(start_of(s.level, s.before.start).2 - s.step.energy);
        s.redo(lag != 0, |level| rebuilt(level, |_, tile| match tile {
            Tile::OpeningTimedDoor { tick } => Tile::OpeningTimedDoor { tick: tick + lag },
            Tile::ClosingTimedDoor { tick } => Tile::ClosingTimedDoor { tick: tick + lag },
            other => other,
        }, level.gates()))
    })),
    ("a time gate is a tick off", misread!(Tile::TimeGate { tick } => Tile::TimeGate { tick: tick + 1 })),
    ("a time tile fires only on entry", Bug::Action(|s| s.redo_with(!s.enters() && is_time_tile(s.tile), s.step.cell, Tile::Hologram))),
    ("a time tile leaves an idle robot", Bug::Action(|s| s.redo_with(s.step.idle && is_time_tile(s.tile), s.step.cell, Tile::Hologram))),
    ("there are no ticks before 0", Bug::Action(|s| s.after(true, |body, _| body.tick = body.tick.max(0)))),
    // Looks
    ("a look is a tick early", Bug::Action(|s| s.see(|world, cell, tick| looks_closed(world, cell, tick - 1).map(Some)))),
    ("a look is a tick late", Bug::Action(|s| s.see(|world, cell, tick| looks_closed(world, cell, tick + 1).map(Some)))),
    ("a look comes before the jump", Bug::Action(|s| { let (cell, tick) = (s.ahead(), s.step.tick); s.see(|world, _, _| looks_closed(world, cell, tick).map(Some)) })),
    ("lava looks closed", Bug::Action(|s| s.see(|_, cell, _| Ok((s.level.tile(cell) == Tile::Lava).then_some(true))))),
    ("a hologram looks open", misread!(Tile::Hologram => Tile::Destination { letter: 'Z' })),
    ("a box looks open", Bug::Action(|s| s.see(|world, cell, _| Ok(world.may_hold_a_box(cell).then_some(false))))),
    ("the edge looks open", Bug::Action(|s| s.see(|_, cell, _| Ok(oracle::cells(s.level).all(|(other, _)| other != cell).then_some(false))))),
    ("the initial look is closed", Bug::Settings(|level| level.to_builder().initial_look(Sight::Closed))),
    ("the initial look is open", Bug::Settings(|level| level.to_builder().initial_look(Sight::Open))),
    ("a move forgets the look", Bug::Action(|s| s.after(s.enters(), |body, _| body.latest_look = s.level.initial_look()))),
    ("a turn forgets the look", Bug::Action(|s| s.after(s.is(Action::Left) || s.is(Action::Right), |body, _| body.latest_look = s.level.initial_look()))),
    ("a rewind forgets the look", Bug::Action(|s| s.after(s.rewinds(), |body, _| body.latest_look = s.level.initial_look()))),
    ("a time tile forgets the look", Bug::Action(|s| s.after(is_time_tile(s.tile) && !s.is(Action::Look), |body, _| body.latest_look = s.level.initial_look()))),
    // Records and rewinds
    ("a record comes before the jump", Bug::Action(|s| { let here = (s.step.cell, s.step.tick); s.after(s.is(Action::Record), |body, _| body.record = here) })),
    ("a record is a tick early", Bug::Action(|s| s.after(s.is(Action::Record), |body, _| body.record.1 -= 1))),
    ("a record keeps the old cell", Bug::Action(|s| s.after(true, |body, before| body.record.0 = before.record.0))),
    ("only the first record counts", Bug::Action(|s| s.after(s.before.record.1 != 0, |body, before| body.record = before.record))),
    ("a rewind uses up the record", Bug::Action(|s| s.after(s.rewinds(), |body, _| body.record = (start_of(s.level, body.start).0, 0)))),
    ("a time tile moves the record", Bug::Action(|s| s.after(is_time_tile(s.tile), |body, _| body.record = (body.cell, body.tick)))),
    ("rewinds never run out", Bug::Action(|s| s.after(true, |body, before| body.rewinds = before.rewinds))),
    ("there is at most one rewind", Bug::Settings(|level| level.to_builder().rewinds(level.rewinds().min(1)))),
    ("a rewind is free", Bug::Action(|s| s.after(s.rewinds(), |body, _| body.energy += 1))),
    ("a rewind turns the robot back", Bug::Action(|s| s.after(s.rewinds(), |body, _| body.heading = start_of(s.level, body.start).1))),
    ("a rewinding robot presses nothing", Bug::Action(|s| s.forget(s.rewinds(), is_signal))),
    ("a time tile beats a rewind", Bug::Action(|s| { if s.rewinds() && is_time_tile(s.tile) { s.before.rewinds = 0 } s.redo(s.before.rewinds == 0, Level::to_builder) })),
    ("a spare rewind jams a time tile", Bug::Action(|s| s.redo_with(s.is(Action::Rewind) && is_time_tile(s.tile), s.step.cell, Tile::Hologram))),
    ("a rewind never goes forward", Bug::Action(|s| { let now = s.step.tick; s.after(s.rewinds(), |body, _| body.tick = body.tick.min(now)) })),
    ("a landing triggers", Bug::Action(|s| { let body = &s.turn.results[0].0; s.cause(s.step.landing.is_some(), body.tick, body.stand(s.level.tile(body.cell), true)) })),
    // Boxes
    ("a grab frees its cell a tick late", mistime!((tick, Event::Take(cell)) => (tick + 1, Event::Take(cell)))),
    ("a drop lands a tick late", mistime!((tick, Event::Put(cell)) => (tick + 1, Event::Put(cell)))),
    ("full hands take a second box", Bug::Action(|s| s.cause(s.is(Action::Grab) && s.before.holding && s.reaches() && !s.crashes(), s.step.tick, Some(Event::Take(s.ahead()))))),
    ("empty hands drop a box", Bug::Action(|s| s.cause(s.is(Action::Drop) && !s.before.holding && s.reaches() && !s.crashes(), s.step.tick, Some(Event::Put(s.ahead()))))),
    ("a box is dropped onto another", Bug::Action(|s| s.hold(s.is(Action::Drop) && s.reaches() && !s.crashes(), false))),
    ("a box is dropped on any safe cell", Bug::Action(|s| s.hold(s.is(Action::Drop) && !s.reaches() && !s.crashes() && s.before.holding && !is_deadly(&s.world(), s.ahead(), s.step.tick)?, false))),
    ("a start takes no box", Bug::Action(|s| { let is_start = s.is(Action::Drop) && matches!(s.level.tile(s.ahead()), Tile::Start { .. }); s.forget(is_start, |event| matches!(event, Event::Put(_)))?; s.hold(is_start, s.before.holding) })),
    ("a held box presses no plate", Bug::Action(|s| s.forget(matches!(s.tile, Tile::Plate { .. }), is_press))),
    ("a resting box presses no plate", Bug::Action(|s| { let on_plate = s.is(Action::Drop) && matches!(s.level.tile(s.ahead()), Tile::Plate { .. }); s.forget(on_plate, |event| matches!(event, Event::Put(_))) })),
    ("a spent robot leaves its box", Bug::Action(|s| s.cause(s.step.energy == 0 && s.step.holding && s.world().may_hold_a_box(s.step.cell), s.step.tick + 1, Some(Event::Put(s.step.cell))))),
    ("a portal loses the box", Bug::Action(|s| s.after(matches!(s.tile, Tile::Portal { .. }), |body, _| body.holding = false))),
    ("a box crushes nobody", Bug::Action(|s| s.redo_with(s.crashes() && !s.enters() && !s.reaches() && s.world().may_hold_a_box(s.step.cell), s.step.cell, Tile::Hologram))),
    ("only grabs clash", Bug::Action(|s| s.forget(s.is(Action::Drop), |event| matches!(event, Event::Reach(_))))),
    ("the wrong hands don't clash", Bug::Action(|s| s.forget(s.is(Action::Grab) == s.before.holding, |event| matches!(event, Event::Reach(_))))),
    ("robots clash in a level with no box", Bug::Action(|s| {
        let reaches = (s.is(Action::Grab) || s.is(Action::Drop)) && !s.reaches() && s.level.tile(s.ahead()) == Tile::Floor;
        s.end(reaches && s.world().read(Fact::Clash(s.ahead(), s.step.tick))?, Ending::Crashed)?;
        s.cause(reaches, s.step.tick, Some(Event::Reach(s.ahead())))
    })),
    ("every box has an origin", Bug::Timelines(|level, _, timelines| timelines.retain(|timeline| {
        let is_moved = |(cell, tile)| tile == Tile::Box && (-9..20).any(|tick| !timeline.has_box(cell, tick));
        timeline.steps().all(|step| !step.holding) || oracle::cells(level).any(is_moved)
    }))),
    // Latches and presses
    ("latches go in lived order", Bug::Events(|_, events| {
        let latches = events.iter_mut().filter(|(_, event)| is_signal(event) && !is_press(event));
        latches.fold(Tick::MIN, |latest, (tick, _)| { *tick = latest.max(*tick); *tick });
    })),
    ("a switch beats off", Bug::Events(|_, events| overrule(events, |event, other| matches!((event, other), (Event::Clear(a), Event::Flip(b)) if a == b)))),
    ("a switch beats on", Bug::Events(|_, events| overrule(events, |event, other| matches!((event, other), (Event::Set(a), Event::Flip(b)) if a == b)))),
    ("off beats a press", Bug::Events(|_, events| overrule(events, |event, other| matches!((event, other), (Event::Press(a, _), Event::Clear(b)) if a == b)))),
    ("two switches cancel", Bug::Events(|_, events| { let all = events.clone(); events.retain(|event| !matches!(event.1, Event::Flip(_)) || all.iter().filter(|other| *other == event).count() % 2 == 1) })),
    ("an on toggle is a tick late", mistime!((tick, Event::Set(signal)) => (tick + 1, Event::Set(signal)))),
    ("an off toggle is a tick late", mistime!((tick, Event::Clear(signal)) => (tick + 1, Event::Clear(signal)))),
    ("a switch is a tick late", mistime!((tick, Event::Flip(signal)) => (tick + 1, Event::Flip(signal)))),
    ("a switch only sets", mistime!((tick, Event::Flip(signal)) => (tick, Event::Set(signal)))),
    ("an off toggle flips", mistime!((tick, Event::Clear(signal)) => (tick, Event::Flip(signal)))),
    ("a toggle acts only on entry", Bug::Action(|s| s.forget(!s.enters(), |event| matches!(event, Event::Set(_) | Event::Clear(_))))),
    ("a button lingers", misread!(Tile::Button { signal } => Tile::TimedButton { signal, ticks: 2 })),
    ("an idle robot presses nothing", Bug::Action(|s| s.forget(s.step.idle, is_signal))),
    ("the last action presses nothing", Bug::Action(|s| s.forget(s.step.energy == 0, is_signal))),
    ("a spent robot holds its button", Bug::Action(|s| s.cause(s.step.energy == 0 && matches!(s.tile, Tile::Button { .. }), s.step.tick, s.tile_signal().map(|signal| Event::Press(signal, 99))))),
    // Gates
    ("a gate needs any input", Bug::Gates(|gates| *gates = gates.iter().flat_map(|gate| gate.all.iter().map(|&input| { let mut gate = gate.clone(); gate.all = vec![input]; gate })).collect())),
    ("a gate has one input", Bug::Gates(|gates| gates.iter_mut().for_each(|gate| gate.all.truncate(1)))),
    ("no gate latches", Bug::Gates(|gates| gates.iter_mut().for_each(|gate| gate.latch = false))),
    ("every gate latches", Bug::Gates(|gates| gates.iter_mut().for_each(|gate| gate.latch = true))),
    ("none is ignored", Bug::Gates(|gates| gates.iter_mut().for_each(|gate| gate.none.clear()))),
    ("a signal has one gate", Bug::Gates(|gates| { let all = gates.clone(); gates.retain(|gate| all.iter().rfind(|other| other.signal == gate.signal) == Some(gate)) })),
    ("gates go in the file's order", Bug::Gates(|gates| *gates = (0..gates.len()).filter(|&at| !gates[at..].iter().any(|later: &Gate| gates[at].all.contains(&later.signal))).map(|at| gates[at].clone()).collect())),
    // Bumps
    ("lava bumps", Bug::Action(|s| s.redo_with(s.level.bumps() && s.tile == Tile::Lava, s.step.cell, Tile::Wall))),
    ("a hologram bumps", Bug::Action(|s| s.redo_with(s.level.bumps() && s.enters() && s.tile == Tile::Hologram, s.step.cell, Tile::Wall))),
    ("a box doesn't bump", Bug::Action(|s| s.redo(s.step.bumped && s.world().may_hold_a_box(s.ahead()), |level| level.to_builder().bumps(false)))),
    ("a door doesn't bump", Bug::Action(|s| s.redo(s.step.bumped && matches!(s.level.tile(s.ahead()), Tile::OpeningDoor { .. } | Tile::ClosingDoor { .. }), |level| level.to_builder().bumps(false)))),
    ("a bump doesn't turn", Bug::Action(|s| s.after(s.step.bumped, |body, before| body.heading = before.heading))),
    ("a bump flips a switch", Bug::Action(|s| s.cause(s.step.bumped && matches!(s.tile, Tile::Switch { .. }), s.step.tick, s.before.stand(s.tile, true)))),
    ("a bump presses nothing", Bug::Action(|s| s.forget(s.step.bumped, is_signal))),
    ("a bump jams a time tile", Bug::Action(|s| s.redo_with(s.step.bumped && is_time_tile(s.tile), s.step.cell, Tile::Hologram))),
    ("a robot that bumps is never crushed", Bug::Action(|s| s.redo_with(s.step.bumped && s.crashes(), s.step.cell, Tile::Hologram))),
    ("a compass move doesn't flip a switch", Bug::Action(|s| s.forget(s.walks() && !s.is(Action::Forward), |event| matches!(event, Event::Flip(_))))),
    // Hidden doors
    ("there is one hidden bit", misread!(Tile::HiddenDoor { when_0, when_1, .. } => Tile::HiddenDoor { bit: 0, when_0, when_1 })),
    ("each hidden door has its own bit", Bug::Settings(|level| rebuilt(level, |cell, tile| match tile {
        Tile::HiddenDoor { when_0, when_1, .. } => Tile::HiddenDoor { bit: (cell.x + 9 * cell.y) as u32, when_0, when_1 },
        other => other,
    }, level.gates()))),
    ("a hidden bit is always 0", misread!(Tile::HiddenDoor { bit, when_0, .. } => Tile::HiddenDoor { bit, when_0, when_1: when_0 })),
    ("a hidden door looks as deadly as it is", Bug::Tile(|tile| {
        let honest = |face: Face| Face { looks: if face.deadly { Sight::Closed } else { Sight::Open }, ..face };
        if let Tile::HiddenDoor { bit, when_0, when_1 } = tile { Tile::HiddenDoor { bit, when_0: honest(when_0), when_1: honest(when_1) } } else { tile }
    })),
    ("a hidden door always meets its bit", Bug::Action(|s| if let Tile::HiddenDoor { bit, .. } = s.tile { s.world().read(Fact::Bit(bit)).map(drop) } else { Ok(()) })),
    // Deadlines
    ("the deadline is a tick late", Bug::Settings(|level| level.to_builder().deadline(level.deadline().map_or(999, |tick| tick + 1)))),
    ("the deadline is a tick early", Bug::Settings(|level| level.to_builder().deadline(level.deadline().map_or(999, |tick| (tick - 1).max(0))))),
    ("the deadline counts actions", Bug::Action(|s| s.after(s.level.deadline() == Some((start_of(s.level, s.before.start).2 - s.step.energy).into()), |body, _| body.energy = 0))),
    ("no jump back is made at the deadline", Bug::Action(|s| s.after(s.level.deadline() == Some(s.step.tick), |body, _| body.energy = 0))),
    ("a robot lands past the deadline", Bug::Action(|s| s.redo(s.ending() == Some(Ending::Deadline) && s.is(Action::Look), |level| level.to_builder().deadline(999)).and_then(|()| { let end = s.level.deadline().unwrap_or(999); s.after(true, |body, _| if body.tick > end { body.energy = 0 }) }))),
    // Copies
    ("a portal makes no copy", Bug::Action(|s| { s.turn.results.truncate(1); Ok(()) })),
    ("a portal makes one copy at most", Bug::Action(|s| { s.turn.results.truncate(2); Ok(()) })),
    ("a copy has no rewinds", Bug::Action(|s| s.copies(|body, _| body.rewinds = 0))),
    ("a copy has no record", Bug::Action(|s| s.copies(|body, _| body.record = (body.cell, body.tick)))),
    ("a copy forgets the look", Bug::Action(|s| s.copies(|body, level| body.latest_look = level.initial_look()))),
    ("a copy faces as its start does", Bug::Action(|s| s.copies(|body, level| body.heading = start_of(level, body.start).1))),
    ("all portals share their destinations", misread!(Tile::Portal { .. } => Tile::Portal { letter: 'A' }, Tile::Destination { .. } => Tile::Destination { letter: 'A' })),
    ("a portal with no destination is floor", Bug::Action(|s| s.redo_with(s.ending() == Some(Ending::Left), s.step.cell, Tile::Hologram))),
    // Programs
    ("repeat(0) runs once", Bug::Statement(|statement| match statement { Statement::Repeat(0, body) => Statement::Repeat(1, body), other => other })),
    ("continue breaks", Bug::Statement(|statement| if statement == Statement::Continue { Statement::Break } else { statement })),
    ("stop does nothing", Bug::Statement(|statement| if statement == Statement::Stop { Statement::Repeat(0, Vec::new()) } else { statement })),
];

/// These were planted after the search was tuned.
#[rustfmt::skip]
pub const UNSEEN: Bugs = &[
    ("a running timer isn't restarted", Bug::Events(|_, events| {
        let all = events.clone();
        events.retain(|&(tick, event)| !matches!(event, Event::Press(_, ticks) if ticks > 1 && all.iter().any(|&(from, other)| other == event && (from + 1..from + ticks).contains(&tick))));
    })),
    ("a closed look is never replaced", Bug::Action(|s| s.after(s.before.latest_look == Sight::Closed && s.level.initial_look() == Sight::Open, |body, _| body.latest_look = Sight::Closed))),
    ("a record without rewinds left gives one back", Bug::Action(|s| s.after(s.is(Action::Record) && s.before.rewinds == 0 && s.level.rewinds() > 0, |body, _| body.rewinds = 1))),
    ("a rewind restores the energy", Bug::Action(|s| s.after(s.rewinds(), |body, _| body.energy = start_of(s.level, body.start).2))),
    ("a crashed robot's box stays where it was last safe", Bug::Action(|s| s.cause(s.crashes() && s.before.holding && s.world().may_hold_a_box(s.before.cell), s.step.tick, Some(Event::Put(s.before.cell))))),
    ("an on toggle flips a latch that is set", mistime!((tick, Event::Set(signal)) => (tick, Event::Flip(signal)))),
    ("a latching gate ignores none", Bug::Gates(|gates| gates.iter_mut().filter(|gate| gate.latch).for_each(|gate| gate.none.clear()))),
    ("a timed door doesn't bump", Bug::Action(|s| s.redo(s.step.bumped && matches!(s.level.tile(s.ahead()), Tile::OpeningTimedDoor { .. } | Tile::ClosingTimedDoor { .. }), |level| level.to_builder().bumps(false)))),
    ("nothing is pressed at the deadline", Bug::Action(|s| s.forget(s.level.deadline() == Some(s.step.tick), is_signal))),
    ("a copy causes nothing", Bug::Action(|s| { s.forget(s.before.start >= 100, is_signal)?; s.copies(|body, _| body.start = body.start % 100 + 100) })),
];

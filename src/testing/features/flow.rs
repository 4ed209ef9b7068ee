//! What a robot carries through its life: its latest look, its record, its rewinds and its place in the program.
//!
//! This is data-flow coverage. Each use of such a value is noted with where the value came from, and with what has
//! happened since, because that is where an engine loses it.

use std::mem::discriminant;

use super::catalogue::Feature;
use super::notes::{Notes, Worth};
use super::steps::shows;
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::Sight;
use crate::maze::lang::code::{Op, Pc};
use crate::maze::lang::control::Control;
use crate::maze::lang::machine::{Machine, Next};
use crate::maze::lang::{Action, Idle};
use crate::maze::level::Tile;
use crate::maze::rules::action::{Vehicle, ride};
use crate::maze::rules::terrain;
use crate::maze::timeline::{Ending, Timeline};
use crate::testing::trace::{Act, Manner, Trace};

/// Returns each conditional that is tested, with whether its body runs.
pub(super) fn note(
    timeline: &Timeline,
    trace: &Trace,
    notes: &mut Notes,
    meter: &Meter,
) -> Result<Vec<(Pc, bool)>, Stop> {
    let (code, first_sight) = (timeline.program().code(), timeline.level().initial_look());
    let (mut machine, mut conditionals) = (Machine::new(code), Vec::new());
    // What the robot has in mind after each act.
    let mut minds: Vec<(Control, Sight)> = Vec::with_capacity(trace.acts.len());
    for (number, act) in trace.acts.iter().enumerate() {
        let (before, sight) = act.previous.map_or((Control::default(), first_sight), |previous| minds[previous]);
        let mut control = before;
        let next = machine.advance(&mut control, sight, meter)?;
        minds.push((control, act.saw.unwrap_or(sight)));
        if next == Next::Idle(Idle::Stalled) {
            notes.feature(Feature::Stall);
        }
        if control != before {
            let mut ran = Vec::new();
            machine.trace(before, sight, meter, |pc| ran.push(pc))?;
            conditionals.extend(ran.iter().filter_map(|&pc| match code.at(pc).op {
                Op::If { sight: wanted, end } if end > pc + 1 => Some((pc, wanted == sight)),
                _ => None,
            }));
            note_statements(timeline, &ran, act, notes);
            let other_sight = if sight == Sight::Open { Sight::Closed } else { Sight::Open };
            if action_of(machine.advance(&mut { before }, other_sight, meter)?) != action_of(next) {
                note_branch(timeline, trace, number, sight, notes);
            }
        }
        if act.action == Action::Rewind && act.ending.is_none() {
            note_rewind(timeline, trace, number, notes);
        }
        if let Some(ending @ (Ending::Spent | Ending::Deadline)) = act.ending
            && let Next::Fault(..) = machine.advance(&mut control, minds[number].1, meter)?
        {
            notes.key(Worth::Clause, ("gone before its fault", discriminant(&ending)));
        }
    }
    Ok(conditionals)
}

fn action_of(next: Next) -> Option<Action> {
    match next {
        Next::Act(action, _) => Some(action),
        Next::Idle(_) => Some(Action::Sleep),
        Next::Fault(..) => None,
    }
}

/// The statements that `ran` on the way to `act`.
fn note_statements(timeline: &Timeline, ran: &[Pc], act: &Act, notes: &mut Notes) {
    let code = timeline.program().code();
    let around = |pc: Pc| {
        let spans =
            move |&head: &Pc| matches!(code.at(head).op, Op::Loop { end, .. } | Op::Define { end, .. } if end > pc);
        (0..pc).rev().filter(spans).map(|head| discriminant(&code.at(head).op))
    };
    for &pc in ran {
        let op = code.at(pc).op;
        let variant = match op {
            Op::Loop { count, .. } => count.map(|count| count.min(2)),
            Op::Call { name } => {
                let defines = |pc: &Pc| matches!(code.at(*pc).op, Op::Define { name: other, .. } if other == name);
                Some((0..pc).filter(defines).count().min(2) as u32)
            }
            Op::Break | Op::Continue | Op::Stop => None,
            _ => continue,
        };
        let (op, inside) = (discriminant(&op), around(pc).take(2).collect::<Vec<_>>());
        notes.clause(Feature::ControlFlow, (op, variant));
        notes.pairing(Feature::ControlFlow, (op, inside, act.is_idle));
        // A `continue` is told from a `break` only by the lap that follows it.
        let goes_round = ran.last().is_some_and(|&last| last < pc);
        notes.key(Worth::Clause, ("leads back", op, goes_round));
    }
}

/// What in `act` might disturb a value that its robot carries.
fn disturbances(act: &Act) -> impl Iterator<Item = (&'static str, Option<Vehicle>)> {
    let all = [
        (act.vehicle.is_some(), ("a jump", act.vehicle)),
        (act.makes_copy, ("being copied", None)),
        (act.manner() == Manner::Enters, ("a move", None)),
        (act.bumped, ("a bump", None)),
        (matches!(act.action, Action::Left | Action::Right), ("a turn", None)),
        (act.held != act.holding, ("moving a box", None)),
    ];
    all.into_iter().filter_map(|(holds, disturbance)| holds.then_some(disturbance))
}

/// The act `number` would have been another if the latest look had not been `sight`.
fn note_branch(timeline: &Timeline, trace: &Trace, number: usize, sight: Sight, notes: &mut Notes) {
    let Some(look) = trace.past(number).find(|act| act.saw.is_some()) else {
        return notes.clause(Feature::InitialLook, sight);
    };
    let (level, is_news) = (timeline.level(), sight != timeline.level().initial_look());
    let seen = look.faces().map(|(cell, _)| discriminant(&level.tile(cell)));
    notes.clause(Feature::Branch, (sight, look.vehicle.is_some()));
    notes.pairing(Feature::Branch, (sight, seen));
    for disturbance in trace.past(number).take_while(|act| act.saw.is_none()).flat_map(disturbances) {
        notes.key(if is_news { Worth::Clause } else { Worth::Detail }, ("a look outlasts", disturbance));
        notes.pairing(Feature::StaleLook, (disturbance, sight));
    }
    let view = trace.past(number).next().map(|last| (last.landing.0.ahead(last.heading), last.landing.1));
    if view.is_some_and(|view| shows(timeline, terrain::looks_closed, view) != (sight == Sight::Closed)) {
        notes.clause(Feature::StaleLook, sight);
    }
    if trace.past(number).filter_map(|act| act.saw).nth(1).is_some_and(|earlier| earlier != sight) {
        notes.clause(Feature::Branch, ("on the later of two looks", sight));
    }
    let differs = |other: &Act| other.start != look.start && other.tick == look.tick && other.saw != look.saw;
    if trace.acts.iter().any(|other| other.saw.is_some() && differs(other)) {
        notes.clause(Feature::Branch, "while another robot sees otherwise");
    }
}

fn note_rewind(timeline: &Timeline, trace: &Trace, number: usize, notes: &mut Notes) {
    let (level, act) = (timeline.level(), &trace.acts[number]);
    let is_rewind = |act: &&Act| act.vehicle == Some(Vehicle::Rewind);
    let (used, is_on_ride) = (trace.past(number).filter(is_rewind).count(), ride(level.tile(act.cell)).is_some());
    if !is_rewind(&act) {
        notes.clause(Feature::SpareRewind, (used.min(2), is_on_ride));
        for disturbance in trace.past(number).take_while(|act| !is_rewind(act)).flat_map(disturbances) {
            notes.pairing(Feature::SpareRewind, (used > 0, disturbance));
        }
        return;
    }
    let mut records = trace.past(number).filter(|act| act.action == Action::Record);
    let (record, replaced) = (records.next(), records.next());
    let feature = if record.is_some() { Feature::Record } else { Feature::Rewind };
    let since = || trace.past(number).take_while(|act| act.action != Action::Record);
    notes.clause(feature, ("rewinds used", used.min(2), since().any(|act| is_rewind(&act))));
    notes.clause(feature, ("to", act.landing.0 != act.cell, act.landing.1.cmp(&act.tick)));
    notes.clause(Feature::Rewind, ("on a time tile", is_on_ride));
    for disturbance in since().flat_map(disturbances) {
        notes.clause(feature, ("outlasts", disturbance));
    }
    if let Some(record) = record {
        notes.clause(feature, ("made with", record.vehicle, replaced.is_some()));
        notes.clause(feature, ("away from the start", !matches!(level.tile(record.cell), Tile::Start { .. })));
        notes.pairing(feature, ("made on", discriminant(&level.tile(record.cell)), record.landing.1 < 0));
        notes.clause(feature, ("with a box", record.holding, act.holding));
    }
    let first_heading = match level.tile(level.index().starts[act.start]) {
        Tile::Start { heading, .. } => Some(heading),
        _ => None,
    };
    if record.map(|record| record.heading).or(first_heading) != Some(act.heading) {
        notes.clause(feature, ("facing another way", trace.acts[number + 1].manner() == Manner::Enters));
    }
    if trace.acts.iter().filter(is_rewind).any(|other| other.start != act.start || other.cell != act.cell) {
        notes.clause(feature, ("as another does", used > 0));
    }
}

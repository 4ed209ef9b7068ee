//! Tries the rules on one robot, with every door as open as it can be.

use super::effects::TileEffects;
use crate::maze::geometry::{Cell, Heading, Tick};
use crate::maze::lang::{Action, Idle};
use crate::maze::level::Level;
use crate::maze::rules::action::{self, Move, Passage, Source, State};
use crate::maze::rules::facts::{Effect, Sandbox, WorldEvent};
use crate::maze::rules::terrain::{self, Condition};

/// Before every tick that a robot can reach.
pub(crate) const DAWN: Tick = Tick::MIN / 2;

/// The move of a robot that has no program text. Only [`action::stretch`] looks at its source.
pub(crate) fn unscripted(state: State, action: Action) -> Move {
    action::start_move(state, action, Source::Idle(Idle::Finished))
}

/// Where a move that handles no box leads and what it causes, taken `count` times, if the robot can survive it.
///
/// A move that bumps counts as one that can't be made. All that it does, a turn and a `sleep` do too.
pub(crate) fn unharmed<'l>(level: &'l Level, moved: &Move, count: u32) -> (Option<Passage<'l>>, Option<WorldEvent>) {
    // The one fact that is read gets the value that makes the cell safe.
    let answer = matches!(terrain::deadly(level, moved.state.cell, moved.state.tick), Condition::When(_, false));
    let (mut moved, mut caused) = (*moved, None);
    let cause = |event| {
        debug_assert!(caused.is_none(), "a move that handles no box causes at most one event");
        caused = Some(event);
    };
    let passage = action::stand(level, &mut moved, count, &mut Sandbox { read: |_| answer, cause }).ok();
    if moved.bumped { (None, None) } else { (passage, caused) }
}

/// The cell on which `action` has the robot stand and where that leads, at whichever time suits it.
pub(crate) fn at_best(level: &Level, state: State, action: Action) -> Option<(Cell, Passage<'_>)> {
    [DAWN, -(DAWN / 2)].into_iter().find_map(|tick| {
        let moved = unscripted(State { tick, energy: 1, ..state }, action);
        Some((moved.state.cell, unharmed(level, &moved, 1).0?))
    })
}

/// Whether the rules do no more to a robot that sleeps on `cell` than its tile owns up to.
pub(super) fn bears_out_effects(level: &Level, cell: Cell) -> bool {
    let claimed = TileEffects::of(level.tile(cell));
    let Some(start) = action::starts(level).next() else { return true };
    [DAWN, -(DAWN / 2)].into_iter().all(|tick| {
        let sleep = unscripted(State { cell, tick, energy: 2, holding: true, ..start }, Action::Sleep);
        let (passage, caused) = unharmed(level, &sleep, 1);
        let lingers = matches!(caused, Some(WorldEvent { tick, effect: Effect::Signal { until, .. } }) if until > tick);
        let is_as_claimed = |arrival: State| {
            let stood = sleep.state;
            let earliest = claimed.goes_back_to.map_or(stood.tick, |earliest| earliest.min(stood.tick));
            let stays = action::idle_stride(level.tile(cell), stood.tick).is_some();
            (claimed.turns || arrival.heading == stood.heading)
                && (claimed.moves_boxes || arrival.holding)
                && (claimed.spans_ticks || claimed.sets_clock || arrival.tick == stood.tick)
                && arrival.tick >= earliest
                && (!stays || (arrival.cell, arrival.heading) == (cell, stood.heading))
                && (claimed.carries_on || arrival.cell == cell || is_inert(level, arrival))
        };
        (claimed.spans_ticks || !lingers) && passage.iter().flat_map(Passage::arrivals).all(is_as_claimed)
    })
}

/// Whether a robot that a door on `cell` stops may then cause something, on the cell where it stays.
pub(super) fn bump_may_cause(level: &Level, cell: Cell) -> bool {
    let causes = |way| action::trigger(level.tile(cell.behind(way)), Action::Sleep, true).is_some();
    level.bumps() && Heading::ALL.into_iter().any(causes)
}

/// Whether nothing at all happens to a robot that sleeps where `state` is.
fn is_inert(level: &Level, state: State) -> bool {
    let sleep = unscripted(state, Action::Sleep);
    let (passage, caused) = unharmed(level, &sleep, 1);
    terrain::deadly(level, state.cell, state.tick) == Condition::Fixed(false)
        && !level.index().targets.contains(&state.cell)
        && caused.is_none()
        && passage.is_some_and(|passage| passage.vehicle.is_none())
}

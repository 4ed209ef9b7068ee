//! Takes out of a plan what only passes time, or writes it as the `sleep` that it is.
//!
//! A turn, a look and a record meet the world just as a sleep does. So no timeline changes if a look that nothing tests
//! or a record that nothing rewinds to becomes a sleep, or if turns that cancel do. And a robot whose program has ended
//! sleeps anyway. The tidy plan therefore wins if the plan does, and at no higher cost.

use super::{Piece, Plan};
use crate::maze::lang::Action;

/// What the rest of a plan depends on: the liveness of the robot's registers, found backwards.
#[derive(Clone, Copy, Default)]
struct Live {
    sight: bool,
    record: bool,
    heading: bool,
    /// Whether it does anything but sleep.
    tick: bool,
}

const ALL_LIVE: Live = Live { sight: true, record: true, heading: true, tick: true };

pub(super) fn tidy(Plan { main, routines }: Plan) -> Plan {
    let routines = routines.into_iter().map(|routine| tidied(routine, &mut { ALL_LIVE })).collect();
    Plan { main: tidied(main, &mut Live::default()), routines }
}

/// `live` is given for the end of `pieces`, and is left as it is at their beginning.
fn tidied(pieces: Vec<Piece>, live: &mut Live) -> Vec<Piece> {
    let mut kept = Vec::new();
    for piece in pieces.into_iter().rev() {
        let piece = match piece {
            Piece::Act(action) => Piece::Act(if is_needed(action, live) { action } else { Action::Sleep }),
            Piece::Fork { open, closed } => {
                let (mut of_open, mut of_closed) = (*live, *live);
                let (open, closed) = (tidied(open, &mut of_open), tidied(closed, &mut of_closed));
                if open == closed {
                    *live = of_open;
                    kept.extend(open.into_iter().rev());
                    continue;
                }
                let (record, heading) = (of_open.record || of_closed.record, of_open.heading || of_closed.heading);
                *live = Live { record, heading, ..ALL_LIVE };
                Piece::Fork { open, closed }
            }
            Piece::Call(_) => {
                *live = ALL_LIVE;
                piece
            }
            Piece::Fault => piece,
        };
        live.tick |= piece != Piece::Act(Action::Sleep);
        kept.extend(live.tick.then_some(piece));
    }
    kept.reverse();
    let is_on_the_spot = |piece: &Piece| matches!(piece, Piece::Act(Action::Left | Action::Right | Action::Sleep));
    kept.chunk_by_mut(|a, b| is_on_the_spot(a) && is_on_the_spot(b)).filter(|run| run.len() > 1).for_each(turn_once);
    // A straight run keeps the word that it began with.
    for at in 1..kept.len() {
        if kept[at] == Piece::Act(Action::Forward) && kept[at - 1].action().and_then(Action::bearing).is_some() {
            kept[at] = kept[at - 1].clone();
        }
    }
    kept
}

/// Whether `action` does more than a sleep, given what is `live` after it. That becomes what is live before it.
fn is_needed(action: Action, live: &mut Live) -> bool {
    let is_needed = match action {
        Action::Look => std::mem::take(&mut live.sight),
        Action::Record => std::mem::take(&mut live.record),
        Action::Left | Action::Right => live.heading,
        _ => true,
    };
    live.record |= action == Action::Rewind;
    live.heading = match action {
        Action::Forward | Action::Grab | Action::Drop => true,
        Action::Look => live.heading || is_needed,
        _ => live.heading && action.bearing().is_none(),
    };
    is_needed
}

/// Makes a run of turns and sleeps the fewest turns that come to the same, and then sleeps.
fn turn_once(run: &mut [Piece]) {
    let count = |action| run.iter().filter(|&piece| *piece == Piece::Act(action)).count();
    let turns: &[Action] = match (count(Action::Right) + 3 * count(Action::Left)) % 4 {
        0 => &[],
        1 => &[Action::Right],
        2 => &[Action::Right; 2],
        _ => &[Action::Left],
    };
    let actions = turns.iter().copied().chain(std::iter::repeat(Action::Sleep));
    run.iter_mut().zip(actions).for_each(|(piece, action)| *piece = Piece::Act(action));
}

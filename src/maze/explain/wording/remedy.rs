//! What a player can do about a paradox.

use super::phrases::Names;
use crate::maze::explain::data::{Case, Refutation};
use crate::maze::explain::event::{Event, Kind};
use crate::maze::lang::Program;
use crate::maze::level::Tile;
use crate::maze::rules::facts::Fact;

/// The last act that a case tells of.
fn any_act(case: &Case) -> Option<&Event> {
    let story = case.consequences.iter().flat_map(|inference| &inference.story);
    story.filter_map(|&node| case.graph.node_weight(node)).rfind(|event| event.acts())
}

/// A sentence or two about the first act that refutes a supposition, or else any act that is told.
pub(super) fn remedy(names: &Names, program: &Program, refutation: &Refutation) -> Vec<String> {
    let cases = || refutation.cases.iter();
    let found = cases().find_map(|case| Some((case, case.refuting_act()?)));
    let Some((case, act)) = found.or_else(|| cases().find_map(|case| Some((case, any_act(case)?)))) else {
        return Vec::new();
    };
    let place = act.span.map_or(String::new(), |span| format!(" ({})", program.cite(span)));
    let last_need = |cell| {
        let about_it =
            case.supposed.iter().filter(|claim| matches!(claim.fact, Fact::Box { cell: own, .. } if own == cell));
        let ticks = about_it.chain([&case.contradicted]).filter_map(|claim| claim.fact.tick());
        ticks.max().unwrap_or_default()
    };
    let (cell, tick) = (act.cell.unwrap_or_default(), act.tick.unwrap_or_default());
    let mut lines = vec![match act.kind {
        Kind::Drop { ahead } => format!(
            "To fix it, have the `drop`{place} put the box elsewhere than {ahead}, or wait until after tick {}.",
            last_need(ahead)
        ),
        Kind::Grab { ahead } => format!(
            "To fix it, have the `grab`{place} leave the box at {ahead} alone until after tick {}.",
            last_need(ahead)
        ),
        Kind::Trigger { tile: Tile::Button { .. } | Tile::Plate { .. }, until, .. } => {
            let tick = case.contradicted.fact.tick().map_or(tick, |needed| needed.clamp(tick, until.max(tick)));
            format!("To fix it, have the robot be elsewhere than {cell} at tick {tick}{place}.")
        }
        _ => {
            let needed = case.contradicted.fact.tick().unwrap_or(tick).max(tick);
            format!("To fix it, have the robot stay off {cell} until after tick {needed}{place}.")
        }
    }];
    // A robot that looks lives to act on what it sees, so the other half of the loop can be closed too.
    let other_half =
        cases().find(|other| other.contradicted == case.contradicted.negated() && other.refuted_at.is_none());
    let is_direct = match (act.kind, case.contradicted.fact) {
        (Kind::Trigger { signal: set, .. }, Fact::Signal { signal, .. }) => set == signal,
        (_, fact) => matches!(fact, Fact::Box { .. }),
    };
    let survives = |other: &&Case| !other.last_story().any(|event| matches!(event.kind, Kind::End { .. }));
    lines.extend(other_half.filter(survives).filter(|_| is_direct).and_then(|other| {
        let look = other.last_story().find(|event| matches!(event.kind, Kind::Look { .. }))?;
        let (seen, place) = (names.claim(other.contradicted), program.cite(look.span?));
        Some(format!("Or, after the robot sees that {seen} ({place}), have it go back in time and make that so."))
    }));
    lines
}

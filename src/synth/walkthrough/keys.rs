//! Turns what a search proposes into keys that the player has, and validates them by playing.

use serde::{Deserialize, Serialize};

use super::tuning::TUNING;
use crate::base::error::Error;
use crate::maze::analysis::trial;
use crate::maze::game::Game;
use crate::maze::lang::Action;
use crate::maze::rules::action;
use crate::maze::rules::facts::Claim;
use crate::synth::exact::context::SearchContext;
use crate::synth::exact::solitaire;
use crate::synth::plan::Stroke;

/// What a game keeps of each action.
const BYTES_PER_KEY: usize = 1024;

/// One action of a [`Walkthrough`](super::Walkthrough), in the form that `novikov play` reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Key {
    /// The action.
    pub act: Action,
    /// What to take on trust for it, by [`Game::act_assuming`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assume: Vec<Claim>,
}

/// What a plan for a game may ask of its player. The lesser is the easier to follow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Style {
    pub allows_debts: bool,
    /// Whether it may use `lt` and `rt` although the level has compass moves.
    pub allows_turns: bool,
}

impl Style {
    pub const PLAIN: Style = Style { allows_debts: false, allows_turns: false };
}

/// Keys that win, as a walkthrough gives them.
#[derive(Default)]
pub(super) struct Keys {
    pub keys: Vec<Key>,
    pub idle: usize,
    pub wait: u32,
}

/// The keys for `strokes` and then for sleeping to the end, if they win, and the style that they turn out to need.
pub(super) fn play(
    context: &SearchContext,
    mut game: Game,
    strokes: &[Stroke],
) -> Result<Option<(Keys, Style)>, Error> {
    let (mut keys, mut style, mut wait) = (Vec::new(), Style::PLAIN, 0);
    while !game.is_over() {
        context.meter.work(64)?;
        context.meter.hold(BYTES_PER_KEY)?;
        if keys.len() == strokes.len() && longest_wait(&game) > TUNING.longest_listed_wait {
            wait = longest_wait(&game);
            break;
        }
        let stroke = match strokes.get(keys.len()..) {
            Some([stroke, rest @ ..]) if game.level().compass() => by_compass(&game, *stroke, rest)?,
            Some([stroke, ..]) => *stroke,
            _ => Action::Sleep.into(),
        };
        let key = key_for(&game, stroke)?;
        style.allows_debts |= !game.act_assuming(key.act, &key.assume)?.new_debts.is_empty();
        style.allows_turns |= game.level().compass() && matches!(key.act, Action::Left | Action::Right);
        keys.push(key);
    }
    let is_won = if game.is_over() { game.is_won() } else { solitaire::is_won_by_waiting(context, &game)? };
    Ok(is_won.then(|| (Keys { idle: keys.len().saturating_sub(strokes.len()), keys, wait }, style)))
}

/// The most sleeps before the game is over.
fn longest_wait(game: &Game) -> u32 {
    let (level, robot) = (game.level(), game.robot());
    let deadline = level.deadline().filter(|_| action::ride(level.tile(robot.cell)).is_none());
    deadline
        .and_then(|deadline| u32::try_from(deadline - robot.tick).ok())
        .map_or(robot.energy, |left| left.min(robot.energy))
}

/// What does as well as `stroke` before `rest` on a pad of four arrows, if anything does.
fn by_compass(game: &Game, stroke: Stroke, rest: &[Stroke]) -> Result<Stroke, Error> {
    if !matches!(stroke.action, Action::Forward | Action::Left | Action::Right) {
        return Ok(stroke);
    }
    let heading = trial::unscripted(game.robot(), stroke.action).state.heading;
    let arrow = Action::COMPASS.into_iter().find(|arrow| arrow.bearing() == Some(heading)).unwrap_or(stroke.action);
    let mut until_next_arrow = rest.iter().take_while(|later| later.action.bearing().is_none());
    Ok(match stroke.action {
        Action::Forward => Stroke { action: arrow, ..stroke },
        _ if !until_next_arrow.any(|later| matches!(later.action, Action::Forward | Action::Grab | Action::Drop)) => {
            Action::Sleep.into()
        }
        _ if game.preview(arrow, &[])?.bumped => Stroke { action: arrow, bumps: true },
        _ => stroke,
    })
}

/// The action of `stroke`, with what must be taken on trust for it to go as it is meant to.
fn key_for(game: &Game, Stroke { action, bumps }: Stroke) -> Result<Key, Error> {
    let mut key = Key { act: action, assume: Vec::new() };
    loop {
        let report = game.preview(action, &key.assume)?;
        let is_vain = matches!(action, Action::Grab | Action::Drop) && !report.outcome.moved_box;
        // A move reads the cell ahead first. Otherwise it is the last read that has thwarted an action.
        let culprit = match report.bumped != bumps {
            true => report.reads.first(),
            false => report.reads.last().filter(|_| report.outcome.crashed || is_vain),
        };
        match culprit.filter(|read| read.assumable && key.assume.iter().all(|claim| claim.fact != read.fact)) {
            Some(read) => key.assume.push(read.opposite()),
            None => return Ok(key),
        }
    }
}

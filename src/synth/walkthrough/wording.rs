//! A walkthrough as a hint for the player.

use super::answer::{Outlook, Walkthrough};
use super::keys::Key;
use super::tuning::TUNING;
use crate::maze::game::Game;

pub(super) fn hint(found: &Walkthrough, game: &Game) -> String {
    let why = found.obstacle.as_deref().unwrap_or_default();
    let undo = match found.undo {
        Some(count) if count == game.actions_taken() && count > 1 => format!(" Undo all {count} actions."),
        Some(count) => format!(" Undo {}.", actions(count)),
        None => String::new(),
    };
    match (found.outlook, &found.keys) {
        (_, Some(_)) if game.is_won() => "The game is won.".into(),
        (_, Some(keys)) => next_keys(&keys[..keys.len() - found.idle], game),
        (Outlook::TooLate, _) => format!("It is too late to win: {why}.{undo}"),
        (Outlook::Impossible, _) if game.bits().next().is_some() => {
            format!("This level can't be won with the hidden bits of this game: {why}.")
        }
        (Outlook::Impossible, _) => format!("This level can't be won: {why}."),
        _ if found.undo.is_some() => format!("No way to win from here was found, but there is one from earlier.{undo}"),
        _ => "No way to win from here was found, though there may be one.".into(),
    }
}

fn actions(count: usize) -> String {
    format!("{count} action{}", if count == 1 { "" } else { "s" })
}

fn next_keys(keys: &[Key], game: &Game) -> String {
    if keys.is_empty() {
        return "All that is left is to wait.".into();
    }
    let mut text = format!("There is a way to win in {}. Next:", actions(keys.len()));
    for (number, run) in keys.chunk_by(Key::eq).take(TUNING.runs_told).enumerate() {
        text += &format!("{} {}", if number == 0 { "" } else { "," }, run[0].act);
        if run.len() > 1 {
            text += &format!(" {} times", run.len());
        }
        if let Some(claim) = run[0].assume.first() {
            text += &format!(", taking on trust that {}", claim.in_words(claim.fact.signal_name(game.level())));
            break;
        }
    }
    text + "."
}

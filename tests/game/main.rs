//! A game in progress.

#[path = "../common/mod.rs"]
mod common;

mod cases;
mod debts;
mod logs;
mod properties;
mod protocol;
mod saving;

use novikov::{Action, Claim, Fact, Game, Level, Tick};

fn game(level: &str) -> Game {
    Game::new(&Level::parse(level).unwrap(), []).unwrap()
}

fn actions(words: &str) -> impl Iterator<Item = Action> {
    words.split_whitespace().map(|word| serde_json::from_value(word.into()).unwrap())
}

#[track_caller]
fn press(game: &mut Game, words: &str) {
    actions(words).for_each(|action| _ = game.act(action).unwrap());
}

fn signal(signal: u32, tick: Tick, value: bool) -> Claim {
    Claim { fact: Fact::Signal { signal, tick }, value }
}

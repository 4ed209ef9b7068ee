//! Keys that win a game.

use std::cell::Cell as Counter;

use novikov::solve::{self, Walkthrough};
use novikov::{Action, Game, Level, Limits, Program, Tile};

use crate::common::generate::{FLAVOURS, for_all};
use crate::common::oracle;
use crate::judge::tiny_levels;

/// Asks for keys, and plays any that there are.
fn walk(game: &Game, allows_debts: bool) -> Walkthrough {
    let (found, mut game) = (solve::walkthrough(game, allows_debts, &Limits::default()).unwrap(), game.clone());
    for key in found.keys.iter().flatten() {
        assert!(game.act_assuming(key.act, &key.assume).unwrap().new_debts.is_empty() || allows_debts);
    }
    assert_eq!(game.is_won(), found.keys.is_some());
    found
}

fn new_game(level: &str) -> Game {
    Game::new(&Level::parse(level).unwrap(), []).unwrap()
}

#[test]
fn a_recording_keeps_its_outcomes_and_its_debt_is_paid() {
    let level = Level::load("tests/data/play/future-door.toml").unwrap();
    let log = Program::load("tests/data/play/future-door.json").unwrap().recording().unwrap().clone();
    let game = Game::from_recording(&level, log, &Limits::default()).unwrap();
    assert_eq!(game.debts().len(), 1);
    assert!(walk(&game, false).keys.is_some());
}

#[test]
fn a_door_that_only_a_later_self_can_open_takes_a_debt() {
    let game = new_game("$R:6,[:0,>:-5,+:0,@");
    assert_eq!(walk(&game, false).keys, None);
    assert_eq!(walk(&game, true).keys.unwrap()[0].assume.len(), 1);
}

#[test]
fn keys_never_lean_on_a_branch_that_does_not_run() {
    // A program wins by making a paradox if the door is shut. A player who finds it shut can do nothing.
    let level = Level::parse("@,|:0:--:++,$L:20,.,.,.,.,]:1,>:-9,+:1").unwrap();
    let keys = |bit| walk(&Game::new(&level, [(0, bit)]).unwrap(), true).keys;
    assert!(keys(false).is_some() && keys(true).is_none());
}

#[test]
fn compass_moves_are_used_where_the_level_has_them() {
    let keys = walk(&new_game("compass = true\nmap = '@ . $R:2'"), false).keys.unwrap();
    assert_eq!(keys[0].act, Action::West);
}

#[test]
fn a_hopeless_game_says_why() {
    let obstacle = walk(&new_game("^:0,$R:30,.,[:0,@"), true).obstacle.unwrap();
    assert!(obstacle.contains("takes 2 selves at one tick"), "{obstacle}");
}

/// Whether some keys win with no assumption, by trying all of them.
fn can_be_won(game: &Game, keys_left: u32) -> bool {
    let goes_on = |&action| {
        let mut game = game.clone();
        game.act(action).is_ok_and(|_| can_be_won(&game, keys_left.saturating_sub(1)))
    };
    let actions = [Action::Sleep, Action::Forward, Action::Left, Action::Right, Action::Grab, Action::Rewind];
    if game.is_over() { game.is_won() } else { actions[..if keys_left > 0 { 6 } else { 1 }].iter().any(goes_on) }
}

#[test]
fn no_game_with_an_obstacle_can_be_won() {
    let (won, hopeless) = (Counter::new(0), Counter::new(0));
    for_all(500, tiny_levels(FLAVOURS.into_iter()), |level| {
        let Ok(game) = Game::new(&level, []) else { return };
        let has_target = oracle::cells(&level).any(|(_, tile)| tile == Tile::Target);
        let found = walk(&game, true);
        assert!(found.obstacle.is_none() || !can_be_won(&game, 4), "{found:?}");
        won.update(|count| count + u32::from(has_target && found.keys.is_some()));
        hopeless.update(|count| count + u32::from(found.obstacle.is_some()));
    });
    println!("{} won, {} hopeless", won.get(), hopeless.get());
    assert!(won.get() >= 10 && hopeless.get() >= 10);
}

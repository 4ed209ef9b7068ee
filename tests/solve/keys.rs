//! Keys that win a game.

use std::cell::Cell as Counter;

use novikov::solve::{self, Outlook, Walkthrough};
use novikov::{Action, Game, Level, Limits, Program, Tile};
use proptest::prelude::*;
use proptest::sample::Index;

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
    assert_eq!(found.outlook == Outlook::Winnable, found.keys.is_some());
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

#[test]
fn following_hints_wins_every_playable_level() {
    let mut played = 0;
    for path in std::fs::read_dir("levels").unwrap().map(|entry| entry.unwrap().path()) {
        let Some(level) = Level::load(&path).ok().filter(|_| path.extension().is_some_and(|it| it == "toml")) else {
            continue;
        };
        for value in [false, true].into_iter().take(if level.to_toml().contains("|:") { 2 } else { 1 }) {
            let Ok(mut game) = Game::new(&level, (0..9).map(|bit| (bit, value))) else { continue };
            while !game.is_over() {
                let found = walk(&game, true);
                let keys = found.keys.as_ref().unwrap_or_else(|| panic!("{path:?} after {game:?}: {found:?}"));
                // It follows each hint for longer than the last.
                for key in keys.iter().take(1 + 3 * game.state().actions) {
                    let is_steering = matches!(key.act, Action::Forward | Action::Left | Action::Right);
                    assert!(!(level.compass() && is_steering), "{path:?} has arrow keys, but the hint is {key:?}");
                    game.act_assuming(key.act, &key.assume).unwrap();
                }
            }
            assert!(game.is_won(), "{path:?}");
            played += 1;
        }
    }
    assert!(played >= 29, "{played}");
}

#[test]
fn when_it_is_too_late_the_hint_says_how_far_to_undo() {
    let mut game = new_game("$R:20,.,.,):5,@");
    for action in [Action::Forward, Action::Sleep, Action::Left, Action::Right, Action::Sleep] {
        game.act(action).unwrap();
    }
    let found = walk(&game, true);
    assert_eq!((found.outlook, found.undo), (Outlook::TooLate, Some(3)));
    assert!(found.text.starts_with("It is too late to win: ") && found.text.ends_with("Undo 3 actions."), "{found:?}");
}

#[test]
fn a_long_last_wait_is_counted_and_not_listed() {
    let waits = |map| solve::walkthrough(&new_game(map), true, &Limits::default()).unwrap();
    let found = waits("$R:1000000,.,@");
    assert_eq!((found.keys.unwrap().len(), found.idle, found.wait), (2, 0, 999_998));
    let found = waits("deadline = 5000\nmap = '$R:1000000 @'");
    assert_eq!((found.keys.unwrap().len(), found.wait), (1, 4999));
}

/// Whether some keys win, by trying all of them with all assumptions.
fn can_be_won(game: &Game) -> bool {
    let goes_on = |action| {
        let (mut assumptions, mut next) = (vec![Vec::new()], 0);
        while let Some(assume) = assumptions.get(next).cloned() {
            let mut game = game.clone();
            let Ok(report) = game.act_assuming(action, &assume) else { return false };
            if can_be_won(&game) {
                return true;
            }
            let open = report.reads.iter().rev().take_while(|read| assume.iter().all(|it| it.fact != read.fact));
            assumptions
                .extend(open.filter(|read| read.assumable).map(|read| [&assume[..], &[read.opposite()]].concat()));
            next += 1;
        }
        false
    };
    if game.is_over() { game.is_won() } else { ACTIONS.into_iter().any(goes_on) }
}

const ACTIONS: [Action; 13] = {
    use Action::*;
    [Sleep, Forward, Left, Right, Look, Grab, Drop, Record, Rewind, North, South, East, West]
};

#[test]
fn every_outlook_agrees_with_trying_all_keys() {
    let (won, too_late, impossible) = (Counter::new(0), Counter::new(0), Counter::new(0));
    let levels = tiny_levels(FLAVOURS.into_iter());
    for_all(500, (levels, any::<[Index; 6]>(), any::<u64>()), |(level, played, seed)| {
        let Ok(mut game) = Game::seeded(&level, seed) else { return };
        let first = walk(&game, true).keys.unwrap_or_default();
        // It follows a way to win and strays from it, until all that is left can be tried.
        for (at, pick) in played.iter().enumerate() {
            if game.state().energy > 3 {
                let key = first.get(at).filter(|_| pick.index(26) % 2 == 0);
                let (act, assume) = key.map_or((*pick.get(&ACTIONS), &[][..]), |key| (key.act, &key.assume));
                _ = game.act_assuming(act, assume).or_else(|_| game.act(Action::Sleep));
            }
        }
        let found = walk(&game, true);
        assert_eq!(found.keys.is_some(), can_be_won(&game), "{found:?} after {:?}", game.recording());
        assert_ne!(found.outlook, Outlook::Unknown);
        assert_eq!(found.outlook == Outlook::Impossible, first.is_empty() && !game.is_won());
        for left in (0..found.undo.unwrap_or(0)).rev() {
            assert!(game.undo());
            assert_eq!(walk(&game, true).keys.is_some(), left == 0);
        }
        let has_target = oracle::cells(&level).any(|(_, tile)| tile == Tile::Target);
        won.update(|count| count + u32::from(has_target && found.keys.is_some()));
        too_late.update(|count| count + u32::from(found.undo.is_some()));
        impossible.update(|count| count + u32::from(found.outlook == Outlook::Impossible));
    });
    let counts = [won, too_late, impossible].map(Counter::into_inner);
    println!("won, too late and impossible: {counts:?}");
    assert!(counts.iter().all(|&count| count >= 10));
}

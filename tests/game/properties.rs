//! Properties of seeded random games. Each test also counts the games that put it to the test.

use std::cell::Cell as Counter;

use novikov::{Action, Claim, Fact, Game, GameStatus, Level, Limits, Program, Timeline};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::Union;
use proptest::{collection, option};
use serde_json::{Value, json};

use crate::actions;
use crate::common::generate::{FLAVOURS, Flavour, for_all};

/// A choice among the actions, and perhaps among their reads, of one to assume otherwise.
type Key = (Index, Option<Index>);

/// A game at its start, and the keys for it.
fn games() -> impl Strategy<Value = (Level, u64, Vec<Key>)> {
    let levels = FLAVOURS.iter().map(|flavour| Flavour { robots: 1..=1, energy: 6..=16, ..flavour.clone() }.levels());
    let levels = Union::new(levels).prop_filter("a game has no copies", |level| Game::new(level, []).is_ok());
    (levels, any::<u64>(), collection::vec((any::<Index>(), option::weighted(0.2, any::<Index>())), 16))
}

fn allowed(level: &Level) -> Vec<Action> {
    let compass = actions("north south east west").filter(|_| level.compass());
    actions("fd lt rt look sleep record rewind grab drop").chain(compass).collect()
}

/// Every action, without an assumption and with each one that changes a read.
fn moves(game: &Game) -> Vec<(Action, Vec<Claim>)> {
    let variants = |action| {
        let reads = game.preview(action, &[]).map_or(Vec::new(), |report| report.reads);
        let assumed = reads.into_iter().filter(|read| read.assumable).map(|read| vec![read.opposite()]);
        assumed.chain([Vec::new()]).map(move |assume| (action, assume))
    };
    allowed(game.level()).into_iter().filter(|_| !game.is_over()).flat_map(variants).collect()
}

/// The game after each key, from its start. Walking is likelier than the rest, and all but the last keys avoid a crash.
fn play((level, seed, keys): &(Level, u64, Vec<Key>)) -> Vec<Game> {
    let mut game = Game::seeded(level, *seed).unwrap();
    let choices: Vec<_> = allowed(level).into_iter().chain(actions("fd fd fd fd grab drop rewind")).collect();
    let mut games = vec![game.clone()];
    for (number, (choice, doubt)) in keys.iter().enumerate() {
        let action = *choice.get(&choices);
        let Ok(plain) = game.preview(action, &[]) else { break };
        let open: Vec<_> = plain.reads.iter().filter(|read| read.assumable).map(|read| read.opposite()).collect();
        let assume = Vec::from_iter(doubt.filter(|_| !open.is_empty()).map(|doubt| *doubt.get(&open)));
        let foreseen = game.preview(action, &assume).unwrap();
        if foreseen.outcome.crashed && number < 12 {
            game.act(Action::Right).unwrap();
        } else {
            assert_eq!(game.act_assuming(action, &assume).unwrap(), foreseen);
        }
        games.push(game.clone());
    }
    games
}

/// All that can be learnt of a game, now and by one more action.
fn portrait(game: &Game) -> Value {
    let worlds: Vec<_> = (-8..20).map(|tick| (game.world_at(tick), game.positions_at(tick as f64 + 0.5))).collect();
    let previews: Vec<_> = moves(game).iter().map(|(action, assume)| game.preview(*action, assume).unwrap()).collect();
    json!([game, game.state(), game.ticks(), game.recording(), worlds, previews])
}

#[track_caller]
fn assert_often(count: &Counter<u32>, least: u32) {
    assert!(count.get() >= least, "only {} games put this to the test", count.get());
}

#[test]
fn undo_restores_everything() {
    let with_debts = Counter::new(0);
    for_all(300, games(), |case| {
        let mut games = play(&case);
        with_debts.update(|count| count + u32::from(games.iter().any(|game| !game.debts().is_empty())));
        let mut game = games.pop().unwrap();
        for earlier in games.iter().rev() {
            assert!(game.undo());
            assert_eq!(portrait(&game), portrait(earlier));
        }
        assert!(!game.undo());
    });
    assert_often(&with_debts, 30);
}

#[test]
fn a_saved_game_loads_as_it_was() {
    for_all(500, games(), |case| {
        let games = play(&case);
        let game = &games[games.len() * 3 / 4];
        let loaded = Game::from_json(&json!(game).to_string()).unwrap();
        assert_eq!((&loaded, portrait(&loaded)), (game, portrait(game)));
    });
}

fn is_the_same_run(timeline: &Timeline, game: &Game) -> bool {
    let is_alike = |tick| {
        let time = tick as f64 + 0.25;
        timeline.world_at(tick) == game.world_at(tick) && timeline.positions_at(time) == game.positions_at(time)
    };
    let (first, last) = game.ticks().into_inner();
    (timeline.is_won(), timeline.ticks()) == (game.is_won(), game.ticks()) && (first - 2..last + 3).all(is_alike)
}

#[test]
fn a_game_that_is_over_with_no_debt_is_a_timeline_of_its_recording() {
    let with_ghosts = Counter::new(0);
    for_all(3000, games(), |case| {
        let game = play(&case).pop().unwrap();
        assert!(game.is_over(), "there are as many keys as the most energy");
        if game.status() == GameStatus::Consistent {
            with_ghosts
                .update(|count| count + u32::from(game.ticks().any(|tick| game.world_at(tick).selves.len() > 1)));
            let program = Program::from_recording(game.recording()).unwrap();
            let mut timelines = novikov::timelines(game.level(), &program, &Limits::default()).unwrap();
            assert!(timelines.any(|timeline| is_the_same_run(&timeline.unwrap(), &game)), "{}", json!(game));
        }
    });
    assert_often(&with_ghosts, 200);
}

fn assert_stays_owed(game: &Game, hopeless: &[Fact], depth: u32) {
    let debts = game.debts();
    assert!(hopeless.iter().all(|&fact| debts.iter().any(|debt| debt.fact == fact)), "mended: {}", json!(game));
    for (action, assume) in if depth > 0 { moves(game) } else { Vec::new() } {
        let mut next = game.clone();
        next.act_assuming(action, &assume).unwrap();
        assert_stays_owed(&next, hopeless, depth - 1);
    }
}

/// This asks more than that the game stays broken: not one of the debts that make it so is ever paid.
#[test]
fn no_short_continuation_mends_a_broken_game() {
    let (broken, with_a_way_back) = (Counter::new(0), Counter::new(0));
    for_all(1200, games(), |case| {
        let games = play(&case);
        let Some(game) = games.iter().find(|game| game.status() == GameStatus::Broken && !game.is_over()) else {
            return;
        };
        let hopeless: Vec<_> = game.debts().iter().filter(|debt| debt.hopeless).map(|debt| debt.fact).collect();
        assert!(!hopeless.is_empty());
        broken.update(|count| count + 1);
        with_a_way_back.update(|count| count + u32::from(game.state().rewinds > 0));
        assert_stays_owed(game, &hopeless, if game.state().rewinds > 0 { 4 } else { 3 });
    });
    assert_often(&broken, 50);
    assert_often(&with_a_way_back, 10);
}

#[test]
fn a_games_recording_can_be_followed_to_the_same_outcomes() {
    for_all(1500, games(), |case| {
        let game = play(&case).pop().unwrap();
        let followed = Game::from_recording(game.level(), game.recording(), &Limits::default()).unwrap();
        assert_eq!(followed.recording(), game.recording());
    });
}

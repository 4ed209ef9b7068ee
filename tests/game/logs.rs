//! Logs of real-time play.

use novikov::{Action, Cell, Fact, Game, GameStatus, Level, Limits, Logged, Program, Recording, Statement};

use crate::{game, press, signal};

fn level(name: &str) -> Level {
    Level::load(format!("tests/data/play/{name}.toml")).unwrap()
}

fn log(name: &str) -> Recording {
    Program::load(format!("tests/data/play/{name}.json")).unwrap().recording().unwrap().clone()
}

fn lived(level: &Level, log: Recording) -> Game {
    Game::from_recording(level, log, &Limits::default()).unwrap()
}

#[test]
fn passing_a_button_is_consistent_after_each_key() {
    let (mut game, log) = (Game::new(&level("passing-button"), []).unwrap(), log("passing-button"));
    for logged in &log.actions {
        let report = game.act(logged.action).unwrap();
        assert_eq!((report.status, report.outcome.crashed), (GameStatus::Consistent, false), "{logged:?}");
        assert!(logged.cell.is_none_or(|cell| cell == report.outcome.cell));
    }
    assert_eq!(game, lived(game.level(), log));
}

#[test]
fn a_door_that_is_assumed_open_is_owed_until_a_later_self_opens_it() {
    let (mut game, log) = (Game::new(&level("future-door"), []).unwrap(), log("future-door"));
    for (index, logged) in log.actions.iter().enumerate() {
        let status = game.act_assuming(logged.action, &[signal(0, 6, true)]).unwrap().status;
        assert_eq!(status, if index < 5 { GameStatus::Consistent } else { GameStatus::Owing }, "{index}");
    }
    assert_eq!(game, lived(game.level(), log), "following the log makes the same assumption");
    let [debt] = &game.debts()[..] else { panic!("one debt") };
    assert_eq!(debt.text, "Your first self walks through door 0 at (3, 0) at tick 6. See that it is open then.");
    assert_eq!((debt.read_by.index, debt.spoiled_by), (5, None));
    assert_eq!([5, 6, 7].map(|tick| game.world_at(tick).doors[0].open), [false, true, false].map(Some));

    press(&mut game, "sleep sleep");
    assert_eq!(game.status(), GameStatus::Owing);
    let report = game.act(Action::Sleep).unwrap();
    assert_eq!((report.status, report.paid), (GameStatus::Consistent, vec![debt.fact]));
}

#[test]
fn a_box_in_a_ghosts_way_names_the_drop_and_the_ghost() {
    let log = log("depot-blocked");
    let (last, game) = (log.actions.len() - 1, lived(&level("depot"), log));
    assert_eq!(game.status(), GameStatus::Owing);
    let debt = &game.debts()[0];
    assert_eq!((debt.fact, debt.value), (Fact::Box { cell: Cell::new(4, 6), tick: 65 }, false));
    let drop = debt.spoiled_by.unwrap();
    assert_eq!((drop.index, drop.action, drop.generation), (last, Action::Drop, 10));
    assert_eq!((debt.read_by.action, debt.read_by.cell), (Action::Forward, Cell::new(4, 6)));
    assert_eq!(debt.text, "Your first self walks through (4, 6) at tick 65. Move the box before then.");
}

#[test]
fn the_depot_has_no_debt_at_any_key() {
    let (mut game, log) = (Game::new(&level("depot"), []).unwrap(), log("depot"));
    assert!(log.actions.iter().all(|logged| game.act(logged.action).unwrap().status == GameStatus::Consistent));
    assert_eq!((game.state().actions, game.world_at(100).selves.len()), (6528, 11));
    while game.undo() {}
    assert_eq!(game.world_at(100), Game::new(game.level(), []).unwrap().world_at(100));
}

#[test]
fn following_a_log_sleeps_in_gaps_and_chooses_hidden_bits() {
    let level = game("$R:9,|:4:++:--,@").level().clone();
    let log = [Logged::new(2.0, Action::Forward), Logged::new(3.0, Action::Forward).cell(Cell::new(2, 0))];
    let game = lived(&level, Recording::new(1.0, log));
    assert_eq!((game.tick(), game.status()), (4, GameStatus::Consistent));
    assert_eq!(game.bits().collect::<Vec<_>>(), [(4, true)]);
}

#[test]
fn a_log_that_no_assumption_bears_out_is_refused_at_its_action() {
    let log = [Logged::new(0.0, Action::Sleep), Logged::new(1.0, Action::Forward).cell(Cell::new(1, 0))];
    for level in ["$R:9,#", "$R:1,@"] {
        let error = Game::from_recording(game(level).level(), Recording::new(1.0, log), &Limits::default());
        assert!(error.unwrap_err().to_string().contains("actions[1]"), "{level}");
    }
}

#[test]
fn a_very_long_gap_meets_the_budget() {
    let log = Recording::new(1.0, [Logged::new(9e8, Action::Sleep)]);
    let lived = Game::from_recording(game("$R:1000000000").level(), log, &Limits::default().with_budget(1 << 20));
    assert!(matches!(lived, Err(novikov::Error::Stopped(_))));
}

fn unrolled(statements: &[Statement]) -> Vec<Action> {
    let spell = |statement: &Statement| match statement {
        Statement::Act(action) => vec![*action],
        Statement::Repeat(times, body) => unrolled(body).repeat(*times as usize),
        other => panic!("no key is {other:?}"),
    };
    statements.iter().flat_map(spell).collect()
}

#[test]
fn the_keyboard_levels_are_won_key_by_key_with_no_turn_and_no_debt() {
    for name in ["two-hands-keys", "porter-keys", "airlock-keys"] {
        let level = Level::load(format!("levels/{name}.toml")).unwrap();
        let mut game = Game::new(&level, []).unwrap();
        for key in unrolled(&Program::parse(level.solution().unwrap()).unwrap().statements()) {
            assert!(![Action::Forward, Action::Left, Action::Right].contains(&key), "{name}");
            assert_eq!(game.act(key).unwrap().status, GameStatus::Consistent, "{name}");
        }
        while game.act(Action::Sleep).is_ok() {}
        assert!(game.is_won(), "{name}");
    }
}

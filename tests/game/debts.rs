//! Debts, previews and bad input, by example.

use novikov::{Action, Cell, Claim, Fact, Game, GameStatus, Level};

use crate::{game, press, signal};

#[test]
fn a_preview_tells_of_reads_bumps_crashes_and_debts_and_changes_nothing() {
    let game = game("bumps = true\nrewinds = 1\nmap = '''\n$R:9 [:0\n^:0 1'''");
    let plain = game.preview(Action::Forward, &[]).unwrap();
    assert_eq!((plain.bumped, plain.outcome.crashed, plain.outcome.cell), (true, false, Cell::new(0, 0)));
    let [read] = plain.reads[..] else { panic!("one read") };
    assert_eq!((read.opposite(), read.assumable), (signal(0, 1, true), true));

    let bold = game.preview(Action::Forward, &[read.opposite()]).unwrap();
    assert_eq!((bold.bumped, bold.status, bold.new_debts.len()), (false, GameStatus::Owing, 1));
    assert_eq!(game.state().actions, 0);

    let mut by_lava = game.clone();
    press(&mut by_lava, "rt fd lt");
    assert!(by_lava.preview(Action::Forward, &[]).unwrap().outcome.crashed && !by_lava.is_over());
}

#[test]
fn a_kept_answer_outweighs_the_events_and_any_later_assumption() {
    let mut game = game("rewinds = 1\nmap = '$R:9 [:0 ^:0'");
    game.act_assuming(Action::Forward, &[signal(0, 1, true)]).unwrap();
    press(&mut game, "fd rewind");
    let report = game.act_assuming(Action::Forward, &[signal(0, 1, false), signal(0, 7, true)]).unwrap();
    assert_eq!((report.outcome.crashed, report.reads[0].value, report.reads[0].assumable), (false, true, false));
    assert_eq!(game.debts().iter().map(|debt| debt.read_by.index).collect::<Vec<_>>(), [0]);
}

#[test]
fn a_debt_passes_through_gates_and_names_its_door() {
    let level = "rewinds = 1\nmap = '''\n/:0 $R:30 [:2\n# +:1 #'''\n[names]\n2 = 'vault'\n\
                 [[gate]]\nsignal = 2\nall = [1]\nnone = [0]";
    let mut game = game(level);
    press(&mut game, "rt fd rt rt fd rt fd rewind rt rt");
    let report = game.act(Action::Forward).unwrap();
    assert_eq!(report.status, GameStatus::Owing);
    assert_eq!(
        report.new_debts[0].text,
        "Your first self walks through the vault door at (2, 0) at tick 7. See that it is open then."
    );
    press(&mut game, "sleep sleep sleep");
    assert_eq!(game.status(), GameStatus::Owing);
    assert_eq!(game.act(Action::Sleep).unwrap().status, GameStatus::Broken, "tick 7 has come, with no rewind left");
}

#[test]
fn each_kind_of_read_has_its_sentence() {
    for (map, keys, sentence) in [
        (
            "% $L:30 .",
            "sleep sleep grab rt rt drop rt rt rewind grab",
            "first self picks up a box from (0, 0) at tick 3",
        ),
        (
            ". $L:30 %",
            "sleep sleep sleep sleep look rt rt grab rewind rt rt drop",
            "first self finds no box on (0, 0) at tick 5",
        ),
        (". $L:30 %", "grab rewind grab", "first self reaches for (0, 0) alone at tick 1"),
        (
            "[:0 $L:30 +:0",
            "sleep sleep sleep sleep fd rewind rt rt fd",
            "first self bumps into door 0 at (0, 0) at tick 5",
        ),
        ("]:0 $L:30 +:0", "sleep sleep sleep look rewind rt rt fd", "first self sees door 0 at (0, 0) open at tick 4"),
    ] {
        let mut game = game(&format!("rewinds = 1\nbumps = true\nmap = '{map}'"));
        press(&mut game, keys);
        let texts: Vec<_> = game.debts().into_iter().map(|debt| debt.text).collect();
        assert!(texts.iter().any(|text| text.contains(sentence)), "{keys}: {texts:?}");
    }
}

#[test]
fn a_hopeless_door_is_told_from_one_that_a_later_self_can_open() {
    for (level, before, status) in [
        ("rewinds = 1\nmap = '^:0 $R:30 [:0'", "sleep sleep", GameStatus::Owing),
        ("rewinds = 1\nmap = '. $R:30 [:0'", "sleep sleep", GameStatus::Broken),
        ("map = '^:0 $R:30 [:0'", "sleep sleep", GameStatus::Broken),
        ("map = '^:0 $R:30 [:0 >:0'", "sleep sleep", GameStatus::Owing),
        ("map = '^:0 $R:30 [:0 >:3'", "sleep sleep", GameStatus::Broken),
    ] {
        let mut game = game(level);
        press(&mut game, before);
        assert_eq!(game.act_assuming(Action::Forward, &[signal(0, 3, true)]).unwrap().status, status, "{level}");
    }
}

#[test]
fn a_record_after_the_debt_makes_it_hopeless() {
    let mut game = game("rewinds = 1\nmap = '^:0 $R:30 [:0 .'");
    game.act_assuming(Action::Forward, &[signal(0, 1, true)]).unwrap();
    assert_eq!(game.act(Action::Forward).unwrap().status, GameStatus::Owing);
    assert_eq!(game.act(Action::Record).unwrap().status, GameStatus::Broken);
}

#[test]
fn bad_input_is_an_error_that_changes_nothing() {
    let mut game = game("$R:1,|:0:--:++");
    let (fresh, bit) = (game.clone(), Claim { fact: Fact::Bit { bit: 0 }, value: true });
    for (action, assume, message) in [
        (Action::North, vec![], "compass"),
        (Action::Forward, vec![bit], "hidden bit 0"),
        (Action::Forward, vec![signal(0, 1, true), signal(0, 1, false)], "both true and false"),
    ] {
        assert!(game.act_assuming(action, &assume).unwrap_err().to_string().contains(message), "{message}");
        assert_eq!(game, fresh);
    }
    assert!(!game.undo());
    press(&mut game, "fd");
    assert!(game.act(Action::Sleep).unwrap_err().to_string().contains("over"));
    assert_eq!(game.world_at(i64::MAX).selves, game.world_at(i64::MIN).selves);
    assert_eq!([f64::NAN, 1e300].map(|time| game.positions_at(time).len()), [0, 0]);
}

#[test]
fn a_level_with_several_robots_is_refused_with_the_place() {
    for (level, place) in [("$R:1,$R:1", "(1, 0)"), ("$R:1,a,A,a", "(2, 0)")] {
        assert!(Game::new(&Level::parse(level).unwrap(), []).unwrap_err().message().contains(place));
    }
}

#[test]
fn hidden_bits_are_given_or_drawn_and_stay_hidden_until_met() {
    let level = Level::parse("$R:9,|:3:--:++,|:8:--:++").unwrap();
    let mut game = Game::new(&level, [(3, true), (8, true), (8, false), (5, true)]).unwrap();
    assert_eq!(game.bits().collect::<Vec<_>>(), [(3, true), (8, false)]);
    assert_eq!(game.world().doors[0].open, None);
    press(&mut game, "look");
    assert_eq!(game.world().doors[0].open, Some(false));

    let drawn = |seed| Game::seeded(&level, seed).unwrap().bits().collect::<Vec<_>>();
    assert_eq!(drawn(7), drawn(7));
    assert_eq!((0..40).map(drawn).collect::<std::collections::BTreeSet<_>>().len(), 4);
}

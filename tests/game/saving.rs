//! A game's saved form.

use novikov::{Game, GameStatus};
use serde_json::json;

use crate::{game, signal};

/// As it was first written. It must always open.
const SAVED: &str = r#"{"format":1,"level":{"format":1,"rewinds":1,"map":"^:0 $R:9 [:0 |:2:++:--"},"ones":[2],
"actions":[{"act":"fd","assume":[{"fact":{"fact":"signal","signal":0,"tick":1},"value":true}]},{"act":"fd"}]}"#;

#[test]
fn a_saved_game_has_its_bits_and_assumptions() {
    let game = Game::from_json(SAVED).unwrap();
    assert_eq!((game.status(), game.is_over(), game.state().cell.x), (GameStatus::Owing, false, 3));
    let (saved, now) = (SAVED.parse::<serde_json::Value>().unwrap(), json!(game));
    assert!(["format", "ones", "actions"].iter().all(|key| saved[key] == now[key]), "{now}");
}

#[test]
fn only_the_assumptions_that_were_taken_up_are_saved() {
    let mut game = game("$R:9,[:0");
    game.act_assuming(novikov::Action::Forward, &[signal(0, 1, true), signal(0, 2, true)]).unwrap();
    assert_eq!(json!(game)["actions"][0]["assume"], json!([signal(0, 1, true)]));
}

#[test]
fn a_game_is_saved_in_the_lowest_format_that_holds_it() {
    assert_eq!(["map = '$R:1'", "bumps = true\nmap = '$R:1'"].map(|level| json!(game(level))["format"].take()), [1, 2]);
}

#[test]
fn a_damaged_save_is_refused_with_the_place() {
    for (from, to, message) in [
        (r#"{"act":"fd"}"#, r#"{"act":"north"}"#, "actions[1]: `north` is a compass move"),
        ("$R:9", "$R:1", "actions[1]: the game is over"),
        (r#"{"format":1,"level""#, r#"{"format":99,"level""#, "format 99 is newer"),
        ("^:0", "$R:1", "2 starts"),
        (r#""ones""#, r#""once""#, "once"),
    ] {
        let error = Game::from_json(&SAVED.replace(from, to)).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
}

#[test]
fn only_what_bears_on_play_ties_a_game_to_its_level() {
    const MAP: &str = "map = '^:0 $R:9 [:0 |:2:++:--'";
    let saved = Game::from_json(SAVED).unwrap();
    let go_on = |text: String| saved.in_level(&text.parse().unwrap());
    let words = [
        "title = 'T'",
        "author = 'A'",
        "description = 'D'",
        "hint = 'H'",
        "solution = 'fd;'",
        "meta = {a = 1.0}",
        "initial_look = 'closed'",
    ];
    for words in words {
        assert_eq!(go_on(format!("rewinds = 1\n{words}\n{MAP}")).unwrap().state(), saved.state());
    }
    assert!(go_on(format!("rewinds = 1\nnames = {{0 = 'vault'}}\n{MAP}")).unwrap().debts()[0].text.contains("vault"));

    let rules = ["deadline = 9", "bumps = true", "compass = true", "gate = [{signal = 1, all = [0]}]"];
    let others = [
        MAP.into(),
        format!("rewinds = 1\n{}", MAP.replace("^:0", "+:0")),
        "rewinds = 1\nmap = \"^:0 $R:9\\n[:0 |:2:++:--\"".into(),
    ];
    for text in rules.map(|rule| format!("rewinds = 1\n{rule}\n{MAP}")).into_iter().chain(others) {
        assert!(go_on(text).unwrap_err().message().contains("another level"));
    }
}

//! Numbers and JSON as game engines write them.

use novikov::{Action, Chance, Game, Level, Logged, Program, Recording, Timeline};
use serde_json::{Value, json};

fn log(tick_length: f64, times: impl IntoIterator<Item = f64>) -> Result<Program, novikov::Diagnostic> {
    Program::from_recording(Recording::new(tick_length, times.into_iter().map(|time| Logged::new(time, Action::Left))))
}

#[test]
fn a_single_precision_time_falls_on_its_own_tick() {
    let spellings: [fn(f32) -> f64; 3] =
        [f64::from, |it| it.to_string().parse().unwrap(), |it| format!("{it:.8e}").parse().unwrap()];
    for rate in [24.0, 30.0, 50.0, 60.0, 144.0] {
        for frame in (2..200).chain((200..400_000).step_by(9973)) {
            let length = (1.0 / rate) as f32;
            for time in [frame as f32 * length, (f64::from(frame) / rate) as f32] {
                for (length, time) in spellings.iter().flat_map(|it| [(it(length), it(time)), (1.0 / rate, it(time))]) {
                    let expected = format!("repeat({frame}) {{ sleep; }}\nlt;\n");
                    assert_eq!(log(length, [time]).unwrap().source(), expected, "{time} by {length}");
                }
            }
        }
    }
}

#[test]
fn a_time_inside_a_tick_stays_there() {
    for (time, tick) in [(39.999, 39), (90_000.9, 90_000), (9e7, 90_000_000), (9e7 + 0.8, 90_000_000)] {
        assert_eq!(log(1.0, [time]).unwrap().source(), format!("repeat({tick}) {{ sleep; }}\nlt;\n"));
    }
}

#[test]
fn rounded_times_are_called_that() {
    for (length, times) in [(1.0 / 60.0, [0.017, 0.033]), (1.0 / 60.0, [0.05, 0.066]), (1000.0 / 60.0, [17.0, 33.0])] {
        let error = log(length, times).unwrap_err().to_string();
        assert!(error.contains("look rounded") && error.contains("frame numbers"), "{error}");
    }
    assert!(log(1.0 / 60.0, [0.017, 0.021]).unwrap_err().to_string().contains("shorter `tick_length`"));

    let warnings = |times: [f64; 3]| log(1.0 / 60.0, times).unwrap().warnings();
    assert!(warnings([0.033, 0.117, 0.2])[0].message().contains("actions[0]"));
    assert_eq!([warnings([0.033, 0.125, 0.2]), warnings([0.017, 0.117, 0.2])], [[], []]);
}

/// With every number a float, and every action in capitals.
fn as_godot_writes(value: Value) -> Value {
    let member = |(key, value): (String, Value)| match (&*key, value) {
        ("act" | "action", Value::String(name)) => (key, name.to_uppercase().into()),
        (_, value) => (key, as_godot_writes(value)),
    };
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.into_iter().map(as_godot_writes).collect(),
        Value::Object(members) => members.into_iter().map(member).collect(),
        other => other,
    }
}

#[test]
fn what_was_written_reads_back_through_floats() {
    let level = Level::parse(
        "rewinds = 1\ndeadline = 9\nmap = '^:0 $R:9 [:1 @'\ngate = [{signal = 1, all = [0]}]\nmeta = {zoom = 2.0}",
    )
    .unwrap();
    let mut game = Game::new(&level, []).unwrap();
    game.act_assuming(Action::Forward, &[game.preview(Action::Forward, &[]).unwrap().reads[0].opposite()]).unwrap();
    let timeline = crate::only(&level.to_toml(), "lt; lt; fd; rewind;");
    let text = |value| as_godot_writes(value).to_string();
    assert_eq!(Level::parse(&text(json!(level))).unwrap(), level);
    assert_eq!(Game::from_json(&text(json!(game))).unwrap(), game);
    assert_eq!(Program::parse(&text(json!(game.recording()))).unwrap().recording(), Some(&game.recording()));
    assert_eq!(Timeline::from_json(&text(json!(timeline))).unwrap(), timeline);
}

#[test]
fn null_is_an_absent_key() {
    let keys = ["format", "rewinds", "initial_look", "gate", "compass", "bumps", "names", "meta", "map"];
    let mut level: Value = keys.into_iter().map(|key| (key, Value::Null)).collect();
    assert!(Level::parse(&level.to_string()).unwrap_err().message().contains("missing key `map`"));
    level["map"] = json!("$R:9 @");
    assert_eq!(Level::parse(&level.to_string()), Level::parse("$R:9,@"));
    let saved = json!({"format": 1, "level": level, "ones": [], "actions": [{"act": "fd", "assume": null}]});
    assert_eq!(Game::from_json(&saved.to_string()).unwrap().tick(), 1);
}

#[test]
fn an_error_keeps_its_place_among_floats_and_nulls() {
    let json = "{\"format\":\n null, \"tick_length\": 1e3, \"actions\": [{\"saw\": null, \"time\": 0.0, \"action\": \"fd\",\n\
                \"crashed\": null, \"cell\": {\"x\": 1.0, \"y\": 2.5}}]}";
    let error = Program::parse(json).unwrap_err();
    assert!(error.message().contains("`2.5`, expected a whole number"), "{error}");
    assert_eq!(error.span().map(|span| (span.line, &json[span.start as usize..])), Some((3, "5}}]}")));
    assert!(Level::parse(r#"{"format": 9.0, "new": 1}"#).unwrap_err().message().contains("format 9 is newer"));
}

#[test]
fn a_chance_may_have_an_exponent() {
    for (text, exact) in [("1e-5", "1/100000"), ("2.5E-1", "1/4"), ("0.01e+2", "1"), ("0e9", "0"), (" .5e0 ", "1/2")] {
        assert_eq!(text.parse::<Chance>().unwrap().to_string(), exact);
    }
    for text in ["1e1", "e-1", "1e", "1e-", "-1e-1", "1e-1.5", "1e-2147483648", "0e999999999", "1e-1/2", "0. 5"] {
        assert!(text.parse::<Chance>().is_err(), "{text}");
    }
}

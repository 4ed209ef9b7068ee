//! Games whose every state is known from a separate implementation of the rules.

use novikov::{Action, Claim, Game, Level};
use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
struct Case {
    name: String,
    level: String,
    bits: Vec<u32>,
    steps: Vec<Exchange>,
}

#[derive(Deserialize)]
struct Exchange {
    send: Request,
    want: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Request {
    Act {
        act: Action,
        #[serde(default)]
        assume: Vec<Claim>,
    },
    Undo {
        undo: usize,
    },
}

fn claims(debts: &Value) -> Vec<Claim> {
    let mut claims = Vec::<Claim>::deserialize(debts).unwrap();
    claims.sort_by_key(|claim| claim.fact);
    claims
}

#[test]
fn play_cases() {
    let text = std::fs::read_to_string("tests/data/play.jsonl").unwrap();
    assert_eq!(text.lines().count(), 300);
    for line in text.lines() {
        let Case { name, level, bits, steps } = serde_json::from_str(line).unwrap();
        let mut game = Game::new(&Level::parse(&level).unwrap(), bits.into_iter().map(|bit| (bit, true))).unwrap();
        for (number, Exchange { send, want }) in steps.into_iter().enumerate() {
            match send {
                Request::Act { act, assume } => _ = game.act_assuming(act, &assume).unwrap(),
                Request::Undo { undo } => assert!((0..undo).all(|_| game.undo())),
            }
            let state = json!(game.state());
            for (key, wanted) in &want {
                let is_right = match key.as_str() {
                    "status" => wanted.as_array().unwrap().contains(&state[key]),
                    "debts" => claims(wanted) == claims(&state[key]),
                    _ => *wanted == state[key],
                };
                assert!(is_right, "{name}, step {number}: {key} is {}, not {wanted}", state[key]);
            }
        }
    }
}

//! Finding programs.

use novikov::solve::{self as search, Mechanism, Options, Outcome, Solution};
use novikov::{CancelFlag, Level, Program};
use wasm_bindgen::prelude::*;

use crate::inputs::{from_json, limits};
use crate::json::{Failure, Json, to_json};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ hear(outcome: string): boolean }")]
    pub type Listener;

    /// Returns whether to go on. It must not throw, since nothing would be unwound.
    #[wasm_bindgen(method)]
    fn hear(this: &Listener, outcome: &str) -> bool;
}

fn doing_without(mechanisms: &str) -> Result<Options, Failure> {
    Ok(from_json::<Vec<Mechanism>>(mechanisms)?.into_iter().fold(Options::default(), Options::without))
}

#[wasm_bindgen]
pub fn solve(
    level: &str,
    hint: Option<String>,
    is_thorough: bool,
    is_hasty: bool,
    without: &str,
    listener: &Listener,
    bounds: &[f64],
) -> Json {
    let (mut options, cancel) = (doing_without(without)?, CancelFlag::new());
    if is_thorough || is_hasty {
        options = if is_thorough { options.thorough() } else { options.hasty() };
    }
    if let Some(hint) = hint {
        options = options.starting_with(Program::parse(&hint)?);
    }
    let tell = |better: &Solution| {
        if !to_json(&Outcome::Solved(better.clone())).is_ok_and(|outcome| listener.hear(&outcome)) {
            cancel.cancel();
        }
    };
    to_json(&search::solve_reporting(&Level::parse(level)?, &options, &limits(bounds).with_cancel(&cancel), tell)?)
}

#[wasm_bindgen]
pub fn obstacle(level: &str, without: &str, bounds: &[f64]) -> Json {
    to_json(&search::obstacle(&Level::parse(level)?, &doing_without(without)?, &limits(bounds))?)
}

#[wasm_bindgen]
pub fn shortcuts(level: &str, bounds: &[f64]) -> Json {
    to_json(&search::shortcuts(&Level::parse(level)?, &limits(bounds))?)
}

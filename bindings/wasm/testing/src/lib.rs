//! The WebAssembly module under `novikov/testing`: cases, and a trial of an engine, which JavaScript drives.

#![allow(missing_docs, reason = "`js/testing.js` is the public face")]

use novikov::Limits;
use novikov::testing::{self, Answer, Generator};
use novikov_wasm_common::json::{Failure, Json, to_json, told};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn cases(choices: &str, count: usize, seed: u64) -> Json {
    to_json(&Generator::from_json(choices)?.draw(seed)?.take(count).collect::<Result<Vec<_>, _>>()?)
}

#[wasm_bindgen]
pub struct Trial(testing::Trial);

#[wasm_bindgen]
impl Trial {
    #[wasm_bindgen(constructor)]
    pub fn new(choices: &str, count: usize, seed: u64) -> Result<Trial, Failure> {
        Ok(Trial(Generator::from_json(choices)?.trial(count, seed)?))
    }

    /// The level's text and the program's, or null once the trial is over.
    pub fn next_case(&mut self) -> Json {
        to_json(&self.0.next_case(&Limits::default())?.map(|case| (case.level.to_toml(), case.program.source())))
    }

    pub fn answer(&mut self, json: &str) {
        self.0.answer(Answer::from_json(json).map_err(|error| error.to_string()));
    }

    pub fn fail(&mut self, reason: String) {
        self.0.answer(Err(reason));
    }

    pub fn outcome(&self) -> Json {
        let outcome = self.0.outcome();
        to_json(&told(&outcome, outcome.to_string()))
    }
}

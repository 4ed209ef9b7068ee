//! A game in progress. It stays on this side, and only what is asked for crosses.

use novikov::{Action, Claim, Level, Tick};
use wasm_bindgen::prelude::*;

use crate::inputs::{from_json, limits};
use crate::json::{Failure, Json, to_json};

#[wasm_bindgen]
pub struct Game(novikov::Game);

fn key(action: &str, assume: &str) -> Result<(Action, Vec<Claim>), Failure> {
    Ok((action.parse()?, from_json(assume)?))
}

#[wasm_bindgen]
impl Game {
    /// `bits` is a list of pairs, each of a bit and whether it is 1.
    #[wasm_bindgen(constructor)]
    pub fn new(level: &str, bits: &str, seed: Option<u64>) -> Result<Game, Failure> {
        let (level, given) = (Level::parse(level)?, from_json::<Vec<(u32, bool)>>(bits)?);
        let drawn = seed.map(|seed| novikov::Game::seeded(&level, seed)).transpose()?;
        Ok(Game(novikov::Game::new(&level, drawn.iter().flat_map(novikov::Game::bits).chain(given))?))
    }

    pub fn load(json: &str) -> Result<Game, Failure> {
        Ok(Game(novikov::Game::from_json(json)?))
    }

    pub fn from_recording(level: &str, recording: &str, bounds: &[f64]) -> Result<Game, Failure> {
        Ok(Game(novikov::Game::from_recording(&Level::parse(level)?, from_json(recording)?, &limits(bounds))?))
    }

    pub fn in_level(&self, level: &str) -> Result<Game, Failure> {
        Ok(Game(self.0.in_level(&Level::parse(level)?)?))
    }

    pub fn copy(&self) -> Game {
        Game(self.0.clone())
    }

    pub fn act(&mut self, action: &str, assume: &str) -> Json {
        let (action, assume) = key(action, assume)?;
        to_json(&self.0.act_assuming(action, &assume)?)
    }

    pub fn preview(&self, action: &str, assume: &str) -> Json {
        let (action, assume) = key(action, assume)?;
        to_json(&self.0.preview(action, &assume)?)
    }

    pub fn undo(&mut self) -> bool {
        self.0.undo()
    }

    pub fn state(&self) -> Json {
        to_json(&self.0.state())
    }

    pub fn ticks(&self) -> Json {
        to_json(&self.0.ticks().into_inner())
    }

    pub fn world(&self) -> Json {
        to_json(&self.0.world())
    }

    pub fn world_at(&self, tick: f64) -> Json {
        to_json(&self.0.world_at(tick.floor() as Tick))
    }

    pub fn positions_at(&self, time: f64) -> Json {
        to_json(&self.0.positions_at(time))
    }

    pub fn recording(&self) -> Json {
        to_json(&self.0.recording())
    }

    pub fn walkthrough(&self, allows_debts: bool, bounds: &[f64]) -> Json {
        to_json(&novikov::solve::walkthrough(&self.0, allows_debts, &limits(bounds))?)
    }

    pub fn save(&self) -> Json {
        to_json(&self.0)
    }
}

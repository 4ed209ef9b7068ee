//! One timeline, kept on this side for quick look-ups.

use novikov::{Tick, Timeline, explain, render, view};
use wasm_bindgen::prelude::*;

use crate::inputs::{case, from_json, limits};
use crate::json::{Failure, Json, to_json, told};

#[wasm_bindgen]
pub struct Playback(Timeline);

#[wasm_bindgen]
impl Playback {
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str) -> Result<Playback, Failure> {
        from_json(json).map(Playback)
    }

    pub fn summary(&self) -> String {
        render::summary(&self.0)
    }

    pub fn holds(&self, query: &str, bounds: &[f64]) -> Json {
        to_json(&self.0.holds(&query.parse()?, &limits(bounds))?)
    }

    pub fn ticks(&self) -> Json {
        to_json(&self.0.ticks().into_inner())
    }

    pub fn world_at(&self, tick: f64) -> Json {
        to_json(&self.0.world_at(tick.floor() as Tick))
    }

    pub fn positions_at(&self, time: f64) -> Json {
        to_json(&self.0.positions_at(time))
    }

    pub fn causal_graph(&self, bounds: &[f64]) -> Json {
        to_json(&explain::node_link(&explain::causal_graph(&self.0, &limits(bounds))?))
    }

    pub fn flat_graph(&self, bounds: &[f64]) -> Json {
        to_json(&explain::flat_node_link(&explain::causal_graph(&self.0, &limits(bounds))?))
    }

    pub fn why(&self, question: &str, tick: f64, bounds: &[f64]) -> Json {
        let why = explain::why(&self.0, from_json(question)?, tick.floor() as Tick, &limits(bounds))?;
        to_json(&told(&why, explain::why_text(&self.0, &why)))
    }

    pub fn still(&self, bounds: &[f64]) -> Result<String, Failure> {
        Ok(view::still(&self.0, &limits(bounds))?)
    }

    pub fn replay(&self, level: &str, program: Option<String>, bounds: &[f64]) -> Result<(), Failure> {
        let (level, program) = case(level, program)?;
        Ok(novikov::replay(&level, &program, &self.0, &limits(bounds))?)
    }
}

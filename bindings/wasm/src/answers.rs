//! Questions that take a level and give plain data.

use novikov::view::{Chart, Page};
use novikov::{Level, Report, render};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::inputs::{case, limits};
use crate::json::{Beside, Json, to_json, told};

pub fn with_reason(mut report: Report, wants_witness: bool) -> Json {
    let more = json!({ "reason": render::reason(&report) });
    report.witness.take_if(|_| !wants_witness);
    to_json(&Beside { value: report, more })
}

#[wasm_bindgen]
pub fn check(level: &str, program: Option<String>, wants_witness: bool, bounds: &[f64]) -> Json {
    let (level, program) = case(level, program)?;
    with_reason(novikov::check(&level, &program, &limits(bounds))?, wants_witness)
}

#[wasm_bindgen]
pub fn explain(level: &str, program: Option<String>, bounds: &[f64]) -> Json {
    let (level, program) = case(level, program)?;
    let explanation = novikov::explain::explain(&level, &program, &limits(bounds))?;
    to_json(&told(&explanation, novikov::explain::text(&explanation)))
}

#[wasm_bindgen]
pub fn mend(level: &str, program: Option<String>, most_edits: u32, bounds: &[f64]) -> Json {
    let (level, program) = case(level, program)?;
    to_json(&novikov::mend(&level, &program, most_edits, &limits(bounds))?)
}

#[wasm_bindgen]
pub fn view(level: &str, program: Option<String>, numbers: &[u32], bounds: &[f64]) -> Json {
    let (level, program) = case(level, program)?;
    to_json(&Page::with_timelines(&level, &program, numbers.iter().map(|&number| number as usize), &limits(bounds))?)
}

#[wasm_bindgen]
pub fn chart(level: &str, bounds: &[f64]) -> Json {
    to_json(&Chart::new(&Level::parse(level)?, &limits(bounds))?)
}

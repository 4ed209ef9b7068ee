//! Levels, programs and limits.

use std::time::Duration;

use novikov::{Level, Limits, Program};
use serde::de::DeserializeOwned;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::json::{Failure, Json, to_json, warnings};

pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, Failure> {
    Ok(novikov::read_json(text)?)
}

/// `bounds` holds the milliseconds and the MiB. Either is NaN where it was not given.
pub fn limits(bounds: &[f64]) -> Limits {
    let mut limits = Limits::default();
    if let Some(timeout) = bounds.first().and_then(|time| Duration::try_from_secs_f64(time / 1000.0).ok()) {
        limits = limits.with_timeout(timeout);
    }
    if let Some(mebibytes) = bounds.get(1).filter(|mebibytes| !mebibytes.is_nan()) {
        limits = limits.with_budget((mebibytes * f64::from(1 << 20)) as usize);
    }
    limits
}

/// The level, with the program that was given or else its own.
pub fn case(level: &str, program: Option<String>) -> Result<(Level, Program), Failure> {
    let level = Level::parse(level)?;
    let program = match (program, level.solution()) {
        (Some(given), _) => Program::parse(&given)?,
        (None, Some(solution)) => Program::parse(solution)
            .and_then(|program| level.check_program(&program).map(|()| program))
            .map_err(|error| level.locate_in_solution(error))?,
        (None, None) => return Err(Failure::input("no program was given, and the level has no `solution`")),
    };
    Ok((level, program))
}

#[wasm_bindgen]
pub fn read_level(bytes: &[u8]) -> Json {
    let level = Level::read(bytes)?;
    let tiles: Vec<_> = level.rows().collect();
    let toml = level.check_intact().is_ok().then(|| level.to_toml());
    to_json(&json!({ "level": level, "toml": toml, "tiles": tiles, "warnings": warnings(level.warnings()) }))
}

#[wasm_bindgen]
pub fn level_toml(bytes: &[u8]) -> Json {
    let level = Level::read(bytes)?;
    level.check_intact()?;
    to_json(&level.to_toml())
}

#[wasm_bindgen]
pub fn read_program(bytes: &[u8]) -> Json {
    let program = Program::read(bytes)?;
    let formatted = program.try_formatted(&Limits::default()).ok();
    to_json(&json!({ "program": program, "formatted": formatted, "warnings": warnings(program.warnings()) }))
}

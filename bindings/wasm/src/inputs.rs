//! Levels, programs and limits.

use novikov::{Level, Limits, Program, Tile};
pub use novikov_wasm_common::json::from_json;
pub use novikov_wasm_common::limits::limits;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::json::{Failure, Json, to_json, warnings};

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

#[derive(Serialize)]
struct ReadLevel<'a, W> {
    level: &'a Level,
    toml: Option<String>,
    tiles: Vec<&'a [Tile]>,
    warnings: W,
}

#[derive(Serialize)]
struct ReadProgram<'a, W> {
    program: &'a Program,
    formatted: Option<String>,
    warnings: W,
}

#[wasm_bindgen]
pub fn read_level(bytes: &[u8]) -> Json {
    let level = Level::read(bytes)?;
    let tiles: Vec<_> = level.rows().collect();
    let toml = level.check_intact().is_ok().then(|| level.to_toml());
    to_json(&ReadLevel { level: &level, toml, tiles, warnings: warnings(level.warnings()) })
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
    to_json(&ReadProgram { program: &program, formatted, warnings: warnings(program.warnings()) })
}

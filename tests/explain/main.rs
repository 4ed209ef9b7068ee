//! Explanations: what they say of known levels, and that what they say of random ones is true.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/families.rs"]
mod families;

#[cfg(feature = "cli")]
mod command;
mod diagrams;
mod edges;
mod examples;
mod free_runs;
mod mistakes;
mod needed;
mod paradoxes;
mod questions;
mod slips;

use novikov::explain::{self, Explanation};
use novikov::{Level, Limits, Program};

fn explained(level: &Level, program: &Program) -> Explanation {
    explain::explain(level, program, &Limits::default()).expect("the case is within the limits")
}

fn parsed(level: &str, program: &str) -> (Level, Program) {
    (Level::parse(level).expect("a valid level"), Program::parse(program).expect("a valid program"))
}

/// A level from `levels/`, with a program from there or else its own solution.
fn bundled(level: &str, program: Option<&str>) -> (Level, Program) {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("levels");
    let level = Level::load(folder.join(level)).expect("a bundled level");
    let program = match program {
        Some(file) => Program::load(folder.join(file)),
        None => Program::parse(level.solution().expect("a bundled level has a solution")),
    };
    (level, program.expect("a bundled program"))
}

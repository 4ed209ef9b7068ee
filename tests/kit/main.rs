//! The testing kit, tried as an engine's author would try it.

#[path = "../common/mod.rs"]
mod common;

mod bugs;
mod faulty;

mod cases;
#[cfg(all(unix, feature = "cli"))]
mod command;
mod comparison;
mod exposure;
mod own_rules;

use std::sync::LazyLock;

use novikov::testing::{Case, Generator};

fn draw(generator: &Generator, count: usize, seed: u64) -> Vec<Case> {
    generator.draw(seed).unwrap().take(count).map(Result::unwrap).collect()
}

/// What `novikov cases` prints, with the seed `NOVIKOV_SEED`.
static USUAL: LazyLock<Vec<Case>> = LazyLock::new(|| draw(&Generator::every_rule(), 256, common::generate::seed()));

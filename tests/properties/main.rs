//! Properties of seeded random cases. `NOVIKOV_SCALE=100` runs a hundred times as many, and `NOVIKOV_SEED` others.

#[path = "../common/mod.rs"]
mod common;

mod against_oracle;
mod boxes;
mod recordings;
mod round_trips;
#[cfg(feature = "proptest")]
mod strategies;
mod symmetry;
mod world;

use common::generate::{Case, for_all};
use proptest::strategy::Strategy;

/// Runs `test` on the first few timelines of each of `count` cases.
#[track_caller]
fn for_timelines(count: u32, cases: impl Strategy<Value = Case>, test: impl Fn(&novikov::Timeline)) {
    for_all(count, cases, |Case { level, program }| {
        let listing = novikov::timelines(&level, &program, &Default::default()).unwrap();
        listing.take(4).for_each(|timeline| test(&timeline.unwrap()));
    });
}

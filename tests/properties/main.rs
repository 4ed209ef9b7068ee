//! Properties of seeded random cases. `NOVIKOV_SCALE=100` runs a hundred times as many, and `NOVIKOV_SEED` others.

#[path = "../common/mod.rs"]
mod common;

mod against_oracle;

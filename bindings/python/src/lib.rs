//! The native part of the Python package. It converts values and holds no rules.
//!
//! Doc comments here become docstrings. The types are in `python/novikov/_native.pyi`.

// A module imports only those above it.
mod convert;
mod errors;

mod inputs;
mod limits;

mod game;
mod timeline;

mod engine;
mod results;

mod listing;

mod asker;

mod explain;
mod mend;
mod questions;
mod solve;

mod study;

mod testing;

mod restore;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::engine::{GameOf, Scene, TimelineOf};
    #[pymodule_export]
    use crate::explain::{Explanation, Page, explain, view};
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::inputs::{Level, Program};
    #[pymodule_export]
    use crate::listing::Timelines;
    #[pymodule_export]
    use crate::mend::{Mend, mend};
    #[pymodule_export]
    use crate::questions::{Questions, Study, StudyOf};
    #[pymodule_export]
    use crate::restore::_restore;
    #[pymodule_export]
    use crate::results::{_objection, _proof_from_files, Count};
    #[pymodule_export]
    use crate::solve::{Outcome, obstacle, shortcuts, solve};
    #[pymodule_export]
    use crate::study::{check, timelines};
    #[pymodule_export]
    use crate::testing::{_brute_force, _draw, _refute, _try_engine, Case};
    #[pymodule_export]
    use crate::timeline::{Timeline, Why};

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}

//! A draft that has been solved, and observed.

use std::sync::Arc;

use super::editor::Editor;
use super::tuning::TUNING;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::testing::case::Case;
use crate::testing::draft::{Draft, Parts};
use crate::testing::features::{self, Notes};
use crate::testing::trace::Trace;

#[derive(Debug)]
pub(in crate::testing) struct Candidate {
    pub draft: Draft,
    pub case: Case,
    pub notes: Notes,
    pub traces: Vec<Arc<Trace>>,
}

impl Candidate {
    /// Gives `None` for a draft that is no case, or too large a one.
    pub(super) fn of(mut editor: Editor) -> Result<Option<Candidate>, Error> {
        let (Ok(level), Some(program)) = (editor.draft.level(), editor.program()) else { return Ok(None) };
        let Editor { draft, ranges, meter, .. } = editor;
        if !draft.keeps_to(ranges, Parts::Both) {
            return Ok(None);
        }
        let Some(case) = Case::solve(level, program, TUNING.most_timelines)? else { return Ok(None) };
        Candidate::observe(draft, case, meter)
    }

    pub fn observe(draft: Draft, mut case: Case, meter: &Meter) -> Result<Option<Candidate>, Error> {
        match meter.within(Case::BUDGET, || features::observe(&case.level, &case.program, &case.timelines, meter)) {
            Ok((notes, traces)) => {
                case.features = notes.features();
                Ok(Some(Candidate { draft, case, notes, traces: traces.into_iter().map(Arc::new).collect() }))
            }
            Err(Stop::Budget { .. }) => Ok(None),
            Err(stop) => Err(stop.into()),
        }
    }

    /// What the case costs a reader, and an engine that tries every guess.
    pub(super) fn burden(&self) -> u64 {
        let guesses = self.traces.iter().map(|trace| trace.guesses()).max().unwrap_or(0);
        let size = TUNING.base_size + self.draft.area() + self.draft.length() + 2 * self.case.timelines.len();
        size as u64 * (1 + (guesses / TUNING.easy_guesses).min(1 << 16) as u64)
    }
}

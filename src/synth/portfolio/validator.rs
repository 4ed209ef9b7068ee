//! The plan validator, which stands between every search and the user.
//!
//! A plan is written as a program, and that must win by the ordinary check, which shares no search with anything here.
//! It is then run along all its branches in every world of the problem, to see that it does without what it should,
//! and what it costs.

use crate::base::error::Error;
use crate::base::limits::Phase;
use crate::maze::check::{self, Verdict};
use crate::maze::lang::Program;
use crate::synth::exact::context::SearchContext;
use crate::synth::exact::prefix;
use crate::synth::plan::{Measure, Proposal, commentary, script};
use crate::synth::problem::outcome::Solution;

pub(super) struct PlanValidator<'v> {
    /// That of the whole problem.
    pub context: &'v SearchContext<'v>,
    pub start: &'v Program,
}

pub(super) enum Validity {
    Valid(Solution),
    Invalid(Program),
}

impl PlanValidator<'_> {
    /// Whether the proposal solves the problem at a cost of at most `bound`.
    pub fn validate(&self, Proposal { plan, measure }: Proposal, bound: u32) -> Result<Validity, Error> {
        let SearchContext { level, meter, .. } = *self.context;
        let program = script::write(self.start, plan)
            .map_err(|error| Error::Internal(format!("a found program can't be written: {}", error.message())))?;
        let report = meter.scoped(|| check::check_by(level, &program, meter));
        meter.report(Phase::Searching, None);
        let measure = match (report?.verdict, measure) {
            (Verdict::Win, None) => prefix::measure(self.context, &program)?,
            (Verdict::Win, given) => given,
            _ => None,
        };
        let Some(Measure { cost, touched }) = measure.filter(|measure| measure.cost <= bound) else {
            return Ok(Validity::Invalid(program));
        };
        meter.work(level.width() * level.height() / 8)?;
        let program = match meter.scoped(|| commentary::annotate(level, &program, self.start.nodes().len(), meter)) {
            Ok(annotated) => annotated,
            Err(error @ Error::Internal(_)) => return Err(error),
            // A limit on time, on memory or on a text's size leaves the program as good as it is.
            Err(_) => program,
        };
        meter.report(Phase::Searching, None);
        Ok(Validity::Valid(Solution::new(level, program, cost, &touched)))
    }
}

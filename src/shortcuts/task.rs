//! What all the passes of one unrolling share.

use super::strategy::Strategy;
use crate::analysis::Analysis;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Meter, Stop};

pub(super) struct Task<'t> {
    pub level: &'t Level,
    pub program: &'t Program,
    pub analysis: Analysis,
    pub strategy: Strategy,
    pub meter: &'t Meter,
}

impl<'t> Task<'t> {
    pub fn new(level: &'t Level, program: &'t Program, strategy: Strategy, meter: &'t Meter) -> Result<Task<'t>, Stop> {
        let mut analysis = Analysis::new(level, Some(program), meter)?;
        if strategy.reachability {
            analysis.ignore_unreachable_ways_back(meter)?;
        }
        Ok(Task { level, program, analysis, strategy, meter })
    }
}

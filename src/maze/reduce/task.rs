//! What all the passes of one unrolling share.

use std::cell::Cell;

use super::strategy::Strategy;
use crate::base::limits::{Meter, Stop};
use crate::maze::analysis::Analysis;
use crate::maze::lang::Program;
use crate::maze::level::Level;

/// What to keep for queries, beside the graph. It changes no node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tracing {
    Off,
    /// Where robots are, and what they run.
    Visits,
    /// Also the order in which they live it.
    VisitsAndLives,
}

/// How to unroll.
#[derive(Clone, Copy)]
pub(crate) struct Approach<'a> {
    pub strategy: Strategy,
    pub tracing: Tracing,
    /// While the graph is wide, this is called now and then with the moves made since the last call. It may end the
    /// unrolling with a stop.
    pub on_growth: Option<&'a dyn Fn(usize) -> Result<(), Stop>>,
}

impl Approach<'_> {
    pub const USUAL: Approach<'static> = Approach { strategy: Strategy::TUNED, tracing: Tracing::Off, on_growth: None };
}

pub(super) struct Task<'t> {
    pub level: &'t Level,
    pub program: &'t Program,
    pub analysis: Analysis,
    pub strategy: Strategy,
    pub tracing: Tracing,
    pub meter: &'t Meter,
    on_growth: Option<&'t dyn Fn(usize) -> Result<(), Stop>>,
    untold_moves: Cell<usize>,
}

impl<'t> Task<'t> {
    pub fn new(
        level: &'t Level,
        program: &'t Program,
        approach: Approach<'t>,
        meter: &'t Meter,
    ) -> Result<Task<'t>, Stop> {
        let Approach { strategy, tracing, on_growth } = approach;
        let mut analysis = Analysis::new(level, Some(program), meter)?;
        if strategy.reachability {
            analysis.ignore_unreachable_ways_back(meter)?;
        }
        Ok(Task { level, program, analysis, strategy, tracing, meter, on_growth, untold_moves: Cell::new(0) })
    }

    /// Notes a round of so many `moves`, in a graph of so many `nodes`. `bytes` gives the memory of its pass.
    #[inline]
    pub fn note_round(&self, moves: usize, nodes: usize, bytes: impl FnOnce() -> usize) -> Result<(), Stop> {
        self.untold_moves.update(|untold| untold + moves);
        match (self.on_growth, self.strategy.searches_from) {
            (Some(on_growth), Some(least)) if moves.min(nodes) >= least => {
                self.meter.beside(bytes(), || on_growth(self.untold_moves.take()))
            }
            _ => Ok(()),
        }
    }
}

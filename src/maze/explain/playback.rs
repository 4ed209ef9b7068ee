//! A would-be run as something that can be drawn.

use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::Timeline;
use crate::maze::timeline::history::{Answers, BoxFlips, SignalFlips};
use crate::maze::timeline::run::Run;

/// `run` in the world that its events make, except that each fact which it reads is as it reads it.
pub(super) fn playback(level: &Level, program: &Program, run: Run, meter: &Meter) -> Result<Timeline, Stop> {
    fn invert_at(changes: &mut Vec<Tick>, tick: Tick) {
        for edge in [tick, tick + 1] {
            match changes.binary_search(&edge) {
                Ok(at) => _ = changes.remove(at),
                Err(at) => changes.insert(at, edge),
            }
        }
    }
    let mut history = run.history(level, meter)?;
    for &(fact, value, _) in &run.reads {
        meter.work(1)?;
        match fact {
            _ if history.on(level).holds(fact) == value => {}
            Fact::Signal { signal, tick } => {
                let at = history.signals.binary_search_by_key(&signal, |flips| flips.signal).unwrap_or_else(|at| {
                    history.signals.insert(at, SignalFlips { signal, changes: Vec::new() });
                    at
                });
                invert_at(&mut history.signals[at].changes, tick);
            }
            Fact::Box { cell, tick } => {
                let at = history.boxes.binary_search_by_key(&cell, |flips| flips.cell).unwrap_or_else(|at| {
                    history.boxes.insert(at, BoxFlips { cell, changes: Vec::new() });
                    at
                });
                invert_at(&mut history.boxes[at].changes, tick);
            }
            Fact::Bit { .. } | Fact::Clash { .. } => {}
        }
    }
    Ok(Timeline::supposed(level, program, run, history))
}

//! What it takes for an event of one would-be run to happen in another.

use rustc_hash::FxHashSet;

use super::event::{Event, Kind};
use crate::engine::encode::circuit::Lit;
use crate::maze::check::relaxed::RelaxedProblem;
use crate::maze::geometry::Tick;
use crate::maze::rules::facts::Fact;
use crate::maze::rules::track::Track;
use crate::maze::timeline::run::Run;

/// A robot does the same in every run until it reads a fact that is not known. For each, this is that step and read.
pub(super) struct Doubts(Vec<Option<(usize, Lit)>>);

impl Doubts {
    pub fn new(relaxed: &RelaxedProblem, run: &Run, known: &[Lit]) -> Doubts {
        let (known, mut first): (FxHashSet<_>, _) = (known.iter().collect(), vec![None; run.robots.len()]);
        for &(fact, value, at) in run.reads.iter().rev() {
            let read = relaxed.encoding.unknown(fact).map(|unknown| unknown.input.is(value));
            if let Some(read) = read.filter(|read| !known.contains(read)) {
                first[at.robot] = Some((at.step, read));
            }
        }
        // A copy comes after its original, whose past it shares.
        for (copy, robot) in run.robots.iter().enumerate() {
            let inherited = robot.copied_from.and_then(|at| first[at.robot].filter(|&(step, _)| step <= at.step));
            first[copy] = inherited.map(|(_, read)| (0, read)).or(first[copy]);
        }
        Doubts(first)
    }

    /// The first read that is not known on a robot's way to `event`.
    pub fn before(&self, event: &Event) -> Option<Lit> {
        let at = event.step?;
        self.0[at.robot].filter(|&(step, _)| step <= at.step).map(|(_, read)| read)
    }
}

/// Wires that are all true in a run only if it has `event`, which is one of the world's.
pub(super) fn wires_of(relaxed: &RelaxedProblem, event: &Event) -> Vec<Lit> {
    let (ledger, Some(tick)) = (&relaxed.wires.ledger, event.tick) else { return Vec::new() };
    match event.kind {
        Kind::Fact { fact, value } => vec![ledger.value(fact).is(value)],
        Kind::Latch { signal, set } => {
            ledger.latch(signal).map_or(Vec::new(), |track| vec![track.at(tick - 1).is(!set), track.at(tick).is(set)])
        }
        Kind::Absence { fact: Fact::Signal { signal, .. }, value } => left_alone(ledger.latch(signal), tick, value),
        Kind::Absence { fact: Fact::Box { cell, .. }, value } => {
            left_alone(ledger.boxes().find(|&(place, _)| place == cell).map(|(_, track)| track), tick, value)
        }
        _ => Vec::new(),
    }
}

fn left_alone(track: Option<&Track<Lit>>, until: Tick, value: bool) -> Vec<Lit> {
    let changes = track.into_iter().flat_map(|track| &track.changes);
    changes.take_while(|&&(tick, _)| tick <= until).map(|&(_, lit)| lit.is(value)).collect()
}

//! Proof by cases that runs contradict themselves, by model-guided enumeration of cubes.
//!
//! It takes a would-be run that no case covers yet, supposes that run's facts one at a time, and reasons forward until
//! a supposition fails. The suppositions that the failure rests on are the next case, and a blocking clause sets aside
//! every run that has them. When no run is left, the cases are exhaustive.

use std::hash::Hash;

use super::argument::{Argument, Deduction};
use super::relaxation::Relaxation;
use crate::base::error::Error;
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::encode::cnf::Clauses;
use crate::engine::encode::encoding::Unknown;

/// There can be exponentially many cases, and nobody reads more than these.
const MOST_CASES: usize = 16;

/// One case: suppositions, and what follows from them.
#[derive(Clone)]
pub(crate) struct Chain {
    pub steps: Vec<Deduction>,
    /// The last step, which is the opposite of a supposition. There is none if the steps rule out the goal instead.
    pub refuting: Option<Deduction>,
    /// Suppositions like its only one, each of which leads straight to its own opposite.
    pub alike: Vec<Lit>,
}

pub(crate) struct CaseSplit {
    /// The values that cited facts have whatever is supposed.
    pub settled: Vec<Lit>,
    pub chains: Vec<Chain>,
    /// Whether every run with the goal falls under a chain, or under one of the suppositions that are alike to it.
    pub is_exhaustive: bool,
}

/// Whether a supposition about the first fact with this value is worded like the same about the second.
pub(crate) type Likeness<'l, F> = &'l dyn Fn(F, F, bool) -> bool;

/// The cases for a [minimal paradox](Relaxation::minimal_paradox) of these `facts`.
pub(crate) fn split<F: Copy + Eq + Hash>(
    runs: &mut Relaxation<F>,
    facts: &[F],
    are_alike: Likeness<F>,
) -> Result<CaseSplit, Error> {
    let cited: Vec<_> = facts.iter().filter_map(|&fact| runs.encoding.unknown(fact).copied()).collect();
    let start = Argument::new(runs.circuit, &cited, &mut runs.solver, runs.meter)?;
    let (mut chains, mut uncovered) = (Vec::new(), Clauses::default());
    start.literals().chain([runs.goal]).for_each(|lit| uncovered.add([lit]));
    let mut next = runs.find(uncovered.clone(), &[])?;
    while let Some(run) = next.take_if(|_| chains.len() < MOST_CASES) {
        let mut chain = argue(runs, &cited, start.clone(), run)?;
        uncovered.add(chain.steps.iter().filter(|step| step.because.is_none()).map(|step| !step.lit));
        if let ([only], Some(_)) = (&chain.steps[..], &chain.refuting) {
            let (fact, value) = (runs.unknown(only.lit).fact, !only.lit.is_negated());
            let like = cited.iter().filter(|other| are_alike(fact, other.fact, value) && !start.knows(other.input));
            chain.alike = refuting_themselves(runs, &start.settled, like, value)?;
        }
        chain.alike.iter().for_each(|&lit| uncovered.add([!lit]));
        chains.push(chain);
        next = runs.find(uncovered.clone(), &[])?;
    }
    Ok(CaseSplit { settled: start.settled, chains, is_exhaustive: next.is_none() })
}

/// Those of the suppositions that `facts` have `value` which lead straight to their own opposite.
fn refuting_themselves<'f, F: Copy + Eq + Hash + 'f>(
    runs: &mut Relaxation<F>,
    settled: &[Lit],
    facts: impl Iterator<Item = &'f Unknown<F>>,
    value: bool,
) -> Result<Vec<Lit>, Error> {
    let mut found = Vec::new();
    for borne_out in facts.filter_map(|unknown| Some([unknown.input, unknown.definition?].map(|lit| lit.is(value)))) {
        if !runs.solver.is_satisfiable(&[settled, &borne_out].concat())? {
            found.push(borne_out[0]);
        }
    }
    Ok(found)
}

/// The steps from some facts of `run` to a refuting one, or to the goal's being false.
fn argue<F: Copy + Eq + Hash>(
    runs: &mut Relaxation<F>,
    cited: &[Unknown<F>],
    mut argument: Argument,
    mut run: Values,
) -> Result<Chain, Error> {
    loop {
        runs.meter.work(runs.circuit.size() / 4)?;
        argument.literals().for_each(|lit| run.make_true(lit));
        runs.circuit.evaluate(&mut run);
        let is_unknown = |unknown: &&Unknown<F>| !argument.knows(unknown.input);
        let is_open = |unknown: &&Unknown<F>| run.get(unknown.is_read) && is_unknown(unknown);
        // When the cited facts don't settle the run, all its others are supposed. Few will prove to matter.
        let mut next = Vec::from_iter(cited.iter().find(is_open));
        for others in [&is_open as &dyn Fn(&&Unknown<F>) -> bool, &is_unknown] {
            if next.is_empty() {
                next.extend(runs.encoding.unknowns.iter().filter(others));
            }
        }
        if next.is_empty() {
            return Err(Error::Internal("a run that was ruled out doesn't contradict itself".into()));
        }
        next.into_iter().for_each(|unknown| argument.suppose(unknown.input.is(run.get(unknown.input))));
        let refuting = argument.deduce(&mut runs.solver)?;
        if let Some(because) = argument.rules_out(runs.goal, &mut runs.solver)? {
            return Ok(Chain { steps: argument.support(&because), refuting: None, alike: Vec::new() });
        }
        if let Some(refuting) = refuting {
            let premises: Vec<Lit> = refuting.because.iter().flatten().copied().chain([!refuting.lit]).collect();
            return Ok(Chain { steps: argument.support(&premises), refuting: Some(refuting), alike: Vec::new() });
        }
    }
}

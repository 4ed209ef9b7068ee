//! Forward chaining, with entailment decided by SAT. It reasons from suppositions: which of the cited facts do they
//! force, and by which earlier steps?
//!
//! A fact is *forced* when its events give it one value in every run that agrees with what is known. Sixty-four
//! random runs at once rule most facts out, so the solver is asked about few.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::encode::encoding::Unknown;
use crate::engine::sat::cores::shrink;
use crate::engine::sat::solver::Solver;

/// A value for an input, with the earlier ones that force it. A supposition has `None`.
#[derive(Clone)]
pub(crate) struct Deduction {
    pub lit: Lit,
    pub because: Option<Vec<Lit>>,
}

#[derive(Clone)]
pub(super) struct Argument<'a> {
    circuit: &'a Circuit,
    meter: &'a Meter,
    /// The input and the definition of each cited fact that is not yet forced.
    open: Vec<(Lit, Lit)>,
    /// What is forced with nothing supposed.
    pub settled: Vec<Lit>,
    pub steps: Vec<Deduction>,
    known: FxHashSet<Lit>,
    /// Each wire's value in 64 runs that agree with what is known.
    samples: Vec<u64>,
}

impl<'a> Argument<'a> {
    pub fn new<F>(
        circuit: &'a Circuit,
        cited: &[Unknown<F>],
        solver: &mut Solver,
        meter: &'a Meter,
    ) -> Result<Argument<'a>, Error> {
        meter.hold_items::<u64>(circuit.wires())?;
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let sample = |wire| if circuit.is_input(wire) { random.next_u64() } else { 0 };
        let mut argument = Argument {
            circuit,
            meter,
            open: cited.iter().filter_map(|unknown| Some((unknown.input, unknown.definition?))).collect(),
            settled: Vec::new(),
            steps: Vec::new(),
            known: FxHashSet::default(),
            samples: (0..circuit.wires()).map(sample).collect(),
        };
        argument.deduce(solver)?;
        Ok(argument)
    }

    pub fn knows(&self, input: Lit) -> bool {
        self.known.contains(&input) || self.known.contains(&!input)
    }

    /// Everything that is known, settled facts first.
    pub fn literals(&self) -> impl Iterator<Item = Lit> {
        self.settled.iter().copied().chain(self.steps.iter().map(|step| step.lit))
    }

    pub fn suppose(&mut self, lit: Lit) {
        self.steps.push(Deduction { lit, because: None });
        self.learn(lit);
    }

    fn learn(&mut self, lit: Lit) {
        self.known.insert(lit);
        self.samples[lit.wire()] = if lit.is_negated() { 0 } else { u64::MAX };
    }

    fn sampled(&self, lit: Lit) -> u64 {
        if lit.is_negated() { !self.samples[lit.wire()] } else { self.samples[lit.wire()] }
    }

    fn resample(&mut self) -> Result<(), Error> {
        self.meter.work(self.circuit.size() / 4)?;
        for wire in (1..self.circuit.wires()).filter(|&wire| !self.circuit.is_input(wire)) {
            self.samples[wire] = self.circuit.operands(wire).iter().fold(0, |any, &lit| any | self.sampled(lit));
        }
        Ok(())
    }

    /// Adds all that is forced, and stops at the first step that refutes a supposition, which it returns.
    pub fn deduce(&mut self, solver: &mut Solver) -> Result<Option<Deduction>, Error> {
        self.resample()?;
        let (mut at, mut tried_in_vain) = (0, 0);
        while tried_in_vain < self.open.len() {
            self.meter.work(1)?;
            at %= self.open.len();
            let (input, definition) = self.open[at];
            let value = self.sampled(definition) != 0;
            let may_be_forced = !value || self.sampled(definition) == u64::MAX;
            let Some(because) = (if may_be_forced { self.rules_out(definition.is(!value), solver)? } else { None })
            else {
                (at, tried_in_vain) = (at + 1, tried_in_vain + 1);
                continue;
            };
            self.open.remove(at);
            tried_in_vain = 0;
            let step = Deduction { lit: input.is(value), because: Some(because) };
            if self.known.contains(&!step.lit) {
                return Ok(Some(step));
            }
            if !self.known.contains(&step.lit) {
                self.learn(step.lit);
                if self.steps.is_empty() {
                    self.settled.push(step.lit)
                } else {
                    self.steps.push(step)
                }
                self.resample()?;
            }
        }
        Ok(None)
    }

    /// If what is known rules `lit` out, a minimal set of steps that does.
    pub fn rules_out(&self, lit: Lit, solver: &mut Solver) -> Result<Option<Vec<Lit>>, Error> {
        let hard = [&[lit], &self.settled[..]].concat();
        let soft: Vec<Lit> = self.steps.iter().map(|step| step.lit).collect();
        if solver.is_satisfiable(&[&hard[..], &soft].concat())? {
            return Ok(None);
        }
        shrink(solver, &hard, soft, |_, _, _| Ok(())).map(Some)
    }

    /// The steps on which `conclusions` rest, themselves included, in order.
    pub fn support(&self, conclusions: &[Lit]) -> Vec<Deduction> {
        let places: FxHashMap<Lit, usize> = self.steps.iter().enumerate().map(|(at, step)| (step.lit, at)).collect();
        let mut is_used = vec![false; self.steps.len()];
        conclusions.iter().for_each(|lit| is_used[places[lit]] = true);
        for at in (0..self.steps.len()).rev() {
            if is_used[at] {
                self.steps[at].because.iter().flatten().for_each(|lit| is_used[places[lit]] = true);
            }
        }
        self.steps.iter().zip(is_used).filter(|&(_, is_used)| is_used).map(|(step, _)| step.clone()).collect()
    }
}

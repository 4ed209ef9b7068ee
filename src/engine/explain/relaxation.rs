//! The would-be runs: those that there are when facts need no causes. Each fact has a selector that turns its cause on.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::engine::encode::circuit::{Circuit, Lit, Values};
use crate::engine::encode::cnf::Clauses;
use crate::engine::encode::encoding::{Encoding, Switched, Unknown};
use crate::engine::sat::cores;
use crate::engine::sat::solver::Solver;

/// How often the search for a fair run gives up on the causes of a few facts, before it gives up on all.
const MOST_CONCESSIONS: usize = 8;

pub(crate) struct Relaxation<'r, F> {
    pub encoding: &'r Encoding<F>,
    /// The encoding's circuit, or an extension of it. It has no selectors.
    pub circuit: &'r Circuit,
    pub solver: Solver<'r>,
    pub meter: &'r Meter,
    /// True of the runs that are to be refuted.
    pub goal: Lit,
    switches: &'r [(F, Lit)],
    inputs: FxHashMap<usize, Unknown<F>>,
}

impl<'r, F: Copy + Eq + Hash> Relaxation<'r, F> {
    /// `switched` is made from `circuit`. The solver can be asked about facts, the `goal`, and what else is `watched`.
    pub fn new(
        (encoding, circuit, switched): (&'r Encoding<F>, &'r Circuit, &'r Switched<F>),
        goal: Lit,
        watched: &[Lit],
        meter: &'r Meter,
    ) -> Result<Relaxation<'r, F>, Error> {
        let of_facts =
            encoding.unknowns.iter().flat_map(|fact| [fact.input, fact.is_read].into_iter().chain(fact.definition));
        let switches = switched.switches.iter().map(|&(_, switch)| switch);
        let watched: Vec<Lit> = of_facts.chain(switches).chain(watched.iter().copied()).chain([goal]).collect();
        let cnf = encoding.cnf(&switched.circuit, switched.demands.clone(), &watched, meter)?;
        let solver = Solver::new(&switched.circuit, &cnf, meter)?;
        let inputs = encoding.unknowns.iter().map(|&unknown| (unknown.input.wire(), unknown)).collect();
        Ok(Relaxation { encoding, circuit, solver, meter, goal, switches: &switched.switches, inputs })
    }

    /// The unknown whose input `lit` is a literal of.
    pub fn unknown(&self, lit: Lit) -> Unknown<F> {
        self.inputs[&lit.wire()]
    }

    /// A minimal set of facts that can't all have causes while the goal and `also` hold, or `None` if all can.
    pub fn minimal_paradox(&mut self, also: &[Lit]) -> Result<Option<Vec<F>>, Error> {
        cores::facts(&mut self.solver, self.encoding, self.switches, &[also, &[self.goal]].concat(), self.meter)
    }

    /// A run that meets `demands`, in which the `watched` literals can be read.
    pub fn find(&self, demands: Clauses, watched: &[Lit]) -> Result<Option<Values>, Error> {
        self.meter.scoped(|| {
            let cnf = self.encoding.cnf(self.circuit, demands, watched, self.meter)?;
            Solver::new(self.circuit, &cnf, self.meter)?.solve(&[])
        })
    }

    /// A run to show a case by. In it `known` holds, and each of these if it can: the goal, that the `doubted` input is
    /// read, and the `wishes`. As many other facts have their causes as come easily.
    pub fn fairest_run(&mut self, mut known: Vec<Lit>, doubted: Option<Lit>, wishes: &[Lit]) -> Result<Values, Error> {
        let doubted = doubted.map(|lit| self.unknown(lit));
        for &wish in [self.goal].iter().chain(doubted.as_ref().map(|doubted| &doubted.is_read)).chain(wishes) {
            known.push(wish);
            if !self.solver.is_satisfiable(&known)? {
                known.pop();
            }
        }
        let trusted = self.switches.iter().filter(|(fact, _)| doubted.is_none_or(|doubted| doubted.fact != *fact));
        let mut caused: Vec<Lit> = trusted.map(|&(_, switch)| switch).collect();
        for _ in 0..MOST_CONCESSIONS {
            if let Some(values) = self.solver.solve(&[&known[..], &caused].concat())? {
                return Ok(values);
            }
            let blamed: FxHashSet<Lit> = self.solver.failed_core().into_iter().collect();
            caused.retain(|switch| !blamed.contains(switch));
        }
        self.solver.solve(&known)?.ok_or_else(|| Error::Internal("a case has no run".into()))
    }
}

//! Compiles a part by enumerating its models. The trace of an exhaustive search is a decision tree, and so a d-DNNF
//! (Huang and Darwiche, "DPLL with a Trace", 2005).
//!
//! It shares nothing between branches, but it learns from conflicts. So it suits few models that are hard to find.

use super::dnnf::{Dnnf, Factor};
use super::parts::Part;
use crate::base::limits::{Meter, Stop, room_of};
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::cnf::{Clauses, Cnf};
use crate::engine::encode::implicates::tightened;
use crate::engine::sat::allsat::{AllSat, Found};

const WORK_PER_STEP: u64 = 20_000;
/// Keeping a model and later counting it, in the units of [`AllSat::work`].
const WORK_PER_MODEL: u64 = 100;
const SCARCITY: u64 = 256;

/// How the models have come so far.
pub(crate) enum Supply {
    /// There is a conflict for every [`SCARCITY`] of them, so the work is in finding them and not in their number.
    Scarce,
    Plentiful,
    /// One in [`SCARCITY`] of all assignments is known to be one, so a search that learns nothing wastes little.
    Dense,
}

pub(crate) struct SearchTrace {
    search: AllSat,
    is_shown: Vec<bool>,
    /// The shown literals of the latest model, each with its place on the trail.
    path: Vec<(usize, Lit)>,
    /// For each flipped decision on that path, its place there, and the finished branch on its other side.
    forks: Vec<(usize, Vec<Factor>)>,
    dnnf: Dnnf,
    models: u64,
}

impl SearchTrace {
    /// Models that agree on all variables that are `shown` count as one, and the result names no other variable.
    pub fn new(part: &Part, shown: impl Fn(Lit) -> bool, meter: &Meter) -> Result<SearchTrace, Stop> {
        let (inputs, mut demands) = (Vec::from_iter((1..=part.inputs()).map(Lit::of_wire)), Clauses::default());
        let is_shown: Vec<_> =
            [false].into_iter().chain(inputs.iter().map(|&input| shown(part.variable(input)))).collect();
        part.required.iter().for_each(|&lit| demands.add([lit]));
        let search = meter.scoped(|| {
            let cnf = Cnf::new(&part.circuit, tightened(&part.circuit, &demands, meter)?, &inputs, &part.hints, meter)?;
            // Gates are functions of the inputs, so with no projection they may be decided as freely as those.
            let is_projected = is_shown[1..].contains(&false);
            AllSat::new(&cnf, |wire| is_shown.get(wire).copied().unwrap_or(!is_projected), meter)
        })?;
        Ok(SearchTrace { search, is_shown, path: Vec::new(), forks: Vec::new(), dnnf: Dnnf::new(), models: 0 })
    }

    pub fn work(&self) -> u64 {
        self.search.work() + WORK_PER_MODEL * self.models
    }

    /// So many `inputs` tell the models apart.
    pub fn supply(&self, inputs: u32) -> Supply {
        if (self.models * SCARCITY).checked_shr(inputs).is_some_and(|times| times > 0) {
            Supply::Dense
        } else if self.search.conflicts() * SCARCITY > self.models {
            Supply::Scarce
        } else {
            Supply::Plentiful
        }
    }

    pub fn bytes(&self) -> usize {
        self.search.bytes() + self.dnnf.bytes() + 4 * room_of(&self.path)
    }

    /// Goes a little further, and at the end gives the part's models, as literals of its inputs.
    pub fn step(&mut self, meter: &Meter) -> Result<Option<Dnnf>, Stop> {
        let end = self.work() + WORK_PER_STEP;
        while self.work() < end {
            match self.search.search(WORK_PER_STEP, meter)? {
                Found::NothingYet => {}
                Found::Model => self.add_model(),
                Found::NoMore => {
                    let root = (self.models > 0).then(|| self.close(0));
                    self.dnnf.add(root);
                    return Ok(Some(std::mem::replace(&mut self.dnnf, Dnnf::new())));
                }
            }
        }
        Ok(None)
    }

    fn add_model(&mut self) {
        let first = self.search.unchanged();
        if self.models > 0 {
            let branch = self.close(first);
            self.forks.push((first, branch));
        }
        let is_shown = |&(_, lit): &(usize, Lit)| self.is_shown.get(lit.wire()) == Some(&true);
        self.path.extend((first..).zip(self.search.model(first)).filter(is_shown));
        self.models += 1;
    }

    /// Takes the path from the place `first` on, with the forks along it, as one branch.
    fn close(&mut self, first: usize) -> Vec<Factor> {
        let mut branch = Vec::new();
        loop {
            let fork = self.forks.pop_if(|&mut (place, _)| place >= first);
            let from = fork.as_ref().map_or(first, |&(place, _)| place);
            let kept = self.path.partition_point(|&(place, _)| place < from);
            branch.extend(self.path.drain(kept..).map(|(_, lit)| Factor::Literal(lit)));
            let Some((_, other)) = fork else { return branch };
            let node = self.dnnf.add([other, branch]);
            branch = vec![node];
        }
    }
}

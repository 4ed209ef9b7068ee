//! The timeline that is best by some measure. No answer is given until every better one has been ruled out.

use rustc_hash::FxHashMap;

use super::compiled::{Census, Kept};
use super::conditioned::{Encoded, Inquiry};
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::sat::solver::Solver;

/// The work, some seconds' worth, that compiling may take before the solver is tried in its place.
const WORK_FOR_COMPILING: u64 = 400_000_000;

impl<W: Encoded> Inquiry<W> {
    /// A model in which as many of `lits` hold as can.
    ///
    /// On a compiled form that is one pass, where a solver needs a counting argument, which it is bad at. But a
    /// solver can answer for formulas that are too hard to count.
    pub fn most(&self, kept: &Kept, lits: &[Lit], meter: &Meter) -> Result<Option<Values>, Error> {
        if let Some(census) = kept.census.get()
            && let Some(watched) = census.find_all(self.circuit(), lits)
        {
            return Ok(self.most_in(census, &watched, meter)?);
        }
        let compiled = meter.scoped(|| {
            let census = Census::new(self, (lits, false), WORK_FOR_COMPILING, meter)?;
            Ok(census.map(|census| self.most_in(&census, &census.watched, meter)).transpose()?)
        });
        match compiled {
            Ok(Some(found)) => Ok(found),
            Ok(None) | Err(Error::Stopped(Stop::Budget { .. })) => {
                self.advised(self.most_by_solver(lits, meter), meter)
            }
            Err(error) => Err(error),
        }
    }

    fn most_in(&self, census: &Census, watched: &[Lit], meter: &Meter) -> Result<Option<Values>, Stop> {
        if !census.dnnf.has_model() {
            return Ok(None);
        }
        let mut gains = FxHashMap::<Lit, i64>::default();
        watched.iter().for_each(|&lit| *gains.entry(lit).or_default() += 1);
        let model = census.dnnf.best_model(|lit| gains.get(&lit).copied().unwrap_or(0), meter)?;
        Ok(Some(census.variables.values(&model, self.circuit())))
    }

    pub(crate) fn most_by_solver(&self, lits: &[Lit], meter: &Meter) -> Result<Option<Values>, Error> {
        let mut circuit = self.circuit().clone();
        let mut at_least = circuit.at_least(lits, lits.len(), meter)?;
        at_least.reverse();
        let found = Inquiry::given(self.world.clone(), circuit, self.admitted).first(&at_least, meter)?;
        Ok(found.map(|(_, values)| values))
    }

    /// The first of `lits` that holds in any timeline, with such a model.
    pub fn first(&self, lits: &[Lit], meter: &Meter) -> Result<Option<(usize, Values)>, Error> {
        let mut solver = Solver::new(self.circuit(), &self.cnf(Lit::TRUE, lits, meter)?, meter)?;
        // Those before `from` hold in no timeline, and `best` is the one at `to`.
        let (mut from, mut to, mut best) = (0, lits.len(), None);
        while from < to {
            let middle = (from + to).div_ceil(2);
            let options: Vec<_> = lits[from..middle].iter().copied().filter(|&lit| lit != Lit::FALSE).collect();
            let found =
                if options.contains(&Lit::TRUE) { solver.solve(&[])? } else { solver.solve_with_any(&[], &options)? };
            match found.and_then(|values| Some((lits.iter().position(|&lit| values.get(lit))?, values))) {
                Some((place, values)) => (to, best) = (place, Some((place, values))),
                None => from = middle,
            }
        }
        Ok(best)
    }
}

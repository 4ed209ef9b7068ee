//! Anytime optimization. Each search reports every better model and every tighter bound as it finds them, so a limit
//! loses nothing, and it ends only when the two meet.
//!
//! | objective | algorithm |
//! | --- | --- |
//! | most literals true | one pass over a compiled form; or else disjoint cores for a bound, a maximal satisfiable subset, and then linear search |
//! | greatest binary number | lexicographic search, from the highest bit |
//! | first literal that can hold | binary search |

use rustc_hash::FxHashMap;

use super::compiled::{Cache, Compiled};
use super::decide::{Conditioned, Encoded};
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::sat::cores::shrink;
use crate::engine::sat::solver::Solver;

/// The work that compiling may take before the solver has a turn, some tens of milliseconds' worth, and after it, some
/// seconds' worth. On a compiled form the optimum is one pass, where a solver needs a counting argument, which it is bad
/// at. But a solver can answer for formulas that are too hard to count.
const COMPILING: [u64; 2] = [10_000_000, 400_000_000];

/// What is to be as great as it can be.
pub(crate) enum Objective {
    /// The number of these that hold.
    Count(Vec<Lit>),
    /// The number that has these bits, the lowest first.
    Binary(Vec<Lit>),
    /// The number of these from the first that holds to the end. A model in which none holds doesn't count.
    First(Vec<Lit>),
}

impl Objective {
    pub fn literals(&self) -> &[Lit] {
        let (Objective::Count(literals) | Objective::Binary(literals) | Objective::First(literals)) = self;
        literals
    }

    pub fn value(&self, values: &Values) -> u64 {
        self.value_where(|lit| values.get(lit))
    }

    fn value_where(&self, holds: impl Fn(Lit) -> bool) -> u64 {
        let held = self.literals().iter().map(|&lit| holds(lit));
        match self {
            Objective::Count(_) => held.map(u64::from).sum(),
            Objective::Binary(_) => held.rev().fold(0, |high, bit| 2 * high + u64::from(bit)),
            Objective::First(_) => held.skip_while(|holds| !holds).count() as u64,
        }
    }
}

/// The best model so far, and a value that no model passes.
pub(crate) struct Incumbent<'i> {
    objective: &'i Objective,
    pub best: Option<u64>,
    pub bound: u64,
    /// It gets each better model, with its value and the bound.
    on_better: &'i mut dyn FnMut(&Values, u64, u64) -> Result<(), Error>,
}

impl<'i> Incumbent<'i> {
    pub fn new(
        objective: &'i Objective,
        on_better: &'i mut dyn FnMut(&Values, u64, u64) -> Result<(), Error>,
    ) -> Incumbent<'i> {
        Incumbent { objective, best: None, bound: objective.value_where(|lit| lit != Lit::FALSE), on_better }
    }

    fn offer(&mut self, values: &Values) -> Result<(), Error> {
        let value = self.objective.value(values);
        if Some(value) > self.best {
            (self.on_better)(values, value, self.bound)?;
            self.best = Some(value);
        }
        Ok(())
    }

    fn is_optimal(&self) -> bool {
        self.best == Some(self.bound)
    }
}

impl<W: Encoded> Conditioned<W> {
    /// Goes on until `incumbent` is optimal, or there is proved to be no model.
    pub fn optimize(&self, cache: &Cache, incumbent: &mut Incumbent, meter: &Meter) -> Result<(), Error> {
        match incumbent.objective {
            Objective::Count(literals) => {
                let is_done = self.most_by_compiling(cache, COMPILING[0], incumbent, meter)?
                    || meter.scoped(|| self.most_by_cores(literals, incumbent, meter))?
                    || self.most_by_compiling(cache, COMPILING[1], incumbent, meter)?;
                if is_done { Ok(()) } else { self.most_by_linear_search(literals, incumbent, meter) }
            }
            Objective::Binary(bits) => self.greatest(bits, incumbent, meter),
            Objective::First(literals) => self.first(literals, incumbent, meter),
        }
    }

    fn solver<'s>(&'s self, watched: &[Lit], meter: &'s Meter) -> Result<Solver<'s>, Error> {
        Solver::new(self.circuit(), &self.cnf(Lit::TRUE, watched, meter)?, meter)
    }

    /// Returns whether the `allowance` and the memory were enough.
    pub(crate) fn most_by_compiling(
        &self,
        cache: &Cache,
        allowance: u64,
        incumbent: &mut Incumbent,
        meter: &Meter,
    ) -> Result<bool, Error> {
        let literals = incumbent.objective.literals();
        let best_of = |compiled: &Compiled, watched: &[Lit]| {
            let mut gains = FxHashMap::<Lit, i64>::default();
            watched.iter().for_each(|&lit| *gains.entry(lit).or_default() += 1);
            let gain = |lit| gains.get(&lit).copied().unwrap_or(0);
            let model = compiled.dnnf.has_model().then(|| compiled.dnnf.best_model(gain, meter)).transpose()?;
            Ok::<_, Error>(model.map(|model| compiled.variables.values(&model, self.circuit())))
        };
        let cached = cache.compiled.get().and_then(|own| Some((own, own.find_all(self.circuit(), literals)?)));
        let found = meter.scoped(|| match cached {
            Some((compiled, watched)) => best_of(compiled, &watched).map(Some),
            None => Compiled::new(self, (literals, false), allowance, meter)?
                .map(|own| best_of(&own, &own.watched))
                .transpose(),
        });
        match found {
            Ok(Some(Some(values))) => {
                incumbent.bound = incumbent.objective.value(&values);
                incumbent.offer(&values).map(|()| true)
            }
            Ok(Some(None)) => Ok(true),
            Ok(None) | Err(Error::Stopped(Stop::Budget { .. })) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Each of some disjoint unsatisfiable cores costs a literal. What is left of them can all hold, and is then grown
    /// until no other can join. Returns whether that settles it.
    pub(crate) fn most_by_cores(
        &self,
        literals: &[Lit],
        incumbent: &mut Incumbent,
        meter: &Meter,
    ) -> Result<bool, Error> {
        let mut solver = self.solver(literals, meter)?;
        let Some(any) = solver.solve(&[])? else { return Ok(true) };
        incumbent.offer(&any)?;
        let mut open: Vec<_> = literals.iter().copied().filter(|lit| lit.wire() != 0).collect();
        open.sort_unstable();
        open.dedup();
        let (mut held, mut refused) = (open, Vec::new());
        while !solver.is_satisfiable(&held)? {
            let core = shrink(&mut solver, &[], held.clone(), |_, _, _| Ok(()))?;
            held.retain(|lit| !core.contains(lit));
            refused.extend(core);
            incumbent.bound -= 1;
        }
        for lit in [Lit::TRUE].into_iter().chain(refused) {
            held.push(lit);
            match solver.solve(&held)? {
                Some(values) => incumbent.offer(&values)?,
                None => _ = held.pop(),
            }
        }
        Ok(incumbent.is_optimal())
    }

    /// Asks for one more than the best so far, until that can't be had.
    pub(crate) fn most_by_linear_search(
        &self,
        literals: &[Lit],
        incumbent: &mut Incumbent,
        meter: &Meter,
    ) -> Result<(), Error> {
        let mut circuit = self.circuit().clone();
        let at_least = circuit.at_least(literals, incumbent.bound as usize, meter)?;
        let counted = Conditioned::given(self.world.clone(), circuit, self.admitted);
        let mut solver = counted.solver(&at_least, meter)?;
        while !incumbent.is_optimal() {
            let next = incumbent.best.map_or(0, |best| best as usize + 1);
            let Some(values) = solver.solve(&[at_least.get(next).copied().unwrap_or(Lit::FALSE)])? else { break };
            incumbent.offer(&values)?;
        }
        incumbent.bound = incumbent.best.unwrap_or(0);
        Ok(())
    }

    fn greatest(&self, bits: &[Lit], incumbent: &mut Incumbent, meter: &Meter) -> Result<(), Error> {
        let (mut solver, mut settled) = (self.solver(bits, meter)?, Vec::new());
        let Some(mut best) = solver.solve(&[])? else { return Ok(()) };
        incumbent.offer(&best)?;
        for (place, &bit) in bits.iter().enumerate().rev() {
            if !best.get(bit) {
                match solver.solve(&[&settled[..], &[bit]].concat())? {
                    Some(values) => best = values,
                    None => incumbent.bound &= !(1 << place),
                }
                incumbent.offer(&best)?;
            }
            settled.push(bit.is(best.get(bit)));
        }
        Ok(())
    }

    fn first(&self, literals: &[Lit], incumbent: &mut Incumbent, meter: &Meter) -> Result<(), Error> {
        let (mut solver, all) = (self.solver(literals, meter)?, literals.len());
        while incumbent.best.unwrap_or(0) < incumbent.bound {
            // Those before `from` hold in no model, and the one at `to` holds in the best.
            let (from, to) = (all - incumbent.bound as usize, all - incumbent.best.unwrap_or(0) as usize);
            let middle = (from + to).div_ceil(2);
            let options: Vec<_> = literals[from..middle].iter().copied().filter(|&lit| lit != Lit::FALSE).collect();
            let found =
                if options.contains(&Lit::TRUE) { solver.solve(&[])? } else { solver.solve_with_any(&[], &options)? };
            match found {
                Some(values) => incumbent.offer(&values)?,
                None => incumbent.bound = (all - middle) as u64,
            }
        }
        Ok(())
    }
}

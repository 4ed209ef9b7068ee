//! Knowledge compilation by a portfolio: three compilers take turns on each independent part of a formula.
//!
//! | compiler | suits |
//! | --- | --- |
//! | [`Sweep`], a decision diagram built layer by layer | runs that fork and join |
//! | [`ComponentSearch`], with component caching | any formula that small separators take apart |
//! | [`SearchTrace`], an enumeration with clause learning | few models that are hard to find |
//!
//! None can be told beforehand to be the one. The next turn goes to the one that has been charged least. Charges are
//! counts of work and not the clock, so the result is the same on every machine. One that outgrows the memory budget
//! drops out.

use super::decide::{Conditioned, Encoded};
use super::variables::Instance;
use crate::base::error::Error;
use crate::base::limits::{Meter, Phase, Stop};
use crate::engine::count::dnnf::{Dnnf, Factor};
use crate::engine::count::parts::{self, Factored, Part};
use crate::engine::count::search::ComponentSearch;
use crate::engine::count::sweep::{Sweep, Width};
use crate::engine::count::trace::{SearchTrace, Supply};
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::encoding::Encoding;
use crate::engine::encode::logic::Logic;
use crate::engine::sat::solver::Solver;

/// How the work is shared. A compiler that pays twice the price gets half the work.
struct Shares {
    /// What each is charged before it begins, for each wire and operand of the part. The sweep has nothing to prepare.
    handicaps: [u64; 3],
    /// Where the sweep suits, it is far ahead. So it needs only the smaller share, and less while it asks the solver.
    sweep_price: u64,
    pruning_price: u64,
    /// A sweep that stays narrow will be through first, so its work is divided by this.
    narrow_discount: u64,
    search_price: u64,
    /// Only the trace learns from conflicts, so it gets most of the work where models are scarce. Where they are easy to
    /// find, it is the others that will be through first.
    scarce_price: u64,
    plentiful_price: u64,
    dense_price: u64,
    /// What a SAT call of the sweep's is taken to cost, in passes over the circuit.
    passes_per_call: u64,
}

const SHARES: Shares = Shares {
    handicaps: [0, 1024, 6400],
    sweep_price: 32,
    pruning_price: 96,
    narrow_discount: 16,
    search_price: 16,
    scarce_price: 1,
    plentiful_price: 64,
    dense_price: 1024,
    passes_per_call: 12,
};

const SWEEP: usize = 0;
const SEARCH: usize = 1;
const TRACE: usize = 2;

/// The compilers of one part. Each is made at its first turn.
#[derive(Default)]
struct Compilers<'p> {
    sweep: Option<Sweep>,
    search: Option<ComponentSearch<'p>>,
    trace: Option<SearchTrace>,
    /// How many of the part's inputs tell its models apart.
    telling_inputs: u32,
}

/// What one turn came to.
struct Turn {
    found: Option<Dnnf>,
    work: u64,
    price: u64,
}

struct Portfolio<'r, F> {
    encoding: &'r Encoding<F>,
    instance: &'r Instance,
    meter: &'r Meter,
    /// For the sweep, with its memory.
    solver: Option<(Solver<'r>, usize)>,
    dnnf: Dnnf,
    work: u64,
    allowance: u64,
    inputs_done: usize,
}

/// The models of `instance` and the work that they took, or `None` if that would be more than `allowance`.
pub(super) fn compile<W: Encoded>(
    formula: &Conditioned<W>,
    instance: &mut Instance,
    allowance: u64,
    meter: &Meter,
) -> Result<Option<(Dnnf, u64)>, Error> {
    meter.report(Phase::Counting, Some(0.0));
    let encoding = formula.encoding();
    let inputs = instance.in_order(encoding.unknowns.len());
    let required: Vec<_> = instance.demands.iter().map(|clause| instance.circuit.any(clause)).collect();
    let factored = parts::factor(&instance.circuit, (&required, &encoding.hints), &inputs, meter)?;
    let (work, dnnf) = (16 * instance.circuit.size() as u64, Dnnf::new());
    let mut portfolio = Portfolio { encoding, instance, meter, solver: None, dnnf, work, allowance, inputs_done: 0 };
    let is_through = match factored {
        Some(factored) => portfolio.add_product(&factored)?,
        None => portfolio.add_root(None),
    };
    Ok(is_through.then_some((portfolio.dnnf, portfolio.work)))
}

impl<'r, F: Copy + Eq + std::hash::Hash> Portfolio<'r, F> {
    /// Returns whether the allowance was enough.
    fn add_product(&mut self, Factored { forced, free, parts }: &Factored) -> Result<bool, Error> {
        let instance = self.instance;
        let shown = |lits: &[Lit]| lits.iter().copied().filter(|&lit| instance.is_shown(lit)).collect::<Vec<_>>();
        let mut factors: Vec<_> = shown(forced).into_iter().map(Factor::Literal).collect();
        factors.extend(shown(free).into_iter().map(|variable| self.dnnf.either_way(variable)));
        self.inputs_done = forced.len() + free.len();
        for part in parts {
            let Some(own) = self.compile(part)? else { return Ok(false) };
            if !own.has_model() {
                return Ok(self.add_root(None));
            }
            factors.push(self.dnnf.graft(&own, |input| part.variable(input), self.meter)?);
            self.inputs_done += part.inputs();
        }
        Ok(self.add_root(Some(factors)))
    }

    fn add_root(&mut self, factors: Option<Vec<Factor>>) -> bool {
        self.dnnf.add(factors);
        true
    }

    fn compile(&mut self, part: &Part) -> Result<Option<Dnnf>, Error> {
        let meter = self.meter;
        let mut compilers = Compilers { telling_inputs: self.telling_inputs(part), ..Compilers::default() };
        // What each has been charged, unless it has dropped out. The sweep can't project.
        let mut charges = SHARES.handicaps.map(|handicap| Some(handicap * part.circuit.size() as u64));
        charges[SWEEP].take_if(|_| self.instance.is_projected());
        while self.work <= self.allowance {
            let turn = (0..charges.len()).min_by_key(|&at| charges[at].unwrap_or(u64::MAX)).unwrap_or(SEARCH);
            let bytes = [
                compilers.sweep.as_ref().map_or(0, Sweep::bytes) + self.solver.as_ref().map_or(0, |&(_, bytes)| bytes),
                compilers.search.as_ref().map_or(0, ComponentSearch::bytes),
                compilers.trace.as_ref().map_or(0, SearchTrace::bytes),
            ];
            let together = self.dnnf.bytes() + bytes.iter().sum::<usize>();
            let done = self.inputs_done + compilers.sweep.as_ref().map_or(0, Sweep::inputs_done);
            meter.report(Phase::Counting, Some(done as f64 / self.instance.sources.len() as f64));
            let taken = meter.scoped(|| {
                meter.hold(together - bytes[turn])?;
                meter.afford(bytes[turn])?;
                self.take_turn(turn, part, &mut compilers)
            });
            match taken {
                Ok(Turn { found, work, price }) => {
                    self.work += work;
                    charges[turn] = charges[turn].map(|charge| charge + work * price);
                    if found.is_some() {
                        return Ok(found);
                    }
                }
                Err(error @ Error::Stopped(Stop::Budget { .. })) => {
                    // The largest makes room, unless this one failed in the middle of a step and so can't go on.
                    let largest = (0..bytes.len()).max_by_key(|&at| bytes[at]).filter(|&at| bytes[at] > 0);
                    let leaving = largest.filter(|_| meter.afford(together).is_err()).unwrap_or(turn);
                    charges[leaving] = None;
                    match leaving {
                        _ if charges == [None; 3] => return Err(error),
                        SWEEP => (compilers.sweep, self.solver) = (None, None),
                        SEARCH => compilers.search = None,
                        _ => compilers.trace = None,
                    }
                }
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// Without a projection those are the unknowns, since a stand-in follows from them.
    fn telling_inputs(&self, part: &Part) -> u32 {
        let tells = |variable: Lit| match self.instance.is_projected() {
            true => self.instance.is_shown(variable),
            false => variable.wire() <= self.encoding.unknowns.len(),
        };
        (1..=part.inputs()).filter(|&wire| tells(part.variable(Lit::of_wire(wire)))).count() as u32
    }

    fn take_turn<'p>(&mut self, turn: usize, part: &'p Part, compilers: &mut Compilers<'p>) -> Result<Turn, Error> {
        let (meter, is_shown) = (self.meter, |variable| self.instance.is_shown(variable));
        if turn == TRACE {
            let before = compilers.trace.as_ref().map_or(0, SearchTrace::work);
            let trace = begun(&mut compilers.trace, || SearchTrace::new(part, is_shown, meter))?;
            let found = trace.step(meter)?;
            let price = match trace.supply(compilers.telling_inputs) {
                Supply::Scarce => SHARES.scarce_price,
                Supply::Plentiful => SHARES.plentiful_price,
                Supply::Dense => SHARES.dense_price,
            };
            Ok(Turn { found, work: trace.work() - before, price })
        } else if turn == SEARCH {
            let before = compilers.search.as_ref().map_or(0, ComponentSearch::work);
            let search = begun(&mut compilers.search, || ComponentSearch::new(part, is_shown, meter))?;
            let found = search.step(meter)?;
            Ok(Turn { found, work: search.work() - before, price: SHARES.search_price })
        } else {
            self.sweep_on(part, &mut compilers.sweep)
        }
    }

    fn sweep_on(&mut self, part: &Part, sweep: &mut Option<Sweep>) -> Result<Turn, Error> {
        let Portfolio { encoding, instance, meter, .. } = *self;
        let (before, mut calls) = (sweep.as_ref().map_or(0, |sweep| sweep.work), 0);
        let sweep = begun(sweep, || Sweep::new(part, meter))?;
        let (solver, beside) = (&mut self.solver, sweep.bytes());
        let mut oracle = |prefix: &[Lit]| {
            let (solver, _) = begun(solver, || {
                meter.hold(beside)?;
                let inputs: Vec<_> = instance.sources.iter().map(|&(input, _)| input).collect();
                let cnf = encoding.cnf(&instance.circuit, instance.demands.clone(), &inputs, meter)?;
                Ok::<_, Error>((Solver::new(&instance.circuit, &cnf, meter)?, cnf.bytes()))
            })?;
            calls += 1;
            let input = |lit: &Lit| instance.sources[part.variable(*lit).wire() - 1].0.is(!lit.is_negated());
            solver.is_satisfiable(&prefix.iter().map(input).collect::<Vec<_>>())
        };
        let discount = if sweep.width() == Width::Narrow { SHARES.narrow_discount } else { 1 };
        let found = sweep.step(&mut oracle, meter)?;
        let work = sweep.work - before + calls * (SHARES.passes_per_call * instance.circuit.size() as u64 + 1000);
        let price = if sweep.width() == Width::Pruning { SHARES.pruning_price } else { SHARES.sweep_price };
        Ok(Turn { found, work: work.div_ceil(discount), price })
    }
}

fn begun<T, E>(slot: &mut Option<T>, begin: impl FnOnce() -> Result<T, E>) -> Result<&mut T, E> {
    match slot {
        Some(begun) => Ok(begun),
        none => Ok(none.insert(begin()?)),
    }
}

//! Compiles an inquiry's timelines by whichever of three ways is through first.
//!
//! The sweep suits runs that fork and join, the search suits any formula that small separators take apart, and the list
//! suits few timelines that are hard to find. None can be told beforehand to be the one, so they take turns. Turns go
//! by counts of work and not by the clock, so the result is the same on every machine. One that outgrows the memory
//! budget leaves the race.

use super::conditioned::{Encoded, Inquiry};
use super::enumerate::Walk;
use super::variables::Workpiece;
use crate::base::error::Error;
use crate::base::limits::{Meter, Phase, Stop, room_of};
use crate::engine::count::dnnf::{Dnnf, Factor};
use crate::engine::count::parts::{self, Factored, Part};
use crate::engine::count::search::ComponentSearch;
use crate::engine::count::sweep::{Outlook, Sweep};
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::logic::Logic;
use crate::engine::sat::solver::Solver;

/// The sweep has nothing to prepare, so it makes this many passes over a part before the search begins.
const SWEEPS_HEAD_START: u64 = 64;
/// What a SAT call is taken to cost, in passes over the circuit.
const PASSES_PER_CALL: u64 = 12;
/// The other two work for as long as this many SAT calls take before the list is begun.
const CALLS_BEFORE_LISTING: u64 = 16;

/// Why a part has no form of its own.
enum Interruption {
    Listed(Dnnf),
    OutOfWork,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Interruption {
    fn from(error: E) -> Interruption {
        Interruption::Failed(error.into())
    }
}

/// The timelines so far, each as a node.
struct Roll {
    walk: Walk,
    dnnf: Dnnf,
    models: Vec<Factor>,
}

struct Race<'r, W> {
    inquiry: &'r Inquiry<W>,
    piece: &'r Workpiece,
    meter: &'r Meter,
    /// For the sweep, with its memory.
    solver: Option<(Solver<'r>, usize)>,
    roll: Option<Roll>,
    dnnf: Dnnf,
    work: u64,
    allowance: u64,
    inputs_done: usize,
}

/// The models of `piece` and the work that they took, or `None` if that would be more than `allowance`.
pub(super) fn compile<W: Encoded>(
    inquiry: &Inquiry<W>,
    piece: &mut Workpiece,
    allowance: u64,
    meter: &Meter,
) -> Result<Option<(Dnnf, u64)>, Error> {
    meter.report(Phase::Counting, Some(0.0));
    let inputs = piece.in_order(inquiry.encoding().unknowns.len());
    let required: Vec<_> = piece.demands.iter().map(|clause| piece.circuit.any(clause)).collect();
    let factored = parts::factor(&piece.circuit, &required, &inputs, meter)?;
    let distinct = piece.projection.as_ref().map(|projection| projection.wires.clone());
    let roll = Some(Roll { walk: Walk::new(distinct), dnnf: Dnnf::new(), models: Vec::new() });
    let work = 16 * piece.circuit.size() as u64;
    let mut race =
        Race { inquiry, piece, meter, solver: None, roll, dnnf: Dnnf::new(), work, allowance, inputs_done: 0 };
    match factored.map_or(Ok(None), |factored| race.product(&factored)) {
        Ok(factors) => {
            race.dnnf.add(factors);
            Ok(Some((race.dnnf, race.work)))
        }
        Err(Interruption::Listed(dnnf)) => Ok(Some((dnnf, race.work))),
        Err(Interruption::OutOfWork) => Ok(None),
        Err(Interruption::Failed(error)) => Err(error),
    }
}

/// Tells an entrant's running out of memory, which only ends its race, from other errors.
fn within_budget<T>(result: Result<T, Error>) -> Result<Result<T, Stop>, Error> {
    match result {
        Err(Error::Stopped(stop @ Stop::Budget { .. })) => Ok(Err(stop)),
        other => other.map(Ok),
    }
}

impl<'r, W: Encoded> Race<'r, W> {
    /// The factors of the root, if there is a model.
    fn product(&mut self, Factored { forced, free, parts }: &Factored) -> Result<Option<Vec<Factor>>, Interruption> {
        let piece = self.piece;
        let shown = |lits: &[Lit]| lits.iter().copied().filter(|&lit| piece.is_shown(lit)).collect::<Vec<_>>();
        let mut factors: Vec<_> = shown(forced).into_iter().map(Factor::Literal).collect();
        factors.extend(shown(free).into_iter().map(|variable| self.dnnf.either_way(variable)));
        self.inputs_done = forced.len() + free.len();
        for part in parts {
            let own = self.part(part)?;
            if !own.has_model() {
                return Ok(None);
            }
            factors.push(self.dnnf.graft(&own, |input| part.variable(input), self.meter)?);
            self.inputs_done += part.inputs();
        }
        Ok(Some(factors))
    }

    fn part(&mut self, part: &Part) -> Result<Dnnf, Interruption> {
        let (meter, piece) = (self.meter, self.piece);
        let (mut sweep, mut search) = (None::<Sweep>, None::<ComponentSearch>);
        // For the sweep and the search: the work so far, with its handicap, unless it has left the race.
        let mut spent = [piece.projection.is_none().then_some(0), Some(SWEEPS_HEAD_START * part.circuit.size() as u64)];
        loop {
            let turn = usize::from(spent[0].is_none_or(|sweep| spent[1].is_some_and(|search| search < sweep)));
            let solver = self.solver.as_ref().map_or(0, |&(_, bytes)| bytes);
            let bytes = [sweep.as_ref().map_or(0, Sweep::bytes) + solver, search.as_ref().map_or(0, |own| own.bytes())];
            let done = self.inputs_done + sweep.as_ref().map_or(0, Sweep::inputs_done);
            meter.report(Phase::Counting, Some(done as f64 / piece.sources.len() as f64));
            let listed = self.roll.as_ref().map_or(0, |roll| roll.dnnf.bytes() + room_of(&roll.models));
            let stepped = within_budget(meter.scoped(|| {
                meter.hold(self.dnnf.bytes() + listed + bytes[1 - turn])?;
                meter.afford(bytes[turn])?;
                if turn == 0 {
                    return self.sweep_on(part, &mut sweep);
                }
                let before = search.as_ref().map_or(0, ComponentSearch::work);
                let search = match &mut search {
                    Some(search) => search,
                    none => none.insert(ComponentSearch::new(part, |variable| piece.is_shown(variable), meter)?),
                };
                Ok((search.step(meter)?, search.work() - before))
            }))?;
            match stepped {
                Ok((found, work)) => {
                    self.work += work;
                    if let Some(dnnf) = found {
                        return Ok(dnnf);
                    }
                    // Where the sweep suits, it is far ahead. So it needs only the smaller share.
                    let price = match sweep.as_ref().filter(|_| turn == 0).map(Sweep::outlook) {
                        Some(Outlook::Pruning) => 6,
                        Some(_) => 2,
                        None => 1,
                    };
                    spent[turn] = spent[turn].map(|spent| spent + work * price);
                }
                Err(stop) => {
                    // The largest makes room, unless this one failed in the middle of a step and so can't go on.
                    let is_crowded = meter.afford(self.dnnf.bytes() + listed + bytes[0] + bytes[1]).is_err();
                    if is_crowded && listed > bytes[0].max(bytes[1]) {
                        self.roll = None;
                        continue;
                    }
                    let leaving = if is_crowded && bytes[1 - turn] > bytes[turn] { 1 - turn } else { turn };
                    spent[leaving] = None;
                    match leaving {
                        _ if spent == [None; 2] => return Err(stop.into()),
                        0 => (sweep, self.solver) = (None, None),
                        _ => search = None,
                    }
                }
            }
            if self.work > self.allowance {
                return Err(Interruption::OutOfWork);
            }
            self.list_on(bytes[0] + bytes[1])?;
        }
    }

    fn cost_of_a_call(&self) -> u64 {
        PASSES_PER_CALL * self.piece.circuit.size() as u64 + 1000
    }

    /// One step of the sweep, and its work. A sweep that stays narrow will be through first, so that counts for little.
    fn sweep_on(&mut self, part: &Part, sweep: &mut Option<Sweep>) -> Result<(Option<Dnnf>, u64), Error> {
        let (meter, piece, encoding) = (self.meter, self.piece, self.inquiry.encoding());
        let (before, mut calls) = (sweep.as_ref().map_or(0, |sweep| sweep.work), 0);
        let sweep = match sweep {
            Some(sweep) => sweep,
            none => none.insert(Sweep::new(part, meter)?),
        };
        let (solver, beside) = (&mut self.solver, sweep.bytes());
        let mut oracle = |way: &[Lit]| {
            let (solver, _) = match &mut *solver {
                Some(built) => built,
                none => {
                    meter.hold(beside)?;
                    let inputs: Vec<_> = piece.sources.iter().map(|&(input, _)| input).collect();
                    let cnf = encoding.cnf(&piece.circuit, piece.demands.clone(), &inputs, meter)?;
                    none.insert((Solver::new(&piece.circuit, &cnf, meter)?, cnf.bytes()))
                }
            };
            calls += 1;
            let input = |lit: &Lit| piece.sources[part.variable(*lit).wire() - 1].0.is(!lit.is_negated());
            solver.is_satisfiable(&way.iter().map(input).collect::<Vec<_>>())
        };
        let outlook = sweep.outlook();
        let found = sweep.step(&mut oracle, meter)?;
        let work = sweep.work - before + calls * self.cost_of_a_call();
        Ok((found, if let Outlook::Narrow = outlook { work.div_ceil(16) } else { work }))
    }

    /// Lists until that has had its share of the work. The others take so many `bytes`.
    fn list_on(&mut self, bytes: usize) -> Result<(), Interruption> {
        let (meter, due) = (self.meter, (self.work / self.cost_of_a_call()).saturating_sub(CALLS_BEFORE_LISTING) / 3);
        while let Some(roll) = self.roll.as_mut().filter(|roll| (roll.walk.effort as u64) < due) {
            let next = within_budget(meter.scoped(|| {
                meter.hold(bytes + self.dnnf.bytes() + roll.dnnf.bytes() + room_of(&roll.models))?;
                roll.walk.next_model(self.inquiry, meter).transpose()
            }))?;
            match next {
                Ok(Some(values)) => roll.models.push(roll.dnnf.add([self.piece.literals(values).map(Factor::Literal)])),
                Ok(None) => return Err(Interruption::Listed(roll.finish())),
                Err(_) => self.roll = None,
            }
        }
        Ok(())
    }
}

impl Roll {
    /// Joins the models in pairs, so that any one is found in few steps.
    fn finish(&mut self) -> Dnnf {
        let (mut dnnf, mut nodes) = (std::mem::replace(&mut self.dnnf, Dnnf::new()), std::mem::take(&mut self.models));
        while nodes.len() > 1 {
            nodes = nodes.chunks(2).map(|pair| dnnf.add(pair.iter().map(|&node| [node]))).collect();
        }
        dnnf.add(nodes.first().map(|&root| [root]));
        dnnf
    }
}

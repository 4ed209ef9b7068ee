//! Adds a query to an encoding's circuit, as a literal that is true in exactly the timelines that satisfy it.

use std::cmp::Ordering;

use super::own_time::{self, Monitor};
use super::parse::too_deep;
use super::syntax::{Atom, Form, Moment, Query, Spot, StepAtom, Variable, coordinate};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::encode::encoding::{Encoding, any_by_key};
use crate::engine::encode::logic::Logic;
use crate::engine::unroll::NodeId;
use crate::maze::check::whereabouts::Whereabouts;
use crate::maze::check::wires::Wires;
use crate::maze::check::{Maze, scheduler};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::level::Level;
use crate::maze::reduce::lives::Lives;
use crate::maze::rules::facts::Fact;
use crate::maze::rules::terrain::{self, Condition};

/// A quantifier's variable, at one of its values.
struct Binding {
    variable: Variable,
    tick: Tick,
    /// How far the variable can rise before any atom compiled so far may change. Ticks before that are skipped,
    /// so a range of a billion ticks costs only as much as what happens in it.
    steady_for: Tick,
}

pub(crate) struct Compiler<'c> {
    maze: &'c Maze,
    level: &'c Level,
    encoding: &'c Encoding<Fact>,
    wires: &'c Wires,
    whereabouts: &'c Whereabouts,
    meter: &'c Meter,
    /// The encoding's circuit with the gates added so far.
    circuit: &'c mut Circuit,
    scope: Vec<Binding>,
    /// The numbers of the level's signals and bits, in order.
    ids: Vec<Tick>,
}

impl<'c> Compiler<'c> {
    pub fn new(maze: &'c Maze, circuit: &'c mut Circuit, meter: &'c Meter) -> Compiler<'c> {
        let Maze { level, encoding, wires, whereabouts, .. } = maze;
        let mut ids: Vec<_> =
            level.index().signals.keys().chain(level.index().bits.keys()).map(|&id| id.into()).collect();
        ids.order();
        Compiler { maze, level, encoding, wires, whereabouts, meter, circuit, scope: Vec::new(), ids }
    }

    pub fn compile(&mut self, query: &Query) -> Result<Lit, Error> {
        self.meter.work(4)?;
        self.meter.afford(16 * self.circuit.size())?;
        Ok(match &query.form {
            Form::TooDeep => return Err(too_deep().into()),
            Form::Constant(value) => Circuit::constant(*value),
            Form::Atom(atom) => self.atom(*atom)?,
            Form::Not(operand) => !self.compile(operand)?,
            Form::Implies(sides) => {
                let (premise, conclusion) = (self.compile(&sides[0])?, self.compile(&sides[1])?);
                self.circuit.or(!premise, conclusion)
            }
            Form::Iff(sides) => {
                let (left, right) = (self.compile(&sides[0])?, self.compile(&sides[1])?);
                !self.circuit.xor(left, right)
            }
            Form::Junction { all, operands } => {
                let deciding: Vec<_> = self.compile_all(operands)?.into_iter().map(|lit| lit.is(!all)).collect();
                self.circuit.any(&deciding).is(!all)
            }
            Form::Count { operands, comparison, number } => {
                let (operands, number) = (self.compile_all(operands)?, *number as usize);
                let at_least = self.circuit.at_least(&operands, number.saturating_add(1), self.meter)?;
                let [reached, passed] =
                    [number, number.saturating_add(1)].map(|count| at_least.get(count).copied().unwrap_or(Lit::FALSE));
                match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| comparison.admits(order)) {
                    [less, equal, more] if less == more => self.circuit.and(reached, !passed).is(equal),
                    [less, equal, more] => if less == equal { passed } else { reached }.is(more),
                }
            }
            Form::Quantified { all, variable, first, last, body } => {
                let cases = self.cases((*variable, *first, *last), body, !all)?;
                self.circuit.any(&cases.into_iter().map(|(_, case)| case).collect::<Vec<_>>()).is(!all)
            }
            Form::Robot { all, start, steps } => {
                let (lives, meter) = (scheduler::lives(self.maze, self.meter)?, self.meter);
                let start = start.map(|spot| self.cell(spot)).transpose()?;
                let monitor = Monitor::new(steps, !all, &mut |atom| self.grounded(atom, lives))?;
                meter.scoped(|| monitor.some_robot((lives, start), (self.encoding, self.circuit), meter))?.is(!all)
            }
            Form::Step(_) | Form::Tensed(..) | Form::Until(_) => {
                return Err(Error::Internal("the parser let a robot's steps out of its quantifier".into()));
            }
        })
    }

    pub fn compile_all(&mut self, queries: &[Query]) -> Result<Vec<Lit>, Error> {
        queries.iter().map(|query| self.compile(query)).collect()
    }

    /// For a query that begins with `exists`: each tick from which its body may differ, with the body there.
    pub fn compile_by_tick(&mut self, query: &Query) -> Result<Vec<(Tick, Lit)>, Error> {
        let Form::Quantified { all: false, variable, first, last, body } = &query.form else {
            let error = Diagnostic::error("the query must begin with `exists`, which says what tick is to be earliest");
            return Err(error.with_help("write it as in `exists t in 0..99: at(3, 1, t)`").into());
        };
        self.cases((*variable, *first, *last), body, true)
    }

    /// Whether `body` is as `wanted`, at each value of a variable at which that may change.
    fn cases(
        &mut self,
        (variable, first, last): (Variable, Moment, Moment),
        body: &Query,
        wanted: bool,
    ) -> Result<Vec<(Tick, Lit)>, Error> {
        // A bound that moves with an outer variable changes this quantifier at each of its ticks.
        let (first, last) = (self.tick(first, |_| Some(Tick::MIN))?, self.tick(last, |_| Some(Tick::MIN))?);
        let (mut next, mut cases) = (Some(first), Vec::new());
        while let Some(tick) = next.filter(|&tick| tick <= last) {
            self.scope.push(Binding { variable, tick, steady_for: Tick::MAX });
            let case = self.compile(body)?.is(wanted);
            if cases.last().is_none_or(|&(_, previous)| previous != case) {
                self.meter.push(&mut cases, (tick, case))?;
            }
            next =
                self.scope.pop().and_then(|binding| tick.checked_add(binding.steady_for)).filter(|_| case != Lit::TRUE);
        }
        Ok(cases)
    }

    /// The tick that `moment` stands for. `next_change` says when the atom that uses it may next differ.
    fn tick(&mut self, moment: Moment, next_change: impl FnOnce(Tick) -> Option<Tick>) -> Result<Tick, Diagnostic> {
        let Some(variable) = moment.variable else { return Ok(moment.offset) };
        let Some(binding) = self.scope.iter_mut().rfind(|binding| binding.variable == variable) else {
            return Err(Diagnostic::error("the query uses a quantifier's variable outside that quantifier"));
        };
        let tick = binding.tick.saturating_add(moment.offset);
        if let Some(change) = next_change(tick) {
            binding.steady_for = binding.steady_for.min(change.saturating_sub(tick).max(1));
        }
        Ok(tick)
    }

    /// The number of a signal or bit that `moment` stands for, unless none can have it.
    fn id(&mut self, moment: Moment) -> Result<Option<u32>, Diagnostic> {
        let ids = std::mem::take(&mut self.ids);
        let id = self.tick(moment, |id| ids.get(ids.partition_point(|&known| known < id)).copied());
        self.ids = ids;
        Ok(u32::try_from(id?).ok())
    }

    /// The cell that `spot` stands for. All cells outside the map are alike, so a variable skips through them.
    fn cell(&mut self, spot: Spot) -> Result<Cell, Diagnostic> {
        let level = self.level;
        let mut along =
            |axis, size: usize| self.tick(axis, |at| (at < size as Tick).then(|| (at + 1).max(0))).map(coordinate);
        Ok(Cell::new(along(spot.x, level.width())?, along(spot.y, level.height())?))
    }

    /// `atom` with numbers for its variables.
    fn grounded(&mut self, atom: StepAtom, lives: &Lives) -> Result<StepAtom, Diagnostic> {
        Ok(match atom {
            StepAtom::On(spot) => StepAtom::On(self.cell(spot)?.into()),
            StepAtom::Tick(comparison, moment) => {
                StepAtom::Tick(comparison, self.tick(moment, |tick| own_time::next_change(lives, tick))?.into())
            }
            _ => atom,
        })
    }

    fn atom(&mut self, atom: Atom) -> Result<Lit, Error> {
        let (level, encoding, whereabouts) = (self.level, self.encoding, self.whereabouts);
        let ledger = &self.wires.ledger;
        Ok(match atom {
            Atom::Win => encoding.won,
            Atom::Crash => self.wires.crashed,
            Atom::Bit(id, value) => self.id(id)?.map_or(Lit::FALSE, |bit| self.fact_is(Fact::Bit { bit }, value)),
            Atom::Visits(spot) => {
                let cell = self.cell(spot)?;
                self.reaches_any(whereabouts.visitors(cell).iter().copied())?
            }
            Atom::Runs(line) => self.reaches_any(whereabouts.runners(line).iter().copied())?,
            Atom::Signal(id, moment) => {
                let Some(signal) = self.id(id)? else { return Ok(Lit::FALSE) };
                let fact = |tick| Fact::Signal { signal, tick };
                ledger.value(fact(self.tick(moment, |tick| ledger.next_change(fact(tick)))?))
            }
            Atom::Box(spot, moment) => {
                let cell = self.cell(spot)?;
                let fact = |tick| Fact::Box { cell, tick };
                ledger.value(fact(self.tick(moment, |tick| ledger.next_change(fact(tick)))?))
            }
            Atom::Open(spot, moment) => {
                let cell = self.cell(spot)?;
                let tick =
                    self.tick(moment, |tick| terrain::next_change(level, cell, tick, |fact| ledger.next_change(fact)))?;
                match terrain::deadly(level, cell, tick) {
                    Condition::Fixed(deadly) => Circuit::constant(!deadly),
                    Condition::When(fact, deadly) => self.fact_is(fact, !deadly),
                }
            }
            Atom::At(spot, moment) => {
                let cell = self.cell(spot)?;
                let tick = self.tick(moment, |tick| whereabouts.next_change(tick, Some(cell)))?;
                self.robot_at(cell, tick)?
            }
            Atom::Selves(moment, count) => {
                let tick = self.tick(moment, |tick| whereabouts.next_change(tick, None))?;
                self.selves(tick, count)?
            }
        })
    }

    /// A hidden bit has a value only where a robot meets it.
    fn fact_is(&mut self, fact: Fact, value: bool) -> Lit {
        match (fact, self.encoding.unknown(fact)) {
            (Fact::Bit { .. }, Some(bit)) => self.circuit.and(bit.is_read, bit.input.is(value)),
            (Fact::Bit { .. }, None) => Lit::FALSE,
            _ => self.wires.ledger.value(fact).is(value),
        }
    }

    fn reaches_any(&mut self, nodes: impl Iterator<Item = NodeId>) -> Result<Lit, Stop> {
        let reached: Vec<_> = nodes.map(|node| self.encoding.reaches(node)).collect();
        self.meter.work(reached.len())?;
        Ok(self.circuit.any(&reached))
    }

    fn robot_at(&mut self, cell: Cell, tick: Tick) -> Result<Lit, Stop> {
        self.meter.work(self.whereabouts.cost(tick))?;
        self.reaches_any(self.whereabouts.at(tick).filter(|(visit, _)| visit.cell == cell).map(|(visit, _)| visit.node))
    }

    fn selves(&mut self, tick: Tick, wanted: u32) -> Result<Lit, Stop> {
        self.meter.work(self.whereabouts.cost(tick))?;
        let (mut singles, mut crowds) = (Vec::new(), Vec::new());
        for (visit, repeats) in self.whereabouts.at(tick).filter(|(visit, _)| !visit.in_transit) {
            let reached = self.encoding.reaches(visit.node);
            if repeats.len() >= wanted as usize {
                crowds.push(reached);
                continue;
            }
            self.meter.work(repeats.len())?;
            self.meter.afford(100 * (singles.len() + repeats.len()))?;
            singles.extend(repeats.map(|repeat| ((visit.cell, visit.heading, visit.energy - repeat), reached)));
        }
        let selves: Vec<_> =
            any_by_key(self.circuit, singles.into_iter()).into_iter().map(|(_, present)| present).collect();
        let certain = selves.iter().filter(|&&present| present == Lit::TRUE).count();
        let more = (wanted as usize).saturating_sub(certain);
        let uncertain: Vec<_> =
            selves.iter().copied().filter(|&present| present != Lit::TRUE && more <= selves.len()).collect();
        let at_least = self.circuit.at_least(&uncertain, more, self.meter)?;
        crowds.extend(at_least.get(more));
        Ok(self.circuit.any(&crowds))
    }
}

//! Adds a query to an encoding's circuit, as a literal that is true in exactly the timelines that satisfy it.

use super::parse::too_deep;
use super::syntax::{Atom, Form, Moment, Query, Variable};
use super::whereabouts::Whereabouts;
use crate::diagnostic::Diagnostic;
use crate::engine::circuit::{Circuit, Lit};
use crate::engine::encoding::{Encoding, any_by_key};
use crate::engine::logic::Logic;
use crate::engine::unroll::NodeId;
use crate::error::Error;
use crate::geometry::{Cell, Tick};
use crate::level::Level;
use crate::limits::{Meter, Stop};
use crate::rules::facts::Fact;
use crate::rules::terrain::{self, Condition};
use crate::verify::problem::Problem;
use crate::verify::wires::Wires;

/// A quantifier's variable, at one of its values.
struct Binding {
    variable: Variable,
    tick: Tick,
    /// How far the variable can rise before any atom compiled so far may change. Ticks before that are skipped,
    /// so a range of a billion ticks costs only as much as what happens in it.
    steady_for: Tick,
}

pub(crate) struct Compiler<'c> {
    level: &'c Level,
    encoding: &'c Encoding<Fact>,
    wires: &'c Wires,
    whereabouts: &'c Whereabouts,
    meter: &'c Meter,
    /// The encoding's circuit with the gates added so far.
    pub circuit: Circuit,
    scope: Vec<Binding>,
}

impl<'c> Compiler<'c> {
    pub fn new(problem: &'c Problem, whereabouts: &'c Whereabouts, meter: &'c Meter) -> Compiler<'c> {
        let Problem { level, encoding, wires, .. } = problem;
        Compiler { level, encoding, wires, whereabouts, meter, circuit: encoding.circuit.clone(), scope: Vec::new() }
    }

    pub fn compile(&mut self, query: &Query) -> Result<Lit, Error> {
        self.meter.work(4)?;
        self.meter.afford(16 * self.circuit.size())?;
        Ok(match &query.form {
            Form::TooDeep => return Err(too_deep().into()),
            Form::Atom(atom) => self.atom(*atom)?,
            Form::Not(operand) => !self.compile(operand)?,
            Form::Implies(sides) => {
                let (premise, conclusion) = (self.compile(&sides[0])?, self.compile(&sides[1])?);
                self.circuit.or(!premise, conclusion)
            }
            Form::Junction { all, operands } => {
                let operands = operands.iter().map(|operand| Ok(self.compile(operand)?.is(!all))).collect::<Result<
                    Vec<_>,
                    Error,
                >>(
                )?;
                self.circuit.any(&operands).is(!all)
            }
            Form::Quantified { all, variable, first, last, body } => {
                // A bound that moves with an outer variable changes this quantifier at each of its ticks.
                let (first, last) = (self.tick(*first, |_| Some(Tick::MIN))?, self.tick(*last, |_| Some(Tick::MIN))?);
                let (mut next, mut cases) = (Some(first), Vec::new());
                while let Some(tick) = next.filter(|&tick| tick <= last) {
                    self.scope.push(Binding { variable: *variable, tick, steady_for: Tick::MAX });
                    let case = self.compile(body)?.is(!all);
                    if cases.last() != Some(&case) {
                        self.meter.hold_items::<Lit>(1)?;
                        cases.push(case);
                    }
                    next = self
                        .scope
                        .pop()
                        .and_then(|binding| tick.checked_add(binding.steady_for))
                        .filter(|_| case != Lit::TRUE);
                }
                self.circuit.any(&cases).is(!all)
            }
        })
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

    fn atom(&mut self, atom: Atom) -> Result<Lit, Error> {
        let (level, encoding, whereabouts) = (self.level, self.encoding, self.whereabouts);
        let ledger = &self.wires.ledger;
        Ok(match atom {
            Atom::Win => encoding.won,
            Atom::Crash => self.wires.crashed,
            Atom::Bit(bit, value) => self.fact_is(Fact::Bit { bit }, value),
            Atom::Visits(cell) => self.reaches_any(whereabouts.visitors(cell).iter().copied())?,
            Atom::Runs(line) => self.reaches_any(whereabouts.runners(line).iter().copied())?,
            Atom::Signal(signal, moment) => {
                let fact = |tick| Fact::Signal { signal, tick };
                ledger.value(fact(self.tick(moment, |tick| ledger.next_change(fact(tick)))?))
            }
            Atom::Box(cell, moment) => {
                let fact = |tick| Fact::Box { cell, tick };
                ledger.value(fact(self.tick(moment, |tick| ledger.next_change(fact(tick)))?))
            }
            Atom::Open(cell, moment) => {
                let tick =
                    self.tick(moment, |tick| terrain::next_change(level, cell, tick, |fact| ledger.next_change(fact)))?;
                match terrain::deadly(level, cell, tick) {
                    Condition::Fixed(deadly) => Circuit::constant(!deadly),
                    Condition::When(fact, deadly) => self.fact_is(fact, !deadly),
                }
            }
            Atom::At(cell, moment) => {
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
            any_by_key(&mut self.circuit, singles.into_iter()).into_iter().map(|(_, present)| present).collect();
        let certain = selves.iter().filter(|&&present| present == Lit::TRUE).count();
        let more = (wanted as usize).saturating_sub(certain);
        // `at_least[k]` says that k of the uncertain selves seen so far are there.
        let mut at_least = vec![Lit::TRUE];
        for &present in selves.iter().filter(|&&present| present != Lit::TRUE && more <= selves.len()) {
            self.meter.work(at_least.len())?;
            self.meter.afford(16 * self.circuit.size())?;
            at_least.extend((at_least.len() <= more).then_some(Lit::FALSE));
            for count in (1..at_least.len()).rev() {
                let reached_now = self.circuit.and(at_least[count - 1], present);
                at_least[count] = self.circuit.or(at_least[count], reached_now);
            }
        }
        crowds.extend(at_least.get(more));
        Ok(self.circuit.any(&crowds))
    }
}

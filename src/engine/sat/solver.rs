//! One model, or a DRAT refutation, by varisat's conflict-driven clause learning. No other code names varisat.
//!
//! A [`Solver`] is not `Send`, so it lives within one call and is never stored in anything that a user holds.

use std::io;

use varisat::solver::SolverError;
use varisat::{ExtendFormula, ProofFormat, Var};

use crate::base::error::Error;
use crate::base::limits::{Meter, Phase, Stop};
use crate::engine::encode::circuit::{Circuit, Lit, Values};
use crate::engine::encode::cnf::Cnf;

/// varisat has no interrupt, but it stops when writing its proof fails. This sink discards the proof, and fails
/// once a limit is reached.
struct Tripwire<'m>(&'m Meter);

impl io::Write for Tripwire<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.work(bytes.len()).and_then(|()| self.0.poll()).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps a proof, within the limits.
struct Transcript<'m>(&'m mut Vec<u8>, &'m Meter);

impl io::Write for Transcript<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.poll().and_then(|()| self.1.hold(2 * bytes.len())).map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A textual DRAT proof that `cnf` has no model. varisat's DRAT holds only for one call without assumptions.
pub(crate) fn refute(circuit: &Circuit, cnf: &Cnf, meter: &Meter) -> Result<String, Error> {
    let mut proof = Vec::new();
    let mut varisat = varisat::Solver::new();
    varisat.write_proof(Transcript(&mut proof, meter), ProofFormat::Drat);
    let mut solver = Solver::load(varisat, circuit, cnf, meter)?;
    if solver.varisat.solve().map_err(interrupted)? {
        return Err(Error::Internal("a formula that was to be refuted has a model".into()));
    }
    solver.varisat.close_proof().map_err(interrupted)?;
    drop(solver);
    // A conflict that shows while the clauses load leaves no last line.
    if !(proof == b"0\n" || proof.ends_with(b"\n0\n")) {
        proof.extend(b"0\n");
    }
    Ok(String::from_utf8_lossy(&proof).into_owned())
}

/// The limit that one of the sinks above ran into.
fn interrupted(error: SolverError) -> Error {
    match &error {
        SolverError::ProofIoError { cause } => cause.get_ref().and_then(|cause| cause.downcast_ref::<Stop>()),
        _ => None,
    }
    .map_or_else(|| Error::Internal(error.to_string()), |stop| stop.clone().into())
}

pub(crate) struct Solver<'m> {
    varisat: varisat::Solver<'m>,
    circuit: &'m Circuit,
    meter: &'m Meter,
    /// The variable of each wire of the formula, and the wire of each variable.
    variables: Vec<Option<Var>>,
    wires: Vec<u32>,
    buffer: Vec<varisat::Lit>,
    /// How often it has been asked to solve.
    pub calls: usize,
}

impl<'m> Solver<'m> {
    pub fn new(circuit: &'m Circuit, cnf: &Cnf, meter: &'m Meter) -> Result<Solver<'m>, Error> {
        let mut varisat = varisat::Solver::new();
        if meter.needs_polling() {
            varisat.write_proof(Tripwire(meter), ProofFormat::Varisat);
        }
        Solver::load(varisat, circuit, cnf, meter)
    }

    fn load(
        varisat: varisat::Solver<'m>,
        circuit: &'m Circuit,
        cnf: &Cnf,
        meter: &'m Meter,
    ) -> Result<Solver<'m>, Error> {
        meter.report(Phase::Solving, None);
        let variables = vec![None; circuit.wires()];
        let mut solver =
            Solver { varisat, circuit, meter, variables, wires: cnf.wires.clone(), buffer: Vec::new(), calls: 0 };
        for &wire in &cnf.wires {
            meter.work(2)?;
            solver.variables[wire as usize] = Some(solver.varisat.new_var());
        }
        for clause in cnf.clauses.iter() {
            meter.work(1 + clause.len())?;
            solver.translate(clause)?;
            solver.varisat.add_clause(&solver.buffer);
        }
        Ok(solver)
    }

    pub fn circuit(&self) -> &'m Circuit {
        self.circuit
    }

    fn translate(&mut self, literals: &[Lit]) -> Result<(), Error> {
        self.buffer.clear();
        for lit in literals {
            let variable = self.variables[lit.wire()]
                .ok_or_else(|| Error::Internal("a wire is missing from the formula".into()))?;
            self.buffer.push(variable.lit(!lit.is_negated()));
        }
        Ok(())
    }

    /// The value of every wire in some model in which all of `assumptions` hold. Inputs outside the formula are false.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Values>, Error> {
        Ok(self.is_satisfiable(assumptions)?.then(|| self.model()))
    }

    pub fn is_satisfiable(&mut self, assumptions: &[Lit]) -> Result<bool, Error> {
        self.solve_with(assumptions, None)
    }

    /// As [`solve`](Solver::solve), for a model in which at least one of `options` holds too.
    pub fn solve_with_any(&mut self, assumptions: &[Lit], options: &[Lit]) -> Result<Option<Values>, Error> {
        let switch = self.varisat.new_var();
        self.translate(options)?;
        self.buffer.push(switch.negative());
        self.varisat.add_clause(&self.buffer);
        let model = self.solve_with(assumptions, Some(switch))?.then(|| self.model());
        self.varisat.add_clause(&[switch.negative()]);
        Ok(model)
    }

    fn solve_with(&mut self, assumptions: &[Lit], switch: Option<Var>) -> Result<bool, Error> {
        self.meter.work(self.wires.len() + 1)?;
        self.calls += 1;
        if assumptions.contains(&Lit::FALSE) {
            return Ok(false);
        }
        self.translate(&assumptions.iter().copied().filter(|&lit| lit != Lit::TRUE).collect::<Vec<_>>())?;
        self.buffer.extend(switch.map(Var::positive));
        self.varisat.assume(&self.buffer);
        self.varisat.solve().map_err(interrupted)
    }

    /// After an unsatisfiable call, assumptions that are enough to make it so. They need not be minimal.
    ///
    /// varisat can give a wrong core once clauses were added between calls, as `solve_with_any` does. So use a
    /// solver that had all its clauses first, and solve a core again before showing it.
    pub fn failed_core(&self) -> Vec<Lit> {
        self.varisat.failed_core().into_iter().flatten().filter_map(|&lit| self.lit(lit)).collect()
    }

    fn lit(&self, lit: varisat::Lit) -> Option<Lit> {
        Some(Lit::of_wire(*self.wires.get(lit.index())? as usize).is(lit.is_positive()))
    }

    fn model(&self) -> Values {
        let mut values = Values::all_false(self.circuit);
        self.varisat
            .model()
            .into_iter()
            .flatten()
            .filter_map(|lit| self.lit(lit))
            .for_each(|lit| values.make_true(lit));
        self.circuit.evaluate(&mut values);
        values
    }
}

//! An outside solver's models of the exported formula, each checked against its clauses.

use std::io::Read;

use super::solver_output::{self, Model, SAME_FORMULA};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::input;
use crate::base::limits::Meter;
use crate::engine::encode::circuit::{Circuit, Lit, Values};
use crate::engine::encode::cnf::Cnf;

pub(super) struct Models {
    cnf: Cnf,
    output: String,
    rest: std::vec::IntoIter<Model>,
}

impl Models {
    pub fn read(output: impl Read, cnf: Cnf, meter: &Meter) -> Result<Models, Error> {
        let output = input::read(output)?;
        meter.hold(output.len())?;
        let rest = solver_output::models(&output, cnf.wires.len(), meter)?.into_iter();
        Ok(Models { cnf, output, rest })
    }

    /// The next in the order printed. `circuit` is that of the formula.
    pub fn next_model(&mut self, circuit: &Circuit, meter: &Meter) -> Result<Option<Values>, Error> {
        let (Some(model), cnf) = (self.rest.next(), &self.cnf) else { return Ok(None) };
        meter.work(circuit.size() + cnf.clauses.literals().len())?;
        let flaw = |message: String| {
            Err(Diagnostic::error(message).with_help(SAME_FORMULA).at(&*self.output, model.place.clone()).into())
        };
        let wire = |literal: i32| cnf.wires[literal.unsigned_abs() as usize - 1] as usize;
        let given = || model.literals.iter().map(|&literal| Lit::of_wire(wire(literal)).is(literal > 0));

        // MiniSat leaves out variables that are in no clause. Either value will do for those, and they get false.
        let mut lacks_value = vec![false; circuit.wires()];
        cnf.clauses.literals().iter().for_each(|lit| lacks_value[lit.wire()] = circuit.is_input(lit.wire()));
        given().for_each(|lit| lacks_value[lit.wire()] = false);
        if let Some(at) = cnf.wires.iter().position(|&wire| lacks_value[wire as usize]) {
            return flaw(format!("the model gives variable {} no value", at + 1));
        }

        let mut values = Values::all_false(circuit);
        given().for_each(|lit| values.make_true(lit));
        circuit.evaluate(&mut values);
        let holds = |lit: Lit| values.get(lit);
        if !(given().all(holds) && cnf.clauses.iter().all(|clause| clause.iter().copied().any(holds))) {
            return flaw("these values do not satisfy the formula".into());
        }
        Ok(Some(values))
    }
}

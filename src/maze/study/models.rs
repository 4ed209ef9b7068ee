//! An outside solver's models of the exported formula, read back as timelines.

use std::fmt;
use std::io::Read;

use super::Study;
use super::solver_output::{self, Model, SAME_FORMULA};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::input;
use crate::base::limits::{Limits, Meter};
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::encode::cnf::Cnf;
use crate::engine::study::conditioned::{Encoded, Inquiry};
use crate::maze::check::problem::Problem;
use crate::maze::timeline::Timeline;

impl Study {
    /// The timeline of the first model that [`read_models`](Study::read_models) finds.
    pub fn read_model(&self, model: impl Read, limits: &Limits) -> Result<Timeline, Error> {
        self.read_models(model, limits)?.next().unwrap_or_else(|| Err(Error::Internal("a model went missing".into())))
    }

    /// The timeline of each model of [`dimacs`](Study::dimacs) in what a solver printed. Each is checked and replayed.
    /// Output with no model is an error.
    ///
    /// A model may give all variables or only the projection. The numbering holds for one level, program, set of
    /// conditions and version of this library.
    ///
    /// ```
    /// use novikov::{Level, Limits, Program, Study};
    ///
    /// let limits = Limits::default();
    /// let study = Study::new(&Level::parse("$R:1,|:0:--:++")?, &Program::parse("fd;")?, &limits)?;
    /// assert_eq!(study.read_models("[[-1, -2], [-1, 2]]".as_bytes(), &limits)?.flatten().count(), 2);
    /// # Ok::<(), novikov::Error>(())
    /// ```
    pub fn read_models(&self, output: impl Read, limits: &Limits) -> Result<Models, Error> {
        let meter = Meter::start(limits);
        let (inquiry, _) = self.ask(&[], &meter)?;
        let cnf = inquiry.exported(inquiry.admitted, &meter)?;
        let output = input::read(output)?;
        meter.hold(output.len())?;
        let rest = solver_output::models(&output, cnf.wires.len(), &meter)?.into_iter();
        Ok(Models { inquiry, cnf, output, rest, meter })
    }
}

/// The timelines of a solver's models, in the order printed. It ends after an error.
pub struct Models {
    inquiry: Inquiry<Problem>,
    cnf: Cnf,
    output: String,
    rest: std::vec::IntoIter<Model>,
    meter: Meter,
}

impl Models {
    fn timeline(&self, model: &Model) -> Result<Timeline, Error> {
        let (circuit, cnf) = (self.inquiry.circuit(), &self.cnf);
        self.meter.work(circuit.size() + cnf.clauses.literals().len())?;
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
        self.inquiry.world.replay(&values, &self.meter)
    }
}

impl Iterator for Models {
    type Item = Result<Timeline, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let model = self.rest.next()?;
        Some(self.timeline(&model).inspect_err(|_| self.rest = Vec::new().into_iter()))
    }
}

impl fmt::Debug for Models {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Models").finish_non_exhaustive()
    }
}

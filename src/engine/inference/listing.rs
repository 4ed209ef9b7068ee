//! Lists the models of a conditioned formula lazily, in memory that does not grow with their number.

use super::decide::{Conditioned, Encoded};
use crate::base::limits::{Meter, Phase, Stop};
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::encode::implicates::tightened;
use crate::engine::sat::allsat::{AllSat, Found};

/// A position in the list of one formula's models.
pub(crate) struct Listing {
    search: AllSat,
    values: Values,
}

impl Listing {
    /// Each timeline once, or with `distinct`, one for each combination of values that those literals take.
    pub fn new<W: Encoded>(formula: &Conditioned<W>, distinct: Option<&[Lit]>, meter: &Meter) -> Result<Listing, Stop> {
        let (encoding, circuit) = (formula.encoding(), formula.circuit());
        let mut demands = encoding.one_to_one();
        demands.add([formula.admitted]);
        let mut is_shown = vec![distinct.is_none(); circuit.wires()];
        distinct.into_iter().flatten().for_each(|lit| is_shown[lit.wire()] = true);
        let inputs = encoding.unknowns.iter().map(|unknown| unknown.input);
        let watched: Vec<_> = inputs.chain(distinct.into_iter().flatten().copied()).collect();
        let search = meter.scoped(|| {
            let cnf = encoding.cnf(circuit, tightened(circuit, &demands, meter)?, &watched, meter)?;
            AllSat::new(&cnf, |wire| is_shown[wire], meter)
        })?;
        Ok(Listing { search, values: Values::all_false(circuit) })
    }

    /// `formula` is the one that it was made for.
    pub fn next_model<W: Encoded>(&mut self, formula: &Conditioned<W>, meter: &Meter) -> Result<Option<&Values>, Stop> {
        meter.report(Phase::Solving, None);
        if self.search.search(u64::MAX, meter)? == Found::NoMore {
            return Ok(None);
        }
        meter.work(1 + formula.circuit().size() / 8)?;
        self.search.model(self.search.unchanged()).for_each(|lit| self.values.make_true(lit));
        formula.circuit().evaluate(&mut self.values);
        Ok(Some(&self.values))
    }
}

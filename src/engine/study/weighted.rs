//! Counts, weights and tables of an inquiry's timelines, from their compiled form.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::compiled::{Census, Kept};
use super::conditioned::{Encoded, Inquiry};
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::count::Count;
use crate::engine::count::chance::Odds;
use crate::engine::count::dnnf::{Weights, bytes_of};
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::logic::Logic;

impl<W: Encoded> Inquiry<W> {
    pub fn count(&self, kept: &Kept, meter: &Meter) -> Result<Count, Error> {
        meter.poll()?;
        if let Some(count) = kept.count.get() {
            return Ok(count.clone());
        }
        let (timelines, mut winning) = self.weigh(kept, &[self.encoding().won], None, meter)?;
        Ok(kept.count.get_or_init(|| Count { timelines, winning: winning.pop().unwrap_or_default() }).clone())
    }

    /// The weight of all the timelines, and of those in which each of `lits` holds. Without odds, those are counts.
    pub fn weigh(
        &self,
        kept: &Kept,
        lits: &[Lit],
        odds: Odds<W::Fact>,
        meter: &Meter,
    ) -> Result<(BigUint, Vec<BigUint>), Error> {
        let census = self.census(kept, meter)?;
        let (weights, totals) = census.weighed(self.encoding(), odds, meter)?;
        let found: Vec<_> = lits.iter().map(|&lit| census.variables.find(self.circuit(), lit)).collect();
        let variables: Vec<_> = found.iter().flatten().copied().collect();
        let gates: Vec<_> = lits.iter().zip(&found).filter(|(_, found)| found.is_none()).map(|(&lit, _)| lit).collect();
        meter.hold(lits.len() * bytes_of(totals.of_root()))?;
        let mut of_variables = census.dnnf.marginals(&variables, (&weights, &totals), meter)?.into_iter();
        let mut of_gates = self.weigh_gates(&census, &gates, (odds, &weights, totals.of_root()), meter)?.into_iter();
        let each = found.iter().filter_map(|found| if found.is_some() { of_variables.next() } else { of_gates.next() });
        Ok((totals.of_root().clone(), each.collect()))
    }

    /// The same for wires that `census` has no variable for. All its timelines together weigh `total`.
    fn weigh_gates(
        &self,
        census: &Census,
        gates: &[Lit],
        (odds, weights, total): (Odds<W::Fact>, &Weights, &BigUint),
        meter: &Meter,
    ) -> Result<Vec<BigUint>, Error> {
        if gates.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(models) = census.few_models(self.circuit(), meter) {
            let mut sums = vec![BigUint::ZERO; gates.len()];
            for model in models {
                let model = model?;
                let weight: BigUint = model.iter().filter_map(|&lit| weights.of(lit)).product();
                let values = census.variables.values(&model, self.circuit());
                gates.iter().zip(&mut sums).filter(|(gate, _)| values.get(**gate)).for_each(|(_, sum)| *sum += &weight);
            }
            return Ok(sums);
        }
        // One form for all is best, unless the gates together tie up what each alone leaves apart.
        let together = || {
            let allowance = census.work.saturating_mul(2 * gates.len() as u64);
            let Some(all) = Census::new(self, (gates, false), allowance, meter)? else { return Ok(None) };
            let (weights, totals) = all.weighed(self.encoding(), odds, meter)?;
            Ok(Some(all.dnnf.marginals(&all.watched, (&weights, &totals), meter)?))
        };
        match if gates.len() > 1 { meter.scoped(together) } else { Ok(None) } {
            Ok(Some(sums)) => return Ok(sums),
            Ok(None) | Err(Error::Stopped(Stop::Budget { .. })) => {}
            Err(error) => return Err(error),
        }
        let alone = |gate: Lit| {
            if self.model(!gate, meter)?.is_none() {
                return Ok(total.clone());
            }
            meter.hold(8 * self.circuit().size())?;
            let mut circuit = self.circuit().clone();
            let admitted = circuit.and(self.admitted, gate);
            let own = Census::whole(&Inquiry::given(self.world.clone(), circuit, admitted), (&[], false), meter)?;
            Ok(own.weighed(self.encoding(), odds, meter)?.1.of_root().clone())
        };
        gates.iter().map(|&gate| meter.scoped(|| alone(gate))).collect()
    }

    /// Each combination of values that `lits` take, in order, with the number of its timelines.
    pub fn groups(&self, kept: &Kept, lits: &[Lit], meter: &Meter) -> Result<BTreeMap<Vec<bool>, BigUint>, Error> {
        let (census, mut groups) = (self.census(kept, meter)?, BTreeMap::<_, BigUint>::new());
        let row_bytes = lits.len() + 2 * (size_of::<Vec<bool>>() + bytes_of(census.count()));
        if let Some(models) = census.few_models(self.circuit(), meter) {
            for model in models {
                let (values, before) = (census.variables.values(&model?, self.circuit()), groups.len());
                *groups.entry(lits.iter().map(|&lit| values.get(lit)).collect()).or_default() += 1u8;
                meter.hold((groups.len() - before) * row_bytes)?;
            }
            return Ok(groups);
        }
        let own;
        let (census, watched) = match census.find_all(self.circuit(), lits) {
            Some(watched) => (&*census, watched),
            None => {
                own = Census::whole(self, (lits, false), meter)?;
                (&own, own.watched.clone())
            }
        };
        // Each set of timelines is split on the first of `lits` that it doesn't agree on.
        let mut sets = vec![Vec::<Lit>::new()];
        while let Some(held) = sets.pop() {
            let mut weights = Weights::default();
            held.iter().for_each(|&lit| weights.scale(!lit, &BigUint::ZERO));
            let (all, each) = meter.scoped(|| {
                let totals = census.dnnf.totals(&weights, meter)?;
                Ok::<_, Stop>((totals.of_root().clone(), census.dnnf.marginals(&watched, (&weights, &totals), meter)?))
            })?;
            match each.iter().position(|some| *some != all && *some != BigUint::ZERO) {
                Some(at) => sets.extend([false, true].map(|value| [&held[..], &[watched[at].is(value)]].concat())),
                None => {
                    meter.hold(row_bytes)?;
                    groups.insert(each.iter().map(|some| *some == all).collect(), all);
                }
            }
        }
        Ok(groups)
    }

    /// How many combinations of values `lits` take.
    pub fn count_distinct(&self, lits: &[Lit], meter: &Meter) -> Result<BigUint, Error> {
        Ok(Census::whole(self, (lits, true), meter)?.count().clone())
    }
}

//! Weighted model counting on a compiled formula: totals, marginals, tables and histograms.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::compiled::{Cache, Compiled};
use super::decide::{Conditioned, Encoded};
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::count::Count;
use crate::engine::count::chance::Odds;
use crate::engine::count::dnnf::{Weights, bytes_of};
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::encode::logic::Logic;

/// For each key that some timeline has, the number of those timelines and their weight.
pub(crate) type Table<K> = BTreeMap<K, [BigUint; 2]>;

impl<W: Encoded> Conditioned<W> {
    pub fn count(&self, cache: &Cache, meter: &Meter) -> Result<Count, Error> {
        meter.poll()?;
        if let Some(count) = cache.count.get() {
            return Ok(count.clone());
        }
        let (timelines, mut winning) = self.weigh(cache, &[self.encoding().won], None, meter)?;
        Ok(cache.count.get_or_init(|| Count { timelines, winning: winning.pop().unwrap_or_default() }).clone())
    }

    /// The weight of all the timelines, and of those in which each of `lits` holds. Without odds, those are counts.
    pub fn weigh(
        &self,
        cache: &Cache,
        lits: &[Lit],
        odds: Odds<W::Fact>,
        meter: &Meter,
    ) -> Result<(BigUint, Vec<BigUint>), Error> {
        let compiled = self.compiled(cache, meter)?;
        let (weights, totals) = compiled.weighed(self.encoding(), odds, meter)?;
        let found: Vec<_> = lits.iter().map(|&lit| compiled.variables.find(self.circuit(), lit)).collect();
        let variables: Vec<_> = found.iter().flatten().copied().collect();
        let gates: Vec<_> = lits.iter().zip(&found).filter(|(_, found)| found.is_none()).map(|(&lit, _)| lit).collect();
        meter.hold(lits.len() * bytes_of(totals.of_root()))?;
        let mut of_variables = compiled.dnnf.marginals(&variables, (&weights, &totals), meter)?.into_iter();
        let mut of_gates = self.weigh_gates(&compiled, &gates, (odds, &weights, totals.of_root()), meter)?.into_iter();
        let each = found.iter().filter_map(|found| if found.is_some() { of_variables.next() } else { of_gates.next() });
        Ok((totals.of_root().clone(), each.collect()))
    }

    /// The same for wires that `compiled` has no variable for. All its timelines together weigh `total`.
    fn weigh_gates(
        &self,
        compiled: &Compiled,
        gates: &[Lit],
        (odds, weights, total): (Odds<W::Fact>, &Weights, &BigUint),
        meter: &Meter,
    ) -> Result<Vec<BigUint>, Error> {
        if gates.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(models) = compiled.few_models(self.circuit(), meter) {
            let mut sums = vec![BigUint::ZERO; gates.len()];
            for model in models {
                let model = model?;
                let weight: BigUint = model.iter().filter_map(|&lit| weights.of(lit)).product();
                let values = compiled.variables.values(&model, self.circuit());
                gates.iter().zip(&mut sums).filter(|(gate, _)| values.get(**gate)).for_each(|(_, sum)| *sum += &weight);
            }
            return Ok(sums);
        }
        // One form for all is best, unless the gates together tie up what each alone leaves apart.
        let together = || {
            let allowance = compiled.work.saturating_mul(2 * gates.len() as u64);
            let Some(all) = Compiled::new(self, (gates, false), allowance, meter)? else { return Ok(None) };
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
            let own = Compiled::whole(&Conditioned::given(self.world.clone(), circuit, admitted), (&[], false), meter)?;
            Ok(own.weighed(self.encoding(), odds, meter)?.1.of_root().clone())
        };
        gates.iter().map(|&gate| meter.scoped(|| alone(gate))).collect()
    }

    /// The table by the values of `lits`. Each set of timelines is split on the first that it doesn't agree on.
    pub fn groups(
        &self,
        cache: &Cache,
        lits: &[Lit],
        odds: Odds<W::Fact>,
        meter: &Meter,
    ) -> Result<Table<Vec<bool>>, Error> {
        let key = |values: &Values| lits.iter().map(|&lit| values.get(lit)).collect();
        if let Some(table) = self.by_listing(cache, key, lits.len(), odds, meter)? {
            return Ok(table);
        }
        let (compiled, watched) = self.watching(cache, lits, meter)?;
        let (weights, _) = compiled.weighed(self.encoding(), odds, meter)?;
        let (mut table, mut sets) = (Table::new(), Vec::from_iter(compiled.dnnf.has_model().then(Vec::<Lit>::new)));
        while let Some(held) = sets.pop() {
            let within = |mut weights: Weights| {
                held.iter().for_each(|&lit| weights.scale(!lit, &BigUint::ZERO));
                compiled.dnnf.totals(&weights, meter).map(|totals| (weights, totals))
            };
            let (all, each) = meter.scoped(|| {
                let (ones, totals) = within(Weights::default())?;
                Ok::<_, Stop>((totals.of_root().clone(), compiled.dnnf.marginals(&watched, (&ones, &totals), meter)?))
            })?;
            if let Some(at) = each.iter().position(|some| *some != all && *some != BigUint::ZERO) {
                sets.extend([false, true].map(|value| [&held[..], &[watched[at].is(value)]].concat()));
                continue;
            }
            let weighed = || meter.scoped(|| within(weights.clone()).map(|(_, totals)| totals.of_root().clone()));
            let weight = if weights.are_all_one() { all.clone() } else { weighed()? };
            meter.hold(lits.len() + 4 * bytes_of(&weight))?;
            table.insert(each.iter().map(|some| *some == all).collect(), [all, weight]);
        }
        Ok(table)
    }

    /// The table by the sum of the `gains` of those of `lits` that hold.
    pub fn histogram(
        &self,
        cache: &Cache,
        (lits, gains): (&[Lit], &[i64]),
        odds: Odds<W::Fact>,
        meter: &Meter,
    ) -> Result<Table<i64>, Error> {
        let sum =
            |values: &Values| lits.iter().zip(gains).filter(|(lit, _)| values.get(**lit)).map(|(_, gain)| gain).sum();
        if let Some(table) = self.by_listing(cache, sum, 0, odds, meter)? {
            return Ok(table);
        }
        let (compiled, watched) = self.watching(cache, lits, meter)?;
        let mut of_variables = FxHashMap::<Lit, i64>::default();
        watched.iter().zip(gains).for_each(|(&lit, gain)| *of_variables.entry(lit).or_default() += gain);
        let gain = |lit| of_variables.get(&lit).copied().unwrap_or(0);
        let pass = |weights: &Weights| meter.scoped(|| compiled.dnnf.distribution(gain, weights, meter));
        let (counts, (weights, _)) = (pass(&Weights::default())?, compiled.weighed(self.encoding(), odds, meter)?);
        let weighed = if weights.are_all_one() { counts.clone() } else { pass(&weights)? };
        let row = |((sum, count), weight)| (sum + gain(Lit::TRUE), [count, weight]);
        Ok(counts.into_iter().zip(weighed.into_values()).map(row).collect())
    }

    /// The table by `key`, which keeps so many bytes on the heap, if the timelines are few enough to go through.
    fn by_listing<K: Ord>(
        &self,
        cache: &Cache,
        key: impl Fn(&Values) -> K,
        key_bytes: usize,
        odds: Odds<W::Fact>,
        meter: &Meter,
    ) -> Result<Option<Table<K>>, Error> {
        let (compiled, mut table) = (self.compiled(cache, meter)?, Table::<K>::new());
        let Some(models) = compiled.few_models(self.circuit(), meter) else { return Ok(None) };
        let (weights, totals) = compiled.weighed(self.encoding(), odds, meter)?;
        for model in models {
            let (model, rows) = (model?, table.len());
            let [count, weight] = table.entry(key(&compiled.variables.values(&model, self.circuit()))).or_default();
            *count += 1u8;
            *weight += model.iter().filter_map(|&lit| weights.of(lit)).product::<BigUint>();
            meter.hold((table.len() - rows) * (key_bytes + 4 * bytes_of(totals.of_root())))?;
        }
        Ok(Some(table))
    }

    /// A compiled form with a variable for each of `lits`, and those.
    fn watching(&self, cache: &Cache, lits: &[Lit], meter: &Meter) -> Result<(Arc<Compiled>, Vec<Lit>), Error> {
        let cached = self.compiled(cache, meter)?;
        if let Some(watched) = cached.find_all(self.circuit(), lits) {
            return Ok((cached, watched));
        }
        let own = Compiled::whole(self, (lits, false), meter)?;
        let watched = own.watched.clone();
        Ok((own.into(), watched))
    }

    /// How many combinations of values `lits` take.
    pub fn count_distinct(&self, lits: &[Lit], meter: &Meter) -> Result<BigUint, Error> {
        Ok(Compiled::whole(self, (lits, true), meter)?.count().clone())
    }
}

//! A conditioned formula as a d-DNNF, and the cache in which a study keeps that for its later questions.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::decide::{Conditioned, Encoded};
use super::portfolio;
use super::variables::Variables;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::count::Count;
use crate::engine::count::chance::Odds;
use crate::engine::count::dnnf::{Dnnf, Totals, Weights};
use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::encode::encoding::Encoding;

pub(crate) struct Compiled {
    pub(super) dnnf: Dnnf,
    pub(super) variables: Variables,
    /// The literal of a variable, or the constant, that equals each wire that it was made to watch.
    pub(super) watched: Vec<Lit>,
    counts: Arc<Totals>,
    /// What compiling it took.
    pub(super) work: u64,
}

/// What has been worked out for one world and one set of conditions. A call that fails leaves nothing here.
#[derive(Default)]
pub(crate) struct Cache {
    pub(super) compiled: OnceLock<Arc<Compiled>>,
    pub(super) count: OnceLock<Count>,
}

impl Compiled {
    /// It is `None` if it would take more work than `allowance`. If `is_projected`, timelines that agree on all that
    /// is `watched` are one model. Its memory stays held.
    pub(super) fn new<W: Encoded>(
        formula: &Conditioned<W>,
        (watched, is_projected): (&[Lit], bool),
        allowance: u64,
        meter: &Meter,
    ) -> Result<Option<Compiled>, Error> {
        let (compiled, variables, watched) = meter.scoped(|| {
            let question = (formula.encoding(), formula.circuit(), formula.admitted);
            let (variables, mut instance, watched) = Variables::new(question, watched, is_projected, meter)?;
            Ok::<_, Error>((portfolio::compile(formula, &mut instance, allowance, meter)?, variables, watched))
        })?;
        let Some((dnnf, work)) = compiled else { return Ok(None) };
        meter.hold(dnnf.bytes())?;
        let counts = Arc::new(dnnf.totals(&Weights::default(), meter)?);
        Ok(Some(Compiled { dnnf, variables, watched, counts, work }))
    }

    /// The same, however much work it takes.
    pub(super) fn whole<W: Encoded>(
        formula: &Conditioned<W>,
        watch: (&[Lit], bool),
        meter: &Meter,
    ) -> Result<Compiled, Error> {
        Compiled::new(formula, watch, u64::MAX, meter)?.ok_or_else(|| Error::Internal("counting gave up".into()))
    }

    pub(super) fn count(&self) -> &BigUint {
        self.counts.of_root()
    }

    pub(super) fn weighed<F: Copy>(
        &self,
        encoding: &Encoding<F>,
        odds: Odds<F>,
        meter: &Meter,
    ) -> Result<(Weights, Arc<Totals>), Stop> {
        let Some(chance_of) = odds else { return Ok((Weights::default(), self.counts.clone())) };
        let weights = self.variables.weights(encoding, chance_of);
        let totals = Arc::new(self.dnnf.totals(&weights, meter)?);
        Ok((weights, totals))
    }

    /// The literal of a variable, or the constant, for each of `lits`, if all have one.
    pub(super) fn find_all(&self, circuit: &Circuit, lits: &[Lit]) -> Option<Vec<Lit>> {
        lits.iter().map(|&lit| self.variables.find(circuit, lit)).collect()
    }

    /// Every model, if working out `circuit` for each costs no more than compiling again would.
    pub(super) fn few_models<'c>(
        &'c self,
        circuit: &Circuit,
        meter: &'c Meter,
    ) -> Option<impl Iterator<Item = Result<Vec<Lit>, Stop>> + use<'c>> {
        let size = circuit.size();
        let count = u64::try_from(self.count()).ok().filter(|&count| count <= 2 * self.work / size as u64)?;
        Some((0..count).map(move |rank| {
            meter.work(size / 8)?;
            self.dnnf.model(rank.into(), (&Weights::default(), &self.counts), meter)
        }))
    }
}

impl<W: Encoded> Conditioned<W> {
    /// `cache` must have been used only for this world and these conditions.
    pub(super) fn compiled(&self, cache: &Cache, meter: &Meter) -> Result<Arc<Compiled>, Error> {
        meter.poll()?;
        if let Some(compiled) = cache.compiled.get() {
            return Ok(compiled.clone());
        }
        let compiled = Arc::new(Compiled::whole(self, (&[], false), meter)?);
        Ok(cache.compiled.get_or_init(|| compiled).clone())
    }
}

//! Exact sampling from a compiled formula: a uniform rank picks a model, in one pass from the root.

use std::sync::Arc;

use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::compiled::{Cache, Compiled};
use super::decide::{Conditioned, Encoded};
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::count::chance::Odds;
use crate::engine::count::dnnf::{Totals, Weights};
use crate::engine::encode::circuit::{Circuit, Values};

pub(crate) struct Sampler {
    compiled: Arc<Compiled>,
    weights: Weights,
    totals: Arc<Totals>,
    random: ChaCha8Rng,
}

impl Sampler {
    /// Its draws are independent, and uniform or by the `odds`.
    pub fn new<W: Encoded>(
        formula: &Conditioned<W>,
        cache: &Cache,
        (seed, odds): (u64, Odds<W::Fact>),
        meter: &Meter,
    ) -> Result<Sampler, Error> {
        let compiled = formula.compiled(cache, meter)?;
        let (weights, totals) = compiled.weighed(formula.encoding(), odds, meter)?;
        Ok(Sampler { compiled, weights, totals, random: ChaCha8Rng::seed_from_u64(seed) })
    }

    /// A model, unless none weighs anything.
    pub fn draw(&mut self, circuit: &Circuit, meter: &Meter) -> Result<Option<Values>, Stop> {
        if *self.totals.of_root() == BigUint::ZERO {
            return Ok(None);
        }
        let rank = below(self.totals.of_root(), &mut self.random);
        let model = self.compiled.dnnf.model(rank, (&self.weights, &self.totals), meter)?;
        Ok(Some(self.compiled.variables.values(&model, circuit)))
    }
}

/// A uniform number under `bound`, by rejection: it draws as many bits as that has until they fall short of it.
fn below(bound: &BigUint, random: &mut ChaCha8Rng) -> BigUint {
    let mut bytes = vec![0; bound.bits().div_ceil(8) as usize];
    loop {
        random.fill_bytes(&mut bytes);
        let drawn = BigUint::from_bytes_le(&bytes) >> (8 * bytes.len() as u64 - bound.bits());
        if drawn < *bound {
            return drawn;
        }
    }
}

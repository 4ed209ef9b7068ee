//! Timelines one at a time: all of them in turn, or drawn at random. Each is replayed as it is handed out.

use std::sync::Arc;

use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::compiled::{Census, Kept};
use super::conditioned::{Encoded, Inquiry};
use super::enumerate::Walk;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::engine::count::chance::Odds;
use crate::engine::count::dnnf::{Totals, Weights};
use crate::engine::encode::circuit::{Circuit, Lit, Values};

/// After an error it yields nothing more.
pub(crate) struct Stream<W> {
    inquiry: Inquiry<W>,
    /// `None` once it has ended.
    source: Option<ModelSource>,
    meter: Meter,
}

enum ModelSource {
    List(Walk),
    Draw(Box<Lottery>),
}

struct Lottery {
    census: Arc<Census>,
    weights: Weights,
    totals: Arc<Totals>,
    random: ChaCha8Rng,
}

impl Lottery {
    fn draw(&mut self, circuit: &Circuit, meter: &Meter) -> Result<Values, Error> {
        let rank = below(self.totals.of_root(), &mut self.random);
        let model = self.census.dnnf.model(rank, (&self.weights, &self.totals), meter)?;
        Ok(self.census.variables.values(&model, circuit))
    }
}

/// A uniform number under `bound`, by drawing as many bits as it has until they fall short of it.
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

impl<W: Encoded> Stream<W> {
    /// Each timeline once, or with `distinct`, one for each combination of values that those literals take.
    pub fn list(inquiry: Inquiry<W>, distinct: Option<Vec<Lit>>, meter: Meter) -> Stream<W> {
        Stream { inquiry, source: Some(ModelSource::List(Walk::new(distinct))), meter }
    }

    /// Independent draws without end, uniform or by the `odds`, unless there is nothing to draw.
    pub fn draw(
        inquiry: Inquiry<W>,
        kept: &Kept,
        (seed, odds): (u64, Odds<W::Fact>),
        meter: Meter,
    ) -> Result<Stream<W>, Error> {
        let census = inquiry.census(kept, &meter)?;
        let (weights, totals) = census.weighed(inquiry.encoding(), odds, &meter)?;
        let lottery = Lottery { census, weights, totals, random: ChaCha8Rng::seed_from_u64(seed) };
        let source = (*lottery.totals.of_root() > BigUint::ZERO).then(|| ModelSource::Draw(Box::new(lottery)));
        Ok(Stream { inquiry, source, meter })
    }
}

impl<W: Encoded> Iterator for Stream<W> {
    type Item = Result<W::Timeline, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let model = match self.source.as_mut()? {
            ModelSource::List(walk) => walk.next_model(&self.inquiry, &self.meter)?,
            ModelSource::Draw(lottery) => lottery.draw(self.inquiry.circuit(), &self.meter),
        };
        let timeline = model.and_then(|values| self.inquiry.world.replay(&values, &self.meter));
        if timeline.is_err() {
            self.source = None;
        }
        Some(self.inquiry.advised(timeline, &self.meter))
    }
}

//! Timelines one at a time: all of them in turn, or drawn at random. Each is replayed as it is handed out.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use super::circuit::Lit;
use super::count::Census;
use super::inquiry::{Encoded, Inquiry};
use super::list::Walk;
use crate::error::Error;
use crate::limits::Meter;

/// After an error it yields nothing more.
pub(crate) struct Stream<W> {
    inquiry: Inquiry<W>,
    /// `None` once it has ended.
    source: Option<ModelSource>,
    meter: Meter,
}

enum ModelSource {
    List(Walk),
    Draw(Census, Box<ChaCha8Rng>),
}

impl<W: Encoded> Stream<W> {
    /// Each timeline once, or with `distinct`, one for each combination of values that those literals take.
    pub fn list(inquiry: Inquiry<W>, distinct: Option<Vec<Lit>>, meter: Meter) -> Stream<W> {
        Stream { inquiry, source: Some(ModelSource::List(Walk::new(distinct))), meter }
    }

    /// Uniform and independent draws without end, unless there is no timeline.
    pub fn draw(inquiry: Inquiry<W>, seed: u64, meter: Meter) -> Result<Stream<W>, Error> {
        let census = Census::new(inquiry.encoding(), inquiry.circuit(), inquiry.admitted, true, |_| Ok(()), &meter);
        let census = inquiry.advised(census, &meter)?;
        let source = census.map(|census| ModelSource::Draw(census, Box::new(ChaCha8Rng::seed_from_u64(seed))));
        Ok(Stream { inquiry, source, meter })
    }
}

impl<W: Encoded> Iterator for Stream<W> {
    type Item = Result<W::Timeline, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let model = match self.source.as_mut()? {
            ModelSource::List(walk) => walk.next_model(&self.inquiry, &self.meter)?,
            ModelSource::Draw(census, random) => Ok(census.sample(self.inquiry.circuit(), random)),
        };
        let timeline = model.and_then(|values| self.inquiry.world.replay(&values, &self.meter));
        if timeline.is_err() {
            self.source = None;
        }
        Some(self.inquiry.advised(timeline, &self.meter))
    }
}

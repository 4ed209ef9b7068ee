//! Timelines one at a time: all of them in turn, or drawn at random. Each is replayed as it is handed out.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use super::circuit::Lit;
use super::count::Census;
use super::list::Walk;
use super::question::{Encoded, Question};
use crate::error::Error;
use crate::limits::Meter;

/// After an error it yields nothing more.
pub(crate) struct Stream<W> {
    question: Question<W>,
    /// `None` once it has ended.
    source: Option<Source>,
    meter: Meter,
}

enum Source {
    List(Walk),
    Draw(Census, Box<ChaCha8Rng>),
}

impl<W: Encoded> Stream<W> {
    /// Each timeline once, or with `distinct`, one for each combination of values that those literals take.
    pub fn list(question: Question<W>, distinct: Option<Vec<Lit>>, meter: Meter) -> Stream<W> {
        Stream { question, source: Some(Source::List(Walk::new(distinct))), meter }
    }

    /// Uniform and independent draws without end, unless there is no timeline.
    pub fn draw(question: Question<W>, seed: u64, meter: Meter) -> Result<Stream<W>, Error> {
        let census = Census::new(question.encoding(), question.circuit(), question.admitted, true, &meter)?;
        let source = census.map(|census| Source::Draw(census, Box::new(ChaCha8Rng::seed_from_u64(seed))));
        Ok(Stream { question, source, meter })
    }
}

impl<W: Encoded> Iterator for Stream<W> {
    type Item = Result<W::Timeline, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let model = match self.source.as_mut()? {
            Source::List(walk) => walk.next_model(&self.question, &self.meter)?,
            Source::Draw(census, random) => Ok(census.sample(self.question.circuit(), random)),
        };
        let timeline = model.and_then(|values| self.question.world.replay(&values, &self.meter));
        if timeline.is_err() {
            self.source = None;
        }
        Some(timeline)
    }
}

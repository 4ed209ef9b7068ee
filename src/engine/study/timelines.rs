//! Timelines one at a time: all of them in turn, drawn at random, or read from a solver's output. Each is replayed as
//! it is handed out.

use std::fmt;
use std::io::Read;

use super::models::Models;
use super::study::Study;
use super::world::World;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::count::chance::Odds;
use crate::engine::encode::circuit::Lit;
use crate::engine::inference::decide::{Conditioned, Encoded};
use crate::engine::inference::listing::Listing;
use crate::engine::inference::sampling::Sampler;

/// Makes the formula of a list, if that is ever needed.
type Deferred<W> = Box<dyn FnOnce(&Meter) -> Result<Conditioned<W>, Error> + Send + Sync>;

/// A lazy list of timelines. It is complete if it ends without an error; after an error it yields nothing more.
pub struct Timelines<W: Encoded> {
    /// These were found before there was a formula. They come first, so that they come even if there never is one.
    found: Vec<W::Timeline>,
    handed_out: usize,
    rest: Rest<W>,
    memo: W::Memo,
    meter: Meter,
}

enum Rest<W: Encoded> {
    Deferred(Deferred<W>),
    From(Conditioned<W>, Source),
    Nothing,
}

enum Source {
    /// A list that has yet to begin, perhaps of the distinct values of some literals.
    Unlisted(Option<Vec<Lit>>),
    Listing(Box<Listing>),
    Sampler(Box<Sampler>),
    Models(Box<Models>),
}

impl<W: Encoded> Timelines<W> {
    /// Each timeline of `formula` once.
    pub(crate) fn of(formula: Conditioned<W>, meter: Meter) -> Timelines<W> {
        Timelines::from_source(formula, Source::Unlisted(None), meter)
    }

    /// Those that were `found`, and then the others of the formula that `rest` makes.
    pub(crate) fn after(found: Vec<W::Timeline>, rest: Deferred<W>, meter: Meter) -> Timelines<W> {
        Timelines { found, handed_out: 0, rest: Rest::Deferred(rest), memo: W::Memo::default(), meter }
    }

    fn from_source(formula: Conditioned<W>, source: Source, meter: Meter) -> Timelines<W> {
        Timelines {
            found: Vec::new(),
            handed_out: 0,
            rest: Rest::From(formula, source),
            memo: W::Memo::default(),
            meter,
        }
    }

    fn advance(&mut self) -> Result<Option<W::Timeline>, Error> {
        let meter = &self.meter;
        match &mut self.rest {
            Rest::From(formula, source) => formula.advised(source.next(formula, &mut self.memo, meter), meter),
            rest => {
                let Rest::Deferred(make) = std::mem::replace(rest, Rest::Nothing) else { return Ok(None) };
                *rest = Rest::From(make(meter)?, Source::Unlisted(None));
                self.advance()
            }
        }
    }
}

impl Source {
    fn next<W: Encoded>(
        &mut self,
        formula: &Conditioned<W>,
        memo: &mut W::Memo,
        meter: &Meter,
    ) -> Result<Option<W::Timeline>, Error> {
        let replay = |values: &_| formula.world.replay_next(values, memo, meter);
        match self {
            Source::Unlisted(distinct) => {
                *self = Source::Listing(Listing::new(formula, distinct.as_deref(), meter)?.into());
                return self.next(formula, memo, meter);
            }
            Source::Listing(listing) => listing.next_model(formula, meter)?.map(replay),
            Source::Sampler(sampler) => sampler.draw(formula.circuit(), meter)?.as_ref().map(replay),
            Source::Models(models) => models.next_model(formula.circuit(), meter)?.as_ref().map(replay),
        }
        .transpose()
    }
}

impl<W: Encoded> Iterator for Timelines<W> {
    type Item = Result<W::Timeline, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(found) = self.found.get(self.handed_out) {
            self.handed_out += 1;
            return Some(Ok(found.clone()));
        }
        loop {
            match self.advance() {
                Ok(Some(timeline)) if self.found.contains(&timeline) => {}
                Ok(Some(timeline)) => return Some(Ok(timeline)),
                ended => {
                    self.rest = Rest::Nothing;
                    return ended.transpose();
                }
            }
        }
    }
}

impl<W: Encoded> std::iter::FusedIterator for Timelines<W> {}

impl<W: Encoded> fmt::Debug for Timelines<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timelines").finish_non_exhaustive()
    }
}

impl<W: World> Study<W> {
    /// Every timeline, each exactly once, lazily.
    pub fn timelines(&self, limits: &Limits) -> Result<Timelines<W>, Error> {
        self.stream(&[], limits, |_, _, _| Ok(Source::Unlisted(None)))
    }

    /// One timeline for each combination of values that `queries` take, lazily.
    pub fn distinct(&self, queries: &[W::Query], limits: &Limits) -> Result<Timelines<W>, Error> {
        self.stream(queries, limits, |_, answers, _| Ok(Source::Unlisted(Some(answers))))
    }

    /// Timelines drawn uniformly and independently, without end unless there are none. The same seed gives the same
    /// draws.
    ///
    /// ```
    /// use novikov::{Level, Limits, Program, Study};
    ///
    /// let limits = Limits::default();
    /// let study = Study::new(&Level::parse("$R:2,|:0:--:++,@")?, &Program::parse("fd; fd;")?, &limits)?;
    /// let drawn: Vec<_> = study.samples(7, &limits)?.take(100).collect::<Result<_, _>>()?;
    /// assert!((30..70).contains(&drawn.iter().filter(|timeline| timeline.is_won()).count()));
    /// # Ok::<(), novikov::Error>(())
    /// ```
    pub fn samples(&self, seed: u64, limits: &Limits) -> Result<Timelines<W>, Error> {
        self.draw(seed, None, limits)
    }

    /// As [`samples`](Study::samples), but each timeline is drawn in proportion to its [weight](Study::chance).
    pub fn weighted_samples(&self, seed: u64, limits: &Limits) -> Result<Timelines<W>, Error> {
        self.draw(seed, Some(&|fact| self.chance_of(fact)), limits)
    }

    fn draw(&self, seed: u64, odds: Odds<W::Fact>, limits: &Limits) -> Result<Timelines<W>, Error> {
        self.stream(&[], limits, |formula, _, meter| {
            Ok(Source::Sampler(Sampler::new(formula, &self.cache, (seed, odds), meter)?.into()))
        })
    }

    /// The timeline of each model of [`dimacs`](Study::dimacs) in what a solver printed. Each is checked and replayed.
    /// Output with no model is an error.
    ///
    /// A model may give all variables or only the projection. The numbering holds for one world, set of conditions and
    /// version of this library.
    ///
    /// ```
    /// use novikov::{Level, Limits, Program, Study};
    ///
    /// let limits = Limits::default();
    /// let study = Study::new(&Level::parse("$R:1,|:0:--:++")?, &Program::parse("fd;")?, &limits)?;
    /// assert_eq!(study.read_models("[[-1, -2], [-1, 2]]".as_bytes(), &limits)?.flatten().count(), 2);
    /// # Ok::<(), novikov::Error>(())
    /// ```
    pub fn read_models(&self, output: impl Read, limits: &Limits) -> Result<Timelines<W>, Error> {
        self.stream(&[], limits, |formula, _, meter| {
            Ok(Source::Models(Models::read(output, formula.exported(formula.admitted, meter)?, meter)?.into()))
        })
    }

    fn stream(
        &self,
        queries: &[W::Query],
        limits: &Limits,
        source: impl FnOnce(&Conditioned<W>, Vec<Lit>, &Meter) -> Result<Source, Error>,
    ) -> Result<Timelines<W>, Error> {
        let meter = Meter::start(limits);
        let (formula, answers) = self.advised(self.ask(queries, &meter), &meter)?;
        let source = self.advised(source(&formula, answers, &meter), &meter)?;
        Ok(Timelines::from_source(formula, source, meter))
    }
}

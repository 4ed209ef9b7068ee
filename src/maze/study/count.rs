//! Exact counts and uniform samples.

use std::fmt;

use super::Study;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::count::Count;
use crate::engine::count::chance::Odds;
use crate::engine::study::stream::Stream;
use crate::maze::check::problem::Problem;
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::Timeline;

impl Study {
    /// Counts the timelines exactly, without listing them. Timelines need not be equally likely: see
    /// [`chance`](Study::chance).
    pub fn count(&self, limits: &Limits) -> Result<Count, Error> {
        let meter = Meter::start(limits);
        self.ask(&[], &meter)?.0.count(&self.kept, &meter)
    }

    /// Timelines drawn uniformly and independently, so one may come twice. The same seed gives the same draws.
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
    pub fn samples(&self, seed: u64, limits: &Limits) -> Result<Samples, Error> {
        self.draw(seed, None, limits)
    }

    pub(super) fn draw(&self, seed: u64, odds: Odds<Fact>, limits: &Limits) -> Result<Samples, Error> {
        let meter = Meter::start(limits);
        Stream::draw(self.ask(&[], &meter)?.0, &self.kept, (seed, odds), meter).map(|stream| Samples { stream })
    }
}

/// An endless stream of random timelines. It is empty if there are none, and ends after an error.
pub struct Samples {
    stream: Stream<Problem>,
}

impl Iterator for Samples {
    type Item = Result<Timeline, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.stream.next()
    }
}

impl fmt::Debug for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Samples").finish_non_exhaustive()
    }
}

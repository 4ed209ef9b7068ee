//! The timeline that makes a count greatest or least, or a tick earliest.

use serde::{Deserialize, Serialize};

use super::Study;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::encode::circuit::Lit;
use crate::engine::study::conditioned::Encoded;
use crate::maze::query::Query;
use crate::maze::timeline::Timeline;

/// A timeline that no other betters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Best {
    /// How many of the queries hold in it, or the earliest tick.
    pub value: i64,
    /// The timeline.
    pub timeline: Timeline,
}

impl Study {
    /// A timeline in which as many of `queries` hold as in any. It is `None` if there is no timeline.
    pub fn most(&self, queries: &[Query], limits: &Limits) -> Result<Option<Best>, Error> {
        self.most_being(true, queries, &Meter::start(limits))
    }

    /// A timeline in which as few of `queries` hold as in any. It is `None` if there is no timeline.
    pub fn fewest(&self, queries: &[Query], limits: &Limits) -> Result<Option<Best>, Error> {
        self.most_being(false, queries, &Meter::start(limits))
    }

    fn most_being(&self, wanted: bool, queries: &[Query], meter: &Meter) -> Result<Option<Best>, Error> {
        let (inquiry, answers) = self.ask(queries, meter)?;
        let wishes: Vec<_> = answers.iter().map(|answer| answer.is(wanted)).collect();
        let Some(values) = inquiry.most(&self.kept, &wishes, meter)? else { return Ok(None) };
        let value = answers.iter().filter(|&&answer| values.get(answer)).count() as i64;
        Ok(Some(Best { value, timeline: inquiry.advised(self.problem.replay(&values, meter), meter)? }))
    }

    /// For a `query` of the form `exists t in A..B: BODY`, the least `t` for which `BODY` holds in any timeline, with
    /// such a timeline. It is `None` if the query holds in none.
    ///
    /// ```
    /// use novikov::{Level, Limits, Program, Study};
    ///
    /// let (level, limits) = (Level::parse("$R:9,|:0:--:-+,@")?, Limits::default());
    /// let study = Study::new(&level, &Program::parse("look; ifClosed { sleep; } fd; fd;")?, &limits)?;
    /// let best = study.earliest(&"exists t in 0..99: at(2, 0, t)".parse()?, &limits)?;
    /// assert_eq!(best.map(|best| best.value), Some(3));
    /// # Ok::<(), novikov::Error>(())
    /// ```
    pub fn earliest(&self, query: &Query, limits: &Limits) -> Result<Option<Best>, Error> {
        let meter = Meter::start(limits);
        let (inquiry, cases) = self.ask_by(|compiler| compiler.compile_by_tick(query), &meter)?;
        let (ticks, answers): (Vec<_>, Vec<Lit>) = cases.into_iter().unzip();
        let Some((place, values)) = inquiry.advised(inquiry.first(&answers, &meter), &meter)? else { return Ok(None) };
        Ok(Some(Best { value: ticks[place], timeline: inquiry.advised(self.problem.replay(&values, &meter), &meter)? }))
    }
}

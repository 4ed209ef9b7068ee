//! Counts by the values of many queries.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::Study;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::count::decimal;
use crate::maze::query::Query;

/// The timelines in which some queries have the same values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Tally {
    /// The value of each query.
    pub values: Vec<bool>,
    /// How many there are. It serializes as a decimal string.
    #[serde(with = "decimal")]
    #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9]+$")))]
    pub timelines: BigUint,
}

impl Study {
    /// For each of `queries`, the number of timelines in which it holds.
    ///
    /// ```
    /// use novikov::{Level, Limits, Program, Query, Study};
    ///
    /// let limits = Limits::default();
    /// let study = Study::new(&Level::parse("$R:3,|:0:--:++,|:1:--:++,@")?, &Program::parse("fd; fd; fd;")?, &limits)?;
    /// let queries = Query::parse_list("each b in 0..1: bit(b) = 0")?;
    /// assert_eq!(study.marginals(&queries, &limits)?, [2u8.into(), 1u8.into()]);
    /// assert_eq!(study.count_by(&queries, &limits)?[1].values, [true, false]);
    /// assert_eq!(study.count_distinct(&queries, &limits)?, 3u8.into());
    /// # Ok::<(), novikov::Error>(())
    /// ```
    pub fn marginals(&self, queries: &[Query], limits: &Limits) -> Result<Vec<BigUint>, Error> {
        let meter = Meter::start(limits);
        let (inquiry, answers) = self.ask(queries, &meter)?;
        Ok(inquiry.weigh(&self.kept, &answers, None, &meter)?.1)
    }

    /// Each combination of values that `queries` take, with its number of timelines. False comes before true.
    pub fn count_by(&self, queries: &[Query], limits: &Limits) -> Result<Vec<Tally>, Error> {
        let meter = Meter::start(limits);
        let (inquiry, answers) = self.ask(queries, &meter)?;
        let groups = inquiry.groups(&self.kept, &answers, &meter)?;
        Ok(groups.into_iter().map(|(values, timelines)| Tally { values, timelines }).collect())
    }

    /// How many combinations of values `queries` take, without listing them.
    pub fn count_distinct(&self, queries: &[Query], limits: &Limits) -> Result<BigUint, Error> {
        let meter = Meter::start(limits);
        let (inquiry, answers) = self.ask(queries, &meter)?;
        inquiry.count_distinct(&answers, &meter)
    }
}

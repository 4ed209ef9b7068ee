//! Exact counts and chances: of all timelines, by the values of many queries, and by a number.

use std::slice::from_ref;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::study::Study;
use super::world::World;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::engine::count::chance::Chance;
use crate::engine::count::{Count, decimal};
use crate::engine::inference::weighted::Table;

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
    /// Their weight over that of all timelines, unless no timeline weighs anything.
    pub chance: Option<Chance>,
}

/// The timelines in which a [`Measure`] has one value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Bin {
    /// The value.
    pub value: i64,
    /// How many there are. It serializes as a decimal string.
    #[serde(with = "decimal")]
    #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9]+$")))]
    pub timelines: BigUint,
    /// Their weight over that of all timelines, unless no timeline weighs anything.
    pub chance: Option<Chance>,
}

/// A number that each timeline has.
#[derive(Clone, Debug)]
pub enum Measure<Q> {
    /// How many of the queries hold.
    Count(Vec<Q>),
    /// The number that has the queries as its bits, the lowest first. There may be 63.
    Binary(Vec<Q>),
}

impl<Q> Measure<Q> {
    pub(super) fn queries(&self) -> Result<&[Q], Diagnostic> {
        match self {
            Measure::Binary(bits) if bits.len() > 63 => {
                Err(Diagnostic::error(format!("a number to be measured may have 63 bits, and this has {}", bits.len())))
            }
            Measure::Count(queries) | Measure::Binary(queries) => Ok(queries),
        }
    }
}

impl<W: World> Study<W> {
    /// Counts the timelines exactly, without listing them. Timelines need not be equally likely: see
    /// [`chance`](Study::chance).
    pub fn count(&self, limits: &Limits) -> Result<Count, Error> {
        self.answer(&[], limits, |formula, _, meter| formula.count(&self.cache, meter))
    }

    /// The weight of the timelines in which `query` holds, over that of all the study's timelines. A timeline weighs
    /// the product of the chances of the hidden bits, or the free facts, that it meets. It is `None` if no timeline
    /// weighs anything.
    ///
    /// ```
    /// use novikov::{Level, Limits, Program, Query, Study};
    ///
    /// let limits = Limits::default();
    /// let study = Study::new(&Level::parse("$R:3,|:0:--:++,|:1:--:++,@")?, &Program::parse("fd; fd; fd;")?, &limits)?;
    /// assert_eq!(study.count(&limits)?.timelines, 3u8.into());
    /// assert_eq!(study.chance(&Query::win(), &limits)?, Some("1/4".parse()?));
    /// assert_eq!(study.with_chance(0, "1/3".parse()?)?.chance(&Query::win(), &limits)?, Some("1/3".parse()?));
    /// # Ok::<(), novikov::Error>(())
    /// ```
    pub fn chance(&self, query: &W::Query, limits: &Limits) -> Result<Option<Chance>, Error> {
        Ok(self.chances(from_ref(query), limits)?.and_then(|mut chances| chances.pop()))
    }

    /// The [`chance`](Study::chance) of each of `queries`, all in one pass.
    pub fn chances(&self, queries: &[W::Query], limits: &Limits) -> Result<Option<Vec<Chance>>, Error> {
        self.answer(queries, limits, |formula, answers, meter| {
            let (whole, parts) = formula.weigh(&self.cache, &answers, Some(&|fact| self.chance_of(fact)), meter)?;
            Ok(parts.into_iter().map(|part| Chance::new(part, whole.clone())).collect())
        })
    }

    /// For each of `queries`, the number of timelines in which it holds.
    ///
    /// ```
    /// use novikov::{Level, Limits, Measure, Program, Query, Study};
    ///
    /// let limits = Limits::default();
    /// let study = Study::new(&Level::parse("$R:3,|:0:--:++,|:1:--:++,@")?, &Program::parse("fd; fd; fd;")?, &limits)?;
    /// let queries = Query::parse_list("each b in 0..1: bit(b) = 0")?;
    /// assert_eq!(study.marginals(&queries, &limits)?, [2u8.into(), 1u8.into()]);
    /// assert_eq!(study.count_by(&queries, &limits)?[1].values, [true, false]);
    /// assert_eq!(study.count_distinct(&queries, &limits)?, 3u8.into());
    /// assert_eq!(study.histogram(&Measure::Count(queries), &limits)?[2].chance, Some("1/4".parse()?));
    /// # Ok::<(), novikov::Error>(())
    /// ```
    pub fn marginals(&self, queries: &[W::Query], limits: &Limits) -> Result<Vec<BigUint>, Error> {
        self.answer(queries, limits, |formula, answers, meter| Ok(formula.weigh(&self.cache, &answers, None, meter)?.1))
    }

    /// Each combination of values that `queries` take, with its timelines. False comes before true.
    pub fn count_by(&self, queries: &[W::Query], limits: &Limits) -> Result<Vec<Tally>, Error> {
        let table = self.answer(queries, limits, |formula, answers, meter| {
            formula.groups(&self.cache, &answers, Some(&|fact| self.chance_of(fact)), meter)
        })?;
        Ok(rows(table).map(|(values, timelines, chance)| Tally { values, timelines, chance }).collect())
    }

    /// Each value that `measure` takes, in order, with its timelines.
    pub fn histogram(&self, measure: &Measure<W::Query>, limits: &Limits) -> Result<Vec<Bin>, Error> {
        let table = self.answer(measure.queries()?, limits, |formula, answers, meter| {
            let gain = |place| if let Measure::Binary(_) = measure { 1_i64 << place } else { 1 };
            let gains: Vec<i64> = (0..answers.len()).map(gain).collect();
            formula.histogram(&self.cache, (&answers, &gains), Some(&|fact| self.chance_of(fact)), meter)
        })?;
        Ok(rows(table).map(|(value, timelines, chance)| Bin { value, timelines, chance }).collect())
    }

    /// How many combinations of values `queries` take, without listing them.
    pub fn count_distinct(&self, queries: &[W::Query], limits: &Limits) -> Result<BigUint, Error> {
        self.answer(queries, limits, |formula, answers, meter| formula.count_distinct(&answers, meter))
    }
}

fn rows<K>(table: Table<K>) -> impl Iterator<Item = (K, BigUint, Option<Chance>)> {
    let whole: BigUint = table.values().map(|[_, weight]| weight).sum();
    table.into_iter().map(move |(key, [count, weight])| (key, count, Chance::new(weight, whole.clone())))
}

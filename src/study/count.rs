//! Exact counts and uniform samples.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use serde::{Deserialize, Serialize};

use super::{Asked, Study};
use crate::count::Census;
use crate::encode::circuit::Circuit;
use crate::error::Error;
use crate::limits::{Limits, Meter};
use crate::rules::logic::Logic;
use crate::timeline::Timeline;
use crate::verify::problem::Problem;

/// How many timelines there are. The numbers serialize as decimal strings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Count {
    /// All of them.
    #[serde(with = "decimal")]
    #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9]+$")))]
    pub timelines: BigUint,
    /// Those that are won.
    #[serde(with = "decimal")]
    #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9]+$")))]
    pub winning: BigUint,
}

mod decimal {
    use num_bigint::BigUint;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BigUint, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl Study {
    /// Counts the timelines exactly, without listing them.
    pub fn count(&self, limits: &Limits) -> Result<Count, Error> {
        let meter = Meter::start(limits);
        let Asked { mut circuit, admitted, .. } = self.ask(&[], &meter)?;
        let encoding = &self.problem.encoding;
        let admitted_and_won = circuit.and(admitted, encoding.won);
        let count = |wanted| {
            let census = meter.scoped(|| Census::new(encoding, &circuit, wanted, false, &meter));
            census.map(|census| census.map_or(BigUint::ZERO, |census| census.count()))
        };
        let timelines = count(admitted)?;
        let some_are_lost = self.problem.find(&circuit, &[admitted, !encoding.won], &meter)?.is_some();
        Ok(Count { winning: if some_are_lost { count(admitted_and_won)? } else { timelines.clone() }, timelines })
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
        let meter = Meter::start(limits);
        let Asked { circuit, admitted, .. } = self.ask(&[], &meter)?;
        let census = Census::new(&self.problem.encoding, &circuit, admitted, true, &meter)?;
        Ok(Samples { problem: self.problem.clone(), circuit, census, random: ChaCha8Rng::seed_from_u64(seed), meter })
    }
}

/// An endless stream of random timelines. It is empty if there are none, and ends after an error.
pub struct Samples {
    problem: Arc<Problem>,
    circuit: Circuit,
    census: Option<Census>,
    random: ChaCha8Rng,
    meter: Meter,
}

impl Iterator for Samples {
    type Item = Result<Timeline, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let values = self.census.as_ref()?.sample(&self.circuit, &mut self.random);
        let drawn = self.problem.timeline(&values, &self.meter);
        if drawn.is_err() {
            self.census = None;
        }
        Some(drawn)
    }
}

impl fmt::Debug for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Samples").finish_non_exhaustive()
    }
}

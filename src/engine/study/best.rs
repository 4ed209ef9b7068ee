//! The timeline that makes a number greatest or least, or something happen earliest.

use serde::{Deserialize, Serialize};

use super::study::Study;
use super::tables::Measure;
use super::world::World;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::engine::encode::circuit::Values;
use crate::engine::inference::decide::Conditioned;
use crate::engine::inference::optimize::{Incumbent, Objective};

/// What makes one timeline better than another.
#[derive(Clone, Debug)]
pub enum Aim<Q> {
    /// A greater value.
    Most(Measure<Q>),
    /// A lesser value.
    Least(Measure<Q>),
    /// An earlier case of a query, as [`earliest`](Study::earliest) has them.
    Earliest(Q),
}

/// The best timeline that was found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Best<T> {
    /// Its measure, or the earliest tick.
    pub value: i64,
    /// It is proved that no timeline has a better value than this.
    pub bound: i64,
    /// The timeline.
    pub timeline: T,
    /// The limit that ended the search before the value met the bound.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
}

impl<T> Best<T> {
    /// Whether it is proved that no timeline is better.
    pub fn is_proved(&self) -> bool {
        self.value == self.bound
    }
}

/// Turns an objective's value into the aim's.
type Scale = Box<dyn Fn(u64) -> i64>;

impl<W: World> Study<W> {
    /// A timeline in which as many of `queries` hold as in any. It is `None` if there is no timeline.
    pub fn most(&self, queries: &[W::Query], limits: &Limits) -> Result<Option<Best<W::Timeline>>, Error> {
        self.proved_best(&Aim::Most(Measure::Count(queries.to_vec())), limits)
    }

    /// A timeline in which as few of `queries` hold as in any. It is `None` if there is no timeline.
    pub fn fewest(&self, queries: &[W::Query], limits: &Limits) -> Result<Option<Best<W::Timeline>>, Error> {
        self.proved_best(&Aim::Least(Measure::Count(queries.to_vec())), limits)
    }

    /// For a `query` of the form `exists t in A..B: BODY`, the least `t` for which `BODY` holds in any timeline, with
    /// such a timeline. Under your own rules the query is a `Formula::any`, and the value is the place of an operand.
    /// It is `None` if the query holds in no timeline.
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
    pub fn earliest(&self, query: &W::Query, limits: &Limits) -> Result<Option<Best<W::Timeline>>, Error> {
        self.proved_best(&Aim::Earliest(query.clone()), limits)
    }

    fn proved_best(&self, aim: &Aim<W::Query>, limits: &Limits) -> Result<Option<Best<W::Timeline>>, Error> {
        match self.best(aim, |_| {}, limits)? {
            Some(Best { stopped: Some(stop), .. }) => Err(stop.into()),
            best => Ok(best),
        }
    }

    /// The best timeline for `aim`, unless none qualifies. Each better one is shown to `on_better` as it is found.
    ///
    /// A limit is an error only if it is reached before any is found. After that, the answer is the best so far, which
    /// is not [proved](Best::is_proved).
    pub fn best(
        &self,
        aim: &Aim<W::Query>,
        mut on_better: impl FnMut(&Best<W::Timeline>),
        limits: &Limits,
    ) -> Result<Option<Best<W::Timeline>>, Error> {
        let meter = Meter::start(limits);
        let (formula, objective, scale) = self.advised(self.objective(aim, &meter), &meter)?;
        let mut best = None;
        let mut keep = |values: &Values, value, bound| {
            let timeline = self.world.replay(values, &meter)?;
            on_better(best.insert(Best { value: scale(value), bound: scale(bound), timeline, stopped: None }));
            Ok(())
        };
        let mut incumbent = Incumbent::new(&objective, &mut keep);
        let ended = self.advised(formula.optimize(&self.cache, &mut incumbent, &meter), &meter);
        let bound = incumbent.bound;
        match (best.map(|best| Best { bound: scale(bound), ..best }), ended) {
            (Some(best), Err(Error::Stopped(stop))) => {
                Ok(Some(Best { stopped: (!best.is_proved()).then_some(stop), ..best }))
            }
            (best, ended) => ended.map(|()| best),
        }
    }

    fn objective(&self, aim: &Aim<W::Query>, meter: &Meter) -> Result<(Conditioned<W>, Objective, Scale), Error> {
        let (measure, is_most) = match aim {
            Aim::Most(measure) => (measure, true),
            Aim::Least(measure) => (measure, false),
            Aim::Earliest(query) => {
                let (formula, cases) = self.ask_by(|circuit| self.world.compile_cases(query, circuit, meter), meter)?;
                let (ticks, answers): (Vec<_>, _) = cases.into_iter().unzip();
                return Ok((
                    formula,
                    Objective::First(answers),
                    Box::new(move |rest| ticks[ticks.len() - rest as usize]),
                ));
            }
        };
        // The least of a number is the most of its complement.
        let (formula, answers) = self.ask(measure.queries()?, meter)?;
        let wishes: Vec<_> = answers.into_iter().map(|answer| answer.is(is_most)).collect();
        let (all, objective) = match measure {
            Measure::Count(_) => (wishes.len() as u64, Objective::Count(wishes)),
            Measure::Binary(_) => ((1 << wishes.len()) - 1, Objective::Binary(wishes)),
        };
        Ok((formula, objective, Box::new(move |value| (if is_most { value } else { all - value }) as i64)))
    }
}

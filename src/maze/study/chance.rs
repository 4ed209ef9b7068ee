//! Timelines weighed by the chances of their hidden bits.

use super::Study;
use super::count::Samples;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::count::chance::Chance;
use crate::maze::query::Query;
use crate::maze::rules::facts::Fact;

impl Study {
    /// The same study, but with hidden `bit` being 1 by that chance, and not by a half. The level must have the bit.
    pub fn with_chance(&self, bit: u32, chance: Chance) -> Result<Study, Diagnostic> {
        if !self.problem.level.index().bits.contains_key(&bit) {
            return Err(Diagnostic::error(format!("the level has no hidden bit {bit}")));
        }
        let mut study = self.clone();
        study.chances.insert(bit, chance);
        Ok(study)
    }

    /// The weight of the timelines in which `query` holds, over that of all the study's timelines. A timeline weighs
    /// the product of the chances of the hidden bits that it meets. It is `None` if no timeline weighs anything.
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
    pub fn chance(&self, query: &Query, limits: &Limits) -> Result<Option<Chance>, Error> {
        let meter = Meter::start(limits);
        let (inquiry, answers) = self.ask(std::slice::from_ref(query), &meter)?;
        let (whole, mut part) = inquiry.weigh(&self.kept, &answers, Some(&|fact| self.chance_of(fact)), &meter)?;
        Ok(part.pop().and_then(|part| Chance::new(part, whole)))
    }

    /// As [`samples`](Study::samples), but each timeline is drawn in proportion to its [weight](Study::chance).
    pub fn weighted_samples(&self, seed: u64, limits: &Limits) -> Result<Samples, Error> {
        self.draw(seed, Some(&|fact| self.chance_of(fact)), limits)
    }

    fn chance_of(&self, fact: Fact) -> Chance {
        let given = if let Fact::Bit { bit } = fact { self.chances.get(&bit) } else { None };
        given.cloned().unwrap_or_else(Chance::half)
    }
}

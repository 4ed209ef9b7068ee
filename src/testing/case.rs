//! A case with its right answer.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

use super::answer::Run;
use super::features::Feature;
use crate::base::error::Error;
use crate::base::limits::{Limits, Stop};
use crate::maze::check::{Verdict, timelines};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::timeline::Timeline;

/// A level and a program, with all of their timelines. It serializes as a line of `novikov cases`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Case {
    /// The level.
    pub level: Level,
    /// The program.
    pub program: Program,
    /// Every timeline, in an order that depends only on their steps.
    pub timelines: Vec<Timeline>,
    /// What happens in it.
    pub features: Vec<Feature>,
}

impl Case {
    /// The memory within which a case has to be solved.
    pub(super) const BUDGET: usize = 8 << 20;

    /// Gives `None` if there are more than `most` timelines, or if they are hard to find. It notes no features.
    pub(super) fn solve(level: Level, program: Program, most: usize) -> Result<Option<Case>, Error> {
        let listing = timelines(&level, &program, &Limits::default().with_budget(Case::BUDGET));
        let mut timelines: Vec<_> = match listing.and_then(|listing| listing.take(most + 1).collect()) {
            Err(Error::Stopped(Stop::Budget { .. })) => return Ok(None),
            Err(Error::Internal(why)) => return Err(Error::Internal(format!("{why}\n{}\n{program}", level.to_toml()))),
            timelines => timelines?,
        };
        timelines.sort_by_cached_key(|timeline| {
            let steps = timeline.robots().iter().flat_map(|robot| &robot.steps);
            let steps = steps.map(|step| (step.tick, step.cell, step.action, step.holding, step.saw, step.repeats));
            (steps.collect::<Vec<_>>(), Run::endings(timeline), timeline.bits().collect::<Vec<_>>())
        });
        Ok((timelines.len() <= most).then_some(Case { level, program, timelines, features: Vec::new() }))
    }

    /// The right verdict.
    pub fn verdict(&self) -> Verdict {
        super::answer::verdict_of(self.timelines.len(), self.winning())
    }

    /// How many of the timelines are won.
    pub fn winning(&self) -> usize {
        self.timelines.iter().filter(|timeline| timeline.is_won()).count()
    }

    /// The timelines, in the form in which an engine gives them.
    pub fn runs(&self) -> Vec<Run> {
        self.timelines.iter().map(Run::from).collect()
    }
}

/// A level and a program, with their right answer.
#[derive(Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Stored<'c> {
    /// The level, as the text of a TOML file.
    level: String,
    /// The program's text.
    program: Cow<'c, str>,
    verdict: Verdict,
    /// The number of timelines.
    timelines: usize,
    /// How many of them are won.
    winning: usize,
    /// The timelines themselves.
    runs: Vec<Run>,
    /// What happens in the case.
    features: Cow<'c, [Feature]>,
}

impl Serialize for Case {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            level: self.level.to_toml(),
            program: self.program.source().into(),
            verdict: self.verdict(),
            timelines: self.timelines.len(),
            winning: self.winning(),
            runs: self.runs(),
            features: self.features[..].into(),
        };
        stored.serialize(serializer)
    }
}

/// The name of its schema, since an explanation has cases too.
#[cfg(feature = "schemars")]
type TestCase = Case;

#[cfg(feature = "schemars")]
crate::base::schema::stored_as!(TestCase, Stored);

//! What a run of cases has exercised, and what it never has.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::case::Case;
use super::features::Feature;

/// What some cases exercise. It displays as a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Coverage {
    /// The number of cases.
    pub cases: usize,
    /// Each feature that some case has, with the number of those cases.
    pub exercised: BTreeMap<Feature, usize>,
    /// The features that no case has.
    pub never: BTreeSet<Feature>,
}

impl Default for Coverage {
    fn default() -> Coverage {
        Coverage { cases: 0, exercised: BTreeMap::new(), never: Feature::ALL.iter().copied().collect() }
    }
}

impl Coverage {
    /// Counts one more case.
    pub fn add(&mut self, case: &Case) {
        self.cases += 1;
        for feature in &case.features {
            *self.exercised.entry(*feature).or_default() += 1;
            self.never.remove(feature);
        }
    }
}

/// The report has so many features to a line.
const COLUMNS: usize = 4;

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cases, count, all) = (self.cases, self.exercised.len(), Feature::ALL.len());
        writeln!(f, "{cases} case{} exercised {count} of {all} features.", if cases == 1 { "" } else { "s" })?;
        for line in &self.exercised.iter().chunks(COLUMNS) {
            let line = line.map(|(feature, count)| format!("{count:5} {feature:17}")).join(" ");
            writeln!(f, "{}", line.trim_end())?;
        }
        if self.never.is_empty() { Ok(()) } else { writeln!(f, "Never exercised: {}.", self.never.iter().format(", ")) }
    }
}

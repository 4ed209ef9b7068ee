//! A timeline's serialized form.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Timeline;
use super::history::History;
use super::step::Robot;
use crate::base::diagnostic::Diagnostic;
use crate::base::input;
use crate::base::limits::{Limits, Meter};
use crate::maze::geometry::Cell;
use crate::maze::lang::Program;
use crate::maze::level::Level;

/// One self-consistent run, with its level and program.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Stored<'t> {
    /// The version of this format.
    #[serde(deserialize_with = "known_format")]
    #[cfg_attr(feature = "schemars", schemars(range(min = 1, max = crate::base::bounds::FORMAT)))]
    format: u32,
    won: bool,
    missed_targets: Cow<'t, [Cell]>,
    facts: Cow<'t, History>,
    robots: Cow<'t, [Robot]>,
    level: Cow<'t, Level>,
    program: Cow<'t, Program>,
}

/// Fails at the first field, before a newer format's other fields can fail less helpfully.
fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let format = u32::deserialize(deserializer)?;
    input::check_format(format).map(|()| format).map_err(de::Error::custom)
}

impl Timeline {
    /// Reads the stored form from the text of a file, and replays it. An error names its place.
    pub fn from_json(text: &str) -> Result<Timeline, Diagnostic> {
        input::from_json(text, "timeline")
    }
}

impl Serialize for Timeline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            // What a later format adds to steps and programs, the level has to allow.
            format: self.level.format(),
            won: self.is_won(),
            missed_targets: Cow::Borrowed(&self.missed_targets),
            facts: Cow::Borrowed(&self.history),
            robots: Cow::Borrowed(self.robots()),
            level: Cow::Borrowed(&self.level),
            program: Cow::Borrowed(&self.program),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Timeline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Timeline, D::Error> {
        let Stored { won, missed_targets, facts, robots, level, program, .. } = Stored::deserialize(deserializer)?;
        let meter = Meter::start(&Limits::default());
        let timeline =
            Timeline::replayed(&level, &program, &facts, Some(&robots), &meter).map_err(de::Error::custom)?;
        if timeline.is_won() != won || timeline.missed_targets != *missed_targets {
            return Err(de::Error::custom("not a timeline: `won` or `missed_targets` is not what its steps give"));
        }
        Ok(timeline)
    }
}

#[cfg(feature = "schemars")]
crate::base::schema::stored_as!(Timeline, Stored);

//! The stored form of a timeline under a user's rules.
//!
//! The rules make every actor, fact and event again from the answers, so the file names them by their `Debug` text alone,
//! and a user's types need no serde.

use std::collections::BTreeSet;
use std::fmt::Debug;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

use super::interface::{ActOf, Rules};
use super::timeline::TimelineOf;
use crate::base::error::Error;
use crate::base::input;
use crate::base::limits::Limits;

#[derive(PartialEq, Serialize, Deserialize)]
struct Stored {
    format: u32,
    won: bool,
    acts: Vec<StoredAct>,
    free_facts: BTreeSet<(String, bool)>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct StoredAct {
    actor: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    choice: Option<String>,
    reads: Vec<(String, bool)>,
    events: Vec<String>,
}

fn text(value: &impl Debug) -> String {
    format!("{value:?}")
}

impl Stored {
    fn of<R: Rules>(timeline: &TimelineOf<R>) -> Stored {
        let act = |act: &ActOf<R>| StoredAct {
            actor: text(&act.actor),
            choice: act.choice.clone(),
            reads: act.reads.iter().map(|(fact, value)| (text(fact), *value)).collect(),
            events: act.events.iter().map(text).collect(),
        };
        let free_facts = timeline.free_facts().map(|(fact, value)| (text(fact), value)).collect();
        Stored { format: 1, won: timeline.is_won(), acts: timeline.acts().iter().map(act).collect(), free_facts }
    }
}

impl<R: Rules> Serialize for TimelineOf<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::of(self).serialize(serializer)
    }
}

impl<R: Rules> TimelineOf<R> {
    /// Reads a stored timeline, and replays it through `rules`.
    pub fn from_json(rules: R, json: &str, limits: &Limits) -> Result<TimelineOf<R>, Error> {
        let mut stored: Stored = input::from_json(json, "timeline")?;
        input::check_format(stored.format)?;
        let reads = stored.acts.iter().flat_map(|act| &act.reads).chain(&stored.free_facts);
        let facts: FxHashMap<_, _> = reads.map(|(fact, value)| (fact, *value)).collect();
        let choices: FxHashMap<_, _> = stored.acts.iter().map(|act| (&act.actor, &act.choice)).collect();
        let choice = |actor: &R::Actor| choices.get(&text(actor)).and_then(|&choice| choice.clone());
        let timeline = TimelineOf::replay(rules, |fact| facts.get(&text(fact)).copied(), choice, limits)?;
        // The order of actors may come from a set.
        let mut again = Stored { format: stored.format, ..Stored::of(&timeline) };
        [&mut stored, &mut again].into_iter().for_each(|each| each.acts.sort_unstable());
        if stored == again {
            Ok(timeline)
        } else {
            Err(Error::NotATimeline("under these rules it goes otherwise".into()))
        }
    }
}

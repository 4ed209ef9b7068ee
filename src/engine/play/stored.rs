//! A saved game under a user's rules: its keys, with each assumed fact as its `Debug` text. Loading takes them again.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

use super::game::{GameOf, KeyOf};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::input;
use crate::base::limits::{Limits, Meter};
use crate::engine::rules::interface::Rules;
use crate::engine::rules::terms::{FactId, Terms};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: u32,
    keys: Vec<StoredKey>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredKey {
    choice: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    assumed: Vec<(String, bool)>,
}

impl<R: Rules> Serialize for GameOf<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let key = |(choice, assumed): &KeyOf<R>| StoredKey {
            choice: choice.clone(),
            assumed: assumed.iter().map(|(fact, value)| (format!("{fact:?}"), *value)).collect(),
        };
        Stored { format: 1, keys: self.keys().map(key).collect() }.serialize(serializer)
    }
}

impl<R: Rules> GameOf<R> {
    /// Reads a game that was serialized, and takes its keys again under `rules`.
    pub fn from_json(rules: R, json: &str, limits: &Limits) -> Result<GameOf<R>, Error> {
        let stored: Stored = input::from_json(json, "saved game")?;
        input::check_format(stored.format)?;
        let (meter, mut game) = (&Meter::start(limits), GameOf::new(rules, limits)?);
        let (mut ids, mut named) = (FxHashMap::default(), 0);
        for (number, StoredKey { choice, assumed }) in (1..).zip(&stored.keys) {
            let mut known = |terms: &Terms<R>| {
                while !assumed.is_empty() && named < terms.facts.len() as u32 {
                    ids.insert(format!("{:?}", terms.fact(FactId(named))), FactId(named));
                    named += 1;
                }
                assumed.iter().filter_map(|(fact, value)| Some((*ids.get(fact)?, *value))).collect()
            };
            let misfit =
                |why: &str| Diagnostic::error(format!("key {number} of the saved game doesn't fit these rules: {why}"));
            match game.play(Some(choice), &mut known, meter) {
                Err(Error::Input(error)) => return Err(misfit(error.message()).into()),
                played => played?,
            }
            if game.rounds.last().is_some_and(|round| round.key.1.len() != assumed.len()) {
                return Err(misfit("it assumes a fact that it doesn't read").into());
            }
        }
        Ok(game)
    }
}

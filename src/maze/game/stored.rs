//! A game's serialized form: what was given, and nothing that follows from it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Game;
use super::act::check_assumptions;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::input;
use crate::base::limits::{Limits, Meter};
use crate::maze::lang::Action;
use crate::maze::level::Level;
use crate::maze::rules::facts::Claim;

/// A game in progress, as its level and what the player did.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct SavedGame {
    /// The version of this format.
    #[serde(deserialize_with = "known_format")]
    #[cfg_attr(feature = "schemars", schemars(range(min = 1, max = crate::base::bounds::FORMAT)))]
    format: u32,
    level: Level,
    /// The hidden bits that are 1.
    ones: Vec<u32>,
    actions: Vec<SavedAction>,
}

/// An action, with the assumptions that it took up.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct SavedAction {
    act: Action,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    assume: Vec<Claim>,
}

/// Fails at the first field, before a newer format's other fields can fail less helpfully.
fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let format = u32::deserialize(deserializer)?;
    input::check_format(format).map(|()| format).map_err(de::Error::custom)
}

impl Game {
    /// Reads a saved game from the text of a file, and plays it again. An error names its place.
    pub fn from_json(text: &str) -> Result<Game, Diagnostic> {
        input::from_json(text, "game")
    }

    /// This game in `level`, which is how a saved game goes on in today's edition of its level.
    ///
    /// It fails if the two levels differ in anything that bears on play. A title, a hint, `[meta]` and the like don't.
    pub fn in_level(&self, level: &Level) -> Result<Game, Diagnostic> {
        // A game has no conditionals to test the initial look.
        if !self.level().clone().with_initial_look(level.initial_look()).plays_like(level) {
            return Err(Diagnostic::error("this game was saved in another level"));
        }
        SavedGame { level: level.clone(), ..self.saved() }.play().map_err(Diagnostic::error)
    }

    fn saved(&self) -> SavedGame {
        let actions = self.actions.iter();
        SavedGame {
            format: self.level().format(),
            level: self.level().clone(),
            ones: self.ones.iter().copied().collect(),
            actions: actions
                .map(|lived| SavedAction { act: lived.step.action, assume: lived.assumed.clone() })
                .collect(),
        }
    }
}

impl SavedGame {
    fn play(self) -> Result<Game, String> {
        let bits = self.ones.into_iter().map(|bit| (bit, true));
        let mut game = Game::new(&self.level, bits).map_err(|error| error.message().to_owned())?;
        let meter = Meter::start(&Limits::default());
        for (index, SavedAction { act, assume }) in self.actions.into_iter().enumerate() {
            let taken =
                check_assumptions(&assume).map_err(Error::from).and_then(|()| game.advance(act, &assume, &meter));
            taken.map_err(|error| match error {
                Error::Input(error) => format!("actions[{index}]: {}", error.message()),
                other => other.to_string(),
            })?;
        }
        Ok(game)
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saved().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Game, D::Error> {
        SavedGame::deserialize(deserializer)?.play().map_err(de::Error::custom)
    }
}

#[cfg(feature = "schemars")]
crate::base::schema::stored_as!(Game, SavedGame);

//! What a search for keys comes to.

use serde::{Deserialize, Serialize};

use super::keys::Key;

/// Whether a game can still be won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outlook {
    /// There are keys that win.
    Winnable,
    /// It is proved that no keys win from here.
    TooLate,
    /// It is proved that no keys win even from the start, with this game's hidden bits.
    Impossible,
    /// No keys were found, but there may be some.
    #[default]
    Unknown,
}

/// How a game can still be won.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Walkthrough {
    /// Whether it can.
    #[serde(default)]
    pub outlook: Outlook,
    /// The keys after which the game [is won](crate::Game::is_won), if some were found. They have been played.
    pub keys: Option<Vec<Key>>,
    /// How many of the last keys only wait for the game to end.
    pub idle: usize,
    /// A last wait of more than 1,000 ticks is not in `keys`. The game is then won after at most so many more sleeps.
    #[serde(default)]
    pub wait: u32,
    /// Where there are no keys: after so many actions are [undone](crate::Game::undo), there are some.
    #[serde(default)]
    pub undo: Option<usize>,
    /// Why there are no keys, if that is proved, as a sentence in lower case with no full stop.
    pub obstacle: Option<String>,
    /// A hint for the player, in whole sentences: the next few keys, or how far to undo, or that the level can't be
    /// won. The wording may change between versions.
    #[serde(default)]
    pub text: String,
}

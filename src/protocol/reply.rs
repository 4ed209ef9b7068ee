//! What an engine gets back.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::Stop;
use crate::maze::check::Report;
use crate::maze::explain::Explanation;
use crate::maze::game::{ActionReport, Game, GameState};
use crate::maze::geometry::Tick;
use crate::maze::lang::Recording;
use crate::maze::level::Tile;
use crate::maze::timeline::{Glide, World};
use crate::synth::solve::Walkthrough;

const FORMAT: u32 = 1;

/// The state of the game with what was asked for, or else why the request was refused.
///
/// It displays as one line of JSON, without the line break.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Reply {
    /// The version of this format.
    #[cfg_attr(feature = "schemars", schemars(range(min = 1, max = FORMAT)))]
    format: u32,
    /// The request's `id`.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
    #[serde(flatten)]
    body: Body,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged)]
enum Body {
    State(Box<StateLine>),
    /// The request was refused, and has changed nothing.
    Refusal {
        #[serde(flatten)]
        why: NoAnswer,
        /// The request's number, from 1. It is 0 if the refusal is of no request of a game.
        line: u64,
    },
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(super) struct StateLine {
    #[serde(flatten)]
    pub state: GameState,
    /// How many actions `redo` can take again.
    pub undone: usize,
    #[serde(flatten)]
    pub extras: Extras,
}

/// What a state has only on request.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(super) struct Extras {
    /// What `act` did, or `preview` would do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<ActionReport>,
    /// The map's rows, from the top. The tile of a cell is `tiles[y][x]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<Vec<Vec<Tile>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub world: Option<World>,
    /// With `world`, the first and the last tick at which the robot has been in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticks: Option<[Tick; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub positions: Option<Vec<Glide>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<Recording>,
    /// What `load` takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub save: Option<Game>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Answer<Walkthrough>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Answer<Checked>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explain: Option<Answer<Explained>>,
    /// On the first line only: what is doubtful in the level.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Diagnostic>,
}

/// What a search found, or why it has no answer. The rest of the request stands either way.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "{T}OrNoAnswer"))]
#[serde(untagged)]
pub(super) enum Answer<T> {
    Found(T),
    None(NoAnswer),
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(super) struct Checked {
    #[serde(flatten)]
    pub report: Report,
    /// Why, in one line for people.
    pub reason: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(super) struct Explained {
    #[serde(flatten)]
    pub explanation: Explanation,
    /// The same in words, for people.
    pub text: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(super) struct NoAnswer {
    /// Why there is no answer, for people.
    error: String,
    /// The limit that was reached, if that is why.
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
}

impl From<Error> for NoAnswer {
    fn from(error: Error) -> NoAnswer {
        match error {
            Error::Input(error) => NoAnswer { error: error.message().into(), stopped: None },
            Error::Stopped(stop) => NoAnswer { error: stop.limit().to_string(), stopped: Some(stop) },
            other => NoAnswer { error: other.to_string(), stopped: None },
        }
    }
}

impl<T> From<Result<T, Error>> for Answer<T> {
    fn from(result: Result<T, Error>) -> Answer<T> {
        result.map_or_else(|error| Answer::None(error.into()), Answer::Found)
    }
}

impl Reply {
    pub(super) fn new(id: Option<Value>, line: u64, served: Result<StateLine, Error>) -> Reply {
        let body = match served {
            Ok(state) => Body::State(Box::new(state)),
            Err(error) => Body::Refusal { why: error.into(), line },
        };
        Reply { format: FORMAT, id, body }
    }

    /// A host's own refusal, where it has no session to ask, as when a level can't be read.
    pub fn refusal(error: impl fmt::Display) -> Reply {
        let why = NoAnswer { error: error.to_string(), stopped: None };
        Reply { format: FORMAT, id: None, body: Body::Refusal { why, line: 0 } }
    }

    /// The limit for which the whole request was refused, if it was. Only `replay` can come to that.
    pub fn stop(&self) -> Option<&Stop> {
        if let Body::Refusal { why, .. } = &self.body { why.stopped.as_ref() } else { None }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

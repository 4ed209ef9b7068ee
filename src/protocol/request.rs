//! What an engine sends.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use crate::base::diagnostic::Diagnostic;
use crate::base::input::read_json;
use crate::base::limits::Limits;
use crate::maze::game::Game;
use crate::maze::geometry::Tick;
use crate::maze::lang::{Action, Recording};
use crate::maze::rules::facts::Claim;

/// A game waits for its answers, so a search has limits though the request names none.
const SEARCH_TIME: Duration = Duration::from_secs(5);
const SEARCH_MIB: usize = 256;

/// It may have one of `act`, `preview`, `undo`, `redo`, `load` and `replay`. The other keys ask about the game after that.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// Any value, such as a number or a string. The reply repeats it.
    pub(super) id: Option<Value>,
    /// Take this action.
    pub(super) act: Option<Action>,
    /// Report on this action without taking it.
    pub(super) preview: Option<Action>,
    /// The values to assume, for `act` or `preview`.
    pub(super) assume: Option<Vec<Claim>>,
    /// Take back this many actions.
    pub(super) undo: Option<usize>,
    /// Take this many of the actions that were undone again, with their assumptions.
    pub(super) redo: Option<usize>,
    /// Go on from this saved game of the same level.
    pub(super) load: Option<Game>,
    /// Begin again, and play this recording as it was lived.
    pub(super) replay: Option<Recording>,
    /// Ask for the map's tiles.
    #[serde(default)]
    pub(super) tiles: bool,
    /// Ask for the world: with `true` at the robot's tick, or else at this one.
    pub(super) world: Option<When>,
    /// Ask for each self's place at this fractional tick.
    pub(super) positions: Option<f64>,
    /// Ask for the recording.
    #[serde(default)]
    pub(super) recording: bool,
    /// Ask for the saved game.
    #[serde(default)]
    pub(super) save: bool,
    /// Ask for keys that win from here.
    pub(super) hint: Option<HintWanted>,
    /// Ask for a verdict: with `true` on the game's recording, or else on this program in the game's level.
    pub(super) check: Option<Subject>,
    /// Ask for a verdict with its reasons, on the same things as `check`.
    pub(super) explain: Option<Subject>,
    /// The seconds that each of `hint`, `check`, `explain` and `replay` may take. For the first three it is 5 by default.
    #[cfg_attr(feature = "schemars", schemars(range(min = 0)))]
    timeout: Option<f64>,
    /// The MiB that each of those may use. For the first three it is 256 by default.
    memory: Option<usize>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "`world` must be true, false or a whole tick")]
pub(super) enum When {
    Now(bool),
    At(Tick),
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged, deny_unknown_fields, expecting = r#"`hint` must be true, false or {"debts": false}"#)]
pub(super) enum HintWanted {
    Plain(bool),
    With {
        /// Whether the keys may make new debts, as they may by default.
        debts: bool,
    },
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "`check` and `explain` must be true, false or the text of a program")]
pub(super) enum Subject {
    Game(bool),
    Program(String),
}

impl Request {
    pub(super) fn parse(line: &str) -> Result<Request, Diagnostic> {
        if !line.starts_with('{') {
            return Err(Diagnostic::error(r#"a request is a JSON object on one line, such as {"act": "fd"}"#));
        }
        let request: Request = read_json(line).map_err(|error| {
            let place = error.column().map_or(String::new(), |column| format!(" at column {column}"));
            Diagnostic::error(format!("{}{place}", error.message()))
        })?;
        if request.assume.is_some() && request.act.or(request.preview).is_none() {
            return Err(Diagnostic::error("`assume` goes with `act` or `preview`"));
        }
        if request.timeout.is_some_and(|seconds| seconds < 0.0) {
            return Err(Diagnostic::error("`timeout` is in seconds, and can't be negative"));
        }
        Ok(request)
    }

    /// The id of a line that is no request, if it has one all the same.
    pub(super) fn id_in(line: &str) -> Option<Value> {
        serde_json::from_str::<Value>(line).ok()?.get_mut("id").map(Value::take).filter(|id| !id.is_null())
    }

    /// The limits for a replay and those for a search. Neither are wider than the `host`'s.
    pub(super) fn limits(&self, host: &Limits) -> [Limits; 2] {
        let timeout = self.timeout.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        [(Duration::MAX, usize::MAX), (SEARCH_TIME, SEARCH_MIB)].map(|(time, mib)| {
            host.at_most(timeout.unwrap_or(time), self.memory.unwrap_or(mib).saturating_mul(1 << 20))
        })
    }
}

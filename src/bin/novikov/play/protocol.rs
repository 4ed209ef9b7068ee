//! Playing by JSON lines: one reply for each request.

use novikov::{Action, ActionReport, Claim, Diagnostic, Game, GameState, Glide, Recording, Tick, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::history::{resume, take_back};
use crate::failure::Failure;
use crate::session::Session;

/// It may have one of `act`, `preview`, `undo`, `load` and `replay`. The other keys ask about the game after that.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// Take this action.
    act: Option<Action>,
    /// Report on this action without taking it.
    preview: Option<Action>,
    /// The values to assume, for `act` or `preview`.
    assume: Option<Vec<Claim>>,
    /// Take back this many actions.
    undo: Option<usize>,
    /// Go on from this saved game of the same level.
    load: Option<Game>,
    /// Begin again, and play this recording as it was lived.
    replay: Option<Recording>,
    /// Ask for the world: with `true` at the robot's tick, or else at this one.
    world: Option<When>,
    /// Ask for each self's place at this fractional tick.
    positions: Option<f64>,
    /// Ask for the recording.
    #[serde(default)]
    recording: bool,
    /// Ask for the saved game.
    #[serde(default)]
    save: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`world` must be true, false or a whole tick")]
enum When {
    Now(bool),
    At(Tick),
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ReplyLine {
    State(Box<Reply>),
    Refusal {
        /// Why the line was refused. It has changed nothing.
        error: String,
        /// Its number, from 1.
        line: u64,
    },
}

#[derive(Serialize, JsonSchema)]
pub struct Reply {
    #[serde(flatten)]
    state: GameState,
    /// What `act` did, or `preview` would do.
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<ActionReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    world: Option<World>,
    /// With `world`, the first and the last tick at which the robot has been in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    ticks: Option<[Tick; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positions: Option<Vec<Glide>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recording: Option<Recording>,
    /// What `load` takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    save: Option<Game>,
    /// On the first line only: what is doubtful in the level.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Diagnostic>,
}

impl Reply {
    pub fn opening(game: &Game, warnings: Vec<Diagnostic>) -> Reply {
        Reply { warnings, ..Reply::of(game) }
    }

    fn of(game: &Game) -> Reply {
        Reply {
            state: game.state(),
            report: None,
            world: None,
            ticks: None,
            positions: None,
            recording: None,
            save: None,
            warnings: Vec::new(),
        }
    }
}

/// Only a limit is a failure. Bad input is refused, and the game goes on.
pub fn answer(game: &mut Game, line: &str, number: u64, session: &Session) -> Result<ReplyLine, Failure> {
    match parse(line).and_then(|request| request.serve(game, session)) {
        Ok(reply) => Ok(ReplyLine::State(Box::new(reply))),
        Err(failure) if failure.is_bad_input() => Ok(ReplyLine::Refusal { error: failure.message(), line: number }),
        Err(failure) => Err(failure),
    }
}

fn parse(line: &str) -> Result<Request, Failure> {
    if !line.starts_with('{') {
        return Err(Failure::Usage(r#"a request is a JSON object on one line, such as {"act": "fd"}"#.into()));
    }
    novikov::read_json(line).map_err(|error| {
        let place = error.column().map_or(String::new(), |column| format!(" at column {column}"));
        Failure::Usage(format!("{}{place}", error.message()))
    })
}

impl Request {
    fn serve(self, game: &mut Game, session: &Session) -> Result<Reply, Failure> {
        let assume = self.assume.as_deref();
        if assume.is_some() && self.act.or(self.preview).is_none() {
            return Err(Failure::Usage("`assume` goes with `act` or `preview`".into()));
        }
        let mut report = None;
        match (self.act, self.preview, self.undo, self.load, self.replay) {
            (None, None, None, None, None) => {}
            (Some(action), None, None, None, None) => {
                report = Some(game.act_assuming(action, assume.unwrap_or_default())?);
            }
            (None, Some(action), None, None, None) => report = Some(game.preview(action, assume.unwrap_or_default())?),
            (None, None, Some(count), None, None) => take_back(game, count)?,
            (None, None, None, Some(saved), None) => resume(game, saved)?,
            (None, None, None, None, Some(log)) => *game = Game::from_recording(game.level(), log, &session.limits())?,
            _ => {
                return Err(Failure::Usage(
                    "a request has at most one of `act`, `preview`, `undo`, `load` and `replay`".into(),
                ));
            }
        }
        let tick = self.world.and_then(|when| match when {
            When::Now(is_wanted) => is_wanted.then(|| game.tick()),
            When::At(tick) => Some(tick),
        });
        Ok(Reply {
            report,
            world: tick.map(|tick| game.world_at(tick)),
            ticks: tick.map(|_| game.ticks().into_inner().into()),
            positions: self.positions.map(|time| game.positions_at(time)),
            recording: self.recording.then(|| game.recording()),
            save: self.save.then(|| game.clone()),
            ..Reply::of(game)
        })
    }
}
